// A report claims no more than was played, and a trace says where its figure is.
#include <nlohmann/json.hpp>

#include "support/sandbox.hpp"

namespace locosim::test {
namespace {

class AuditWording : public Sandbox {
 protected:
  void SetUp() override {
    Sandbox::SetUp();
    outputOf("cp $PROJECT/docs/walkthrough/hero.lua .");
  }

  nlohmann::json findingOf(const std::string& options) {
    return nlohmann::json::parse(locosim("audit --format json --traces t " + options).out)["findings"].at(0);
  }
};

TEST_F(AuditWording, ARemedySaysWhatItWasNotTriedAgainst) {
  EXPECT_TRUE(has(findingOf("--only overspeed")["advice"], "not tried against the checks that --only leaves out"));
  EXPECT_FALSE(has(findingOf("--preset hero.lua")["advice"], "--only"));
}

TEST_F(AuditWording, ARemedySaysWhichMovementComesOrGoes) {
  EXPECT_TRUE(has(findingOf("--preset hero.lua --only speed-exploit")["advice"],
                  "It removes the movement measured by dash_distance."));
  EXPECT_TRUE(has(findingOf("--preset hero.lua --only jerk --set dash_speed=5")["advice"],
                  "It adds the movement measured by dash_distance ("));
}

TEST_F(AuditWording, AFindingIsSeenToBeAboveItsThreshold) {
  EXPECT_TRUE(ended(locosim("audit --preset hero.lua --only frame-rate --threshold frame-rate=23"), 1,
                    "23.05% (threshold 23%)"));
}

TEST_F(AuditWording, TheTraceOfARateSaysWhereItsFigureIs) {
  const double atThirty = findingOf("--preset hero.lua --only frame-rate")["details"]["at_30_fps"];
  EXPECT_TRUE(has(read("t/frame-rate.json"),
                  "stop_distance is the change in pos_z, from 0.5 s until the character is at rest"));
  const std::vector<CsvRow> rows = rowsOf(outputOf("locosim --preset hero.lua --trace t/frame-rate.json --fps 30"));
  EXPECT_NEAR(std::stod(rows.back().at("pos_z")) - std::stod(rows.at(14).at("pos_z")), atThirty, 0.002);
}

TEST_F(AuditWording, ASlideBeginsOverASoundSlopeAndItsTraceSaysWhereItsFigureIs) {
  const std::string preset = "--set slopeFriction=18";
  const nlohmann::json finding = findingOf(preset + " --only slope-creep");
  EXPECT_TRUE(has(finding["summary"], "slopes of over 20 deg"));
  EXPECT_TRUE(has(read("t/slope-creep.json"), "from frame 61 to the end"));
  const std::vector<CsvRow> rows = rowsOf(outputOf("locosim --trace t/slope-creep.json " + preset));
  const auto change = [&](const char* column) {
    return std::stod(rows.back().at(column)) - std::stod(rows.at(60).at(column));
  };
  EXPECT_NEAR(change("pos_z") / change("time"), finding["size"].get<double>(), 0.001);
}

TEST_F(AuditWording, ASlightSlideUnderALowerThresholdNamesItsSlope) {
  write("slow.lua", R"(collider = {width = 0.6, height = 1.8, snap = 0.3}
function step(body, input)
  body.velocity = input.direction * 6 - vec(0, body.slope / 5000)
  body.vel_y = body.grounded and 0 or body.vel_y - 24 * input.dt
  move(body)
end)");
  const nlohmann::json finding = findingOf("--preset slow.lua --only slope-creep --threshold slope-creep=0.001");
  EXPECT_NEAR(finding["size"].get<double>(), 0.006, 1e-4);
  EXPECT_TRUE(has(finding["summary"], "slides down a slope of 30 deg."));
  EXPECT_TRUE(has(read("t/slope-creep.json"), "A slope that falls by 30 deg."));
}

TEST_F(AuditWording, ACharacterThatStandsDoesNotCreepAtTheLowestRate) {
  EXPECT_TRUE(ended(locosim("audit --only slope-creep --fps 1"), 0, "slope-creep: 0 m/s"));
}

}  // namespace
}  // namespace locosim::test
