#include "base/words.hpp"

#include <utf8.h>

#include <algorithm>
#include <iterator>
#include <numeric>

#include "base/format.hpp"

namespace locosim {
namespace {

bool separatesWords(char c) { return c == '_' || c == '-' || c == ' ' || c == '\t'; }
char lowered(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }

std::string folded(std::string_view name) {
  std::string letters = lowercase(name);
  std::erase_if(letters, separatesWords);
  return letters;
}

/// Insertions, deletions, replacements and swaps of neighbours.
std::size_t editDistance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> twoBack(b.size() + 1);
  std::vector<std::size_t> oneBack(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    twoBack.swap(oneBack);
    oneBack.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({oneBack[j] + 1, row[j - 1] + 1, oneBack[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      const bool swapped = i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1];
      if (swapped) row[j] = std::min(row[j], twoBack[j - 2] + 1);
    }
  }
  return row.back();
}

bool isPlainSpace(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }

/// The bytes of the space that the text ends with, or 0.
std::size_t trailingSpace(std::string_view text) {
  for (std::size_t size = 1; size <= std::min<std::size_t>(3, text.size()); ++size) {
    if (leadingSpace(text.substr(text.size() - size)) == size) return size;
    if (!continuesCharacter(text[text.size() - size])) break;
  }
  return 0;
}

/// What was meant by a character that an input method or a word processor puts in the place of an ASCII one, or 0.
char plainFormOf(char32_t c) {
  if (c >= 0xFF01 && c <= 0xFF5E) return static_cast<char>(c - 0xFEE0);
  constexpr std::u32string_view kOdd = U"\u3001\u3002\u3010\u3011\u201C\u201D\u201E\u2018\u2019\u2013\u2014\u2212";
  const std::size_t index = kOdd.find(c);
  return index == kNotFound ? '\0' : R"(,.[]"""""---)"[index];
}

}  // namespace

void appendUtf8(std::string& text, char32_t codePoint) {
  const bool isCharacter = codePoint < 0xD800 || (codePoint >= 0xE000 && codePoint <= 0x10FFFF);
  utf8::append(isCharacter ? codePoint : U'\uFFFD', std::back_inserter(text));
}

bool isUtf8(std::string_view text) { return utf8::is_valid(text.begin(), text.end()); }

std::string asUtf8(std::string_view text) {
  std::string valid;
  utf8::replace_invalid(text.begin(), text.end(), std::back_inserter(valid));
  return valid;
}

std::string encodingAdvice(std::string_view text) {
  if (asUtf8(text).find(kReplacementCharacter) == kNotFound) return {};
  return "; some of its bytes are not UTF-8, so save it as UTF-8, or convert it as in `iconv -f WINDOWS-1252 -t UTF-8`";
}

std::size_t characterCount(std::string_view text) {
  return text.size() - static_cast<std::size_t>(std::count_if(text.begin(), text.end(), continuesCharacter));
}

std::string lookalikeAdvice(std::string_view text) {
  const std::string valid = asUtf8(text.substr(0, 1000));
  for (auto at = valid.begin(); at != valid.end();) {
    const auto start = at;
    const char32_t c = utf8::next(at, valid.end());
    if (plainFormOf(c) == '\0') continue;
    return fmt::format("; {} is the {} character U+{:04X}, so type a plain {} in its place", std::string(start, at),
                       c >= 0x3000 ? "full-width" : "typographic", static_cast<std::uint32_t>(c), plainFormOf(c));
  }
  return {};
}

std::size_t leadingSpace(std::string_view text) {
  if (text.empty()) return 0;
  if (static_cast<signed char>(text[0]) >= 0) return isPlainSpace(text[0]) ? 1 : 0;
  // U+2000 to U+200B; then U+0085, U+00A0, U+1680, U+2028, U+2029, U+202F, U+205F, U+3000 and U+FEFF.
  if (text.starts_with("\xE2\x80") && text.size() > 2 && continuesCharacter(text[2]) &&
      static_cast<unsigned char>(text[2]) <= 0x8B)
    return 3;
  for (const std::string_view space : {"\xC2\x85", "\xC2\xA0", "\xE1\x9A\x80", "\xE2\x80\xA8", "\xE2\x80\xA9",
                                       "\xE2\x80\xAF", "\xE2\x81\x9F", "\xE3\x80\x80", "\xEF\xBB\xBF"}) {
    if (text.starts_with(space)) return space.size();
  }
  return 0;
}

std::string_view trimmed(std::string_view text) {
  while (const std::size_t size = leadingSpace(text)) text.remove_prefix(size);
  while (const std::size_t size = trailingSpace(text)) text.remove_suffix(size);
  return text;
}

std::string lowercase(std::string_view text) {
  std::string result(text);
  for (char& c : result) c = lowered(c);
  return result;
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> pieces;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find(separator, start), text.size());
    pieces.emplace_back(trimmed(text.substr(start, end - start)));
    start = end + 1;
  }
  return pieces;
}

std::pair<std::string, std::string> splitAssignment(std::string_view text, std::string_view example) {
  const std::size_t equals = text.find('=');
  if (equals == std::string_view::npos) fail("found no \"=\"; write it like {}{}", example, lookalikeAdvice(text));
  return {std::string(trimmed(text.substr(0, equals))), std::string(trimmed(text.substr(equals + 1)))};
}

bool sameName(std::string_view a, std::string_view b) {
  for (;; a.remove_prefix(1), b.remove_prefix(1)) {
    while (!a.empty() && separatesWords(a.front())) a.remove_prefix(1);
    while (!b.empty() && separatesWords(b.front())) b.remove_prefix(1);
    if (a.empty() || b.empty()) return a.empty() && b.empty();
    if (lowered(a.front()) != lowered(b.front())) return false;
  }
}

std::optional<std::size_t> findName(std::span<const std::string_view> names, std::string_view name) {
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (sameName(names[i], name)) return i;
  }
  return std::nullopt;
}

std::optional<std::string_view> nearestName(std::span<const std::string_view> names, std::string_view typed) {
  constexpr std::size_t kLongestWorthComparing = 100;
  const std::string wanted = folded(typed.substr(0, kLongestWorthComparing));
  std::optional<std::string_view> nearest;
  // Any one letter is a single slip away from any other.
  std::size_t nearestDistance = (wanted.size() < 2 ? 0 : std::max<std::size_t>(1, wanted.size() / 3)) + 1;
  for (const std::string_view name : names) {
    const std::size_t distance = editDistance(wanted, folded(name));
    if (name.empty() || distance >= nearestDistance) continue;
    nearest = name;
    nearestDistance = distance;
  }
  return nearest;
}

std::string unknownName(std::string_view kind, std::string_view typed, std::span<const std::string_view> names,
                        std::string_view otherwise) {
  const std::string start = fmt::format("unknown {} {}; ", kind, inQuotes(typed));
  if (const std::string advice = lookalikeAdvice(typed); !advice.empty()) return start + advice.substr(2);
  if (const auto nearest = nearestName(names, typed)) return fmt::format("{}did you mean \"{}\"?", start, *nearest);
  return start + (otherwise.empty() ? "choose from " + join(names) : std::string(otherwise));
}

std::string printable(std::string_view text) {
  std::string result;
  for (const char c : asUtf8(text)) {
    const auto byte = static_cast<unsigned char>(c);
    // U+0080 to U+009F are controls too: terminals take U+009B as ESC [.
    const bool endsWideControl = result.ends_with('\xC2') && byte < 0xA0;
    if (endsWideControl) result.pop_back();
    result += byte < 0x20 || byte == 0x7F || endsWideControl ? fmt::format("\\x{:02X}", byte) : std::string(1, c);
  }
  return result;
}

std::string inQuotes(std::string_view text) {
  constexpr std::size_t kLongest = 120;
  std::size_t length = std::min(text.size(), kLongest);
  while (length > 0 && length < text.size() && continuesCharacter(text[length])) --length;
  return fmt::format("\"{}{}\"", printable(text.substr(0, length)), length < text.size() ? "..." : "");
}

}  // namespace locosim
