// No change goes unseen, and none is claimed without being made: tune, diff, check and convert together.
#include <nlohmann/json.hpp>

#include "base/format.hpp"
#include "features/regression/preset_diff.hpp"
#include "support/sandbox.hpp"

namespace locosim::test {
namespace {

class Changes : public Sandbox {
 protected:
  void SetUp() override {
    Sandbox::SetUp();
    outputOf("cd $PROJECT/tests/data; cp -r faults/{*.lua,changes/*} games/*.lua unity/Walker.prefab $OLDPWD");
  }

  double measured(const std::string& preset, const std::string& metric) {
    return std::stod(
        rowsOf(outputOf("locosim measure --format csv --metrics " + metric + " --preset " + preset)).at(0).at(metric));
  }

  nlohmann::json report(const std::string& command, int status = 0) {
    const Result result = locosim(command + " --format json");
    EXPECT_EQ(result.status, status) << command << result.err;
    return nlohmann::json::parse(result.out);
  }

  double tunedTo(const std::string& options) { return report("tune " + options)["targets"][0]["after"]; }
};

TEST_F(Changes, TuneTakesPixelsAndSaysTiles) {
  const Result result = locosim("tune --preset pixel.lua --target jump_height=56px --target apex_time=0.36 -o t.json");
  EXPECT_TRUE(ended(result, 0, "3.5 tiles (56 px)"));
  EXPECT_FALSE(has(result.out, " m "));
  EXPECT_NEAR(measured("t.json", "jump_height"), 3.5175, 0.0175);
  EXPECT_NEAR(measured("t.json", "apex_time"), 0.36, 0.0201);
  const auto range = report("tune --preset pixel.lua --target top_speed=160px/s:176PX")["targets"][0];
  EXPECT_EQ(range["min"], 10);
  EXPECT_EQ(range["max"], 11);
  EXPECT_TRUE(refused(locosim("tune --preset side.lua --target jump_height=56px"), {"tile_size"}));
  EXPECT_TRUE(refused(locosim("tune --preset pixel.lua --target apex_time=5px"), {"no length"}));
}

TEST_F(Changes, LikeTakesTheMovesThatBothHaveEachAtItsOwnTick) {
  const auto ported = report("tune --preset unreal --like side.lua --metrics top_speed,jump_height -o t.json");
  EXPECT_EQ(ported["like"]["matched"].size(), 2U);
  EXPECT_NEAR(measured("t.json", "top_speed"), 6, 0.06);
  EXPECT_NEAR(measured("t.json", "jump_height"), 1.763, 0.018);
  EXPECT_NEAR(report("tune --preset side.lua --like pixel.lua --metrics jump_distance")["targets"][0]["value"], 6.24,
              1e-4);
  const auto whole = report("tune --preset side.lua --like plain.lua");
  EXPECT_FALSE(has(whole["targets"].dump(), "turn_time"));
  EXPECT_TRUE(has(whole["like"]["does_not_apply"].dump(), "turn_time"));
}

TEST_F(Changes, AScriptThatNeverMovesIsNoSubject) {
  write("still.lua", "stats = {speed = 1}\nfunction step(body) move(body) end");
  for (const char* command :
       {"tune --like still.lua", "tune --preset still.lua --like heavy", "check --init --preset still.lua"})
    EXPECT_TRUE(refused(locosim(command), {"no input moves still.lua"})) << command;
  write("s.json", R"({"cases": [{"name": "a", "preset": "still.lua", "reach": {"gap": 1, "clears": false}}]})");
  EXPECT_TRUE(ended(locosim("check s.json"), 2, "no input moves"));
}

TEST_F(Changes, SavedAndEditedPresetsKeepTheirTickAndTiles) {
  write("p.json", R"({"controller": "pixel.lua", "fixedFps": 40, "tileSize": 32})");
  const std::string tune = "locosim tune --preset p.json --target top_speed=5 -o ";
  for (const std::string& command :
       {tune + "out.json", std::string("locosim convert p.json -o out.json"), tune + "p.json; cp p.json out.json"}) {
    outputOf(command);
    EXPECT_TRUE(has(read("out.json"), R"("fixedFps": 40)")) << command;
    EXPECT_TRUE(has(read("out.json"), R"("tileSize": 32)")) << command;
  }
  EXPECT_TRUE(has(outputOf("locosim convert jump --preset pixel.lua"), R"("fps": 50)"));
}

TEST_F(Changes, DiffRunsEachAtItsOwnTickAndSeesSettings) {
  EXPECT_TRUE(ended(locosim("diff side.lua pixel.lua"), 1, "at 60 and 50 fps"));
  EXPECT_TRUE(ended(locosim("diff side.lua pixel.lua"), 1, "3.183 tiles (50.92 px)"));
  outputOf("sed 's/fixed_fps = 50/fixed_fps = 25/' pixel.lua > slow.lua");
  const auto tick = report("diff pixel.lua slow.lua --fps 60", 1);
  EXPECT_EQ(tick["stats"], nlohmann::json::parse(R"([{"stat": "fixedFps", "expected": 50, "actual": 25}])"));
  EXPECT_EQ(tick["rules_differ"], false);
  EXPECT_TRUE(tick["metrics"].empty());
  write("big.json", R"({"controller": "pixel.lua", "tileSize": 32})");
  EXPECT_TRUE(ended(locosim("diff pixel.lua big.json --metrics stop_time"), 1, "tileSize"));
}

TEST_F(Changes, CasesRunAtTheFixedTickUnlessTheyNameARate) {
  outputOf(
      "locosim check s.json --init --preset pixel.lua; locosim check r.json --init --preset pixel.lua --fps 30,60");
  EXPECT_TRUE(has(read("s.json"), R"("trace": "side")"));
  EXPECT_TRUE(has(read("s.json"), R"("jump_height": {"value": 3.183,)"));
  EXPECT_EQ(report("check s.json")["cases"][0]["fps"], 50);
  EXPECT_EQ(report("check r.json")["cases"][1]["name"], "pixel at 60 fps");
  write("g.json", R"({"defaults": {"preset": "pixel.lua"}, "cases": [
    {"name": "a", "trace": "jump", "golden": "jump-{fps}.csv"},
    {"name": "b", "set": {"tileSize": 32, "fixedFps": 25}, "expect": {"top_speed": 5}}]})");
  EXPECT_TRUE(ended(locosim("check g.json --update"), 1, "top_speed is 4 tiles/s (128 px/s), expected 5 tiles/s"));
  EXPECT_EQ(rowsOf(read("jump-50.csv")).at(0).at("time"), "0.02");
  EXPECT_TRUE(refused(locosim("check s.json --fps 30"), {"--init"}));
}

