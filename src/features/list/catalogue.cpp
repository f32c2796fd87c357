#include "features/list/catalogue.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "base/numbers.hpp"
#include "base/words.hpp"
#include "io/preset_file.hpp"
#include "io/stat_values.hpp"
#include "io/trace_file.hpp"
#include "io/trace_json.hpp"
#include "sim/measure/columns.hpp"
#include "text/escaping.hpp"

namespace locosim::listing {
namespace {

using CatalogueRows = std::vector<std::vector<CatalogueEntry>>;

CatalogueEntry flagEntry(bool value) { return {value ? "yes" : "no", value ? "true" : "false"}; }

bool saysWhereSet(const Stats& stats) {
  return std::ranges::any_of(stats.ids(), [](StatId stat) { return !stat->setIn.empty(); });
}

void addControllerRows(const Stats& /*stats*/, CatalogueRows& rows) {
  for (const std::string_view name : builtInControllers())
    rows.push_back({name, {findController(name)->description().summary}});
}

void addPresetRows(const Stats& /*stats*/, CatalogueRows& rows) {
  for (const Shelf shelf : {Shelf::presets, Shelf::variants}) {
    for (const std::string_view name : builtInNames(shelf))
      rows.push_back({name, {loadPreset(std::string(name)).description}});
  }
}

void addTraceRows(const Stats& /*stats*/, CatalogueRows& rows) {
  for (const std::string_view name : builtInNames(Shelf::traces))
    rows.push_back({name, {loadTrace(std::string(name)).description}});
}

void addStatRows(const Stats& stats, CatalogueRows& rows) {
  for (const StatId stat : stats.idsWithSurface()) {
    const std::string meaning =
        std::string(stat->meaning) + (stat->kind == StatKind::choice ? ": " + join(stat->choices) : "");
    const CatalogueEntry usual(statText(stat, stat->defaultValue), statJson(stat, stat->defaultValue));
    rows.push_back({stat->name, stat->group, usual, stat->unit});
    if (saysWhereSet(stats)) rows.back().emplace_back(stat->setIn);
    rows.back().emplace_back(meaning);
  }
}

void addStepRows(const Stats& /*stats*/, CatalogueRows& rows) {
  for (const Key& key : kStepKeys) rows.push_back({key.name, key.meaning});
  for (const Key& key : kBlockKeys) rows.push_back({key.name, key.meaning});
}

void addColumnRows(const Stats& stats, CatalogueRows& rows) {
  const Columns defaults = defaultColumns();
  for (const Columns& some : {columnsNamed({"all"}), outputOnlyColumns(stats.description())}) {
    for (const Column* column : some) {
      const bool isDefault = std::ranges::count(defaults, column) > 0;
      rows.push_back({column->name, flagEntry(isDefault), Units::of(stats).name(column->unit), column->meaning});
    }
  }
}

void addMetricRows(const Stats& stats, CatalogueRows& rows) {
  for (const Metric& metric : metricTable())
    rows.push_back(
        {metric.name, {metric.needsTrace() ? "trace" : "feel"}, Units::of(stats).name(metric.unit), metric.meaning});
}

void addReasonRows(const Stats& /*stats*/, CatalogueRows& rows) {
  for (const ReasonInfo& reason : kReasonTable) rows.push_back({reason.name, reason.meaning});
}

/// Nothing if the script fails before that shows, since its stats can be listed all the same.
std::optional<bool> sideOnIfKnown(const Stats& stats) try { return isSideOn(stats); } catch (const StepFailure&) {
  return std::nullopt;
}

/// What holds of a preset besides its stats.
CatalogueSection settingsOf(const Stats& stats) {
  const CatalogueEntry none("none", "null");
  CatalogueSection section{"settings", {"name", "value", "meaning"}, {}};
  const auto addKey = [&](std::string_view name, const std::string& number) {
    if (number.empty() && stats.find(name)) return;  // the key means the script's own stat
    section.rows.push_back({name, number.empty() ? none : CatalogueEntry(number, number),
                            std::ranges::find(kPresetKeys, name, &Key::name)->meaning});
  };
  addKey("fixedFps", stats.fixedFps ? doubleText(*stats.fixedFps) : "");
  addKey("tileSize", stats.tileSize ? floatText(*stats.tileSize) : "");
  section.rows.push_back({{"unit"}, Units::of(stats).name("m"), {"Of the lengths in runs, metrics, targets and gaps"}});
  const std::optional<bool> sideOn = sideOnIfKnown(stats);
  section.rows.push_back({{"sideOn"},
                          sideOn ? flagEntry(*sideOn) : CatalogueEntry("unknown", "null"),
                          {"Right moves it and forward does not. This is found by playing"}});
  if (const std::optional<LanesReport> lanes = stats.controller().lanes()) {
    const std::string meaning =
        !lanes->runsOnLanes     ? "Presets are played one at a time, since " + lanes->remark
        : lanes->remark.empty() ? "Many presets are played at once"
                                : "Many presets are played at once, but for any that gets to where " + lanes->remark;
    section.rows.push_back({{"onLanes"}, flagEntry(lanes->runsOnLanes), {meaning}});
  }
  return section;
}

/// What was found in a game's project, and the settings, go above the table of stats.
void addSectionsBeforeStats(const Stats& stats, std::vector<CatalogueSection>& sections) {
  if (const auto& found = stats.description().found; !found.empty()) {
    sections.push_back({"found", {"topic", "text"}, {}});
    for (const auto& [topic, text] : found) sections.back().rows.push_back({{topic}, {text}});
  }
  sections.push_back(settingsOf(stats));
}

}  // namespace

std::vector<CatalogueSection> catalogue(const std::vector<std::string>& names, const Stats& stats) {
  struct Kind {
    std::string_view name;
    std::vector<std::string_view> fields;
    void (*addRows)(const Stats&, CatalogueRows&);
  };
  std::vector<std::string_view> statFields{"name", "group", "default", "unit", "meaning"};
  if (saysWhereSet(stats)) statFields.insert(statFields.end() - 1, "set_in");
  const std::vector<Kind> kinds{{"controllers", {"name", "description"}, addControllerRows},
                                {"presets", {"name", "description"}, addPresetRows},
                                {"traces", {"name", "description"}, addTraceRows},
                                {"stats", statFields, addStatRows},
                                {"steps", {"name", "meaning"}, addStepRows},
                                {"columns", {"name", "default", "unit", "meaning"}, addColumnRows},
                                {"metrics", {"name", "kind", "unit", "meaning"}, addMetricRows},
                                {"reasons", {"name", "meaning"}, addReasonRows}};
  const std::vector<std::string_view> known = namesIn(kinds);
  std::vector<CatalogueSection> sections;
  for (const std::string_view name :
       names.empty() ? known : std::vector<std::string_view>(names.begin(), names.end())) {
    const std::optional<std::size_t> index = findName(known, name);
    if (!index) throw Error(unknownName("list", name, known));
    if (findName(namesIn(sections), name)) continue;
    const Kind& kind = kinds[*index];
    if (kind.addRows == addStatRows) addSectionsBeforeStats(stats, sections);
    sections.push_back({kind.name, kind.fields, {}});
    kind.addRows(stats, sections.back().rows);
  }
  return sections;
}

std::string catalogueText(const std::vector<CatalogueSection>& sections, Paint paint) {
  std::vector<std::string> tables;
  for (const CatalogueSection& section : sections) {
    std::vector<TextCell> headings(section.fields.begin(), section.fields.end());
    headings.front() = section.name;
    TextTable table(headings, "l");
    for (const std::vector<CatalogueEntry>& row : section.rows) {
      std::vector<TextCell> cells;
      cells.reserve(row.size());
      for (const CatalogueEntry& cell : row) cells.emplace_back((cells.empty() ? "  " : "") + cell.text);
      table.add(cells);
    }
    tables.push_back(table.render(paint));
  }
  return join(tables, "\n");
}

std::string catalogueJson(const std::vector<CatalogueSection>& sections) {
  JsonWriter json;
  json.beginObject();
  for (const CatalogueSection& section : sections) {
    json.key(section.name).beginArray();
    for (const std::vector<CatalogueEntry>& row : section.rows) {
      json.beginObject(Layout::oneLine);
      for (std::size_t i = 0; i < row.size(); ++i) json.key(section.fields[i]).raw(row[i].json);
      json.end();
    }
    json.end();
  }
  return json.end().result();
}

std::string catalogueMarkdown(const std::vector<CatalogueSection>& sections) {
  std::vector<std::string> tables;
  for (const CatalogueSection& section : sections) {
    std::string table = fmt::format("| {} |\n|", join(section.fields, " | "));
    for (std::size_t i = 0; i < section.fields.size(); ++i) table += "---|";
    for (const std::vector<CatalogueEntry>& row : section.rows) {
      table += fmt::format("\n| {} |", markdownCode(row.front().text));
      for (std::size_t i = 1; i < row.size(); ++i) table += fmt::format(" {} |", markdownText(row[i].text));
    }
    tables.push_back(table + '\n');
  }
  return join(tables, "\n");
}

}  // namespace locosim::listing
