#include "analysis/tune/rounding.hpp"

#include <algorithm>

namespace locosim {
namespace {

constexpr std::array<double, 5> kDigits{2, 2.5, 3, 4, 5};

/// Such an answer is legal but absurd, so it is taken only if no other changes as few stats.
bool runsSlowerThanItWalks(const Stats& stats) { return stats["runningTopSpeed"] < stats["topSpeed"]; }

/// Lower is better. Fewer stats always win, and hitting a value squarely is worth more than the change that it takes.
double costOf(const Problem& problem, const Attempt& attempt) {
  constexpr double kPerStat = 100;
  constexpr double kPerOffset = 3;
  double cost = runsSlowerThanItWalks(problem.statsAt(attempt.setting)) ? kPerStat / 10 : 0;
  for (const std::size_t knob : problem.changedIn(attempt.setting))
    cost += kPerStat + problem.knobs()[knob].costOf(attempt.setting[knob]);
  for (std::size_t target = 0; target < attempt.readings.size(); ++target)
    cost += kPerOffset * problem.gauges()[target].offsetOf(attempt.readings[target]);
  return cost;
}

/// Round values at and near this one, and on the way home.
std::vector<float> choicesFor(const Knob& knob, float value) {
  std::vector<float> choices{knob.home()};
  const auto add = [&](float near, double digits) {
    for (const float rounded : knob.roundingsOf(near, digits)) {
      if (rounded != value && std::count(choices.begin(), choices.end(), rounded) == 0) choices.push_back(rounded);
    }
  };
  for (const double digits : kDigits) add(value, digits);
  for (const double step : {-0.04, 0.04}) add(knob.moved(value, step), 2);
  const double wayHome = knob.positionOf(knob.home()) - knob.positionOf(value);
  for (const double share : {0.2, 0.5}) add(knob.moved(value, share * wayHome), 2);
  for (const double step : {0.004, 0.015}) add(knob.moved(value, std::copysign(step, wayHome)), 3);
  return choices;
}

/// Each stat alone at each of its choices, and all at once at random, since one may need another to make room.
std::vector<Setting> neighboursOf(const Problem& problem, const Setting& setting, Random& random) {
  const std::vector<std::size_t> changed = problem.changedIn(setting);
  std::vector<Setting> neighbours;
  for (const std::size_t knob : changed) {
    for (const float choice : choicesFor(problem.knobs()[knob], setting[knob]))
      neighbours.emplace_back(setting)[knob] = choice;
  }
  for (std::size_t i = 0; changed.size() > 1 && (i < kWidestBatch / 4 || neighbours.size() % kWidestBatch != 0); ++i) {
    Setting& neighbour = neighbours.emplace_back(setting);
    for (const std::size_t index : changed) {
      const Knob& knob = problem.knobs()[index];
      const float shaken = i % 2 == 0 ? setting[index] : knob.moved(setting[index], random.between(-0.02, 0.02));
      const std::vector<float> rounded = knob.roundingsOf(shaken, kDigits[random.below(3)]);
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

Attempt smallestAndRoundest(const Problem& problem, std::vector<Attempt> answers, Random& random) {
  constexpr std::size_t kMostPolished = 2;
  const auto isCheaper = [&](const Attempt& a, const Attempt& b) { return costOf(problem, a) < costOf(problem, b); };
  std::stable_sort(answers.begin(), answers.end(), isCheaper);
  answers.resize(std::min(answers.size(), kMostPolished));
  for (Attempt& answer : answers) answer = polish(problem, answer, random);
  return *std::min_element(answers.begin(), answers.end(), isCheaper);
}

}  // namespace locosim
