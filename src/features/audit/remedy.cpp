// The search for changes to a preset that remove a fault.
#include <algorithm>
#include <map>

#include "base/maths.hpp"
#include "features/audit/audit.hpp"
#include "sim/measure/evaluator.hpp"
#include "sim/measure/leeway.hpp"

namespace locosim::auditing {
namespace {

/// No change multiplies or divides a stat by more than this.
constexpr double kLargestFactor = 10;
/// A change that does not remove a fault is a step towards it only if it leaves less than this share.
constexpr double kProgress = 0.9;
/// A change wrecks the feel if it multiplies or divides one metric by more than the first, or if the factors of all
/// multiply to more than the second. A metric that is lost counts as a factor of e.
constexpr double kWreckingFactor = 5;
constexpr double kWreckingProduct = 100;
constexpr double kFailed = std::numeric_limits<double>::infinity();

/// What a search can afford.
struct Effort {
  int rounds;
  int fullProbes;  ///< Of changes that seemed to be enough.
  std::size_t screensInRound;
  std::size_t probesInRound;  ///< For a check without a screen.
};

constexpr Effort kEffortInBatches{12, 12, 10'000, 10'000};
constexpr Effort kEffortAlone{3, 2, 40, 16};

template <class Work>
double unlessItFails(Work work) {
  try {
    return work();
  } catch (const StepFailure&) {
    return kFailed;
  }
}

/// Only a script can fail, and its presets come one at a time.
std::vector<double> screened(const FaultCheck& check, std::span<const Stats> presets, const Reading& witness) {
  if (presets.size() > 1) return check.screen(presets, witness);
  return {unlessItFails([&] { return check.screen(presets, witness).front(); })};
}

/// Those that the controller names; or else the defaults for a character that is stuck, and otherwise every stat.
std::vector<Lever> leversFor(const FaultCheck& check, const Stats& stats) {
  std::vector<Lever> levers = stats.description().levers;
  std::erase_if(levers, [&](const Lever& lever) { return lever.fault != check.name; });
  if (!levers.empty()) return levers;
  for (const StatId stat : stats.ids()) {
    if (!gameHas(stats, stat)) continue;
    if (check.probe == probeStuck) {
      levers.push_back({"", stat, Lever::Way::toValue, stat->defaultValue});
    } else if (isAmount(stat) && !isOfTheWorld(stat)) {
      levers.push_back({"", stat});
    } else if (!isNumeric(stat)) {
      for (const float value : otherValuesOf(stat, stats[stat]))
        levers.push_back({"", stat, Lever::Way::toValue, value});
    }
  }
  return levers;
}

struct Change {
  StatId stat;
  float value;
  double factor;  ///< By which a number changes; a rule counts as less than any, and a move switched off as more.
};

Stats changed(Stats stats, const Change& change) {
  stats[change.stat] = change.value;
  return stats;
}

void addRoundValues(const Lever& lever, const Stats& stats, std::vector<Change>& changes) {
  const std::vector<double> leads = playsInBatches(stats)
                                        ? std::vector<double>{10, 12, 15, 20, 25, 30, 40, 50, 60, 70, 80}
                                        : std::vector<double>{10, 20, 30, 50};
  const StatId stat = lever.stat;
  const float now = stats[stat];
  const float usual = nonZeroValue(stat, 0);
  const bool negative = usual < 0;
  const double from = std::fabs(now != 0 && (now < 0) == negative ? now : usual);
  const auto [lowest, highest] = searchRange(stat, stats, 2 * kLargestFactor);
  for (const double scale : {1e3, 1e2, 1e1, 1.0, 1e-1, 1e-2}) {
    for (const double digits : leads) {
      const double size = digits / scale;
      const auto value = static_cast<float>(negative ? -size : size);
      const double factor = std::max(size / from, from / size);
      const bool rightWay = lever.way == Lever::Way::either || (lever.way == Lever::Way::up) == (value > now);
      const bool legal = stat->bounds.contain(value) && value >= lowest && value <= highest;
      if (value != now && rightWay && legal && factor <= kLargestFactor) changes.push_back({stat, value, factor});
    }
  }
}

/// Whether the trace plays otherwise with the change, as it must if the change is to cure what it shows.
bool altersRun(const Stats& stats, const Change& change, const StepTrace& trace) {
  return unlessItFails([&] {
           std::vector<Frame> other;
           playWhile(changed(stats, change), trace, [&](const Frame& b) { return other.emplace_back(b).number > 0; });
           bool same = true;
           playWhile(stats, trace, [&](const Frame& a) {
             const Frame& b = other[a.number - 1];
             return same = a.velX == b.velX && a.velY == b.velY && a.velZ == b.velZ && a.facing == b.facing &&
                           a.state == b.state;
           });
           return same ? 0 : 1;
         }) == 1;
}

std::vector<Change> changesTo(const Stats& stats, const std::vector<Lever>& levers, const StepTrace& witness) {
  std::vector<Change> changes;
  for (const Lever& lever : levers) {
    std::vector<Change> some;
    if (lever.way != Lever::Way::toValue) {
      addRoundValues(lever, stats, some);
    } else if (lever.value != stats[lever.stat]) {
      some.push_back({lever.stat, lever.value, lever.stat->kind == StatKind::choice ? 1 : kLargestFactor + 1});
    }
    const bool isGuess = lever.fault.empty() && !some.empty();
    if (isGuess && !altersRun(stats, some.front(), witness) && !altersRun(stats, some.back(), witness)) continue;
    changes.insert(changes.end(), some.begin(), some.end());
  }
  return changes;
}

Metrics feelAndTopSpeeds() {
  Metrics metrics = feelMetrics();
  for (const Metric* speed : topSpeeds()) metrics.push_back(speed);
  return metrics;
}

/// How far changes move the feel of a preset.
class FeelGauge {
 public:
  FeelGauge(const Stats& original, double fps)
      : evaluator_({.metrics = all_, .fps = fps, .keptSeconds = kKeptForFewUses}, original) {
    const std::vector<double> values = evaluator_.evaluate({&original, 1}, all_, true);
    for (std::size_t i = 0; i < values.size(); ++i) {
      before_[all_[i]] = values[i];
      if (!isNever(values[i])) present_.push_back(all_[i]);
    }
  }

