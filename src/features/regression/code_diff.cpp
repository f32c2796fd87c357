// Whether two Lua scripts have the same rules. Both have been loaded, so both are valid Lua.
#include <algorithm>

#include "base/words.hpp"
#include "features/regression/preset_diff.hpp"

namespace locosim::regression {
namespace {

constexpr std::string_view kWordLetters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

/// The length of the [[long bracket]] or [=[its like]=] that the text begins with, or 0.
std::size_t longBracketAt(std::string_view text) {
  const std::size_t second = text.find_first_not_of('=', 1);
  if (!text.starts_with('[') || second == kNotFound || text[second] != '[') return 0;
  const std::string closer = ']' + std::string(second - 1, '=') + ']';
  return std::min(text.find(closer, second), text.size()) + closer.size();
}

/// Of a comment, a string, a word or one other character.
std::size_t lengthOfToken(std::string_view text) {
  if (text.starts_with("--")) {
    const std::size_t block = longBracketAt(text.substr(2));
    return block > 0 ? 2 + block : text.find_first_of("\r\n");
  }
  if (text[0] != '"' && text[0] != '\'')
    return std::max({longBracketAt(text), text.find_first_not_of(kWordLetters), std::size_t{1}});
  std::size_t end = 1;
  while (end < text.size() && text[end] != text[0]) end += text[end] == '\\' ? 2U : 1U;
  return end + 1;
}

/// How many tokens at the front declare what is compared by value: `stats = {...}`, or a setting as a plain number.
std::size_t declarationAt(std::span<const std::string_view> tokens) {
  if (tokens.size() < 3 || tokens[1] != "=") return 0;
  std::size_t end = 2;
  if (tokens[0] == "fixed_fps" || tokens[0] == "tile_size") {
    while (end < tokens.size() && tokens[end].find_first_not_of("0123456789.") == kNotFound) ++end;
  } else if (tokens[0] == "stats" && tokens[2] == "{") {
    for (int depth = 0; end < tokens.size() && (depth > 0 || end == 2); ++end)
      depth += tokens[end] == "{" ? 1 : tokens[end] == "}" ? -1 : 0;
  }
  return end > 2 ? end : 0;
}

/// Views of the source.
std::vector<std::string_view> rulesIn(std::string_view source) {
  std::vector<std::string_view> tokens;
  for (std::string_view rest = trimmed(source); !rest.empty(); rest = trimmed(rest)) {
    const std::string_view token = rest.substr(0, lengthOfToken(rest));
    if (!token.starts_with("--")) tokens.push_back(token);
    rest.remove_prefix(token.size());
  }
  std::vector<std::string_view> rules;
  bool inFunctions = false;  // from the first on, such a name may be a variable's
  for (std::size_t i = 0; i < tokens.size();) {
    inFunctions = inFunctions || tokens[i] == "function";
    const bool beginsLine = tokens[i].data() == source.data() || *(tokens[i].data() - 1) == '\n';
    const std::size_t declared = beginsLine && !inFunctions ? declarationAt(std::span(tokens).subspan(i)) : 0;
    if (declared == 0) rules.push_back(tokens[i]);
    i += std::max<std::size_t>(declared, 1);
  }
  return rules;
}

}  // namespace

std::optional<std::array<std::size_t, 2>> firstDifferenceInCode(std::string_view before, std::string_view after) {
  const std::vector<std::string_view> was = rulesIn(before);
  const std::vector<std::string_view> is = rulesIn(after);
  const auto [first, second] = std::ranges::mismatch(was, is);
  if (first == was.end() && second == is.end()) return std::nullopt;
  const auto lineOf = [](std::string_view source, const char* at) {
    return 1 + static_cast<std::size_t>(std::count(source.data(), at, '\n'));
  };
  return std::array{lineOf(before, first != was.end() ? first->data() : &before.back()),
                    lineOf(after, second != is.end() ? second->data() : &after.back())};
}

}  // namespace locosim::regression
