#include "io/json/document.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "base/numbers.hpp"
#include "base/words.hpp"
#include "io/files/source.hpp"

namespace locosim {
namespace {

std::string subjectOf(JsonValue value) { return value.key().empty() ? "this" : inQuotes(value.key()); }

[[noreturn]] void refuseKind(JsonValue value, std::string_view expected) {
  value.refuse(mustBe(subjectOf(value), expected, value.described()));
}

}  // namespace

double numberOf(JsonValue value, const Bounds& bounds) {
  if (value.kind() == JsonKind::number && bounds.contain(value.number())) return value.number();
  if (value.kind() != JsonKind::text) refuseKind(value, bounds.described());
  return readAt(value, [&] { return numberWithin(subjectOf(value), value.text(), bounds); });
}

bool flagOf(JsonValue value) {
  if (value.kind() == JsonKind::flag) return value.number() != 0;
  const std::optional<bool> flag = parseFlag(value.kind() == JsonKind::text ? value.text() : value.described());
  if (!flag) refuseKind(value, "true or false");
  return *flag;
}

std::string textOf(JsonValue value) {
  if (value.kind() == JsonKind::null) return {};
  if (value.kind() != JsonKind::text) refuseKind(value, "text in double quotes");
  return std::string(value.text());
}

std::vector<JsonValue> membersOf(JsonValue object, std::string_view what) {
  if (object.kind() != JsonKind::object) object.refuse(mustBe(what, "an object, in { }", object.described()));
  return object.children();
}

std::vector<JsonValue> itemsOf(JsonValue list) {
  if (list.kind() != JsonKind::array) refuseKind(list, "a list, in [ ]");
  return list.children();
}

void requireKnownVersion(JsonValue object) {
  for (const JsonValue member : object.children()) {
    if (!sameName(member.key(), kVersionKey.name)) continue;
    const std::string version = doubleText(numberOf(member, {.low = 1, .whole = true}));
    readAt(member, [&] { requireKnownVersion(version); });
  }
}

void requireKnownVersion(std::string_view number) {
  if (numberWithin(kVersionKey.name, number, {.low = 1, .whole = true}) <= kFormatVersion) return;
  fail("this is version {}, and this locosim reads up to version {}; upgrade locosim", number, kFormatVersion);
}

void refuseRepeated(JsonValue again, std::string_view name) {
  again.refuse(fmt::format("{} is given twice; remove one", inQuotes(name)));
}

JsonFields::JsonFields(JsonValue object, std::span<const Key> keys, std::string_view what) {
  for (const JsonValue member : membersOf(object, what)) {
    const auto key = std::ranges::find_if(keys, [&](const Key& k) { return sameName(k.name, member.key()); });
    if (key == keys.end()) {
      const std::vector<std::string_view> names = namesIn(keys);
      member.refuse(unknownName("key", member.key(), names, fmt::format("{} may have {}", what, join(names))));
    }
    if (field(key->name) != nullptr) refuseRepeated(member, key->name);
    fields_.push_back({&*key, member});
  }
}

const JsonFields::Field* JsonFields::field(std::string_view name) const {
  const auto found = std::ranges::find_if(fields_, [&](const Field& f) { return f.key->name == name; });
  return found == fields_.end() ? nullptr : &*found;
}

std::optional<JsonValue> JsonFields::find(std::string_view name) const {
  const Field* found = field(name);
  return found != nullptr ? std::optional(found->value) : std::nullopt;
}

std::optional<double> JsonFields::number(std::string_view name) const {
  const Field* found = field(name);
  return found != nullptr ? std::optional(numberOf(found->value, found->key->bounds)) : std::nullopt;
}

std::optional<bool> JsonFields::flag(std::string_view name) const {
  const Field* found = field(name);
  return found != nullptr ? std::optional(flagOf(found->value)) : std::nullopt;
}

std::optional<std::string> JsonFields::text(std::string_view name) const {
  const Field* found = field(name);
  return found != nullptr ? std::optional(textOf(found->value)) : std::nullopt;
}

std::optional<std::array<double, 2>> JsonFields::pair(std::string_view name) const {
  const Field* found = field(name);
  if (found == nullptr) return std::nullopt;
  const std::vector<JsonValue> items = found->value.children();
  if (found->value.kind() != JsonKind::array || items.size() != 2)
    refuseKind(found->value, "two numbers, such as [0, 1]");
  return std::array{numberOf(items[0], found->key->bounds), numberOf(items[1], found->key->bounds)};
}

}  // namespace locosim
