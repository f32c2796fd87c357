#include "features/regression/diff.hpp"

#include <algorithm>
#include <utility>

#include "base/format.hpp"
#include "base/numbers.hpp"
#include "base/words.hpp"
#include "io/files/text.hpp"
#include "io/frames/cells.hpp"
#include "io/stat_values.hpp"
#include "model/names.hpp"

namespace locosim::regression {
namespace {

constexpr std::string_view kReasonName = "reason";

std::size_t cellNamed(std::string_view name) {
  std::vector<std::string_view> names = namesIn(columnTable());
  names.push_back(kReasonName);
  if (const std::optional<std::size_t> cell = findName(names, name)) return *cell;
  throw Error(unknownName("column", name, names, "`locosim list columns` shows them all"));
}

/// A reason's cell holds its transition too, so that all of an entry in "transitions" is compared. 0 is no entry.
double reasonCode(State from, State to, Reason reason) {
  return 1 + transitionCode(from, to) * kReasonTable.size() + static_cast<int>(reason);
}

/// With what the run says of itself before its first frame.
struct HeadedRows : RowStream {
  HeadedRows(Columns own, bool listsReasons, const std::optional<Stats>& stats)
      : columns(std::move(own)), hasReasons(listsReasons), preset(stats) {
    cells.resize(reasonCell() + 1);
    for (const Column* column : columns) places.push_back(cellOf(*column));
  }

  Columns columns;
  std::vector<std::size_t> places;  ///< The cell of each.
  bool hasReasons;
  std::optional<Stats> preset;
};

class FileRows final : public HeadedRows {
 public:
  explicit FileRows(FrameRows& rows)
      : HeadedRows(rows.columns(), rows.file().json && rows.file().json->listsTransitions(),
                   rows.file().json ? rows.file().json->preset() : std::nullopt),
        rows_(rows) {}

  const Frame* next() override {
    if (!rows_.next()) return nullptr;
    rows_.read(frame_);
    for (std::size_t i = 0; i < places.size(); ++i) {
      const Column& column = *columns[i];
      cells[places[i]] = column.kind == ColumnKind::state ? static_cast<int>(rows_.stateCell()) : column.get(frame_);
    }
    const std::optional<ListedTransition>& listed = rows_.listedTransition();
    cells.back() = listed ? reasonCode(listed->from, listed->to, listed->reason) : 0;
    return &frame_;
  }

 private:
  FrameRows& rows_;
  Frame frame_;
};

class SimulatedRows final : public HeadedRows {
 public:
  SimulatedRows(FrameStream& run, const Stats& stats, const RunStyle& style)
      : HeadedRows(style.columns, true, stats), run_(run), decimals_(style.decimals) {}

  const Frame* next() override {
    const Frame* exact = run_.next();
    if (exact == nullptr) return nullptr;
    frame_ = *exact;
    frame_.state = asRead(exact->state);
    frame_.previousState = asRead(exact->previousState);
    for (std::size_t i = 0; i < places.size(); ++i) {
      const Column& column = *columns[i];
      const double value = column.get(frame_);
      cells[places[i]] = valueAsSaved(column.kind, value, decimals_);
      if (cells[places[i]] != value) column.set(frame_, cells[places[i]]);
    }
    cells.back() =
        exact->state != exact->previousState ? reasonCode(frame_.previousState, frame_.state, exact->reason) : 0;
    return &frame_;
  }

 private:
  /// The reader takes a script's "Idle" or "Walking" for one of the twelve.
  static State asRead(State state) {
    return static_cast<std::size_t>(state) < kStateCount ? state : stateIn(nameOf(state));
  }

