#include "features/regression/diff.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "base/numbers.hpp"
#include "base/words.hpp"
#include "io/stat_values.hpp"
#include "text/escaping.hpp"
#include "text/table.hpp"

namespace locosim::regression {
namespace {

constexpr std::size_t kMostTransitionsShown = 10;

std::string cellWords(const Column& column, double value) {
  const std::string text = cellText(column, value);
  return text.empty() ? "none" : text;
}

std::string columnWords(const Columns& columns) {
  return fmt::format("{} {}", columns.size() == 1 ? "column" : "columns", join(namesIn(columns)));
}

std::string frameWords(const FrameCount& frames) {
  if (frames.count == 1) return fmt::format("frame {}", frames.first);
  if (frames.last - frames.first + 1 == frames.count) return fmt::format("frames {} to {}", frames.first, frames.last);
  return fmt::format("{} frames between {} and {}", frames.count, frames.first, frames.last);
}

std::string momentOf(const RunDiff& diff, const RowPair& row) {
  const std::optional<std::size_t> time = diff.cellOf("time");
  if (!time) return fmt::format("frame {}", row.frame);
  return fmt::format("frame {} ({} s)", row.frame,
                     roundedText((row.expected.empty() ? row.actual : row.expected)[*time], 5));
}

std::string findingAt(const RunDiff& diff, const FirstDifference& first) {
  const RowPair& row = first.row();
  if (row.actual.empty()) return "that frame is missing";
  if (row.expected.empty()) return "that frame is extra";
  const std::size_t cell = first.cells.front();
  const Column& column = *diff.compared[cell];
  return fmt::format("{} is {}, expected {}", column.name, cellWords(column, row.actual[cell]),
                     cellWords(column, row.expected[cell]));
}

std::vector<std::string_view> namesOfCells(const RunDiff& diff, std::span<const std::size_t> cells) {
  std::vector<std::string_view> names;
  for (const std::size_t cell : cells) names.push_back(diff.compared[cell]->name);
  return names;
}

std::string section(Paint paint, const std::string& title, const std::string& body) {
  return body.empty() ? "" : fmt::format("\n{}\n{}", paint(Tone::heading, title), body);
}

std::string rendered(const TextTable& table, Paint paint) { return table.empty() ? "" : table.render(paint, "  "); }

std::string extentLines(const RunDiff& diff) {
  std::string text;
  const auto line = [&](const std::string& words) { text += wrapped(words, "  "); };
  if (diff.changedFrames > 0) {
    line(fmt::format("{} of {} changed", diff.changedFrames, counted(diff.expectedFrames, "frame")));
  }
  if (diff.expectedFrames != diff.actualFrames) {
    line(fmt::format("length: {}, expected {}", counted(diff.actualFrames, "frame"), diff.expectedFrames));
  }
  if (diff.missingFrames.count > 0) line("missing: " + frameWords(diff.missingFrames));
  if (diff.extraFrames.count > 0) line("extra: " + frameWords(diff.extraFrames));
  if (diff.first && !diff.missingColumns.empty()) line("missing: " + columnWords(diff.missingColumns));
  if (diff.first && !diff.extraColumns.empty()) line("extra: " + columnWords(diff.extraColumns));
  return text;
}

std::string statLines(const RunDiff& diff) {
  std::string text;
  for (const Change& stat : diff.stats)
    text += fmt::format("  {} changed from {} to {}\n", stat.name, stat.expected.text, stat.actual.text);
  return text;
}

std::string contextOf(const RunDiff& diff, const FirstDifference& first, Paint paint) {
  if (first.cells.empty()) return {};
  const std::size_t subject = first.cells.front();
  const Column& column = *diff.compared[subject];
  std::vector<TextCell> headings{"", "frame", fmt::format("expected {}", column.name),
                                 fmt::format("actual {}", column.name)};
  // The state, the buttons and the stick say what was going on. Each shows as the expected run has it.
  std::vector<std::size_t> setting;
  for (const std::string_view name : {"state", "buttons", "move_x", "move_y"}) {
    const std::optional<std::size_t> cell = diff.cellOf(name);
    if (!cell || cell == subject) continue;
    setting.push_back(*cell);
    headings.emplace_back(name);
  }
  TextTable table(headings, "lrl");
  const auto words = [&](const Cells& cells) { return cells.empty() ? "-" : cellWords(column, cells[subject]); };
  for (const RowPair& row : first.context) {
    const Tone tone = words(row.expected) == words(row.actual) ? Tone::plain : Tone::changed;
    std::vector<TextCell> line{
        &row == &first.row() ? ">" : "", std::to_string(row.frame), words(row.expected), {words(row.actual), tone}};
    for (const std::size_t cell : setting)
      line.emplace_back(row.expected.empty() ? "" : cellText(*diff.compared[cell], row.expected[cell]));
    table.add(line);
  }
  const std::vector<std::string_view> others = namesOfCells(diff, std::span(first.cells).subspan(1));
  return rendered(table, paint) + (others.empty() ? "" : wrapped("also on that frame: " + join(others), "  "));
}

std::string transitionLines(const TransitionChanges& changes) {
  const std::size_t shown = std::min(changes.earliest.size(), kMostTransitionsShown);
  std::string text;
  for (const TransitionChange& change : std::span(changes.earliest).first(shown)) {
    text += fmt::format("  {}>{} ", nameOf(change.from), nameOf(change.to));
    if (change.expectedFrame && change.actualFrame) {
      text += fmt::format("moved from frame {} to {}\n", *change.expectedFrame, *change.actualFrame);
    } else if (change.expectedFrame) {
      text += fmt::format("at frame {} is gone\n", *change.expectedFrame);
    } else if (change.actualFrame) {
      text += fmt::format("at frame {} is new\n", *change.actualFrame);
    }
  }
  return changes.count > shown ? text + fmt::format("  and {} more\n", changes.count - shown) : text;
}

std::string gapTable(const RunDiff& diff, Paint paint) {
  TextTable table({"column", "largest gap", "at frame", "expected", "actual", "frames off", "from"}, "lr");
  for (const ColumnGap& worst : diff.gaps) {
    const Column& column = *worst.column;
    const FrameCount& off = worst.beyondTolerance;
    table.add({{std::string(column.name), off.count > 0 ? Tone::plain : Tone::quiet},
               isQuantity(column) ? fmt::format("{:.4g}", worst.gap) : "",
               std::to_string(worst.frame),
               cellWords(column, worst.expected),
               cellWords(column, worst.actual),
               std::to_string(off.count),
               off.count > 0 ? std::to_string(off.first) : ""});
  }
  return rendered(table, paint);
}

std::string metricsTable(const RunDiff& diff, Paint paint) {
  TextTable table({"metric", "expected", "actual", "change", "", ""}, "lrrrlr");
  for (const auto& [metric, expected, actual] : diff.metrics) {
    const std::string words = changeWords(*metric, expected, actual);  // a difference has its own column
    table.add({metric->name,
               metricText(*metric, expected),
               metricText(*metric, actual),
               {fmt::format("{:+.4g}", actual - expected), Tone::changed},
               diff.units.name(metric->unit),
               words.ends_with('%') ? words : ""});
  }
  return rendered(table, paint);
}

// A difference between two runs, for programs.

/// As a run's JSON has it.
std::string cellJson(const Column& column, double value) {
  if (column.kind == ColumnKind::flag) return value != 0 ? "true" : "false";
  return isQuantity(column) ? cellText(column, value) : jsonString(cellText(column, value));
}

JsonWriter& writeFirst(JsonWriter& json, const RunDiff& diff, const FirstDifference& first) {
  const std::vector<std::string_view> columns = namesOfCells(diff, first.cells);
  const auto valueIn = [&](const Cells& cells) {
    if (cells.empty() || columns.empty()) return std::string("null");
    return cellJson(*diff.compared[first.cells.front()], cells[first.cells.front()]);
  };
  const auto writeRow = [&](const RowPair& row) {
    writeBothValues(json.key("frame").count(row.frame), valueIn(row.expected), valueIn(row.actual));
  };
  json.beginObject().key("kind");
  json.text(first.row().actual.empty() ? "missing-frame" : first.row().expected.empty() ? "extra-frame" : "cell");
  json.key("column").raw(columns.empty() ? "null" : jsonString(columns.front()));
  writeRow(first.row());
  json.key("columns").texts(columns).key("context").beginArray();
  for (const RowPair& row : first.context) {
    if (columns.empty()) break;
    json.beginObject(Layout::oneLine);
    writeRow(row);
    json.end();
  }
  return json.end().end();
}

std::string frameJson(std::optional<std::uint64_t> frame) { return frame ? std::to_string(*frame) : "null"; }

void writeGaps(JsonWriter& json, const std::vector<ColumnGap>& gaps) {
  json.beginArray();
  for (const ColumnGap& worst : gaps) {
    const Column& column = *worst.column;
    json.beginObject(Layout::oneLine).key("column").text(column.name).key("gap");
    isQuantity(column) ? json.number(worst.gap) : json.null();
    writeBothValues(json.key("frame").count(worst.frame), cellJson(column, worst.expected),
                    cellJson(column, worst.actual));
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
    writeBothValues(json, frameJson(change.expectedFrame), frameJson(change.actualFrame)).end();
  }
  json.end();
}

}  // namespace

std::string diffHeadline(const RunDiff& diff) {
  if (const std::optional<FirstDifference>& first = diff.first) {
    return fmt::format("first difference at {}: {}", momentOf(diff, first->row()), findingAt(diff, *first));
  }
  std::vector<std::string> findings;
  if (!diff.missingColumns.empty()) findings.push_back("missing " + columnWords(diff.missingColumns));
  if (!diff.extraColumns.empty()) findings.push_back("extra " + columnWords(diff.extraColumns));
  if (!findings.empty()) return join(findings, "; ");
  const std::size_t columns = diff.compared.size() - (diff.cellOf("reason") ? 1 : 0);
  return fmt::format("{} in {} {}", counted(diff.expectedFrames, "frame"), counted(columns, "column"),
                     diff.gaps.empty() ? "identical" : "within tolerance");
}

std::string diffDetails(const RunDiff& diff, Paint paint) {
  const std::optional<FirstDifference>& first = diff.first;
  std::string text = extentLines(diff);
  if (!diff.unknownColumns.empty()) {
    text += fmt::format("  unknown columns, not compared: {}\n", inQuotes(join(diff.unknownColumns)));
  }
  text += section(paint, "Stats", statLines(diff));
  text += section(paint, "First difference", first ? contextOf(diff, *first, paint) : "");
  text += section(paint, "Transitions", transitionLines(diff.transitions));
  text += section(paint, "Columns", gapTable(diff, paint));
  return text + section(paint, "Metrics", metricsTable(diff, paint));
}

std::string diffText(const RunDiff& diff, Paint paint) {
  const std::string verdict = diff.same() ? paint(Tone::good, "The runs match") : paint(Tone::bad, "The runs differ");
  return fmt::format("{}; {}.\n{}", verdict, diffHeadline(diff), diffDetails(diff, paint));
}

JsonWriter& writeBothValues(JsonWriter& json, const std::string& expected, const std::string& actual) {
  return json.key("expected").raw(expected).key("actual").raw(actual);
}

void writeChanges(JsonWriter& json, std::string_view key, const std::vector<Change>& changes) {
  for (const Change& change : changes) {
    json.beginObject(Layout::oneLine).key(key).text(change.name);
    writeBothValues(json, change.expected.json, change.actual.json).end();
  }
}

std::string diffJson(const RunDiff& diff) {
  JsonWriter json;
  return writeDiff(json, diff).result();
}

JsonWriter& writeDiff(JsonWriter& json, const RunDiff& diff) {
  json.beginObject().key("same").flag(diff.same()).key("frames").beginObject(Layout::oneLine);
  json.key("expected").count(diff.expectedFrames).key("actual").count(diff.actualFrames);
  json.key("changed").count(diff.changedFrames);
  json.key("missing").count(diff.missingFrames.count).key("extra").count(diff.extraFrames.count).end();
  json.key("missing_columns").texts(namesIn(diff.missingColumns));
  json.key("extra_columns").texts(namesIn(diff.extraColumns));
  json.key("unknown_columns").texts(diff.unknownColumns).key("first");
  diff.first ? writeFirst(json, diff, *diff.first) : json.null();
  writeGaps(json.key("columns"), diff.gaps);
  writeTransitions(json, diff.transitions);

  json.key("metrics").beginArray();
  for (const MetricChange& change : diff.metrics) {
    json.beginObject(Layout::oneLine).key("metric").text(change.metric->name);
    writeBothValues(json, metricJson(*change.metric, change.expected), metricJson(*change.metric, change.actual)).end();
  }
  writeChanges(json.end().key("stats").beginArray(), "stat", diff.stats);
  return json.end().end();
}

std::string diffMarkdown(const RunDiff& diff) {
  const std::string details = diffDetails(diff, {});
  return fmt::format("### The runs {}: {}\n{}", diff.same() ? "match" : "differ", markdownText(diffHeadline(diff)),
                     details.empty() ? "" : '\n' + markdownBlock(details));
}

}  // namespace locosim::regression
