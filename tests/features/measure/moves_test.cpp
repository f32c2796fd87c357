// The metrics of single moves, surfaces, and the names that people try for stats.
#include <nlohmann/json.hpp>

#include "base/format.hpp"
#include "support/sandbox.hpp"

namespace locosim::test {
namespace {

class Moves : public Sandbox {
 protected:
  /// NaN for an empty value.
  double metric(const std::string& name, const std::string& flags = "") {
    const auto value = nlohmann::json::parse(
        outputOf(fmt::format("locosim measure --metrics {} --format json {}", name, flags)))[0][name];
    return value.is_null() ? std::nan("") : value.get<double>();
  }
};

TEST_F(Moves, JumpsAddUpAtTheBestTiming) {
  EXPECT_EQ(metric("multi_jump_height"), metric("jump_height"));
  EXPECT_NEAR(metric("multi_jump_height", "--set multiJumps=2"), 7.89, 0.005);
  for (const std::string rate : {"30", "144", "1000"}) {
    const double one = metric("jump_height", "--fps " + rate);
    EXPECT_NEAR(metric("multi_jump_height", "--set multiJumps=3 --fps " + rate), 3 * one, 0.01) << rate;
  }
  EXPECT_NEAR(metric("multi_jump_distance", "--set multiJumps=2"), 2 * metric("jump_distance"), 0.21);
  EXPECT_TRUE(std::isnan(metric("multi_jump_height", "--set multiJumps=1000")));
}

TEST_F(Moves, AgreeWithTheirArithmetic) {
  struct Case {
    const char* metric;
    const char* flags;
    double value;
  };
  for (const Case& one : std::vector<Case>{{"apex_time", "", 17.0 / 38},
                                           {"coyote_time", "--set coyoteJumpThreshold=0.3 --set multiJumps=2", 0.3},
                                           {"coyote_time", "--set coyoteJumpThreshold=0", 0},
                                           {"jump_buffer", "--set jumpBuffer=0.4 --set multiJumps=2", 0.4},
                                           {"fall_speed", "", 50},
                                           {"air_turn_time", "", 6.0 / 28},
                                           {"air_stop_time", "", 6.0 / 32},
                                           {"air_stop_distance", "", 36.0 / 64},
                                           {"face_about_time", "", 179.0 / 970},
                                           {"half_tilt_speed", "--set applyInputMagnitude=true", 6 * 0.375 / 0.875},
                                           {"least_tilt", "", 0.225},
                                           {"diagonal_error", "--set deadZoneRemap=signed", 0},
                                           {"crouch_slide_distance", "", 36.0 / 20},
                                           {"crawl_speed", "", 2.5},
                                           {"crawl_start_time", "", 2.5 * 0.99 / 8},
                                           {"crawl_stop_time", "", 2.5 / 32},
                                           {"crawl_turn_time", "", 2.5 / 3},
                                           {"dash_interval", "", 0.5},
                                           {"air_dash_distance", "--set allowedAirDashes=2", 2 * 25 * 0.3},
                                           {"brake_flip_distance", "", 8 * 2 * 23.0 / 35},
                                           {"glide_drop", "", 0.2 + 0.8 * 2},
                                           {"glide_turn_time", "", 6.0 / 8},
                                           {"spin_time", "", 0.5},
                                           {"spin_jump_height", "", 17.0 * 17 / 76 + 100.0 / 76},
                                           {"dive_hop_height", "", 100.0 / 76},
                                           {"stomp_hop_height", "", 100.0 / 76}}) {
    EXPECT_NEAR(metric(one.metric, std::string(one.flags) + " --fps 1000"), one.value, 0.003 + one.value * 0.01)
        << one.metric;
  }
}

TEST_F(Moves, ThoseThatAControllerLacksDoNotApply) {
  EXPECT_TRUE(has(outputOf("locosim measure --preset unreal --metrics dive_distance"), "does not apply"));
  EXPECT_TRUE(has(outputOf("locosim measure --set canSpin=false --metrics spin_time"), "does not apply"));
}

TEST_F(Moves, AFloatsRoundingShowsInDataButNotInText) {
  const std::string command = "locosim measure --preset starter-assets --metrics turn_slide";
  EXPECT_TRUE(has(outputOf(command), " 0 m "));
  EXPECT_TRUE(has(outputOf(command + " --format csv"), "e-09"));
}

TEST_F(Moves, FewStatsDoNothingAndEachSaysWhy) {
  const auto reasons =
      nlohmann::json::parse(outputOf("locosim measure --sensitivity --format json"))[0]["no_effect_reasons"];
  EXPECT_TRUE(has(reasons.value("snapForce", ""), "flat"));
  EXPECT_EQ(reasons.value("canCrouchSlide", ""), "it acts with revision=later");
  std::size_t ungated = 0;
  for (const std::string reason : reasons) ungated += reason.starts_with("it acts") ? 0 : 1;
  EXPECT_LE(ungated, 4U);
}

TEST_F(Moves, ASurfaceActsAsTheStatsThatItMultiplies) {
  EXPECT_EQ(metric("stop_distance", "--set surface.deceleration=0.25"), metric("stop_distance", "--set friction=7"));
  EXPECT_EQ(metric("turn_slide", "--set surface.topSpeed=0.5"), metric("turn_slide", "--set topSpeed=3"));
  EXPECT_EQ(
      outputOf(
          "locosim sweep --vary surface.gravity=1,2 --trace tour --metrics every --no-header | head -1 | cut -d, -f2-"),
      outputOf("locosim sweep --vary friction=28 --trace tour --metrics every --no-header | cut -d, -f2-"));
  outputOf("locosim tune --target stop_distance=2 --free surface.deceleration -o ice.json");
  EXPECT_NEAR(metric("stop_distance", "--preset ice.json"), 2, 0.02);
  outputOf("locosim --preset ice.json --trace start-stop -o ice.csv && locosim verify --preset ice.json --log ice.csv");
}

TEST_F(Moves, AnUnknownStatIsMatchedByMeaning) {
  for (const auto& [typed, meant] : {std::pair("jumpForce", "\"maxJumpHeight\"? (m/s: Launch speed"),
                                     {"MoveSpeed", "\"topSpeed\""},
                                     {"walkSpeed", "\"topSpeed\""},
                                     {"runSpeed", "\"runningTopSpeed\""},
                                     {"coyoteTime", "coyoteJumpThreshold (s:"},
                                     {"jumpHeight", "tune --target jump_height="}}) {
    EXPECT_TRUE(refused(locosim(fmt::format("measure --set {}=2", typed)), {meant}));
  }
  EXPECT_TRUE(refused(locosim("measure --preset starter-assets --set runSpeed=2"), {"\"SprintSpeed\""}));
  EXPECT_TRUE(refused(locosim("tune --target stop_time=1 --keep jump_height"), {"--hold jump_height"}));
}

TEST_F(Moves, TheShellCanListPresetsAndCutARun) {
  EXPECT_EQ(outputOf("locosim measure --preset icy heavy run --format csv"),
            outputOf("locosim measure --preset icy --preset heavy --preset run --format csv"));
  EXPECT_EQ(outputOf("locosim --trace tour --from 1 --to 1.05 --no-header"),
            outputOf("locosim --trace tour | sed -n 61,64p"));
  EXPECT_TRUE(refused(locosim("--trace tour --from 2 --to 1"), {"swap them"}));
}

}  // namespace
}  // namespace locosim::test
