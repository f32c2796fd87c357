#include <gtest/gtest.h>

#include <map>
#include <set>

#include "sim/reach/reach.hpp"
#include "sim/reach/search.hpp"
#include "support/play.hpp"

namespace locosim::test {
namespace {

/// Plays each timing from its start as a trace, and shares nothing with the search but the rules.
struct EveryTiming {
  static constexpr int kFloorFrames = 32;  // as the search has them at 10 fps, so that the clock rounds alike
  static constexpr int kLastFrame = 70;

  const ReachQuestion& question;
  Chain chain;
  std::vector<float> reach = std::vector<float>(question.rises.size(), -1);
  std::vector<std::set<int>> windows{question.rises.size()};
  std::vector<std::set<int>> windowsAloft{question.rises.size()};  ///< Off the floor from the first press on.
  std::vector<int> presses = {};
  std::map<int, Frame> path = {};  ///< Of the last timing of one press or none.

  [[nodiscard]] Buttons heldOn(int frame) const {
    Buttons held = button::run;
    for (std::size_t i = 0; i < presses.size(); ++i) {
      int until = chain[i] == button::jump || chain[i] == button::glide ? kLastFrame : presses[i];
      for (std::size_t j = presses.size(); j-- > i + 1;) {
        if (chain[j] == chain[i] && until > presses[i]) until = presses[j] - 2;
      }
      if (frame >= presses[i] && frame <= until) held |= chain[i];
    }
    return held;
  }

  /// Returns the last frame that is worth a press.
  int playOne(int atLeastTo = 0) {
    Stepper stepper(question.stats, {{0, question.stats[statId("runningTopSpeed")]}});
    Input input{.dt = 0.1F, .moveY = 1, .surface = {}};
    float edge = 0;
    bool crossed = false;
    bool aloft = !presses.empty() && presses.front() < 0;
    for (int frame = 1 - kFloorFrames; frame <= kLastFrame; ++frame) {
      const Buttons held = heldOn(frame);
      input.clock = static_cast<float>((frame + kFloorFrames - 1) / 10.0);
      input.pressed = held & ~input.held;
      input.released = input.held & ~held;
      input.held = held;
      input.floor = frame <= 0;
      const Frame& now = stepper.step(input);
      if (presses.size() < 2) path[frame] = now;
      if (frame <= 0) edge = now.posZ;
      if (aloft && frame > presses.front() && frame <= 0) aloft = !now.grounded;
      const bool crosses = !crossed && now.posZ - edge >= static_cast<float>(*question.gap);
      crossed = crossed || crosses;
      for (std::size_t i = 0; frame >= 0 && i < reach.size(); ++i) {
        if (now.posY < static_cast<float>(question.rises[i])) continue;
        reach[i] = std::max(reach[i], now.posZ - edge);
        if (crosses && !presses.empty()) windows[i].insert(presses.front());
        if (crosses && aloft) windowsAloft[i].insert(presses.front());
      }
      if (now.posY < -15 && frame >= atLeastTo) return frame;
    }
    return kLastFrame;
  }

  void playAll() {  // NOLINT(misc-no-recursion)
    const int last = playOne();
    if (presses.size() == chain.size()) return;
    const int first =
        presses.empty() ? -29 : presses.back() + (chain[presses.size()] == chain[presses.size() - 1] ? 2 : 1);
    for (int frame = first; frame <= last; ++frame) {
      presses.push_back(frame);
      playAll();
      presses.pop_back();
    }
  }

  /// Whether a first press on that frame gains nothing by half a second past the edge, or past the press.
  [[nodiscard]] bool isWasted(int frame) const {
    EveryTiming plain{question, chain};
    EveryTiming pressed{question, chain};
    pressed.presses = {frame};
    const int last = std::max(frame - 1, 0) + 5;
    plain.playOne(last);
    pressed.playOne(last);
    const auto distance = [&](const EveryTiming& one) { return one.path.at(last).posZ - one.path.at(0).posZ; };
    return pressed.path.at(0).grounded && pressed.path.at(last).posY <= plain.path.at(last).posY + 0.01F &&
           distance(pressed) <= distance(plain) + 0.01F;
  }

