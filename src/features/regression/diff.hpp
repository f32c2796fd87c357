// Holds a saved run against another, or against a simulation as it would be saved, in one pass and in constant memory.
#pragma once

#include <map>
#include <optional>
#include <set>

#include "base/intervals.hpp"
#include "features/regression/transitions.hpp"
#include "io/frames/frame_rows.hpp"
#include "io/frames/run_writer.hpp"
#include "io/stat_values.hpp"
#include "sim/measure/columns.hpp"
#include "text/table.hpp"

namespace locosim::regression {

// What counts as a difference between two runs, by column name, as `diff` and suites state it.

/// An amount for each column, with one for the rest.
class PerColumn {
 public:
  /// `column` is "*" for the rest. Throws Error if it is unknown, holds no amounts, or is set already.
  void set(std::string_view column, double amount);
  [[nodiscard]] double of(const Column& column) const;

 private:
  std::optional<double> rest_;
  std::map<const Column*, double> named_;
};

inline constexpr Bounds kToleranceBounds = kNotNegative;

/// Exact unless changed.
struct DiffRules {
  PerColumn absolute;
  PerColumn relative;
  std::set<const Column*> ignored;

  /// Throws Error if there is no such column. A transition takes its reason with it.
  void ignore(std::string_view column);
};

// What a diff finds.

/// A stat or another named value on both sides, as the reports write it.
struct Change {
  struct Side {
    std::string text;
    std::string json = "null";
  };
  std::string name;
  Side expected;
  Side actual;
  std::string remark = {};  ///< Such as its unit.
};

inline Change::Side sideOf(const Stats& stats, StatId stat) {
  return {statText(stat, stats[stat]), statJson(stat, stats[stat])};
}

struct FrameCount {
  std::uint64_t count = 0;
  std::uint64_t first = 0;
  std::uint64_t last = 0;

  void add(std::uint64_t frame) {
    if (count++ == 0) first = frame;
    last = frame;
  }
};

/// Where a column is furthest off, which may be within its tolerance.
struct ColumnGap {
  const Column* column;
  FrameCount beyondTolerance = {};
  double gap = 0;
  std::uint64_t frame = 0;
  double expected = 0;
  double actual = 0;
};

/// A value for each of RunDiff::compared, or none in a run that lacks the frame.
using Cells = std::vector<double>;

struct RowPair {
  std::uint64_t frame = 0;
  Cells expected;
  Cells actual;
};

struct FirstDifference {
  std::vector<RowPair> context;    ///< Its own row, and a few on each side.
  std::size_t at = 0;              ///< Among those.
  std::vector<std::size_t> cells;  ///< Those beyond their tolerance; none if one run lacks the frame.

  [[nodiscard]] const RowPair& row() const { return context[at]; }
};

struct MetricChange {
  const Metric* metric;
  double expected;
  double actual;
};

struct RunDiff {
  Columns compared;        ///< The last is "reason", the entry in JSON's "transitions", if both runs have those.
  Columns missingColumns;  ///< In the expected run alone.
  Columns extraColumns;
  std::vector<std::string> unknownColumns;  ///< Of either file. They are not compared.

  std::uint64_t expectedFrames = 0;
  std::uint64_t actualFrames = 0;
  std::uint64_t changedFrames = 0;  ///< In both runs, with some cell beyond its tolerance.
  FrameCount missingFrames;         ///< In the expected run alone.
  FrameCount extraFrames;
  std::optional<FirstDifference> first;  ///< Nothing if the rows agree.
  std::vector<ColumnGap> gaps;           ///< Of the columns that are not identical.
  TransitionChanges transitions;
  std::vector<MetricChange> metrics;
  Units units;                ///< Of those. A CSV file does not say, so two of them are taken to be in metres.
  std::vector<Change> stats;  ///< If both presets are known. They explain a difference, but are not one.

  [[nodiscard]] bool same() const { return !first && missingColumns.empty() && extraColumns.empty(); }
  /// Nothing unless that column is compared.
  [[nodiscard]] std::optional<std::size_t> cellOf(std::string_view column) const;
};

/// As a run's CSV has it.
std::string cellText(const Column& column, double value);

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
/// Adds an object for each to the list that is open, with its name under `key`.
void writeChanges(JsonWriter& json, std::string_view key, const std::vector<Change>& changes);
/// Writes an object.
JsonWriter& writeDiff(JsonWriter& json, const RunDiff& diff);

}  // namespace locosim::regression
