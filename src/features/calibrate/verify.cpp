#include "features/calibrate/verify.hpp"

#include <algorithm>

#include "features/calibrate/prediction.hpp"
#include "sim/trace.hpp"

namespace locosim::calibration {
namespace {

void addMismatch(std::vector<Stretch>& stretches, std::size_t row, const Prediction& prediction) {
  if (stretches.empty() || stretches.back().lastRow + 1 != row) stretches.push_back({row, row});
  Stretch& stretch = stretches.back();
  stretch.lastRow = row;
  if (prediction.error <= stretch.error) return;
  const Body& body = prediction.body;
  stretch = {stretch.firstRow,       row,       row, prediction.error, body.velocity, body.verticalVelocity,
             prediction.stateBefore, body.state};
}

/// Stops counting at `enough`.
std::size_t mismatchesOf(const Stats& stats, const GameLog& log, float tolerance, std::size_t enough) {
  std::size_t count = 0;
  predictLog(stats, log, {tolerance}, findInitialStates(stats, log, {tolerance}),
             [&](std::size_t, const Prediction& prediction, const Predictor&) {
               if (!prediction.matches(tolerance)) ++count;
               return count < enough;
             });
  return count;
}

std::vector<StatId> untestedRules(const Stats& stats, const GameLog& log, float tolerance) {
  std::vector<StatId> untested;
  for (const StatId rule : choicesOf(stats)) {
    const auto matchesToo = [&](float value) {
      Stats other = stats;
      other[rule] = value;
      return mismatchesOf(other, log, tolerance, 1) == 0;
    };
    const std::vector<float> values = otherValuesOf(rule, stats[rule]);
    if (std::any_of(values.begin(), values.end(), matchesToo)) untested.push_back(rule);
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
  predictLog(stats, log, leeway, findInitialStates(stats, log, leeway),
             [&](std::size_t row, const Prediction& prediction, const Predictor& predictor) {
               const double error = prediction.error;
               ++agreement.compared;
               squares += error * error;
               agreement.worstError = std::max(agreement.worstError, prediction.error);
               if (prediction.matches(tolerance)) {
                 ++agreement.matched;
                 squaresOfMatches += error * error;
                 if (predictor.tookOtherSide()) ++agreement.knifeEdges;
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
    if (fewest == 0 || other == best || (log.rawStick && !canReadRawStick(other))) return;
    const std::size_t enough = fewest - fewest / mendsOneIn;
    if (const std::size_t count = mismatchesOf(other, log, agreement.tolerance, enough); count < enough) {
      fewest = count;
      best = other;
    }
  };
  for (const StatId rule : choicesOf(stats)) {
    for (const float value : otherValuesOf(rule, stats[rule])) offer(rule, value, 200);
  }
  for (const StatId stat : stats.ids()) {
    for (const float value : stat->usualValues) offer(stat, value, 4);
  }
  for (const StatId stat : stats.ids()) {
    if (stat->kind == StatKind::flag) offer(stat, 1 - best[stat], 4);
  }
  return {best, agreement.compared - fewest, {}};
}

std::vector<StatId> choicesOf(const Stats& stats) {
  std::vector<StatId> choices = stats.ids();
  std::erase_if(choices, [](StatId stat) { return stat->kind != StatKind::choice; });
  return choices;
}

}  // namespace locosim::calibration
