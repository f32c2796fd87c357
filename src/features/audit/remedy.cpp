// The search for changes to a preset that remove a fault: greedy coordinate search, guided by counterexamples.
//
// A lever is a stat that may bear on the fault, and its ladder is the round values that it could take. Each round puts
// every rung in order of how far it moves the feel, and takes the first that seems to remove the fault, or else the one
// that shrinks it most. To probe for a fault can be costly, so a change is first screened against the witnesses: the
// traces that have shown the fault so far. One that passes is probed in full, and if the fault is still there, that
// trace is one more witness. Last, changes that turn out not to be needed are dropped.
#include <algorithm>

#include "base/maths.hpp"
#include "features/audit/audit.hpp"
#include "sim/measure/evaluator.hpp"
#include "sim/measure/leeway.hpp"

namespace locosim::auditing {
namespace {

/// No change multiplies or divides a stat by more than this.
constexpr double kLargestFactor = 10;
/// The leading digits of the rungs, the roundest first.
constexpr std::array<double, 11> kLeadingDigits{10, 20, 50, 30, 15, 70, 40, 25, 12, 60, 80};
/// A change that does not remove a fault is a step towards it only if it leaves less than this share.
constexpr double kProgress = 0.9;
/// A change wrecks the feel if it moves a metric by more than this share, other than one in which the fault lies.
constexpr double kWreckingShare = 1.0 / 3;
/// Of the logarithm of a stat's factor, against the feel's. It only decides between changes that feel alike.
constexpr double kPerFactor = 0.05;
/// The best rung to judge others by: far enough to cross a metric's stairs, and near enough to lose no move.
constexpr double kSampleFactor = 1.5;
constexpr double kFailed = std::numeric_limits<double>::infinity();

/// What a search can afford. All of it is in proportion to `screened`, which is 40 for a short script.
struct RemedyBudget {
  explicit RemedyBudget(const Cost& cost)
      : screened(static_cast<std::size_t>(cost.batchedPlaysIn(kSecondsInRound, kFramesPerChange, kLeast, kMost))) {}

  static constexpr double kSecondsInRound = 0.1;    // an audit has dozens of rounds
  static constexpr double kFramesPerChange = 4900;  // with its share of the feel metrics and the probes
  static constexpr double kLeast = 24;              // one round, of three short ladders
  static constexpr double kMost = 10'000;           // every rung of every stat

