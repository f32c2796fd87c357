// Only the public headers, as a program written against release 1.0 uses them.
#include "locosim/simulate.hpp"

#include <cmath>

#include "support/sandbox.hpp"

namespace locosim::test {
namespace {

using Library = Sandbox;

TEST_F(Library, GivesTheProgramsFramesAndMetrics) {
  Preset preset = Preset::load("run");
  preset.set("gravity", 30.1);
  preset.set("deadZoneRemap", "signed");
  const std::string same = "locosim --preset run --set gravity=30.1 --set deadZoneRemap=signed --trace tour --fps 50";
  const std::vector<CsvRow> rows = rowsOf(outputOf(same));
  std::size_t count = 0;
  const auto compare = [&](const Frame& frame) {
    const CsvRow& row = rows.at(count++);
    EXPECT_EQ(frame.posX, std::stof(row.at("pos_x")));
    EXPECT_EQ(nameOf(frame.state), row.at("state"));
  };
  simulate(preset, Trace::load("tour"), compare, 50);
  EXPECT_EQ(count, rows.size());
  EXPECT_EQ(measure(preset, Trace::load("tour"), "distance", 50),
            std::stof(rowsOf(outputOf(same + " --summary"))[0].at("distance")));
}

TEST_F(Library, CopiesAreIndependentAndNeverIsEmpty) {
  const Preset first = Preset::parse(R"({"extends": "run", "friction": 0})");
  Preset second = first;
  second.set("friction", 30);
  second.set("overspeed", 2);
  EXPECT_EQ(second.get("overspeed"), 2);
  EXPECT_EQ(measure(first, "stop_time"), std::nullopt);
  EXPECT_EQ(measure(second, "stop_time", 8), 0.25);
  EXPECT_EQ(measure({}, Trace::parse(R"({"steps": [{"seconds": 1, "move": [0, 1]}]})"), "peak_speed"), 6);
}

TEST_F(Library, BadInputThrowsError) {
  Preset preset;
  EXPECT_THROW(preset.set("gravty", 1), Error);
  EXPECT_THROW(preset.set("gravity", std::nan("")), Error);
  EXPECT_THROW(preset.set("overspeed", 3), Error);
  EXPECT_THROW(Trace::parse("{}"), Error);
  EXPECT_THROW(measure(preset, "distance"), Error);
  EXPECT_THROW(measure(preset, "stop_time", 0), Error);
}

}  // namespace
}  // namespace locosim::test
