#include "base/format.hpp"
#include "io/json/writer.hpp"
#include "support/sandbox.hpp"

namespace locosim::test {
namespace {

class Check : public Sandbox {
 protected:
  void SetUp() override {
    Sandbox::SetUp();
    write("t/hero.json", R"({"gravity": 38})");
    suite(R"({"name": "jump", "preset": "hero.json", "trace": "jump", "golden": "golden/jump.csv"},
             {"name": "jump rates", "preset": "hero.json", "trace": "jump", "fps": [30, 59.94],
              "golden": "golden\\jump-{fps}.json"})");
  }

  void suite(const std::string& cases) { write("t/suite.json", R"({"version": 1, "cases": [)" + cases + "]}"); }
  Result check(const std::string& options = "") { return locosim("check t/suite.json " + options); }
  void update() { outputOf("locosim check t/suite.json --update"); }
  void retune() { write("t/hero.json", R"({"gravity": 40})"); }
};

TEST_F(Check, AGoldenFailsUntilItIsWrittenAndIsThenWhatRunWrites) {
  EXPECT_TRUE(ended(check(), 1, "golden/jump.csv is missing; --update writes it"));
  EXPECT_EQ(outputOf("ls t"), "hero.json\nsuite.json\n");
  EXPECT_TRUE(ended(check("--update"), 0, "3 passed; 3 goldens written"));
  EXPECT_EQ(read("t/golden/jump.csv"), outputOf("locosim --trace jump"));
  EXPECT_EQ(read("t/golden/jump-59.94.json"), outputOf("locosim --trace jump --fps 59.94 --format json"));
  EXPECT_TRUE(ended(check(), 0, "ok       jump rates at 30 fps\n"));
  EXPECT_EQ(outputOf("cd t; locosim check suite.json"), check().out);
}

TEST_F(Check, TheSchemaLetsACaseIgnoreTheReason) {
  suite(R"({"name": "jump", "trace": "jump", "golden": "jump.json", "ignore": ["reason"]})");
  update();
  write("validate.py",
        "import json, jsonschema as s\ns.validate(*(json.load(open(p)) for p in ('t/suite.json', 's.json')))");
  EXPECT_EQ(shell("locosim list --schema suite -o s.json; PATH=/usr/bin:$PATH python3 validate.py").status, 0);
}

TEST_F(Check, ARetuneFailsAndUpdateSaysWhatChanged) {
  update();
  const std::string before = read("t/golden/jump-30.json");
  retune();
  EXPECT_TRUE(ended(check(), 1, "gravity changed from 38 to 40"));
  EXPECT_TRUE(ended(check("--update --filter jump"), 0, "golden/jump.csv: first difference at frame"));
  EXPECT_EQ(read("t/golden/jump-30.json"), before);
  EXPECT_TRUE(ended(check(), 1, "1 passed, 2 failed"));
  EXPECT_TRUE(ended(check("--update --filter RATES"), 0, "2 passed; 2 goldens written"));
  EXPECT_EQ(check().status, 0);
}

TEST_F(Check, GoldensThatGitTurnedToCrlfPassAndAreLeftAlone) {
  update();
  outputOf(R"(sed -i 's/$/\r/' t/golden/* t/*.json)");
  const std::string before = outputOf("cat t/golden/*");
  EXPECT_TRUE(ended(check(), 0, "3 passed.\n"));
  EXPECT_TRUE(ended(check("--update"), 0, "3 passed.\n"));
  EXPECT_EQ(outputOf("cat t/golden/*"), before);
}

TEST_F(Check, AGoldenThatLostARowOrAColumnFails) {
  update();
  outputOf("cp t/golden/jump.csv whole.csv; sed 41d whole.csv > t/golden/jump.csv");
  EXPECT_TRUE(ended(check(), 1, "at frame 40 "));
  outputOf("cut -d, -f1-24 whole.csv > t/golden/jump.csv");
  EXPECT_TRUE(ended(check(), 1, "extra column brake_dot"));
}

TEST_F(Check, TakesColumnsPrecisionAndTolerances) {
  const auto with = [&](const std::string& keys) {
    suite(R"({"name": "a", "trace": "zigzag", "golden": "a.csv", "columns": ["time", "speed", "facing"],
              "precision": 3, )" +
          keys + "}");
    return check().status;
  };
  with("");
  update();
  EXPECT_EQ(read("t/a.csv"), outputOf("locosim --trace zigzag --columns time,speed,facing --precision 3"));
  EXPECT_EQ(with(""), 0);
  const std::string faster = R"("set": {"runningTopSpeed": 7.51}, )";
  EXPECT_EQ(with(faster), 1);
  EXPECT_EQ(with(faster + R"("tolerance": 3)"), 0);
  EXPECT_EQ(with(faster + R"("tolerance": {"*": 3, "speed": 0})"), 1);
  EXPECT_EQ(with(faster + R"("relativeTolerance": 1)"), 0);
  EXPECT_EQ(with(faster + R"("ignore": ["speed", "facing"])"), 0);
}

TEST_F(Check, HoldsMetricsToTheirRangesAtEveryRate) {
  suite(R"({"name": "gap", "fps": [30, 60, 240], "expect": {"jump_height": {"min": 3.9}}},
           {"name": "brakes", "trace": "reversal", "expect": {"brake_count": 1, "peak_speed": {"max": 7.5}}},
           {"name": "ice", "set": {"friction": 0}, "expect": {"stop_time": {"min": 0}}})");
  const Result result = check("--update");
  EXPECT_TRUE(ended(result, 1, "FAILED   gap at 240 fps\n           jump_height is 3.8"));
  EXPECT_TRUE(has(result.out, "ok       gap at 60 fps\n"));
  EXPECT_TRUE(has(result.out, "ok       brakes\n"));
  EXPECT_TRUE(has(result.out, "stop_time is never, expected at least 0 s"));
}

TEST_F(Check, RefusesWhatWouldCheckNothingOrLoseAFile) {
  EXPECT_TRUE(refused(check("--filter jump --filter swim"), {"\"swim\" matches no case"}));
  EXPECT_TRUE(refused(check("--junit t/hero.json"), {"also an input"}));
  EXPECT_TRUE(refused(check("--junit r --markdown r"), {"--junit and --markdown"}));
  const std::string run = R"({"name": "a", "trace": "jump", )";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"", "has no cases"},
      {R"({"name": "a"})", "checks nothing"},
      {run + R"("expect": {}})", "checks nothing"},
      {run + R"("expect": {"jump_height": {}}})", "checks nothing"},
      {run + R"("golden": "a.csv", "columns": ["speed"], "ignore": ["speed"]})", "checks nothing"},
      {run + R"("golden": "a.csv", "fps": []})", "would never run"},
      {run + R"("golden": "a.csv", "fps": [30, 60]})", "{fps}"},
      {run + R"("golden": "Hero.asset"})", ".csv or .json"},
      {run + R"("golden": "hero.json", "preset": "hero.json"})", "also an input"},
      {run + R"("golden": "suite.json"})", "also an input"},
      {run + R"("golden": "a.csv"}, {"name": "b", "trace": "jump", "golden": "A.csv"})", "give each its own"},
      {run + R"("golden": "a.csv"}, )" + run + R"("golden": "b.csv"})", "rename one"},
      {run + R"("golden": "a.csv", "preset": "run.json"})", "no such file"},
      {run + R"("goldn": "a.csv"})", "did you mean \"golden\""},
      {run + R"("expect": {"jump_hight": 1}})", "did you mean \"jump_height\""},
      {run + R"("expect": {"jump_height": {"min": 2, "max": 1}}})", "swap them"},
      {run + R"("expect": {"jump_height": 1}, "tolerance": 1})", "applies to a golden"},
      {run + R"("golden": "a.csv", "preset": ["run", "icy"]})", "{preset}"},
      {run + R"("expect": {"jump_height": 1}, "preset": []})", "would never run"},
      {run + R"("expect": {"jump_height": 1}, "preset": ["run", "run"]})", "listed twice"},
      {run + R"("expect": {"jump_height": {"percent": 1}}})", "\"value\""},
      {run + R"("expect": {"jump_height": {"value": 1, "min": 0}}})", "give either"},
      {run + R"("reach": {"rise": 1}})", "needs a \"gap\""},
      {run + R"("reach": {"gap": 1, "moves": "jmp"}})", "did you mean \"jump\""},
      {run + R"("reach": {"gap": 1, "window": 1, "clears": false}})", "has no \"window\""},
      {R"({"name": "a", "golden": "a.csv"})", "needs a \"trace\""},
      {R"({"name": "a", "expect": {"distance": 1}})", "needs a \"trace\""},
      {R"({"expect": {"jump_height": 1}})", "no \"name\""},
  };
  for (const auto& [text, words] : cases) {
    suite(text);
    EXPECT_TRUE(refused(check("--update"), {"t/suite.json:1", words})) << text;
  }
  EXPECT_EQ(outputOf("ls t"), "hero.json\nsuite.json\n");
}