  /// Every metric that moved, the furthest first.
  [[nodiscard]] std::vector<FeelShift> allShiftsOf(const Stats& preset) const {
    return shiftsIn(all_, {&preset, 1}).front();
  }
  /// The same for each preset, without those that were never. They have nothing to lose, and take by far the longest to
  /// measure.
  [[nodiscard]] std::vector<std::vector<FeelShift>> shiftsOf(std::span<const Stats> presets) const {
    return shiftsIn(present_, presets);
  }

  /// The logarithm of its factor.
  static double sizeOf(const FeelShift& shift) {
    constexpr double kNearZero = 0.02;
    constexpr double kComesOrGoes = 2;
    if (isNever(shift.before + shift.after)) return kComesOrGoes;
    return std::fabs(naturalLog((std::fabs(shift.after) + kNearZero) / (std::fabs(shift.before) + kNearZero)));
  }

  static double costOf(const FeelShift& shift) { return weightInFeel(*shift.metric) * sizeOf(shift); }

  static bool wrecks(const std::vector<FeelShift>& shifts) {
    double total = 0;
    for (const FeelShift& shift : shifts) {
      total += isNever(shift.after) ? 1 : 0;
      if (isNever(shift.before + shift.after) || shift.before == 0) continue;
      if (sizeOf(shift) > naturalLog(kWreckingFactor)) return true;
      total += costOf(shift);
    }
    return total > naturalLog(kWreckingProduct);
  }

 private:
  [[nodiscard]] std::vector<std::vector<FeelShift>> shiftsIn(const Metrics& metrics,
                                                             std::span<const Stats> presets) const {
    const std::vector<double> after = evaluator_.evaluate(presets, metrics, true);
    std::vector<std::vector<FeelShift>> shifts(presets.size());
    for (std::size_t i = 0; i < after.size(); ++i) {
      const Metric* metric = metrics[i % metrics.size()];
      if (movedNoticeably(before_.at(metric), after[i]))
        shifts[i / metrics.size()].push_back({metric, before_.at(metric), after[i]});
    }
    for (std::vector<FeelShift>& some : shifts) std::ranges::stable_sort(some, std::greater(), sizeOf);
    return shifts;
  }

  Metrics all_ = feelAndTopSpeeds();
  Metrics present_;
  Evaluator evaluator_;
  std::map<const Metric*, double> before_;
};

class Search {
 public:
  Search(const FaultCheck& check, double threshold, const Stats& original, const ProbeSettings& settings)
      : check_(check),
        threshold_(threshold),
        original_(original),
        settings_(settings),
        inBatches_(playsInBatches(original)),
        effort_(inBatches_ ? kEffortInBatches : kEffortAlone),
        feel_(original, settings.fps),
        stuckAlready_(probeStuck(original, settings).size) {}

