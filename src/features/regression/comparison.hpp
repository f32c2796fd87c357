// Compares two runs in one pass and in constant memory.
#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "locosim/frame.hpp"
#include "sim/measure/metrics.hpp"

namespace locosim::regression {

// How far apart two cells are, and whether that is too far.

enum class Scale {
  label,   ///< A word, a flag or a count, which is either the same or not.
  amount,  ///< A float.
  time,    ///< A double.
  angle,   ///< A float in degrees, compared round the circle.
};

/// A gap passes if it is within either.
struct Tolerance {
  double absolute = 0;
  double relative = 0;  ///< Of the larger value, or of half a turn.
};

// Pairs the transitions of two runs, so that one that comes a frame late is one event and not a column of changed rows.

/// A transition that moved, or that only one run has.
struct TransitionChange {
  State from;
  State to;
  std::optional<std::uint64_t> expectedFrame;
  std::optional<std::uint64_t> actualFrame;
};

struct TransitionChanges {
  static constexpr std::size_t kMostListed = 100;
  std::vector<TransitionChange> earliest;
  std::uint64_t count = 0;
};

/// A transition pairs with the next of its kind in the other run, unless a later one of its own is nearer to that.
class TransitionMatcher {
 public:
  /// Two transitions more frames apart than this are not the same one. It also bounds memory.
  static constexpr std::uint64_t kReach = 240;

  /// The next frame of each run; null where one lacks it.
  void add(const Frame* expected, const Frame* actual);
  TransitionChanges finish();

 private:
  struct Event {
    std::uint64_t row;  ///< Counts calls of add(), since the frame numbers in a file need not rise.
    std::uint64_t frame;
    State from;
    State to;
  };
  using Events = std::deque<Event>;

  void settleEarliest();

  Events expected_;
  Events actual_;
  std::uint64_t row_ = 0;
  TransitionChanges changes_;
};

/// A column has the same index in the rows of both runs.
using Cells = std::vector<double>;

struct RowStream : FrameStream {
  Cells cells;  ///< Of the frame that next() gave last.
};

struct ComparedColumn {
  std::size_t index = 0;
  Scale scale = Scale::label;
  Tolerance tolerance = {};
};

struct ComparisonPlan {
  std::vector<ComparedColumn> columns;
  bool pairsByNumber = false;  ///< Or else the nth row is held against the nth.
  bool followsTransitions = false;
  bool knowsFirstTransition = false;  ///< States alone do not say what came before the first row.
  Metrics metrics;
};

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
  ComparedColumn column;
  FrameCount beyondTolerance = {};
  double gap = 0;
  std::uint64_t frame = 0;
  double expected = 0;
  double actual = 0;
};

/// A run that lacks the frame has no cells.
struct RowPair {
  std::uint64_t frame = 0;
  Cells expected;
  Cells actual;
};

struct FirstDifference {
  RowPair row;
  std::vector<std::size_t> columns;  ///< Those beyond their tolerance; none if one run lacks the frame.
  std::vector<RowPair> before;
  std::vector<RowPair> after;
};

struct MetricChange {
  const Metric* metric;
  double expected;
  double actual;
};

struct Comparison {
  std::uint64_t expectedFrames = 0;
  std::uint64_t actualFrames = 0;
  std::uint64_t changedFrames = 0;  ///< In both runs, with some cell beyond its tolerance.
  FrameCount missingFrames;         ///< In the expected run alone.
  FrameCount extraFrames;
  std::optional<FirstDifference> first;  ///< Nothing if the runs agree.
  std::vector<ColumnGap> gaps;           ///< Of the columns that are not identical.
  TransitionChanges transitions;
  std::vector<MetricChange> metrics;
};

Comparison compareRows(RowStream& expectedRows, RowStream& actualRows, const ComparisonPlan& plan);

}  // namespace locosim::regression
