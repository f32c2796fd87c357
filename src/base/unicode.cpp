#include "base/unicode.hpp"

#include <algorithm>

namespace locosim {
namespace {

/// The length of the well-formed character that `text` starts with, or 0.
std::size_t characterLength(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  if (lead < 0x80) return 1;
  const std::size_t length = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
  if (lead < 0xC2 || lead > 0xF4 || text.size() < length) return 0;
  if (!std::all_of(text.data() + 1, text.data() + length, continuesCharacter)) return 0;
  const auto second = static_cast<unsigned char>(text[1]);
  const bool overlong = (lead == 0xE0 && second < 0xA0) || (lead == 0xF0 && second < 0x90);
  const bool notACharacter = (lead == 0xED && second > 0x9F) || (lead == 0xF4 && second > 0x8F);
  return overlong || notACharacter ? 0 : length;
}

char32_t fromWindows1252(unsigned char byte) {
  constexpr std::u32string_view kFrom0x80 = U"€\uFFFD‚ƒ„…†‡ˆ‰Š‹Œ\uFFFDŽ\uFFFD\uFFFD‘’“”•–—˜™š›œ\uFFFDžŸ";
  static_assert(kFrom0x80.size() == 32);
  return byte < 0xA0 ? kFrom0x80[byte - 0x80U] : byte;
}

}  // namespace

void appendUtf8(std::string& text, char32_t codePoint) {
  if (codePoint > 0x10FFFF || (codePoint >= 0xD800 && codePoint < 0xE000)) codePoint = 0xFFFD;
  const unsigned following = codePoint < 0x80 ? 0 : codePoint < 0x800 ? 1 : codePoint < 0x10000 ? 2 : 3;
  const unsigned leadMark = following == 0 ? 0 : 0xFF80U >> following;
  text += static_cast<char>(leadMark | (codePoint >> (6 * following)));
  for (unsigned i = following; i-- > 0;) text += static_cast<char>(0x80U | ((codePoint >> (6 * i)) & 0x3FU));
}

bool isUtf8(std::string_view text) {
  while (!text.empty()) {
    const std::size_t length = characterLength(text);
    if (length == 0) return false;
    text.remove_prefix(length);
  }
  return true;
}

std::string asUtf8(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const std::size_t length = characterLength(text);
    if (length == 0) appendUtf8(result, fromWindows1252(static_cast<unsigned char>(text[0])));
    result += text.substr(0, length);
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return result;
}

std::size_t characterCount(std::string_view utf8) {
  return utf8.size() - static_cast<std::size_t>(std::count_if(utf8.begin(), utf8.end(), continuesCharacter));
}

}  // namespace locosim