  Remedy run(const Reading& found) {
    witnesses_ = {found};
    std::optional<Stats> cured = descend(found.size);
    if (!cured) cured = pullAllLevers();
    if (!cured) return {std::nullopt, found.size, tried_};
    for (const StatId stat : original_.ids()) {
      Stats fewer = *cured;
      fewer[stat] = original_[stat];
      if (fewer != *cured && fewer != original_ && cures(fewer)) cured = fewer;
    }
    return {cured, curedSize_, tried_, feel_.allShiftsOf(*cured)};
  }

 private:
  /// A character that cannot move has few faults, but that is no remedy. Nor is another character.
  [[nodiscard]] bool harmless(const Stats& stats) const {
    return !wrecks(feel_.shiftsOf({&stats, 1}).front()) &&
           unlessItFails([&] { return probeStuck(stats, settings_).size; }) <= stuckAlready_;
  }

  /// To free a character that is stuck, any change of feel will do.
  [[nodiscard]] bool wrecks(const std::vector<FeelShift>& shifts) const {
    return check_.probe != probeStuck && FeelGauge::wrecks(shifts);
  }

  /// The size for each preset, as far as the witnesses show it. For one that is above `enough`, the rest are not asked.
  [[nodiscard]] std::vector<double> estimate(std::span<const Stats> presets, double enough) const {
    settings_.onProgress(0);
    if (check_.screen == nullptr) return {sizeFor(check_, presets.front(), settings_)};
    std::vector<double> sizes(presets.size());
    for (auto witness = witnesses_.rbegin(); witness != witnesses_.rend(); ++witness) {
      std::vector<Stats> hopeful;
      for (std::size_t i = 0; i < sizes.size(); ++i) {
        if (sizes[i] <= enough) hopeful.push_back(presets[i]);
      }
      if (hopeful.empty()) break;
      const std::vector<double> shown = screened(check_, hopeful, *witness);
      auto next = shown.begin();
      for (double& size : sizes) {
        if (size <= enough) size = std::max(size, *next++);
      }
    }
    return sizes;
  }

  bool cures(const Stats& stats) {
    if (check_.screen != nullptr && estimate({&stats, 1}, threshold_)[0] > threshold_) return false;
    const double size = sizeFor(check_, stats, settings_);
    if (size > threshold_ || !harmless(stats)) return false;
    curedSize_ = size;
    return true;
  }

  /// How far each of these changes would move the feel; infinite if it would wreck it.
  [[nodiscard]] std::vector<double> measuredCosts(const Stats& stats, std::span<const Change> changes) const {
    std::vector<Stats> presets;
    for (const Change& change : changes) presets.push_back(changed(stats, change));
    std::vector<double> costs;
    for (const std::vector<FeelShift>& shifts : feel_.shiftsOf(presets)) {
      double& cost = costs.emplace_back(wrecks(shifts) ? kFailed : 0);
      for (const FeelShift& shift : shifts) cost += FeelGauge::costOf(shift);
    }
    return costs;
  }

  /// A script is too slow for that, so each of its amounts is measured once, and taken to act as a power.
  std::vector<double> estimatedCosts(std::span<const Change> changes) {
    constexpr float kSample = 1.5;
    std::vector<double> costs;
    for (const Change& change : changes) {
      const bool scales = isAmount(change.stat) && original_[change.stat] != 0;
      const auto [lowest, highest] = searchRange(change.stat, original_, kSample);
      const float sample = std::clamp(original_[change.stat] * kSample, lowest, highest);
      const Change measured{change.stat,
                            !scales                     ? change.value
                            : isContinuous(change.stat) ? sample
                                                        : std::round(sample),
                            1};
      const auto [known, isNew] = sampled_.try_emplace({change.stat.index(), measured.value});
      if (isNew)
        known->second = std::min(measuredCosts(original_, {&measured, 1}).front(), naturalLog(kWreckingProduct));
      costs.push_back(known->second * (scales ? naturalLog(change.factor) / naturalLog(kSample) : 1));
    }
    return costs;
  }

  /// Each single change, those that move the feel least first.
  std::vector<Stats> trialsFrom(const Stats& stats) {
    constexpr double kPerFactor = 0.05;
    const std::vector<Change> changes = changesTo(stats, leversFor(check_, original_), witnesses_.back().trace);
    const std::vector<double> costs = inBatches_ ? measuredCosts(stats, changes) : estimatedCosts(changes);
    std::vector<std::pair<double, std::size_t>> order;
    for (std::size_t i = 0; i < changes.size(); ++i) {
      if (costs[i] != kFailed) order.emplace_back(costs[i] + kPerFactor * naturalLog(changes[i].factor), i);
    }
    tried_ += changes.size() - order.size();
    std::sort(order.begin(), order.end());
    order.resize(std::min(order.size(), check_.screen != nullptr ? effort_.screensInRound : effort_.probesInRound));
    std::vector<Stats> trials;
    trials.reserve(order.size());
    for (const auto& [cost, index] : order) trials.push_back(changed(stats, changes[index]));
    return trials;
  }

