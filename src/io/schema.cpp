#include "io/schema.hpp"

#include <functional>

#include "base/compose.hpp"
#include "base/words.hpp"
#include "io/preset_file.hpp"
#include "io/script_file.hpp"
#include "io/stat_values.hpp"
#include "io/suite/suite_file.hpp"

namespace locosim {
namespace {

// Each function adds keywords to the schema object that is open.

/// Describes a key whose type is nested.
using Nested = std::function<void(JsonWriter&, const Key&)>;

void describeNumber(JsonWriter& json, const Bounds& bounds) {
  json.key("type").text(bounds.whole ? "integer" : "number");
  json.key(bounds.excludesLow ? "exclusiveMinimum" : "minimum").number(bounds.low);
  json.key(bounds.excludesHigh ? "exclusiveMaximum" : "maximum").number(bounds.high);
}

void require(JsonWriter& json, std::initializer_list<std::string_view> keys) { json.key("required").texts(keys); }

void describeList(JsonWriter& json, const std::function<void()>& describeItem) {
  json.key("type").text("array").key("minItems").count(1).key("items").beginObject();
  describeItem();
  json.end();
}

void describeEither(JsonWriter& json, const std::function<void()>& first, const std::function<void()>& second) {
  json.key("anyOf").beginArray().beginObject();
  first();
  json.end().beginObject();
  second();
  json.end().end();
}

void describeObject(JsonWriter& json, const std::function<void()>& addProperties) {
  json.key("type").text("object").key("additionalProperties").flag(false).key("properties").beginObject();
  addProperties();
  json.end();
}

void addKeys(JsonWriter& json, std::span<const Key> keys, const Nested& nested) {
  for (const Key& key : keys) {
    json.key(key.name).beginObject(key.type == KeyType::nested ? Layout::lines : Layout::oneLine);
    json.key("description").text(key.meaning);
    switch (key.type) {
      case KeyType::text: json.key("type").text("string"); break;
      case KeyType::flag: json.key("type").text("boolean"); break;
      case KeyType::number: describeNumber(json, key.bounds); break;
      case KeyType::nested: nested(json, key); break;
      case KeyType::pair:
        json.key("type").text("array").key("minItems").count(2).key("maxItems").count(2);
        describeNumber(json.key("items").beginObject(), key.bounds);
        json.end();
    }
    json.end();
  }
}

void describeKeys(JsonWriter& json, std::span<const Key> keys, const Nested& nested = {}) {
  describeObject(json, [&] { addKeys(json, keys, nested); });
}

void addStats(JsonWriter& json) {
  for (const StatId stat : kAllStats) {
    json.key(stat->name).beginObject(Layout::oneLine).key("description");
    json.text(stat->unit.empty() ? std::string(stat->meaning) : compose("{} ({})", stat->meaning, stat->unit));
    if (isNumeric(stat)) describeNumber(json, boundsOf(stat));
    if (stat->kind == StatKind::flag) json.key("type").text("boolean");
    if (stat->kind == StatKind::choice) json.key("enum").texts(stat->choices);
    json.key("default").raw(statJson(stat, stat->defaultValue)).end();
  }
}

void describePreset(JsonWriter& json) {
  describeObject(json, [&] {
    addKeys(json, kPresetKeys, {});
    addStats(json);
  });
}

void describeTracePart(JsonWriter& json, const Key& key) {
  if (key.name == "initial") return describeKeys(json, kInitialKeys);
  if (key.name == "surface") return describeKeys(json, kSurfaceKeys);
  describeList(json, [&] { json.key("$ref").text("#/definitions/step"); });
}

void describeTrace(JsonWriter& json) {
  describeKeys(json, kScriptKeys, describeTracePart);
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

void addExpectations(JsonWriter& json) {
  for (const Metric& metric : metricTable()) {
    json.key(metric.name).beginObject(Layout::oneLine).key("description").text(metric.meaning);
    json.key("allOf").raw(R"([{"$ref": "#/definitions/range"}])").end();
  }
}

void describeCasePart(JsonWriter& json, const Key& key) {
  if (key.name == "set") return describeObject(json, [&] { addStats(json); });
  if (key.name == "expect") return describeObject(json, [&] { addExpectations(json); });
  std::vector<std::string_view> columns = namesIn(columnTable());
  const auto number = [&] { describeNumber(json, key.bounds); };
  if (key.name == "fps") return describeEither(json, number, [&] { describeList(json, number); });
  if (key.name == "columns" || key.name == "ignore") {
    if (key.name == "columns") columns.insert(columns.end(), {"all", "default"});
    const auto list = [&] { describeList(json, [&] { json.key("enum").texts(columns); }); };
    return describeEither(json, list, [&] { json.key("type").text("string"); });
  }
  columns.emplace_back("*");
  describeEither(json, number, [&] {
    json.key("type").text("object").key("propertyNames").beginObject().key("enum").texts(columns);
    describeNumber(json.end().key("additionalProperties").beginObject(), key.bounds);
    json.end();
  });
}

void describeSuite(JsonWriter& json) {
  describeKeys(json, kSuiteKeys, [](JsonWriter& cases, const Key& /*key*/) {
    describeList(cases, [&] {
      describeKeys(cases, kCaseKeys, describeCasePart);
      require(cases, {"name"});
      cases.key("anyOf").raw(R"([{"required": ["golden"]}, {"required": ["expect"]}])");
    });
  });
  require(json, {"cases"});
  json.key("definitions").beginObject().key("range").beginObject();
  describeEither(
      json, [&] { describeNumber(json, kMetricBounds); },
      [&] { describeKeys(json.key("minProperties").count(1), kRangeKeys); });
  json.end().end();
}

}  // namespace

std::string schemaJson(std::string_view name) {
  constexpr std::array<std::string_view, 3> kNames{"preset", "trace", "suite"};
  constexpr std::array kDescribers{describePreset, describeTrace, describeSuite};
  const std::optional<std::size_t> index = findName(kNames, name);
  if (!index) throw Error(unknownName("schema", name, kNames));
  JsonWriter json;
  json.beginObject().key("$schema").text("http://json-schema.org/draft-07/schema#");
  kDescribers.at (*index)(json.key("title").text(compose("locosim {}", kNames.at(*index))));
  return json.end().result();
}

}  // namespace locosim
