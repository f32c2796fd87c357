// Compares two runs in one pass and in constant memory.
#pragma once

#include "analysis/diff/tolerance.hpp"
#include "analysis/diff/transition_matcher.hpp"
#include "sim/metrics.hpp"

namespace locosim {

/// A column has the same index in the rows of both runs.
using Cells = std::vector<double>;

class RowStream : public FrameStream {
 public:
  /// Of the frame that next() gave last.
  [[nodiscard]] virtual const Cells& cells() const = 0;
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

}  // namespace locosim
