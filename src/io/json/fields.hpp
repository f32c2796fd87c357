// Reads an object against a table of its keys. The same tables give the JSON Schemas and the reference pages.
#pragma once

#include <array>
#include <optional>
#include <span>

#include "io/bounds.hpp"
#include "io/json/document.hpp"

namespace locosim {

enum class KeyType {
  text,
  flag,
  number,
  pair,    ///< Two numbers.
  nested,  ///< An object or a list, which the format's own reader takes apart.
};

struct Key {
  std::string_view name;
  KeyType type = KeyType::text;
  std::string_view meaning;
  Bounds bounds = {};
};

/// The version of every file format that this release writes, and the newest that it reads.
inline constexpr int kFormatVersion = 1;

inline constexpr Key kVersionKey{"version", KeyType::number, "The format's version", {1, kFormatVersion, true}};
inline constexpr Key kSchemaKey{"$schema", KeyType::text, "Where an editor finds the JSON Schema"};
inline constexpr Key kNameKey{"name", KeyType::text, "What reports call it"};
inline constexpr Key kDescriptionKey{"description", KeyType::text, "A note for its readers"};

// Each takes the forms that people write, such as a number in quotes or 1 for true, and refuses the rest.
double numberOf(JsonValue value, const Bounds& bounds);
bool flagOf(JsonValue value);
std::string textOf(JsonValue value);
/// `what` is such as "a preset".
std::vector<JsonValue> membersOf(JsonValue object, std::string_view what);
std::vector<JsonValue> itemsOf(JsonValue list);
/// Refuses a newer version before its unknown keys can confuse the message.
void requireKnownVersion(JsonValue object);

class JsonFields {
 public:
  /// Refuses what is not an object, unknown keys and repeated keys. Case and word separators in keys do not matter.
  JsonFields(JsonValue object, std::span<const Key> keys, std::string_view what);

  // `name` must be in the table. Each gives nothing if the object lacks it.
  [[nodiscard]] std::optional<JsonValue> find(std::string_view name) const;
  [[nodiscard]] std::optional<double> number(std::string_view name) const;
  [[nodiscard]] std::optional<bool> flag(std::string_view name) const;
  [[nodiscard]] std::optional<std::string> text(std::string_view name) const;
  [[nodiscard]] std::optional<std::array<double, 2>> pair(std::string_view name) const;

 private:
  struct Field {
    const Key* key;
    JsonValue value;
  };
  [[nodiscard]] const Field* field(std::string_view name) const;

  std::vector<Field> fields_;
};

/// For `again`, which repeats an earlier key of its object.
[[noreturn]] void refuseRepeated(JsonValue again, std::string_view name);

}  // namespace locosim
