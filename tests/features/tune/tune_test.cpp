#include "features/tune/tune.hpp"

#include <nlohmann/json.hpp>

#include "io/stat_values.hpp"
#include "support/round_trips.hpp"
#include "support/sandbox.hpp"

namespace locosim::test {
namespace {

using namespace tuning;

TEST(RoundTrips, AtLeastNinetyEightInAHundredAreMet) {
  int met = 0;
  for (std::uint64_t seed = 1; seed <= 100; ++seed) {
    const TuneRequest request = roundTrip(seed);
    const Tuning tuning = tune(request);
    EXPECT_EQ(tuning.met, meetsTargets(request, tuning.stats)) << "seed " << seed;
    EXPECT_LE(statsThatDiffer(request.base, tuning.stats).size(), request.targets.size() + 1) << "seed " << seed;
    met += tuning.met ? 1 : 0;
  }
  EXPECT_GE(met, 98);
}

TEST(SpanMeter, GivesTheSameForSomeMetricsAndForOnePresetOrMany) {
  const TuneRequest request{.base = {}, .targets = {}, .rates = {30, 240}};
  const Metrics some{&metricNamed("glide_ratio"), &metricNamed("top_speed"), &metricNamed("stop_distance")};
  std::vector<Stats> presets(5);
  for (std::size_t i = 0; i < presets.size(); ++i)
    presets[i][statNamed({}, "friction")] = static_cast<float>(1 + 7 * i);
  const std::vector<RateSpan> together = SpanMeter(request, wholeFeel()).ofCandidates(presets, some);
  ASSERT_EQ(together.size(), presets.size() * some.size());
  for (std::size_t i = 0; i < together.size(); ++i)
    EXPECT_EQ(together[i].mean, SpanMeter(request, {some[i % some.size()]}, 4).of(presets[i / some.size()])[0].mean)
        << i;
}

class TuneCommand : public Sandbox {
 protected:
  nlohmann::json tuned(const std::string& options, int status = 0) {
    const Result result = locosim("tune --format json " + options);
    EXPECT_EQ(result.status, status) << result.err;
    return nlohmann::json::parse(result.out);
  }

  nlohmann::json changes(const std::string& options) {
    const nlohmann::json report = tuned(options);
    nlohmann::json values = nlohmann::json::object();
    for (const auto& change : report["changes"]) values[change["stat"].get<std::string>()] = change["after"];
    return values;
  }