  std::size_t screened;                   ///< Changes in a round.
  std::size_t probed = screened * 2 / 5;  ///< The same, for a check that has no screen.
  std::size_t felt = screened / 8;        ///< Those whose feel is measured, though it is at least one of each ladder.
  std::size_t rungsInDecade = std::clamp<std::size_t>(screened / 10, 4, kLeadingDigits.size());
  std::size_t rounds = std::min<std::size_t>(screened / 13, 12);
  std::size_t witnesses = std::min<std::size_t>(screened / 20, 12);  ///< Each costs a full probe.
};

template <class Work>
double unlessItFails(Work work) {
  try {
    return work();
  } catch (const StepFailure&) {
    return kFailed;
  }
}

/// A preset with which the controller fails has the size kFailed.
std::vector<double> screened(const FaultCheck& check, std::span<const Stats> presets, const Reading& witness) {
  try {
    return check.screen(presets, witness);
  } catch (const StepFailure&) {
    if (presets.size() == 1) return {kFailed};
    std::vector<double> sizes;
    for (const Stats& preset : presets) sizes.push_back(screened(check, {&preset, 1}, witness).front());
    return sizes;
  }
}

// The changes that could be made.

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
  double disturbance = 0;  ///< How far the feel is then from the original's; kFailed if it is wrecked.
};

/// The changes of one lever, the smallest first.
using Ladder = std::vector<Change>;

Stats changed(Stats stats, const Change& change) {
  stats[change.stat] = change.value;
  return stats;
}

Ladder ladderOf(const Lever& lever, const Stats& stats, std::size_t rungsInDecade) {
  const StatId stat = lever.stat;
  const float now = stats[stat];
  if (lever.way == Lever::Way::toValue) {
    if (lever.value == now) return {};
    return {{stat, lever.value, stat->kind == StatKind::choice ? 1 : kLargestFactor + 1}};
  }
  const float usual = nonZeroValue(stat, 0);
  const bool negative = usual < 0;
  const double from = std::fabs(now != 0 && (now < 0) == negative ? now : usual);
  const auto [lowest, highest] = searchRange(stat, stats, 2 * kLargestFactor);
  Ladder ladder;
  for (const double scale : {1e3, 1e2, 1e1, 1.0, 1e-1, 1e-2}) {
    for (const double digits : std::span(kLeadingDigits).first(rungsInDecade)) {
      const double size = digits / scale;
      const auto value = static_cast<float>(negative ? -size : size);
      const double factor = std::max(size / from, from / size);
      const bool rightWay = lever.way == Lever::Way::either || (lever.way == Lever::Way::up) == (value > now);
      const bool legal = stat->bounds.contain(value) && value >= lowest && value <= highest;
      if (value != now && rightWay && legal && factor <= kLargestFactor) ladder.push_back({stat, value, factor});
    }
  }
  std::ranges::sort(ladder, {}, [](const Change& rung) { return std::pair(rung.factor, rung.value); });
  return ladder;
}

/// Whether the trace plays otherwise with the change, as it must if the change is to cure what it shows.
/// False if the controller refuses the change.
bool altersRun(const Stats& stats, const Change& change, const StepTrace& trace) try {
  const std::vector<Frame> other = framesOf(changed(stats, change), trace);
  bool same = true;
  playWhile(stats, trace, [&](const Frame& a) {
    const Frame& b = other[a.number - 1];
    return same =
               a.velX == b.velX && a.velY == b.velY && a.velZ == b.velZ && a.facing == b.facing && a.state == b.state;
  });
  return !same;
} catch (const Error&) {
  return false;
}

// What they do to the feel.

/// The metrics that moved.
using FeelShifts = std::vector<FeelShift>;

double totalDisturbance(const FeelShifts& shifts) {
  double total = 0;
  for (const FeelShift& shift : shifts) total += disturbance(*shift.metric, shift.before, shift.after);
  return total;
}

bool wrecksFeel(const FaultCheck& check, const FeelShifts& shifts) {
  return std::ranges::any_of(shifts, [&](const FeelShift& shift) {
    const auto isNamed = [&](std::string_view part) { return shift.metric->name.find(part) != std::string_view::npos; };
    const bool staysNear = std::fabs(shift.after - shift.before) <= kWreckingShare * std::fabs(shift.before);
    return !staysNear && std::ranges::none_of(check.ownMetrics, isNamed);
  });
}

/// Compares the feel of presets with the original's.
class FeelComparer {
 public:
  FeelComparer(const Stats& original, double fps)
      : evaluator_({.metrics = all_, .fps = fps, .keptSeconds = kKeptForFewUses}, original),
        before_(evaluator_.evaluate({&original, 1}, all_, false)) {
    for (std::size_t i = 0; i < all_.size(); ++i) {
      if (!isNever(before_[i])) present_.push_back(all_[i]);
    }
  }

  /// Every metric that moved, the furthest first.
  [[nodiscard]] FeelShifts allShiftsOf(const Stats& preset) const {
    FeelShifts shifts = shiftsIn(all_, {&preset, 1}).front();
    std::ranges::stable_sort(shifts, std::greater(),
                             [](const FeelShift& of) { return logRatioOf(of.before, of.after); });
    return shifts;
  }
  /// For each preset, without the metrics that were never. They have nothing to lose, and take the longest to measure.
  [[nodiscard]] std::vector<FeelShifts> shiftsOf(std::span<const Stats> presets) const {
    return shiftsIn(present_, presets);
  }

 private:
  [[nodiscard]] std::vector<FeelShifts> shiftsIn(const Metrics& metrics, std::span<const Stats> presets) const {
    const std::vector<double> after = evaluator_.evaluate(presets, metrics, true);
    std::vector<FeelShifts> shifts(presets.size());
    for (std::size_t i = 0; i < after.size(); ++i) {
      const Metric* metric = metrics[i % metrics.size()];
      const double before = before_[static_cast<std::size_t>(std::ranges::find(all_, metric) - all_.begin())];
      if (movedNoticeably(before, after[i])) shifts[i / metrics.size()].push_back({metric, before, after[i]});
    }
    return shifts;
  }

  Metrics all_ = feelAndTopSpeeds();
  Metrics present_;
  Evaluator evaluator_;
  std::vector<double> before_;  ///< Of all.
};

// The search.

class RemedySearch {
 public:
  RemedySearch(const AuditItem& item, const Stats& original, const ProbeSettings& settings)
      : check_(*item.check),
        threshold_(item.threshold),
        original_(original),
        settings_(settings),
        budget_(original.description().cost),
        levers_(leversFor(check_, original)),
        feel_(original, settings.fps),
        stuckAlready_(probeStuck(original, settings).size) {}

