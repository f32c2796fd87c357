// The search for a gentle answer: subset selection, and then rounding by local search.
//
// A setting has a price: how far it moves the rest of the feel, plus something for each stat that it changes and for
// each digit. Forward selection looks for a cheap set of stats by a beam search: it runs a descent on each stat alone,
// then on the best sets grown by one stat, and so on. Where that finds nothing, findFeasible turns every stat at once.
// Backward elimination then drops any stat that the others can make up for. Last, the values are moved to round ones,
// for as long as the targets hold.
#include <algorithm>
#include <set>

#include "features/tune/problem.hpp"

namespace locosim::tuning {
namespace {

// Prices are natural logarithms of ratios, as `disturbance` is.

/// One more stat is as bad as moving one more metric by 65%.
constexpr double kPerStat = 0.5;
/// What a player feels counts for more than what a designer types.
constexpr double kPerRoughness = 0.25;
/// In roughness. A miss of the whole 1% tolerance is worth a little more than half a digit.
constexpr double kPerOffset = 3;
/// For a run that becomes slower than a walk: more than any sane answer costs.
constexpr double kAbsurd = 20;

/// The sets of one size that are grown to the next. More find little that is gentler.
constexpr std::size_t kWidestBeam = 6;
/// Of the sets that miss, only the nearest are priced, since that plays the whole feel.
constexpr std::size_t kMostPriced = 16;
/// A descent tries about this many settings for each of its parameters: two probes in each of three rounds.
constexpr std::size_t kTriesPerParameter = 6;
/// Significant digits to round to. 2.5 digits end in 0 or 5.
constexpr std::array<double, 5> kDigits{2, 2.5, 3, 4, 5};
/// As a position: about the gap between numbers of two digits.
constexpr double kNextRoundValue = 0.04;
/// Settings in which every changed stat is rounded at once, and how far they stray: two tolerances.
constexpr std::size_t kJointRoundings = 32;
constexpr double kJointShake = 0.02;
/// The second cheapest answer may round better than the first, which is worth trying where settings come cheap.
constexpr std::size_t kBreadthForRunnerUp = 16;

/// The size of the changes, with their digits. It is known without playing.
double sizeOfChanges(const Problem& problem, const Setting& setting) {
  double size = 0;
  for (std::size_t i = 0; i < setting.size(); ++i) size += problem.parameters()[i].costOf(setting[i]);
  return size;
}

/// That, and any distance from a value that is asked for.
double roughnessOf(const Problem& problem, const TriedSetting& tried) {
  double roughness = sizeOfChanges(problem, tried.setting);
  for (std::size_t target = 0; target < tried.readings.size(); ++target)
    roughness += kPerOffset * problem.gauges()[target].offsetOf(tried.readings[target]);
  return roughness;
}

struct PricedSet {
  Descent descent;
  double price;
};

/// Prices what settings do beside meeting the targets.
class Appraiser {
 public:
  Appraiser(const TuneRequest& request, const Untuned& untuned, const Problem& problem)
      : problem_(problem), base_(request.base), meter_(untuned.meter) {
    const Metrics speeds = topSpeeds();
    const Metrics feel = feelAndTopSpeeds();
    for (std::size_t i = 0; i < untuned.readings.size(); ++i) {
      const Metric* metric = meter_.metrics()[i];
      // One that is never has nothing to disturb, and takes by far the longest to measure.
      if (request.aimsAt(metric) || std::ranges::count(feel, metric) == 0 || isNever(untuned.readings[i].mean))
        continue;
      if (std::ranges::count(speeds, metric) > 0) {
        speeds_.push_back(metric);
      } else {
        played_.push_back(metric);
        before_.push_back(untuned.readings[i].mean);
      }
    }
  }

  /// The cheapest first.
  [[nodiscard]] std::vector<PricedSet> ranked(std::vector<Descent> descents) const {
    std::vector<Stats> presets;
    for (const Descent& descent : descents) presets.push_back(problem_.statsAt(descent.best.setting));
    const std::vector<RateSpan> after = meter_.ofCandidates(presets, played_);
    std::vector<PricedSet> sets;
    for (std::size_t i = 0; i < descents.size(); ++i) {
      const TriedSetting& tried = descents[i].best;
      double price = kPerStat * static_cast<double>(problem_.changedIn(tried.setting).size()) +
                     kPerRoughness * roughnessOf(problem_, tried) + priceOfSpeeds(presets[i]);
      for (std::size_t metric = 0; metric < played_.size(); ++metric)
        price += disturbance(*played_[metric], before_[metric], after[i * played_.size() + metric].mean);
      sets.push_back({std::move(descents[i]), price});
    }
    std::ranges::stable_sort(sets, {}, &PricedSet::price);
    return sets;
  }

