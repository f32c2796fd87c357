// verify holds a preset to every result in a log, in the preset's own units, and says when the log is at fault.
#include <algorithm>

#include "sim/log/ground.hpp"
#include "support/sandbox.hpp"

namespace locosim::test {
namespace {

class LoggedResult : public Sandbox {
 protected:
  void SetUp() override {
    Sandbox::SetUp();
    outputOf("cp \"$PROJECT\"/tests/data/{faults/*.{lua,csv},games/*.lua} .");
  }

  /// With the lines of a wrapped paragraph joined.
  [[nodiscard]] Result report(const std::string& arguments) const {
    Result result = locosim(arguments);
    std::ranges::replace(result.out, '\n', ' ');
    return result;
  }
  [[nodiscard]] Result verify(const std::string& preset, const std::string& log) const {
    return report("verify --preset " + preset + " --log " + log);
  }
  /// Writes other.lua, which is plain.lua with something else in the place of its move.
  void moveBy(const std::string& code) const {
    std::string script = read("plain.lua");
    write("other.lua", script.replace(script.find("move(body)"), 10, code));
  }
};

TEST_F(LoggedResult, TheTruePresetMatchesEachLog) {
  for (const char* log : {"plain-jump.csv", "no-vely.csv", "grounded.csv"})
    EXPECT_TRUE(ended(verify("plain.lua", log), 0, "269 of 269")) << log;
}

TEST_F(LoggedResult, TheChangeOfPositionIsCompared) {
  const Result twice = verify("twice.lua", "plain-jump.csv");
  EXPECT_TRUE(ended(twice, 1, "does not match"));
  EXPECT_TRUE(has(twice.out, "The change of position is off by"));
  for (const char* code : {"body.position = body.position + body.velocity * (0.03 * input.dt) move(body)",
                           "body.position = body.position + vec(0.2 * input.dt, 0) move(body)",
                           "local was = body.position move(body) body.position = was",
                           "if body.vel_y > 0 then body.pos_y = body.pos_y + 0.3 * input.dt end move(body)"}) {
    moveBy(code);
    EXPECT_EQ(verify("other.lua", "plain-jump.csv").status, 1) << code;
  }
  EXPECT_TRUE(has(report("explain --preset twice.lua --log plain-jump.csv --frame 60").out, "pos_z"));
}

TEST_F(LoggedResult, PositionsMayBeRoundedOrFarFromTheOrigin) {
  outputOf(
      R"(awk -F, -v OFS=, 'NR > 1 { $8 += 900; $9 += 40; $10 = sprintf("%.4f", $10 - 2000) } 1' plain-jump.csv > far.csv
      awk -F, -v OFS=, 'NR > 1 { for (i = 8; i <= 10; ++i) $i = sprintf("%.2f", $i) } 1' plain-jump.csv > rough.csv)");
  for (const char* log : {"far.csv", "rough.csv"}) EXPECT_EQ(verify("plain.lua", log).status, 0) << log;
  EXPECT_EQ(verify("twice.lua", "rough.csv").status, 1);
}

TEST_F(LoggedResult, TheHeightIsComparedWithoutVelY) {
  outputOf("cut -d, -f1-7 no-vely.csv > height-alone.csv");
  for (const std::string log : {"no-vely.csv", "height-alone.csv"}) {
    EXPECT_EQ(verify("plain.lua", log).status, 0) << log;
    for (const char* wrong : {"jump_speed=30", "jump_speed=8.8", "jump_speed=0", "gravity=25"})
      EXPECT_EQ(verify("plain.lua", log + " --set " + wrong).status, 1) << log << ' ' << wrong;
  }
  EXPECT_TRUE(has(report("fit --preset plain.lua --set jump_speed=12 --log no-vely.csv --format json").out,
                  R"("jump_speed": 9 )"));
}

TEST_F(LoggedResult, GroundedIsCompared) {
  EXPECT_TRUE(ended(verify("sticky.lua", "grounded.csv"), 1, "The game ends the frame in the air"));
  moveBy("move(body) body.grounded = body.grounded or body.vel_y > 8");
  EXPECT_EQ(verify("other.lua", "grounded.csv").status, 1);
  moveBy("move(body) body.grounded = false");
  EXPECT_TRUE(ended(verify("other.lua", "grounded.csv"), 1, "The game ends the frame grounded"));
}

TEST_F(LoggedResult, ALedgeOrALandingThatTheLogShowsIsNoMiss) {
  write("ledge.json", R"({"steps": [{"seconds": 0.5, "move": [0, 1]}, {"seconds": 0.4, "move": [0, 1], "floor": false},
      {"seconds": 1, "move": [0, 1]}, {"seconds": 0.2, "jump": true, "floor": false}, {"seconds": 1.5}]})");
  for (const std::string preset : {"plain.lua", "default", "unreal"}) {
    for (const std::string columns :
         {"vel_y,pos_y,grounded", "pos_y,grounded", "vel_y,grounded", "vel_y,pos_y", "vel_y"}) {
      outputOf("locosim --trace ledge.json --preset " + preset +
               " --columns dt,move_x,move_y,buttons,vel_x,vel_z,pos_x,pos_z," + columns + " > log.csv");
      EXPECT_EQ(verify(preset, "log.csv").status, 0) << preset << ' ' << columns;
    }
  }
}