TEST_F(Check, UpdateRepairsADamagedGoldenButSparesAnotherFile) {
  update();
  outputOf("sed -i '9i <<<<<<< HEAD' t/golden/jump.csv; truncate -s 999 t/golden/jump-30.json");
  const Result damaged = check("--junit r.xml");
  EXPECT_TRUE(ended(damaged, 2, "1 passed, 2 could not run"));
  EXPECT_TRUE(has(damaged.err, "jump.csv:9"));
  EXPECT_TRUE(has(read("r.xml"), R"(errors="2")"));
  EXPECT_TRUE(ended(check("--update"), 0, "2 goldens written"));

  write("t/golden/jump.csv", "name,score\nAda,3\n");
  EXPECT_TRUE(ended(check("--update"), 2, "left as it is"));
  EXPECT_EQ(read("t/golden/jump.csv"), "name,score\nAda,3\n");
}

TEST_F(Check, UpdateReplacesOnlyARunThatLocosimWrote) {
  struct Other {
    std::string name;
    std::string bytes;
    std::string columns = "default";
  };
  for (const Other& other :
       std::vector<Other>{{"log.csv", contentsOf(projectPath("tests/data/logs/play.csv"))},
                          {"timeline.csv", "time,move_x,move_y\n0,0,1\n1,0,0\n"},
                          {"timeline.csv", "time,move_x,move_y\n0,0,1\n1,0,0\n", "time,move_x,move_y"},
                          {"log.csv", "dt,vel_x,vel_z\n0.016,0,1\n0.018,0,2\n0.017,0,3\n", "dt,vel_x,vel_z"},
                          {"log.csv", "time,pos_z\n0.016,1\n0.035,2\n0.05,3\n", "time,pos_z"},
                          {"log.csv", "frame,speed\n812,1\n813,2\n", "frame,speed"},
                          {"money.csv", "date,time,amount\n2024-01-02,12,5\n"},
                          {"money.csv", "date,time,amount\n2024-01-02,12,5\n", "time"},
                          {"sprite.json", R"({"frames": [{"file": "a.png"}]})"},
                          {"sprite.json", R"({"version": 1, "preset": {}, "frames": [{"file": "a.png"}]})"},
                          {"log.json", R"({"frames": [{"dt": 0.016, "vel_x": 0, "vel_z": 1}]})"},
                          {"list.json", R"([{"frame": 1, "speed": 0}])"},
                          {"preset.json", "{}"}}) {
    write("t/" + other.name, other.bytes);
    suite(fmt::format(R"({{"name": "a", "trace": "zigzag", "golden": "{}", "columns": "{}"}})", other.name,
                      other.columns));
    EXPECT_TRUE(ended(check("--update"), 2, "left as it is")) << other.bytes.substr(0, 80);
    EXPECT_EQ(read("t/" + other.name), other.bytes);
  }
}

