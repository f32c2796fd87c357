// Every metric. `list`, --metrics, targets, suites and the reference page all read this table.
#pragma once

#include <cmath>
#include <span>
#include <string_view>
#include <vector>

#include "sim/manoeuvre.hpp"
#include "sim/run.hpp"
#include "sim/tally.hpp"

namespace locosim {

// A metric's value is a double that holds a float, a count, or kNever.
inline constexpr double kNever = std::numeric_limits<double>::quiet_NaN();
inline bool isNever(double value) { return std::isnan(value); }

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
  double (*ofRun)(const Tally<float>&) = nullptr;
  bool TallyNeeds::*need = nullptr;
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
/// Null if there is none. Case and word separators do not matter.
const Metric* findMetric(std::string_view name);
/// Throws Error, with a suggestion, if there is none.
const Metric& metricNamed(std::string_view name);

void addFrame(Tally<float>& tally, const Frame& frame);
Tally<float> tallyOf(FrameStream& frames);

/// max / min - 1: 0 if all are equal, and kNever if some are never, or they are not all of one sign.
double spreadOf(std::span<const double> values);
/// Equal, or both never.
inline bool sameValue(double a, double b) { return a == b || (isNever(a) && isNever(b)); }

}  // namespace locosim
