// The text of a script as Lua's tokens.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace locosim::script {

struct Token {
  enum class Kind { word, number, text, sign, end };  ///< A word is a name or a keyword.
  Kind kind;
  std::string_view spelling;  ///< A part of the source, with any quotes.
  int line;
};

/// Without comments, and with one of Kind::end after the last. Text that is no Lua gives tokens too.
std::vector<Token> tokensOf(std::string_view source);

/// What stands between the two signs that take the place of each `^`.
inline constexpr std::string_view kPowerMark = "\1";

/// The source with each `x ^ y` written as `x ^ mark ^ y`, which binds alike. Lua would hand two numbers to the C
/// library, even as it compiles, but it hands a string to the host. `x ^ 2` stays, since Lua multiplies for that.
std::string withHostsPower(std::string_view source);

}  // namespace locosim::script