  /// After playAll. Nothing if the window is open.
  [[nodiscard]] std::optional<int> framesOfWindow(std::size_t rise) const {  // NOLINT(misc-no-recursion)
    const std::set<int>& frames = windows[rise];
    if (!frames.contains(-29)) return static_cast<int>(frames.size());
    if (chain.size() == 1) return std::nullopt;
    EveryTiming rest{question, Chain(chain.begin() + 1, chain.end())};
    rest.playAll();
    const int without = rest.framesOfWindow(rise).value_or(0);
    if (without == 0) return std::nullopt;
    const auto counts = [&](int frame) { return windowsAloft[rise].contains(frame) || !isWasted(frame); };
    return std::max(without, static_cast<int>(std::ranges::count_if(frames, counts)));
  }
};

/// One that comes down within some seconds.
Stats landingStats(Random& random) {
  Stats stats = randomStats(random);
  for (const char* name :
       {"gravity", "fallGravity", "gravityTopSpeed", "glidingGravity", "glidingMaxFallSpeed", "runningTopSpeed"}) {
    stats[statId(name)] = std::max(stats[statId(name)], statId(name)->defaultValue);
  }
  stats[statId("glidingMaxFallSpeed")] *= 3;
  return stats;
}

TEST(ReachSearch, AgreesWithTryingEveryTiming) {
  const std::vector<std::string> chains{"jump",       "jump,jump", "jump,dash", "jump,spin",
                                        "jump,glide", "dive,jump", "dash,jump"};
  int windowsCompared = 0;
  for (std::uint64_t seed = 0; seed < 15; ++seed) {
    Random random(seed);
    ReachQuestion question{landingStats(random), 10, true, {-2, 0.5, 2}};
    const Chain chain = chainNamed(seed < 14 ? chains[seed % chains.size()] : "jump,spin,dash");
    question.gap = 0.9 * reachOf(question, chain, ReachEffort::named).at(-2)->distance - 1;
    const ChainReach found = reachOf(question, chain, ReachEffort::named);
    EveryTiming all{question, chain};
    all.playAll();
    ASSERT_TRUE(found.searchedWhole) << seed;
    for (std::size_t i = 0; i < question.rises.size(); ++i) {
      const ReachPoint* point = found.at(question.rises[i]);
      EXPECT_NEAR(point != nullptr ? point->distance : -1, all.reach[i], 1e-4) << seed << " at " << i;
      const Window& window = found.windows[i];
      EXPECT_EQ(window.open ? std::nullopt : std::optional(window.frames), all.framesOfWindow(i))
          << seed << " at " << i;
      windowsCompared += window.frames > 0 && !window.open ? 1 : 0;
    }
  }
  EXPECT_GE(windowsCompared, 23);
}

TEST(ReachSearch, InPartComesWithinAFrameOfTheWhole) {
  const std::vector<std::string> chains{"jump,jump,dash", "jump,spin,glide", "jump,dash,spin", "dive,jump,spin"};
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    Random random(seed + 100);
    const ReachQuestion question{landingStats(random), 20, true, {-2, 0, 2}};
    const Chain chain = chainNamed(chains[seed % chains.size()]);
    Runway runway = question.runwayFor(chain);
    const std::vector<Timing> seeds = seedsPressByPress(runway, question, chain);
    Logbook log(runway, question, chain);
    const double inPart = budgetFor(question, ReachEffort::sheet).inPart;
    ASSERT_EQ(searchTimings(log, seeds, {0, inPart}).coverage, Coverage::part);
    const ChainReach part = log.reach();
    ASSERT_EQ(searchTimings(log, seeds, {1e9, inPart}).coverage, Coverage::whole);
    const ChainReach whole = log.reach();
    for (const double rise : question.rises) {
      ASSERT_EQ(part.at(rise) == nullptr, whole.at(rise) == nullptr) << seed;
      if (whole.at(rise) == nullptr) continue;
      EXPECT_LE(part.at(rise)->distance, whole.at(rise)->distance) << seed;
      EXPECT_GE(part.at(rise)->distance + runway.topSpeed() / 20, whole.at(rise)->distance) << seed;
    }
  }
}

TEST(ReachSearch, EveryPointIsWhereItsTraceEnds) {
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    Random random(seed + 200);
    const ReachQuestion question{landingStats(random), 23.5, seed % 2 == 0, {-1}};
    const Runway runway = question.runwayFor({});
    const ChainReach reach = reachOf(question, chainNamed("jump,dash,jump,glide,glide"), ReachEffort::sheet);
    ASSERT_FALSE(reach.envelope.empty());
    for (const ReachPoint& point : reach.envelope) {
      const std::vector<Frame> frames = play(question.stats, runway.traceOf(point.timing, point.frame));
      const Frame& edge = frames.at(frames.size() - 1 - static_cast<std::size_t>(point.frame));
      EXPECT_EQ(frames.back().posZ - edge.posZ, point.distance) << seed;
      EXPECT_EQ(frames.back().posY, point.height) << seed;
    }
  }
}

}  // namespace
}  // namespace locosim::test
