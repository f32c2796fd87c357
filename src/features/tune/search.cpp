// The search for any setting that meets the targets: a descent, and where that fails, differential evolution
// (DE/current-to-pbest/1) with restarts.
//
// A descent follows slopes, so it stalls on a plateau or at a cliff. Evolution needs none. It keeps a population of
// settings. Each member has a child, which is the member moved toward one of the best and by the difference between two
// others, and the child takes its place if it is as near to the targets.
#include <algorithm>
#include <numeric>

#include "features/tune/problem.hpp"

namespace locosim::tuning {
namespace {

/// How far the founders of each restart are scattered, as positions: factors of 1.35, 4.5, 20 and 400.
constexpr std::array kScatters{0.3, 1.5, 3.0, 6.0};
/// Fewer members have too few differences between them. The most is what one batch holds.
constexpr std::size_t kFewestMembers = 8;
/// The leaders are the best eighth.
constexpr std::size_t kMembersPerLeader = 8;
/// A population has converged once this many generations have not gained 1% between them.
constexpr std::size_t kMostIdleGenerations = 30;
constexpr double kGainOfGenerations = 0.99;
/// The method's F, drawn for each child from its usual range.
constexpr double kLeastStride = 0.4;
constexpr double kMostStride = 0.9;
/// The method's CR: the chance that a child takes each new value. It is high, since stats act together.
constexpr double kCrossover = 0.9;

/// Each is up to `scatter` from the preset on each parameter, and most are much closer.
std::vector<Setting> foundersOf(const Problem& problem, double scatter, Random& random) {
  std::vector<Setting> founders(std::clamp(problem.breadth(), kFewestMembers, kWidestBatch), problem.home());
  for (Setting& founder : founders) {
    const double width = scatter * random.unit();
    for (std::size_t i = 0; i < founder.size(); ++i)
      founder[i] = problem.parameters()[i].moved(founder[i], random.between(-width, width));
  }
  return founders;
}

/// One for each member. The nearest members come first.
std::vector<Setting> childrenOf(const Problem& problem, const std::vector<TriedSetting>& members, Random& random) {
  const std::vector<Parameter>& parameters = problem.parameters();
  std::vector<std::vector<double>> positions(members.size());
  for (std::size_t member = 0; member < members.size(); ++member) {
    for (std::size_t i = 0; i < parameters.size(); ++i)
      positions[member].push_back(parameters[i].positionOf(members[member].setting[i]));
  }
  std::vector<Setting> children;
  for (std::size_t member = 0; member < members.size(); ++member) {
    const std::vector<double>& here = positions[member];
    const std::vector<double>& leader = positions[random.below(members.size() / kMembersPerLeader)];
    const std::vector<double>& first = positions[random.below(members.size())];
    const std::vector<double>& second = positions[random.below(members.size())];
    const double stride = random.between(kLeastStride, kMostStride);
    Setting& child = children.emplace_back(members[member].setting);
    for (std::size_t i = 0; i < child.size(); ++i) {
      if (random.chance(kCrossover))
        child[i] = parameters[i].valueAt(here[i] + stride * (leader[i] - here[i] + first[i] - second[i]));
    }
  }
  return children;
}

/// The nearest member, once it meets the targets, the population has converged, or `budget` settings were tried.
TriedSetting differentialEvolution(const Problem& problem, std::vector<Setting> founders, std::size_t budget,
                                   Random& random) {
  std::vector<TriedSetting> members = problem.tryOut(std::move(founders));
  std::ranges::stable_sort(members, &TriedSetting::isNearerThan);
  double lossAtLastGain = members.front().loss;
  std::size_t idle = 0;
  for (std::size_t spent = members.size(); spent < budget; spent += members.size()) {
    if (members.front().meetsAll() || idle == kMostIdleGenerations) break;
    std::vector<TriedSetting> children = problem.tryOut(childrenOf(problem, members, random));
    for (std::size_t i = 0; i < members.size(); ++i) {
      // A tie goes to the child, so that the population drifts along a stair.
      if (!members[i].isNearerThan(children[i])) members[i] = std::move(children[i]);
    }
    std::ranges::stable_sort(members, &TriedSetting::isNearerThan);
    idle = members.front().loss < kGainOfGenerations * lossAtLastGain ? 0 : idle + 1;
    if (idle == 0) lossAtLastGain = members.front().loss;
  }
  return members.front();
}

}  // namespace

TriedSetting descendWithAll(const Problem& problem, Random& random) {
  Descent descent{std::vector<std::size_t>(problem.parameters().size()), problem.tryOut(problem.home())};
  std::iota(descent.parameters.begin(), descent.parameters.end(), 0);
  descend(problem, {&descent, 1}, random);
  return descent.best;
}

TriedSetting findFeasible(const Problem& problem, Random& random) {
  TriedSetting best = descendWithAll(problem, random);
  for (const double scatter : kScatters) {
    if (best.meetsAll() || problem.parameters().empty()) break;
    const TriedSetting evolved = differentialEvolution(problem, foundersOf(problem, scatter, random),
                                                       problem.budget() / kScatters.size(), random);
    if (evolved.isNearerThan(best)) best = evolved;
  }
  return best;
}

}  // namespace locosim::tuning
