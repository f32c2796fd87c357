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

std::string cellWords(std::size_t cell, double value) {
  const std::string text = cellText(cell, value);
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
  if (!diff.compares("time")) return fmt::format("frame {}", row.frame);
  const Cells& cells = row.expected.empty() ? row.actual : row.expected;
  return fmt::format("frame {} ({} s)", row.frame, roundedText(cells[cellOf(*findColumn("time"))], 5));
}

std::string findingAt(const FirstDifference& first) {
  if (first.row.actual.empty()) return "that frame is missing";
  if (first.row.expected.empty()) return "that frame is extra";
  const std::size_t cell = first.columns.front();
  return fmt::format("{} is {}, expected {}", cellName(cell), cellWords(cell, first.row.actual[cell]),
                     cellWords(cell, first.row.expected[cell]));
}

std::string section(Paint paint, const std::string& title, const std::string& body) {
  return body.empty() ? "" : fmt::format("\n{}\n{}", paint(Tone::heading, title), body);
}

std::string rendered(const TextTable& table, Paint paint) { return table.empty() ? "" : table.render(paint, "  "); }

std::string extentLines(const RunDiff& diff) {
  const Comparison& rows = diff.rows;
  std::string text;
  const auto line = [&](const std::string& words) { text += wrapped(words, "  "); };
  if (rows.changedFrames > 0) {
    line(fmt::format("{} of {} changed", rows.changedFrames, counted(rows.expectedFrames, "frame")));
  }
  if (rows.expectedFrames != rows.actualFrames) {
    line(fmt::format("length: {}, expected {}", counted(rows.actualFrames, "frame"), rows.expectedFrames));
  }
  if (rows.missingFrames.count > 0) line("missing: " + frameWords(rows.missingFrames));
  if (rows.extraFrames.count > 0) line("extra: " + frameWords(rows.extraFrames));
  if (rows.first && !diff.missingColumns.empty()) line("missing: " + columnWords(diff.missingColumns));
  if (rows.first && !diff.extraColumns.empty()) line("extra: " + columnWords(diff.extraColumns));
  return text;
}

std::string statLines(const RunDiff& diff) {
  std::string text;
  for (const StatChange& change : diff.stats) {
    text += fmt::format("  {} changed from {} to {}\n", change.stat->name, statText(change.stat, change.expected),
                        statText(change.stat, change.actual));
  }
  return text;
}

/// The state, the buttons and the stick say what was going on. Each shows as the expected run has it.
std::vector<std::size_t> settingOf(const RunDiff& diff, std::size_t subject) {
  std::vector<std::size_t> cells;
  for (const std::string_view name : {"state", "buttons", "move_x", "move_y"}) {
    if (diff.compares(name) && name != cellName(subject)) cells.push_back(cellOf(*findColumn(name)));
  }
  return cells;
}

std::string contextOf(const RunDiff& diff, const FirstDifference& first, Paint paint) {
  if (first.columns.empty()) return {};
  const std::size_t subject = first.columns.front();
  const std::vector<std::size_t> setting = settingOf(diff, subject);
  std::vector<TextCell> headings{"", "frame", fmt::format("expected {}", cellName(subject)),
                                 fmt::format("actual {}", cellName(subject))};
  for (const std::size_t cell : setting) headings.emplace_back(cellName(cell));
  TextTable table(headings, "lrl");
  const auto add = [&](const RowPair& row, bool isFirst) {
    const auto words = [&](const Cells& cells) { return cells.empty() ? "-" : cellWords(subject, cells[subject]); };
    const Tone tone = words(row.expected) == words(row.actual) ? Tone::plain : Tone::changed;
    std::vector<TextCell> line{
        isFirst ? ">" : "", std::to_string(row.frame), words(row.expected), {words(row.actual), tone}};
    for (const std::size_t cell : setting)
      line.emplace_back(row.expected.empty() ? "" : cellText(cell, row.expected[cell]));
    table.add(line);
  };
  for (const RowPair& row : first.before) add(row, false);
  add(first.row, true);
  for (const RowPair& row : first.after) add(row, false);

  std::vector<std::string_view> others;
  for (const std::size_t cell : std::span(first.columns).subspan(1)) others.push_back(cellName(cell));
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
  for (const ColumnGap& worst : diff.rows.gaps) {
    const std::size_t cell = worst.column.index;
    const FrameCount& off = worst.beyondTolerance;
    table.add({{std::string(cellName(cell)), off.count > 0 ? Tone::plain : Tone::quiet},
               worst.column.scale == Scale::label ? "" : fmt::format("{:.4g}", worst.gap),
               std::to_string(worst.frame),
               cellWords(cell, worst.expected),
               cellWords(cell, worst.actual),
               std::to_string(off.count),
               off.count > 0 ? std::to_string(off.first) : ""});
  }
  return rendered(table, paint);
}

std::string metricsTable(const RunDiff& diff, Paint paint) {
  TextTable table({"metric", "expected", "actual", "change", "", ""}, "lrrrlr");
  for (const auto& [metric, expected, actual] : diff.rows.metrics) {
    const std::string words = changeWords(*metric, expected, actual);  // a difference has its own column
    table.add({metric->name,
               metricText(*metric, expected),
               metricText(*metric, actual),
               {fmt::format("{:+.4g}", actual - expected), Tone::changed},
               metric->unit,
               words.ends_with('%') ? words : ""});
  }
  return rendered(table, paint);
}