TEST_F(Changes, AnEngineCanPlayTheFirstSuiteThatItGets) {
  const std::string engine = "ENGINE=pixel.lua locosim_stand_in check s.json";
  EXPECT_TRUE(ended(shell(engine + " --init --preset pixel.lua && " + engine), 0, "1 passed"));
}

TEST_F(Changes, ThePatchedFileIsThePreset) {
  const double claimed = tunedTo("--target jump_height=3 --patch PlayerStats.asset");
  EXPECT_NEAR(claimed, 3.015, 0.015);
  EXPECT_EQ(measured("PlayerStats.asset", "jump_height"), claimed);
  tunedTo("--target top_speed=3 --patch Walker.prefab");
  EXPECT_NEAR(measured("Walker.prefab", "top_speed"), 3, 0.03);
}

TEST_F(Changes, APatchThatWouldMissIsNotMetAndNotKept) {
  outputOf("sed -i /fallGravity/d PlayerStats.asset");
  const std::string asset = read("PlayerStats.asset");
  for (const std::string options :
       {"--free surface.deceleration --target stop_distance=1", "--preset default --target jump_height=3",
        "--set fallGravity=20 --target jump_time=1.5", "--preset default --target dash_distance=:20"}) {
    const auto tuned = report("tune --patch PlayerStats.asset -o out.json " + options, 1);
    EXPECT_EQ(tuned["targets"][0]["met"], false) << options;
    EXPECT_EQ(read("PlayerStats.asset"), asset) << options;
    EXPECT_EQ(shell("test -e out.json").status, 1) << options;
  }
}

