// How often verify and fit are wrong, on seeded logs whose truth is known. docs/trust.md gives the method.
#pragma once

#include "features/calibrate/fit.hpp"
#include "support/synthetic_log.hpp"

namespace locosim::test {

enum class Flaw { none, stat, rule };

/// A game, its log, and the preset that its team believes in.
struct StudyCase {
  Stats game;
  Stats preset;
  calibration::GameLog log = {};
  /// The preset, given the game's own floor and velocities, parts from it by more than twice the tolerance.
  bool differs = false;
};

inline constexpr std::array<std::string_view, 6> kStudyLogs{
    "grounded and vel_y", "no grounded", "four decimals", "no grounded, four decimals", "every column", "collisions"};

inline StatId statOf(const Stats& stats, std::string_view name) { return stats.find(name).value(); }

/// Whether games vary it: an amount that is in use by default.
inline bool variesInStudy(StatId stat) {
  return isContinuous(stat) && !stat->is(trait::rule | trait::onSlopes) && stat->defaultValue != 0 &&
         !isUnset(stat, stat->defaultValue);
}

inline float twoDecimals(double value) { return static_cast<float>(std::round(value * 100) / 100); }

inline Stats studyGame(Random& random) {
  Stats game;
  for (const StatId stat : game.ids()) {
    if (variesInStudy(stat)) game[stat] = twoDecimals(stat->defaultValue * random.between(0.6, 1.6));
    if (stat->kind == StatKind::whole) game[stat] = static_cast<float>(1 + random.below(2));
    if (stat->kind == StatKind::choice) game[stat] = static_cast<float>(random.below(stat->choices.size()));
  }
  return game;
}

/// Rules that real games have and no stat gives.
inline void bendRules(std::uint64_t which, Stats& stats, const Body& body, const Input& input) {
  const auto scale = [&](std::string_view name, float by) { stats[statOf(stats, name)] *= by; };
  const float tilt = length(Vec<float>{input.moveX, input.moveY});
  if (which == 0 && body.state == State::idle) scale("friction", 0);
  if (which == 1) scale("acceleration", tilt);
  if (which == 2) scale("topSpeed", tilt > 0 ? (std::fabs(input.moveX) + std::fabs(input.moveY)) / tilt : 1);
  if (which == 3 && input.moveY < 0) scale("topSpeed", 0.6F);
  if (which == 4 && std::fabs(body.verticalVelocity) < 3) scale("gravity", 0.5F);
  if (which == 5) scale("friction", 0.5F + length(body.velocity) / 6);
}

/// `wrongStats` are changed by 5 to 40%, or to another word, if that is the flaw.
inline StudyCase studyCase(std::uint64_t seed, Flaw flaw, double seconds, int wrongStats) {
  Random random(seed);
  const Stats game = studyGame(random);
  StudyCase made{game, game};
  for (int left = flaw == Flaw::stat ? wrongStats : 0; left > 0;) {
    const StatId stat = game.ids()[random.below(statOf(game, "applySlopeFactor").index())];
    if (!variesInStudy(stat) && stat->kind != StatKind::choice) continue;
    const double factor = 1 + random.between(0.05, 0.4) * (random.chance(0.5) ? 1 : -1);
    made.preset[stat] = isContinuous(stat) ? twoDecimals(game[stat] * factor) : otherValuesOf(stat, game[stat]).front();
    --left;
  }
  const std::string_view kind = kStudyLogs[seed % kStudyLogs.size()];
  LogRecipe recipe{.seconds = seconds, .skippedFrames = random.below(600), .fps = random.chance(0.3) ? 60.0 : 0};
  if (kind == "every column") recipe.has = {true, true, true, true, true, true, true};
  if (kind == "collisions") recipe.collisionChance = 0.003;
  recipe.has.grounded = !kind.starts_with("no grounded");
  recipe.rounding = kind.ends_with("four decimals") ? 1e-4 : 0;
  if (flaw == Flaw::rule) recipe.rule = std::bind_front(bendRules, random.below(6));
  // Seconds in which a timer that began before the log could explain a difference.
  constexpr double kUnknownStart = 1.5;
  double elapsed = 0;
  std::optional<Body> shadow;
  recipe.watch = [&](const Body& before, const Input& input, const Body& after) {
    if (shadow) {
      shadow->velocity = before.velocity;
      shadow->verticalVelocity = before.verticalVelocity;
      stepBody(made.preset, input, *shadow);
      const Vec<float> gap = shadow->velocity - after.velocity;
      const float error =
          std::max({std::fabs(gap.x), std::fabs(gap.z), std::fabs(shadow->verticalVelocity - after.verticalVelocity)});
      made.differs = made.differs || error > 2 * calibration::kDefaultLogTolerance;
    } else if ((elapsed += input.dt) > kUnknownStart) {
      shadow = after;
    }
  };
  made.log = syntheticLog(game, recipe, random);
  return made;
}

inline calibration::Agreement verdictOn(const StudyCase& made) {
  return calibration::verdictOf(made.preset, made.log, calibration::kDefaultLogTolerance);
}

inline bool verifies(const StudyCase& made) { return verdictOn(made).passes(); }

/// Of the stats that a patch would change: those more than 1% from the game's, unless the fit gave a range that holds
/// the game's.
inline std::vector<StatId> wronglyPatched(const calibration::Fit& found, const Stats& start, const Stats& game) {
  const std::vector<StatId> patched = calibration::patchOf(found, start, false).stats;
  std::vector<StatId> wrong;
  for (const calibration::Estimate& estimate : found.estimates) {
    const StatId stat = estimate.stat;
    if (found.stats[stat] == start[stat] || std::count(patched.begin(), patched.end(), stat) == 0) continue;
    const bool inRange = estimate.evidence == calibration::Evidence::bounded && estimate.range.holds(game[stat]);
    if (!inRange && std::fabs(found.stats[stat] - game[stat]) > std::fabs(game[stat]) / 100) wrong.push_back(stat);
  }
  return wrong;
}

}  // namespace locosim::test
