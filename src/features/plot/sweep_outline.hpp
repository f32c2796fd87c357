// As much of a sweep as a picture can show: its CSV, gathered into a bounded row or grid of cells.
#pragma once

#include <functional>

#include "io/files/source.hpp"
#include "io/stat_values.hpp"
#include "sim/metrics.hpp"

namespace locosim::plotting {

// As much of a sweep as a picture can show: its rows gathered into a bounded row or grid of cells.

struct SweepAxis {
  Variable variable;
  /// Rising. The values that it takes, or, if `binned`, the middles of equal bins.
  std::vector<double> values;
  bool binned = false;
};

/// One metric, over the rows that fall in one cell.
struct SweepCell {
  std::uint64_t count = 0;  ///< Of the rows in which it happened.
  std::uint64_t nevers = 0;
  double low = 0;
  double high = 0;
  double sum = 0;

  void add(double value);
  [[nodiscard]] double mean() const { return low == high ? low : sum / static_cast<double>(count); }
};

struct SweepOutline {
  std::uint64_t rowCount = 0;
  std::vector<SweepAxis> axes;  ///< The variables that take several values; the first, if none does.
  std::vector<SweepAxis> fixed;
  Metrics metrics;
  /// For each metric, with the first axis changing fastest. Empty if there are more than two axes.
  std::vector<std::vector<SweepCell>> cells;
};

/// A row holds the variables and then the metrics.
using SweepRowVisitor = std::function<void(std::span<const double>)>;

/// `visitRows` is called twice, and must give the same rows each time.
SweepOutline outlineOfSweep(const std::vector<Variable>& variables, const Metrics& metrics,
                            const std::function<void(const SweepRowVisitor&)>& visitRows);

// The CSV that a sweep wrote, read back.

class SweepTable {
 public:
  /// Nothing unless its header names a stat and a metric, and no time. Other columns are passed over. Throws Error.
  static std::optional<SweepTable> open(const Source& source);

  [[nodiscard]] const std::string& name() const { return source_.name(); }
  [[nodiscard]] const std::vector<Variable>& variables() const { return variables_; }
  [[nodiscard]] const Metrics& metrics() const { return metrics_; }
  /// Where a variable or a metric is in a row. Throws Error, with a suggestion, if the table lacks it.
  [[nodiscard]] std::size_t indexOf(std::string_view name) const;
  /// Streams the rows. Throws Error.
  void visitRows(const SweepRowVisitor& visit) const;

 private:
  explicit SweepTable(Source source) : source_(std::move(source)) {}

  Source source_;
  std::vector<Variable> variables_;
  Metrics metrics_;
  std::vector<std::size_t> columns_;  ///< Of the variables and then the metrics.
};

}  // namespace locosim::plotting