  Remedy run(const Reading& found) {
    witnesses_ = {found};
    std::optional<Patched> cured = changeOneAtATime({original_, found.size});
    if (!cured) cured = pullAllLevers();
    if (!cured) return {std::nullopt, found.size, tried_};
    for (const StatId stat : original_.ids()) {
      Stats fewer = cured->stats;
      fewer[stat] = original_[stat];
      if (fewer == cured->stats || fewer == original_) continue;
      if (const std::optional<Patched> simpler = asCure(fewer)) cured = simpler;
    }
    return {cured->stats, cured->size, tried_, feel_.allShiftsOf(cured->stats)};
  }

 private:
  /// A preset on the way, and the size of the fault that it leaves or seems to.
  struct Patched {
    Stats stats;
    double size;
  };

  std::optional<Patched> changeOneAtATime(Patched now) {
    for (std::size_t round = 0; round < budget_.rounds && witnesses_.size() <= budget_.witnesses; ++round) {
      const std::optional<Patched> next = bestChange(now);
      if (!next) break;
      now = *next;
      if (now.size > threshold_ && check_.screen != nullptr) continue;
      now.size = unlessItFails([&] { return witnesses_.emplace_back(check_.probe(now.stats, settings_)).size; });
      if (now.size == kFailed) break;
      if (now.size <= threshold_) return now;
    }
    return std::nullopt;
  }

  /// For a fault with two causes, where removing either alone changes nothing.
  [[nodiscard]] std::optional<Patched> pullAllLevers() const {
    Stats stats = original_;
    for (const Lever& lever : levers_) {
      if (lever.way == Lever::Way::toValue) stats[lever.stat] = lever.value;
    }
    return stats != original_ ? asCure(stats) : std::nullopt;
  }

  [[nodiscard]] std::optional<Patched> asCure(const Stats& stats) const {
    if (check_.screen != nullptr && apparentSizes({&stats, 1}, threshold_).front() > threshold_) return std::nullopt;
    const double size = sizeFor(check_, stats, settings_);
    return size <= threshold_ && isHarmless(stats) ? std::optional(Patched{stats, size}) : std::nullopt;
  }

  /// The gentlest change that seems to remove the fault, or else the one that seems to shrink it most.
  std::optional<Patched> bestChange(const Patched& from) {
    const std::vector<Stats> presets = gentlestFirst(from.stats);
    const std::size_t atOnce = check_.screen != nullptr ? presetsAtOnce(original_) : 1;
    std::optional<Patched> best;
    const auto worthTaking = [&] { return std::max(kProgress * (best ? best->size : from.size), threshold_); };
    for (std::size_t first = 0; first < presets.size(); first += atOnce) {
      const auto batch = std::span(presets).subspan(first, std::min(atOnce, presets.size() - first));
      const std::vector<double> sizes = apparentSizes(batch, worthTaking());
      for (std::size_t i = 0; i < batch.size(); ++i) {
        ++tried_;
        const bool cures = sizes[i] <= threshold_;
        if (!(cures || sizes[i] < worthTaking()) || !isHarmless(batch[i])) continue;
        best = {batch[i], sizes[i]};
        if (cures) return best;
      }
    }
    return best;
  }

  /// `stats` with each single change that does not wreck the feel, as many as the budget allows.
  std::vector<Stats> gentlestFirst(const Stats& stats) {
    std::vector<Change> changes = withDisturbances(stats, laddersFrom(stats));
    tried_ += std::erase_if(changes, [](const Change& change) { return change.disturbance == kFailed; });
    std::ranges::stable_sort(changes, {},
                             [](const Change& of) { return of.disturbance + kPerFactor * naturalLog(of.factor); });
    const std::size_t most = check_.screen != nullptr ? budget_.screened : budget_.probed;
    std::vector<Stats> presets;
    for (const Change& change : std::span(changes).first(std::min(changes.size(), most)))
      presets.push_back(changed(stats, change));
    return presets;
  }

