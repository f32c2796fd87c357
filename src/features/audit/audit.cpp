#include "features/audit/audit.hpp"

#include <algorithm>

#include "base/parallel.hpp"
#include "base/words.hpp"
#include "features/audit/probes.hpp"
#include "locosim/error.hpp"
#include "sim/batch.hpp"

namespace locosim::auditing {
namespace {

std::vector<Lever> everyDefault(const Stats& stats) {
  std::vector<Lever> levers;
  for (const StatId stat : stats.ids()) levers.push_back({"", stat, Lever::Way::toValue, stat->defaultValue});
  return levers;
}

std::vector<Lever> everyStat(const Stats& stats) {
  std::vector<Lever> levers;
  for (const StatId stat : stats.ids()) {
    if (isContinuous(stat) && !stat->is(trait::rule)) levers.push_back({"", stat});
    for (const float value : isNumeric(stat) || !stats.description().levers.empty()
                                 ? std::vector<float>()
                                 : otherValuesOf(stat, stats[stat])) {
      levers.push_back({"", stat, Lever::Way::toValue, value});
    }
  }
  return levers;
}

std::vector<Lever> leversFor(const FaultCheck& check, const Stats& stats) {
  std::vector<Lever> levers = stats.description().levers;
  std::erase_if(levers, [&](const Lever& lever) { return lever.fault != check.name; });
  return levers.empty() ? check.usualLevers(stats) : levers;
}

/// No remedy multiplies or divides a stat by more than this.
constexpr double kLargestFactor = 10;
constexpr int kMostChangesInRemedy = 12;
/// A change that does not remove a fault is a step towards it only if it leaves less than this share.
constexpr double kProgress = 0.9;

struct Change {
  StatId stat;
  float value;
  double cost;  ///< The factor by which a number changes; a rule costs less than any, and a move switched off more.
};

void addRoundValues(const Lever& lever, float now, std::vector<Change>& changes) {
  const StatId stat = lever.stat;
  const float usual = nonZeroValue(stat, 0);
  const bool negative = usual < 0;
  const double from = std::fabs(now != 0 && (now < 0) == negative ? now : usual);
  for (const double scale : {1e3, 1e2, 1e1, 1.0, 1e-1, 1e-2}) {
    for (const double digits : {10, 12, 15, 20, 25, 30, 40, 50, 60, 70, 80}) {
      const double size = digits / scale;
      const auto value = static_cast<float>(negative ? -size : size);
      const double factor = std::max(size / from, from / size);
      const bool rightWay = lever.way == Lever::Way::either || (lever.way == Lever::Way::up) == (value > now);
      const bool legal = stat->bounds.contain(value) && value <= stat->mostSearched;
      if (value != now && rightWay && legal && factor <= kLargestFactor) changes.push_back({stat, value, factor});
    }
  }
}

/// The cheapest first.
std::vector<Change> changesTo(const Stats& stats, const std::vector<Lever>& levers) {
  std::vector<Change> changes;
  for (const Lever& lever : levers) {
    if (lever.way != Lever::Way::toValue) {
      addRoundValues(lever, stats[lever.stat], changes);
    } else if (lever.value != stats[lever.stat]) {
      changes.push_back({lever.stat, lever.value, lever.stat->kind == StatKind::choice ? 0 : kLargestFactor + 1});
    }
  }
  std::stable_sort(changes.begin(), changes.end(), [](const Change& a, const Change& b) { return a.cost < b.cost; });
  return changes;
}

class Search {
 public:
  Search(const FaultCheck& check, double threshold, const Stats& original, const ProbeSettings& settings)
      : check_(check),
        threshold_(threshold),
        original_(original),
        settings_(settings),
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
    return {cured, curedSize_, tried_};
  }

 private:
  /// A character that cannot move has few faults, but that is no remedy.
  [[nodiscard]] bool harmless(const Stats& stats) const { return probeStuck(stats, settings_).size <= stuckAlready_; }

  bool cures(const Stats& stats) {
    if (check_.screen != nullptr && check_.screen({&stats, 1}, witnesses_)[0] > threshold_) return false;
    const double size = check_.probe(stats, settings_).size;
    if (size > threshold_ || !harmless(stats)) return false;
    curedSize_ = size;
    return true;
  }