  nlohmann::json measured(const std::string& options) {
    return nlohmann::json::parse(outputOf("locosim measure --format json " + options));
  }
};

TEST_F(TuneCommand, SaysWhereATargetMeansLessThanItSeems) {
  const std::string tune = "tune --preset starter-assets --fps 30 --target ";
  EXPECT_LT(tuned("--preset starter-assets --fps 30 --target 'start_time<=0.27'")["targets"][0]["after"], 0.27);
  EXPECT_TRUE(has(locosim(tune + "jump_height=+0.5").err, "+0.5 is the value itself"));
}

TEST_F(TuneCommand, WritesAPresetThatMeetsTheTargetsAndReportsAllThatMoved) {
  const auto report =
      tuned("--preset run --target run_turn_slide=1.0 --target start_time=:0.3 --keep topSpeed -o tuned.json");
  const auto before = measured("--preset run")[0];
  const auto after = measured("--preset tuned.json")[0];
  EXPECT_NEAR(after["run_turn_slide"], 1, 0.01);
  EXPECT_LE(after["start_time"], 0.3);
  EXPECT_EQ(report["changes"].size(), 2U);
  for (const auto& metric : before.items()) {
    const std::string& name = metric.key();
    if (name == "preset" || name == "run_turn_slide" || name == "start_time") continue;
    EXPECT_EQ(bool(has(report["moved"].dump(), '"' + name + '"')), after[name] != before[name]) << name;
  }
}

TEST_F(TuneCommand, FindsTheOneRoundNumberBehindSeveralTargets) {
  const auto feel = measured("--set friction=12")[0];
  EXPECT_EQ(changes("--target stop_distance=" + feel["stop_distance"].dump() +
                    " --target run_stop_time=" + feel["run_stop_time"].dump()),
            nlohmann::json({{"friction", 12}}));
}

TEST_F(TuneCommand, StopsAtTheEdgeOfARange) {
  // 99% of 6 m/s in 17 frames of gain takes 20.96 m/s^2.
  EXPECT_EQ(changes("--target 'start_time<=0.3' --free acceleration"), nlohmann::json({{"acceleration", 21}}));
  EXPECT_TRUE(changes("--target 'start_time>=0.3'").empty());
}

TEST_F(TuneCommand, RangeHoldsAtEveryRateAndValueForTheMean) {
  tuned("--target jump_height=5: --target stop_distance=2 --fps 30,60,240 -o t.json");
  double sum = 0;
  for (const auto& rate : measured("--preset t.json --fps 30,60,240")) {
    EXPECT_GE(rate["jump_height"], 5);
    sum += rate["stop_distance"].get<double>();
  }
  EXPECT_NEAR(sum / 3, 2, 0.02);
}

TEST_F(TuneCommand, StaysWithinWhatIsFree) {
  const auto values = changes("--target jump_height=6 --free gravity=30:40,maxJumpHeight=:19.5");
  EXPECT_GE(values["gravity"], 30);
  EXPECT_LE(values["maxJumpHeight"], 19.5);
  EXPECT_EQ(changes("--target run_release_time=:1 --free overspeed"),
            nlohmann::json({{"overspeed", "clampOnRelease"}}));
}

TEST_F(TuneCommand, StartsFromAPresetThatNeverMoves) {
  EXPECT_EQ(
      changes("--set acceleration=0 --set friction=0 --target start_time=0.5 --target stop_time=0.5 --keep topSpeed")
          .size(),
      2U);
}

TEST_F(TuneCommand, TraceTargetsRepeatWhateverTheThreads) {
  const std::string options = "--trace zigzag --target peak_turning_speed=5 --target distance=28 --seed 5 --threads ";
  EXPECT_EQ(tuned(options + "1 -o t.json"), tuned(options + "3"));
  EXPECT_NEAR(measured("--preset t.json --trace zigzag")[0]["distance"], 28, 0.28);
}

TEST_F(TuneCommand, NamesTheConflictAndWritesNothing) {
  const std::string options =
      "--target stop_time=0.1 --target jump_height=5 --target stop_distance=5 --keep topSpeed -o t.json";
  const auto report = tuned(options, 1);
  for (const auto& target : report["targets"]) EXPECT_EQ(target["conflict"], target["metric"] != "jump_height");
  EXPECT_EQ(report["targets"][1]["met"], true);
  EXPECT_EQ(report["held_back"], nlohmann::json({"topSpeed"}));
  EXPECT_TRUE(has(locosim("tune " + options).out, "stop_time (0.1 s) and stop_distance (5 m)"));
  EXPECT_TRUE(files().empty());
}

TEST_F(TuneCommand, OffersAnOptionalStatOnlyToAGameThatHasIt) {
  const std::string options = "--target top_speed=9 --keep topSpeed";
  EXPECT_EQ(tuned(options, 1)["held_back"], nlohmann::json({"topSpeed"}));
  for (const char* more : {" --set minTopSpeed=2", " --set revision=later --set minTopSpeed=2"})
    EXPECT_EQ(tuned(options + " --free minTopSpeed" + more)["changes"][0]["stat"], "minTopSpeed");
  const std::string conflict = "--target run_release_time=0.5 --keep overspeed";
  EXPECT_FALSE(has(tuned(conflict, 1)["held_back"].dump(), "WhenOver"));
  EXPECT_TRUE(has(tuned(conflict + " --set decelerateWhenOverTopSpeed=false", 1)["held_back"].dump(), "WhenOver"));
}

TEST_F(TuneCommand, MeetsTheMetricsOfTrials) {
  EXPECT_EQ(tuned("--target coyote_time=0.3")["changes"][0]["stat"], "coyoteJumpThreshold");
  EXPECT_EQ(tuned("--target jump_buffer=0.3")["changes"][0]["stat"], "jumpBuffer");
  tuned("--target jump_buffer=0.3 --keep jumpBuffer", 1);
  EXPECT_EQ(tuned("--set multiJumps=2 --target multi_jump_height=9")["met"], true);
}

TEST_F(TuneCommand, PatchesOnlyTheChangedLineOfAnAsset) {
  const std::string head =
      "%YAML 1.1\r\n%TAG !u! tag:unity3d.com,2011:\r\n--- !u!114 &11400000\r\nMonoBehaviour:\r\n  m_Name: Hero\r\n";
  const std::string rest =
      "  topSpeed: 6\r\n  turningDrag: 28\r\n  friction: 16\r\n  deceleration: 28\r\n  brakeThreshold: -0.8\r\n  "
      "airAcceleration: 32\r\n  maxJumpHeight: 17\r\n";
  write("Hero.asset", head + "  acceleration: 13\r\n" + rest);
  const std::string options = "tune --patch Hero.asset --target start_time=:0.3 --keep topSpeed";
  EXPECT_TRUE(has(locosim(options + " --preset Hero.asset").err, "13 -> 21"));
  EXPECT_EQ(read("Hero.asset"), head + "  acceleration: 21\r\n" + rest);
  EXPECT_TRUE(ended(locosim(options), 0, "meets the targets as it is"));
  EXPECT_TRUE(has(locosim(options + " --preset default").err, "differs from this result in friction"));
}

TEST_F(TuneCommand, WritesNoJsonUnderANameThatUnityWouldImport) {
  for (const std::string name : {"new.asset", "new.prefab", "new.unity"}) {
    EXPECT_TRUE(refused(locosim("tune --target stop_time=1 -o " + name), {name, "--patch"}));
  }
  EXPECT_TRUE(files().empty());
}

TEST_F(TuneCommand, ReplacesItsOwnPresetButNoOtherInput) {
  write("p.json", R"({"name": "mine", "gravity": 30})");
  write("t.json", R"({"steps": [{"frames": 1}]})");
  EXPECT_TRUE(refused(locosim("tune --trace t.json --target stop_time=1 -o t.json"), {"t.json", "input"}));
  const std::string piped = outputOf("locosim tune --preset p.json --target stop_time=1 -o -");
  tuned("--preset p.json --target stop_time=1 -o p.json");
  EXPECT_EQ(read("p.json"), R"({"name": "mine", "gravity": 30, "friction": 6.1})");
  EXPECT_TRUE(has(piped, R"("friction": 6.1)"));
  EXPECT_TRUE(has(piped, R"("gravity": 30)"));
}

TEST_F(TuneCommand, ResultKeepsItsLinkToTheAsset) {
  outputOf("mkdir game out; cp $PROJECT/docs/walkthrough/PlayerStats.asset game");
  write("game/hero.json", R"({"name": "h", "extends": "PlayerStats.asset", "gravity": 42})");
  const std::string target = " --target start_time=:0.3 --free acceleration -o ";
  tuned("--preset game/PlayerStats.asset" + target + "out/a.json");
  tuned("--preset game/hero.json" + target + "game/hero.json");
  EXPECT_EQ(
      nlohmann::json::parse(read("out/a.json")),
      nlohmann::json::parse(
          R"({"version": 1, "name": "PlayerStats", "extends": "../game/PlayerStats.asset", "acceleration": 21})"));
  EXPECT_EQ(
      nlohmann::json::parse(read("game/hero.json")),
      nlohmann::json::parse(R"({"name": "h", "extends": "PlayerStats.asset", "acceleration": 21, "gravity": 42})"));
}

TEST_F(TuneCommand, WithPatchOnlyWhatTheAssetHoldsIsFree) {
  const std::string asset =
      "%YAML 1.1\n--- !u!114 &11400000\nMonoBehaviour:\n  m_Name: Hero\n  acceleration: 13\n  topSpeed: 6\n"
      "  turningDrag: 28\n  brakeThreshold: -0.8\n  gravity: 38\n  snapForce: 15\n  multiJumps: 1\n";
  write("Hero.asset", asset);
  const std::string patch = "--preset Hero.asset --patch Hero.asset ";
  const auto report = tuned(patch + "--target run_turn_slide=1.2", 1);
  EXPECT_TRUE(has(report["not_in_asset"].dump(), "runningTurningDrag"));
  EXPECT_TRUE(ended(locosim("tune " + patch + "--target run_turn_slide=1.2"), 1, "runningTurningDrag"));
  EXPECT_EQ(tuned(patch + "--target run_release_time=:1 --free overspeed", 1)["changes"].size(), 0U);
  EXPECT_EQ(read("Hero.asset"), asset);

  EXPECT_TRUE(changes("--preset Hero.asset --target jump_time=1.2x --keep gravity").contains("fallGravity"));
  tuned(patch + "--target jump_time=1");
  EXPECT_NEAR(measured("--preset Hero.asset")[0]["jump_time"], 1, 0.017);
}

TEST_F(TuneCommand, MeetsNoTargetByABrakeThatStopsAllMovement) {
  EXPECT_EQ(tuned("--target run_turn_slide=:1.1 --free brakeThreshold", 1)["met"], false);
  EXPECT_GT(changes("--target run_turn_slide=:1.1 --free brakeThreshold=-1:1")["brakeThreshold"], 0);
}

TEST_F(TuneCommand, PatchesTheCharacterThatIsChosen) {
  const auto character = [](const std::string& id, const std::string& name) {
    return "--- !u!114 &" + id + "\nMonoBehaviour:\n  m_Name: " + name +
           "\n  acceleration: 13\n  topSpeed: 6\n  turningDrag: 28\n  brakeThreshold: -0.8\n  multiJumps: 1\n";
  };
  const std::string first = "%YAML 1.1\n" + character("1", "Hero");
  write("Two.asset", first + character("2", "Rival"));
  tuned("--preset Two.asset#Rival --patch Two.asset#Rival --target start_time=:0.3");
  EXPECT_TRUE(read("Two.asset").starts_with(first));
  EXPECT_TRUE(has(read("Two.asset"), "acceleration: 21"));
}

TEST_F(TuneCommand, TakesValuesRelativeToThePreset) {
  const double now = measured("--preset heavy")[0]["stop_distance"];
  for (const auto& [text, factor] : std::map<std::string, double>{{"2x", 2}, {"+20%", 1.2}, {"-25%", 0.75}}) {
    tuned("--preset heavy -o t.json --target stop_distance=" + text);
    EXPECT_NEAR(measured("--preset t.json")[0]["stop_distance"].get<double>() / now, factor, 0.01 * factor) << text;
  }
  const auto range = tuned("--preset heavy --target stop_distance=+50%:3x")["targets"][0];
  EXPECT_NEAR(range["min"], 1.5 * now, 1e-5);
  EXPECT_NEAR(range["max"], 3 * now, 1e-5);
  EXPECT_NEAR(tuned("--preset heavy --target 'stop_distance<=0.5x'")["targets"][0]["max"], now / 2, 1e-5);
  EXPECT_TRUE(refused(locosim("tune --target stop_time=20%"), {"+20%", "0.2x"}));
  EXPECT_TRUE(refused(locosim("tune --target stop_time=-120%"), {"-100%"}));
  EXPECT_TRUE(refused(locosim("tune --target run_release_time=2x"), {"never", "plain number"}));
}

TEST_F(TuneCommand, HoldsMetricsWithinOnePercent) {
  const auto before = measured("--preset heavy")[0];
  const auto ratio = [&](const char* name) {
    return measured("--preset t.json")[0][name].get<double>() / before[name].get<double>();
  };
  tuned("--preset heavy --target stop_distance=2x --hold jump_height,jump_distance -o t.json");
  EXPECT_NEAR(ratio("stop_distance"), 2, 0.02);
  EXPECT_NEAR(ratio("jump_height"), 1, 0.01);
  EXPECT_NEAR(ratio("jump_distance"), 1, 0.01);
  // A higher jump takes longer unless a second stat makes up for it, and a held time may not slip by a frame.
  tuned("--preset heavy --target jump_height=+30% --hold jump_time -o t.json");
  EXPECT_NEAR(ratio("jump_height"), 1.3, 0.013);
  EXPECT_EQ(ratio("jump_time"), 1);
  EXPECT_TRUE(refused(locosim("tune --target stop_time=1 --hold gravity"), {"is a stat", "--keep"}));
  EXPECT_TRUE(refused(locosim("tune --target stop_time=1 --hold stop_time"), {"once"}));
}

TEST_F(TuneCommand, DisturbsTheRestOfTheFeelLeast) {
  const auto values = changes("--target jump_height=2 --target stop_time=0.05");
  EXPECT_GT(values["friction"], 28);
  EXPECT_FALSE(values.contains("topSpeed"));
  // topSpeed alone would do it, and change nearly every other metric.
  const auto two = changes("--target stop_distance=0.5x --target turn_slide=0.5x");
  EXPECT_TRUE(two.contains("friction") && two.contains("turningDrag") && two.size() == 2) << two;
}

TEST_F(TuneCommand, SeesATopSpeedThatAnOptionalStatOverrules) {
  const auto values =
      changes("--set revision=later --set minTopSpeed=6 --target jump_distance=+30% --free minTopSpeed,maxJumpHeight");
  EXPECT_TRUE(values.size() == 1 && values.contains("maxJumpHeight")) << values;
}

TEST_F(TuneCommand, AvoidsRunningSlowerThanWalking) {
  // One small change of runningTopSpeed meets all three, and is taken while it stays above topSpeed.
  const std::string targets =
      " --target run_jump_distance=-5% --target run_stop_distance=-10% --target run_turn_slide=-10%";
  const auto faster = changes("--set runningTopSpeed=7" + targets);
  EXPECT_TRUE(faster.size() == 1 && faster.contains("runningTopSpeed")) << faster;
  EXPECT_GE(changes("--set runningTopSpeed=6.1" + targets).value("runningTopSpeed", 6.1), 6);
  EXPECT_LT(changes("--set runningTopSpeed=6.1 --free runningTopSpeed" + targets)["runningTopSpeed"], 6);
}

TEST_F(TuneCommand, BorrowsTheFeelOfAnotherPreset) {
  const auto report =
      tuned("--like heavy --metrics jump_height,stop_distance,run_release_time --target stop_distance=3");
  EXPECT_EQ(report["like"]["matched"], nlohmann::json({"jump_height"}));
  EXPECT_EQ(report["like"]["without_value"], nlohmann::json({"run_release_time"}));
  EXPECT_EQ(report["targets"][0]["value"], 3);
  EXPECT_NEAR(report["targets"][1]["after"], measured("--preset heavy")[0]["jump_height"], 0.02);

  const auto partly = tuned("--like heavy --metrics stop_distance,jump_height --free friction -o no.json", 1);
  EXPECT_EQ(partly["like"]["matched"], nlohmann::json({"stop_distance"}));
  EXPECT_EQ(partly["like"]["missed"], nlohmann::json({"jump_height"}));
  EXPECT_TRUE(files().empty());
  EXPECT_TRUE(refused(locosim("tune --like heavy --metrics run_release_time"), {"no value", "run_release_time"}));
  EXPECT_TRUE(refused(locosim("tune --target stop_time=1 --metrics jump_time"), {"--metrics", "--like"}));
}

TEST_F(TuneCommand, CarriesAFeelToAnotherController) {
  const std::string four = " --metrics top_speed,jump_height,jump_time,stop_distance";
  const auto wanted = measured("--preset heavy" + four)[0];
  tuned("--preset unreal --like heavy -o t.json" + four);
  const auto given = measured("--preset t.json" + four)[0];
  for (const char* name : {"top_speed", "jump_height", "stop_distance"})
    EXPECT_NEAR(given[name].get<double>() / wanted[name].get<double>(), 1, 0.01) << name;
  EXPECT_NEAR(given["jump_time"], wanted["jump_time"], 0.017);
  // Quake's speed is a whole number, and Unreal has no run until RunSpeed is above 0.
  EXPECT_EQ(changes("--preset quake3 --like heavy --metrics top_speed"), nlohmann::json({{"g_speed", 160}}));
  EXPECT_NEAR(changes("--preset unreal --like heavy --metrics run_top_speed")["RunSpeed"], 700, 7);
}

TEST_F(TuneCommand, SwitchesOnAMoveForABorrowedTargetWhenOthersAreOutOfReach) {
  const auto report = tuned(
      "--preset unreal --like heavy --metrics run_top_speed,stop_distance --free RunSpeed,BrakingFrictionFactor", 1);
  EXPECT_EQ(report["like"]["matched"], nlohmann::json({"run_top_speed"}));
}

constexpr const char* kWalkerScript = R"(stats = {speed = 5, grip = 20, drag = 10}
function step(body, input, stats)
  assert(stats.drag >= 8, "drag is too low")
  local rate = input.tilt > 0 and stats.grip or stats.drag
  body.velocity = move_toward(body.velocity, input.direction * stats.speed, rate * input.dt)
  move(body)
end)";

TEST_F(TuneCommand, SaysWhatAControllerCannotGive) {
  write("hero.lua", kWalkerScript);
  const auto named = tuned("--preset hero.lua --like heavy --metrics jump_height,top_speed -o no.json", 1);
  EXPECT_EQ(named["like"]["does_not_apply"], nlohmann::json({"jump_height"}));
  EXPECT_EQ(named["like"]["matched"], nlohmann::json({"top_speed"}));
  EXPECT_TRUE(ended(locosim("tune --preset hero.lua --target jump_height=2"), 1, "does not apply"));
  EXPECT_EQ(files(), std::vector<std::string>{"hero.lua"});

  const auto whole = tuned("--preset hero.lua --like heavy -o near.json", 1);
  EXPECT_TRUE(has(whole["like"]["missed"].dump(), "turn_time"));
  const auto near = measured("--preset near.json")[0];
  EXPECT_NEAR(near["stop_distance"], 1, 0.01);
  EXPECT_NEAR(near["start_time"], 0.85, 0.017);
}

TEST_F(TuneCommand, PassesOverCandidatesThatFailWhateverTheThreads) {
  write("hero.lua", kWalkerScript);
  const std::string options = "--preset hero.lua --target stop_distance=3x --threads ";
  EXPECT_GT(changes(options + "1")["speed"], 5);
  EXPECT_EQ(tuned(options + "1"), tuned(options + "3"));
  EXPECT_TRUE(refused(locosim("tune --preset hero.lua --set drag=1 --target stop_time=1"), {"drag is too low"}));
}

/// hero.lua behind a controller that costs what a game engine does.
class TuneOfEngine : public Sandbox {
 protected:
  struct Answer {
    nlohmann::json report;
    int frames;
  };

