#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "features/plot/colour_scale.hpp"
#include "features/plot/run_outline.hpp"
#include "features/plot/sweep_outline.hpp"
#include "support/play.hpp"
#include "unpacking.hpp"

namespace locosim {
namespace {

using namespace plotting;

/// Frames at 100 fps, each shaped by a function of its number.
class MadeFrames final : public FrameStream {
 public:
  MadeFrames(std::uint64_t count, std::function<void(Frame&)> shape) : count_(count), shape_(std::move(shape)) {}

  const Frame* next() override {
    if (frame_.number == count_) return nullptr;
    frame_.input.endTime = static_cast<double>(++frame_.number) / 100;
    frame_.input.dt = 0.01F;
    frame_.previousState = frame_.state;
    shape_(frame_);
    return &frame_;
  }

 private:
  std::uint64_t count_;
  std::function<void(Frame&)> shape_;
  Frame frame_;
};

std::vector<std::int64_t> columnOfOutline(const RunOutline& outline, const std::string& name) {
  JsonWriter json;
  outline.frames.write(json.beginObject().key("frames"));
  return test::packedColumn(json.end().result(), name);
}

bool passesThrough(const std::vector<Sample>& line, double time, float value) {
  return std::any_of(line.begin(), line.end(), [&](const Sample& s) { return s.time == time && s.value == value; });
}

TEST(RunOutline, KeepsEveryFrameOfAShortRunWithGapsWhereItDidNotSteer) {
  MadeFrames frames(3, [](Frame& frame) { frame.forwardSpeed = frame.number == 2 ? 0 : 4; });
  const RunOutline outline = outlineOf(frames);
  EXPECT_EQ(columnOfOutline(outline, "frame"), (std::vector<std::int64_t>{1, 2, 3}));
  const std::vector<Sample>& turning = outline.lines.at("turning_speed");
  ASSERT_EQ(turning.size(), 3U);
  EXPECT_EQ(turning[0].value, 0);
  EXPECT_TRUE(std::isnan(turning[1].value));
  EXPECT_EQ(turning[2].value, 0);
}

TEST(RunOutline, KeepsASpikeADipAndAStateOfOneFrameWhereverTheyFall) {
  constexpr std::uint64_t kCount = 40'001;
  for (const std::uint64_t odd : std::array<std::uint64_t, 6>{1, 2048, 2049, 4096, 12'345, kCount}) {
    MadeFrames frames(kCount, [&](Frame& frame) {
      const bool isOdd = frame.number == odd;
      frame.speed = isOdd ? 40 : static_cast<float>(frame.number % 7);
      frame.posY = isOdd ? -3 : 0;
      frame.posX = isOdd ? 9 : 0;
      frame.forwardSpeed = isOdd ? 2 : 0;
      frame.state = isOdd ? State::dash : frame.number % 5 == 0 ? State::idle : State::walk;
    });
    const RunOutline outline = outlineOf(frames, kAllTime, 8);
    EXPECT_FALSE(outline.whole);
    const double time = static_cast<double>(odd) / 100;
    EXPECT_TRUE(passesThrough(outline.lines.at("speed"), time, 40)) << odd;
    EXPECT_TRUE(passesThrough(outline.lines.at("pos_y"), time, -3)) << odd;
    EXPECT_TRUE(passesThrough(outline.lines.at("forward_speed"), time, 2)) << odd;
    EXPECT_TRUE(std::any_of(outline.path.begin(), outline.path.end(), [](const Footprint& p) { return p.x == 9; }));
    const std::vector<std::int64_t> kept = columnOfOutline(outline, "frame");
    EXPECT_EQ(std::count(kept.begin(), kept.end(), static_cast<std::int64_t>(odd)), 1);
    const Spans& dashes = outline.states.at(State::dash);
    ASSERT_EQ(dashes.all().size(), 1U);
    EXPECT_EQ(dashes.all()[0].to, time);

    EXPECT_LE(outline.lines.at("speed").size(), 4096U);
    EXPECT_LE(outline.states.at(State::walk).all().size(), 200U);
    EXPECT_LT(outline.transitions.size(), outline.transitionCount);
  }
}

TEST(RunOutline, TakesTheFramesThatEndInTheWindow) {
  MadeFrames frames(500, [](Frame&) {});
  const RunOutline outline = outlineOf(frames, {1, 2});
  EXPECT_EQ(columnOfOutline(outline, "frame").front(), 101);
  EXPECT_EQ(columnOfOutline(outline, "frame").back(), 200);
}

TEST(RunOutline, AFrameKnowsWhyItsStateBeganEvenBeforeTheWindow) {
  MadeFrames frames(200, [](Frame& frame) {
    frame.state = frame.number >= 50 ? State::fall : State::idle;
    frame.reason = frame.number == 50 ? Reason::jumped : Reason::stopped;
  });
  const RunOutline outline = outlineOf(frames, {1, 2});
  EXPECT_EQ(columnOfOutline(outline, "entered").back(), 50);
  EXPECT_EQ(columnOfOutline(outline, "reason").back(), static_cast<std::int64_t>(Reason::jumped));
}

TEST(PackedNumbers, ReadBackExactlyAndSteadyOnesTakeNoRoom) {
  std::mt19937_64 random(17);
  std::vector<std::int64_t> values{0};
  for (int stretch = 0; stretch < 500; ++stretch) {
    const auto step = static_cast<std::int64_t>(random() >> (24 + random() % 40)) * (stretch % 2 == 0 ? 1 : -1);
    for (std::uint64_t count = random() % 40; count > 0; --count) values.push_back(values.back() + step);
  }
  PackedNumbers packed;
  for (const std::int64_t value : values) packed.add(value);
  EXPECT_EQ(test::unpacked(packed.text()), values);
  EXPECT_LT(packed.text().size(), values.size());
}

TEST(ColourScale, SpreadsAnyValuesOverTheColours) {
  const std::vector<std::pair<std::string_view, double (*)(double)>> shapes{
      {"", [](double x) { return 3 * x - 50; }},
      {"log scale", [](double x) { return 18 / (x + 2); }},
      {"by rank", [](double x) { return x < 100 ? x - 50 : 1e9; }}};
  for (const auto& shape : shapes) {
    std::vector<double> values;
    for (int x = 1; x <= 100; ++x) values.push_back(shape.second(x));
    const ColourScale colours(values);
    EXPECT_EQ(colours.kind(), shape.first);
    EXPECT_EQ(colours.fractionOf(*std::min_element(values.begin(), values.end())), 0);
    EXPECT_EQ(colours.fractionOf(*std::max_element(values.begin(), values.end())), 1);
    EXPECT_LT(std::count_if(values.begin(), values.end(), [&](double v) { return colours.fractionOf(v) < 0.1; }), 40);
    EXPECT_GE(colours.levels(false).size(), 3U);
  }
  EXPECT_TRUE(ColourScale({2, 2.0000001}).levels(false).empty());
}

TEST(ColourScale, GoesByTheCellsWhereManyShareAValue) {
  // Times in whole frames: each value is there, but most cells have the lowest few.
  std::vector<double> values;
  for (int frames = 6; frames <= 120; ++frames)
    values.insert(values.end(), 1 + static_cast<std::size_t>(6000 / (frames * frames)), frames / 60.0);
  const ColourScale colours(values);
  EXPECT_LT(2 * std::ranges::count_if(values, [&](double v) { return colours.fractionOf(v) < 0.2; }),
            std::ssize(values));
  EXPECT_EQ(colours.levels(false), (std::vector<double>{0.2, 0.5, 1}));
}

/// Every pair of whole numbers below the two counts, with x + 10 y as the metric, or never at the origin.
SweepOutline outlineOfGrid(int across, int up) {
  return outlineOfSweep({{test::statId("gravity")}, {test::statId("topSpeed")}}, {&metricNamed("distance")},
                        [&](const SweepRowVisitor& visit) {
                          for (int x = 0; x < across; ++x) {
                            for (int y = 0; y < up; ++y)
                              visit(std::array<double, 3>{1.0 * x, 1.0 * y, x + y == 0 ? kNever : x + 10.0 * y});
                          }
                        });
}

TEST(SweepOutline, PutsEachRowOfAGridInItsOwnCell) {
  const SweepOutline outline = outlineOfGrid(3, 2);
  ASSERT_EQ(outline.cells.at(0).size(), 6U);
  EXPECT_EQ(outline.cells[0][0].nevers, 1U);
  EXPECT_EQ(outline.cells[0][2].mean(), 2);
  EXPECT_EQ(outline.cells[0][4].mean(), 11);
}

TEST(SweepOutline, BinsALongSweepAndLeavesOutAStatThatIsHeld) {
  const SweepOutline outline = outlineOfGrid(60'000, 1);
  ASSERT_EQ(outline.axes.size(), 1U);
  EXPECT_EQ(outline.fixed.at(0).variable.name(), "topSpeed");
  ASSERT_EQ(outline.cells.at(0).size(), 600U);
  EXPECT_EQ(outline.cells[0].back().low, 59'900);
  EXPECT_EQ(outline.cells[0].back().high, 59'999);
}

}  // namespace
}  // namespace locosim
