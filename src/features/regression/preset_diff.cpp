#include "features/regression/preset_diff.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "base/numbers.hpp"
#include "base/words.hpp"
#include "sim/measure/evaluator.hpp"
#include "text/escaping.hpp"

namespace locosim::regression {
namespace {

std::vector<Change> withoutEquals(std::vector<Change> changes) {
  std::erase_if(changes, [](const Change& change) { return change.expected.text == change.actual.text; });
  return changes;
}

std::vector<Change> statChanges(const Stats& before, const Stats& after) {
  const auto namesakeIn = [](const Stats& stats, StatId stat) {
    const std::optional<StatId> found = stats.find(stat->name);
    return found && (*found)->name == stat->name ? found : std::nullopt;
  };
  const Change::Side absent{"no such stat"};
  std::vector<Change> changes;
  for (const StatId stat : before.idsWithSurface()) {
    const std::optional<StatId> now = namesakeIn(after, stat);
    changes.push_back({std::string(stat->name), sideOf(before, stat), now ? sideOf(after, *now) : absent,
                       std::string(now.value_or(stat)->unit)});
  }
  for (const StatId stat : after.idsWithSurface()) {
    if (!namesakeIn(before, stat))
      changes.push_back({std::string(stat->name), absent, sideOf(after, stat), std::string(stat->unit)});
  }
  return withoutEquals(changes);
}

using NamedNumbers = std::map<std::string, std::string>;

NamedNumbers settingsOf(const Stats& stats) {
  NamedNumbers settings;
  if (stats.fixedFps) settings["fixedFps"] = doubleText(*stats.fixedFps);
  if (stats.tileSize) settings["tileSize"] = floatText(*stats.tileSize);
  return settings;
}

/// An asset's number may be spelt in a way that JSON's cannot, such as Infinity, so it is given there `asText`.
std::vector<Change> numberChanges(const NamedNumbers& before, const NamedNumbers& after, bool asText) {
  const auto sideIn = [&](const NamedNumbers& numbers, const std::string& name) -> Change::Side {
    if (!numbers.contains(name)) return {"none"};
    return {numbers.at(name), asText ? jsonString(numbers.at(name)) : numbers.at(name)};
  };
  NamedNumbers both = before;
  both.insert(after.begin(), after.end());
  std::vector<Change> changes;
  for (const auto& [name, value] : both) changes.push_back({name, sideIn(before, name), sideIn(after, name)});
  return withoutEquals(changes);
}

/// A digest of the code of a scene's character; empty for any other controller.
std::string codeOfGame(const Description& controller) {
  for (const auto& [topic, text] : controller.found) {
    if (topic == "code") return text;
  }
  return {};
}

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

struct ChangeTable {
  std::string_view nameHeading;
  std::string_view remarkHeading;
  std::vector<Change> rows;
};

std::vector<ChangeTable> tablesOf(const PresetDiff& diff) {
  std::vector<Change> stats = withoutEquals({{"controller", {diff.controllers[0]}, {diff.controllers[1]}}});
  if (const auto& lines = diff.firstLines)
    stats.push_back(
        {"rules differ from", {fmt::format("line {}", (*lines)[0])}, {fmt::format("line {}", (*lines)[1])}});
  stats.insert(stats.end(), diff.settings.begin(), diff.settings.end());
  stats.insert(stats.end(), diff.stats.begin(), diff.stats.end());
  std::vector<Change> metrics;
  for (const auto& [metric, fps, before, after] : diff.moves) {
    const std::string rate = diff.rates.size() > 1 ? fmt::format(" at {} fps", fps[0]) : "";
    const Change::Side was{metricWordsInFull(*metric, before, diff.units[0])};
    const Change::Side is{metricWordsInFull(*metric, after, diff.units[1])};
    metrics.push_back({std::string(metric->name) + rate, was, is, changeWords(*metric, before, after, diff.units[1])});
  }
  std::vector<ChangeTable> tables{
      {"stat", "unit", stats}, {"other field", "", diff.fields}, {"metric", "change", metrics}};
  std::erase_if(tables, [](const ChangeTable& table) { return table.rows.empty(); });
  return tables;
}

}  // namespace

PresetDiff diffPresets(const LoadedPreset& before, const LoadedPreset& after, const Metrics& metrics,
                       const std::vector<std::optional<double>>& rates) {
  const Description& first = before.stats.description();
  const Description& second = after.stats.description();
  PresetDiff diff{{first.name, second.name}, {Units::of(before.stats), Units::of(after.stats)}};
  diff.stats = statChanges(before.stats, after.stats);
  diff.settings = numberChanges(settingsOf(before.stats), settingsOf(after.stats), false);
  if (before.fromAsset && after.fromAsset) diff.fields = numberChanges(before.otherFields, after.otherFields, true);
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
  for (const auto& [nameHeading, remarkHeading, rows] : tablesOf(diff)) {
    TextTable table({nameHeading, "before", "after", remarkHeading}, "lrrl");
    for (const Change& row : rows) table.add({row.name, row.expected.text, row.actual.text, row.remark});
    text += '\n' + table.render(paint, "  ");
  }
  return text;
}

std::string presetDiffMarkdown(const PresetDiff& diff) {
  std::string text = fmt::format("### {}\n", headlineOf(diff));
  for (const auto& [nameHeading, remarkHeading, rows] : tablesOf(diff)) {
    text += fmt::format("\n| {} | before | after | {} |\n|---|--:|--:|---|\n", nameHeading, remarkHeading);
    for (const Change& row : rows) {
      text += fmt::format("| {} | {} | {} | {} |\n", markdownCode(row.name), markdownText(row.expected.text),
                          markdownText(row.actual.text), markdownText(row.remark));
    }
  }
  return text;
}

std::string presetDiffJson(const PresetDiff& diff) {
  JsonWriter json;
  json.beginObject().key("same").flag(diff.same()).key("controller").beginObject(Layout::oneLine);
  writeBothValues(json, jsonString(diff.controllers[0]), jsonString(diff.controllers[1]));
  json.end().key("rules_differ").flag(diff.rulesDiffer).key("stats").beginArray();
  writeChanges(json, "stat", diff.settings);
  writeChanges(json, "stat", diff.stats);
  writeChanges(json.end().key("fields").beginArray(), "field", diff.fields);
  json.end().key("metrics").beginArray();
  for (const auto& [metric, fps, before, after] : diff.moves) {
    json.beginObject(Layout::oneLine).key("metric").text(metric->name).key("fps").number(fps[0]);
    if (fps[1] != fps[0]) json.key("actual_fps").number(fps[1]);
    writeBothValues(json, metricJson(*metric, before), metricJson(*metric, after)).end();
  }
  return json.end().end().result();
}

}  // namespace locosim::regression
