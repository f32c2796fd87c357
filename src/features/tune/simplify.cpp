// From any answer to one that changes few stats, a little, to round numbers.
#include <algorithm>

#include "features/tune/problem.hpp"

namespace locosim::tuning {
namespace {

/// How many sets of stats of one size are grown to the next.
constexpr std::size_t kBeamWidth = 6;

std::vector<Attempt> successesAmong(const std::vector<Descent>& descents) {
  std::vector<Attempt> successes;
  for (const Descent& descent : descents) {
    if (descent.best.meetsAll) successes.push_back(descent.best);
  }
  return successes;
}

bool movesUnmetTarget(const Problem& problem, std::size_t parameter, const Attempt& attempt) {
  for (std::size_t target = 0; target < attempt.readings.size(); ++target) {
    if (problem.moves(parameter, target) && !problem.gauges()[target].isMet(attempt.readings[target])) return true;
  }
  return false;
}

/// Each parent with one more parameter that could help it.
std::vector<Descent> grown(const Problem& problem, const std::vector<Descent>& parents) {
  std::vector<Descent> children;
  for (const Descent& parent : parents) {
    for (std::size_t parameter = 0; parameter < problem.parameters().size(); ++parameter) {
      std::vector<std::size_t> parameters = parent.parameters;
      const auto place = std::lower_bound(parameters.begin(), parameters.end(), parameter);
      if ((place != parameters.end() && *place == parameter) || !movesUnmetTarget(problem, parameter, parent.best))
        continue;
      parameters.insert(place, parameter);
      const auto isSameSet = [&](const Descent& other) { return other.parameters == parameters; };
      if (std::none_of(children.begin(), children.end(), isSameSet)) children.push_back({parameters, parent.best});
    }
  }
  return children;
}

/// Tries one stat, then two, and so on up to `most`.
std::vector<Attempt> buildUp(const Problem& problem, std::size_t most, Random& random) {
  std::vector<Descent> beam{{{}, problem.attempt(problem.home())}};
  for (std::size_t size = 1; size <= most && successesAmong(beam).empty(); ++size) {
    std::stable_sort(beam.begin(), beam.end(),
                     [](const Descent& a, const Descent& b) { return a.best.isNearerThan(b.best); });
    beam.resize(std::min(beam.size(), kBeamWidth));
    beam = grown(problem, beam);
    descend(problem, beam, random);
  }
  return successesAmong(beam);
}

/// Puts each changed stat back in turn, and lets the others make up for it.
std::vector<Attempt> withOneFewer(const Problem& problem, const Attempt& from, Random& random) {
  const std::vector<std::size_t> changed = problem.changedIn(from.setting);
  std::vector<Setting> starts;
  for (const std::size_t parameter : changed)
    starts.emplace_back(from.setting)[parameter] = problem.parameters()[parameter].home();
  std::vector<Descent> descents;
  for (Attempt& start : problem.attempt(starts))
    descents.push_back({problem.changedIn(start.setting), std::move(start)});
  descend(problem, descents, random);
  return successesAmong(descents);
}

constexpr std::array<double, 5> kDigits{2, 2.5, 3, 4, 5};

/// Such an answer is legal but absurd, so it is taken only if no other changes as few stats.
bool runsSlowerThanItWalks(const Stats& stats) {
  const Description& description = stats.description();
  return description.topSpeed && description.runTopSpeed &&
         stats[*description.runTopSpeed] < stats[*description.topSpeed];
}

/// Lower is better. Fewer stats always win, and hitting a value squarely is worth more than the change that it takes.
double costOf(const Problem& problem, const Attempt& attempt) {
  constexpr double kPerStat = 100;
  constexpr double kPerOffset = 3;
  double cost = runsSlowerThanItWalks(problem.statsAt(attempt.setting)) ? kPerStat / 10 : 0;
  for (const std::size_t parameter : problem.changedIn(attempt.setting))
    cost += kPerStat + problem.parameters()[parameter].costOf(attempt.setting[parameter]);
  for (std::size_t target = 0; target < attempt.readings.size(); ++target)
    cost += kPerOffset * problem.gauges()[target].offsetOf(attempt.readings[target]);
  return cost;
}

/// Round values at and near this one, and on the way home.
std::vector<float> choicesFor(const Parameter& parameter, float value) {
  std::vector<float> choices{parameter.home()};
  const auto add = [&](float near, double digits) {
    for (const float rounded : parameter.roundingsOf(near, digits)) {
      if (rounded != value && std::count(choices.begin(), choices.end(), rounded) == 0) choices.push_back(rounded);
    }
  };
  for (const double digits : kDigits) add(value, digits);
  for (const double step : {-0.04, 0.04}) add(parameter.moved(value, step), 2);
  const double wayHome = parameter.positionOf(parameter.home()) - parameter.positionOf(value);
  for (const double share : {0.2, 0.5}) add(parameter.moved(value, share * wayHome), 2);
  for (const double step : {0.004, 0.015}) add(parameter.moved(value, std::copysign(step, wayHome)), 3);
  return choices;
}

/// Each stat alone at each of its choices, and all at once at random, since one may need another to make room.
std::vector<Setting> neighboursOf(const Problem& problem, const Setting& setting, Random& random) {
  const std::vector<std::size_t> changed = problem.changedIn(setting);
  std::vector<Setting> neighbours;
  for (const std::size_t parameter : changed) {
    for (const float choice : choicesFor(problem.parameters()[parameter], setting[parameter]))
      neighbours.emplace_back(setting)[parameter] = choice;
  }
  for (std::size_t i = 0; changed.size() > 1 && (i < kWidestBatch / 4 || neighbours.size() % kWidestBatch != 0); ++i) {
    Setting& neighbour = neighbours.emplace_back(setting);
    for (const std::size_t index : changed) {
      const Parameter& parameter = problem.parameters()[index];
      const float shaken = i % 2 == 0 ? setting[index] : parameter.moved(setting[index], random.between(-0.02, 0.02));
      const std::vector<float> rounded = parameter.roundingsOf(shaken, kDigits[random.below(3)]);
      neighbour[index] = rounded[random.below(rounded.size())];
    }
  }
  return neighbours;
}

Attempt polish(const Problem& problem, const Attempt& origin, Random& random) {
  Attempt best = origin;
  double lowest = costOf(problem, best);
  for (bool improved = true; improved;) {
    improved = false;
    for (Attempt& attempt : problem.attempt(neighboursOf(problem, best.setting, random))) {
      if (!attempt.meetsAll) continue;
      if (const double cost = costOf(problem, attempt); cost < lowest - 1e-4) {
        best = std::move(attempt);
        lowest = cost;
        improved = true;
      }
    }
  }
  return best;
}

}  // namespace

std::vector<Attempt> withFewestChanges(const Problem& problem, const Attempt& known, Random& random) {
  const std::size_t most = std::min(problem.changedIn(known.setting).size(), problem.gauges().size() + 1);
  std::vector<Attempt> answers = buildUp(problem, most, random);
  if (answers.empty()) answers = {known};
  for (;;) {
    std::vector<Attempt> fewer = withOneFewer(problem, answers.front(), random);
    if (fewer.empty()) return answers;
    answers = std::move(fewer);
  }
}

Attempt smallestAndRoundest(const Problem& problem, std::vector<Attempt> answers, Random& random) {
  constexpr std::size_t kMostPolished = 2;
  const auto isCheaper = [&](const Attempt& a, const Attempt& b) { return costOf(problem, a) < costOf(problem, b); };
  std::stable_sort(answers.begin(), answers.end(), isCheaper);
  answers.resize(std::min(answers.size(), kMostPolished));
  for (Attempt& answer : answers) answer = polish(problem, answer, random);
  return *std::min_element(answers.begin(), answers.end(), isCheaper);
}

}  // namespace locosim::tuning