TEST_F(Changes, APatchIsJudgedWithThePresetsRulesButTheAssetsStats) {
  write("hero.json", R"({"extends": "PlayerStats.asset", "friction": 5, "surface.deceleration": 0.5})");
  tunedTo("--preset hero.json --target stop_distance=1 --free friction --patch PlayerStats.asset");
  EXPECT_NEAR(measured("PlayerStats.asset --set surface.deceleration=0.5", "stop_distance"), 1, 0.01);
}

TEST_F(Changes, ARelativeTargetMovesItsMetric) {
  const double frames = std::round(60 * measured("tight", "stop_time"));
  for (const auto& [change, wanted] : std::map<std::string, double>{{"+20%", std::round(1.2 * frames)},
                                                                    {"-20%", std::round(0.8 * frames)},
                                                                    {"+1%", frames + 1},
                                                                    {"1x", frames}}) {
    EXPECT_NEAR(60 * tunedTo("--preset tight --target stop_time=" + change), wanted, 0.01) << change;
  }
  EXPECT_GT(tunedTo("--target top_speed=+0.5%"), 6.01);
  const auto rates = report("tune --preset tight --fps 30,60 --target stop_time=+20%")["targets"][0];
  EXPECT_GT(rates["after"], rates["before"]);
}

TEST_F(Changes, ATimeGoesToItsNearestFrameWhereItCan) {
  EXPECT_NEAR(tunedTo("--preset pixel.lua --target apex_time=0.36"), 0.36, 1e-5);
  EXPECT_NEAR(tunedTo("--target stop_time=0.2"), 0.2, 1e-5);
  EXPECT_NEAR(tunedTo("--target stop_time=0.2 --free friction=:28"), 0.216667, 1e-5);
}

TEST_F(Changes, AJumpReachesItsTargetWhereItCan) {
  for (const char* preset : {"plain.lua", "default"}) {
    for (const auto& [metric, value] : std::vector<std::pair<std::string, double>>{
             {"jump_height", 4}, {"jump_height", 1.77}, {"jump_height", 3.95}, {"jump_distance", 5.53}}) {
      const double after = tunedTo(fmt::format("--preset {} --target {}={}", preset, metric, value));
      EXPECT_NEAR(after / value, 1.005, 0.00501) << preset << ' ' << metric;
    }
  }
  EXPECT_LT(tunedTo("--target jump_height=3.96 --free maxJumpHeight=:17"), 3.96);
}

TEST_F(Changes, TuneSaysWhenNoStatMovesAMetric) {
  const Result fixed = locosim("tune --preset instant-stop.lua --target stop_time=0.5 --target jump_height=2");
  EXPECT_TRUE(ended(fixed, 1, "No stat moves this metric: stop_time"));
  EXPECT_FALSE(has(fixed.out, "Loosen"));
  EXPECT_TRUE(ended(locosim("tune --preset plain.lua --target stop_time=0.5 --free gravity"), 1, "Loosen it"));
}

TEST_F(Changes, DiffNamesFieldsThatAreNoStats) {
  outputOf("sed -i s/slopeUpwardForce/windForce/ slope-a.asset slope-b.asset");
  EXPECT_EQ(report("diff slope-a.asset slope-b.asset", 1)["fields"],
            nlohmann::json::parse(R"([{"field": "windForce", "expected": "20", "actual": "500"}])"));
  write("b.json", R"({"extends": "slope-b.asset"})");
  EXPECT_TRUE(ended(locosim("diff slope-a.asset b.json"), 1, "windForce"));
  const Result scaled = locosim("diff Walker.prefab scaled.prefab");
  for (const char* part : {"m_LocalScale", "restHeight"}) EXPECT_TRUE(ended(scaled, 1, part));

  const std::string curve = "  grip:\n    m_Curve:\n    - time: 0\n      value: {}\n  wind: {{x: 0, y: {}}}\n";
  write("c.asset", read("slope-a.asset") + fmt::format(fmt::runtime(curve), 1, 0));
  write("d.asset", read("slope-a.asset") + fmt::format(fmt::runtime(curve), 2, 3));
  for (const char* part : {"grip.m_Curve.Array.data[0].value", "wind.y", "2 other fields"})
    EXPECT_TRUE(ended(locosim("diff c.asset d.asset"), 1, part));
}