TEST_F(Check, UpdateStillReplacesItsOwnRuns) {
  const auto updated = [&](const std::string& keys) {
    suite(R"({"name": "a", "trace": "jump", )" + keys + "}");
    return ended(check("--update"), 0, "1 golden written");
  };
  for (const std::string golden : {R"("golden": "a.csv", )", R"("golden": "a.json", )"}) {
    EXPECT_TRUE(updated(golden));
    EXPECT_TRUE(updated(golden + R"("columns": "frame,time,dt,pos_y")"));
    EXPECT_TRUE(updated(golden + R"("columns": "frame,time,dt,pos_y", "fps": 144)"));
    EXPECT_TRUE(updated(golden + R"("columns": "frame,time,dt,pos_y,speed", "fps": 144)"));
    EXPECT_TRUE(updated(golden + R"("columns": "frame,time,dt,pos_y,speed", "precision": 1)"));
  }
  outputOf("locosim --trace tour -o t/a.csv; sed -i '1i <<<<<<< HEAD' t/a.csv");
  EXPECT_TRUE(updated(R"("golden": "a.csv")"));
  write("t/a.csv", "");
  EXPECT_TRUE(updated(R"("golden": "a.csv")"));
}

TEST_F(Check, ComparesGoldensAndReportsAsPlaces) {
  suite(R"({"name": "a", "trace": "jump", "golden": "new.csv"})");
  outputOf("ln -s t link; ln -s t/new.csv dangling.xml");
  for (const std::string reports :
       {"--junit ./t/new.csv", "--markdown link/new.csv", "--junit dangling.xml", "--format json -o t/../t/new.csv",
        "--junit r.xml --markdown ./r.xml", "-o r.json --junit t/../r.json"}) {
    EXPECT_TRUE(refused(check("--update " + reports), {"a file of its own"})) << reports;
  }
  EXPECT_TRUE(refused(check("--update --junit -"), {"another report"}));
  for (const std::string same : {"g/../g/x.csv", "./g//x.csv", "../link/g/x.csv"}) {
    suite(R"({"name": "a", "trace": "jump", "golden": "g/x.csv"}, {"name": "b", "trace": "tour", "golden": ")" + same +
          "\"}");
    EXPECT_TRUE(refused(check("--update"), {"give each its own"})) << same;
  }
  EXPECT_EQ(outputOf("ls t"), "hero.json\nsuite.json\n");
}

