#include "features/list/catalogue.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "io/preset_file.hpp"
#include "io/stat_values.hpp"
#include "io/trace_file.hpp"
#include "io/trace_json.hpp"
#include "model/names.hpp"
#include "sim/columns.hpp"
#include "sim/metrics.hpp"

namespace locosim::listing {
namespace {

CatalogueEntry entry(std::string_view text) { return {std::string(text), jsonString(text)}; }

template <class Load>
CatalogueSection builtInSection(std::string_view name, Shelf shelf, Load load) {
  CatalogueSection section{name, {"name", "description"}, {}};
  for (const std::string_view builtIn : builtInNames(shelf)) {
    section.rows.push_back({entry(builtIn), entry(load(std::string(builtIn)).description)});
  }
  return section;
}

CatalogueSection controllerSection() {
  CatalogueSection section{"controllers", {"name", "description"}, {}};
  for (const std::string_view name : builtInControllers())
    section.rows.push_back({entry(name), entry(findController(name)->description().summary)});
  return section;
}

CatalogueSection presetSection() {
  CatalogueSection section =
      builtInSection("presets", Shelf::presets, [](const std::string& name) { return loadPreset(name); });
  for (const std::string_view name : builtInNames(Shelf::variants))
    section.rows.push_back({entry(name), entry(loadPreset(std::string(name)).description)});
  return section;
}

CatalogueSection statSection(const Description& controller) {
  CatalogueSection section{"stats", {"name", "group", "default", "unit", "meaning"}, {}};
  std::vector<StatId> stats = controller.stats;
  stats.insert(stats.end(), surfaceStats().begin(), surfaceStats().end());
  for (const StatId stat : stats) {
    const std::string choices = stat->kind == StatKind::choice ? ": " + join(stat->choices) : "";
    section.rows.push_back({entry(stat->name),
                            entry(stat->group),
                            {statText(stat, stat->defaultValue), statJson(stat, stat->defaultValue)},
                            entry(stat->unit),
                            entry(std::string(stat->meaning) + choices)});
  }
  return section;
}

CatalogueSection stepSection() {
  CatalogueSection section{"steps", {"name", "meaning"}, {}};
  for (const Key& key : kStepKeys) section.rows.push_back({entry(key.name), entry(key.meaning)});
  for (const Key& key : kBlockKeys) section.rows.push_back({entry(key.name), entry(key.meaning)});
  return section;
}

CatalogueSection columnSection(const Description& controller) {
  CatalogueSection section{"columns", {"name", "default", "unit", "meaning"}, {}};
  const Columns defaults = defaultColumns();
  Columns all = columnsNamed({"all"});
  for (const Column* more : outputOnlyColumns(controller)) all.push_back(more);
  for (const Column* one : all) {
    const Column& column = *one;
    const bool isDefault = std::count(defaults.begin(), defaults.end(), &column) > 0;
    section.rows.push_back({entry(column.name),
                            isDefault ? CatalogueEntry{"yes", "true"} : CatalogueEntry{"no", "false"},
                            entry(column.unit), entry(column.meaning)});
  }
  return section;
}

CatalogueSection metricSection() {
  CatalogueSection section{"metrics", {"name", "kind", "unit", "meaning"}, {}};
  for (const Metric& metric : metricTable()) {
    section.rows.push_back(
        {entry(metric.name), entry(metric.needsTrace() ? "trace" : "feel"), entry(metric.unit), entry(metric.meaning)});
  }
  return section;
}

CatalogueSection reasonSection() {
  CatalogueSection section{"reasons", {"name", "meaning"}, {}};
  for (const ReasonInfo& reason : kReasonTable) section.rows.push_back({entry(reason.name), entry(reason.meaning)});
  return section;
}

}  // namespace

std::vector<CatalogueSection> catalogue(const Description& controller) {
  return {controllerSection(),
          presetSection(),
          builtInSection("traces", Shelf::traces, [](const std::string& name) { return loadTrace(name); }),
          statSection(controller),
          stepSection(),
          columnSection(controller),
          metricSection(),
          reasonSection()};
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
      table += fmt::format("\n| `{}` |", row.front().text);
      for (std::size_t i = 1; i < row.size(); ++i) table += fmt::format(" {} |", row[i].text);
    }
    tables.push_back(table + '\n');
  }
  return join(tables, "\n");
}

}  // namespace locosim::listing
