// From any answer to one that leaves the rest of the feel alone, and changes few stats, a little, to round numbers.
#include <algorithm>

#include "features/tune/problem.hpp"

namespace locosim::tuning {
namespace {

/// How many sets of stats of one size are grown to the next: the nearest, and then the gentlest of the rest.
constexpr std::size_t kNearestGrown = 4;
constexpr std::size_t kGentlestGrown = 2;
/// Costs are natural logarithms, so one more stat is as bad as moving one more metric by 65%.
constexpr double kPerStat = 0.5;

/// The size of the changes, with their digits, and of any distance from a value that is asked for.
double roughnessOf(const Problem& problem, const Attempt& attempt) {
  constexpr double kPerOffset = 3;
  double cost = 0;
  for (const std::size_t parameter : problem.changedIn(attempt.setting))
    cost += problem.parameters()[parameter].costOf(attempt.setting[parameter]);
  for (std::size_t target = 0; target < attempt.readings.size(); ++target)
    cost += kPerOffset * problem.gauges()[target].offsetOf(attempt.readings[target]);
  return cost;
}

struct Judged {
  Descent descent;
  double cost;
};

/// Weighs what a setting does beside meeting the targets.
class Judge {
 public:
  Judge(const TuneRequest& request, const Baseline& baseline, const Problem& problem)
      : problem_(problem),
        meter_(baseline.meter),
        statsStateSpeeds_(request.base.description().topSpeed && request.base.description().runTopSpeed &&
                          std::ranges::none_of(problem.parameters(),
                                               [](const Parameter& one) { return one.stat()->is(trait::optional); })),
        speedsBefore_(speedsOf(request.base)) {
    const auto readingOf = [&](const Metric* metric) {
      const auto index = std::ranges::find(meter_.metrics(), metric) - meter_.metrics().begin();
      const bool isTarget = std::ranges::count(request.targets, metric, &Target::metric) > 0;
      return isTarget ? kNever : baseline.readings[static_cast<std::size_t>(index)].mean;
    };
    for (const Metric* speed : topSpeeds())
      speedWeights_.push_back(isNever(readingOf(speed)) ? 0 : weightInFeel(*speed));
    for (const Metric* metric : feelMetrics()) {
      // One that is never has nothing to disturb, and takes by far the longest to measure.
      if (isNever(readingOf(metric))) continue;
      metrics_.push_back(metric);
      before_.push_back(readingOf(metric));
    }
  }

  /// The cheapest first.
  [[nodiscard]] std::vector<Judged> ranked(std::vector<Descent> descents) const {
    constexpr double kPerRoughness = 0.25;
    constexpr double kAbsurd = 20;
    std::vector<Stats> presets;
    for (const Descent& descent : descents) presets.push_back(problem_.statsAt(descent.best.setting));
    const std::vector<RateSpan> after = meter_.ofCandidates(presets, metrics_);
    std::vector<Judged> judged;
    for (std::size_t i = 0; i < descents.size(); ++i) {
      const Attempt& attempt = descents[i].best;
      double cost = kPerStat * static_cast<double>(problem_.changedIn(attempt.setting).size()) +
                    kPerRoughness * roughnessOf(problem_, attempt);
      const Speeds speeds = speedsOf(presets[i]);
      if (runsAsFastAsItWalks(speedsBefore_) && !runsAsFastAsItWalks(speeds)) cost += kAbsurd;
      for (std::size_t gait = 0; gait < speeds.size(); ++gait)
        cost += speedWeights_[gait] * disturbance(speedsBefore_[gait], speeds[gait]);
      for (std::size_t metric = 0; metric < before_.size(); ++metric)
        cost += disturbance(before_[metric], after[i * before_.size() + metric].mean);
      judged.push_back({std::move(descents[i]), cost});
    }
    std::ranges::stable_sort(judged, {}, &Judged::cost);
    return judged;
  }

 private:
  /// The top speeds, walking and running.
  using Speeds = std::array<double, 2>;

  [[nodiscard]] Speeds speedsOf(const Stats& stats) const {
    const auto speed = [&](bool running) {
      return statsStateSpeeds_ ? topSpeedOf(stats, running, kDefaultFps) : speedReached(stats, running, kDefaultFps);
    };
    try {
      return {speed(false), speed(true)};
    } catch (const StepFailure&) {
      return {kNever, kNever};
    }
  }

