// Whether two Lua scripts have the same rules. Both have been loaded, so both are valid Lua.
#include <algorithm>

#include "features/regression/preset_diff.hpp"
#include "io/lua_tokens.hpp"

namespace locosim::regression {
namespace {

using script::Token;

/// How many tokens at the front declare what is compared by value: `stats = {...}`, or a setting as a plain number.
std::size_t declarationAt(std::span<const Token> tokens) {
  if (tokens.size() < 3 || tokens[1].spelling != "=") return 0;
  const std::string_view name = tokens[0].spelling;
  if (name == "fixed_fps" || name == "tile_size") return tokens[2].kind == Token::Kind::number ? 3 : 0;
  if (name != "stats" || tokens[2].spelling != "{") return 0;
  std::size_t end = 3;
  for (int depth = 1; end < tokens.size() && depth > 0; ++end)
    depth += tokens[end].spelling == "{" ? 1 : tokens[end].spelling == "}" ? -1 : 0;
  return end;
}

/// Views of the source.
std::vector<std::string_view> rulesIn(std::string_view source) {
  const std::vector<Token> tokens = script::tokensOf(source);
  std::vector<std::string_view> rules;
  bool inFunctions = false;  // from the first on, such a name may be a variable's
  for (std::size_t i = 0; i + 1 < tokens.size();) {
    const std::string_view spelling = tokens[i].spelling;
    inFunctions = inFunctions || spelling == "function";
    const bool beginsLine = spelling.data() == source.data() || *(spelling.data() - 1) == '\n';
    const std::size_t declared = beginsLine && !inFunctions ? declarationAt(std::span(tokens).subspan(i)) : 0;
    if (declared == 0) rules.push_back(spelling);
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