TEST_F(Check, HasMoreCasesThanFilesMayBeOpen) {
  std::string cases;
  for (int i = 0; i < 120; ++i) {
    write(fmt::format("t/{}.csv", i), "time,move_y\n0,1\n0.05,0\n");
    cases += fmt::format(R"({{"name": "{0}", "trace": "{0}.csv", "golden": "g/{0}.csv"}},)", i);
  }
  suite(cases);
  EXPECT_TRUE(ended(shell("ulimit -n 64; locosim check t/suite.json --update"), 0, "120 goldens written"));
  EXPECT_TRUE(ended(shell("ulimit -n 64; locosim check t/suite.json --junit r.xml"), 0, "120 passed"));
  EXPECT_EQ(outputOf("xmllint --xpath 'count(//*[@time = 0])' r.xml"), "122\n");
}

TEST_F(Check, AJumpThatLandsBeforeTheEdgeWidensNoWindow) {
  suite(R"({"name": "chasm", "preset": "hero.json",
            "reach": {"gap": 6, "rise": 1.5, "moves": "jump,jump", "window": 0.1}})");
  EXPECT_TRUE(ended(check(), 1, "has a window of 0.05 s (3 frames)"));
  EXPECT_TRUE(has(check("--update").err, "--update writes only goldens"));
  write("t/hero.json", R"({"multiJumps": 2})");
  EXPECT_EQ(check().status, 0);
}

TEST_F(Check, AJumpWithoutMovesSaysWhatMakesIt) {
  suite(R"({"name": "a", "reach": {"gap": 3}})");
  EXPECT_TRUE(ended(check(), 0, "jump crosses it with a window of"));
}

TEST_F(Check, AJumpIsRefusedBesideGroundThatItWouldIgnore) {
  suite(R"({"name": "a", "trace": "ground.json", "reach": {"gap": 3, "moves": "jump"}})");
  for (const std::string ground : {R"("slope": 10)", R"("course": [{"floor": 3, "ceiling": 1.7}])"}) {
    write("t/ground.json", R"({"steps": [{"seconds": 1}], )" + ground + "}");
    EXPECT_TRUE(refused(check(), {"t/suite.json:1", "lays its own ground"})) << ground;
  }
  write("t/ground.json", R"({"steps": [{"seconds": 1}]})");
  EXPECT_EQ(check().status, 0);
}

TEST_F(Check, AGoldenThatUpdateWouldSpareIsToBeDeleted) {
  const auto withColumns = [&](const std::string& columns) {
    suite(R"({"name": "a", "trace": "jump", "golden": "a.csv", "columns": ")" + columns + "\"}");
  };
  withColumns("time,speed");
  update();
  withColumns("time,speed,pos_y");
  EXPECT_TRUE(ended(check(), 1, "intended, --update writes"));
  update();
  withColumns("time,speed");
  EXPECT_TRUE(ended(check(), 1, "intended, delete a.csv, and then --update writes"));
  const Result onTerminal = shell("script -qec 'locosim check t/suite.json --update' /dev/null");
  EXPECT_TRUE(ended(onTerminal, 2, "left as it is"));
  EXPECT_EQ(onTerminal.out.find("left as it is"), onTerminal.out.rfind("left as it is"));
}