TEST_F(Changes, DiffSeesTheLastOfVeryManyFields) {
  std::string fields = read("slope-a.asset");
  for (int i = 0; i < 11'000; ++i) fields += fmt::format("  field{}: 1\n", i);
  write("c.asset", fields + "  last: 1\n");
  write("d.asset", fields + "  last: 2\n");
  write("e.asset", fields + "  last: 1.0\n");
  EXPECT_TRUE(ended(locosim("diff c.asset d.asset"), 1, "checksum of further fields"));
  EXPECT_EQ(locosim("diff c.asset e.asset").status, 0);
}

TEST_F(Changes, DiffSeesOtherRules) {
  EXPECT_TRUE(ended(locosim("diff plain.lua launcher.lua"), 1, "The rules differ"));
  EXPECT_TRUE(ended(locosim("diff plain.lua launcher.lua"), 1, "line 8"));
  outputOf("sed 's/$/ -- why/; s/ \\* /*/' plain.lua > tidy.lua; sed 's/speed = 6/speed = 7/' plain.lua > fast.lua");
  EXPECT_TRUE(ended(locosim("diff plain.lua tidy.lua"), 0, "No stat differs"));
  EXPECT_EQ(report("diff plain.lua fast.lua", 1)["rules_differ"], false);
}

TEST_F(Changes, RunsInTilesAreComparedInTiles) {
  write("s.json", R"({"cases": [{"name": "a", "preset": "pixel.lua", "trace": "side", "golden": "a.csv"}]})");
  write("log.json", R"({"cases": [{"name": "a", "log": "b.json", "expect": {"top_speed": 1}}]})");
  outputOf(R"(locosim --preset pixel.lua --trace side --set speed=100 -o a.csv
              locosim --preset pixel.lua --trace side -o b.json)");
  for (const char* command : {"diff a.csv b.json", "diff b.json a.csv", "check s.json", "check log.json"}) {
    const Result result = locosim(command);
    EXPECT_TRUE(ended(result, 1, " tiles/s")) << command;
    EXPECT_FALSE(has(result.out, " m/s")) << command;
  }
}

TEST(CodeDiff, TellsCommentsFromStringsAndDeclarationsFromRules) {
  using regression::firstDifferenceInCode;
  EXPECT_FALSE(firstDifferenceInCode("a = 1 --[==[ ]] \n b = 2 ]==] c = 3", "a=1\r\nc=3 --"));
  EXPECT_FALSE(firstDifferenceInCode("stats = {a = {1, unit = '}'}}\nx = 1", "stats = {}\ntile_size = 1.5\nx = 1"));
  for (const auto& [before, after] :
       std::map<std::string, std::string>{{R"(x = "\" -- a")", R"(x = "\" -- b")"},
                                          {"x = [[ -- a ]]", "x = [[ -- b ]]"},
                                          {"x = 'a b'", "x = 'ab'"},
                                          {"x = 1", "x = 1 y = 2"},
                                          {"function f()\nstats = {a = 1}\nend", "function f()\nstats = {a = 2}\nend"},
                                          {"local tile_size = 8", "local tile_size = 9"}})
    EXPECT_TRUE(firstDifferenceInCode(before, after)) << before;
}

TEST_F(Changes, ASuitePinsWhatDoesNotApply) {
  outputOf("locosim check s.json --init --preset plain.lua; locosim check s.json; cp sprinter.lua plain.lua");
  EXPECT_TRUE(ended(locosim("check s.json"), 1, R"(run_top_speed is 18 m/s, expected "does not apply")"));
  const auto checked = [&](const std::string& word) {
    write("n.json", R"({"cases": [{"name": "a", "set": {"friction": 0}, "expect": {"stop_time": ")" + word + "\"}}]}");
    return locosim("check n.json");
  };
  EXPECT_EQ(checked("never").status, 0);
  EXPECT_TRUE(ended(checked("does not apply"), 1, "stop_time is never"));
  EXPECT_TRUE(refused(checked("none"), {"n.json:1", "\"does not apply\""}));
}

