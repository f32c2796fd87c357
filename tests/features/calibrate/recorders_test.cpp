// Games that are recorded in their engines, and held against their scripts.
#include "support/sandbox.hpp"

namespace locosim::test {
namespace {

class Recorders : public Sandbox {
 protected:
  /// Plays a scene of tests/data/recorders into play.csv, and returns what Godot printed.
  std::string recordInGodot4(const std::string& scene) const {  // NOLINT(modernize-use-nodiscard)
    return outputOf(R"(cp "$PROJECT"/{tests/data/recorders/*,scripts/godot/locosim_recorder_4.gd} .
        HOME=$PWD timeout 120 "${GODOT:?set it to the path of Godot 4}" --headless --fixed-fps 50 --path . )" +
                    scene + " 2>&1 && mv logs/play-*.csv play.csv");
  }
};

TEST_F(Recorders, ASideOnGameInGodot4VerifiesAgainstItsScriptInPixels) {
  const std::string printed = recordInGodot4("side.tscn");
  EXPECT_TRUE(has(printed, "the action 'dahs' does not exist"));
  EXPECT_FALSE(has(printed, "SCRIPT ERROR"));
  const std::string verify = "verify --preset runner.lua --log play.csv";
  EXPECT_TRUE(ended(locosim(verify), 0, "1499 of 1499"));
  for (const char* wrong : {"speed=143", "gravity=890", "cut=0.6", "friction=990"})
    EXPECT_EQ(locosim(verify + " --set " + wrong).status, 1) << wrong;
}

TEST_F(Recorders, TheBareLogOfASideOnGameGivesItsFeel) {
  recordInGodot4("side.tscn");
  const std::string metrics = " --format csv --metrics top_speed,start_time,reverse_time,stop_distance,jump_height";
  const CsvRow logged = rowsOf(outputOf("locosim measure --log play.csv" + metrics)).at(0);
  const CsvRow played = rowsOf(outputOf("locosim measure --preset runner.lua" + metrics)).at(0);
  EXPECT_NEAR(std::stod(logged.at("top_speed")), 144.0 / 18, 0.001);
  for (const char* metric : {"start_time", "reverse_time", "stop_distance", "jump_height"})
    EXPECT_NEAR(std::stod(logged.at(metric)), std::stod(played.at(metric)), 0.01) << metric;
}

TEST_F(Recorders, Godot4RecordsFromAboveAndIn3D) {
  for (const char* scene : {"above.tscn", "solid.tscn"}) {
    EXPECT_FALSE(has(recordInGodot4(scene), "WARNING: locosim")) << scene;
    EXPECT_TRUE(ended(locosim("verify --preset walker.lua --log play.csv"), 0, "1499 of 1499")) << scene;
    EXPECT_EQ(locosim("verify --preset walker.lua --log play.csv --set speed=5.1").status, 1) << scene;
  }
}

TEST_F(Recorders, Godot3RecordsASideOnGame) {
  const std::string printed = outputOf(
      R"(cp "$PROJECT"/{tests/data/{godot/project/*,recorders/runner.lua},scripts/godot/locosim_recorder.gd} .
         HOME=$PWD timeout 120 godot3-server --path . --fixed-fps 60 side.tscn 2>&1 && mv logs/play-*.csv play.csv)");
  EXPECT_TRUE(has(printed, "these actions do not exist, so they are never held: 'run'"));
  EXPECT_TRUE(ended(locosim("verify --preset runner.lua --log play.csv"), 0, "1199 of 1199"));
}

TEST_F(Recorders, UnityRecordsA2DBody) {
  outputOf(R"(cp "$PROJECT"/tests/data/{games/side,recorders/walker}.lua .
      mcs -warnaserror -langversion:6 -out:game.exe "$PROJECT"/{scripts/unity/LocosimRecorder,tests/data/unity/StandIns}.cs
      locosim --preset side.lua --trace side --columns all -o side.csv
      locosim --preset walker.lua --trace zigzag --columns all -o above.csv)");
  const std::string side = outputOf("mono game.exe side.csv side");
  EXPECT_TRUE(ended(locosim("verify --preset side.lua --log " + side), 0, "(100%)"));
  const std::string above = outputOf("mono game.exe above.csv above");
  EXPECT_TRUE(ended(locosim("verify --preset walker.lua --log " + above), 0, "(100%)"));
}

}  // namespace
}  // namespace locosim::test
