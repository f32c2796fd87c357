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
  EXPECT_TRUE(ended(result, 1, "icy is not tested by the log: 26 of 26 compared frames"));
  EXPECT_TRUE(has(result.out, "--map state="));
  EXPECT_TRUE(has(report("verify --log other.csv --format json").out, R"("matches": false)"));
  EXPECT_TRUE(ended(report("fit --log other.csv"), 1, "26 of 26 compared frames"));
  const std::string asset = read("late-edition.asset");
  EXPECT_EQ(locosim("fit --log other.csv --free snapForce --patch late-edition.asset").status, 1);
  EXPECT_EQ(read("late-edition.asset"), asset);
  EXPECT_TRUE(ended(report("verify --log walking.csv --exclude :305"), 1, "says nothing of how the character moves"));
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

TEST_F(Grounds, SaysThatTheFacingDiffersWhereNoVelocityShowsIt) {
  outputOf("locosim --trace zigzag --columns all > a.csv");
  EXPECT_FALSE(has(report("verify --log a.csv").out, "facing"));
  EXPECT_TRUE(ended(report("verify --log a.csv --set rotationSpeed=100"), 0, "the preset turns otherwise"));
}

TEST_F(Grounds, ALandingThatDoesNotShowConfirmsNoTimer) {
  write("stomp.json", R"({"steps": [{"seconds": 0.2, "move": [0, 1]}, {"seconds": 0.3, "jump": true},
      {"seconds": 0.1, "stomp": true}, {"seconds": 2.5}]})");
  outputOf("locosim --trace stomp.json --columns dt,move_x,move_y,buttons,vel_x,vel_y,vel_z > a.csv");
  EXPECT_EQ(locosim("verify --log a.csv").status, 0);
  const Result result = report("verify --log a.csv --set stompGroundTime=0.8");
  EXPECT_TRUE(ended(result, 1, "is not confirmed by the log"));
  EXPECT_TRUE(has(result.out, "--set stompGroundTime=0.5,"));
  EXPECT_TRUE(has(report("verify --log a.csv --set stompGroundTime=0.8 --format json").out,
                  R"("rival": {"stompGroundTime": 0.5})"));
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

TEST(Study, ALogMayBeginWithTwoUnknowns) {
  // A hover on the ground, a brake to come, a drop, a dash, a spin, and three with a glide or a turn.
  for (const std::uint64_t seed : {217U, 349U, 434U, 484U, 494U, 630U, 1058U, 1094U})
    EXPECT_TRUE(verifies(studyCase(seed, Flaw::none, 18, 0))) << "seed " << seed;
}

TEST(Study, TheFirstLaunchTestsAFacingThatHasCaughtUp) { EXPECT_FALSE(verifies(studyCase(237, Flaw::stat, 5, 1))); }

TEST(Study, AStartOrAGapInTheFloorMissesNoFrame) {
  // Gaps crossed in a dash, before an air jump and a late jump; rests that a ledge breaks off; a gap of one frame; the
  // only ledge, which is in a stomp; starts in a dash from just over top speed; and starts with a brake to come.
  for (const std::uint64_t seed : {313U, 351U, 1425U, 1431U, 1447U, 1635U, 2481U, 2557U, 302U, 2590U})
    EXPECT_TRUE(verdictOn(studyCase(seed, Flaw::none, 30, 0)).stretches.empty()) << "seed " << seed;
}

TEST(Study, NoExcuseHidesAWrongStat) {
  // Three timers behind unseen landings, and a dive whose force shows only in its direction.
  for (const std::uint64_t seed : {691U, 849U, 1129U, 830U}) {
    const StudyCase made = studyCase(seed, Flaw::stat, 30, 1);
    const calibration::Agreement verdict = verdictOn(made);
    ASSERT_TRUE(verdict.rival) << "seed " << seed;
    const auto [stat, value] = verdict.rival.value_or(std::pair{statId("topSpeed"), 0.0F});
    EXPECT_NEAR(value, made.game[stat], 0.02) << stat->name;
    EXPECT_NE(made.preset[stat], made.game[stat]) << stat->name;
    // One doubtful landing among other ledges cannot decide, so the true value is only named.
    EXPECT_EQ(verdict.passes(), stat->is(trait::timer) && verdict.rivalIsOnlyPossible) << "seed " << seed;
  }
}

TEST(Study, ALedgeInOneStompDoesNotFailTheTruePreset) {
  for (const std::uint64_t seed : {120079U, 120237U}) {
    const calibration::Agreement verdict = verdictOn(studyCase(seed, Flaw::none, 30, 1));
    EXPECT_TRUE(verdict.passes() && verdict.rival) << "seed " << seed;
  }
}

TEST(Study, RoundingDoesNotLiftACharacterAtRest) {
  // stompGroundTime is 0.28 for 0.44, in the revision that looks for the ground first.
  EXPECT_EQ(verdictOn(studyCase(203160, Flaw::stat, 30, 1)).stretches.size(), 1U);
}