TEST_F(Changes, ASerializeReferenceIsOverriddenAsUnityNamesIt) {
  EXPECT_EQ(measured("reference/fast.json", "top_speed"), 12);
  const std::string variant = "reference/Assets/Fast.prefab";
  tunedTo("--preset reference/fast.json --target jump_height=3 --free jump_speed --patch " + variant);
  EXPECT_TRUE(has(read(variant), "propertyPath: managedReferences[7288618111259901956].jump_speed\n"));
  // The variant puts another object in the field.
  outputOf("sed -i 's/7288618111259901956/55/' " + variant);
  EXPECT_EQ(measured("reference/fast.json", "top_speed"), 12);
  // As editors before 2021 wrote it.
  outputOf("sed -i '/RefIds/d; s/- rid: .*/00000001:/' reference/Assets/Base.prefab; sed -i 's/\\[55/[1/' " + variant);
  outputOf("locosim convert reference/fast.json --set accel=5 --patch " + variant);
  EXPECT_TRUE(has(read(variant), "propertyPath: managedReferences[1].accel\n"));
}

TEST_F(Changes, ASurfaceIsRefusedWhereverItIsGivenToAControllerWithout) {
  write("ice.json", R"({"controller": "unreal", "surface.gravity": 2})");
  write("mud.csv", "time,move_y,surface_top_speed\n0,1,0.1\n1,1,1\n");
  for (const std::string command :
       {"measure --set surface.topSpeed=0.1", "--trace mud.json", "--trace mud.csv", "measure --trace mud.json",
        "sweep --vary GravityScale=1,2 --trace mud.json", "sweep --vary surface.gravity=1:2:2",
        "explain --trace mud.json --frame 2", "plot --trace mud.json -o p.html", "reach --set surface.gravity=2",
        "tune --trace mud.json --target distance=1"})
    EXPECT_TRUE(refused(locosim(command + " --preset unreal"), {"unreal has no such surface"})) << command;
  EXPECT_TRUE(refused(locosim("measure --preset ice.json"), {"ice.json:1", "no such surface"}));
  write("patch.json", R"({"steps": [{"seconds": 1}, {"seconds": 1, "surface": {"topSpeed": 0.5}}]})");
  EXPECT_TRUE(refused(locosim("sweep --preset unreal --vary fps=30,60 --trace patch.json"), {"no such surface"}));
  EXPECT_TRUE(has(locosim("--preset unreal --trace patch.json").err, "as plain ground"));
  write("plain.json", R"({"steps": [{"seconds": 1, "surface": {}}]})");
  EXPECT_EQ(locosim("--preset unreal --trace plain.json").status, 0);
}

TEST_F(Changes, TextThatIsNoTableIsToldWhatATraceIs) {
  outputOf("cp short.tas short.txt; tail -2 short.tas > bare.tas");
  for (const std::string file : {"short.tas", "short.txt", "bare.tas", "plain.lua"}) {
    const Result result = locosim("--trace " + file);
    EXPECT_TRUE(refused(result, {"no table", ".inputtrace"})) << file;
    EXPECT_FALSE(has(result.err, "--map")) << file;
  }
  write("odd.txt", "Clock,Ahead\n0,1\n1,1\n");
  EXPECT_TRUE(refused(locosim("--trace odd.txt"), {"--map"}));
}

TEST_F(Changes, AnAssetOfAnotherControllerIsToldTheWayThatWorks) {
  const std::string head = "%YAML 1.1\n--- !u!114 &1\nMonoBehaviour:\n  m_Name: Other\n  speed: 9\n";
  for (const std::string fields : {"  FallAcceleration: 9\n", "  SpeedChangeRate: 10\n", "  hover: 1\n"}) {
    write("o.asset", head + fields);
    const std::string advised = R"({"controller": "hero.lua", "extends": "o.asset"})";
    EXPECT_TRUE(refused(locosim("measure --preset o.asset"), {"Lua script", advised})) << fields;
    write("hero.lua", read("plain.lua"));
    write("o.json", advised);
    EXPECT_EQ(measured("o.json", "top_speed"), 9) << fields;
  }
}

}  // namespace
}  // namespace locosim::test
