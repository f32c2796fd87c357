// From wanted metrics to stats.
#pragma once

#include "features/tune/problem.hpp"
#include "text/table.hpp"

namespace locosim::tuning {

struct MetricShift {
  const Metric* metric;
  RateSpan before;
  RateSpan after;

  [[nodiscard]] bool moved() const { return movedNoticeably(before.mean, after.mean); }
};

struct TargetResult {
  Target target;
  MetricShift change;
  bool met;
  bool inConflict = false;   ///< One of a set that cannot be met together, though it can without any one of them.
  bool isImmovable = false;  ///< It is in conflict, and no stat moves its metric, free or not.

  [[nodiscard]] bool applies() const { return !doesNotApply(change.after.mean); }
};

struct Tuning {
  bool met = false;
  Stats stats;  ///< The answer, or else the nearest result.
  std::vector<TargetResult> targets;
  std::vector<MetricShift> sideEffects;  ///< The rest of the feel, and of the trace's metrics, that moved.
  std::vector<StatId> heldBack;          ///< Those that move a missed target but were not free.
  std::vector<StatId> notInAsset;        ///< Those of them that the asset has no field for.
  bool missesOncePatched = false;        ///< The answer met the targets, but the patched files did not.
};

/// The same request gives the same answer, whatever its threads. Throws Error if a target needs a missing trace.
Tuning tune(const TuneRequest& request);

/// Measures the targets again, on the character as it was read back from patched files. Returns whether it meets them.
bool confirm(Tuning& tuning, TuneRequest request, const Stats& readBack);

/// Where the borrowed targets came from.
struct Lender {
  std::string name;
  Metrics withoutValue;  ///< Asked for, but it has none to lend.
  Metrics lacked = {};   ///< Not asked for by name, and the borrower lacks the move.
};

/// `base` is the preset that was tuned.
std::string tuningText(const Tuning& tuning, const Stats& base, const std::optional<Lender>& lender, Paint paint);
std::string tuningJson(const Tuning& tuning, const Stats& base, const std::optional<Lender>& lender);

}  // namespace locosim::tuning
