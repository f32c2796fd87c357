// Holds a saved run against another, or against a simulation as it would be saved.
#pragma once

#include "analysis/diff/comparison.hpp"
#include "io/diff_rules.hpp"
#include "io/run_writer.hpp"
#include "io/saved_run.hpp"

namespace locosim {

struct StatChange {
  StatId stat;
  float expected;
  float actual;
};

/// The cells in it are as diff_rules.hpp numbers them.
struct RunDiff {
  Comparison rows;
  std::vector<std::size_t> compared;
  Columns missingColumns;  ///< In the expected run alone.
  Columns extraColumns;
  std::vector<std::string> unknownColumns;  ///< Of either file. They are not compared.
  std::vector<StatChange> stats;            ///< If both presets are known. They explain a difference, but are not one.

  [[nodiscard]] bool same() const { return !rows.first && missingColumns.empty() && extraColumns.empty(); }
  [[nodiscard]] bool compares(std::string_view column) const;
};

// Each throws Error if a file is unreadable, or the rules leave nothing to compare.
RunDiff diffRuns(SavedRun& expected, SavedRun& actual, const DiffRules& rules);
RunDiff diffRuns(SavedRun& expected, FrameStream& simulated, const Stats& stats, const RunStyle& style,
                 const DiffRules& rules);

/// As a run's CSV has it.
std::string cellText(std::size_t cell, double value);

}  // namespace locosim
