// Every metric. `list`, --metrics, targets, suites and the reference page all read this table.
#pragma once

#include <bit>
#include <cmath>
#include <span>
#include <string_view>
#include <vector>

#include "sim/measure/manoeuvre.hpp"
#include "sim/measure/totals.hpp"
#include "sim/play/run.hpp"

namespace locosim {

// A metric's value is a double that holds a float, a count, or kNever.
inline constexpr double kNever = std::numeric_limits<double>::quiet_NaN();
/// The controller lacks what the metric needs, such as a dash. Only text tells it from kNever.
inline constexpr double kDoesNotApply = std::bit_cast<double>(std::bit_cast<std::uint64_t>(kNever) | 1U);
/// There is no end to it, as to the speed of a fall with no cap. Only text tells this from kNever too.
inline constexpr double kUnlimited = std::bit_cast<double>(std::bit_cast<std::uint64_t>(kNever) | 2U);
/// True of all three.
inline bool isNever(double value) { return std::isnan(value); }
inline bool doesNotApply(double value) {
  return std::bit_cast<std::uint64_t>(value) == std::bit_cast<std::uint64_t>(kDoesNotApply);
}

inline bool isUnlimited(double value) {
  return std::bit_cast<std::uint64_t>(value) == std::bit_cast<std::uint64_t>(kUnlimited);
}
/// For a limit or an order, in which what is unlimited lies above every number.
inline double asCompared(double value) { return isUnlimited(value) ? std::numeric_limits<double>::infinity() : value; }

enum class MetricKind {
  amount,
  time,  ///< Whole frames, in seconds.
  count,
};

/// What a feel metric is read from.
struct Feel {
  const Stats& stats;
  double fps;
  const Outcome<float>& outcome;
};

struct Metric {
  std::string_view name;
  std::string_view unit;
  MetricKind kind = MetricKind::amount;
  std::string_view meaning;

  // A trace metric has these,
  double (*ofRun)(const Totals<float>&) = nullptr;
  bool TotalsNeeded::*need = nullptr;
  std::string_view columns = {};  ///< Those of a run that it is read from, between commas.
  // and a feel metric these. One that follows from the stats alone has no manoeuvre.
  double (*ofFeel)(const Feel&) = nullptr;
  std::optional<Manoeuvre> manoeuvre = {};

  [[nodiscard]] bool needsTrace() const { return ofRun != nullptr; }
};

using Metrics = std::vector<const Metric*>;

std::span<const Metric> metricTable();
/// The eleven that --summary and sweep give by default. The list is frozen.
Metrics traceMetrics();
Metrics feelMetrics();
/// What "all" stands for, which is those two lists and so is frozen too.
Metrics defaultMetrics();
/// The default feel metrics, then those that come only on request.
Metrics everyFeelMetric();
/// Null if there is none. Case and word separators do not matter.
const Metric* findMetric(std::string_view name);
/// Throws Error, with a suggestion, if there is none.
const Metric& metricNamed(std::string_view name);

/// To the microsecond, like the time column.
double secondsOfFrames(double frames, double fps);

void addFrame(Totals<float>& totals, const Frame& frame);
Totals<float> totalsOfRun(FrameStream& frames);

/// max / min - 1: 0 if all are equal, and kNever if some are never, or they are not all of one sign.
double spreadOf(std::span<const double> values);
/// Equal, or both never.
inline bool sameValue(double a, double b) { return a == b || (isNever(a) && isNever(b)); }

/// Whether a metric changed by more than rounding.
bool movedNoticeably(double before, double after);

}  // namespace locosim
