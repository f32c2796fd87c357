// The CSV that a sweep wrote, read back. It does not say which controller was swept.
#pragma once

#include <memory>

#include "features/plot/sweep_outline.hpp"
#include "io/files/source.hpp"

namespace locosim::plotting {

class SweepTable {
 public:
  /// Nothing unless its header names a stat and a metric, and no time. Stats are those of `stats` if that fits the
  /// table, and are otherwise known only by their columns. Other columns are passed over. Throws Error.
  static std::optional<SweepTable> open(const Source& source, const Stats& stats);

  [[nodiscard]] const std::string& name() const { return source_.name(); }
  /// They last as long as the table.
  [[nodiscard]] const std::vector<Variable>& variables() const { return variables_; }
  [[nodiscard]] const Metrics& metrics() const { return metrics_; }
  /// Those of the preset that it was opened with.
  [[nodiscard]] const Units& units() const { return units_; }
  /// Whether they are all that preset's.
  [[nodiscard]] bool knowsItsStats() const { return seen_.empty(); }
  /// Where a variable or a metric is in a row. Throws Error, with a suggestion, if the table lacks it.
  [[nodiscard]] std::size_t indexOf(std::string_view name) const;
  /// Of this one of its metrics, whose name a script's stat may share.
  [[nodiscard]] std::size_t indexOf(const Metric& metric) const;
  /// Streams the rows. Throws Error.
  void visitRows(const SweepRowVisitor& visit) const;

  struct SeenStat;

 private:
  explicit SweepTable(Source source) : source_(std::move(source)) {}
  [[nodiscard]] std::vector<std::string_view> variableNames() const;

  Source source_;
  std::vector<std::shared_ptr<SeenStat>> seen_;
  std::vector<Variable> variables_;
  Metrics metrics_;
  Units units_;
  std::vector<std::size_t> columns_;  ///< Of the variables and then the metrics.
};

}  // namespace locosim::plotting
