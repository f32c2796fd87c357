// The stages of tuning: choose the targets to pursue, meet them, make the answer gentle, and say why any were missed.
#include "features/tune/tune.hpp"

#include <algorithm>
#include <functional>

namespace locosim::tuning {
namespace {

/// Some targets of a request, and stats that meet them if any were found.
struct Reachable {
  TuneRequest request;
  std::optional<Stats> stats;
};

/// From these stats to a problem's targets, of which only the last may be missed: by the one parameter that changes
/// least, or else by all.
std::optional<Stats> reachLastTarget(const Problem& problem, const Stats& from, Random& random) {
  const TriedSetting start = problem.tryOut(problem.settingOf(from));
  if (start.meetsAll()) return from;
  std::vector<Descent> singles;
  Descent all{{}, start};
  for (std::size_t parameter = 0; parameter < problem.parameters().size(); ++parameter) {
    const std::vector<bool>& moves = problem.influence()[parameter];
    if (moves.back()) singles.push_back({{parameter}, start});
    if (std::ranges::count(moves, true) > 0) all.parameters.push_back(parameter);
  }
  if (singles.empty()) return std::nullopt;
  descend(problem, singles, random);
  const auto costOf = [&](const Descent& single) {
    const std::size_t parameter = single.parameters.front();
    return std::pair(!single.best.meetsAll(), problem.parameters()[parameter].costOf(single.best.setting[parameter]));
  };
  const Descent& best = *std::ranges::min_element(singles, {}, costOf);
  if (best.best.meetsAll()) return problem.statsAt(best.best.setting);
  descend(problem, {&all, 1}, random);
  return all.best.meetsAll() ? std::optional(problem.statsAt(all.best.setting)) : std::nullopt;
}

/// Every target that must be met, and as many as it can of those that may be given up. Where it cannot meet all that
/// some stat moves, it is greedy: it adds them in their order, and keeps each that can be met with those before it.
Reachable withinReach(const TuneRequest& request, Random& random) {
  const Problem whole(request);
  const TriedSetting home = whole.tryOut(whole.home());
  Reachable reached{request, std::nullopt};
  reached.request.targets.clear();
  TuneRequest hopeful = reached.request;
  for (std::size_t target = 0; target < request.targets.size(); ++target) {
    const bool mayBeMet = std::ranges::count(home.missed, target) == 0 || anyMoves(whole.influence(), target);
    const Target& one = request.targets[target];
    if (!one.mayBeGivenUp()) reached.request.targets.push_back(one);
    if (mayBeMet || !one.mayBeGivenUp()) hopeful.targets.push_back(one);
  }
  const auto solve = [&](const TuneRequest& some) {
    if (some.targets.empty()) return std::optional(whole.statsAt(home.setting));
    const Problem problem(some);
    // A whole feel that no descent meets is nearly always out of reach, and evolution would spend its budget to say so.
    const bool isWholeFeel = std::ranges::count(some.targets, Role::wished, &Target::role) > 0;
    const TriedSetting found = isWholeFeel ? descendWithAll(problem, random) : findFeasible(problem, random);
    return found.meetsAll() ? std::optional(problem.statsAt(found.setting)) : std::nullopt;
  };
  if (std::optional<Stats> stats = solve(hopeful)) return {hopeful, stats};
  reached.stats = solve(reached.request);
  // Every problem from here on has the same parameters, so that none forgets what an earlier one changed.
  for (std::size_t parameter = 0; request.free.empty() && parameter < whole.parameters().size(); ++parameter)
    reached.request.free.push_back({whole.parameters()[parameter].stat()});
  for (const Target& target : hopeful.targets) {
    if (!reached.stats || !target.mayBeGivenUp()) continue;
    TuneRequest more = reached.request;
    more.targets.push_back(target);
    if (std::optional<Stats> stats = reachLastTarget(Problem(more), *reached.stats, random)) reached = {more, stats};
  }
  return reached;
}

/// A deletion filter. Drops each target that must be met in turn, for good if the rest are still out of reach.
void markConflict(TuneRequest request, std::vector<TargetResult>& results, Random& random) {
  std::erase_if(request.targets, std::mem_fn(&Target::mayBeGivenUp));
  std::size_t kept = 0;
  for (TargetResult& result : results) {
    if (result.target.mayBeGivenUp()) continue;
    TuneRequest without = request;
    without.targets.erase(without.targets.begin() + static_cast<std::ptrdiff_t>(kept));
    result.inConflict = without.targets.empty() || findFeasible(Problem(without), random).meetsAll();
    if (result.inConflict) {
      ++kept;
    } else {
      request = without;
    }
  }
}

/// Finds the stats that were held back from the missed targets, and the targets that no stat moves.
void explainMisses(const TuneRequest& request, Tuning& tuning) {
  const Problem problem(request);
  std::vector<FreeStat> fixed;
  for (const StatId stat : request.base.idsWithSurface()) {
    const bool isOffered = request.offers(stat) || std::ranges::count(request.free, stat, &FreeStat::stat) > 0;
    if (isOffered && std::ranges::count(problem.parameters(), stat, &Parameter::stat) == 0) fixed.push_back({stat});
  }
  const Influence influence = problem.influenceOf(fixed);
  std::vector<std::size_t> blamed;
  for (std::size_t target = 0; target < tuning.targets.size(); ++target) {
    TargetResult& result = tuning.targets[target];
    const bool moves = result.change.moved() || anyMoves(problem.influence(), target) || anyMoves(influence, target);
    result.isImmovable = result.inConflict && !moves;
    if (result.target.mayBeGivenUp() ? !result.met : result.inConflict) blamed.push_back(target);
  }
  for (std::size_t i = 0; i < fixed.size(); ++i) {
    if (std::ranges::none_of(blamed, [&](std::size_t target) { return influence[i][target]; })) continue;
    tuning.heldBack.push_back(fixed[i].stat);
    if (std::ranges::count(request.notInAsset, fixed[i].stat) > 0) tuning.notInAsset.push_back(fixed[i].stat);
  }
}

Stats pursue(const TuneRequest& request, const Untuned& untuned, Random& random) {
  const bool borrows = std::ranges::any_of(request.targets, &Target::mayBeGivenUp);
  const Reachable pursued = borrows ? withinReach(request, random) : Reachable{request, std::nullopt};
  return pursued.request.targets.empty() ? *pursued.stats
                                         : gentlestAnswer(pursued.request, untuned, pursued.stats, random);
}

/// A jump of 3.97 m is within 1% of 4 m, but does not reach a ledge at that height.
bool namesALedge(const Target& target) {
  const std::string_view name = target.metric->name;
  return target.singleValue && target.role != Role::wished && target.range.low > 0 && !target.metric->needsTrace() &&
         (name.ends_with("_height") || name.ends_with("jump_distance"));
}

bool namesATime(const Target& target) {
  return target.singleValue && target.role == Role::asked && target.metric->kind == MetricKind::time &&
         !target.tolerance;
}

/// Jumps are first held to no less than their targets, and times to the nearest frame. Where that just fails, they get
/// their whole tolerance.
Stats answerTo(const TuneRequest& request, const Untuned& untuned, Random& random) {
  constexpr double kLossOfNearMiss = 25;  // about five tolerances
  if (std::ranges::none_of(request.targets, namesALedge) && std::ranges::none_of(request.targets, namesATime))
    return pursue(request, untuned, random);
  TuneRequest strict = request;
  const double halfAFrame = untuned.meter.meanFrameSeconds() * 0.501;  // a time midway has two nearest frames
  for (Target& target : strict.targets) {
    target.mayFallShort = !namesALedge(target);
    if (namesATime(target)) target.tolerance = std::max(kRelativeTolerance * target.range.low, halfAFrame);
  }
  const Stats answer = pursue(strict, untuned, random);
  const std::vector<RateSpan> readings = untuned.meter.ofCandidates({&answer, 1}, metricsOf(request.targets));
  bool isMet = true;
  bool isNear = true;
  for (std::size_t i = 0; i < readings.size(); ++i) {
    if (request.targets[i].role == Role::wished) continue;
    const Gauge gauge(request.targets[i], untuned.meter.meanFrameSeconds());
    isMet = isMet && gauge.isMet(readings[i]);
    isNear = isNear && gauge.lossOf(readings[i]) < kLossOfNearMiss;
  }
  return isMet || !isNear ? answer : pursue(request, untuned, random);
}

}  // namespace

bool confirm(Tuning& tuning, TuneRequest request, const Stats& readBack) {
  request.base = readBack;
  const SpanMeter meter(request, metricsOf(request.targets));
  const std::vector<RateSpan> readings = meter.of(readBack);
  for (std::size_t i = 0; i < readings.size(); ++i) {
    TargetResult& result = tuning.targets[i];
    // A jump that reached its target must still do so.
    Target target = result.target;
    target.mayFallShort = !namesALedge(target) || target.isAbove(result.change.after.mean);
    result.change.after = readings[i];
    result.met = Gauge(target, meter.meanFrameSeconds()).isMet(readings[i]);
  }
  tuning.met = std::ranges::all_of(tuning.targets, &TargetResult::met);
  tuning.missesOncePatched = !tuning.met;
  return tuning.met;
}

Tuning tune(const TuneRequest& request) {
  const Untuned untuned(request);
  Random random(request.seed);
  Tuning tuning{true, answerTo(request, untuned, random), {}, {}, {}, {}};

  const Metrics& metrics = untuned.meter.metrics();
  const std::vector<RateSpan> after = untuned.meter.ofCandidates({&tuning.stats, 1}, metrics);
  for (std::size_t i = 0; i < metrics.size(); ++i)
    tuning.sideEffects.push_back({metrics[i], untuned.readings[i], after[i]});
  bool inConflict = false;
  for (const Target& target : request.targets) {
    const auto change = std::ranges::find(tuning.sideEffects, target.metric, &MetricShift::metric);
    const bool met = Gauge(target, untuned.meter.meanFrameSeconds()).isMet(change->after);
    tuning.targets.push_back({target, *change, met});
    tuning.met = tuning.met && met;
    inConflict = inConflict || (!met && !target.mayBeGivenUp());
  }
  std::erase_if(tuning.sideEffects,
                [&](const MetricShift& change) { return !change.moved() || request.aimsAt(change.metric); });
  if (inConflict) markConflict(request, tuning.targets, random);
  if (!tuning.met) explainMisses(request, tuning);
  return tuning;
}

}  // namespace locosim::tuning