TEST_F(Check, TheRecipeForGitHubKeepsTheExitStatus) {
  outputOf("sed -n '/--markdown report.md/,/exit /p' $PROJECT/docs/regression.md > step.sh");
  const auto statusWith = [&](const std::string& keys) {
    write("movement.json", R"({"cases": [{"name": "a", "expect": {"jump_height": {"min": 9}})" + keys + "}]}");
    return shell("GITHUB_STEP_SUMMARY=summary bash -e step.sh").status;
  };
  EXPECT_EQ(statusWith(R"(, "preset": "absent.lua")"), 2);
  EXPECT_EQ(statusWith(""), 1);
  EXPECT_TRUE(has(read("summary"), "1 failed"));
}

TEST_F(Check, AGateMustStopTheFasterGait) {
  write("t/hero.json", R"({"controller": "starter-assets", "MoveSpeed": 6.5})");
  suite(R"({"name": "gate", "preset": "hero.json", "reach": {"gap": 4.6, "clears": false}})");
  EXPECT_TRUE(ended(check(), 1, "without run must not be crossed"));
  EXPECT_TRUE(ended(locosim("reach --preset t/hero.json --gap 4.6"), 0, "Yes, free play (jump) clears"));
  EXPECT_TRUE(has(locosim("tune --preset starter-assets --target top_speed=6.5").err, "walks faster than it runs"));
}

TEST_F(Check, ASurfaceThatTheControllerIgnoresIsRefused) {
  suite(R"({"name": "ice", "preset": "unreal", "set": {"surface.topSpeed": 0.3},
            "expect": {"top_speed": {"min": 1}}})");
  for (const char* command : {"check t/suite.json", "measure --preset quake3 --set surface.gravity=2",
                              "sweep --preset unreal --vary surface.gravity=1,2",
                              "tune --preset unreal --target top_speed=3 --free surface.topSpeed"})
    EXPECT_TRUE(refused(locosim(command), {"never reads input.surface"})) << command;
  write("icy.lua",
        "function step(body, input) body.velocity = input.direction * input.surface.top_speed move(body) end");
  for (const std::string preset : {"default", "icy.lua"})
    EXPECT_EQ(locosim("measure --set surface.topSpeed=2 --preset " + preset).err, "") << preset;
}

TEST_F(Check, AFirstSuiteGuardsNoRounding) {
  outputOf("locosim check first.json --init --preset starter-assets");
  EXPECT_TRUE(has(read("first.json"), R"("turn_slide": {"min": -0.001, "max": 0.001})"));
  EXPECT_TRUE(refused(locosim("tune --preset starter-assets --target turn_slide=2x"), {"turn_slide is 0"}));
}

TEST_F(Check, TakingTheDoubleJumpAwayFailsAJumpAndGivingItFailsAGate) {
  suite(
      R"({"name": "chasm", "preset": "hero.json", "reach": {"gap": 9, "rise": 1.5, "moves": "jump,jump", "window": 0.1}},
           {"name": "gate", "preset": "hero.json", "fps": 30, "set": {"canBackflip": false}, "reach": {"gap": 2, "rise": 7.5, "clears": false}})");
  const Result without = check();
  EXPECT_TRUE(ended(without, 1, "FAILED   chasm\n"));
  EXPECT_TRUE(has(without.out, "which is 2.875 m short"));
  EXPECT_TRUE(has(without.out, "ok       gate\n"));
  write("t/hero.json", R"({"multiJumps": 2})");
  const Result with = check();
  EXPECT_TRUE(ended(with, 1, "ok       chasm\nFAILED   gate\n"));
  EXPECT_TRUE(has(with.out, "must not be crossed: jump,jump crosses it"));
  EXPECT_TRUE(has(check("--format json").out, R"("clears": true, "window_frames": 29, "window": 0.483333)"));
}

TEST_F(Check, AFailedJumpSaysWhatDecidesIt) {
  suite(R"({"name": "rate", "fps": [30, 144], "reach": {"gap": 6.1, "rise": 1.5, "moves": "jump"}},
           {"name": "tight", "reach": {"gap": 5, "rise": 1.5, "moves": ["jump"], "window": 0.3}},
           {"name": "just", "reach": {"gap": 5, "rise": 1.5, "moves": "jump", "window": 0.2}},
           {"name": "floats", "fps": 10, "set": {"gravity": 0}, "reach": {"gap": 999, "moves": "jump", "clears": false}})");
  const Result result = check();
  EXPECT_TRUE(ended(result, 1, "fails at 30 fps and passes at 60 and 144 fps\nok       rate at 144 fps"));
  EXPECT_TRUE(has(result.out,
                  "0.1 s less than 0.3 s; the first press can come from 2 frames before the edge to 9 frames after"));
  EXPECT_TRUE(has(result.out, "ok       just\nFAILED   floats"));
}