TEST_F(LoggedResult, AFrameWhoseGroundCannotBeToldIsLeftOutAndCounted) {
  write("stomp.json", R"({"steps": [{"seconds": 0.5, "move": [0, 1]}, {"seconds": 0.3, "jump": true},
      {"seconds": 0.5, "stomp": true, "floor": false}, {"seconds": 2.5}]})");
  outputOf("locosim --trace stomp.json --columns dt,move_x,move_y,buttons,vel_x,vel_y,vel_z > log.csv");
  EXPECT_TRUE(has(verify("default", "log.csv").out, "on which the ground cannot be told"));
  outputOf("locosim --trace stomp.json --columns dt,move_x,move_y,buttons,vel_x,vel_y,vel_z,grounded > log.csv");
  EXPECT_TRUE(ended(verify("default", "log.csv"), 0, "(100%)"));
}

TEST_F(LoggedResult, AnUnseenPlatformExcusesNoWrongCountOfJumps) {
  write("twice.json", R"({"steps": [{"seconds": 4}, {"repeat": 3, "steps": [{"seconds": 1, "move": [0, 1]},
      {"seconds": 0.5, "jump": true}, {"frames": 2}, {"seconds": 1, "jump": true}]}]})");
  for (const std::string columns : {"vel_y", "pos_y", "vel_y,pos_y"}) {
    for (const auto& [right, wrong] : {std::pair<std::string, std::string>{"1", "2"}, {"2", "1"}}) {
      outputOf("locosim --trace twice.json --set multiJumps=" + right +
               " --columns dt,move_x,move_y,buttons,vel_x,vel_z," + columns + " > log.csv");
      EXPECT_EQ(verify("default", "log.csv --set multiJumps=" + right).status, 0) << columns << ' ' << right;
      EXPECT_EQ(verify("default", "log.csv --set multiJumps=" + wrong).status, 1) << columns << ' ' << right;
    }
  }
}

TEST_F(LoggedResult, ALogInWhichNothingMovesTestsNothing) {
  EXPECT_TRUE(ended(verify("quake3", "idle.csv"), 1, "is not tested by the log"));
  EXPECT_TRUE(has(verify("quake3", "idle.csv --format json").out, R"("matches": false)"));
  EXPECT_EQ(locosim("fit --preset quake3 --log idle.csv").status, 1);
}

TEST_F(LoggedResult, TheCharacterControllersVelocityIsNamed) {
  const Result result = verify("starter-assets", "controller-velocity.csv");
  EXPECT_TRUE(ended(result, 1, "vel_y looks like the CharacterController's and not the script's"));
  EXPECT_FALSE(has(result.out, "in the state walk"));
}

