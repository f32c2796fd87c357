// Side-on games, fixed ticks and tiles in `run`, `measure` and `sweep`, and in logs.
#include "base/format.hpp"
#include "base/words.hpp"
#include "support/sandbox.hpp"

namespace locosim::test {
namespace {

class SideOnFeel : public Sandbox {
 protected:
  void SetUp() override {
    Sandbox::SetUp();
    outputOf("cp $PROJECT/tests/data/games/* .");
  }

  CsvRow valuesOf(const std::string& metrics, const std::string& flags) {
    return rowsOf(outputOf(fmt::format("locosim measure --format csv --precision 3 --metrics {} {}", metrics, flags)))
        .at(0);
  }

  /// A log of a jump, and then of these steps once for each count of frames, which takes the place of the {}.
  void logTries(const std::string& preset, const std::string& steps, const std::vector<int>& counts) {
    std::string trace = R"({"fps": 50, "steps": [{"seconds": 0.5}, {"seconds": 0.1, "jump": true}, {"seconds": 2})";
    for (const int count : counts) {
      std::string filled = steps;
      trace += "," + filled.replace(filled.find("{}"), 2, std::to_string(count)) + R"(, {"seconds": 2, "floor": true})";
    }
    write("tries.json", trace + "]}");
    outputOf("locosim --trace tries.json --columns dt,move_x,buttons,vel_x,pos_y,grounded -o log.csv " + preset);
  }
};

TEST_F(SideOnFeel, TextShowsWhatTheCharacterCanDoInItsOwnUnits) {
  const std::string text = outputOf("locosim measure --preset pixel.lua");
  for (const char* part : {"at 50 fps", "8 tiles/s (128 px/s)", "3.183 tiles (50.92 px)", "apex_time", "jump_buffer",
                           "0.1 s (5 frames)", "\nWhat does not apply: turn_time, ", "run_*"})
    EXPECT_TRUE(has(text, part));
  EXPECT_EQ(text.find("does not apply"), text.rfind("does not apply"));
  EXPECT_FALSE(has(outputOf("locosim measure --preset pixel.lua --format csv"), "apex_time"));
  EXPECT_TRUE(has(outputOf("locosim sweep --preset pixel.lua --vary speed=64 --metrics top_speed --format text"),
                  "4 tiles/s (64 px/s)"));
}

TEST_F(SideOnFeel, AConditionMayBeInPixels) {
  EXPECT_EQ(outputOf("locosim sweep --preset pixel.lua --vary speed=32,64,96 --metrics top_speed --no-header "
                     "--where top_speed=40px/s:5"),
            "64,4\n");
}

TEST_F(SideOnFeel, EachPresetHasItsOwnTick) {
  const std::string text = outputOf("locosim measure --preset side.lua pixel.lua --metrics start_time");
  for (const char* part : {"side at 60 fps", "pixel at 50 fps", "0.15 s (9 frames)", "0.16 s (8 frames)"})
    EXPECT_TRUE(has(text, part));
}

TEST_F(SideOnFeel, AScriptThatNeverMovesIsRefusedButNotInASweep) {
  write("still.lua", "stats = {speed = 1}\nfunction step(body) move(body) end");
  EXPECT_TRUE(refused(locosim("measure --preset still.lua"), {"no input moves still"}));
  EXPECT_EQ(outputOf("locosim sweep --preset still.lua --vary speed=2 --metrics stop_time --no-header"), "2,\n");
}

TEST_F(SideOnFeel, AForwardPushThatDoesNothingIsExplained) {
  for (const std::string command : {"run", "measure", "sweep --vary speed=3"}) {
    EXPECT_TRUE(has(locosim(command + " --preset side.lua --trace jump").err, "--trace side")) << command;
    EXPECT_EQ(locosim(command + " --preset side.lua --trace side").err, "") << command;
  }
  EXPECT_TRUE(refused(locosim("measure --preset side.lua --metrics distance"), {"such as side"}));
}

TEST_F(SideOnFeel, ALogNeedsNoSecondAxis) {
  const std::string metrics = "top_speed,start_time,reverse_time,stop_distance,jump_height,jump_distance,apex_time";
  const CsvRow want = valuesOf(metrics, "--preset pixel.lua");
  for (const std::string columns : {"vel_x,vel_y,grounded", "vel_x,pos_x,pos_y", "move_y,vel_x,vel_z,pos_y"}) {
    outputOf("locosim --preset pixel.lua --trace side -o log.csv --columns dt,move_x,buttons," + columns);
    const CsvRow got = valuesOf(metrics, "--log log.csv");
    for (const std::string& name : split(metrics, ','))
      EXPECT_NEAR(std::stod(got.at(name)), std::stod(want.at(name)), 0.002) << name << " from " << columns;
    EXPECT_FALSE(has(locosim("measure --log log.csv").err, "turn_time"));
  }
}

TEST_F(SideOnFeel, ALogFromAboveIsNotTakenForOneFromTheSide) {
  outputOf("locosim --trace zigzag --columns dt,move_x,move_y,vel_x,vel_z | sed 1s/vel_z/vel_y/ > above.csv");
  EXPECT_TRUE(refused(locosim("measure --log above.csv"), {"--map vel_z=vel_y"}));
  EXPECT_EQ(valuesOf("distance", "--log above.csv --map vel_z=vel_y").at("distance"),
            valuesOf("distance", "--trace zigzag").at("distance"));
}

TEST_F(SideOnFeel, PushingUpIsNoTurn) {
  write("up.json", R"({"steps": [{"seconds": 0.5}, {"seconds": 2, "move": [1, 0]}, {"seconds": 1, "move": [0, 1]}]})");
  outputOf("locosim --preset side.lua --trace up.json -o log.csv");
  const CsvRow got = valuesOf("turn_time,stop_time", "--log log.csv");
  EXPECT_EQ(got.at("turn_time") + "/" + got.at("stop_time"), "/0.150");
}

TEST_F(SideOnFeel, ASavedRunKeepsItsTickAndItsTiles) {
  outputOf("locosim --preset pixel.lua --trace side -o run.json");
  EXPECT_TRUE(has(read("run.json"), R"("fixedFps": 50, "tileSize": 16)"));
  EXPECT_TRUE(has(locosim("measure --log run.json").out, "8 tiles/s (128 px/s)"));
  write("fixed.json", R"({"fixedFps": 20})");
  outputOf("locosim --preset fixed.json --trace jump -o fixed-run.json");
  EXPECT_TRUE(ended(locosim("measure --log fixed-run.json"), 0, "at 20 fps"));
}

TEST_F(SideOnFeel, ALogShowsCoyoteTimeBetweenAPressThatWorksAndOneThatFails) {
  const std::string late =
      R"({"frames": {}, "floor": false}, {"frames": 1, "jump": true, "floor": false}, {"frames": 40, "floor": false})";
  logTries("--preset pixel.lua", late, {2, 5, 6, 9});
  EXPECT_EQ(valuesOf("coyote_time", "--log log.csv").at("coyote_time"), "0.100");
  EXPECT_EQ(valuesOf("coyote_time", "--preset pixel.lua").at("coyote_time"), "0.100");
  logTries("--preset pixel.lua", late, {2, 9});
  EXPECT_EQ(valuesOf("coyote_time", "--log log.csv").at("coyote_time"), "");
}

TEST_F(SideOnFeel, ALogShowsTheJumpBufferLikewise) {
  const std::string early = R"({"frames": 40, "floor": false}, {"frames": 1, "jump": true, "floor": false}, )"
                            R"({"frames": {}, "floor": false})";
  logTries("", early, {2, 5, 6, 7, 8, 9, 14});
  EXPECT_EQ(valuesOf("jump_buffer", "--log log.csv").at("jump_buffer"),
            valuesOf("jump_buffer", "--fps 50").at("jump_buffer"));
  logTries("", early, {2, 14});
  EXPECT_EQ(valuesOf("jump_buffer", "--log log.csv").at("jump_buffer"), "");
}

TEST_F(SideOnFeel, ANameInCsvCannotDriveATerminal) {
  write("red.json", R"({"name": "a\u001b[31mb"})");
  EXPECT_EQ(valuesOf("top_speed", "--preset red.json").at("preset"), "a\\x1B[31mb");
}

}  // namespace
}  // namespace locosim::test