  static bool runsAsFastAsItWalks(const Speeds& speeds) { return speeds[1] >= speeds[0]; }

  static double disturbance(double before, double after) {
    constexpr RatioScale kScale{0.02};
    constexpr double kLost = 3;
    if (before == after) return 0;
    return isNever(after) ? kLost : std::abs(kScale.positionOf(after) - kScale.positionOf(before));
  }

  const Problem& problem_;
  const SpanMeter& meter_;
  Metrics metrics_;  ///< The rest of the feel.
  std::vector<double> before_;
  /// So they need not be played, which takes longer than all the manoeuvres. An optional stat could overrule them.
  bool statsStateSpeeds_;
  Speeds speedsBefore_;
  std::vector<double> speedWeights_;
};

std::size_t missesOf(const Problem& problem, const Attempt& attempt) {
  std::size_t misses = 0;
  for (std::size_t target = 0; target < attempt.readings.size(); ++target)
    misses += problem.gauges()[target].isMet(attempt.readings[target]) ? 0U : 1U;
  return misses;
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
      if (std::ranges::none_of(children, isSameSet)) children.push_back({parameters, parent.best});
    }
  }
  return children;
}

/// The sets that are worth growing, of some that miss and that come cheapest first.
std::vector<Descent> mostPromising(const Problem& problem, std::vector<Descent> sets) {
  std::stable_sort(sets.begin(), sets.end(), [&](const Descent& a, const Descent& b) {
    return missesOf(problem, a.best) < missesOf(problem, b.best);
  });
  if (sets.size() <= kGentlestGrown) return sets;
  std::stable_sort(sets.begin() + kGentlestGrown, sets.end(),
                   [](const Descent& a, const Descent& b) { return a.best.isNearerThan(b.best); });
  sets.resize(std::min(sets.size(), kGentlestGrown + kNearestGrown));
  return sets;
}

/// Tries one stat, then two, and so on up to `most`. Once there is an answer it goes on only with sets that could still
/// be gentler, and only up to a stat for each target that was missed. The cheapest come first.
std::vector<Judged> buildUp(const Problem& problem, const Judge& judge, std::size_t most, Random& random) {
  constexpr std::size_t kMostJudged = 16;
  std::vector<Descent> beam{{{}, problem.attempt(problem.home())}};
  if (beam.front().best.meetsAll) return {{beam.front(), 0}};
  const std::size_t missed = missesOf(problem, beam.front().best);
  std::vector<Judged> answers;
  double cheapest = std::numeric_limits<double>::infinity();
  for (std::size_t size = 1; size <= (answers.empty() ? most : missed) && !beam.empty(); ++size) {
    std::vector<Descent> sets = grown(problem, beam);
    descend(problem, sets, random);
    std::stable_sort(sets.begin(), sets.end(),
                     [](const Descent& a, const Descent& b) { return a.best.isNearerThan(b.best); });
    const auto meets = [](const Descent& set) { return set.best.meetsAll; };
    const auto met = static_cast<std::size_t>(std::ranges::count_if(sets, meets));
    const bool isLast = size >= (answers.empty() && met == 0 ? most : missed);
    sets.resize(isLast ? met : std::min(sets.size(), std::max(met, kMostJudged)));
    beam.clear();
    const std::vector<Judged> judged = judge.ranked(std::move(sets));
    for (const auto& [set, cost] : judged) {
      if (!meets(set)) continue;
      answers.push_back({set, cost});
      cheapest = std::min(cheapest, cost);
    }
    for (const auto& [set, cost] : judged) {
      if (!meets(set) && cost + kPerStat < cheapest) beam.push_back(set);
    }
    beam = mostPromising(problem, std::move(beam));
  }
  std::ranges::stable_sort(answers, {}, &Judged::cost);
  return answers;
}