  /// The gentlest change that seems to remove the fault, or else the one that seems to shrink it most. Lowers
  /// `size` to what it seems to leave.
  std::optional<Stats> bestChange(const Stats& stats, double& size) {
    const std::vector<Stats> trials = trialsFrom(stats);
    const std::size_t stride = check_.screen != nullptr && inBatches_ ? kWidestBatch : 1;
    std::optional<Stats> best;
    double least = std::max(size * kProgress, threshold_);
    for (std::size_t first = 0; first < trials.size(); first += stride) {
      const auto batch = std::span<const Stats>(trials).subspan(first, std::min(stride, trials.size() - first));
      const std::vector<double> sizes = estimate(batch, least);
      for (std::size_t i = 0; i < batch.size(); ++i) {
        ++tried_;
        if ((sizes[i] >= least && sizes[i] > threshold_) || !harmless(batch[i])) continue;
        size = sizes[i];
        least = std::max(size * kProgress, threshold_);
        if (size <= threshold_) return batch[i];
        best = batch[i];
      }
    }
    return best;
  }

  /// One change at a time. Each trace that still shows the fault must be cured by the later changes too.
  std::optional<Stats> descend(double size) {
    std::optional<Stats> stats = original_;
    for (int round = 0; round < effort_.rounds && std::ssize(witnesses_) <= effort_.fullProbes; ++round) {
      stats = bestChange(*stats, size);
      if (!stats) break;
      if (size > threshold_ && check_.screen != nullptr) continue;
      size = unlessItFails([&] { return witnesses_.emplace_back(check_.probe(*stats, settings_)).size; });
      if (size == kFailed) break;
      curedSize_ = size;
      if (size <= threshold_) return stats;
    }
    return std::nullopt;
  }

  /// For a fault with two causes, where removing either alone changes nothing.
  std::optional<Stats> pullAllLevers() {
    Stats stats = original_;
    for (const Lever& lever : leversFor(check_, original_)) {
      if (lever.way == Lever::Way::toValue) stats[lever.stat] = lever.value;
    }
    return stats != original_ && cures(stats) ? std::optional(stats) : std::nullopt;
  }

  const FaultCheck& check_;
  double threshold_;
  const Stats& original_;
  const ProbeSettings& settings_;
  bool inBatches_;
  Effort effort_;
  FeelGauge feel_;
  double stuckAlready_;
  std::vector<Reading> witnesses_;
  std::map<std::pair<std::size_t, float>, double> sampled_;  ///< Costs, by stat and value.
  double curedSize_ = 0;
  std::size_t tried_ = 0;
};

}  // namespace

double sizeFor(const FaultCheck& check, const Stats& stats, const ProbeSettings& settings) {
  return unlessItFails([&] { return check.probe(stats, settings).size; });
}

Remedy findRemedy(const FaultCheck& check, double threshold, const Stats& stats, const Reading& found,
                  const ProbeSettings& settings) {
  return Search(check, threshold, stats, settings).run(found);
}

std::vector<StatId> rulesThatDecide(const FaultCheck& check, double threshold, const Stats& stats, const Reading& found,
                                    const ProbeSettings& settings, const std::vector<StatId>& rules) {
  std::vector<StatId> deciding;
  for (const StatId rule : rules) {
    const auto passesWith = [&](float value) {
      Stats other = stats;
      other[rule] = value;
      if (other == stats || (check.screen != nullptr && screened(check, {&other, 1}, found)[0] > threshold))
        return false;
      return sizeFor(check, other, settings) <= threshold;
    };
    const std::vector<float> values = isContinuous(rule)
                                          ? std::vector(rule->usualValues.begin(), rule->usualValues.end())
                                          : otherValuesOf(rule, stats[rule]);
    if (std::ranges::any_of(values, passesWith)) deciding.push_back(rule);
  }
  // Where a choice decides it, that a number such as a dead zone of 0 would hide it too is beside the point.
  if (!std::ranges::all_of(deciding, isContinuous)) std::erase_if(deciding, isContinuous);
  return deciding;
}

}  // namespace locosim::auditing
