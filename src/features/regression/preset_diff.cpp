#include "features/regression/preset_diff.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "base/numbers.hpp"
#include "base/words.hpp"
#include "features/regression/diff.hpp"
#include "io/stat_values.hpp"
#include "sim/measure/evaluator.hpp"
#include "text/escaping.hpp"

namespace locosim::regression {
namespace {

using StatSide = std::optional<StatDifference::Side>;
/// The first row is the headings.
using ChangeRows = std::vector<std::vector<std::string>>;

StatSide sideOf(const Stats& stats, std::string_view name) {
  const std::optional<StatId> found = stats.find(name);
  return found && (*found)->name == name ? StatSide({*found, stats[*found]}) : StatSide();
}

std::string sideText(const StatSide& side) { return side ? statText(side->stat, side->value) : "no such stat"; }

StatId statOf(const StatDifference& change) { return (change.after ? change.after : change.before).value().stat; }

std::string headlineOf(const PresetDiff& diff) {
  const std::string metrics = fmt::format("{} at {} fps", counted(diff.metricCount, "feel metric"), join(diff.rates));
  if (diff.same()) return fmt::format("No stat differs, and none of {} moved", metrics);
  std::set<const Metric*> moved;
  for (const MetricMove& move : diff.moves) moved.insert(move.metric);
  return fmt::format("{} differ{}, and {} of {} moved", counted(diff.stats.size(), "stat"),
                     diff.stats.size() == 1 ? "s" : "", moved.empty() ? "none" : std::to_string(moved.size()), metrics);
}

std::vector<ChangeRows> tablesOf(const PresetDiff& diff) {
  ChangeRows stats{{"stat", "before", "after", "unit"}};
  if (diff.controllers[0] != diff.controllers[1])
    stats.push_back({"controller", diff.controllers[0], diff.controllers[1], ""});
  for (const StatDifference& change : diff.stats) {
    stats.push_back({std::string(statOf(change)->name), sideText(change.before), sideText(change.after),
                     std::string(statOf(change)->unit)});
  }
  ChangeRows metrics{{"metric", "before", "after", "change"}};
  for (const auto& [metric, fps, before, after] : diff.moves) {
    metrics.push_back(
        {diff.rates.size() > 1 ? fmt::format("{} at {} fps", metric->name, fps) : std::string(metric->name),
         metricWords(*metric, before), metricWords(*metric, after), changeWords(*metric, before, after)});
  }
  std::vector<ChangeRows> tables{stats, metrics};
  std::erase_if(tables, [](const ChangeRows& rows) { return rows.size() == 1; });
  return tables;
}

}  // namespace

PresetDiff diffPresets(const Stats& before, const Stats& after, const Metrics& metrics,
                       const std::vector<double>& rates) {
  PresetDiff diff{{before.description().name, after.description().name}, {}, {}, metrics.size(), rates};
  for (const StatId stat : before.idsWithSurface()) {
    const StatDifference change{sideOf(before, stat->name), sideOf(after, stat->name)};
    if (sideText(change.before) != sideText(change.after)) diff.stats.push_back(change);
  }
  for (const StatId stat : after.idsWithSurface()) {
    if (!sideOf(before, stat->name)) diff.stats.push_back({{}, sideOf(after, stat->name)});
  }
  for (const double fps : rates) {
    const std::vector<double> was = measure({metrics, nullptr, fps}, before);
    const std::vector<double> is = measure({metrics, nullptr, fps}, after);
    for (std::size_t i = 0; i < metrics.size(); ++i) {
      if (movedNoticeably(was[i], is[i])) diff.moves.push_back({metrics[i], fps, was[i], is[i]});
    }
  }
  std::ranges::stable_sort(diff.moves, {}, &MetricMove::metric);
  return diff;
}

std::string presetDiffText(const PresetDiff& diff, Paint paint) {
  std::string text = paint(diff.same() ? Tone::good : Tone::changed, headlineOf(diff)) + ".\n";
  for (const ChangeRows& rows : tablesOf(diff)) {
    TextTable table({rows.front().begin(), rows.front().end()}, "lrrl");
    for (const std::vector<std::string>& row : std::span(rows).subspan(1)) table.add({row.begin(), row.end()});
    text += '\n' + table.render(paint, "  ");
  }
  return text;
}

std::string presetDiffMarkdown(const PresetDiff& diff) {
  std::string text = fmt::format("### {}\n", headlineOf(diff));
  for (const ChangeRows& rows : tablesOf(diff)) {
    text += fmt::format("\n| {} |\n|---|--:|--:|---|\n", join(rows.front(), " | "));
    for (const std::vector<std::string>& row : std::span(rows).subspan(1)) {
      text += fmt::format("| {} | {} | {} | {} |\n", markdownCode(row[0]), markdownText(row[1]), markdownText(row[2]),
                          markdownText(row[3]));
    }
  }
  return text;
}

std::string presetDiffJson(const PresetDiff& diff) {
  JsonWriter json;
  json.beginObject().key("same").flag(diff.same()).key("controller").beginObject(Layout::oneLine);
  writeBothValues(json, jsonString(diff.controllers[0]), jsonString(diff.controllers[1]));
  json.end().key("stats").beginArray();
  const auto valueOf = [](const StatSide& side) { return side ? statJson(side->stat, side->value) : "null"; };
  for (const StatDifference& change : diff.stats) {
    json.beginObject(Layout::oneLine).key("stat").text(statOf(change)->name);
    writeBothValues(json, valueOf(change.before), valueOf(change.after)).end();
  }
  json.end().key("metrics").beginArray();
  for (const auto& [metric, fps, before, after] : diff.moves) {
    json.beginObject(Layout::oneLine).key("metric").text(metric->name).key("fps").number(fps);
    writeBothValues(json, metricJson(*metric, before), metricJson(*metric, after)).end();
  }
  return json.end().end().result();
}

}  // namespace locosim::regression