  /// The cheapest change that seems to remove the fault, or else the one that seems to shrink it most.
  std::optional<Stats> bestChange(const Stats& stats, double size) {
    std::vector<Stats> trials;
    for (const Change& change : changesTo(stats, leversFor(check_, original_)))
      trials.emplace_back(stats)[change.stat] = change.value;
    const std::size_t stride = check_.screen != nullptr ? kWidestBatch : 1;
    std::optional<Stats> best;
    double least = std::max(size * kProgress, threshold_);
    for (std::size_t first = 0; first < trials.size(); first += stride) {
      const auto batch = std::span<const Stats>(trials).subspan(first, std::min(stride, trials.size() - first));
      const std::vector<double> sizes = check_.screen != nullptr
                                            ? check_.screen(batch, witnesses_)
                                            : std::vector<double>{check_.probe(batch[0], settings_).size};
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
    for (int round = 0; round < kMostChangesInRemedy && (stats = bestChange(*stats, size)); ++round) {
      Reading reading = check_.probe(*stats, settings_);
      size = reading.size;
      witnesses_.push_back(std::move(reading.trace));
      if (size <= threshold_ && cures(*stats)) return stats;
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
  double stuckAlready_;
  std::vector<StepTrace> witnesses_;
  double curedSize_ = 0;
  std::size_t tried_ = 0;
};

}  // namespace

const std::vector<FaultCheck>& faultChecks() {
  using enum Severity;
  // clang-format off
  static const std::vector<FaultCheck> checks{
    {"stuck", high, "situations", 0, "Situations in which the character does not move, stop or land within 30 s",
     probeStuck, everyDefault},
    {"overspeed", high, "m/s", 0.05, "Speed above the walking top speed, 2 s after run is let go", probeOverspeed,
     everyStat},
    {"stick-skew", high, "deg", 1, "Largest difference in direction between a push and its mirror image",
     probeStickSkew, everyStat},
    {"speed-exploit", medium, "%", 2, "Gain over running straight, of the fastest inputs found", probeSpeedExploit,
     everyStat, screenSpeedExploit},
    {"frame-rate", medium, "%", 5, "Largest spread of a feel metric from 30 to 240 fps", probeFrameRate,
     everyStat, screenFrameRate},
    {"snapback", medium, "%", 0, "Share of stick releases that end in a brake or a turn", probeSnapback,
     everyStat},
    {"brake-cliff", low, "m/s", 1, "Speed lost by turning 3 degrees further", probeBrakeCliff,
     everyStat},
    {"state-flicker", low, "1/s", 2, "Returns a second to a state left within 0.25 s, under a noisy stick",
     probeStateFlicker,
     everyStat},
  };
  // clang-format on
  return checks;
}

const FaultCheck& faultCheckNamed(std::string_view name) {
  const std::vector<std::string_view> names = namesIn(faultChecks());
  if (const std::optional<std::size_t> index = findName(names, name)) return faultChecks()[*index];
  throw Error(unknownName("finding", name, names));
}

Remedy findRemedy(const FaultCheck& check, double threshold, const Stats& stats, const Reading& found,
                  const ProbeSettings& settings) {
  return Search(check, threshold, stats, settings).run(found);
}

std::vector<AuditResult> audit(const Stats& stats, const std::vector<AuditItem>& items, const ProbeSettings& settings,
                               unsigned threads) {
  std::vector<AuditResult> results(items.size());
  const auto forEachItem = [&](const auto& work) {
    runInOrder(items.size(), threads, [&](std::uint64_t index) -> Finish {
      work(items[index], results[index]);
      return [] {};
    });
  };
  forEachItem([&](const AuditItem& item, AuditResult& result) {
    result = {item, item.check->probe(stats, settings), Standing::passed};
    if (result.reading.size <= item.threshold) return;
    result.standing = item.allowed ? Standing::allowed : Standing::found;
    result.remedy = findRemedy(*item.check, item.threshold, stats, result.reading, settings);
  });
  forEachItem([&](const AuditItem&, AuditResult& result) {
    if (!result.remedy.stats) return;
    for (const AuditResult& other : results) {
      const AuditItem& item = other.item;
      if (other.standing == Standing::passed && item.check->probe(*result.remedy.stats, settings).size > item.threshold)
        result.brings.push_back(item.check);
    }
  });
  return results;
}

}  // namespace locosim::auditing