  Answer tuned(const std::string& targets, int status = 0) {
    write("hero.lua", outputOf("cat $PROJECT/docs/walkthrough/hero.lua"));
    const Result result = shell("locosim_stand_in tune --preset hero.lua --format json --target " + targets);
    EXPECT_EQ(result.status, status) << result.err;
    const std::size_t lastLine = result.err.rfind('\n', result.err.size() - 2) + 1;
    return {nlohmann::json::parse(result.out), std::stoi(result.err.substr(lastLine))};
  }
};

TEST_F(TuneOfEngine, MeetsOneTargetWithOneRoundStatInFewFrames) {
  for (const auto& [target, stat] : std::map<std::string, std::string>{{"jump_height=3", "jump_speed"},
                                                                       {"stop_distance=1", "acceleration"},
                                                                       {"top_speed=8", "speed"},
                                                                       {"apex_time=0.5", "gravity"},
                                                                       {"jump_distance=6", "gravity"},
                                                                       {"start_time=0.4", "acceleration"},
                                                                       {"dash_distance=4", "dash_speed"},
                                                                       {"dash_distance=9", "dash_speed"}}) {
    const auto [report, frames] = tuned(target);
    EXPECT_LE(frames, 30'000) << target;
    ASSERT_EQ(report["changes"].size(), 1U) << target;
    EXPECT_EQ(report["changes"][0]["stat"], stat) << target;
    const double tenths = 10 * report["changes"][0]["after"].get<double>();
    EXPECT_NEAR(tenths, std::round(tenths), 1e-4) << target;
  }
}

TEST_F(TuneOfEngine, MeetsTwoTargetsWithTwoStats) {
  for (const char* targets : {"jump_height=3 --target jump_time=0.6", "stop_distance=1 --target jump_distance=6"}) {
    const auto [report, frames] = tuned(targets);
    EXPECT_LE(frames, 100'000) << targets;
    EXPECT_EQ(report["changes"].size(), 2U) << targets;
  }
}

TEST_F(TuneOfEngine, GivesUpWithinItsBudget) {
  for (const char* targets :
       {"stop_time=0.1 --target stop_distance=5 --keep speed", "jump_height=3 --free speed,acceleration"})
    EXPECT_LE(tuned(targets, 1).frames, 650'000) << targets;
}

TEST_F(TuneCommand, TakesItsTargetsFromALog) {
  outputOf("locosim --preset heavy --trace drill -o play.csv");
  const auto report = tuned("--like play.csv -o t.json");
  EXPECT_GT(report["like"]["matched"].size(), 10U);
  const auto wanted = measured("--preset heavy")[0];
  const auto given = measured("--preset t.json")[0];
  for (const char* name : {"stop_distance", "jump_height", "run_turn_slide"})
    EXPECT_NEAR(given[name].get<double>() / wanted[name].get<double>(), 1, 0.04) << name;

  outputOf("locosim --preset heavy --trace start-stop | sed 1s/move_y/Ahead/ > short.csv");
  const auto some = tuned("--like short.csv --map move_y=Ahead --metrics stop_distance,jump_height");
  EXPECT_EQ(some["like"]["matched"], nlohmann::json({"stop_distance"}));
  EXPECT_EQ(some["like"]["without_value"], nlohmann::json({"jump_height"}));
  EXPECT_TRUE(refused(locosim("tune --like play.csv -o play.csv"), {"play.csv"}));
}

TEST_F(TuneCommand, RefusesWhatItCannotRead) {
  EXPECT_TRUE(refused(locosim("tune"), {"--target"}));
  EXPECT_TRUE(refused(locosim("tune --target gravity=3"), {"is a stat", "--set"}));
  EXPECT_TRUE(refused(locosim("tune --target distance=3"), {"distance", "trace"}));
  EXPECT_TRUE(refused(locosim("tune --target stop_time=1 --free friction=9:1"), {"--free", "reversed"}));
  EXPECT_TRUE(refused(locosim("tune --target stop_time=1 --free friction --keep friction"), {"friction", "once"}));
}

}  // namespace
}  // namespace locosim::test
