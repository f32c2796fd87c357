// The JSON Schema of a suite.
#include "base/format.hpp"
#include "base/words.hpp"
#include "features/commands.hpp"
#include "features/regression/suite.hpp"
#include "io/json/schema.hpp"

namespace locosim::regression {
namespace {

void addMetricRanges(JsonWriter& json) {
  for (const Metric& metric : metricTable()) {
    json.key(metric.name).beginObject(Layout::oneLine).key("description").text(metric.meaning);
    json.key("allOf").raw(R"([{"$ref": "#/definitions/range"}])").end();
  }
}

void addSettable(JsonWriter& json, const Stats& stats) {
  for (const Key& key : kSettingKeys) {
    if (std::ranges::count(namesIn(stats.ids()), key.name) == 0) addKeys(json, {&key, 1}, {});
  }
  addStats(json, stats);
}

void describeCasePart(JsonWriter& json, const Key& key) {
  const auto text = [&] { json.key("type").text("string"); };
  if (key.name == "preset" || key.name == "moves" || key.name == "map")
    return describeEither(json, text, [&] { describeList(json, text); });
  if (key.name == "reach") {
    describeKeys(json, kReachKeys, describeCasePart);
    return require(json, {"gap"});
  }
  if (key.name == "set") {
    // A file may be of any controller, whose stats only the program can know.
    json.key("anyOf").beginArray().beginObject().key("$ref").text("#/definitions/chosen").end();
    json.raw(R"({"type": "object", "additionalProperties": {"type": ["number", "boolean", "string"]}})").end();
    return;
  }
  if (key.name == "expect") return describeObject(json, [&] { addMetricRanges(json); });
  std::vector<std::string_view> columns = namesIn(columnTable());
  const auto number = [&] { describeNumber(json, key.bounds); };
  if (key.name == "fps") return describeEither(json, number, [&] { describeList(json, number); });
  if (key.name == "columns" || key.name == "ignore") {
    if (key.name == "columns") columns.insert(columns.end(), {"all", "default"});
    if (key.name == "ignore") columns.emplace_back("reason");
    const auto list = [&] { describeList(json, [&] { json.key("enum").texts(columns); }); };
    return describeEither(json, list, text);
  }
  columns.emplace_back("*");
  describeEither(json, number, [&] {
    json.key("type").text("object").key("propertyNames").beginObject().key("enum").texts(columns);
    describeNumber(json.end().key("additionalProperties").beginObject(), key.bounds);
    json.end();
  });
}

/// The schema of a case whose preset is known to be of this controller.
void describeCaseOf(JsonWriter& json, const Controller& controller) {
  const std::string& name = controller.description().name;
  json.key("if").beginObject();
  if (&controller == &defaultController()) {
    std::vector<std::string_view> presets = builtInNames(Shelf::presets);
    std::erase_if(presets, [&](std::string_view preset) {
      return &loadPreset(std::string(preset)).stats.controller() != &controller;
    });
    json.key("properties").beginObject().key("preset").beginObject();
    describeEither(
        json, [&] { json.key("enum").texts(presets); },
        [&] { json.key("type").text("string").key("pattern").text("\\.asset$"); });
    json.end().end();
  } else {
    require(json, {"preset"});
    json.key("properties").raw(fmt::format(R"({{"preset": {{"const": {}}}}})", jsonString(name)));
  }
  json.end().key("then").raw(fmt::format(R"({{"properties": {{"set": {{"$ref": "#/definitions/{}"}}}}}})", name));
}

/// Matches a path that ends in this name.
std::string patternOfFile(std::string_view name) {
  std::string pattern = R"((^|[/\\]))";
  for (const char letter : name) {
    if (std::string_view(R"(\^$.|?*+()[]{})").find(letter) != kNotFound) pattern += '\\';
    pattern += letter;
  }
  return pattern + '$';
}

/// What holds of a case unless the suite has defaults, which could supply a check or another controller.
void describePlainCase(JsonWriter& json, const Description& chosen) {
  json.key("anyOf").raw(R"([{"required": ["golden"]}, {"required": ["expect"]}, {"required": ["reach"]}])");
  json.key("allOf").beginArray();
  for (const std::string_view name : builtInControllers()) {
    describeCaseOf(json.beginObject(), *findController(name));
    json.end();
  }
  if (!chosen.path.empty()) {
    json.beginObject().key("if").beginObject();
    require(json, {"preset"});
    json.key("properties").beginObject().key("preset").beginObject().key("type").text("string");
    json.key("pattern").text(patternOfFile(chosen.name)).end().end().end();
    json.key("then").raw(R"({"properties": {"set": {"$ref": "#/definitions/chosen"}}})").end();
  }
  json.end();
}

}  // namespace

void describeSuite(JsonWriter& json, const Stats& stats) {
  describeKeys(json, kSuiteKeys, [](JsonWriter& part, const Key& key) {
    if (key.name == "defaults") return describeKeys(part, kDefaultKeys, describeCasePart);
    describeList(part, [&] {
      describeKeys(part, kCaseKeys, describeCasePart);
      require(part, {"name"});
    });
  });
  require(json, {"cases"});
  json.key("if").raw(R"({"required": ["defaults"]})").key("else").beginObject().key("properties").beginObject();
  describePlainCase(json.key("cases").beginObject().key("items").beginObject(), stats.description());
  json.end().end().end().end().key("definitions").beginObject();
  for (const std::string_view name : builtInControllers()) {
    describeObject(json.key(name).beginObject(), [&] { addSettable(json, Stats(*findController(name))); });
    json.end();
  }
  describeObject(json.key("chosen").beginObject(), [&] { addSettable(json, stats); });
  json.end().key("range").beginObject();
  describeEither(
      json,
      [&] {
        describeEither(
            json, [&] { describeNumber(json, kMetricBounds); },
            [&] { json.key("enum").raw(R"(["does not apply", "never", "unlimited"])"); });
      },
      [&] {
        describeKeys(json.key("minProperties").count(1), kRangeKeys);
        json.key("dependencies")
            .raw(R"({"percent": ["value"], "value": {"propertyNames": {"enum": ["value", "percent"]}}})");
      });
  json.end().end();
}

}  // namespace locosim::regression