TEST_F(LoggedResult, AnActionThatWasNotRecordedIsNamed) {
  outputOf(R"(awk -F, -v OFS=, 'NR > 1 { $4 = "" } 1' plain-jump.csv > no-jump.csv
              awk -F, -v OFS=, 'NR > 1 { $2 = $3 = 0 } 1' plain-jump.csv > no-stick.csv)");
  const Result result = verify("plain.lua", "no-jump.csv");
  EXPECT_TRUE(ended(result, 1, "The character jumps though jump is never pressed"));
  EXPECT_FALSE(has(result.out, "locosim fit"));
  EXPECT_TRUE(has(report("fit --preset plain.lua --log no-jump.csv").out, "jump is never pressed"));
  EXPECT_TRUE(ended(verify("plain.lua", "no-stick.csv"), 1, "moves though the stick is never pushed"));
}

TEST_F(LoggedResult, AFrameAtAStandstillHasNoPartInTheHeading) {
  for (int period = 3; period < 12; ++period) {
    std::string log = "dt,move_x,move_y,vel_x,vel_z\n";
    for (int row = 0; row < 30; ++row) log += "0.02,0,0,0,0\n";
    for (int row = 0; row < 40; ++row) log += row % period == 0 ? "0.02,0,1,0,0\n" : "0.02,0,1,6,0\n";
    write("log.csv", log);
    EXPECT_TRUE(has(verify("instant-stop.lua", "log.csv").out, "heads 90 degrees away")) << period;
  }
}

TEST_F(LoggedResult, TheSurfaceCannotBeFreed) {
  const std::string fit = "fit --preset default --log plain-jump.csv --free friction,";
  for (const std::string stat : {"surface.acceleration", "surface.slope"})
    EXPECT_TRUE(refused(locosim(fit + stat), {stat, "--set"}));
}

TEST_F(LoggedResult, AScriptInPixelsIsVerifiedFittedAndExplainedInTiles) {
  outputOf(
      "locosim --preset pixel.lua --trace side --columns dt,move_x,buttons,vel_x,vel_y,pos_x,pos_y,grounded > log.csv");
  EXPECT_TRUE(ended(verify("pixel.lua", "log.csv"), 0, "(100%) are within 0.001 tiles/s"));
  const Result wrong = verify("pixel.lua", "log.csv --set speed=120");
  EXPECT_TRUE(ended(wrong, 1, "speed=120"));
  EXPECT_FALSE(has(wrong.out, "m/s"));
  const std::string fitted =
      report("fit --preset pixel.lua --log log.csv --set speed=100 --set gravity=900 --format json").out;
  EXPECT_TRUE(has(fitted, R"("speed": 128 )"));
  EXPECT_TRUE(has(fitted, R"("gravity": 700,)"));
  for (const std::string source : {"--log log.csv", "--trace side"}) {
    const Result explained = report("explain --preset pixel.lua --frame 60 " + source);
    EXPECT_TRUE(ended(explained, 0, "with dt 0.02 "));
    EXPECT_TRUE(has(explained.out, "in tiles/s"));
  }
}

TEST_F(LoggedResult, ALogAtAnotherRateThanTheTickIsNamed) {
  outputOf(
      "locosim --preset pixel.lua --trace side --columns dt,move_x,buttons,vel_x,vel_y,grounded |"
      "sed 's/^0.02,/0.0166667,/' > log.csv");
  EXPECT_TRUE(ended(verify("pixel.lua", "log.csv"), 1, "The preset ticks at 50 fps, but the log has 60 rows a second"));
}

/// For each sample: # on the ground, ^ in the air, and _ or . where that is uncertain.
std::string footingOf(const std::vector<float>& values, GroundClue clue) {
  std::vector<VerticalSample> samples;
  for (const float value : values) samples.push_back({0.25 * static_cast<double>(samples.size()), value, false});
  std::string marks;
  for (const Footing& footing : groundOf(samples, clue).frames)
    marks += footing.grounded ? (footing.certain ? '#' : '_') : (footing.certain ? '^' : '.');
  return marks;
}

TEST(LoggedGround, AStayIsGroundAndAShortOneMayBeAHover) {
  EXPECT_EQ(footingOf({0, 0, 0, 0, 0, 1, 2, 3, 3, 3, 2, 1, 0, 0, 0}, GroundClue::height), "##___.^___.^___");
  EXPECT_EQ(footingOf({-2, -2, -2, 9, 6, 3, -1, -1, -1, -1, -2, -2, -2}, GroundClue::verticalVelocity),
            "###.^.....###");
}

}  // namespace
}  // namespace locosim::test
