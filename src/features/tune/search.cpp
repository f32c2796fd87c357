#include "features/tune/problem.hpp"

#include <algorithm>
#include <numeric>

#include "base/maths.hpp"

namespace locosim::tuning {
namespace {

/// For each target, its change of position per step of each parameter.
using Jacobian = std::vector<std::vector<double>>;

double dotOf(const std::vector<double>& a, const std::vector<double>& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
}

/// The shortest step that, were the metrics straight lines, would close the gaps that are given.
std::vector<double> shortestStep(const Problem& problem, const Jacobian& slopes,
                                 const std::vector<std::optional<double>>& gaps) {
  std::vector<std::size_t> rows;
  std::vector<double> wanted;
  for (std::size_t target = 0; target < gaps.size(); ++target) {
    if (!gaps[target]) continue;
    rows.push_back(target);
    wanted.push_back(*gaps[target]);
  }
  std::vector<double> products;
  for (const std::size_t a : rows) {
    const double slack = problem.gauges()[a].slack();  // where targets pull apart, the tighter one gives less
    for (const std::size_t b : rows) products.push_back(dotOf(slopes[a], slopes[b]) + (a == b ? slack * slack : 0));
  }
  const std::vector<double> pulls = solveSymmetric(products, wanted);
  std::vector<double> step(slopes.front().size());
  for (std::size_t row = 0; row < rows.size(); ++row) {
    for (std::size_t i = 0; i < step.size(); ++i) step[i] += pulls[row] * slopes[rows[row]][i];
  }
  return step;
}

/// A range that is met joins in only if the step would leave it.
std::vector<double> stepFrom(const Problem& problem, const Attempt& from, const Jacobian& slopes) {
  std::vector<std::optional<double>> gaps(slopes.size());
  std::vector<double> step(slopes.front().size());
  for (bool joined = true; joined;) {
    joined = false;
    for (std::size_t target = 0; target < gaps.size(); ++target) {
      if (gaps[target] || isNever(from.readings[target].mean)) continue;
      const Gauge::Gap gap = problem.gauges()[target].gapOf(from.readings[target]);
      const double change = dotOf(slopes[target], step);
      if (gap.least < change && change < gap.most) continue;
      gaps[target] = gap.least >= gap.most ? (gap.least + gap.most) / 2 : std::clamp(change, gap.least, gap.most);
      joined = true;
    }
    if (joined) step = shortestStep(problem, slopes, gaps);
  }
  return step;
}

/// One descent in progress. Each round it proposes some settings, and learns from their attempts.
class Walker {
 public:
  Walker(const Problem& problem, Descent& descent) : problem_(problem), descent_(descent) {}

  [[nodiscard]] bool finished() const {
    constexpr int kMostIdleRounds = 2;
    const bool mayStillWin = isClose() && idleRounds_ < 2 * kMostIdleRounds;
    return descent_.best.meetsAll || descent_.parameters.empty() || (idleRounds_ >= kMostIdleRounds && !mayStillWin);
  }

  /// Returns how many it added.
  std::size_t propose(std::vector<Setting>& settings, Random& random) const {
    const std::size_t before = settings.size();
    const Setting& from = descent_.best.setting;
    const std::vector<double> step =
        slopes_.empty() ? std::vector<double>(descent_.parameters.size()) : stepFrom(problem_, descent_.best, slopes_);
    double longest = 1;
    for (const double part : step) longest = std::max(longest, std::abs(part));
    const Setting centre = along(from, step, (idleRounds_ > 0 ? 0.5 : 1) / longest);
    for (const std::size_t parameter : descent_.parameters) {
      for (const double side : {-kProbeStep, kProbeStep}) {
        settings.emplace_back(centre)[parameter] = problem_.parameters()[parameter].moved(centre[parameter], side);
      }
    }
    if (!slopes_.empty()) settings.push_back(centre);
    if (slopes_.empty()) addLeapsFromNever(settings);
    // Near the end the stairs matter more than the slope, and only trying finds the right one.
    for (std::size_t i = 0; isClose() && i < 4 * descent_.parameters.size(); ++i) {
      std::vector<double> shake = step;
      const double reach = random.between(0.005, 0.05);
      for (double& part : shake) part = part / longest + random.between(-reach, reach);
      settings.push_back(along(from, shake, 1));
    }
    return settings.size() - before;
  }

  void learn(std::span<const Attempt> attempts) {
    constexpr double kRealGain = 0.8;
    const bool knewSlopes = !slopes_.empty();
    slopes_.assign(problem_.gauges().size(), std::vector<double>(descent_.parameters.size()));
    for (std::size_t i = 0; i < descent_.parameters.size(); ++i) learnSlope(i, attempts[2 * i], attempts[2 * i + 1]);
    const double before = descent_.best.loss;
    for (const Attempt& attempt : attempts) {
      if (attempt.isNearerThan(descent_.best)) descent_.best = attempt;
    }
    idleRounds_ = descent_.best.loss < kRealGain * before || !knewSlopes ? 0 : idleRounds_ + 1;
  }

