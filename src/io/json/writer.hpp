// Writes JSON with floats in their shortest form, which nlohmann-json would widen: 0.1f as 0.10000000149011612.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace locosim {

/// In quotes and escaped, and valid whatever bytes it is given.
std::string jsonString(std::string_view text);

enum class Layout {
  lines,    ///< Each item on an indented line of its own.
  oneLine,  ///< Holds for all that is nested inside, too.
};

/// In an object, call key() before each value. A number that is not finite is written as null.
class JsonWriter {
 public:
  JsonWriter& beginObject(Layout layout = Layout::lines) { return begin('{', '}', layout); }
  JsonWriter& beginArray(Layout layout = Layout::lines) { return begin('[', ']', layout); }
  JsonWriter& end();
  JsonWriter& key(std::string_view name);

  JsonWriter& text(std::string_view value) { return raw(jsonString(value)); }
  JsonWriter& flag(bool value) { return raw(value ? "true" : "false"); }
  JsonWriter& count(std::uint64_t value) { return raw(std::to_string(value)); }
  JsonWriter& number(float value);
  JsonWriter& number(double value);
  JsonWriter& null() { return raw("null"); }
  /// A list, on one line.
  template <class Words>
  JsonWriter& texts(const Words& words) {
    beginArray(Layout::oneLine);
    for (const std::string_view word : words) text(word);
    return end();
  }
  /// A value that is JSON already.
  JsonWriter& raw(std::string_view json);

  /// All so far, with a final line end once the outermost value is closed.
  [[nodiscard]] const std::string& result() const { return text_; }

 private:
  struct Scope {
    char closer;
    Layout layout;
    bool empty = true;
  };
  JsonWriter& begin(char opener, char closer, Layout layout);

  std::string text_;
  std::vector<Scope> scopes_;
  bool afterKey_ = false;
};

}  // namespace locosim
