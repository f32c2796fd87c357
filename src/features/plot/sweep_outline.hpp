// As much of a sweep as a picture can show: its rows gathered into a bounded row or grid of cells.
#pragma once

#include <functional>

#include "io/stat_values.hpp"
#include "io/units.hpp"
#include "picture/scale.hpp"
#include "sim/measure/metrics.hpp"

namespace locosim::plotting {

struct SweepAxis {
  Variable variable;
  /// Rising. The values that it takes, or, if `binned`, the middles of equal bins.
  std::vector<double> values;
  bool binned = false;
};

/// One metric, over the rows that fall in one cell.
struct SweepCell : Interval {
  std::uint64_t count = 0;  ///< Of the rows in which it happened.
  std::uint64_t nevers = 0;
  double sum = 0;

  void add(double value);
  /// Never, if it did not happen.
  [[nodiscard]] double mean() const {
    return count == 0 ? kNever : low == high ? low : sum / static_cast<double>(count);
  }
  [[nodiscard]] bool hasRows() const { return count + nevers > 0; }
  [[nodiscard]] bool isAllNever() const { return hasRows() && count == 0; }
};

struct SweepOutline {
  std::string name;
  std::uint64_t rowCount = 0;
  std::vector<SweepAxis> axes;  ///< The variables that take several values; the first, if none does.
  std::vector<SweepAxis> fixed;
  std::vector<Metric> metrics;
  Units units;
  /// For each metric, with the first axis changing fastest. Empty if there are more than two axes.
  std::vector<std::vector<SweepCell>> cells;

  [[nodiscard]] bool isMap() const { return axes.size() == 2; }
  /// For the heading of a metric's panel.
  [[nodiscard]] std::string_view unitOf(const Metric& metric) const {
    return metric.unit.empty() && metric.kind == MetricKind::count ? "count" : units.name(metric.unit);
  }
};

/// A row holds the variables and then the metrics.
using SweepRowVisitor = std::function<void(std::span<const double>)>;

/// `visitRows` is called twice, and must give the same rows each time.
SweepOutline outlineOfSweep(const std::vector<Variable>& variables, const Metrics& metrics,
                            const std::function<void(const SweepRowVisitor&)>& visitRows);

}  // namespace locosim::plotting
