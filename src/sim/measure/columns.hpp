// Every column of a run. Writers, readers, --columns, `list` and the reference page all read this table.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "locosim/frame.hpp"
#include "model/controller.hpp"
#include "sim/measure/metrics.hpp"

namespace locosim {

enum class ColumnKind { count, seconds, number, angle, flag, state, transition, buttons, reason };

/// Any cell fits in a double: a flag is 1 or 0, a state its index, and buttons their bits. A transition is 0 for none,
/// or else as transitionCode gives it.
struct Column {
  std::string_view name;
  ColumnKind kind;
  std::string_view unit;
  std::string_view meaning;
  double (*get)(const Frame&);
  /// Setting a transition of none makes `previousState` the `state`, so set the state first.
  void (*set)(Frame&, double);
  std::optional<std::size_t> memorySlot = {};  ///< Takes the place of those two.
};

using Columns = std::vector<const Column*>;

std::span<const Column> columnTable();
/// The list is frozen.
Columns defaultColumns();
/// Null if there is none. Case and word separators do not matter.
const Column* findColumn(std::string_view name);
/// Names, among which "all" and "default" stand for several. Throws Error.
Columns columnsNamed(const std::vector<std::string>& names);

/// The trace metrics that frames with no more than these columns give rightly.
Metrics metricsKnownFrom(const Columns& columns);
/// What such frames lack for a trace metric.
Columns columnsLacking(const Columns& columns, const Metric& metric);

/// The same, and those that are only ever written: `reason`, and what the controller lets out of its memory.
Columns columnsNamed(const std::vector<std::string>& names, const Description& controller);
Columns outputOnlyColumns(const Description& controller);

double transitionCode(State from, State to);
/// A state, a transition or buttons as output writes it, without quotes.
std::string wordsOf(ColumnKind kind, double value);
/// Those words, or the shortest text that reads back as the same number.
std::string columnText(ColumnKind kind, double value);

}  // namespace locosim
