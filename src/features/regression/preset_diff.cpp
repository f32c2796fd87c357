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

std::string ratesWords(const RatePair& fps) {
  return fps[0] == fps[1] ? doubleText(fps[0]) : fmt::format("{} and {}", fps[0], fps[1]);
}

std::string headlineOf(const PresetDiff& diff) {
  std::vector<std::string> rates;
  for (const RatePair& fps : diff.rates) rates.push_back(ratesWords(fps));
  const std::string metrics = fmt::format("{} at {} fps", counted(diff.metricCount, "feel metric"), join(rates));
  if (diff.same()) return fmt::format("No stat differs, and none of {} moved", metrics);
  std::vector<std::string> parts;
  if (diff.rulesDiffer) parts.emplace_back("The rules differ");
  const auto add = [&](std::size_t count, std::string_view noun) {
    if (count > 0) parts.push_back(fmt::format("{} differ{}", counted(count, noun), count == 1 ? "s" : ""));
  };
  add(diff.stats.size(), "stat");
  add(diff.settings.size(), "setting");
  add(diff.fields.size(), "other field");
  if (parts.empty()) parts.emplace_back("No stat differs");
  std::set<const Metric*> moved;
  for (const MetricMove& move : diff.moves) moved.insert(move.metric);
  return fmt::format("{}, and {} of {} moved", join(parts), moved.empty() ? "none" : std::to_string(moved.size()),
                     metrics);
}

void addNumberRows(ChangeRows& rows, const std::vector<NumberDifference>& changes) {
  for (const auto& [name, before, after] : changes)
    rows.push_back({name, before.value_or("none"), after.value_or("none"), ""});
}

std::vector<ChangeRows> tablesOf(const PresetDiff& diff) {
  ChangeRows stats{{"stat", "before", "after", "unit"}};
  if (diff.controllers[0] != diff.controllers[1])
    stats.push_back({"controller", diff.controllers[0], diff.controllers[1], ""});
  if (const auto& lines = diff.firstLines)
    stats.push_back(
        {"rules differ from", fmt::format("line {}", (*lines)[0]), fmt::format("line {}", (*lines)[1]), ""});
  addNumberRows(stats, diff.settings);
  for (const StatDifference& change : diff.stats) {
    stats.push_back({std::string(statOf(change)->name), sideText(change.before), sideText(change.after),
                     std::string(statOf(change)->unit)});
  }
  ChangeRows fields{{"other field", "before", "after", ""}};
  addNumberRows(fields, diff.fields);
  ChangeRows metrics{{"metric", "before", "after", "change"}};
  for (const auto& [metric, fps, before, after] : diff.moves) {
    metrics.push_back(
        {diff.rates.size() > 1 ? fmt::format("{} at {} fps", metric->name, fps[0]) : std::string(metric->name),
         metricWordsInFull(*metric, before, diff.units[0]), metricWordsInFull(*metric, after, diff.units[1]),
         changeWords(*metric, before, after, diff.units[1])});
  }
  std::vector<ChangeRows> tables{stats, fields, metrics};
  std::erase_if(tables, [](const ChangeRows& rows) { return rows.size() == 1; });
  return tables;
}

using NamedNumbers = std::map<std::string, std::string>;

NamedNumbers settingsOf(const Stats& stats) {
  NamedNumbers settings;
  if (stats.fixedFps) settings["fixedFps"] = doubleText(*stats.fixedFps);
  if (stats.tileSize) settings["tileSize"] = floatText(*stats.tileSize);
  return settings;
}

std::vector<NumberDifference> differencesOf(const NamedNumbers& before, const NamedNumbers& after) {
  std::map<std::string, NumberDifference> all;
  for (const auto& [name, value] : before) all[name].before = value;
  for (const auto& [name, value] : after) all[name].after = value;
  std::vector<NumberDifference> differences;
  for (const auto& [name, both] : all) {
    if (both.before != both.after) differences.push_back({name, both.before, both.after});
  }
  return differences;
}

std::vector<StatDifference> differencesOf(const Stats& before, const Stats& after) {
  std::vector<StatDifference> differences;
  for (const StatId stat : before.idsWithSurface()) {
    const StatDifference change{sideOf(before, stat->name), sideOf(after, stat->name)};
    if (sideText(change.before) != sideText(change.after)) differences.push_back(change);
  }
  for (const StatId stat : after.idsWithSurface()) {
    if (!sideOf(before, stat->name)) differences.push_back({{}, sideOf(after, stat->name)});
  }
  return differences;
}

/// An asset's number may be spelt in a way that JSON's cannot, such as Infinity, so a field's values are texts.
void writeNumbers(JsonWriter& json, std::string_view key, const std::vector<NumberDifference>& changes, bool asText) {
  const auto valueOf = [&](const std::optional<std::string>& side) {
    return !side ? "null" : asText ? jsonString(*side) : *side;
  };
  for (const auto& [name, before, after] : changes) {
    json.beginObject(Layout::oneLine).key(key).text(name);
    writeBothValues(json, valueOf(before), valueOf(after)).end();
  }
}

/// A digest of the code of a scene's character; empty for any other controller.
std::string codeOfGame(const Description& controller) {
  for (const auto& [topic, text] : controller.found) {
    if (topic == "code") return text;
  }
  return {};
}

}  // namespace

PresetDiff diffPresets(const LoadedPreset& before, const LoadedPreset& after, const Metrics& metrics,
                       const std::vector<std::optional<double>>& rates) {
  const Description& first = before.stats.description();
  const Description& second = after.stats.description();
  PresetDiff diff{{first.name, second.name}, {Units::of(before.stats), Units::of(after.stats)}};
  diff.stats = differencesOf(before.stats, after.stats);
  diff.settings = differencesOf(settingsOf(before.stats), settingsOf(after.stats));
  if (before.fromAsset && after.fromAsset) diff.fields = differencesOf(before.otherFields, after.otherFields);
  if (!first.source.empty() && !second.source.empty())
    diff.firstLines = firstDifferenceInCode(first.source, second.source);
  diff.rulesDiffer =
      diff.firstLines || first.source.empty() != second.source.empty() || codeOfGame(first) != codeOfGame(second);
  diff.metricCount = metrics.size();
  for (const std::optional<double> asked : rates) {
    const RatePair fps{asked.value_or(before.stats.usualFps()), asked.value_or(after.stats.usualFps())};
    diff.rates.push_back(fps);
    const std::vector<double> was = measure({metrics, nullptr, fps[0]}, before.stats);
    const std::vector<double> is = measure({metrics, nullptr, fps[1]}, after.stats);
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
  json.end().key("rules_differ").flag(diff.rulesDiffer).key("stats").beginArray();
  writeNumbers(json, "stat", diff.settings, false);
  const auto valueOf = [](const StatSide& side) { return side ? statJson(side->stat, side->value) : "null"; };
  for (const StatDifference& change : diff.stats) {
    json.beginObject(Layout::oneLine).key("stat").text(statOf(change)->name);
    writeBothValues(json, valueOf(change.before), valueOf(change.after)).end();
  }
  writeNumbers(json.end().key("fields").beginArray(), "field", diff.fields, true);
  json.end().key("metrics").beginArray();
  for (const auto& [metric, fps, before, after] : diff.moves) {
    json.beginObject(Layout::oneLine).key("metric").text(metric->name).key("fps").number(fps[0]);
    if (fps[1] != fps[0]) json.key("actual_fps").number(fps[1]);
    writeBothValues(json, metricJson(*metric, before), metricJson(*metric, after)).end();
  }
  return json.end().end().result();
}

}  // namespace locosim::regression