// A difference between two runs, for programs.

/// As a run's JSON has it.
std::string cellJson(std::size_t cell, double value) {
  if (cell != reasonCell() && columnTable()[cell].kind == ColumnKind::flag) return value != 0 ? "true" : "false";
  return scaleOf(cell) == Scale::label ? jsonString(cellText(cell, value)) : cellText(cell, value);
}

JsonWriter& writeRow(JsonWriter& json, const RowPair& row, const FirstDifference& first) {
  const auto valueIn = [&](const Cells& cells) {
    if (cells.empty() || first.columns.empty()) return std::string("null");
    return cellJson(first.columns.front(), cells[first.columns.front()]);
  };
  json.key("frame").count(row.frame);
  return writeBothValues(json, valueIn(row.expected), valueIn(row.actual));
}

JsonWriter& writeFirst(JsonWriter& json, const FirstDifference& first) {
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
      for (const RowPair& row : rows) writeRow(json.beginObject(Layout::oneLine), row, first).end();
    }
  }
  return json.end().end();
}

std::string frameJson(std::optional<std::uint64_t> frame) { return frame ? std::to_string(*frame) : "null"; }

void writeGaps(JsonWriter& json, const std::vector<ColumnGap>& gaps) {
  json.beginArray();
  for (const ColumnGap& worst : gaps) {
    const std::size_t cell = worst.column.index;
    json.beginObject(Layout::oneLine).key("column").text(cellName(cell)).key("gap");
    worst.column.scale == Scale::label ? json.null() : json.number(worst.gap);
    writeBothValues(json.key("frame").count(worst.frame), cellJson(cell, worst.expected), cellJson(cell, worst.actual));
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
  if (const std::optional<FirstDifference>& first = diff.rows.first) {
    return fmt::format("first difference at {}: {}", momentOf(diff, first->row), findingAt(*first));
  }
  std::vector<std::string> findings;
  if (!diff.missingColumns.empty()) findings.push_back("missing " + columnWords(diff.missingColumns));
  if (!diff.extraColumns.empty()) findings.push_back("extra " + columnWords(diff.extraColumns));
  if (!findings.empty()) return join(findings, "; ");
  const std::size_t columns = diff.compared.size() - (diff.compares("reason") ? 1 : 0);
  return fmt::format("{} in {} {}", counted(diff.rows.expectedFrames, "frame"), counted(columns, "column"),
                     diff.rows.gaps.empty() ? "identical" : "within tolerance");
}

std::string diffDetails(const RunDiff& diff, Paint paint) {
  const std::optional<FirstDifference>& first = diff.rows.first;
  std::string text = extentLines(diff);
  if (!diff.unknownColumns.empty()) {
    text += fmt::format("  unknown columns, not compared: {}\n", inQuotes(join(diff.unknownColumns)));
  }
  text += section(paint, "Stats", statLines(diff));
  text += section(paint, "First difference", first ? contextOf(diff, *first, paint) : "");
  text += section(paint, "Transitions", transitionLines(diff.rows.transitions));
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

std::string diffJson(const RunDiff& diff) {
  JsonWriter json;
  return writeDiff(json, diff).result();
}

JsonWriter& writeDiff(JsonWriter& json, const RunDiff& diff) {
  const Comparison& rows = diff.rows;
  json.beginObject().key("same").flag(diff.same()).key("frames").beginObject(Layout::oneLine);
  json.key("expected").count(rows.expectedFrames).key("actual").count(rows.actualFrames);
  json.key("changed").count(rows.changedFrames);
  json.key("missing").count(rows.missingFrames.count).key("extra").count(rows.extraFrames.count).end();
  json.key("missing_columns").texts(namesIn(diff.missingColumns));
  json.key("extra_columns").texts(namesIn(diff.extraColumns));
  json.key("unknown_columns").texts(diff.unknownColumns).key("first");
  rows.first ? writeFirst(json, *rows.first) : json.null();
  writeGaps(json.key("columns"), rows.gaps);
  writeTransitions(json, rows.transitions);

  json.key("metrics").beginArray();
  for (const MetricChange& change : rows.metrics) {
    json.beginObject(Layout::oneLine).key("metric").text(change.metric->name);
    writeBothValues(json, metricJson(*change.metric, change.expected), metricJson(*change.metric, change.actual)).end();
  }
  json.end().key("stats").beginArray();
  for (const StatChange& change : diff.stats) {
    json.beginObject(Layout::oneLine).key("stat").text(change.stat->name);
    writeBothValues(json, statJson(change.stat, change.expected), statJson(change.stat, change.actual)).end();
  }
  return json.end().end();
}

std::string diffMarkdown(const RunDiff& diff) {
  const std::string details = diffDetails(diff, {});
  return fmt::format("### The runs {}: {}\n{}", diff.same() ? "match" : "differ", markdownText(diffHeadline(diff)),
                     details.empty() ? "" : '\n' + markdownBlock(details));
}

}  // namespace locosim::regression
