#include "base/compose.hpp"
#include "base/words.hpp"
#include "cli/output_options.hpp"
#include "io/files/output.hpp"
#include "io/schema.hpp"
#include "report/catalogue.hpp"

namespace locosim {
namespace {

Formats listFormats() { return {Format::text, Format::json, Format::markdown}; }

std::vector<CatalogueSection> chosenSections(const std::vector<std::string>& names) {
  std::vector<CatalogueSection> sections = catalogue();
  if (names.empty()) return sections;
  std::vector<CatalogueSection> chosen;
  for (const std::string& name : names) {
    const std::optional<std::size_t> index = findName(namesIn(sections), name);
    if (!index) throw Error(unknownName("list", name, namesIn(sections)));
    if (!findName(namesIn(chosen), name)) chosen.push_back(sections[*index]);
  }
  return chosen;
}

Exit runList(const Arguments& arguments) {
  if (const std::optional<std::string> schema = arguments.text("--schema")) {
    if (arguments.has("what")) fail("--schema does not go with a list; give one of them");
    writeWholeFile(destinationFrom(arguments, {Format::json}).path, schemaJson(*schema));
    return Exit::done;
  }
  const std::vector<CatalogueSection> sections = chosenSections(arguments.list("what"));
  const Destination to = destinationFrom(arguments, listFormats());
  switch (to.format) {
    case Format::json: writeWholeFile(to.path, catalogueJson(sections)); break;
    case Format::markdown: writeWholeFile(to.path, catalogueMarkdown(sections)); break;
    default: writeWholeFile(to.path, catalogueText(sections, to.paint));
  }
  return Exit::done;
}

}  // namespace

Command listCommand() {
  return {"list",
          "Show the built-in presets and traces, the stats, the columns and the metrics",
          "",
          {repeatable({"what", "WHAT", "presets, traces, stats, steps, columns, metrics or reasons; all unless given"}),
           {"--schema", "NAME", "Write the JSON Schema of a preset, a trace or a suite, for an editor"},
           formatOption(listFormats()),
           outputOption()},
          {"locosim list presets traces", "locosim list stats --format json",
           "locosim list --schema preset -o preset.schema.json"},
          runList};
}

}  // namespace locosim
