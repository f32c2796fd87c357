// A difference between two runs, for people: the cause first, and never a row for each changed frame.
#include <algorithm>

#include "base/compose.hpp"
#include "base/numbers.hpp"
#include "base/words.hpp"
#include "io/metric_text.hpp"
#include "io/stat_values.hpp"
#include "report/metric_words.hpp"
#include "report/regression/diff_report.hpp"

namespace locosim {
namespace {

constexpr std::size_t kMostTransitionsShown = 10;

std::string cellWords(std::size_t cell, double value) {
  const std::string text = cellText(cell, value);
  return text.empty() ? "none" : text;
}

std::string columnWords(const Columns& columns) {
  return compose("{} {}", columns.size() == 1 ? "column" : "columns", join(namesIn(columns)));
}

std::string frameWords(const FrameCount& frames) {
  if (frames.count == 1) return compose("frame {}", frames.first);
  if (frames.last - frames.first + 1 == frames.count) return compose("frames {} to {}", frames.first, frames.last);
  return compose("{} frames between {} and {}", frames.count, frames.first, frames.last);
}

std::string momentOf(const RunDiff& diff, const RowPair& row) {
  if (!diff.compares("time")) return compose("frame {}", row.frame);
  const Cells& cells = row.expected.empty() ? row.actual : row.expected;
  return compose("frame {} ({} s)", row.frame, roundedText(cells[cellOf(*findColumn("time"))], 5));
}

std::string findingAt(const FirstDifference& first) {
  if (first.row.actual.empty()) return "that frame is missing";
  if (first.row.expected.empty()) return "that frame is extra";
  const std::size_t cell = first.columns.front();
  return compose("{} is {}, expected {}", cellName(cell), cellWords(cell, first.row.actual[cell]),
                 cellWords(cell, first.row.expected[cell]));
}

std::string section(Paint paint, const std::string& title, const std::string& body) {
  return body.empty() ? "" : compose("\n{}\n{}", paint(Tone::heading, title), body);
}

std::string rendered(const TextTable& table, Paint paint) { return table.empty() ? "" : table.render(paint, "  "); }

std::string extentLines(const RunDiff& diff) {
  const Comparison& rows = diff.rows;
  std::string text;
  const auto line = [&](const std::string& words) { text += wrapped(words, "  "); };
  if (rows.changedFrames > 0) {
    line(compose("{} of {} changed", rows.changedFrames, counted(rows.expectedFrames, "frame")));
  }
  if (rows.expectedFrames != rows.actualFrames) {
    line(compose("length: {}, expected {}", counted(rows.actualFrames, "frame"), rows.expectedFrames));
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
    text += compose("  {} changed from {} to {}\n", change.stat->name, statText(change.stat, change.expected),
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
  std::vector<TextCell> headings{"", "frame", compose("expected {}", cellName(subject)),
                                 compose("actual {}", cellName(subject))};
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
    text += compose("  {}>{} ", nameOf(change.from), nameOf(change.to));
    if (change.expectedFrame && change.actualFrame) {
      text += compose("moved from frame {} to {}\n", *change.expectedFrame, *change.actualFrame);
    } else if (change.expectedFrame) {
      text += compose("at frame {} is gone\n", *change.expectedFrame);
    } else if (change.actualFrame) {
      text += compose("at frame {} is new\n", *change.actualFrame);
    }
  }
  return changes.count > shown ? text + compose("  and {} more\n", changes.count - shown) : text;
}

std::string gapTable(const RunDiff& diff, Paint paint) {
  TextTable table({"column", "largest gap", "at frame", "expected", "actual", "frames off", "from"}, "lr");
  for (const ColumnGap& worst : diff.rows.gaps) {
    const std::size_t cell = worst.column.index;
    const FrameCount& off = worst.beyondTolerance;
    table.add({{std::string(cellName(cell)), off.count > 0 ? Tone::plain : Tone::quiet},
               worst.column.scale == Scale::label ? "" : compose("{:.4g}", worst.gap),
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
    const bool ratioTells = expected > 0 && actual > 0;
    table.add({metric->name,
               metricText(*metric, expected),
               metricText(*metric, actual),
               {compose("{:+.4g}", actual - expected), Tone::changed},
               metric->unit,
               ratioTells ? changeWords(expected, actual) : ""});
  }
  return rendered(table, paint);
}

}  // namespace

std::string diffHeadline(const RunDiff& diff) {
  if (const std::optional<FirstDifference>& first = diff.rows.first) {
    return compose("first difference at {}: {}", momentOf(diff, first->row), findingAt(*first));
  }
  std::vector<std::string> findings;
  if (!diff.missingColumns.empty()) findings.push_back("missing " + columnWords(diff.missingColumns));
  if (!diff.extraColumns.empty()) findings.push_back("extra " + columnWords(diff.extraColumns));
  if (!findings.empty()) return join(findings, "; ");
  const std::size_t columns = diff.compared.size() - (diff.compares("reason") ? 1 : 0);
  return compose("{} in {} {}", counted(diff.rows.expectedFrames, "frame"), counted(columns, "column"),
                 diff.rows.gaps.empty() ? "identical" : "within tolerance");
}

std::string diffDetails(const RunDiff& diff, Paint paint) {
  const std::optional<FirstDifference>& first = diff.rows.first;
  std::string text = extentLines(diff);
  if (!diff.unknownColumns.empty()) {
    text += compose("  unknown columns, not compared: {}\n", inQuotes(join(diff.unknownColumns)));
  }
  text += section(paint, "Stats", statLines(diff));
  text += section(paint, "First difference", first ? contextOf(diff, *first, paint) : "");
  text += section(paint, "Transitions", transitionLines(diff.rows.transitions));
  text += section(paint, "Columns", gapTable(diff, paint));
  return text + section(paint, "Metrics", metricsTable(diff, paint));
}

std::string diffText(const RunDiff& diff, Paint paint) {
  const std::string verdict = diff.same() ? paint(Tone::good, "The runs match") : paint(Tone::bad, "The runs differ");
  return compose("{}; {}.\n{}", verdict, diffHeadline(diff), diffDetails(diff, paint));
}

}  // namespace locosim
