#include "analysis/log/verify.hpp"

#include <algorithm>

#include "analysis/log/footing.hpp"
#include "sim/input_source.hpp"

namespace locosim {
namespace {

constexpr std::array<StatId, 2> kChoices{"deadZoneRemap", "overspeed"};
constexpr std::array<float, 3> kChoiceValues{0, 1, 2};
constexpr std::array<float, 7> kUsualDeadZones{0, 0.05F, 0.1F, 0.125F, 0.15F, 0.2F, 0.25F};

void addMismatch(std::vector<Stretch>& stretches, std::size_t row, const Prediction& prediction) {
  if (stretches.empty() || stretches.back().lastRow + 1 != row) stretches.push_back({row, row});
  Stretch& stretch = stretches.back();
  stretch.lastRow = row;
  if (prediction.error <= stretch.error) return;
  const Character<float>& body = prediction.body;
  stretch = {stretch.firstRow, row,          row, prediction.error, body.velocity, body.verticalVelocity,
             body.wasIn.of(0), body.in.of(0)};
}

/// Stops counting at `enough`.
std::size_t mismatchesOf(const Stats& stats, const GameLog& log, float tolerance, std::size_t enough) {
  std::size_t count = 0;
  followLog(stats, log, {tolerance}, findFootings(stats, log, {tolerance}),
            [&](std::size_t, const Prediction& prediction, const Follower&) {
              if (!prediction.matches(tolerance)) ++count;
              return count < enough;
            });
  return count;
}

std::vector<StatId> untestedRules(const Stats& stats, const GameLog& log, float tolerance) {
  std::vector<StatId> untested;
  for (const StatId rule : kChoices) {
    const auto matchesToo = [&](float value) {
      Stats other = stats;
      other[rule] = value;
      return value != stats[rule] && mismatchesOf(other, log, tolerance, 1) == 0;
    };
    if (std::any_of(kChoiceValues.begin(), kChoiceValues.end(), matchesToo)) untested.push_back(rule);
  }
  return untested;
}

}  // namespace

Agreement agreementOf(const Stats& stats, const GameLog& log, Leeway leeway) {
  const float tolerance = leeway.tolerance;
  if (log.rawStick) requireRawStickRange(stats);
  Agreement agreement;
  agreement.tolerance = tolerance;
  double squares = 0;
  double squaresOfMatches = 0;
  followLog(stats, log, leeway, findFootings(stats, log, leeway),
            [&](std::size_t row, const Prediction& prediction, const Follower& follower) {
              const double error = prediction.error;
              ++agreement.compared;
              squares += error * error;
              agreement.worstError = std::max(agreement.worstError, prediction.error);
              if (prediction.matches(tolerance)) {
                ++agreement.matched;
                squaresOfMatches += error * error;
                if (follower.tookOtherSide()) ++agreement.knifeEdges;
              } else {
                addMismatch(agreement.stretches, row, prediction);
              }
              return true;
            });
  const auto rootMean = [](double sum, std::size_t count) {
    return count == 0 ? 0 : std::sqrt(sum / static_cast<double>(count));
  };
  agreement.rmsError = rootMean(squares, agreement.compared);
  agreement.rmsErrorOfMatches = rootMean(squaresOfMatches, agreement.matched);
  for (std::size_t row = 1; row < log.rows.size(); ++row) {
    if (log.rows[row].use == RowUse::excluded) ++agreement.excluded;
    if (log.rows[row].use == RowUse::unmodelled) ++agreement.unmodelled;
  }
  return agreement;
}

RuleAdvice adviseOnRules(const Stats& stats, const GameLog& log, const Agreement& agreement) {
  std::size_t fewest = agreement.compared - agreement.matched;
  if (fewest == 0) return {stats, agreement.matched, untestedRules(stats, log, agreement.tolerance)};
  Stats best = stats;
  // Among many mismatches, chance alone can mend a few, so a change must mend a share of them.
  const auto offer = [&](StatId stat, float value, std::size_t mendsOneIn) {
    Stats other = best;
    other[stat] = value;
    if (fewest == 0 || other == best || (log.rawStick && other["deadZoneMax"] <= other["deadZone"])) return;
    const std::size_t enough = fewest - fewest / mendsOneIn;
    if (const std::size_t count = mismatchesOf(other, log, agreement.tolerance, enough); count < enough) {
      fewest = count;
      best = other;
    }
  };
  for (const StatId rule : kChoices) {
    for (const float value : kChoiceValues) offer(rule, value, 200);
  }
  for (const float value : kUsualDeadZones) offer("deadZone", value, 4);
  for (const StatId stat : kAllStats) {
    if (stat->kind == StatKind::flag) offer(stat, 1 - best[stat], 4);
  }
  return {best, agreement.compared - fewest, {}};
}

}  // namespace locosim
