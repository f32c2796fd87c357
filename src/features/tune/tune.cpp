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
    if (request.offers(stat) && std::ranges::count(problem.parameters(), stat, &Parameter::stat) == 0)
      fixed.push_back({stat});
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

/// The answer, or else the nearest result.
Stats search(const Reachable& from, const Baseline& baseline, Random& random) {
  if (from.request.targets.empty()) return *from.stats;
  Problem problem(from.request);
  Attempt found = from.stats ? problem.attempt(problem.settingOf(*from.stats)) : findFeasible(problem, random);
  problem.settleFor(found);  // so that a nearest result is as few and as round as an answer
  found = problem.attempt(found.setting);
  return problem.statsAt(gentlestAnswer(from.request, baseline, problem, found, random).setting);
}

}  // namespace

Tuning tune(const TuneRequest& request) {
  const Baseline baseline(request);
  Random random(request.seed);
  const bool borrows = std::ranges::any_of(request.targets, &Target::mayBeGivenUp);
  const Reachable pursued = borrows ? withinReach(request, random) : Reachable{request, std::nullopt};
  Tuning tuning{true, search(pursued, baseline, random), {}, {}, {}, {}};

  const Metrics& metrics = baseline.meter.metrics();
  const std::vector<RateSpan> after = baseline.meter.ofCandidates({&tuning.stats, 1}, metrics);
  for (std::size_t i = 0; i < metrics.size(); ++i)
    tuning.sideEffects.push_back({metrics[i], baseline.readings[i], after[i]});
  bool inConflict = false;
  for (const Target& target : request.targets) {
    const auto change = std::ranges::find(tuning.sideEffects, target.metric, &MetricShift::metric);
    const bool met = Gauge(target, baseline.meter.meanFrameSeconds()).isMet(change->after);
    tuning.targets.push_back({target, *change, met});
    tuning.met = tuning.met && (met || (target.role == Role::wished && !tuning.targets.back().applies()));
    inConflict = inConflict || (!met && !target.mayBeGivenUp());
  }
  const Metrics targets = metricsOf(request.targets);
  std::erase_if(tuning.sideEffects, [&](const MetricShift& change) {
    return !movedNoticeably(change.before.mean, change.after.mean) || std::ranges::count(targets, change.metric) > 0;
  });
  if (inConflict) {
    TuneRequest required = request;
    std::erase_if(required.targets, std::mem_fn(&Target::mayBeGivenUp));
    markConflict(required, tuning.targets, random);
  }
  if (!tuning.met) tuning.heldBack = statsHeldBack(request, tuning.targets);
  for (const StatId stat : tuning.heldBack) {
    if (std::ranges::count(request.notInAsset, stat) > 0) tuning.notInAsset.push_back(stat);
  }
  return tuning;
}

}  // namespace locosim::tuning
