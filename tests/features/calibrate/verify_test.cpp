// verify and fit on 50 s of play through the C# controller, and on runs of our own.
#include "support/sandbox.hpp"

namespace locosim::test {
namespace {

class Play : public Sandbox {
 protected:
  void SetUp() override {
    Sandbox::SetUp();
    write("play.csv", contentsOf(projectPath("tests/data/logs/play.csv")));
    write("game.json", contentsOf(projectPath("tests/data/logs/play.preset.json")));
  }

  [[nodiscard]] Result verify(const std::string& flags, const std::string& log = "play.csv") const {
    return locosim("verify --preset game.json --log " + log + " " + flags);
  }
};

TEST_F(Play, VerifiesAgainstItsPreset) {
  const Result result = verify("");
  EXPECT_EQ(result.status, 0);
  EXPECT_TRUE(has(result.out, "2999 of 2999 frames (100%)"));
  EXPECT_TRUE(has(result.out, "rounding at a limit"));
  EXPECT_EQ(verify("--tolerance 0.00002").status, 0);
}

TEST_F(Play, FailsWithAStatOffAndShowsWhere) {
  for (const std::string drag : {"28.5", "31.5"}) {
    const Result result = verify("--set turningDrag=" + drag);
    EXPECT_EQ(result.status, 1);
    EXPECT_TRUE(has(result.out, "Frames 368:369 at 6.09 s"));
    EXPECT_TRUE(has(result.out, "(line 369): stick [0.346, 0.102]"));
    EXPECT_FALSE(has(result.out, "Another rule"));
  }
  EXPECT_EQ(verify("--set turningDrag=31.5 --tolerance 0.1").status, 0);
}

TEST_F(Play, SpringPadSpoilsOnlyItsOwnFrame) {
  write("spring.csv",
        "dt,move_x,move_y,vel_x,vel_y,vel_z,grounded\n0.02,0,0,0,-15,0,1\n0.02,0,0,0,-15,0,1\n"
        "0.02,0,0,0,20,0,1\n0.02,0,0,0,20,0,0\n0.02,0,0,0,19.24,0,0\n");
  EXPECT_TRUE(has(verify("", "spring.csv").out, "3 of 4 frames"));
}

TEST_F(Play, NamesTheRuleThatMatchesBetter) {
  const Result result = verify("--set deadZoneRemap=subtract --set overspeed=keep --format json");
  EXPECT_EQ(result.status, 1);
  EXPECT_TRUE(has(result.out, R"({"deadZoneRemap": "signed", "overspeed": "clampOnRelease"}, "matched": 2999)"));
  EXPECT_TRUE(has(verify("--set deadZoneRemap=outward").out, "--set deadZoneRemap=signed"));
}

TEST_F(Play, OneFrameFailsUntilItIsExcluded) {
  outputOf("awk -F, -v OFS=, 'NR == 1001 { $7 += 0.002 } 1' play.csv > bump.csv");
  EXPECT_TRUE(has(verify("--format json", "bump.csv").out, R"("from": 1000,)"));
  EXPECT_EQ(verify("", "bump.csv").status, 1);
  const Result excused = verify("--exclude 1000:1001", "bump.csv");
  EXPECT_EQ(excused.status, 0);
  EXPECT_TRUE(has(excused.out, "2997 of 2997 compared frames (100%)"));
  EXPECT_TRUE(has(excused.out, "2 frames excluded"));
  EXPECT_EQ(verify("--exclude 15s:18s", "bump.csv").status, 0);
  EXPECT_TRUE(refused(verify("--exclude 9:3"), {"--exclude", "ends before it begins"}));
  EXPECT_TRUE(refused(verify("--exclude wall"), {"--exclude", "120:180"}));
  EXPECT_TRUE(refused(verify("--exclude 1:"), {"no frame to compare"}));
}

TEST_F(Play, MayBeginAnywhereAndLackColumns) {
  for (const std::string columns : {"1-10", "1-9", "1-7,9,10", "1-7,9"}) {
    for (const std::string first : {"370", "1234"}) {
      outputOf("sed -n '1p;" + first + ",$p' play.csv | cut -d, -f" + columns + " > part.csv");
      EXPECT_EQ(verify("", "part.csv").status, 0) << "columns " << columns << " from line " << first;
    }
  }
  outputOf("cut -d, -f1-8 play.csv > part.csv; head -2 play.csv > one.csv");
  EXPECT_TRUE(refused(verify("", "part.csv"), {"part.csv", "vel_z"}));
  EXPECT_TRUE(refused(verify("", "one.csv"), {"one.csv", "at least two"}));
}

TEST_F(Play, StatesThatTheModelLacksAreCounted) {
  outputOf("locosim --trace zigzag --columns all | sed '50,59s/,walk,/,Swim,/' > swim.csv");
  const Result result = locosim("verify --log swim.csv");
  EXPECT_EQ(result.status, 0);
  EXPECT_TRUE(has(result.out, "11 frames in states that the model lacks"));
  EXPECT_TRUE(has(result.err, "\"Swim\""));
}

TEST_F(Play, ARoundedLogPassesOrIsExplained) {
  outputOf(R"(awk -F, -v OFS=, 'NR > 1 { for (i = 7; i <= 9; ++i) $i = sprintf("%.4f", $i) } 1' play.csv > four.csv)");
  EXPECT_EQ(verify("", "four.csv").status, 0);
  outputOf("locosim --trace zigzag --columns all --precision 2 > rough.csv");
  EXPECT_TRUE(has(locosim("verify --log rough.csv").out, "rounded to 0.01"));
}

TEST_F(Play, ARoundedDtIsNamedAndNotPatchedFrom) {
  write("stop.json", R"({"steps": [{"seconds": 0.6, "move": [0, 1], "run": true}, {"seconds": 0.5}]})");
  const std::string run = "locosim --trace stop.json --set friction=20 ";
  outputOf(run + "--precision 3 > rough.csv; cp $PROJECT/docs/walkthrough/PlayerStats.asset a.asset");
  EXPECT_TRUE(ended(locosim("verify --set friction=20 --log rough.csv"), 1, "dt looks rounded to 0.001 s"));
  const std::string asset = read("a.asset");
  const std::string fit = "fit --preset default --free friction,runningAcceleration --patch a.asset --log ";
  for (const std::string flags : {"", " --tolerance 0.02", " --format json"}) {
    EXPECT_TRUE(ended(locosim(fit + "rough.csv" + flags), 1, "dt looks rounded")) << flags;
    EXPECT_EQ(read("a.asset"), asset);
  }
  EXPECT_TRUE(refused(locosim(fit + "rough.csv --fps 60"), {"--map dt="}));
  EXPECT_EQ(locosim(fit + "rough.csv --map dt= --map time= --fps 60").status, 0);
  EXPECT_TRUE(has(read("a.asset"), " friction: 20\n"));
  // The first needs no more digits, and the stats that are right bear the second out.
  for (const std::string fps : {"50", "62.5"}) {
    outputOf(run + "--fps " + fps + " > exact.csv");
    EXPECT_FALSE(has(locosim("verify --log exact.csv").out, "dt looks")) << fps;
    EXPECT_EQ(locosim(fit + "exact.csv").status, 0) << fps;
  }
}

TEST_F(Play, EveryVectorVerifies) {
  const std::string script =
      "for v in \"$PROJECT\"/tests/data/vectors/*/; do locosim --preset \"$v\"preset.json --trace \"$v\"trace.json "
      "--columns all | locosim verify --preset \"$v\"preset.json --log - > /dev/null || echo \"$v\"; done";
  EXPECT_EQ(outputOf(script), "");
}

TEST_F(Play, FitRecoversThePresetFromTheDefaults) {
  const std::string report = outputOf("locosim fit --log play.csv -o fitted.json");
  EXPECT_TRUE(has(report, "2999 of 2999"));
  EXPECT_TRUE(has(report.substr(report.find("Never exercised")), "dashForce"));
  const std::string fitted = read("fitted.json");
  for (const std::string stat :
       {R"("acceleration": 16,)", R"("topSpeed": 7.5,)", R"("turningDrag": 30,)", R"("friction": 22,)",
        R"("deceleration": 30,)", R"("runningAcceleration": 20,)", R"("runningTopSpeed": 9,)",
        R"("runningTurningDrag": 14,)", R"("airAcceleration": 26,)", R"("signed")", R"("clampOnRelease")"}) {
    EXPECT_TRUE(has(fitted, stat));
  }
  EXPECT_FALSE(has(fitted, "dash"));
  EXPECT_EQ(locosim("verify --preset fitted.json --log play.csv").status, 0);
  EXPECT_EQ(outputOf("locosim fit --log play.csv --threads 3 -o -"), fitted);
}

TEST_F(Play, FitChangesOnlyWhatIsFree) {
  const std::string json = outputOf("locosim fit --log play.csv --free friction,dashForce --format json");
  EXPECT_TRUE(has(json, "\"changed\": {\n    \"friction\": 22\n  }"));
  EXPECT_TRUE(has(json, R"("unexercised": ["dashForce"])"));
  EXPECT_TRUE(refused(locosim("fit --log play.csv --free frction"), {"--free", "did you mean \"friction\""}));
  EXPECT_TRUE(refused(locosim("fit --log play.csv -o play.csv"), {"play.csv"}));
}

TEST_F(Play, FitPatchesWhatItChanged) {
  const std::string head =
      "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n--- !u!114 &11400000\nMonoBehaviour:\n  m_Name: Hero\n"
      "  acceleration: 13\n  deceleration: 28\n  topSpeed: 6\n  turningDrag: 28\n  airAcceleration: 32\n"
      "  brakeThreshold: -0.8\n  maxJumpHeight: 17\n  minJumpHeight: 10\n  gravity: 38\n  fallGravity: 65\n";
  write("Hero.asset", head + "  friction: 16\n");
  outputOf("locosim fit --log play.csv --preset Hero.asset --free friction --patch Hero.asset");
  EXPECT_EQ(read("Hero.asset"), head + "  friction: 22\n");

  EXPECT_TRUE(
      has(shell("cp $PROJECT/docs/walkthrough/*.asset .; locosim fit --log play.csv --patch PlayerStats.asset").err,
          "gravity: 42 -> 38"));
  const Result misread = shell("head -200 play.csv | locosim fit --log - --map move_x= --patch Hero.asset");
  EXPECT_EQ(misread.status, 1);
  EXPECT_TRUE(has(misread.out, "poor fit"));
  EXPECT_EQ(read("Hero.asset"), head + "  friction: 22\n");
}

}  // namespace
}  // namespace locosim::test
