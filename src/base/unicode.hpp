#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace locosim {

inline bool continuesCharacter(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80; }

/// A surrogate or a value beyond Unicode becomes U+FFFD.
void appendUtf8(std::string& text, char32_t codePoint);
bool isUtf8(std::string_view text);
/// Bytes that are not part of a UTF-8 character are taken as Windows-1252, which older Windows editors save.
std::string asUtf8(std::string_view text);
std::size_t characterCount(std::string_view utf8);

}  // namespace locosim
