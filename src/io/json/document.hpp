// A JSON text in memory, with the line of every value for error messages.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/intervals.hpp"
#include "io/json/parser.hpp"

namespace locosim {

class JsonValue;

/// Repeated keys are kept, for the reader to refuse. Throws Error on bad syntax or deep nesting.
class JsonDocument {
 public:
  /// The items of every list with this key are handed over as each ends, and not kept. `depth` counts the lists of that
  /// key around the item's own.
  struct Streaming {
    std::string_view key;
    std::function<void(JsonValue item, std::size_t depth)> take;
  };

  explicit JsonDocument(const Source& source, const Streaming* streaming = nullptr);
  JsonDocument(const JsonDocument&) = delete;
  JsonDocument& operator=(const JsonDocument&) = delete;
  ~JsonDocument() = default;

  [[nodiscard]] JsonValue root() const;

 private:
  friend class JsonValue;
  friend class JsonBuilder;

  struct Slice {
    std::uint32_t offset;
    std::uint32_t size;
  };

  struct Node {
    union {
      double number = 0;
      Slice text;
    };
    Slice key{};
    std::uint32_t line = 0;
    std::uint32_t end = 0;  ///< The index after its last descendant.
    JsonKind kind = JsonKind::null;
  };

  std::string name_;
  std::deque<Node> nodes_;  ///< Each is followed by its descendants.
  std::string texts_;
};

/// A place in a document, which must outlive it.
class JsonValue {
 public:
  [[nodiscard]] JsonKind kind() const { return node().kind; }
  /// Empty unless it is a member of an object.
  [[nodiscard]] std::string_view key() const { return slice(node().key); }
  /// Of a number, 1 or 0 of a flag, or how many items a streamed list has handed over.
  [[nodiscard]] double number() const { return node().number; }
  [[nodiscard]] std::string_view text() const { return slice(node().text); }
  /// The items of an array or the members of an object.
  [[nodiscard]] std::vector<JsonValue> children() const;

  /// What it is, for "found ..." in a message.
  [[nodiscard]] std::string described() const;
  /// Such as `hero.json:4`, followed by the path to the enclosing object where that is not the root.
  [[nodiscard]] std::string place() const;
  [[noreturn]] void refuse(std::string_view problem) const;

 private:
  friend class JsonDocument;
  friend class JsonBuilder;
  JsonValue(const JsonDocument* document, std::uint32_t index) : document_(document), index_(index) {}
  [[nodiscard]] const JsonDocument::Node& node() const { return document_->nodes_[index_]; }
  [[nodiscard]] std::string_view slice(JsonDocument::Slice part) const {
    return std::string_view(document_->texts_).substr(part.offset, part.size);
  }

  const JsonDocument* document_;
  std::uint32_t index_;
};

// Reads an object against a table of its keys. The same tables give the JSON Schemas and the reference pages.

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
/// Throws Error, without a place.
void requireKnownVersion(std::string_view number);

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
