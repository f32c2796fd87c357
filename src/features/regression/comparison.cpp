#include "features/regression/comparison.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "base/format.hpp"
#include "base/numbers.hpp"

namespace locosim::regression {
namespace {

/// Rows kept on each side of the first difference.
constexpr std::size_t kContextRows = 2;

/// Labels that differ are 1 apart.
double gapBetween(Scale scale, double a, double b) {
  if (scale == Scale::label) return a == b ? 0 : 1;
  const double gap = std::abs(a - b);
  if (scale != Scale::angle || gap <= 180) return gap;
  const double turn = std::fmod(gap, 360);
  return std::min(turn, 360 - turn);
}

/// The same for the values as they are written: 0.123 and 0.124 are 0.001 apart, though their floats are not.
double writtenGap(Scale scale, double a, double b) {
  const auto written = [&](double value) {
    return scale == Scale::time ? value : asWritten(static_cast<float>(value));
  };
  const double gap = gapBetween(scale, written(a), written(b));
  // Subtracting leaves noise in the last digits of a double. A time is written to the microsecond.
  constexpr double kMicrosecond = 1e-6;
  const bool inMicroseconds = scale == Scale::time && gap > kMicrosecond / 2;
  return parseNumber(inMicroseconds ? secondsText(gap) : fmt::format("{:.7g}", gap)).value_or(gap);
}

bool withinTolerance(Scale scale, const Tolerance& tolerance, double a, double b) {
  const double gap = gapBetween(scale, a, b);
  if (gap == 0 || scale == Scale::label) return gap == 0;
  const double size = std::max(std::abs(a), std::abs(b));
  const double allowed = std::max(tolerance.absolute, tolerance.relative * (scale == Scale::angle ? 180 : size));
  const bool borderline = allowed > 0 && std::abs(gap - allowed) <= size * std::numeric_limits<float>::epsilon();
  return (borderline ? writtenGap(scale, a, b) : gap) <= allowed;
}

/// One run, with the frame that is next to be compared.
struct Side {
  explicit Side(RowStream& stream) : rows(stream), frame(stream.next()) {}

  void advance() {
    addFrame(totals, *frame);
    ++count;
    frame = rows.next();
  }

  RowStream& rows;
  const Frame* frame;
  Totals<float> totals;
  std::uint64_t count = 0;
};

class Comparer {
 public:
  explicit Comparer(const ComparisonPlan& plan) : plan_(plan) {
    for (const ComparedColumn& column : plan.columns) result_.gaps.push_back({column});
  }

  /// Null stands for a run that lacks the frame.
  void add(const Side* expected, const Side* actual) {
    const std::uint64_t frame = (expected != nullptr ? expected : actual)->frame->number;
    if (actual == nullptr) result_.missingFrames.add(frame);
    if (expected == nullptr) result_.extraFrames.add(frame);
    offending_.clear();
    const bool paired = expected != nullptr && actual != nullptr;
    if (paired) compareCells(frame, expected->rows.cells, actual->rows.cells);
    if (!offending_.empty()) ++result_.changedFrames;

    const auto cellsOf = [&](const Side* side) -> const Cells& { return side != nullptr ? side->rows.cells : none_; };
    keepContext(frame, cellsOf(expected), cellsOf(actual), !paired || !offending_.empty());
    const auto frameOf = [&](const Side* side) {
      return side != nullptr && (side->count > 0 || plan_.knowsFirstTransition) ? side->frame : nullptr;
    };
    if (plan_.followsTransitions) matcher_.add(frameOf(expected), frameOf(actual));
  }

  Comparison finish(const Side& expected, const Side& actual) {
    result_.expectedFrames = expected.count;
    result_.actualFrames = actual.count;
    std::erase_if(result_.gaps, [](const ColumnGap& column) { return column.gap == 0; });
    for (ColumnGap& worst : result_.gaps) worst.gap = writtenGap(worst.column.scale, worst.expected, worst.actual);
    result_.transitions = matcher_.finish();
    if (expected.count == 0 || actual.count == 0) return result_;
    for (const Metric* metric : plan_.metrics) {
      const MetricChange change{metric, metric->ofRun(expected.totals), metric->ofRun(actual.totals)};
      const bool finite = std::isfinite(change.expected) && std::isfinite(change.actual);
      if (finite && change.expected != change.actual) result_.metrics.push_back(change);
    }
    return result_;
  }