/// Puts each changed stat back in turn, and lets the others make up for it.
std::vector<Descent> withOneFewer(const Problem& problem, const Attempt& from, Random& random) {
  const std::vector<std::size_t> changed = problem.changedIn(from.setting);
  std::vector<Setting> starts;
  for (const std::size_t parameter : changed)
    starts.emplace_back(from.setting)[parameter] = problem.parameters()[parameter].home();
  std::vector<Descent> descents;
  for (Attempt& start : problem.attempt(starts))
    descents.push_back({problem.changedIn(start.setting), std::move(start)});
  descend(problem, descents, random);
  std::erase_if(descents, [](const Descent& descent) { return !descent.best.meetsAll; });
  return descents;
}

constexpr std::array<double, 5> kDigits{2, 2.5, 3, 4, 5};

/// Round values at and near this one, and on the way home.
std::vector<float> choicesFor(const Parameter& parameter, float value) {
  std::vector<float> choices{parameter.home()};
  const auto add = [&](float near, double digits) {
    for (const float rounded : parameter.roundingsOf(near, digits)) {
      if (rounded != value && std::ranges::count(choices, rounded) == 0) choices.push_back(rounded);
    }
  };
  for (const double digits : kDigits) add(value, digits);
  if (std::abs(value) < std::abs(parameter.home()) / 10) add(0, 2);
  for (const double step : {-0.04, 0.04}) add(parameter.moved(value, step), 2);
  const double wayHome = parameter.positionOf(parameter.home()) - parameter.positionOf(value);
  for (const double share : {0.2, 0.5}) add(parameter.moved(value, share * wayHome), 2);
  for (const double step : {0.004, 0.015}) add(parameter.moved(value, std::copysign(step, wayHome)), 3);
  return choices;
}

/// Each stat alone at each of its choices, and all at once at random, since one may need another to make room.
std::vector<Setting> neighboursOf(const Problem& problem, const Setting& setting,
                                  const std::vector<std::size_t>& changed, Random& random) {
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

/// Rounds these parameters and pulls them toward home, for as long as the targets hold.
Attempt polish(const Problem& problem, Attempt best, std::vector<std::size_t> parameters, Random& random) {
  const auto costOf = [&](const Attempt& attempt) {
    return std::pair(problem.changedIn(attempt.setting).size(), roughnessOf(problem, attempt));
  };
  auto lowest = costOf(best);
  for (bool improved = true; improved;) {
    improved = false;
    std::erase_if(parameters, [&](std::size_t i) { return best.setting[i] == problem.parameters()[i].home(); });
    for (Attempt& attempt : problem.attempt(neighboursOf(problem, best.setting, parameters, random))) {
      if (!attempt.meetsAll) continue;
      if (const auto cost = costOf(attempt); cost < std::pair(lowest.first, lowest.second - 1e-4)) {
        best = std::move(attempt);
        lowest = cost;
        improved = true;
      }
    }
  }
  return best;
}

}  // namespace

Attempt gentlestAnswer(const TuneRequest& request, const Baseline& baseline, const Problem& problem,
                       const Attempt& known, Random& random) {
  constexpr std::size_t kMostPolished = 2;
  const std::vector<std::size_t> changed = problem.changedIn(known.setting);
  if (request.targets.size() > kFewTargets && !playsInBatches(request.base)) {
    Attempt answer = known;
    for (const std::size_t parameter : changed) answer = polish(problem, answer, {parameter}, random);
    return answer;
  }
  const Judge judge(request, baseline, problem);
  std::vector<Judged> best = buildUp(problem, judge, std::min(changed.size(), problem.gauges().size() + 1), random);
  if (best.empty()) best = judge.ranked({{changed, known}});
  for (;;) {
    std::vector<Judged> fewer = judge.ranked(withOneFewer(problem, best.front().descent.best, random));
    const bool tooMany = problem.changedIn(best.front().descent.best.setting).size() > problem.gauges().size();
    if (fewer.empty() || (fewer.front().cost >= best.front().cost && !tooMany)) break;
    best = std::move(fewer);
  }
  std::vector<Descent> polished;
  for (const auto& [answer, cost] : std::span(best).first(std::min(best.size(), kMostPolished))) {
    if (cost > best.front().cost + kPerStat) break;
    polished.push_back({{}, polish(problem, answer.best, problem.changedIn(answer.best.setting), random)});
  }
  const bool areAlike = polished.front().best.setting == polished.back().best.setting;
  return areAlike ? polished.front().best : judge.ranked(std::move(polished)).front().descent.best;
}

}  // namespace locosim::tuning
