// Tables with a column for each run: metrics, and stats.

#include "base/format.hpp"
#include "base/numbers.hpp"
#include "features/plot/pages.hpp"
#include "io/frames/frame_log.hpp"
#include "io/stat_values.hpp"
#include "picture/markup.hpp"
#include "sim/evaluator.hpp"
#include "text/table.hpp"

namespace locosim::plotting {
namespace {

/// A column of a table of metrics. A value is missing where a file lacks what it is measured from.
struct Measured {
  std::size_t run;
  std::vector<std::optional<double>> values;
};

std::string changeMark(double before, double after) {
  const std::string change = changeWords(before, after);
  if (change.empty()) return {};
  return fmt::format(R"( <mark class="{}">{}</mark>)",
                     after > before   ? "up"
                     : after < before ? "down"
                                      : "other",
                     change);
}

/// With more runs than this, the meanings give up their column and show under the pointer.
constexpr std::size_t kMostBesideMeanings = 3;

std::string meaningsHeading(std::size_t runCount) {
  return runCount > kMostBesideMeanings ? "" : columnHeading("meaning");
}

std::string explainedRow(std::string_view name, std::string_view meaning, const std::string& cells,
                         std::size_t runCount, bool changed) {
  const std::string heading = rowHeading(fmt::format(R"(<span title="{}">{}</span>)", escaped(meaning), name));
  return row(heading + cells + (runCount > kMostBesideMeanings ? "" : cell(meaning, "meaning")),
             changed ? "changed" : "");
}

std::string metricsTable(const PlottedRuns& runs, std::string_view label, const Metrics& metrics,
                         const std::vector<Measured>& columns) {
  std::string headings = columnHeading("metric");
  for (const Measured& column : columns) headings += columnHeading(runLabel(runs, column.run));
  std::string rows;
  for (std::size_t i = 0; i < metrics.size(); ++i) {
    std::string cells;
    bool known = false;
    bool changed = false;
    for (const Measured& column : columns) {
      const std::optional<double>& before = columns.front().values[i];
      const std::optional<double>& value = column.values[i];
      const std::string mark = before && value ? changeMark(*before, *value) : "";
      cells += fmt::format("<td>{}{}</td>", value ? metricWords(*metrics[i], *value) : "–", mark);
      known = known || value;
      changed = changed || !mark.empty();
    }
    if (known) rows += explainedRow(metrics[i]->name, metrics[i]->meaning, cells, columns.size(), changed);
  }
  return table(label, headings + meaningsHeading(columns.size()), rows);
}

std::string marksNote(const PlottedRuns& runs, const std::vector<Measured>& columns) {
  return columns.size() > 1 ? fmt::format(" Changes from “{}” are marked.", runs[columns.front().run].name) : "";
}

/// A saved run tells its rate by its frames.
double rateOf(const PlottedRun& run) {
  const RunOutline& outline = run.outline;
  const double mean = static_cast<double>(outline.frameCount) / std::max(outline.totals.seconds, 1e-9);
  return run.fps.value_or(std::clamp(std::round(mean), kMinFps, kMaxFps));
}

std::string feelSection(const PlottedRuns& runs) {
  const Metrics metrics = feelMetrics();
  std::vector<Measured> columns;
  std::vector<std::string> rates;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    if (!runs[i].stats) continue;
    const std::vector<double> values = measure({metrics, nullptr, rateOf(runs[i])}, *runs[i].stats);
    columns.push_back({i, {values.begin(), values.end()}});
    const std::string rate = roundedText(rateOf(runs[i]), 6);
    if (std::count(rates.begin(), rates.end(), rate) == 0) rates.push_back(rate);
  }
  return section(
      "feel", "Feel",
      fmt::format("From standard manoeuvres at {} fps, whatever the trace.{}", join(rates), marksNote(runs, columns)),
      metricsTable(runs, "Feel metrics", metrics, columns));
}

std::string traceSection(const PlottedRuns& runs) {
  const Metrics metrics = traceMetrics();
  std::vector<Measured> columns;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    const Metrics known = metricsKnownFrom(runs[i].columns);
    Measured& column = columns.emplace_back(Measured{i, {}});
    for (const Metric* metric : metrics) {
      const bool isKnown = std::count(known.begin(), known.end(), metric) > 0;
      column.values.push_back(isKnown ? std::optional(metric->ofRun(runs[i].outline.totals)) : std::nullopt);
    }
  }
  return section("totals", "Totals", "Over the frames plotted above." + marksNote(runs, columns),
                 metricsTable(runs, "Trace metrics", metrics, columns));
}

std::string statCell(StatId stat, float value, float before) {
  const std::string text = fmt::format("{} {}", statText(stat, value), typesetUnit(stat->unit));
  const std::string mark = isNumeric(stat) ? changeMark(before, value) : "";
  return fmt::format("<td>{}{}</td>", text,
                     mark.empty() && value != before ? R"( <mark class="other">changed</mark>)" : mark);
}

}  // namespace

std::string metricSections(const PlottedRuns& runs) { return feelSection(runs) + traceSection(runs); }

std::string statsSection(const PlottedRuns& runs) {
  std::vector<Stats> presets;
  std::string headings;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    if (!runs[i].stats || (!presets.empty() && &runs[i].stats->controller() != &presets[0].controller())) continue;
    presets.push_back(*runs[i].stats);
    headings += columnHeading(runLabel(runs, i));
  }
  if (presets.empty()) return {};
  const bool allAlike =
      std::all_of(presets.begin(), presets.end(), [&](const Stats& stats) { return stats == presets[0]; });
  if (allAlike) {
    presets = {Stats(presets[0].controller()), presets[0]};
    headings = columnHeading("default") + columnHeading("plotted");
  }
  std::string rows;
  for (const StatId stat : presets[0].ids()) {
    const auto differs = [&](const Stats& stats) { return stats[stat] != presets[0][stat]; };
    if (std::none_of(presets.begin(), presets.end(), differs)) continue;
    std::string cells;
    for (const Stats& stats : presets) cells += statCell(stat, stats[stat], presets[0][stat]);
    rows += explainedRow(stat->name, stat->meaning, cells, presets.size(), true);
  }
  return section("stats", "Stats",
                 allAlike ? "Those that differ from the defaults." : "Those that differ between the runs.",
                 table("Stats", columnHeading("stat") + headings + meaningsHeading(presets.size()), rows));
}

}  // namespace locosim::plotting
