// The JSON Schema of a suite.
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

void describeCasePart(JsonWriter& json, const Key& key) {
  const auto text = [&] { json.key("type").text("string"); };
  if (key.name == "preset" || key.name == "moves") return describeEither(json, text, [&] { describeList(json, text); });
  if (key.name == "reach") {
    describeKeys(json, kReachKeys, describeCasePart);
    return require(json, {"gap"});
  }
  if (key.name == "set") {
    // A file may be of any controller, whose stats only the program can know.
    json.key("anyOf").raw(
        R"([{"$ref": "#/definitions/stats"}, {"type": "object", "additionalProperties": {"type": ["number", "boolean", "string"]}}])");
    return;
  }
  if (key.name == "expect") return describeObject(json, [&] { addMetricRanges(json); });
  std::vector<std::string_view> columns = namesIn(columnTable());
  const auto number = [&] { describeNumber(json, key.bounds); };
  if (key.name == "fps") return describeEither(json, number, [&] { describeList(json, number); });
  if (key.name == "columns" || key.name == "ignore") {
    if (key.name == "columns") columns.insert(columns.end(), {"all", "default"});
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

/// What holds of a case unless the suite has defaults, which could supply a check or another controller.
void describePlainCase(JsonWriter& json) {
  json.key("anyOf").raw(R"([{"required": ["golden"]}, {"required": ["expect"]}, {"required": ["reach"]}])");
  std::vector<std::string_view> presets = builtInNames(Shelf::presets);
  std::erase_if(presets, [](std::string_view name) {
    return &loadPreset(std::string(name)).stats.controller() != &defaultController();
  });
  json.key("if").beginObject().key("properties").beginObject().key("preset").beginObject();
  describeEither(
      json, [&] { json.key("enum").texts(presets); },
      [&] { json.key("type").text("string").key("pattern").text("\\.asset$"); });
  json.end().end().end().key("then").raw(R"({"properties": {"set": {"$ref": "#/definitions/stats"}}})");
}

}  // namespace

void describeSuite(JsonWriter& json) {
  describeKeys(json, kSuiteKeys, [](JsonWriter& part, const Key& key) {
    if (key.name == "defaults") return describeKeys(part, kDefaultKeys, describeCasePart);
    describeList(part, [&] {
      describeKeys(part, kCaseKeys, describeCasePart);
      require(part, {"name"});
    });
  });
  require(json, {"cases"});
  json.key("if").raw(R"({"required": ["defaults"]})").key("else").beginObject().key("properties").beginObject();
  describePlainCase(json.key("cases").beginObject().key("items").beginObject());
  json.end().end().end().end().key("definitions").beginObject().key("stats").beginObject();
  describeObject(json, [&] { addStats(json, Stats()); });
  json.end().key("range").beginObject();
  describeEither(
      json, [&] { describeNumber(json, kMetricBounds); },
      [&] {
        describeKeys(json.key("minProperties").count(1), kRangeKeys);
        json.key("dependencies")
            .raw(R"({"percent": ["value"], "value": {"propertyNames": {"enum": ["value", "percent"]}}})");
      });
  json.end().end();
}

}  // namespace locosim::regression
