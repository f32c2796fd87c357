#include "analysis/audit/remedy.hpp"

#include <algorithm>

#include "analysis/audit/probes.hpp"
#include "sim/kernels/kernel.hpp"

namespace locosim {
namespace {

/// No remedy multiplies or divides a stat by more than this.
constexpr double kLargestFactor = 10;
/// A larger dead zone leaves too little of the stick.
constexpr float kLargestFraction = 0.5F;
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
  const bool negative = stat->defaultValue < 0;
  const double from = std::fabs(now != 0 && (now < 0) == negative ? now : stat->defaultValue);
  for (const double scale : {1e3, 1e2, 1e1, 1.0, 1e-1, 1e-2}) {
    for (const double digits : {10, 12, 15, 20, 25, 30, 40, 50, 60, 70, 80}) {
      const double size = digits / scale;
      const auto value = static_cast<float>(negative ? -size : size);
      const double factor = std::max(size / from, from / size);
      const bool rightWay = lever.way == Lever::Way::either || (lever.way == Lever::Way::up) == (value > now);
      const bool legal = stat->kind != StatKind::fraction || value <= kLargestFraction;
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
    for (const StatId stat : kAllStats) {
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
    for (const Change& change : changesTo(stats, check_.levers)) trials.emplace_back(stats)[change.stat] = change.value;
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
    for (const Lever& lever : check_.levers) {
      if (lever.way == Lever::Way::toValue) stats[lever.stat] = lever.value;
    }
    return stats != original_ && cures(stats) ? std::optional(stats) : std::nullopt;
  }

  const FaultCheck& check_;
  double threshold_;
  const Stats& original_;
  const ProbeSettings& settings_;
  double stuckAlready_;
  std::vector<Script> witnesses_;
  double curedSize_ = 0;
  std::size_t tried_ = 0;
};

}  // namespace

Remedy findRemedy(const FaultCheck& check, double threshold, const Stats& stats, const Reading& found,
                  const ProbeSettings& settings) {
  return Search(check, threshold, stats, settings).run(found);
}

}  // namespace locosim
