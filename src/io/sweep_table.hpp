// The CSV that a sweep wrote, read back.
#pragma once

#include "analysis/outline/sweep_outline.hpp"
#include "io/files/source.hpp"

namespace locosim {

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

}  // namespace locosim