  FrameStream& run_;
  std::optional<int> decimals_;
  Frame frame_;  ///< As it would be read back.
};

/// Sorts the columns into those compared, missing and extra, and returns the first kind.
Columns matchColumns(const HeadedRows& expected, const HeadedRows& actual, const DiffRules& rules, RunDiff& diff) {
  Columns shared;
  for (const Column& column : columnTable()) {
    if (rules.ignored.contains(cellOf(column))) continue;
    const bool isExpected = std::ranges::count(expected.columns, &column) > 0;
    const bool isActual = std::ranges::count(actual.columns, &column) > 0;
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

RunDiff diffRows(HeadedRows& expected, HeadedRows& actual, const DiffRules& rules) {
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
  diff.rows = compareRows(expected, actual, plan);

  if (!expected.preset || !actual.preset) return diff;
  for (const StatId stat : statsThatDiffer(*expected.preset, *actual.preset)) {
    diff.stats.push_back({stat, (*expected.preset)[stat], (*actual.preset)[stat]});
  }
  return diff;
}

}  // namespace

std::size_t cellOf(const Column& column) { return static_cast<std::size_t>(&column - columnTable().data()); }

std::size_t reasonCell() { return columnTable().size(); }

std::string_view cellName(std::size_t cell) { return cell == reasonCell() ? kReasonName : columnTable()[cell].name; }

Scale scaleOf(std::size_t cell) {
  if (cell == reasonCell()) return Scale::label;
  switch (columnTable()[cell].kind) {
    case ColumnKind::seconds: return Scale::time;
    case ColumnKind::number: return Scale::amount;
    case ColumnKind::angle: return Scale::angle;
    default: return Scale::label;
  }
}

void PerColumn::set(std::string_view column, double amount) {
  if (column == "*") {
    if (std::exchange(rest_, amount)) fail("the tolerance for all columns is given twice; remove one");
    return;
  }
  const std::size_t cell = cellNamed(column);
  if (scaleOf(cell) == Scale::label) {
    fail("{} is either the same or not, so it takes no tolerance; ignore the column instead", cellName(cell));
  }
  if (!named_.emplace(cell, amount).second) fail("the tolerance of {} is given twice; remove one", cellName(cell));
}

double PerColumn::of(std::size_t cell) const {
  const auto found = named_.find(cell);
  return found != named_.end() ? found->second : rest_.value_or(0);
}

void DiffRules::ignore(std::string_view column) {
  const std::size_t cell = cellNamed(column);
  ignored.insert(cell);
  if (cellName(cell) == "transition") ignored.insert(reasonCell());
}

FrameRows openSavedRun(const Source& source) {
  if (peekText(source).empty()) fail("{}:1: the file is empty; `locosim run -o FILE` saves a run", source.name());
  FrameRows rows(FrameFile::open(source, {}, "a saved run"), RowCells::asSaved);
  const std::string names = join(rows.table().header());
  if (rows.columns().empty() && !names.empty()) {
    rows.table().refuse(
        fmt::format("this is not a saved run: it has {}, where a run has columns such as frame, speed and pos_z; "
                    "`locosim run -o FILE` writes one{}",
                    inQuotes(names), encodingAdvice(names)));
  }
  return rows;
}

double valueAsSaved(ColumnKind kind, double value, std::optional<int> decimals) {
  if (kind == ColumnKind::seconds)
    return parseNumber(decimals ? fixedText(value, *decimals) : secondsText(value)).value_or(value);
  const bool rounded = decimals && (kind == ColumnKind::number || kind == ColumnKind::angle);
  return rounded ? parseFloat(fixedText(value, *decimals)).value_or(0) : value;
}

bool RunDiff::compares(std::string_view column) const { return std::ranges::count(compared, column, cellName) > 0; }

RunDiff diffRuns(FrameRows& expected, FrameRows& actual, const DiffRules& rules) {
  FileRows expectedRows(expected);
  FileRows actualRows(actual);
  RunDiff diff = diffRows(expectedRows, actualRows, rules);
  std::set<std::string> unknown(expected.ignored().begin(), expected.ignored().end());
  unknown.insert(actual.ignored().begin(), actual.ignored().end());
  diff.unknownColumns.assign(unknown.begin(), unknown.end());
  return diff;
}

RunDiff diffRuns(FrameRows& expected, FrameStream& simulated, const Stats& stats, const RunStyle& style,
                 const DiffRules& rules) {
  FileRows expectedRows(expected);
  SimulatedRows actualRows(simulated, stats, style);
  RunDiff diff = diffRows(expectedRows, actualRows, rules);
  diff.unknownColumns = expected.ignored();
  return diff;
}

std::string cellText(std::size_t cell, double value) {
  if (cell == reasonCell()) {
    if (value == 0) return {};
    const auto code = static_cast<std::size_t>(value) - 1;
    const std::size_t transition = code / kReasonTable.size();
    return fmt::format("{} ({})", kReasonTable.at(code % kReasonTable.size()).name,
                       wordsOf(ColumnKind::transition, static_cast<double>(transition)));
  }
  return columnText(columnTable()[cell].kind, value);
}

}  // namespace locosim::regression
