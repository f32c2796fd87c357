// From wanted metrics to stats.
#pragma once

#include "features/tune/problem.hpp"
#include "text/table.hpp"

namespace locosim::tuning {

struct MetricShift {
  const Metric* metric;
  RateSpan before;
  RateSpan after;
};

struct TargetResult {
  Target target;
  MetricShift change;
  bool met;
  bool inConflict = false;  ///< One of a set that cannot be met together, though it can without any one of them.
};

struct Tuning {
  bool met = false;
  Stats stats;  ///< The answer, or else the nearest result.
  std::vector<TargetResult> targets;
  std::vector<MetricShift> sideEffects;  ///< Every other metric that moved.
  std::vector<StatId> heldBack;          ///< Those that move a target in conflict but were not free.
};

/// The same request gives the same answer, whatever its threads. Throws Error if a target needs a missing trace.
Tuning tune(const TuneRequest& request);

/// `base` is the preset that was tuned.
std::string tuningText(const Tuning& tuning, const Stats& base, Paint paint);
std::string tuningJson(const Tuning& tuning, const Stats& base);

}  // namespace locosim::tuning
