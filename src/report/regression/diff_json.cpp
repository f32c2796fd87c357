// A difference between two runs, for programs.
#include "base/words.hpp"
#include "io/metric_text.hpp"
#include "io/stat_values.hpp"
#include "report/regression/diff_report.hpp"

namespace locosim {
namespace {

/// As a run's JSON has it.
std::string cellJson(std::size_t cell, double value) {
  if (cell != reasonCell() && columnTable()[cell].kind == ColumnKind::flag) return value != 0 ? "true" : "false";
  return scaleOf(cell) == Scale::label ? jsonString(cellText(cell, value)) : cellText(cell, value);
}

void writeValues(JsonWriter& json, const std::string& expected, const std::string& actual) {
  json.key("expected").raw(expected).key("actual").raw(actual);
}

void writeRow(JsonWriter& json, const RowPair& row, const FirstDifference& first) {
  const auto valueIn = [&](const Cells& cells) {
    if (cells.empty() || first.columns.empty()) return std::string("null");
    return cellJson(first.columns.front(), cells[first.columns.front()]);
  };
  json.key("frame").count(row.frame);
  writeValues(json, valueIn(row.expected), valueIn(row.actual));
}

void writeFirst(JsonWriter& json, const FirstDifference& first) {
  json.beginObject();
  json.key("kind").text(first.row.actual.empty()     ? "missing-frame"
                        : first.row.expected.empty() ? "extra-frame"
                                                     : "cell");
  json.key("column").raw(first.columns.empty() ? "null" : jsonString(cellName(first.columns.front())));
  writeRow(json, first.row, first);
  json.key("columns").beginArray(Layout::oneLine);
  for (const std::size_t cell : first.columns) json.text(cellName(cell));
  json.end().key("context").beginArray();
  if (!first.columns.empty()) {
    for (const std::vector<RowPair>& rows : {first.before, {first.row}, first.after}) {
      for (const RowPair& row : rows) {
        writeRow(json.beginObject(Layout::oneLine), row, first);
        json.end();
      }
    }
  }
  json.end().end();
}

std::string frameJson(std::optional<std::uint64_t> frame) { return frame ? std::to_string(*frame) : "null"; }

void writeGaps(JsonWriter& json, const std::vector<ColumnGap>& gaps) {
  json.beginArray();
  for (const ColumnGap& worst : gaps) {
    const std::size_t cell = worst.column.index;
    json.beginObject(Layout::oneLine).key("column").text(cellName(cell)).key("gap");
    worst.column.scale == Scale::label ? json.null() : json.number(worst.gap);
    writeValues(json.key("frame").count(worst.frame), cellJson(cell, worst.expected), cellJson(cell, worst.actual));
    json.key("frames_off").count(worst.beyondTolerance.count).key("first_frame_off");
    worst.beyondTolerance.count == 0 ? json.null() : json.count(worst.beyondTolerance.first);
    json.end();
  }
  json.end();
}

void writeTransitions(JsonWriter& json, const TransitionChanges& changes) {
  json.key("changed_transitions").count(changes.count).key("transitions").beginArray();
  for (const TransitionChange& change : changes.earliest) {
    json.beginObject(Layout::oneLine).key("from").text(nameOf(change.from)).key("to").text(nameOf(change.to));
    writeValues(json, frameJson(change.expectedFrame), frameJson(change.actualFrame));
    json.end();
  }
  json.end();
}

}  // namespace

void writeDiff(JsonWriter& json, const RunDiff& diff) {
  const Comparison& rows = diff.rows;
  json.beginObject().key("same").flag(diff.same()).key("frames").beginObject(Layout::oneLine);
  json.key("expected").count(rows.expectedFrames).key("actual").count(rows.actualFrames);
  json.key("changed").count(rows.changedFrames);
  json.key("missing").count(rows.missingFrames.count).key("extra").count(rows.extraFrames.count).end();
  json.key("missing_columns").texts(namesIn(diff.missingColumns));
  json.key("extra_columns").texts(namesIn(diff.extraColumns));
  json.key("unknown_columns").texts(diff.unknownColumns).key("first");
  if (rows.first) {
    writeFirst(json, *rows.first);
  } else {
    json.null();
  }
  writeGaps(json.key("columns"), rows.gaps);
  writeTransitions(json, rows.transitions);

  json.key("metrics").beginArray();
  for (const MetricChange& change : rows.metrics) {
    json.beginObject(Layout::oneLine).key("metric").text(change.metric->name);
    writeValues(json, metricJson(*change.metric, change.expected), metricJson(*change.metric, change.actual));
    json.end();
  }
  json.end().key("stats").beginArray();
  for (const StatChange& change : diff.stats) {
    json.beginObject(Layout::oneLine).key("stat").text(change.stat->name);
    writeValues(json, statJson(change.stat, change.expected), statJson(change.stat, change.actual));
    json.end();
  }
  json.end().end();
}

}  // namespace locosim
