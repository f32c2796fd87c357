#include "features/regression/diff.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "base/format.hpp"
#include "base/numbers.hpp"
#include "base/words.hpp"
#include "io/files/text.hpp"
#include "io/frames/cells.hpp"
#include "model/names.hpp"

namespace locosim::regression {
namespace {

/// The entry in JSON's "transitions", which is compared as if it were one more column.
constexpr Column kListedReason{"reason", ColumnKind::reason, "", "", nullptr, nullptr};

const Column& comparableColumn(std::string_view name) {
  if (sameName(name, kListedReason.name)) return kListedReason;
  if (const Column* column = findColumn(name)) return *column;
  std::vector<std::string_view> names = namesIn(columnTable());
  names.push_back(kListedReason.name);
  throw Error(unknownName("column", name, names, "`locosim list columns` shows them all"));
}

/// A reason's cell holds its transition too, so that all of an entry in "transitions" is compared. 0 is no entry.
double reasonCode(State from, State to, Reason reason) {
  return 1 + transitionCode(from, to) * kReasonTable.size() + static_cast<int>(reason);
}

// How far apart two cells are, and whether that is too far.

/// Words, flags and counts that differ are 1 apart, and angles compare round the circle.
double gapBetween(const Column& column, double a, double b) {
  if (!isQuantity(column)) return a == b ? 0 : 1;
  const double gap = std::abs(a - b);
  if (column.kind != ColumnKind::angle || gap <= 180) return gap;
  const double turn = std::fmod(gap, 360);
  return std::min(turn, 360 - turn);
}

/// The same for the values as they are written: 0.123 and 0.124 are 0.001 apart, though their floats are not.
double writtenGap(const Column& column, double a, double b) {
  const bool isTime = column.kind == ColumnKind::seconds;
  const auto written = [&](double value) { return isTime ? value : asWritten(static_cast<float>(value)); };
  const double gap = gapBetween(column, written(a), written(b));
  // Subtracting leaves noise in the last digits of a double. A time is written to the microsecond.
  constexpr double kMicrosecond = 1e-6;
  return parseNumber(isTime && gap > kMicrosecond / 2 ? secondsText(gap) : fmt::format("{:.7g}", gap)).value_or(gap);
}

/// A gap passes if it is within either.
struct Tolerance {
  double absolute;
  double relative;  ///< Of the larger value, or of half a turn.

  [[nodiscard]] bool accepts(const Column& column, double a, double b) const {
    const double gap = gapBetween(column, a, b);
    if (gap == 0 || !isQuantity(column)) return gap == 0;
    const double size = std::max(std::abs(a), std::abs(b));
    const double allowed = std::max(absolute, relative * (column.kind == ColumnKind::angle ? 180 : size));
    const bool borderline = allowed > 0 && std::abs(gap - allowed) <= size * std::numeric_limits<float>::epsilon();
    return (borderline ? writtenGap(column, a, b) : gap) <= allowed;
  }
};

// The two runs.

/// What a run says of itself, and the frame that is next to be compared.
class ComparedRun {
 public:
  virtual ~ComparedRun() = default;

  void advance(const Columns& compared) {
    cells.resize(compared.size());
    ended = !read(compared);
    if (ended) return;
    addFrame(totals, frame);
    ++count;
  }

  Columns columns;
  bool hasReasons = true;
  std::optional<Stats> preset;
  std::optional<Units> units;

  Frame frame;
  Cells cells;
  bool ended = false;
  Totals<float> totals;  ///< With the count, up to that frame.
  std::uint64_t count = 0;

 private:
  /// Fills in the next frame and its cells; false at the end.
  virtual bool read(const Columns& compared) = 0;
};

class SavedRun final : public ComparedRun {
 public:
  explicit SavedRun(FrameRows& rows) : rows_(rows) {
    const std::shared_ptr<const JsonRun>& json = rows.file().json;
    columns = rows.columns();
    hasReasons = json && json->listsTransitions();
    if (!json) return;
    preset = json->preset();
    units = json->units();
  }

 private:
  bool read(const Columns& compared) override {
    if (!rows_.next()) return false;
    rows_.read(frame);
    std::ranges::transform(compared, cells.begin(), [&](const Column* column) -> double {
      if (column->kind == ColumnKind::state) return static_cast<int>(rows_.stateCell());
      if (column != &kListedReason) return column->get(frame);
      const std::optional<ListedTransition>& listed = rows_.listedTransition();
      return listed ? reasonCode(listed->from, listed->to, listed->reason) : 0;
    });
    return true;
  }

  FrameRows& rows_;
};

/// Its frames are as they would be read back.
class SimulatedRun final : public ComparedRun {
 public:
  SimulatedRun(FrameStream& run, const Stats& stats, const RunStyle& style) : run_(run), decimals_(style.decimals) {
    columns = style.columns;
    preset = stats;
    units = Units::of(stats);
  }

