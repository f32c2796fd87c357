#include "io/json/schema.hpp"

#include "base/format.hpp"
#include "io/stat_values.hpp"

namespace locosim {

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

void describeKeys(JsonWriter& json, std::span<const Key> keys, const Nested& nested) {
  describeObject(json, [&] { addKeys(json, keys, nested); });
}

void addStats(JsonWriter& json, const Stats& stats) {
  for (const StatId stat : stats.idsWithSurface()) {
    json.key(stat->name).beginObject(Layout::oneLine).key("description");
    json.text(stat->unit.empty() ? std::string(stat->meaning) : fmt::format("{} ({})", stat->meaning, stat->unit));
    if (isNumeric(stat)) describeNumber(json, stat->bounds);
    if (stat->kind == StatKind::flag) json.key("type").text("boolean");
    if (stat->kind == StatKind::choice) json.key("enum").texts(stat->choices);
    json.key("default").raw(statJson(stat, stat->defaultValue)).end();
  }
}

}  // namespace locosim