 private:
  [[nodiscard]] bool isClose() const {
    constexpr double kFewSlacks = 12;
    return descent_.best.loss < kFewSlacks;
  }

  /// Never has no slope, and a stat at zero may be what switches a move off.
  void addLeapsFromNever(std::vector<Setting>& settings) const {
    const Attempt& from = descent_.best;
    if (std::ranges::none_of(from.readings, [](const RateSpan& of) { return isNever(of.mean); })) return;
    for (const std::size_t parameter : descent_.parameters) {
      if (from.setting[parameter] != 0) continue;
      for (const double leap : {1.5, 3.0, 4.5, 6.0})
        settings.emplace_back(from.setting)[parameter] = problem_.parameters()[parameter].moved(0, leap);
    }
  }

  [[nodiscard]] Setting along(Setting setting, const std::vector<double>& step, double share) const {
    for (std::size_t i = 0; i < step.size(); ++i) {
      const std::size_t parameter = descent_.parameters[i];
      if (step[i] != 0)
        setting[parameter] = problem_.parameters()[parameter].moved(setting[parameter], share * step[i]);
    }
    return setting;
  }

  void learnSlope(std::size_t index, const Attempt& below, const Attempt& above) {
    const std::size_t parameter = descent_.parameters[index];
    const double run = problem_.parameters()[parameter].positionOf(above.setting[parameter]) -
                       problem_.parameters()[parameter].positionOf(below.setting[parameter]);
    for (std::size_t target = 0; run > 0 && target < slopes_.size(); ++target) {
      const RateSpan& low = below.readings[target];
      const RateSpan& high = above.readings[target];
      if (isNever(low.mean) || isNever(high.mean) || low.mean == high.mean) continue;
      const Gauge& gauge = problem_.gauges()[target];
      slopes_[target][index] = (gauge.positionOf(high) - gauge.positionOf(low)) / run;
    }
  }