TEST_F(Check, CasesTakeDefaultsListsOfPresetsAndMargins) {
  write("t/suite.json", R"({
    "defaults": {"preset": ["hero.json", "run"], "trace": "jump", "set": {"gravity": 38, "friction": 14}, "tolerance": 0,
                 "golden": "g/{name}-{preset}.csv", "expect": {"jump_height": {"value": 4, "percent": 2}}},
    "cases": [{"name": "as/is"},
              {"name": "low", "preset": "default", "set": {"gravity": 76},
               "expect": {"jump_height": {"value": 2, "percent": 5}, "stop_time": {"value": 0.4, "percent": 5}}}]})");
  const Result result = check("--update");
  EXPECT_TRUE(ended(result, 1, "created  as/is with run\n"));
  EXPECT_TRUE(has(result.out, "FAILED   low\n           stop_time is 0.433333 s, expected 0.38 to 0.42 s\n"));
  EXPECT_FALSE(has(result.out, "jump_height"));
  EXPECT_EQ(outputOf("ls t/g"), "as-is-hero.csv\nas-is-run.csv\nlow-default.csv\n");
  EXPECT_EQ(read("t/g/low-default.csv"), outputOf("locosim --trace jump --set gravity=76 --set friction=14"));
  EXPECT_TRUE(ended(check("--filter as/is"), 0, "2 passed"));
}

TEST_F(Check, HoldsAGamesLogToItsFeel) {
  write(
      "t/suite.json",
      R"({"defaults": {"preset": "run", "fps": [30, 60]}, "cases": [{"name": "game", "log": "play.csv", "map": ["vel_x=vx"],
    "expect": {"stop_distance": {"value": 0.5933, "percent": 3}, "jump_height": {"min": 3.9}, "peak_speed": {"min": 5}}}]})");
  const auto played = [&](const std::string& options) {
    outputOf("locosim " + options + " | sed 1s/vel_x/vx/ > t/play.csv");
    return check();
  };
  EXPECT_TRUE(ended(played("--trace drill"), 0, "ok       game\n"));
  EXPECT_TRUE(ended(played("--trace drill --set friction=20"), 1, "expected 0.575501 to 0.611099 m, from "));
  EXPECT_TRUE(ended(played("--trace circle"), 1, "jump_height is not in the log; "));
  EXPECT_TRUE(refused(check("--junit t/play.csv"), {"also an input"}));
  for (const auto& [keys, words] : std::map<std::string, std::string>{
           {R"("expect": {"brake_angle": 1})", "cannot come from a log"},
           {R"("golden": "a.csv")", "does not go with it"},
           {"", "checks nothing"},
           {R"("expect": {"distance": 1}}, {"name": "b", "trace": "jump", "golden": "./play.csv")", "also an input"}}) {
    suite(R"({"name": "a", "log": "play.csv", )" + keys + "}");
    EXPECT_TRUE(refused(check("--update"), {words})) << keys;
  }
}

TEST_F(Check, InitWritesASuiteThatPassesUntilARetuneAndNeverReplacesAFile) {
  write("t/no-dash.json", R"({"canGroundDash": false, "canAirDash": false, "friction": 0})");
  outputOf("locosim check ci/first.json --init --preset t/hero.json --preset icy --preset t/no-dash.json");
  const std::string first = read("ci/first.json");
  EXPECT_TRUE(has(first, R"("jump_height": {"value": 3.945, "percent": 5})"));
  EXPECT_TRUE(ended(locosim("check ci/first.json"), 0, "3 passed"));
  write("t/hero.json", R"({"gravity": 45})");
  EXPECT_TRUE(ended(locosim("check ci/first.json"), 1, "2 passed, 1 failed"));
  EXPECT_TRUE(refused(locosim("check ci/first.json --init"), {"never replaces"}));
  EXPECT_TRUE(refused(locosim("check --init -o t/hero.json"), {"never replaces"}));
  EXPECT_EQ(read("ci/first.json"), first);
  EXPECT_TRUE(ended(shell("locosim check --init --margin 0 && locosim check suite.json"), 0, "1 passed"));
  EXPECT_TRUE(refused(locosim("check suite.json --preset run"), {"--init"}));
}

