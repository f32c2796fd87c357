// Holds a saved run against another, or against a simulation as it would be saved.
#pragma once

#include <map>
#include <optional>
#include <set>

#include "base/intervals.hpp"
#include "features/regression/comparison.hpp"
#include "io/frames/frame_rows.hpp"
#include "io/frames/run_writer.hpp"
#include "io/json/writer.hpp"
#include "sim/measure/columns.hpp"
#include "text/table.hpp"

namespace locosim::regression {

// What counts as a difference between two runs, by column name, as `diff` and suites state it.

// A diff knows a column by its index in columnTable(). One more follows those: the entry in JSON's "transitions".

std::size_t cellOf(const Column& column);
std::size_t reasonCell();
std::string_view cellName(std::size_t cell);
Scale scaleOf(std::size_t cell);
/// As a run's CSV has it.
std::string cellText(std::size_t cell, double value);

/// An amount for each column, with one for the rest.
class PerColumn {
 public:
  /// `column` is "*" for the rest. Throws Error if it is unknown, holds no amounts, or is set already.
  void set(std::string_view column, double amount);
  [[nodiscard]] double of(std::size_t cell) const;

 private:
  std::optional<double> rest_;
  std::map<std::size_t, double> named_;
};

inline constexpr Bounds kToleranceBounds = kNotNegative;

/// Exact unless changed.
struct DiffRules {
  PerColumn absolute;
  PerColumn relative;
  std::set<std::size_t> ignored;

  /// Throws Error if there is no such column. A transition takes its reason with it.
  void ignore(std::string_view column);
};

struct StatChange {
  StatId stat;
  float expected;
  float actual;
};

/// The cells in it are as cellOf numbers them.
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

/// Its rows, just as they are written. Throws Error unless it holds some column of a run.
FrameRows openSavedRun(const Source& source);
/// What is read back from a value that was saved with these decimals, or else exactly.
double valueAsSaved(ColumnKind kind, double value, std::optional<int> decimals);

// Each throws Error if a file is unreadable, or the rules leave nothing to compare.
RunDiff diffRuns(FrameRows& expected, FrameRows& actual, const DiffRules& rules);
RunDiff diffRuns(FrameRows& expected, FrameStream& simulated, const Stats& stats, const RunStyle& style,
                 const DiffRules& rules);

// What `locosim diff` prints, and `locosim check` for each golden.

/// One line with no full stop, such as "first difference at frame 84 (1.4 s): speed is 5.25, expected 5.3".
std::string diffHeadline(const RunDiff& diff);
/// The lines and tables that explain the headline. Empty for identical runs.
std::string diffDetails(const RunDiff& diff, Paint paint);
std::string diffText(const RunDiff& diff, Paint paint);
std::string diffJson(const RunDiff& diff);
std::string diffMarkdown(const RunDiff& diff);

/// Adds two values that are JSON already to the object that is open.
JsonWriter& writeBothValues(JsonWriter& json, const std::string& expected, const std::string& actual);
/// Writes an object.
JsonWriter& writeDiff(JsonWriter& json, const RunDiff& diff);

}  // namespace locosim::regression