 private:
  /// The top speeds are read from the stats where those state them, since to play them takes longer than all the rest.
  [[nodiscard]] double priceOfSpeeds(const Stats& stats) const try {
    double price =
        walksFasterThanItRuns(stats, stats.usualFps()) && !walksFasterThanItRuns(base_, base_.usualFps()) ? kAbsurd : 0;
    for (const Metric* speed : speeds_) {
      const bool running = speed->name == "run_top_speed";
      price += disturbance(*speed, topSpeedOf(base_, running, base_.usualFps()),
                           topSpeedOf(stats, running, stats.usualFps()));
    }
    return price;
  } catch (const StepFailure&) {
    return kAbsurd;
  }

  const Problem& problem_;
  const Stats& base_;
  const SpanMeter& meter_;
  Metrics speeds_;  ///< This and the next are the rest of the feel.
  Metrics played_;
  std::vector<double> before_;  ///< Of each that is played.
};

// Forward selection.

bool isMet(const Descent& set) { return set.best.meetsAll(); }

/// Each parent with one more parameter, which moves a target that it misses.
std::vector<Descent> grown(const Problem& problem, const std::vector<Descent>& parents) {
  std::vector<Descent> children;
  for (const Descent& parent : parents) {
    for (std::size_t added = 0; added < problem.parameters().size(); ++added) {
      const auto isMoved = [&](std::size_t target) { return problem.influence()[added][target]; };
      if (std::ranges::count(parent.parameters, added) > 0 || std::ranges::none_of(parent.best.missed, isMoved))
        continue;
      std::vector<std::size_t> set = parent.parameters;
      set.insert(std::ranges::lower_bound(set, added), added);
      if (std::ranges::count(children, set, &Descent::parameters) == 0) children.push_back({set, parent.best});
    }
  }
  return children;
}

/// The answers with up to `most` stats, the cheapest first. Once there is one, only sets that could still be cheaper
/// are grown, and only up to a stat for each target that the preset misses.
std::vector<PricedSet> selectForward(const Problem& problem, const Appraiser& appraiser, std::size_t most,
                                     Random& random) {
  const TriedSetting home = problem.tryOut(problem.home());
  if (home.meetsAll()) return {{{{}, home}, 0}};
  // A stat for each target is enough where the metrics are smooth, and the stairs may take one more.
  most = std::min(most, problem.gauges().size() + 1);
  if (most == 0) return {};
  // Growing one set to the full size tries each parameter at each size. Where even that is too much, the beam is empty,
  // and only single stats are tried.
  const std::size_t triesPerSet = problem.parameters().size() * kTriesPerParameter * most * (most + 1) / 2;
  const std::size_t width = std::min(problem.budget() / triesPerSet, kWidestBeam);
  std::vector<PricedSet> answers;
  std::vector<Descent> beam{{{}, home}};
  for (std::size_t size = 1; !beam.empty(); ++size) {
    std::vector<Descent> sets = grown(problem, beam);
    descend(problem, sets, random);
    std::ranges::stable_sort(sets, &TriedSetting::isNearerThan, &Descent::best);
    const auto met = static_cast<std::size_t>(std::ranges::count_if(sets, isMet));
    const bool isLast = width == 0 || size >= (answers.empty() && met == 0 ? most : home.missed.size());
    sets.resize(isLast ? met : std::clamp(std::min(kMostPriced, problem.breadth()), met, sets.size()));
    const std::vector<PricedSet> priced = appraiser.ranked(std::move(sets));
    std::ranges::copy_if(priced, std::back_inserter(answers), isMet, &PricedSet::descent);
    std::ranges::stable_sort(answers, {}, &PricedSet::price);
    beam.clear();
    for (const auto& [set, price] : priced) {
      if (!isMet(set) && (answers.empty() || price + kPerStat < answers.front().price)) beam.push_back(set);
    }
    // Those that miss the fewest targets, and of them the cheapest.
    std::ranges::stable_sort(beam, {}, [](const Descent& set) { return set.best.missed.size(); });
    beam.resize(std::min(beam.size(), width));
  }
  return answers;
}

// Backward elimination.

/// Puts each changed stat back in turn, and lets the others make up for it. Gives those that meet the targets.
std::vector<Descent> withOneFewer(const Problem& problem, const Setting& setting, Random& random) {
  std::vector<Setting> starts;
  for (const std::size_t parameter : problem.changedIn(setting))
    starts.emplace_back(setting)[parameter] = problem.parameters()[parameter].home();
  std::vector<Descent> descents;
  for (TriedSetting& start : problem.tryOut(starts))
    descents.push_back({problem.changedIn(start.setting), std::move(start)});
  descend(problem, descents, random);
  std::erase_if(descents, std::not_fn(isMet));
  return descents;
}

/// Drops stats from an answer, for as long as that makes it cheaper.
TriedSetting eliminateBackward(const Problem& problem, const Appraiser& appraiser, PricedSet answer, Random& random) {
  for (std::size_t spent = 0;;) {
    const TriedSetting& best = answer.descent.best;
    const std::size_t changed = problem.changedIn(best.setting).size();
    spent += changed * changed * kTriesPerParameter;
    if (changed <= 1 || spent > problem.budget()) return best;
    const std::vector<PricedSet> fewer = appraiser.ranked(withOneFewer(problem, best.setting, random));
    if (fewer.empty() || fewer.front().price >= answer.price) return best;
    answer = fewer.front();
  }
}

// Rounding.

/// The preset's own value, and round ones at and near this one.
std::vector<float> roundValuesNear(const Parameter& parameter, float value) {
  std::vector<float> values{parameter.home()};
  const auto add = [&](float near, double digits) {
    std::ranges::copy(parameter.roundingsOf(near, digits), std::back_inserter(values));
  };
  for (const double digits : kDigits) add(value, digits);
  for (const double step : {-kNextRoundValue, kNextRoundValue}) add(parameter.moved(value, step), 2);
  return values;
}

/// Each changed stat alone at each of its round values; and all at once at random, as one may need another to make
/// room.
std::vector<Setting> rounderNeighbours(const Problem& problem, const Setting& setting, Random& random) {
  const std::vector<std::size_t> changed = problem.changedIn(setting);
  std::vector<Setting> neighbours;
  for (const std::size_t parameter : changed) {
    for (const float value : roundValuesNear(problem.parameters()[parameter], setting[parameter]))
      neighbours.emplace_back(setting)[parameter] = value;
  }
  for (std::size_t i = 0; changed.size() > 1 && i < std::min(kJointRoundings, problem.breadth()); ++i) {
    Setting& neighbour = neighbours.emplace_back(setting);
    for (const std::size_t index : changed) {
      const Parameter& parameter = problem.parameters()[index];
      const float shaken = parameter.moved(setting[index], random.between(-kJointShake, kJointShake));
      const std::vector<float> rounded = parameter.roundingsOf(shaken, kDigits[random.below(3)]);  // up to 3 digits
      neighbour[index] = rounded[random.below(rounded.size())];
    }
  }
  return neighbours;
}

/// Moves to the neighbour with the fewest changes and the least roughness that meets the targets, until none is better.
/// The size of the changes is a lower bound on roughness, so most neighbours need not be played.
TriedSetting rounded(const Problem& problem, TriedSetting best, Random& random) {
  using Rank = std::pair<std::size_t, double>;
  const auto rankOf = [&](const TriedSetting& tried) {
    return Rank(problem.changedIn(tried.setting).size(), roughnessOf(problem, tried));
  };
  Rank lowest = rankOf(best);
  std::set<Setting> played{best.setting, problem.home()};
  for (Setting from; from != best.setting;) {
    from = best.setting;
    std::set<std::pair<Rank, Setting>> byBound;
    for (Setting& neighbour : rounderNeighbours(problem, from, random)) {
      const Rank bound(problem.changedIn(neighbour).size(), sizeOfChanges(problem, neighbour));
      if (bound < lowest) byBound.emplace(bound, std::move(neighbour));
    }
    for (auto next = byBound.begin(); next != byBound.end() && next->first < lowest;) {
      std::vector<Setting> batch;
      for (; next != byBound.end() && next->first < lowest && batch.size() < problem.breadth(); ++next) {
        if (played.insert(next->second).second) batch.push_back(next->second);
      }
      for (TriedSetting& tried : problem.tryOut(std::move(batch))) {
        if (!tried.meetsAll() || rankOf(tried) >= lowest) continue;
        lowest = rankOf(tried);
        best = std::move(tried);
      }
    }
  }
  return best;
}

}  // namespace

Stats gentlestAnswer(const TuneRequest& request, const Untuned& untuned, const std::optional<Stats>& known,
                     Random& random) {
  Problem problem(request);
  const Appraiser appraiser(request, untuned, problem);
  std::vector<PricedSet> answers;
  if (!known) answers = selectForward(problem, appraiser, problem.parameters().size(), random);
  if (answers.empty()) {
    const TriedSetting found = known ? problem.tryOut(problem.settingOf(*known)) : findFeasible(problem, random);
    const std::vector<std::size_t> changed = problem.changedIn(found.setting);
    problem.settleFor(found);  // so that a nearest result is as few and as round as an answer
    if (known || !found.meetsAll()) answers = selectForward(problem, appraiser, changed.size(), random);
    if (answers.empty()) answers = appraiser.ranked({{changed, problem.tryOut(found.setting)}});
  }
  TriedSetting best = rounded(problem, eliminateBackward(problem, appraiser, answers[0], random), random);
  if (problem.breadth() >= kBreadthForRunnerUp && answers.size() > 1 &&
      answers[1].price < answers[0].price + kPerStat) {
    const TriedSetting runnerUp = rounded(problem, answers[1].descent.best, random);
    best = appraiser.ranked({{{}, best}, {{}, runnerUp}}).front().descent.best;
  }
  return problem.statsAt(best.setting);
}

}  // namespace locosim::tuning