TEST_F(Check, AFullDiskLeavesEachGoldenOldOrNew) {
  suite(R"({"name": "small", "preset": "hero.json", "trace": "jump", "golden": "small.csv", "columns": ["pos_y"]},
           {"name": "large", "preset": "hero.json", "trace": "jump", "golden": "large.csv"})");
  update();
  const std::string before = read("t/large.csv");
  retune();
  EXPECT_TRUE(ended(shell("ulimit -f 8; locosim check t/suite.json --update"), 2, "free some space"));
  EXPECT_EQ(read("t/large.csv"), before);
  EXPECT_EQ(check("--filter small").status, 0);
  EXPECT_EQ(outputOf("ls -A t"), "hero.json\nlarge.csv\nsmall.csv\nsuite.json\n");
}

TEST_F(Check, AnInterruptedUpdateLeavesTheOldGolden) {
  suite(R"({"name": "a", "trace": "long.json", "golden": "a.csv"})");
  write("t/long.json", R"({"steps": [{"frames": 50000000, "move": [0, 1]}]})");
  // The comparison stops at this golden's bad row, so the writing starts at once.
  const std::string old = outputOf("locosim --trace jump") + "=======\n";
  write("t/a.csv", old);
  for (const std::string signal : {"INT", "TERM", "KILL"}) {
    const Result result = shell(R"(
        set -m
        locosim check t/suite.json --update & job=$!
        until [[ -n $(find t -name '.locosim-*' -size +0) ]] || ! kill -0 $job; do sleep 0.01; done
        kill -)" + signal + " $job; wait $job");
    EXPECT_GT(result.status, 128) << signal;
    EXPECT_EQ(read("t/a.csv"), old) << signal;
    EXPECT_TRUE(signal == "KILL" || outputOf("find t -name '.locosim-*'").empty()) << signal;
  }
}

TEST_F(Check, ReportsStayValidWhateverACaseIsNamed) {
  const std::vector<std::string> names{"<b>&amp;\"'</testcase>]]>", "a|b\\|c\\", "line\nbreak\r\x1B[31m\x01",
                                       "```\n# *x* [y](z) @all", "\xEF\xBF\xBF \xF0\x9F\x8E\xAE"};
  std::string cases;
  for (std::size_t i = 0; i < names.size(); ++i) {
    cases += fmt::format(R"({{"name": {}, "preset": "hero.json", "trace": "jump", "golden": "<{}>|`.csv"}},)",
                         jsonString(names[i]), i);
  }
  suite(cases);
  update();
  retune();
  const Result result = check("--junit r.xml --markdown r.md");
  EXPECT_TRUE(ended(result, 1, "0 passed, 5 failed"));
  EXPECT_EQ(result.out.find_first_of("\x1B\r\x01"), std::string::npos);
  EXPECT_EQ(outputOf("xmllint --xpath 'count(//testcase/failure)' r.xml"), "5\n");
  EXPECT_EQ(outputOf("xmllint --xpath 'string(//testcase/@name)' r.xml"), names[0] + '\n');
  EXPECT_EQ(shell("locosim check t/suite.json -o r.json; python3 -m json.tool r.json").status, 0);

  // Rendered as GitHub renders it, each case is one row of three cells that holds its name as plain text.
  // The sed turns that HTML into XML, which has no <br> and no U+FFFF.
  outputOf(R"((echo '<page>'; cmark-gfm --unsafe -e table r.md; echo '</page>') |
              LC_ALL=C sed 's|<br>|<br/>|g; s|\xEF\xBF\xBF||' > r.html)");
  const auto rendered = [&](const std::string& query) { return outputOf("xmllint --xpath '" + query + "' r.html"); };
  EXPECT_EQ(rendered("count(//tbody/tr[count(td) = 3][not(td[2]/*)])"), "5\n");
  EXPECT_EQ(rendered("count(//details/pre)"), "5\n");
  EXPECT_EQ(rendered("count(//h4[not(*)])"), "5\n");
  EXPECT_EQ(rendered("string(//tbody/tr[1]/td[2])"), names[0] + '\n');
  EXPECT_EQ(rendered("string(//tbody/tr[2]/td[2])"), names[1] + '\n');
}

}  // namespace
}  // namespace locosim::test
