#include "features/tune/tune.hpp"

#include <algorithm>

#include "features/tune/problem.hpp"

namespace locosim::tuning {
namespace {

/// Drops each target in turn, for good if the rest are still out of reach.
void markConflict(TuneRequest request, std::vector<TargetResult>& results, Random& random) {
  std::size_t kept = 0;
  for (TargetResult& result : results) {
    TuneRequest without = request;
    without.targets.erase(without.targets.begin() + static_cast<std::ptrdiff_t>(kept));
    result.inConflict = without.targets.empty() || findFeasible(Problem(without), random).meetsAll;
    if (result.inConflict) {
      ++kept;
    } else {
      request = without;
    }
  }
}

std::vector<StatId> statsHeldBack(const Problem& problem, const Stats& base, const std::vector<TargetResult>& results) {
  std::vector<FreeStat> fixed;
  for (const StatId stat : base.ids()) {
    const auto turnsIt = [&](const Parameter& parameter) { return parameter.stat() == stat; };
    if (std::none_of(problem.parameters().begin(), problem.parameters().end(), turnsIt)) fixed.push_back({stat});
  }
  const std::vector<std::vector<bool>> influence = problem.influenceOf(fixed);
  std::vector<StatId> heldBack;
  for (std::size_t i = 0; i < fixed.size(); ++i) {
    bool matters = false;
    for (std::size_t target = 0; target < results.size(); ++target)
      matters = matters || (results[target].inConflict && influence[i][target]);
    if (matters) heldBack.push_back(fixed[i].stat);
  }
  return heldBack;
}

std::vector<MetricShift> changesOfAllMetrics(const TuneRequest& request, const Stats& tuned) {
  Metrics metrics;
  for (const Metric& metric : metricTable()) {
    if (!metric.needsTrace() || request.trace != nullptr) metrics.push_back(&metric);
  }
  const std::vector<RateSpan> readings = SpanMeter(request, metrics).of(std::array{request.base, tuned});
  std::vector<MetricShift> changes;
  for (std::size_t i = 0; i < metrics.size(); ++i)
    changes.push_back({metrics[i], readings[i], readings[metrics.size() + i]});
  return changes;
}

}  // namespace

Tuning tune(const TuneRequest& request) {
  Problem problem(request);
  const std::vector<Gauge> asked = problem.gauges();
  Random random(request.seed);
  const Attempt found = findFeasible(problem, random);
  problem.settleFor(found);  // so that a nearest result is as few and as round as an answer
  const Attempt answer =
      smallestAndRoundest(problem, withFewestChanges(problem, problem.attempt(found.setting), random), random);

  Tuning tuning{true, problem.statsAt(answer.setting), {}, {}, {}};
  tuning.sideEffects = changesOfAllMetrics(request, tuning.stats);
  for (std::size_t i = 0; i < request.targets.size(); ++i) {
    const Target& target = request.targets[i];
    const auto change = std::find_if(tuning.sideEffects.begin(), tuning.sideEffects.end(),
                                     [&](const MetricShift& known) { return known.metric == target.metric; });
    tuning.targets.push_back({target, *change, asked[i].isMet(change->after)});
    tuning.met = tuning.met && tuning.targets.back().met;
  }
  std::erase_if(tuning.sideEffects, [&](const MetricShift& change) {
    const auto isTarget = [&](const Target& target) { return target.metric == change.metric; };
    return !movedNoticeably(change.before.mean, change.after.mean) ||
           std::any_of(request.targets.begin(), request.targets.end(), isTarget);
  });
  if (!tuning.met) {
    markConflict(request, tuning.targets, random);
    tuning.heldBack = statsHeldBack(problem, request.base, tuning.targets);
  }
  return tuning;
}

}  // namespace locosim::tuning