TEST(Study, APassSaysWhichExcuseCouldHideAStat) {
  // Two ledges that put off the end of a stomp, and the only launch that shows rotationSpeed.
  EXPECT_GE(verdictOn(studyCase(200607, Flaw::stat, 30, 1)).groundUntold, 1U);
  EXPECT_GE(verdictOn(studyCase(201739, Flaw::stat, 30, 1)).groundUntold, 1U);
  StudyCase made = studyCase(121064, Flaw::stat, 30, 1);
  EXPECT_EQ(verdictOn(made).turnedLaunches, 1U);
  made.preset = made.game;
  EXPECT_EQ(verdictOn(made).turnedLaunches, 0U);
}

TEST(Study, RoundingThatShowsLateMissesNoFrame) {
  // Dashes that begin at top speed, a glide and two dashes that begin at a creep, and a start with a dash just over.
  for (const std::uint64_t seed : {120111U, 121131U, 120206U, 120338U, 120681U, 121626U})
    EXPECT_TRUE(verifies(studyCase(seed, Flaw::none, 30, 1))) << "seed " << seed;
}

TEST(Study, ALoggedFacingHidesNoTurningRate) {
  EXPECT_TRUE(verifies(studyCase(466, Flaw::none, 30, 1)));
  const calibration::Agreement glidingRotationSpeed = verdictOn(studyCase(466, Flaw::stat, 30, 1));
  EXPECT_TRUE(glidingRotationSpeed.ownFacing);
  EXPECT_FALSE(glidingRotationSpeed.passes());
}

TEST(Study, FitWithholdsWhatAnotherAccountWouldChange) {
  struct Case {
    std::uint64_t seed;
    std::vector<std::string_view> free;  ///< These start at their defaults.
  };
  // A top speed that never lets an acceleration act, a limit known to a tenth, a hover that outlasts the stomp, a dash
  // and a turning rate that share one frame, and a dive out of a spin that does not show.
  const std::vector<Case> cases{{5310, {"backflipAirAcceleration", "backflipTopSpeed"}},
                                {4857, {"crawlingTopSpeed"}},
                                {4809, {"stompDownwardForce", "stompAirTime", "stompGroundTime"}},
                                {223, {"dashForce", "rotationSpeed"}},
                                {680, {"airDiveForwardForce", "spinDuration"}}};
  for (const auto& [seed, names] : cases) {
    StudyCase made = studyCase(seed, Flaw::none, 30, 0);
    std::vector<StatId> free{statId("fallGravity")};
    for (const std::string_view name : names) free.push_back(statId(name));
    for (const StatId stat : free) made.preset[stat] = stat->defaultValue;
    const calibration::Fit found = calibration::fit(made.log, made.preset, free, {});
    const calibration::Patch patch = calibration::patchOf(found, made.preset, false);
    EXPECT_TRUE(wronglyPatched(found, made.preset, made.game).empty()) << "seed " << seed;
    EXPECT_EQ(std::ranges::count(patch.stats, free[0]), 1) << "seed " << seed;
    EXPECT_EQ(std::ranges::count(patch.stats, free[1]), 0) << "seed " << seed;
  }
}

TEST(FitGrounds, AReplayOfSomeRowsAgreesWithAWholePlay) {
  const StudyCase made = studyCase(1, Flaw::none, 15, 0);
  const calibration::Objective fitted(made.log, made.game, {0.001F}, calibration::Purpose::judging);
  int changed = 0;
  for (const StatId stat : made.game.ids()) {
    if (!variesInStudy(stat)) continue;
    calibration::Objective whole = fitted;
    whole.adopt(stat, made.game[stat] * 1.1F);
    EXPECT_NEAR(fitted.change(whole.stats(), 1e9), whole.loss() - fitted.loss(), 0.5) << stat->name;
    changed += whole.loss() > fitted.loss() + 1 ? 1 : 0;
  }
  EXPECT_GE(changed, 15);
}

// From the defaults, each of these leaves frames unexplained without some part of the search: in turn the grid, the
// first round without zeros, the scan after a kick, a kick that frees every stat, and solving for the edge of a limit.
TEST(Study, FitLeavesLocalMinima) {
  for (const std::uint64_t seed : {0U, 2U, 14U, 16U, 20U}) {
    const StudyCase made = studyCase(seed, Flaw::stat, 8, 5);
    const calibration::Fit found = calibration::fit(made.log, {}, made.preset.ids(), {});
    EXPECT_EQ(found.after.matched, found.after.compared) << "seed " << seed;
    EXPECT_TRUE(wronglyPatched(found, {}, made.game).empty()) << "seed " << seed;
  }
}

TEST(Study, ATimersRangeAllowsForAnotherOnAKnifeEdge) {
  StudyCase made = studyCase(600006, Flaw::none, 30, 0);
  const StatId rest = statId("stompGroundTime");
  made.preset[statId("stompAirTime")] = 0.82F;  // the game's is 0.81
  made.preset[rest] = rest->defaultValue;
  EXPECT_TRUE(calibration::fit(made.log, made.preset, {rest}, {}).estimates.front().range.holds(made.game[rest]));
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
