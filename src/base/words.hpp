// Text: UTF-8, names as people type them, and users' words in messages.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace locosim {

inline bool continuesCharacter(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80; }

/// A surrogate or a value beyond Unicode becomes U+FFFD.
void appendUtf8(std::string& text, char32_t codePoint);
bool isUtf8(std::string_view text);
inline constexpr std::string_view kReplacementCharacter = "\xEF\xBF\xBD";
/// Bytes that are not part of a UTF-8 character become kReplacementCharacter.
std::string asUtf8(std::string_view text);
/// The end of a message about text that has or had such bytes; otherwise empty.
std::string encodingAdvice(std::string_view text);
/// Likewise for text with a full-width or typographic form of an ASCII character. It names the first.
std::string lookalikeAdvice(std::string_view text);
std::size_t characterCount(std::string_view text);

// Names as people type them.

inline constexpr std::size_t kNotFound = std::string_view::npos;

/// The bytes of the tab, line end or Unicode space that the text begins with, or 0.
std::size_t leadingSpace(std::string_view text);
/// Without those at either end.
std::string_view trimmed(std::string_view text);
std::string lowercase(std::string_view text);
/// The trimmed pieces between separators, empty ones included.
std::vector<std::string> split(std::string_view text, char separator);
/// The two sides of NAME=VALUE, trimmed. Throws Error with `example` if there is no equals sign.
std::pair<std::string, std::string> splitAssignment(std::string_view text, std::string_view example);

/// Equal but for case and word separators: topSpeed, TopSpeed, top_speed and "Top speed".
bool sameName(std::string_view a, std::string_view b);
std::optional<std::size_t> findName(std::span<const std::string_view> names, std::string_view name);
/// The name that `typed` is most likely a slip for, if any is near.
std::optional<std::string_view> nearestName(std::span<const std::string_view> names, std::string_view typed);

/// `unknown stat "topSped"; did you mean "topSpeed"?`. With no near name it gives `otherwise`, or lists the names.
std::string unknownName(std::string_view kind, std::string_view typed, std::span<const std::string_view> names,
                        std::string_view otherwise = {});

/// Users' text for a terminal: valid UTF-8, with control characters written as \xNN.
std::string printable(std::string_view text);
/// Users' text in a message: printable, in quotes, and cut short if long.
std::string inQuotes(std::string_view text);

/// The `name` of each row of a table, or of what each row points to.
template <class Table>
std::vector<std::string_view> namesIn(const Table& table) {
  std::vector<std::string_view> names;
  names.reserve(table.size());
  for (const auto& row : table) {
    if constexpr (requires { row->name; }) {
      names.emplace_back(row->name);
    } else {
      names.emplace_back(row.name);
    }
  }
  return names;
}

}  // namespace locosim
