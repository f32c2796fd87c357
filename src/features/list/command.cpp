#include "base/format.hpp"
#include "base/words.hpp"
#include "command/input_options.hpp"
#include "command/output_options.hpp"
#include "features/commands.hpp"
#include "features/list/catalogue.hpp"
#include "io/json/schema.hpp"
#include "io/trace_json.hpp"

namespace locosim::listing {
namespace {

Formats listFormats() { return {Format::text, Format::json, Format::markdown}; }

void describePreset(JsonWriter& json, const Stats& stats) {
  std::vector<Key> keys(kPresetKeys.begin(), kPresetKeys.end());
  std::erase_if(keys, [&](const Key& key) {
    const bool yieldsToStat = key.name == "fixedFps" || key.name == "tileSize" || key.name == "actions";
    return yieldsToStat && stats.find(key.name);
  });
  describeObject(json, [&] {
    addKeys(json, keys, [](JsonWriter& actions, const Key& /*key*/) { actions.key("type").text("object"); });
    addStats(json, stats);
  });
}

void describeTracePart(JsonWriter& json, const Key& key) {
  if (key.name == "initial") return describeKeys(json, kInitialKeys);
  if (key.name == "course") return describeList(json, [&] { describeKeys(json, kPieceKeys); });
  if (key.name == "surface") return describeKeys(json, kSurfaceKeys);
  describeList(json, [&] { json.key("$ref").text("#/definitions/step"); });
}

void describeTrace(JsonWriter& json, const Stats& /*stats*/) {
  describeKeys(json, kTraceKeys, describeTracePart);
  require(json, {"steps"});
  const auto step = [&] {
    describeKeys(json, kStepKeys, describeTracePart);
    json.key("oneOf").raw(R"([{"required": ["seconds"]}, {"required": ["frames"]}])");
    json.key("dependencies").raw(R"({"stickAngleTo": ["stickAngle"]})");
  };
  const auto block = [&] {
    describeKeys(json, kBlockKeys, describeTracePart);
    require(json, {"steps"});
  };
  describeEither(json.key("definitions").beginObject().key("step").beginObject(), step, block);
  json.end().end();
}

using Describer = void (*)(JsonWriter&, const Stats&);

std::string schemaJson(std::string_view name, const Stats& stats, Describer describeSuite) {
  constexpr std::array<std::string_view, 3> kNames{"preset", "trace", "suite"};
  const std::array<Describer, 3> describers{describePreset, describeTrace, describeSuite};
  const std::optional<std::size_t> index = findName(kNames, name);
  if (!index) throw Error(unknownName("schema", name, kNames));
  JsonWriter json;
  json.beginObject().key("$schema").text("http://json-schema.org/draft-07/schema#");
  json.key("title").text(fmt::format("locosim {}", kNames.at(*index)));
  describers[*index](json, stats);
  return json.end().result();
}

Exit runList(const Arguments& arguments, Describer describeSuite) {
  const Stats stats = presetFrom(arguments).stats;
  if (arguments.has("--lowered")) {
    arguments.refuseAny({"--schema", "--format"}, "does not go with --lowered; leave it out");
    const std::optional<LanesReport> lanes = stats.controller().lanes();
    if (!lanes) fail("--lowered is for a script; give one as --preset");
    if (!lanes->runsOnLanes) fail("{} cannot be lowered, since {}", printable(stats.description().name), lanes->remark);
    writeWholeFile(destinationFrom(arguments, {Format::text}).path, lanes->listing());
    return Exit::done;
  }
  if (const std::optional<std::string> schema = arguments.text("--schema")) {
    if (arguments.has("what")) fail("--schema does not go with a list; give one of them");
    writeWholeFile(destinationFrom(arguments, {Format::json}).path, schemaJson(*schema, stats, describeSuite));
    return Exit::done;
  }
  const std::vector<CatalogueSection> sections = catalogue(arguments.list("what"), stats);
  const Destination to = destinationFrom(arguments, listFormats());
  writeReport(to, sections, catalogueText, catalogueJson, catalogueMarkdown);
  return Exit::done;
}

}  // namespace

Command listCommand(void (*describeSuite)(JsonWriter&, const Stats&)) {
  return {"list",
          "Show the built-in controllers, presets and traces, the stats, the columns and the metrics",
          "",
          {repeatable({"what", "WHAT",
                       "controllers, presets, traces, stats, steps, columns, metrics or reasons; all unless given"}),
           {"--schema", "NAME", "Write the JSON Schema of a preset, a trace or a suite, for an editor"},
           {"--preset", "PRESET", "Show this preset's settings, and the stats and columns of its controller"},
           {"--lowered", "", "Write the program that plays a script for many presets at once"},
           formatOption(listFormats()),
           outputOption()},
          {"locosim list presets traces", "locosim list stats --format json",
           "locosim list --schema preset -o preset.schema.json"},
          [describeSuite](const Arguments& arguments) { return runList(arguments, describeSuite); }};
}

}  // namespace locosim::listing
