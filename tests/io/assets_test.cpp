// Unity assets as presets, patching them, and `convert`.
#include "base/format.hpp"
#include "support/sandbox.hpp"

namespace locosim::test {
namespace {

std::string assetWith(const std::string& fields) {
  return "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!114 &11400000\nMonoBehaviour:\n  m_Name: Stats\n" + fields;
}

const std::string kCore = "  acceleration: 10\n  topSpeed: 5\n  turningDrag: 20\n";

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

class Assets : public Sandbox {
 protected:
  void SetUp() override {
    Sandbox::SetUp();
    for (const std::string name : {"Hero.asset", "Level.unity"})
      write(name, contentsOf(projectPath("tests/data/unity/" + name)));
  }

  Result converted(const std::string& bytes) {
    write("a.asset", bytes);
    return locosim("convert a.asset");
  }
};

TEST_F(Assets, ReadsEveryWayOfWritingAStatAndNoDecoy) {
  const Result result = locosim("convert Hero.asset");
  for (const char* part : {"\"name\": \"H\xC3\xA9ro \xE6\x99\xBA\"", "\"acceleration\": 21,", "\"topSpeed\": 6.5,",
                           "\"turningDrag\": 30,", "\"friction\": 19,", "\"gravity\": 41,", "\"brakeThreshold\": -0.5,",
                           "\"airAcceleration\": 0,", "\"runningTurningDrag\": 11,", "\"airTurningDrag\": 60",
                           "\"canGlide\": true", "\"canGroundDash\": false", "\"canStompAttack\": false"}) {
    EXPECT_TRUE(has(result.out, part));
  }
  EXPECT_FALSE(has(result.out, "runningTopSpeed"));
  EXPECT_EQ(result.err,
            "locosim: Hero.asset: read 12 stats, defaulted 47 (all of crouch); switched off, having no fields: dash, "
            "backflip, spin, dive, stomp, slope; the early revision is taken; the rules are assumed unless set "
            "(`locosim verify` "
            "can tell); not read: \"runningTopSped\" (like runningTopSpeed)\n");
}

TEST_F(Assets, PlaysAsItsJsonDoesHoweverItIsSaved) {
  const std::string want =
      outputOf("locosim convert Hero.asset -o hero.json && locosim --preset hero.json --trace tour");
  for (const char* save :
       {"cat", "sed 's/$/\\r/'", "tr '\\n' '\\r'", "iconv -t UTF-16", "sed '1s/^/\\xEF\\xBB\\xBF/'", "sed 's/$/ /'"}) {
    EXPECT_TRUE(outputOf(fmt::format("{} < Hero.asset | locosim --preset - --trace tour", save)) == want) << save;
  }
}

TEST_F(Assets, AJsonFileAddsRulesToAnAsset) {
  write("tuning/hero.json", R"({"extends": "..\\Hero.asset", "overspeed": "clampOnRelease"})");
  const std::string json = outputOf("locosim convert tuning/hero.json");
  EXPECT_TRUE(has(json, "\"topSpeed\": 6.5"));
  EXPECT_TRUE(has(json, "\"overspeed\": \"clampOnRelease\""));
}

TEST_F(Assets, FindsTheOneMatchingComponentOfAScene) {
  const std::string json = outputOf("locosim convert Level.unity");
  for (const char* part : {"\"name\": \"Knight\"", "\"topSpeed\": 8,", "\"gravity\": 44,"})
    EXPECT_TRUE(has(json, part));
}

TEST_F(Assets, AStatsOwnNameBeatsAnAlias) {
  const Result result = converted(assetWith("  maxSpeed: 40\n" + kCore + "  canJump: 1\n  canCrouch: 0\n"));
  EXPECT_TRUE(has(result.out, "\"topSpeed\": 5,"));
  EXPECT_TRUE(has(result.err, "can tell); not read: \"maxSpeed\" (like topSpeed)"));
}

TEST_F(Assets, AnInfiniteCapIsTheLargestAllowedAndAPatchLeavesIt) {
  for (const std::string cap : {"Infinity", "3.4028235e+38"}) {
    const std::string bytes = assetWith(kCore + "  gravityTopSpeed: " + cap + "\n");
    const Result result = converted(bytes);
    EXPECT_TRUE(has(result.err, "gravityTopSpeed has no cap, and is read as 1000000"));
    outputOf("locosim convert a.asset --set topSpeed=6 --patch a.asset");
    EXPECT_EQ(read("a.asset"), replaced(bytes, "topSpeed: 5", "topSpeed: 6"));
  }
}

TEST_F(Assets, TheNoteNamesTheEdition) {
  EXPECT_TRUE(has(converted(assetWith(kCore + "  gravity: 38\n")).err, "marks an early edition"));
  const Result early = converted(assetWith(kCore + "  gravity: 38\n  fallGravity: 65\n  canRun: 1\n"));
  EXPECT_FALSE(has(early.err, "marks an early edition"));
  EXPECT_TRUE(has(early.err, "the early revision is taken"));
  EXPECT_FALSE(has(early.out, "revision"));
  const Result later = converted(assetWith(kCore + "  canCrouchSlide: 0\n"));
  EXPECT_TRUE(has(later.err, "the later revision is taken"));
  EXPECT_TRUE(has(later.out, R"("revision": "later")"));
  EXPECT_TRUE(has(later.out, R"("deadZoneRemap": "signed")"));
}

TEST_F(Assets, FieldsThatNoEditionHasAreNamed) {
  const std::string added =
      "  accelerationCurve:\n    m_Curve:\n    - time: 0\n  sprintSpeedMultiplier: 1.5\n  canRoll: 1\n";
  const std::string idle =
      "  canHomingDash: 0\n  spinDamage: 1\n  swimBoost: 2\n  sound: {fileID: 0}\n  m_Enabled: 1\n";
  EXPECT_TRUE(has(converted(assetWith(kCore + added + idle)).err,
                  "; not simulated: accelerationCurve, sprintSpeedMultiplier, canRoll\n"));
}

TEST_F(Assets, WithoutCanRunHoldingRunChangesNothing) {
  write("a.asset", assetWith(kCore + "  runningTopSpeed: 9\n  canRun: 0\n  canCrouchSlide: 1\n"));
  const auto played = [&](const std::string& run) {
    write("t.json", R"({"steps": [{"seconds": 2, "move": [0, 1], "run": )" + run + "}]}");
    return outputOf("locosim --preset a.asset --trace t.json --columns vel_z,pos_z");
  };
  EXPECT_TRUE(played("true") == played("false"));
  const CsvRow row =
      rowsOf(outputOf("locosim measure --preset a.asset --metrics top_speed,run_top_speed,run_stop_time --format csv"))
          .at(0);
  EXPECT_EQ(row.at("top_speed"), "5");
  EXPECT_EQ(row.at("run_top_speed") + row.at("run_stop_time"), "");
}

TEST_F(Assets, TheJumpBufferIsACodeChange) {
  const std::string before = read("Hero.asset");
  EXPECT_TRUE(has(locosim("convert --set jumpBuffer=0.2 --patch Hero.asset").err,
                  "code changes, since no asset holds them: jumpBuffer = 0.2"));
  EXPECT_EQ(read("Hero.asset"), before);
}

TEST_F(Assets, OthersAreRefusedWithCauseAndRemedy) {
  const std::vector<std::vector<std::string>> cases{
      {assetWith("  gravity: 1\n  snapForce: 1\n  turningDrag: 2\n  friction: 2\n  followTopSpeed: 3\n"), "a.asset:10",
       "enemy", "player's"},
      {assetWith(kCore + "  spotRange: 5\n"), "a.asset:9", "enemy"},
      {assetWith("  MaxSpeed: 14\n  Acceleration: 9\n  FallAcceleration: 9\n"), "Tarodev", "do not carry over"},
      {assetWith("  topSpeed: 90\n  acceleration: 9\n  friction: 1\n  gravity: 9\n"),
       "enough of this controller's fields", "two of (acceleration, topSpeed, turningDrag)",
       "one of (turningDrag, brakeThreshold"},
      {assetWith(""), "no fields of its own", "Inspector"},
      {assetWith("  stats:\n  - {fileID: 1, guid: 0123456789abcdef0123456789abcdef, type: 2}\n"), ".meta",
       "0123456789abcdef0123456789abcdef"},
      {assetWith("--- !u!1001 &2\nPrefabInstance:\n  - target: 1\n    propertyPath: topSpeed\n"), "a.asset:9",
       "overrides"},
      {assetWith(kCore + "--- !u!114 &2\nMonoBehaviour:\n  m_Name: Luigi\n" + kCore), "\"Stats\" at line 3",
       "\"Luigi\" at line 9"},
      {assetWith(kCore + "  topSpeed: 6\n"), "a.asset:9", "again, after line 7"},
      {assetWith(kCore + "  gravity: Infinity\n"), "a.asset:9", "gravity", "Infinity"},
      {assetWith(kCore + "  gravity: 0x7FC00000\n"), "a.asset:9", "gravity"},
      {assetWith(kCore + "  gravity: -9.8\n"), "a.asset:9", "-9.8"},
      {assetWith(kCore + "  grav"), "a.asset:9", "cut short"},
      {assetWith(kCore + "  note: 'never closed\n  gravity: 3\n"), "a.asset:9", "cut short"},
      {assetWith("<<<<<<< HEAD\n" + kCore), "a.asset:6", "merge conflict"},
      {"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n", "Git LFS", "git lfs pull"},
      {std::string(11, '\0') + '\x16' + std::string(40, '\0'), "binary", "Force Text"},
      {"", "a.asset:1", "no Unity object"},
  };
  for (const std::vector<std::string>& bad : cases) {
    write("a.asset", bad[0]);
    EXPECT_TRUE(refused(locosim("measure --preset a.asset"), {bad.begin() + 1, bad.end()})) << bad[0];
  }
  EXPECT_TRUE(refused(locosim("--trace Hero.asset"), {"Unity asset", "--preset"}));
}

TEST_F(Assets, PatchingOneStatChangesOneLineAndKeepsLineEnds) {
  write("one.json", R"({"extends": "icy", "topSpeed": 7.1})");
  for (const char* save : {"cat", "sed 's/$/\\r/; 1s/^/\\xEF\\xBB\\xBF/'", "sed 's/Last/L\\xE4st/' | head -c -1"}) {
    const std::string before = outputOf(fmt::format("cat Hero.asset | {} | tee a.asset", save));
    const Result result = locosim("convert one.json --patch a.asset");
    EXPECT_EQ(read("a.asset"), replaced(before, "topSpeed: 6.5", "topSpeed: 7.1"));
    EXPECT_EQ(result.out, "");
    EXPECT_EQ(result.err, "locosim: a.asset: 1 field changed\n  topSpeed: 6.5 -> 7.1 (line 30)\n");
  }
}

TEST_F(Assets, PatchingKeepsSpellingsAndReportsWhatItCannotDo) {
  const std::string before = read("Hero.asset");
  write("p.json",
        R"({"brakeThreshold": -1, "canGlide": false, "turningDrag": 30, "dashForce": 9, "deadZoneRemap": "signed"})");
  const Result result = locosim("convert p.json --patch Hero.asset");
  EXPECT_EQ(result.status, 0);
  EXPECT_EQ(read("Hero.asset"),
            replaced(replaced(before, "breakThreshold: -0.5", "breakThreshold: -1"), "canGlide: 1", "canGlide: 0"));
  EXPECT_TRUE(has(result.err, "no field for dashForce = 9"));
  EXPECT_TRUE(has(result.err, "code changes, since no asset holds them: deadZoneRemap = signed"));
}

TEST_F(Assets, PatchesOnlyThePlayerOfAScene) {
  const std::string before = read("Level.unity");
  outputOf("locosim convert Level.unity --set gravity=50 --patch Level.unity");
  EXPECT_EQ(read("Level.unity"), replaced(before, "gravity: 44", "gravity: 50"));
}

TEST_F(Assets, APatchRepairsAValueThatCannotBeRead) {
  write("a.asset", assetWith(kCore + "  gravity: NaN\n  friction:\n"));
  outputOf("locosim convert --set gravity=3 --set friction=4 --patch a.asset");
  EXPECT_EQ(read("a.asset"), assetWith(kCore + "  gravity: 3\n  friction: 4\n"));
}

TEST_F(Assets, NothingIsWrittenWhenItIsRefused) {
  const std::string before = read("Hero.asset");
  write("p.json", "{}");
  EXPECT_TRUE(refused(locosim("convert run -o Hero.asset"), {"--patch"}));
  EXPECT_TRUE(refused(locosim("convert run -o New.asset"), {"only Unity", "--patch"}));
  EXPECT_TRUE(refused(locosim("convert zigzag --patch Hero.asset"), {"--patch", "trace"}));
  EXPECT_TRUE(refused(locosim("convert run --from 1"), {"--from", "preset"}));
  EXPECT_TRUE(refused(locosim("convert run --patch p.json -o out.json"), {"p.json", "not a Unity asset"}));
  EXPECT_TRUE(refused(locosim("convert run --patch New.asset"), {"New.asset"}));
  EXPECT_EQ(read("Hero.asset"), before);
  EXPECT_EQ(files(), (std::vector<std::string>{"Hero.asset", "Level.unity", "p.json"}));
}

using Convert = Sandbox;

TEST_F(Convert, ATraceInAnyFormPlaysAsItDidBefore) {
  const auto run = [&](const std::string& trace) { return outputOf("locosim --columns all --trace " + trace); };
  write("timeline.csv",
        "time,move_x,jump,camera_yaw\n0,0.3,0,12.3\n0.1,0.3,0,12.3\n0.505,-1,1,\n0.506,-1,0,\n0.7,1,1,\n0.7,1,0,\n1,,,"
        "\n");
  outputOf(
      "locosim --trace tour --fps 144 --columns all -o tour.csv; cp "
      "\"$PROJECT/tests/data/vectors/mixed-moves-3/trace.json\" .");
  for (const std::string trace : {"timeline.csv", "tour.csv", "zigzag", "trace.json", "trace.json --raw-stick"}) {
    outputOf("locosim convert " + trace + " -o out.json");
    EXPECT_TRUE(run("out.json") == run(trace)) << trace;
  }
  EXPECT_TRUE(
      has(outputOf("locosim convert timeline.csv"), R"({"seconds": 0.505, "move": [0.3, 0], "cameraYaw": 12.3})"));
  EXPECT_TRUE(has(outputOf("locosim convert zigzag"), "\"repeat\""));
}

TEST_F(Convert, ACutSplitsRampsAndCarriesTheWorld) {
  write("t.json", R"({"steps": [{"seconds": 1, "floor": false, "surface": {"gravity": 2}, "lock": 2, "cameraYaw": 10},
    {"seconds": 2, "move": [0, 1], "moveTo": [1, 1], "cameraYawTo": 50}, {"seconds": 1, "jump": true}]})");
  EXPECT_TRUE(has(outputOf("locosim convert t.json --from 1.5 --to 2.5"),
                  R"([
    {"seconds": 1, "move": [0.25, 1], "moveTo": [0.75, 1], "lock": 0.5, "cameraYaw": 20, "cameraYawTo": 40, "surface": {"gravity": 2}, "floor": false}
  ])"));
  EXPECT_TRUE(refused(locosim("convert t.json --from 4"), {"t.json", "ends at 4 s"}));
  EXPECT_TRUE(refused(locosim("convert t.json --from 2 --to 1"), {"--to must be later"}));
}

TEST_F(Convert, ACutWithAPresetGoesOnAsTheWholeRunDoes) {
  outputOf("locosim convert zigzag --from 1.5 --preset icy -o cut.json");
  const std::string run = "locosim --preset icy --columns vel_x,vel_z,facing --trace ";
  EXPECT_EQ(outputOf(run + "cut.json | tail -n +2"), outputOf(run + "zigzag | tail -n +92"));
}

}  // namespace
}  // namespace locosim::test