  /// A lever that the controller does not name is a guess. It is left out unless an end of it alters the last witness.
  [[nodiscard]] std::vector<Ladder> laddersFrom(const Stats& stats) const {
    std::vector<Ladder> ladders;
    for (const Lever& lever : levers_) {
      Ladder ladder = ladderOf(lever, stats, budget_.rungsInDecade);
      if (ladder.empty()) continue;
      const auto [lowest, highest] = std::ranges::minmax(ladder, {}, &Change::value);
      const StepTrace& witness = witnesses_.back().trace;
      if (!lever.fault.empty() || altersRun(stats, lowest, witness) || altersRun(stats, highest, witness))
        ladders.push_back(std::move(ladder));
    }
    return ladders;
  }

  /// Every rung. The ladders are cut into as many stretches as the budget allows, down to single rungs. One rung of
  /// each stretch is measured, and the rest are scaled from it, since most metrics go as a power of a stat.
  [[nodiscard]] std::vector<Change> withDisturbances(const Stats& stats, const std::vector<Ladder>& ladders) const {
    std::vector<std::span<const Change>> stretches;
    for (const Ladder& ladder : ladders) {
      const std::size_t count = std::clamp<std::size_t>(budget_.felt / ladders.size(), 1, ladder.size());
      const auto startOf = [&](std::size_t i) { return ladder.data() + i * ladder.size() / count; };
      for (std::size_t i = 0; i < count; ++i) stretches.emplace_back(startOf(i), startOf(i + 1));
    }
    const auto sampleOf = [](std::span<const Change> stretch) {
      return std::ranges::min_element(stretch, {},
                                      [](const Change& of) { return std::abs(of.factor - kSampleFactor); });
    };
    std::vector<Stats> samples;
    for (const std::span<const Change> stretch : stretches) samples.push_back(changed(stats, *sampleOf(stretch)));
    const std::vector<FeelShifts> shifts = feel_.shiftsOf(samples);
    const double already = stats == original_ ? 0 : totalDisturbance(feel_.shiftsOf({&stats, 1}).front());
    std::vector<Change> changes;
    for (std::size_t i = 0; i < stretches.size(); ++i) {
      const Change& sample = *sampleOf(stretches[i]);
      const double measured = totalDisturbance(shifts[i]);
      for (const Change& rung : stretches[i]) {
        double& disturbance = changes.emplace_back(rung).disturbance;
        if (&rung == &sample) {
          disturbance = measured;
          if (wrecksFeel(check_, shifts[i])) disturbance = kFailed;
        } else {
          disturbance = already + (measured - already) * naturalLog(rung.factor) / naturalLog(sample.factor);
        }
      }
    }
    return changes;
  }

  /// The size for each preset, as far as the witnesses show it. For one that is above `enough`, the rest are not asked.
  /// A check without a screen takes one preset, and probes it.
  [[nodiscard]] std::vector<double> apparentSizes(std::span<const Stats> presets, double enough) const {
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

  /// A character that cannot move has few faults, but that is no remedy. Nor is another character.
  [[nodiscard]] bool isHarmless(const Stats& stats) const {
    return !wrecksFeel(check_, feel_.shiftsOf({&stats, 1}).front()) &&
           unlessItFails([&] { return probeStuck(stats, settings_).size; }) <= stuckAlready_;
  }

  const FaultCheck& check_;
  double threshold_;
  const Stats& original_;
  const ProbeSettings& settings_;
  RemedyBudget budget_;
  std::vector<Lever> levers_;
  FeelComparer feel_;
  double stuckAlready_;
  std::vector<Reading> witnesses_;
  std::size_t tried_ = 0;
};

}  // namespace

double sizeFor(const FaultCheck& check, const Stats& stats, const ProbeSettings& settings) {
  return unlessItFails([&] { return check.probe(stats, settings).size; });
}

Remedy findRemedy(const AuditItem& item, const Stats& stats, const Reading& found, const ProbeSettings& settings) {
  return RemedySearch(item, stats, settings).run(found);
}

std::vector<StatId> rulesThatDecide(const AuditItem& item, const Stats& stats, const Reading& found,
                                    const ProbeSettings& settings, const std::vector<StatId>& rules) {
  const FaultCheck& check = *item.check;
  std::vector<StatId> deciding;
  for (const StatId rule : rules) {
    const auto passesWith = [&](float value) {
      Stats other = stats;
      other[rule] = value;
      const auto showsFault = [&] { return screened(check, {&other, 1}, found)[0] > item.threshold; };
      if (other == stats || (check.screen != nullptr && showsFault())) return false;
      return sizeFor(check, other, settings) <= item.threshold;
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
