// JSON as people save it, with comments and trailing commas, and with the line of every value for error messages.
#pragma once

#include <cstdint>
#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "io/files/source.hpp"

namespace locosim {

enum class JsonKind : std::uint8_t { null, flag, number, text, array, object };

class JsonValue;

/// Repeated keys are kept, for the reader to refuse. Throws Error on bad syntax or deep nesting.
class JsonDocument {
 public:
  explicit JsonDocument(const Source& source);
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

  /// Kept small, since a large trace has tens of millions.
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
  /// Of a number, or 1 or 0 of a flag.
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
  JsonValue(const JsonDocument* document, std::uint32_t index) : document_(document), index_(index) {}
  [[nodiscard]] const JsonDocument::Node& node() const { return document_->nodes_[index_]; }
  [[nodiscard]] std::string_view slice(JsonDocument::Slice part) const {
    return std::string_view(document_->texts_).substr(part.offset, part.size);
  }

  const JsonDocument* document_;
  std::uint32_t index_;
};

/// Whether text that has no leading white space begins as JSON does.
bool looksLikeJson(std::string_view start);

}  // namespace locosim