 private:
  bool read(const Columns& compared) override {
    const Frame* exact = run_.next();
    if (exact == nullptr) return false;
    frame = *exact;
    frame.state = asRead(exact->state);
    frame.previousState = asRead(exact->previousState);
    std::ranges::transform(compared, cells.begin(), [&](const Column* column) {
      if (column == &kListedReason)
        return exact->state != exact->previousState ? reasonCode(frame.previousState, frame.state, frame.reason) : 0;
      const double value = column->get(frame);
      const double saved = valueAsSaved(column->kind, value, decimals_);
      if (saved != value) column->set(frame, saved);
      return saved;
    });
    return true;
  }

  /// The reader takes a script's "Idle" or "Walking" for one of the twelve.
  static State asRead(State state) {
    return static_cast<std::size_t>(state) < kStateCount ? state : stateIn(nameOf(state));
  }

  FrameStream& run_;
  std::optional<int> decimals_;
};

// The comparison.

class Comparer {
 public:
  Comparer(ComparedRun& expected, ComparedRun& actual, const DiffRules& rules) : expected_(expected), actual_(actual) {
    matchColumns(rules);
    for (const Column* column : diff_.compared) {
      diff_.gaps.push_back({column});
      tolerances_.push_back({rules.absolute.of(*column), rules.relative.of(*column)});
    }
  }

  RunDiff run() {
    const bool pairsByNumber = diff_.cellOf("frame").has_value();  // or else the nth row is held against the nth
    const bool hasTransitions = diff_.cellOf("transition").has_value();
    const bool followsTransitions = hasTransitions || diff_.cellOf("state");
    const auto isDue = [&](const ComparedRun& one, const ComparedRun& other) {
      return !one.ended && (other.ended || !pairsByNumber || one.frame.number <= other.frame.number);
    };
    // States alone do not say what came before the first row.
    const auto frameOf = [&](const ComparedRun* one) {
      return one != nullptr && (one->count > 1 || hasTransitions) ? &one->frame : nullptr;
    };
    TransitionMatcher matcher;
    expected_.advance(diff_.compared);
    actual_.advance(diff_.compared);
    while (!expected_.ended || !actual_.ended) {
      ComparedRun* expected = isDue(expected_, actual_) ? &expected_ : nullptr;
      ComparedRun* actual = isDue(actual_, expected_) ? &actual_ : nullptr;
      compareRow(expected, actual);
      if (followsTransitions) matcher.add(frameOf(expected), frameOf(actual));
      if (expected != nullptr) expected->advance(diff_.compared);
      if (actual != nullptr) actual->advance(diff_.compared);
    }
    diff_.transitions = matcher.finish();
    sumUp();
    return diff_;
  }

 private:
  /// Rows kept on each side of the first difference.
  static constexpr std::size_t kContextRows = 2;

  void matchColumns(const DiffRules& rules) {
    for (const Column& column : columnTable()) {
      const bool isExpected = std::ranges::count(expected_.columns, &column) > 0;
      const bool isActual = std::ranges::count(actual_.columns, &column) > 0;
      if (rules.ignored.contains(&column) || (!isExpected && !isActual)) continue;
      (!isActual ? diff_.missingColumns : !isExpected ? diff_.extraColumns : diff_.compared).push_back(&column);
    }
    if (diff_.compared.empty() && diff_.same()) fail("there is no column left to compare; ignore fewer, or save more");
    if (expected_.hasReasons && actual_.hasReasons && !rules.ignored.contains(&kListedReason))
      diff_.compared.push_back(&kListedReason);
  }

  /// Null stands for a run that lacks the frame.
  void compareRow(const ComparedRun* expected, const ComparedRun* actual) {
    const std::uint64_t frame = (expected != nullptr ? expected_ : actual_).frame.number;
    if (actual == nullptr) diff_.missingFrames.add(frame);
    if (expected == nullptr) diff_.extraFrames.add(frame);
    offending_.clear();
    const bool paired = expected != nullptr && actual != nullptr;
    if (paired) compareCells(frame);
    if (!offending_.empty()) ++diff_.changedFrames;

    std::optional<FirstDifference>& first = diff_.first;
    const Cells none;
    const Cells& expectedCells = expected != nullptr ? expected->cells : none;
    const Cells& actualCells = actual != nullptr ? actual->cells : none;
    if (first) {
      if (first->context.size() <= first->at + kContextRows)
        first->context.push_back({frame, expectedCells, actualCells});
      return;
    }
    if (recent_.size() <= kContextRows) {
      recent_.emplace_back();
    } else {
      std::rotate(recent_.begin(), recent_.begin() + 1, recent_.end());  // to use the oldest row's room again
    }
    recent_.back().frame = frame;
    recent_.back().expected = expectedCells;
    recent_.back().actual = actualCells;
    if (!paired || !offending_.empty()) first = {recent_, recent_.size() - 1, offending_};
  }

