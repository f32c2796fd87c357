#include "features/tune/tune.hpp"

#include <algorithm>
#include <functional>

#include "features/tune/problem.hpp"

namespace locosim::tuning {
namespace {

/// Drops each target that must be met in turn, for good if the rest are still out of reach.
void markConflict(TuneRequest request, std::vector<TargetResult>& results, Random& random) {
  std::size_t kept = 0;
  for (TargetResult& result : results) {
    if (result.target.mayBeGivenUp()) continue;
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

std::vector<StatId> statsHeldBack(const TuneRequest& request, const std::vector<TargetResult>& results) {
  const Problem problem(request);
  std::vector<FreeStat> fixed;
  for (const StatId stat : request.base.ids()) {
    if (!request.offers(stat)) continue;
    const auto turnsIt = [&](const Parameter& parameter) { return parameter.stat() == stat; };
    if (std::none_of(problem.parameters().begin(), problem.parameters().end(), turnsIt)) fixed.push_back({stat});
  }
  const std::vector<std::vector<bool>> influence = problem.influenceOf(fixed);
  std::vector<StatId> heldBack;
  for (std::size_t i = 0; i < fixed.size(); ++i) {
    bool matters = false;
    for (std::size_t target = 0; target < results.size(); ++target) {
      const TargetResult& result = results[target];
      matters = matters || ((result.target.mayBeGivenUp() ? !result.met : result.inConflict) && influence[i][target]);
    }
    if (matters) heldBack.push_back(fixed[i].stat);
  }
  return heldBack;
}

/// The targets and all that is watched beside them, in the order of the table.
Metrics reportedMetrics(const TuneRequest& request) {
  Metrics metrics = metricsOf(request.targets);
  for (const Metrics& more : {wholeFeel(), request.trace != nullptr ? traceMetrics() : Metrics()})
    metrics.insert(metrics.end(), more.begin(), more.end());
  std::sort(metrics.begin(), metrics.end());
  metrics.erase(std::unique(metrics.begin(), metrics.end()), metrics.end());
  return metrics;
}

/// The answer, or else the nearest result.
Stats search(const Reachable& from, Random& random) {
  if (from.request.targets.empty()) return *from.stats;
  Problem problem(from.request);
  Attempt found = from.stats ? problem.attempt(problem.settingOf(*from.stats)) : findFeasible(problem, random);
  problem.settleFor(found);  // so that a nearest result is as few and as round as an answer
  found = problem.attempt(found.setting);
  return problem.statsAt(gentlestAnswer(from.request, problem, found, random).setting);
}

}  // namespace

Tuning tune(const TuneRequest& request) {
  const Metrics metrics = reportedMetrics(request);
  const std::vector<RateSpan> before = SpanMeter(request, metrics, false).of({&request.base, 1});
  Random random(request.seed);
  const bool borrows = std::any_of(request.targets.begin(), request.targets.end(), std::mem_fn(&Target::mayBeGivenUp));
  const Reachable pursued = borrows ? withinReach(request, random) : Reachable{request, std::nullopt};
  Tuning tuning{true, search(pursued, random), {}, {}, {}, {}};

  const SpanMeter meter(request, metrics);
  const std::vector<RateSpan> after = meter.of({&tuning.stats, 1});
  for (std::size_t i = 0; i < metrics.size(); ++i) tuning.sideEffects.push_back({metrics[i], before[i], after[i]});
  bool inConflict = false;
  for (const Target& target : request.targets) {
    const auto change = std::find_if(tuning.sideEffects.begin(), tuning.sideEffects.end(),
                                     [&](const MetricShift& known) { return known.metric == target.metric; });
    const bool met = Gauge(target, meter.meanFrameSeconds()).isMet(change->after);
    tuning.targets.push_back({target, *change, met});
    tuning.met = tuning.met && (met || (target.role == Role::wished && !tuning.targets.back().applies()));
    inConflict = inConflict || (!met && !target.mayBeGivenUp());
  }
  const Metrics targets = metricsOf(request.targets);
  std::erase_if(tuning.sideEffects, [&](const MetricShift& change) {
    return !movedNoticeably(change.before.mean, change.after.mean) ||
           std::count(targets.begin(), targets.end(), change.metric) > 0;
  });
  if (inConflict) {
    TuneRequest required = request;
    std::erase_if(required.targets, std::mem_fn(&Target::mayBeGivenUp));
    markConflict(required, tuning.targets, random);
  }
  if (!tuning.met) tuning.heldBack = statsHeldBack(request, tuning.targets);
  for (const StatId stat : tuning.heldBack) {
    if (std::count(request.notInAsset.begin(), request.notInAsset.end(), stat) > 0) tuning.notInAsset.push_back(stat);
  }
  return tuning;
}

}  // namespace locosim::tuning
