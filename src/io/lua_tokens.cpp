#include "io/lua_tokens.hpp"

#include <algorithm>

#include "base/words.hpp"

namespace locosim::script {
namespace {

bool isDecimalDigit(char c) { return c >= '0' && c <= '9'; }
bool isOfAWord(char c) { return c == '_' || isDecimalDigit(c) || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

// Each of these gives the length of what the text begins with.

/// Such as [==[ this ]==]; 0 if there is none.
std::size_t longBracketIn(std::string_view text) {
  const std::size_t second = text.find_first_not_of('=', 1);
  if (!text.starts_with('[') || second == kNotFound || text[second] != '[') return 0;
  const std::string closing = ']' + std::string(second - 1, '=') + ']';
  const std::size_t end = text.find(closing, second);
  return end == kNotFound ? text.size() : end + closing.size();
}

/// Of space or of a comment; 0 if there is neither.
std::size_t gapIn(std::string_view text) {
  if (!text.starts_with("--")) return std::min(text.find_first_not_of(" \t\n\v\f\r"), text.size());
  const std::size_t bracketed = longBracketIn(text.substr(2));
  return bracketed > 0 ? 2 + bracketed : std::min(text.find_first_of("\r\n"), text.size());
}

std::size_t quotedIn(std::string_view text) {
  std::size_t end = 1;
  while (end < text.size() && text[end] != text[0]) end += text[end] == '\\' ? 2 : 1;
  return std::min(end + 1, text.size());
}

std::size_t numeralIn(std::string_view text) {
  const std::string_view exponents = text.starts_with("0x") || text.starts_with("0X") ? "pP" : "eE";
  std::size_t end = 1;
  const auto isSignOfExponent = [&] {
    return (text[end] == '+' || text[end] == '-') && exponents.find(text[end - 1]) != kNotFound;
  };
  while (end < text.size() && (isOfAWord(text[end]) || text[end] == '.' || isSignOfExponent())) ++end;
  return end;
}

std::pair<Token::Kind, std::size_t> tokenIn(std::string_view text) {
  if (isDecimalDigit(text[text[0] == '.' && text.size() > 1 ? 1 : 0])) return {Token::Kind::number, numeralIn(text)};
  if (isOfAWord(text[0])) return {Token::Kind::word, std::ranges::find_if_not(text, isOfAWord) - text.begin()};
  if (text[0] == '"' || text[0] == '\'') return {Token::Kind::text, quotedIn(text)};
  if (const std::size_t size = longBracketIn(text); size > 0) return {Token::Kind::text, size};
  for (const std::string_view several : {"...", "..", "==", "~=", "<=", ">=", "<<", ">>", "//", "::"}) {
    if (text.starts_with(several)) return {Token::Kind::sign, several.size()};
  }
  return {Token::Kind::sign, 1};
}

}  // namespace

std::vector<Token> tokensOf(std::string_view source) {
  std::vector<Token> tokens;
  int line = 1;
  while (!source.empty()) {
    std::size_t size = gapIn(source);
    if (size == 0) {
      const auto [kind, length] = tokenIn(source);
      tokens.push_back({kind, source.substr(0, size = length), line});
    }
    line += static_cast<int>(std::ranges::count(source.substr(0, size), '\n'));
    source.remove_prefix(size);
  }
  tokens.push_back({Token::Kind::end, source, line});
  return tokens;
}

std::string withHostsPower(std::string_view source) {
  const std::vector<Token> tokens = tokensOf(source);
  std::string written;
  const char* copied = source.data();
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (tokens[i].spelling != "^" || (tokens[i + 1].spelling == "2" && tokens[i + 2].spelling != "^")) continue;
    written.append(copied, tokens[i].spelling.data()).append("^'").append(kPowerMark).append("'");
    copied = tokens[i].spelling.data();
  }
  return written.append(copied, source.data() + source.size());
}

}  // namespace locosim::script
