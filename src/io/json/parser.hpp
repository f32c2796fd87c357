// JSON as people save it, with comments and trailing commas, streamed through nlohmann-json.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "io/files/source.hpp"

namespace locosim {

enum class JsonKind : std::uint8_t { null, flag, number, text, array, object };

/// Hears each part of a JSON text in turn.
class JsonListener {
 public:
  virtual ~JsonListener() = default;
  /// Throws Error on bad syntax or deep nesting.
  void parse(const Source& source);

  virtual void key(std::string_view name) = 0;
  /// A string's contents, or else the value as it is written; empty for null.
  virtual void scalar(JsonKind kind, std::string_view text) = 0;
  virtual void open(JsonKind kind) = 0;
  virtual void close() = 0;

  /// The line that parsing has reached.
  [[nodiscard]] std::uint32_t line() const;
  [[noreturn]] void refuse(std::string_view problem) const;

 private:
  class Text;
  class Adapter;
  Text* text_ = nullptr;
};

}  // namespace locosim
