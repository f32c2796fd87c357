// The search for changes to a preset that remove a fault.
#include <algorithm>

#include "base/maths.hpp"
#include "features/audit/audit.hpp"
#include "sim/evaluator.hpp"

namespace locosim::auditing {
namespace {

/// No change multiplies or divides a stat by more than this.
constexpr double kLargestFactor = 10;
/// A change that does not remove a fault is a step towards it only if it leaves less than this share.
constexpr double kProgress = 0.9;
constexpr double kFailed = std::numeric_limits<double>::infinity();

/// What a search can afford.
struct Effort {
  int rounds;
  std::size_t screensInRound;
  std::size_t probesInRound;  ///< For a check without a screen.
};

constexpr Effort kEffortInBatches{12, 10'000, 10'000};
constexpr Effort kEffortAlone{3, 60, 16};

template <class Work>
double unlessItFails(Work work) {
  try {
    return work();
  } catch (const StepFailure&) {
    return kFailed;
  }
}

bool isAmount(StatId stat) {
  constexpr float kLargestCount = 20;
  return isContinuous(stat) || (isNumeric(stat) && std::abs(stat->defaultValue) > kLargestCount);
}

/// Those that the controller names; or else the defaults for a character that is stuck, and otherwise every stat.
std::vector<Lever> leversFor(const FaultCheck& check, const Stats& stats) {
  std::vector<Lever> levers = stats.description().levers;
  std::erase_if(levers, [&](const Lever& lever) { return lever.fault != check.name; });
  if (!levers.empty()) return levers;
  for (const StatId stat : stats.ids()) {
    const bool isOfTheWorld = stat->is(trait::rule) && !stat->is(trait::readsStick);
    if (check.probe == probeStuck) {
      levers.push_back({"", stat, Lever::Way::toValue, stat->defaultValue});
    } else if (isAmount(stat) && !isOfTheWorld) {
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
  Stats changed = stats;
  changed[change.stat] = change.value;
  return unlessItFails([&] {
           Stepper other(changed, trace.start);
           bool same = true;
           playWhile(stats, trace, [&](const Frame& a) {
             const Frame& b = other.step(a.input);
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

/// How far changes move the feel of a preset.
class FeelGauge {
 public:
  FeelGauge(const Stats& original, double fps)
      : metrics_(watched()),
        evaluator_({.metrics = metrics_, .fps = fps, .passesOverFailures = true}, original),
        before_(evaluator_.evaluate({&original, 1})) {}

  /// For each preset, the metrics that moved, the furthest first.
  [[nodiscard]] std::vector<std::vector<FeelShift>> shiftsOf(std::span<const Stats> presets) const {
    const std::vector<double> after = evaluator_.evaluate(presets);
    std::vector<std::vector<FeelShift>> shifts(presets.size());
    for (std::size_t i = 0; i < after.size(); ++i) {
      const std::size_t metric = i % metrics_.size();
      if (movedNoticeably(before_[metric], after[i]))
        shifts[i / metrics_.size()].push_back({metrics_[metric], before_[metric], after[i]});
    }
    for (std::vector<FeelShift>& some : shifts)
      std::stable_sort(some.begin(), some.end(),
                       [](const FeelShift& a, const FeelShift& b) { return sizeOf(a) > sizeOf(b); });
    return shifts;
  }

  /// The logarithm of its factor.
  static double sizeOf(const FeelShift& shift) {
    constexpr double kNearZero = 0.02;
    constexpr double kComesOrGoes = 2;
    if (isNever(shift.before + shift.after)) return kComesOrGoes;
    return std::fabs(naturalLog((std::fabs(shift.after) + kNearZero) / (std::fabs(shift.before) + kNearZero)));
  }

  static bool wrecks(const FeelShift& shift) {
    return !isNever(shift.before + shift.after) && shift.before != 0 && sizeOf(shift) > naturalLog(kWreckingFactor);
  }

 private:
  static Metrics watched() {
    Metrics metrics = feelMetrics();
    for (const char* name : {"top_speed", "run_top_speed"}) metrics.push_back(&metricNamed(name));
    return metrics;
  }

  Metrics metrics_;
  Evaluator evaluator_;
  std::vector<double> before_;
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
    witnesses_ = {found.trace};
    std::optional<Stats> cured = descend(found.size);
    if (!cured) cured = pullAllLevers();
    if (!cured) return {std::nullopt, found.size, tried_};
    for (const StatId stat : original_.ids()) {
      Stats fewer = *cured;
      fewer[stat] = original_[stat];
      if (fewer != *cured && fewer != original_ && cures(fewer)) cured = fewer;
    }
    return {cured, curedSize_, tried_, feel_.shiftsOf({&*cured, 1}).front()};
  }

 private:
  /// A character that cannot move has few faults, but that is no remedy.
  [[nodiscard]] bool harmless(const Stats& stats) const {
    return unlessItFails([&] { return probeStuck(stats, settings_).size; }) <= stuckAlready_;
  }

  /// To free a character that is stuck, any change of feel will do.
  [[nodiscard]] bool wrecks(const std::vector<FeelShift>& shifts) const {
    return check_.probe != probeStuck && std::any_of(shifts.begin(), shifts.end(), FeelGauge::wrecks);
  }

  [[nodiscard]] std::vector<double> estimate(std::span<const Stats> presets) const {
    settings_.onProgress(0);
    if (check_.screen == nullptr) return {sizeFor(check_, presets.front(), settings_)};
    if (inBatches_) return check_.screen(presets, witnesses_);
    return {unlessItFails([&] { return check_.screen(presets, witnesses_).front(); })};
  }

  bool cures(const Stats& stats) {
    if (check_.screen != nullptr && estimate({&stats, 1})[0] > threshold_) return false;
    const double size = sizeFor(check_, stats, settings_);
    if (size > threshold_ || !harmless(stats) || wrecks(feel_.shiftsOf({&stats, 1}).front())) return false;
    curedSize_ = size;
    return true;
  }

  /// Each single change that leaves the feel whole, those that move it least first.
  std::vector<Stats> trialsFrom(const Stats& stats) {
    constexpr double kPerFactor = 0.05;
    const std::vector<Change> changes = changesTo(stats, leversFor(check_, original_), witnesses_.back());
    std::vector<Stats> all;
    for (const Change& change : changes) all.emplace_back(stats)[change.stat] = change.value;
    const std::vector<std::vector<FeelShift>> shifts = feel_.shiftsOf(all);
    std::vector<std::pair<double, std::size_t>> order;
    for (std::size_t i = 0; i < all.size(); ++i) {
      double cost = kPerFactor * naturalLog(changes[i].factor);
      for (const FeelShift& shift : shifts[i]) cost += FeelGauge::sizeOf(shift);
      if (!wrecks(shifts[i])) order.emplace_back(cost, i);
    }
    tried_ += all.size() - order.size();
    std::sort(order.begin(), order.end());
    order.resize(std::min(order.size(), check_.screen != nullptr ? effort_.screensInRound : effort_.probesInRound));
    std::vector<Stats> trials;
    trials.reserve(order.size());
    for (const auto& [cost, index] : order) trials.push_back(all[index]);
    return trials;
  }

  /// The gentlest change that seems to remove the fault, or else the one that seems to shrink it most.
  std::optional<Stats> bestChange(const Stats& stats, double size) {
    const std::vector<Stats> trials = trialsFrom(stats);
    const std::size_t stride = check_.screen != nullptr && inBatches_ ? kWidestBatch : 1;
    std::optional<Stats> best;
    double least = std::max(size * kProgress, threshold_);
    for (std::size_t first = 0; first < trials.size(); first += stride) {
      const auto batch = std::span<const Stats>(trials).subspan(first, std::min(stride, trials.size() - first));
      const std::vector<double> sizes = estimate(batch);
      for (std::size_t i = 0; i < batch.size(); ++i) {
        ++tried_;
        if ((sizes[i] >= least && sizes[i] > threshold_) || !harmless(batch[i])) continue;
        if (sizes[i] <= threshold_) return batch[i];
        least = sizes[i];
        best = batch[i];
      }
    }
    return best;
  }

  /// One change at a time. Each trace that still shows the fault must be cured by the later changes too.
  std::optional<Stats> descend(double size) {
    std::optional<Stats> stats = original_;
    for (int round = 0; round < effort_.rounds && (stats = bestChange(*stats, size)); ++round) {
      size = unlessItFails([&] {
        Reading reading = check_.probe(*stats, settings_);
        witnesses_.push_back(std::move(reading.trace));
        return reading.size;
      });
      if (size == kFailed) break;
      if (size > threshold_ || (check_.screen != nullptr && estimate({&*stats, 1})[0] > threshold_)) continue;
      curedSize_ = size;
      return stats;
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
  std::vector<StepTrace> witnesses_;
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
      const auto screened = [&] { return check.screen({&other, 1}, {&found.trace, 1}).front(); };
      if (other == stats || (check.screen != nullptr && unlessItFails(screened) > threshold)) return false;
      return sizeFor(check, other, settings) <= threshold;
    };
    const std::vector<float> values = isContinuous(rule)
                                          ? std::vector(rule->usualValues.begin(), rule->usualValues.end())
                                          : otherValuesOf(rule, stats[rule]);
    if (std::any_of(values.begin(), values.end(), passesWith)) deciding.push_back(rule);
  }
  // Where a choice decides it, that a number such as a dead zone of 0 would hide it too is beside the point.
  if (!std::all_of(deciding.begin(), deciding.end(), isContinuous)) std::erase_if(deciding, isContinuous);
  return deciding;
}

}  // namespace locosim::auditing
