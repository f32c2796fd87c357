// verify and fit never say yes without grounds.
#include "features/calibrate/study.hpp"
#include "support/play.hpp"
#include "support/sandbox.hpp"

namespace locosim::test {
namespace {

class Grounds : public Sandbox {
 protected:
  void SetUp() override {
    Sandbox::SetUp();
    outputOf("cp \"$PROJECT\"/tests/data/calibrate/*.* .");
  }

  /// With the lines of a wrapped paragraph joined.
  [[nodiscard]] Result report(const std::string& arguments) const {
    Result result = locosim(arguments);
    std::replace(result.out.begin(), result.out.end(), '\n', ' ');
    return result;
  }
};

TEST_F(Grounds, StatesInOtherWordsAreCompared) {
  EXPECT_TRUE(ended(report("verify --log walking.csv --preset icy"), 1, "29 of 329 frames"));
  outputOf("locosim --trace zigzag --columns all | sed 's/,walk,/,WALK_STATE,/; s/,brake,/,States::Braking,/' > a.csv");
  EXPECT_TRUE(ended(report("verify --log a.csv"), 0, "(100%)"));
}

TEST_F(Grounds, IdleFramesAloneAreNoPass) {
  outputOf("sed 's/Walking/Locomotion/; s/Braking/Skid/' walking.csv > other.csv");
  const Result result = report("verify --log other.csv --preset icy");
  EXPECT_TRUE(ended(result, 1, "icy is not tested by the log: 26 of 329 frames (7.9%)"));
  EXPECT_TRUE(has(result.out, "--map state="));
  EXPECT_TRUE(has(report("verify --log other.csv --format json").out, R"("matches": false)"));
  EXPECT_TRUE(ended(report("fit --log other.csv"), 1, "26 of 329 frames"));
  const std::string asset = read("late-edition.asset");
  EXPECT_EQ(locosim("fit --log other.csv --free snapForce --patch late-edition.asset").status, 1);
  EXPECT_EQ(read("late-edition.asset"), asset);
  EXPECT_TRUE(ended(report("verify --log walking.csv --exclude :305"), 0, "says nothing of how the character moves"));
}

TEST_F(Grounds, SystematicMissesPatchNothing) {
  // Without these fields, the asset does not say that tilt scales the top speed.
  outputOf("grep -v 'applyInput\\|minTopSpeed\\|ecelerateWhen\\|ToTopSpeed' late-edition.asset > plain.asset");
  const std::string asset = read("plain.asset");
  for (const std::string flags : {"--free topSpeed", "--free topSpeed,acceleration,friction,deadZone"}) {
    const Result result = report("fit --log late-edition-fit.csv --preset plain.asset --patch plain.asset " + flags);
    EXPECT_TRUE(ended(result, 1, "the misses are systematic"));
    EXPECT_EQ(read("plain.asset"), asset);
  }
}

TEST_F(Grounds, ALaterEditionKeepsItsTopSpeed) {
  const std::string asset = read("late-edition.asset");
  const Result result = report("fit --log late-edition-fit.csv --preset late-edition.asset --patch late-edition.asset");
  EXPECT_TRUE(ended(result, 0, "159 of 159"));
  EXPECT_EQ(read("late-edition.asset"), asset);
}

TEST_F(Grounds, ValuesStayWhereTheyHaveMeaning) {
  const std::string json = outputOf("locosim fit --log fit-deadzone.csv --format json");
  EXPECT_TRUE(has(json, R"("deadZone": 0.5,)"));
  EXPECT_FALSE(has(json, R"("deadZoneMax":)"));
}

TEST_F(Grounds, StatsThatTradeOffAreNotConfirmed) {
  outputOf("locosim --preset unreal --set GravityScale=1.75 --trace jump --columns all > a.csv");
  const std::string fit = "locosim fit --log a.csv --preset unreal --free GravityScale,DefaultGravityZ --format json";
  const std::string json = outputOf(fit);
  EXPECT_TRUE(has(json, R"("to": 1.75, "pinned": false, "trades_off_with": "DefaultGravityZ")"));
  EXPECT_TRUE(has(json, R"("to": -980, "pinned": false, "trades_off_with": "GravityScale")"));
}

TEST_F(Grounds, SaysWhatTheMissesGoWith) {
  const Result result = report("verify --preset repaired --log fast-diagonal.csv");
  EXPECT_TRUE(ended(result, 1, "on a diagonal: 30 of those 30 miss"));
  EXPECT_TRUE(has(result.out, "41% faster"));
  EXPECT_TRUE(has(result.out, "locosim explain --log fast-diagonal.csv --frame 31"));
  EXPECT_FALSE(has(result.out, "overspeed"));
  EXPECT_FALSE(has(result.out, "rounded"));
}

TEST_F(Grounds, SaysThatTheFacingIsNoPartOfTheVerdict) {
  outputOf("locosim --trace zigzag --columns all > a.csv");
  EXPECT_FALSE(has(report("verify --log a.csv").out, "facing"));
  EXPECT_TRUE(ended(report("verify --log a.csv --set rotationSpeed=100"), 0, "the preset turns otherwise"));
}

TEST_F(Grounds, ALogMayBeginWithALockAndAJump) {
  EXPECT_TRUE(ended(report("verify --log midmove.csv --preset midmove.json"), 0, "75 of 75"));
}

using GameRule = std::function<void(Stats&, const Body&, const Input&)>;

std::string patternWith(const GameRule& rule) {
  Random random(1);
  const calibration::GameLog log = syntheticLog({}, {.buttons = button::run | button::jump, .rule = rule}, random);
  const auto pattern = calibration::patternOf(calibration::agreementOf({}, log, {0.001F}), log);
  return pattern ? pattern->condition + ": " + pattern->effect : "none";
}

TEST(MissPattern, NamesTheStateTheTiltTheAngleOrTheSpeed) {
  const auto slower = [](Stats& stats, bool when) {
    for (const char* name : {"acceleration", "runningAcceleration", "airAcceleration", "friction", "deceleration",
                             "turningDrag", "runningTurningDrag"})
      stats[statId(name)] *= when ? 0.5F : 1;
  };
  const auto tiltOf = [](const Input& input) { return length(Vec<float>{input.moveX, input.moveY}); };
  EXPECT_TRUE(has(patternWith([&](Stats& s, const Body& body, const Input&) { slower(s, body.state == State::brake); }),
                  "in the state brake"));
  EXPECT_TRUE(
      has(patternWith([&](Stats& s, const Body&, const Input& in) { slower(s, tiltOf(in) > 0 && tiltOf(in) < 0.9F); }),
          "partly tilted"));
  EXPECT_TRUE(
      has(patternWith([&](Stats& s, const Body&, const Input& in) { slower(s, in.moveY < -0.4F); }), "pulled back"));
  EXPECT_TRUE(has(patternWith([&](Stats& s, const Body& body, const Input&) { slower(s, length(body.velocity) < 3); }),
                  "at 3 m/s or less"));
  EXPECT_TRUE(has(patternWith([](Stats& s, const Body&, const Input&) { s[statId("fallGravity")] = 50; }),
                  "higher than predicted"));
}

TEST(FitGrounds, NoAirStatChangesWithoutAJump) {
  for (const bool vertical : {false, true}) {
    Random random(2);
    // The game's ground is more like the preset's air than like its ground.
    const Stats game = statsWith({{"acceleration", 30}, {"turningDrag", 20}, {"snapForce", 0}});
    const LogRecipe recipe{.seconds = 6,
                           .has = {vertical},
                           .buttons = button::run,
                           .ledges = false,
                           .rule = std::bind_front(bendRules, 1)};
    const calibration::Fit found = calibration::fit(syntheticLog(game, recipe, random), {}, game.ids(), {});
    for (const char* name : {"airAcceleration", "gravity", "fallGravity", "gravityTopSpeed", "maxJumpHeight"}) {
      EXPECT_EQ(found.stats[statId(name)], statId(name)->defaultValue) << name;
    }
  }
}

TEST(FitGrounds, CollisionsAllowAPatchAndOtherRulesDoNot) {
  const Stats game = statsWith({{"topSpeed", 7}, {"friction", 20}});
  const std::vector<StatId> free{statId("topSpeed"), statId("friction"), statId("acceleration"), statId("gravity")};
  LogRecipe recipe{.seconds = 20, .buttons = button::jump, .collisionChance = 0.005};
  const auto patch = [&] {
    Random random(3);
    return calibration::patchOf(calibration::fit(syntheticLog(game, recipe, random), {}, free, {}), {}, false);
  };
  EXPECT_EQ(patch().stats, free);
  for (std::uint64_t rule = 1; rule < 6; ++rule) {
    recipe.rule = std::bind_front(bendRules, rule);
    EXPECT_TRUE(patch().refused) << "rule " << rule;
  }
}

TEST(FitGrounds, TellsTheRevisionsApart) {
  const Stats later = statsWith({{"revision", 1}, {"topSpeed", 7}, {"airTurningDrag", 45}, {"applyInputMagnitude", 1}});
  for (const auto& [game, start] : {std::pair{later, Stats()}, std::pair{Stats(), later}}) {
    Random random(5);
    const calibration::GameLog log = syntheticLog(game, {.seconds = 30, .buttons = button::jump}, random);
    std::vector<StatId> free = statsThatDiffer(game, start);
    free.insert(free.end(), {statId("turningDrag"), statId("minTopSpeed")});
    const Stats found = calibration::fit(log, start, free, {}).stats;
    for (const StatId stat : statsThatDiffer(found, game)) {
      // Set to turningDrag, it is as good as unset.
      EXPECT_TRUE(stat == statId("airTurningDrag") && found[stat] == 28) << stat->name << ' ' << found[stat];
    }
  }
}

TEST(VerifyGrounds, AnUnseenLandingExcusesNoTimerOnAFlatFloor) {
  Random random(4);
  const LogRecipe recipe{.has = {true}, .buttons = button::jump | button::stomp, .ledges = false};
  const calibration::GameLog log = syntheticLog({}, recipe, random);
  EXPECT_TRUE(calibration::verdictOf({}, log, 0.001F).passes());
  for (const float seconds : {0.45F, 0.55F}) {
    EXPECT_FALSE(calibration::verdictOf(statsWith({{"stompGroundTime", seconds}}), log, 0.001F).passes());
  }
}

TEST(Study, VerifyHasNoFalseAlarmOrPass) {
  int differing = 0;
  for (std::uint64_t seed = 0; seed < 24; ++seed) {
    if (kStudyLogs[seed % kStudyLogs.size()] == "collisions") continue;
    EXPECT_TRUE(verifies(studyCase(seed, Flaw::none, 15, 0))) << "seed " << seed;
    const StudyCase wrong = studyCase(seed, seed / kStudyLogs.size() % 2 == 0 ? Flaw::stat : Flaw::rule, 15, 1);
    differing += wrong.differs ? 1 : 0;
    EXPECT_FALSE(wrong.differs && verifies(wrong)) << "seed " << seed;
  }
  EXPECT_GE(differing, 10);
}

TEST(Study, ALogMayBeginWithTwoUnknownsOrTouchTheGroundUnseen) {
  // A hover on the ground, a brake to come, a drop, a touch in a dash, a dash, a spin, and three with a glide or a
  // turn.
  for (const std::uint64_t seed : {217U, 349U, 434U, 439U, 484U, 494U, 630U, 1058U, 1094U})
    EXPECT_TRUE(verifies(studyCase(seed, Flaw::none, 18, 0))) << "seed " << seed;
}

TEST(Study, TheFirstLaunchTestsAFacingThatHasCaughtUp) { EXPECT_FALSE(verifies(studyCase(237, Flaw::stat, 5, 1))); }

TEST(Study, APassSaysWhatItCouldNotSee) {
  const calibration::Agreement stompGroundTime = verdictOn(studyCase(21, Flaw::stat, 30, 1));
  EXPECT_GT(stompGroundTime.unseenLandings, 0U);
  EXPECT_EQ(verdictOn(studyCase(466, Flaw::none, 30, 1)).facingMisses, 0U);
  const calibration::Agreement glidingRotationSpeed = verdictOn(studyCase(466, Flaw::stat, 30, 1));
  EXPECT_GT(glidingRotationSpeed.facingMisses, 0U);
}

TEST(Study, FitPatchesNoWrongValue) {
  for (const std::uint64_t seed : {0U, 1U, 2U}) {
    const StudyCase made = studyCase(seed, Flaw::stat, 12, 5);
    const calibration::Fit found = calibration::fit(made.log, made.preset, made.preset.ids(), {});
    EXPECT_FALSE(found.isPoor()) << "seed " << seed;
    EXPECT_TRUE(wronglyPatched(found, made.preset, made.game).empty()) << "seed " << seed;
  }
}

}  // namespace
}  // namespace locosim::test
