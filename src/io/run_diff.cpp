#include "io/run_diff.hpp"

#include <algorithm>

#include "base/compose.hpp"
#include "io/saved/cells.hpp"
#include "io/stat_values.hpp"
#include "model/names.hpp"

namespace locosim {
namespace {

/// A reason's cell holds its transition too, so that all of an entry in "transitions" is compared. 0 is no entry.
double reasonCode(State from, State to, Reason reason) {
  return 1 + transitionCode(from, to) * kReasonTable.size() + static_cast<int>(reason);
}

/// What a run says of itself before its first frame.
struct Outline {
  Columns columns;
  bool hasReasons;
  std::optional<Stats> preset;

  [[nodiscard]] bool has(const Column* column) const {
    return std::find(columns.begin(), columns.end(), column) != columns.end();
  }
};

class OutlinedRows : public RowStream {
 public:
  explicit OutlinedRows(Outline what) : outline(std::move(what)) {
    for (const Column* column : outline.columns) places_.push_back(cellOf(*column));
  }
  [[nodiscard]] const Cells& cells() const override { return cells_; }

  const Outline outline;

 protected:
  std::vector<std::size_t> places_;  ///< The cell of each of the outline's columns.
  Cells cells_ = Cells(reasonCell() + 1);
};

class FileRows final : public OutlinedRows {
 public:
  explicit FileRows(SavedRun& run) : OutlinedRows({run.columns(), run.hasReasons(), run.preset()}), run_(run) {}

  const Frame* next() override {
    const Frame* frame = run_.next();
    for (std::size_t i = 0; i < places_.size(); ++i) cells_[places_[i]] = run_.cells()[i];
    const std::optional<ListedTransition>& listed = run_.listedTransition();
    cells_.back() = listed ? reasonCode(listed->from, listed->to, listed->reason) : 0;
    return frame;
  }

 private:
  SavedRun& run_;
};

class SimulatedRows final : public OutlinedRows {
 public:
  SimulatedRows(FrameStream& run, const Stats& stats, const RunStyle& style)
      : OutlinedRows({style.columns, true, stats}), run_(run), decimals_(style.decimals) {}

  const Frame* next() override {
    const Frame* exact = run_.next();
    if (exact == nullptr) return nullptr;
    frame_ = *exact;
    for (std::size_t i = 0; i < places_.size(); ++i) {
      const Column& column = *outline.columns[i];
      const double value = column.get(*exact);
      cells_[places_[i]] = valueAsSaved(column.kind, value, decimals_);
      if (cells_[places_[i]] != value) column.set(frame_, cells_[places_[i]]);
    }
    cells_.back() =
        exact->state != exact->previousState ? reasonCode(exact->previousState, exact->state, exact->reason) : 0;
    return &frame_;
  }

 private:
  FrameStream& run_;
  std::optional<int> decimals_;
  Frame frame_;  ///< As it would be read back.
};

/// Sorts the columns into those compared, missing and extra, and returns the first kind.
Columns matchColumns(const Outline& expected, const Outline& actual, const DiffRules& rules, RunDiff& diff) {
  Columns shared;
  for (const Column& column : columnTable()) {
    if (rules.ignored.contains(cellOf(column))) continue;
    const bool isExpected = expected.has(&column);
    const bool isActual = actual.has(&column);
    if (isExpected && isActual) shared.push_back(&column);
    if (isExpected != isActual) (isExpected ? diff.missingColumns : diff.extraColumns).push_back(&column);
  }
  for (const Column* column : shared) diff.compared.push_back(cellOf(*column));
  if (diff.compared.empty() && diff.same()) fail("there is no column left to compare; ignore fewer, or save more");
  if (expected.hasReasons && actual.hasReasons && !rules.ignored.contains(reasonCell())) {
    diff.compared.push_back(reasonCell());
  }
  return shared;
}

RunDiff diffRows(OutlinedRows& expectedRows, OutlinedRows& actualRows, const DiffRules& rules) {
  const Outline& expected = expectedRows.outline;
  const Outline& actual = actualRows.outline;
  RunDiff diff;
  const Columns shared = matchColumns(expected, actual, rules, diff);

  ComparisonPlan plan;
  for (const std::size_t cell : diff.compared) {
    plan.columns.push_back({cell, scaleOf(cell), {rules.absolute.of(cell), rules.relative.of(cell)}});
  }
  plan.pairsByNumber = diff.compares("frame");
  plan.followsTransitions = diff.compares("transition") || diff.compares("state");
  plan.knowsFirstTransition = diff.compares("transition");
  plan.metrics = metricsKnownFrom(shared);
  diff.rows = compareRows(expectedRows, actualRows, plan);

  if (!expected.preset || !actual.preset) return diff;
  for (const StatId stat : statsThatDiffer(*expected.preset, *actual.preset)) {
    diff.stats.push_back({stat, (*expected.preset)[stat], (*actual.preset)[stat]});
  }
  return diff;
}

}  // namespace

bool RunDiff::compares(std::string_view column) const {
  return std::any_of(compared.begin(), compared.end(), [&](std::size_t cell) { return cellName(cell) == column; });
}

RunDiff diffRuns(SavedRun& expected, SavedRun& actual, const DiffRules& rules) {
  FileRows expectedRows(expected);
  FileRows actualRows(actual);
  RunDiff diff = diffRows(expectedRows, actualRows, rules);
  std::set<std::string> unknown(expected.unknownColumns().begin(), expected.unknownColumns().end());
  unknown.insert(actual.unknownColumns().begin(), actual.unknownColumns().end());
  diff.unknownColumns.assign(unknown.begin(), unknown.end());
  return diff;
}

RunDiff diffRuns(SavedRun& expected, FrameStream& simulated, const Stats& stats, const RunStyle& style,
                 const DiffRules& rules) {
  FileRows expectedRows(expected);
  SimulatedRows actualRows(simulated, stats, style);
  RunDiff diff = diffRows(expectedRows, actualRows, rules);
  diff.unknownColumns = expected.unknownColumns();
  return diff;
}

std::string cellText(std::size_t cell, double value) {
  if (cell == reasonCell()) {
    if (value == 0) return {};
    const auto code = static_cast<std::size_t>(value) - 1;
    const std::size_t transition = code / kReasonTable.size();
    return compose("{} ({})", kReasonTable.at(code % kReasonTable.size()).name,
                   wordsOf(ColumnKind::transition, static_cast<double>(transition)));
  }
  return columnText(columnTable()[cell].kind, value);
}

}  // namespace locosim