 private:
  void compareCells(std::uint64_t frame, const Cells& expected, const Cells& actual) {
    for (ColumnGap& worst : result_.gaps) {
      const ComparedColumn& column = worst.column;
      const double a = expected[column.index];
      const double b = actual[column.index];
      if (a == b) continue;
      if (const double gap = gapBetween(column.scale, a, b); gap > worst.gap) {
        worst = {column, worst.beyondTolerance, gap, frame, a, b};
      }
      if (withinTolerance(column.scale, column.tolerance, a, b)) continue;
      worst.beyondTolerance.add(frame);
      offending_.push_back(column.index);
    }
  }

  void keepContext(std::uint64_t frame, const Cells& expected, const Cells& actual, bool differs) {
    std::optional<FirstDifference>& first = result_.first;
    if (first) {
      if (first->after.size() < kContextRows) first->after.push_back({frame, expected, actual});
    } else if (differs) {
      first = {{frame, expected, actual}, offending_, {}, {}};
      for (std::uint64_t i = agreed_ - std::min<std::uint64_t>(agreed_, kContextRows); i < agreed_; ++i) {
        first->before.push_back(recent_[i % kContextRows]);
      }
    } else {
      RowPair& slot = recent_[agreed_++ % kContextRows];
      slot.frame = frame;
      slot.expected = expected;
      slot.actual = actual;
    }
  }

  const ComparisonPlan& plan_;
  Comparison result_;
  TransitionMatcher matcher_;
  std::vector<std::size_t> offending_;
  std::array<RowPair, kContextRows> recent_;
  std::uint64_t agreed_ = 0;
  Cells none_;
};

}  // namespace

void TransitionMatcher::add(const Frame* expected, const Frame* actual) {
  ++row_;
  const auto keep = [&](const Frame* frame, Events& events) {
    if (frame == nullptr || frame->state == frame->previousState) return;
    events.push_back({row_, frame->number, frame->previousState, frame->state});
  };
  keep(expected, expected_);
  keep(actual, actual_);
  // An event is settled once its partner and any rival for that partner have been seen.
  const auto ripe = [&](const Events& events) { return !events.empty() && events.front().row + 2 * kReach < row_; };
  while (ripe(expected_) || ripe(actual_)) settleEarliest();
}

TransitionChanges TransitionMatcher::finish() {
  while (!expected_.empty() || !actual_.empty()) settleEarliest();
  return changes_;
}

void TransitionMatcher::settleEarliest() {
  const bool isExpected = actual_.empty() || (!expected_.empty() && expected_.front().row <= actual_.front().row);
  Events& own = isExpected ? expected_ : actual_;
  Events& other = isExpected ? actual_ : expected_;
  const Event event = own.front();
  own.pop_front();

  const auto alike = [&](const Event& later) { return later.from == event.from && later.to == event.to; };
  const auto partner = std::ranges::find_if(other, alike);
  std::optional<std::uint64_t> partnerFrame;
  if (partner != other.end() && partner->row - event.row <= kReach) {
    const auto rival = std::ranges::find_if(own, alike);
    const bool rivalIsNearer = rival != own.end() && rival->row < 2 * partner->row - event.row;
    if (!rivalIsNearer) {
      const bool moved = partner->row != event.row;
      partnerFrame = partner->frame;
      other.erase(partner);
      if (!moved) return;
    }
  }
  if (++changes_.count > TransitionChanges::kMostListed) return;
  changes_.earliest.push_back(isExpected ? TransitionChange{event.from, event.to, event.frame, partnerFrame}
                                         : TransitionChange{event.from, event.to, partnerFrame, event.frame});
}

Comparison compareRows(RowStream& expectedRows, RowStream& actualRows, const ComparisonPlan& plan) {
  Comparer comparer(plan);
  Side expected(expectedRows);
  Side actual(actualRows);
  const auto isDue = [&](const Side& side, const Side& other) {
    if (side.frame == nullptr) return false;
    return other.frame == nullptr || !plan.pairsByNumber || side.frame->number <= other.frame->number;
  };
  while (expected.frame != nullptr || actual.frame != nullptr) {
    const bool takesExpected = isDue(expected, actual);
    const bool takesActual = isDue(actual, expected);
    comparer.add(takesExpected ? &expected : nullptr, takesActual ? &actual : nullptr);
    if (takesExpected) expected.advance();
    if (takesActual) actual.advance();
  }
  return comparer.finish(expected, actual);
}

}  // namespace locosim::regression
