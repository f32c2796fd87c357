// verify and fit on logs of random presets, with uneven frames, that begin in the middle of whatever was going on.
#include <gtest/gtest.h>

#include "base/words.hpp"
#include "features/calibrate/fit.hpp"
#include "support/play.hpp"
#include "support/synthetic_log.hpp"

namespace locosim::test {
namespace {

using namespace calibration;

constexpr Buttons kRunAndJump = button::run | button::jump;

const std::vector<StatId> kEveryStat = Stats().ids();

/// Without zeros, which leave one stat able to stand in for another.
Stats randomGame(Random& random) {
  Stats stats = randomStats(random);
  for (const StatId stat : Stats().ids()) {
    if (stats[stat] == 0 && stat->kind != StatKind::choice) stats[stat] = stat->defaultValue;
  }
  stats[statId("deadZoneMax")] = 0.9F;
  return stats;
}

std::size_t mismatches(const Stats& stats, const GameLog& log) {
  const Agreement agreement = agreementOf(stats, log, {kDefaultLogTolerance});
  return agreement.compared - agreement.matched;
}

void expectRecovered(const Fit& found, const Stats& game, std::initializer_list<std::string_view> stats) {
  for (const std::string_view name : stats) {
    EXPECT_NEAR(found.stats[statId(name)], game[statId(name)], std::fabs(game[statId(name)]) / 100) << name;
  }
}

void expectSteeringRecovered(const Fit& found, const Stats& game) {
  expectRecovered(found, game,
                  {"acceleration", "topSpeed", "turningDrag", "friction", "deceleration", "runningAcceleration",
                   "runningTopSpeed", "runningTurningDrag", "airAcceleration", "deadZone", "deadZoneRemap"});
}

TEST(VerifyLog, MatchesTheGameThatWroteIt) {
  for (std::uint64_t seed = 0; seed < 120; ++seed) {
    Random random(seed);
    const Stats game = randomStats(random);
    LogRecipe recipe{.seconds = 15, .skippedFrames = random.below(600)};
    if (seed % 2 == 0) recipe.has = {true, true, true, true, true, true, true};
    EXPECT_EQ(mismatches(game, syntheticLog(game, recipe, random)), 0U) << "seed " << seed;
  }
}

TEST(VerifyLog, NeedsOnlyTheLateralVelocity) {
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    Random random(seed);
    const Stats game = randomGame(random);
    EXPECT_EQ(mismatches(game, syntheticLog(game, {.seconds = 15, .has = {}}, random)), 0U) << "seed " << seed;
  }
}

TEST(VerifyLog, NoticesAnyRateOrSpeedOnePercentOff) {
  Random random(1);
  const GameLog log = syntheticLog({}, {.seconds = 400}, random);
  ASSERT_EQ(mismatches({}, log), 0U);
  for (const StatId stat : Stats().ids()) {
    // An optional stat does nothing while the others have their defaults.
    if (!isContinuous(stat) || stat->is(trait::optional) || stat->bounds.low < 0 || !stat->unit.starts_with("m/s") ||
        stat == statId("gravityTopSpeed"))
      continue;
    Stats wrong;
    wrong[stat] *= stat == statId("crawlingTurningSpeed") || stat == statId("backflipTurningDrag") ? 1.04F : 1.01F;
    EXPECT_GT(mismatches(wrong, log), 0U) << stat->name;
  }
}

TEST(VerifyLog, ACollisionSpoilsOneFrame) {
  Random random(2);
  const Agreement agreement = agreementOf({}, syntheticLog({}, {.collisionChance = 0.01}, random), {0.001F});
  EXPECT_GT(agreement.stretches.size(), 15U);
  EXPECT_LE(agreement.compared - agreement.matched, agreement.stretches.size() + 2);
}

TEST(FitLog, RecoversEveryMove) {
  Random random(3);
  const Stats game = randomGame(random);
  const Fit found = fit(syntheticLog(game, {.seconds = 45, .skippedFrames = 200}, random), {}, kEveryStat, {});
  EXPECT_EQ(found.after.matched, found.after.compared);
  std::size_t pinned = 0;
  for (const Estimate& estimate : found.estimates) {
    if (estimate.evidence != Evidence::pinned) continue;
    expectRecovered(found, game, {estimate.stat->name});
    ++pinned;
  }
  EXPECT_GE(pinned, 35U);
}

TEST(FitLog, ShrugsOffCollisionsAndRoundingAndLeavesTheRestAlone) {
  for (const double rounding : {0.0, 0.001}) {
    Random random(4);
    const Stats game = randomGame(random);
    const LogRecipe recipe{.seconds = 30, .buttons = kRunAndJump, .rounding = rounding, .collisionChance = 0.01};
    const Fit found = fit(syntheticLog(game, recipe, random), {}, kEveryStat, {});
    expectSteeringRecovered(found, game);
    expectRecovered(found, game, {"gravity", "fallGravity", "maxJumpHeight", "snapForce"});
    for (const Estimate& estimate : found.estimates) {
      constexpr std::array<std::string_view, 6> kUsed{"ground", "running", "air", "jump", "backflip", "rule"};
      if (findName(kUsed, estimate.stat->group)) continue;
      EXPECT_EQ(estimate.evidence, Evidence::none) << estimate.stat->name;
      EXPECT_EQ(found.stats[estimate.stat], estimate.stat->defaultValue);
    }
  }
}

TEST(FitLog, FindsTheSteeringWithNoVerticalResults) {
  Random random(5);
  const Stats game = randomGame(random);
  const Fit found =
      fit(syntheticLog(game, {.seconds = 50, .has = {}, .buttons = kRunAndJump}, random), {}, kEveryStat, {});
  expectSteeringRecovered(found, game);
  EXPECT_EQ(found.stats[statId("gravity")], Stats{}[statId("gravity")]);
  EXPECT_TRUE(found.guessedGround);
}

TEST(FitLog, SwitchesMovesOnAndOff) {
  Random random(6);
  const Stats game = statsWith({{"canGlide", 0}, {"dashForce", 14}, {"dashDuration", 0.5F}});
  const GameLog log =
      syntheticLog(game, {.seconds = 30, .buttons = button::jump | button::dash | button::glide}, random);
  const Fit found = fit(log, statsWith({{"canGroundDash", 0}, {"canAirDash", 0}}), kEveryStat, {});
  EXPECT_EQ(found.after.matched, found.after.compared);
  expectRecovered(found, game, {"canGlide", "canGroundDash", "canAirDash", "dashForce", "glidingGravity"});
}

}  // namespace
}  // namespace locosim::test
