#include "analysis/tune/reach.hpp"

#include <algorithm>
#include <numeric>

#include "analysis/tune/descent.hpp"

namespace locosim {
namespace {

constexpr std::size_t kPopulation = kWidestBatch;
constexpr std::size_t kLeaders = kPopulation / 8;
constexpr int kMostGenerations = 300;
constexpr int kMostIdleGenerations = 30;

void sortNearestFirst(std::vector<Attempt>& attempts) {
  std::stable_sort(attempts.begin(), attempts.end(),
                   [](const Attempt& a, const Attempt& b) { return a.isNearerThan(b); });
}

/// Each member is up to `reach` from the centre on each knob, and most are much closer.
std::vector<Setting> scatteredRound(const Problem& problem, const Setting& centre, double reach, Random& random) {
  std::vector<Setting> settings(kPopulation, centre);
  for (Setting& setting : settings) {
    const double width = reach * random.unit();
    for (std::size_t i = 0; i < setting.size(); ++i)
      setting[i] = problem.knobs()[i].moved(setting[i], random.between(-width, width));
  }
  return settings;
}

/// Toward one of the leaders, plus the difference between two other members.
Setting childOf(const Problem& problem, const Setting& parent, const std::vector<Attempt>& population, Random& random) {
  const Setting& leader = population[random.below(kLeaders)].setting;
  const Setting& first = population[random.below(kPopulation)].setting;
  const Setting& second = population[random.below(kPopulation)].setting;
  const double stride = random.between(0.4, 0.9);
  const double mixing = random.chance(0.7) ? 0.95 : 0.3;
  Setting child = parent;
  for (std::size_t i = 0; i < child.size(); ++i) {
    if (!random.chance(mixing)) continue;
    const Knob& knob = problem.knobs()[i];
    const double here = knob.positionOf(parent[i]);
    child[i] = knob.valueAt(
        here + stride * (knob.positionOf(leader[i]) - here + knob.positionOf(first[i]) - knob.positionOf(second[i])));
  }
  return child;
}

Attempt evolve(const Problem& problem, std::vector<Setting> founders, Random& random) {
  std::vector<Attempt> population = problem.attempt(std::move(founders));
  sortNearestFirst(population);
  double mark = population.front().misfit;
  for (int generation = 0, idle = 0;
       generation < kMostGenerations && idle < kMostIdleGenerations && !population.front().meetsAll; ++generation) {
    std::vector<Setting> settings;
    for (const Attempt& parent : population) settings.push_back(childOf(problem, parent.setting, population, random));
    std::vector<Attempt> children = problem.attempt(std::move(settings));
    for (std::size_t i = 0; i < kPopulation; ++i) {
      // A child that is as near takes over, so that the population drifts along a stair.
      if (!population[i].isNearerThan(children[i])) population[i] = std::move(children[i]);
    }
    sortNearestFirst(population);
    idle = population.front().misfit < 0.99 * mark ? 0 : idle + 1;
    if (idle == 0) mark = population.front().misfit;
  }
  return population.front();
}

}  // namespace

Attempt reach(const Problem& problem, Random& random) {
  Descent descent{std::vector<std::size_t>(problem.knobs().size()), problem.attempt(problem.home())};
  std::iota(descent.knobs.begin(), descent.knobs.end(), 0);
  descend(problem, {&descent, 1}, random);
  Attempt best = descent.best;
  for (const double width : {0.3, 1.5, 3.0, 6.0}) {
    if (best.meetsAll || problem.knobs().empty()) break;
    const Setting centre = width < 1 ? best.setting : problem.home();
    descent.best = evolve(problem, scatteredRound(problem, centre, width, random), random);
    descend(problem, {&descent, 1}, random);
    if (descent.best.isNearerThan(best)) best = descent.best;
  }
  return best;
}

}  // namespace locosim