  const Problem& problem_;
  Descent& descent_;
  Jacobian slopes_;
  int idleRounds_ = 0;
};

/// From these stats to a problem's targets, of which only the last may be missed: by the one parameter that changes
/// least, or else by all.
std::optional<Stats> reachLastTarget(const Problem& problem, const Stats& from, Random& random) {
  const Attempt start = problem.attempt(problem.settingOf(from));
  if (start.meetsAll) return from;
  std::vector<Descent> singles;
  Descent all{{}, start};
  for (std::size_t parameter = 0; parameter < problem.parameters().size(); ++parameter) {
    if (problem.moves(parameter, problem.gauges().size() - 1)) singles.push_back({{parameter}, start});
    bool matters = false;
    for (std::size_t target = 0; target < problem.gauges().size(); ++target)
      matters = matters || problem.moves(parameter, target);
    if (matters) all.parameters.push_back(parameter);
  }
  if (singles.empty()) return std::nullopt;
  descend(problem, singles, random);
  const auto costOf = [&](const Descent& single) {
    const std::size_t parameter = single.parameters.front();
    return std::pair(!single.best.meetsAll, problem.parameters()[parameter].costOf(single.best.setting[parameter]));
  };
  const Descent& best = *std::ranges::min_element(singles, {}, costOf);
  if (best.best.meetsAll) return problem.statsAt(best.best.setting);
  descend(problem, {&all, 1}, random);
  return all.best.meetsAll ? std::optional(problem.statsAt(all.best.setting)) : std::nullopt;
}

constexpr std::size_t kPopulation = kWidestBatch;
constexpr std::size_t kLeaders = kPopulation / 8;
constexpr int kMostGenerations = 300;
constexpr int kMostIdleGenerations = 30;

void sortNearestFirst(std::vector<Attempt>& attempts) {
  std::stable_sort(attempts.begin(), attempts.end(),
                   [](const Attempt& a, const Attempt& b) { return a.isNearerThan(b); });
}

/// Each member is up to `reach` from the centre on each parameter, and most are much closer.
std::vector<Setting> scatteredRound(const Problem& problem, const Setting& centre, double reach, Random& random) {
  std::vector<Setting> settings(kPopulation, centre);
  for (Setting& setting : settings) {
    const double width = reach * random.unit();
    for (std::size_t i = 0; i < setting.size(); ++i)
      setting[i] = problem.parameters()[i].moved(setting[i], random.between(-width, width));
  }
  return settings;
}

/// Of each parameter.
using Positions = std::vector<double>;

/// Toward one of the leaders, plus the difference between two other members.
Setting childOf(const Problem& problem, Setting child, const Positions& here, const std::vector<Positions>& population,
                Random& random) {
  const Positions& leader = population[random.below(kLeaders)];
  const Positions& first = population[random.below(kPopulation)];
  const Positions& second = population[random.below(kPopulation)];
  const double stride = random.between(0.4, 0.9);
  const double mixing = random.chance(0.7) ? 0.95 : 0.3;
  for (std::size_t i = 0; i < child.size(); ++i) {
    if (random.chance(mixing))
      child[i] = problem.parameters()[i].valueAt(here[i] + stride * (leader[i] - here[i] + first[i] - second[i]));
  }
  return child;
}

Attempt evolve(const Problem& problem, std::vector<Setting> founders, Random& random) {
  std::vector<Attempt> population = problem.attempt(std::move(founders));
  sortNearestFirst(population);
  std::vector<Positions> places(kPopulation, Positions(problem.parameters().size()));
  double mark = population.front().loss;
  for (int generation = 0, idle = 0;
       generation < kMostGenerations && idle < kMostIdleGenerations && !population.front().meetsAll; ++generation) {
    for (std::size_t member = 0; member < kPopulation; ++member) {
      for (std::size_t i = 0; i < places[member].size(); ++i)
        places[member][i] = problem.parameters()[i].positionOf(population[member].setting[i]);
    }
    std::vector<Setting> settings;
    for (std::size_t i = 0; i < kPopulation; ++i)
      settings.push_back(childOf(problem, population[i].setting, places[i], places, random));
    std::vector<Attempt> children = problem.attempt(std::move(settings));
    for (std::size_t i = 0; i < kPopulation; ++i) {
      // A child that is as near takes over, so that the population drifts along a stair.
      if (!population[i].isNearerThan(children[i])) population[i] = std::move(children[i]);
    }
    sortNearestFirst(population);
    idle = population.front().loss < 0.99 * mark ? 0 : idle + 1;
    if (idle == 0) mark = population.front().loss;
  }
  return population.front();
}

}  // namespace

void descend(const Problem& problem, std::span<Descent> descents, Random& random) {
  std::vector<Walker> walkers;
  for (Descent& descent : descents) walkers.emplace_back(problem, descent);
  for (;;) {
    std::vector<Setting> settings;
    std::vector<std::size_t> counts;
    for (const Walker& walker : walkers) counts.push_back(walker.finished() ? 0 : walker.propose(settings, random));
    if (settings.empty()) return;
    const std::vector<Attempt> attempts = problem.attempt(std::move(settings));
    std::span<const Attempt> rest = attempts;
    for (std::size_t i = 0; i < walkers.size(); ++i) {
      if (counts[i] > 0) walkers[i].learn(rest.first(counts[i]));
      rest = rest.subspan(counts[i]);
    }
  }
}

Attempt findFeasible(const Problem& problem, Random& random) {
  Descent descent{std::vector<std::size_t>(problem.parameters().size()), problem.attempt(problem.home())};
  std::iota(descent.parameters.begin(), descent.parameters.end(), 0);
  descend(problem, {&descent, 1}, random);
  Attempt best = descent.best;
  for (const double width : {0.3, 1.5, 3.0, 6.0}) {
    if (best.meetsAll || problem.parameters().empty()) break;
    const Setting centre = width < 1 ? best.setting : problem.home();
    descent.best = evolve(problem, scatteredRound(problem, centre, width, random), random);
    descend(problem, {&descent, 1}, random);
    if (descent.best.isNearerThan(best)) best = descent.best;
  }
  return best;
}

Reachable withinReach(const TuneRequest& request, Random& random) {
  const Problem whole(request);
  const Attempt home = whole.attempt(whole.home());
  Reachable reached{request, std::nullopt};
  reached.request.targets.clear();
  TuneRequest hopeful = reached.request;
  for (std::size_t target = 0; target < request.targets.size(); ++target) {
    bool mayBeMet = whole.gauges()[target].isMet(home.readings[target]);
    for (std::size_t parameter = 0; parameter < whole.parameters().size(); ++parameter)
      mayBeMet = mayBeMet || whole.moves(parameter, target);
    const Target& one = request.targets[target];
    if (!one.mayBeGivenUp()) reached.request.targets.push_back(one);
    if (mayBeMet || !one.mayBeGivenUp()) hopeful.targets.push_back(one);
  }
  const auto solve = [&](const TuneRequest& some) {
    if (some.targets.empty()) return std::optional(whole.statsAt(home.setting));
    const Problem problem(some);
    const Attempt found = findFeasible(problem, random);
    return found.meetsAll ? std::optional(problem.statsAt(found.setting)) : std::nullopt;
  };
  if (hopeful.targets.size() <= kFewTargets || playsInBatches(request.base)) {
    if (std::optional<Stats> stats = solve(hopeful)) return {hopeful, stats};
  }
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

}  // namespace locosim::tuning