  void compareCells(std::uint64_t frame) {
    for (std::size_t cell = 0; cell < diff_.gaps.size(); ++cell) {
      const double a = expected_.cells[cell];
      const double b = actual_.cells[cell];
      if (a == b) continue;
      ColumnGap& worst = diff_.gaps[cell];
      if (const double gap = gapBetween(*worst.column, a, b); gap > worst.gap)
        worst = {worst.column, worst.beyondTolerance, gap, frame, a, b};
      if (tolerances_[cell].accepts(*worst.column, a, b)) continue;
      worst.beyondTolerance.add(frame);
      offending_.push_back(cell);
    }
  }

  void sumUp() {
    diff_.expectedFrames = expected_.count;
    diff_.actualFrames = actual_.count;
    diff_.units = actual_.units.value_or(expected_.units.value_or(Units()));
    std::erase_if(diff_.gaps, [](const ColumnGap& column) { return column.gap == 0; });
    for (ColumnGap& worst : diff_.gaps) worst.gap = writtenGap(*worst.column, worst.expected, worst.actual);
    if (expected_.preset && actual_.preset) {
      for (const StatId stat : statsThatDiffer(*expected_.preset, *actual_.preset))
        diff_.stats.push_back(
            {std::string(stat->name), sideOf(*expected_.preset, stat), sideOf(*actual_.preset, stat)});
    }
    if (expected_.count == 0 || actual_.count == 0) return;
    for (const Metric* metric : metricsKnownFrom(diff_.compared)) {
      const MetricChange change{metric, metric->ofRun(expected_.totals), metric->ofRun(actual_.totals)};
      const bool finite = std::isfinite(change.expected) && std::isfinite(change.actual);
      if (finite && change.expected != change.actual) diff_.metrics.push_back(change);
    }
  }

  ComparedRun& expected_;
  ComparedRun& actual_;
  RunDiff diff_;
  std::vector<Tolerance> tolerances_;  ///< By cell.
  std::vector<std::size_t> offending_;
  std::vector<RowPair> recent_;
};

}  // namespace

void PerColumn::set(std::string_view column, double amount) {
  if (column == "*") {
    if (std::exchange(rest_, amount)) fail("the tolerance for all columns is given twice; remove one");
    return;
  }
  const Column& named = comparableColumn(column);
  if (!isQuantity(named))
    fail("{} is either the same or not, so it takes no tolerance; ignore the column instead", named.name);
  if (!named_.emplace(&named, amount).second) fail("the tolerance of {} is given twice; remove one", named.name);
}

double PerColumn::of(const Column& column) const {
  const auto found = named_.find(&column);
  return found != named_.end() ? found->second : rest_.value_or(0);
}

void DiffRules::ignore(std::string_view column) {
  const Column& named = comparableColumn(column);
  ignored.insert(&named);
  if (named.kind == ColumnKind::transition) ignored.insert(&kListedReason);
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

std::optional<std::size_t> RunDiff::cellOf(std::string_view column) const {
  return findName(namesIn(compared), column);
}

RunDiff diffRuns(FrameRows& expected, FrameRows& actual, const DiffRules& rules) {
  SavedRun expectedRun(expected);
  SavedRun actualRun(actual);
  RunDiff diff = Comparer(expectedRun, actualRun, rules).run();
  std::set<std::string> unknown(expected.ignored().begin(), expected.ignored().end());
  unknown.insert(actual.ignored().begin(), actual.ignored().end());
  diff.unknownColumns.assign(unknown.begin(), unknown.end());
  return diff;
}

RunDiff diffRuns(FrameRows& expected, FrameStream& simulated, const Stats& stats, const RunStyle& style,
                 const DiffRules& rules) {
  SavedRun expectedRun(expected);
  SimulatedRun actualRun(simulated, stats, style);
  RunDiff diff = Comparer(expectedRun, actualRun, rules).run();
  diff.unknownColumns = expected.ignored();
  return diff;
}

std::string cellText(const Column& column, double value) {
  if (&column != &kListedReason) return columnText(column.kind, value);
  if (value == 0) return {};
  const auto code = static_cast<std::size_t>(value) - 1;
  const std::size_t transition = code / kReasonTable.size();
  return fmt::format("{} ({})", kReasonTable.at(code % kReasonTable.size()).name,
                     wordsOf(ColumnKind::transition, static_cast<double>(transition)));
}

}  // namespace locosim::regression
