// The rows of a sweep as CSV or JSON Lines.
#pragma once

#include <string>

#include "sim/metrics.hpp"
#include "sim/sweep_rows.hpp"

namespace locosim {

class SweepFormatter {
 public:
  SweepFormatter(std::vector<Variable> variables, Metrics metrics, bool jsonLines, std::optional<int> decimals);

  /// Empty for JSON Lines.
  [[nodiscard]] std::string header() const;
  /// `row` holds the variables and then the metrics. Any values after those are left out.
  void appendRow(std::span<const double> row, std::string& text) const;

 private:
  std::vector<Variable> variables_;
  Metrics metrics_;
  bool jsonLines_;
  std::optional<int> decimals_;
  std::vector<std::string> names_;
  std::vector<std::string> leads_;  ///< What comes before each value.
};

}  // namespace locosim
