#include "io/preset_edit.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "base/words.hpp"
#include "io/json/document.hpp"
#include "io/stat_values.hpp"

namespace locosim {
namespace {

struct Token {
  std::size_t begin;
  std::size_t end;
};

/// Past spaces and comments.
std::size_t nextToken(std::string_view text, std::size_t at) {
  for (;;) {
    const std::string_view rest = text.substr(at);
    const std::size_t blank = rest.starts_with("//")   ? std::min(rest.find_first_of("\r\n"), rest.size())
                              : rest.starts_with("/*") ? rest.find("*/", 2) + 2
                                                       : leadingSpace(rest);
    if (blank == 0) return at;
    at += blank;
  }
}

/// Those of valid JSON that lie directly in its top object, braces included. A nested value is one token.
std::vector<Token> topTokens(std::string_view text) {
  std::vector<Token> tokens;
  int depth = 0;
  for (std::size_t at = nextToken(text, 0); at < text.size();) {
    const char first = text[at];
    std::size_t end = at + 1;
    if (first == '"') {
      while (text[end] != '"') end += text[end] == '\\' ? 2U : 1U;
      ++end;
    } else if (std::string_view("{}[]:,").find(first) == kNotFound) {
      end = text.find_first_not_of("+-.0123456789Eaeflnrstu", end);
    }
    if (depth <= 1) tokens.push_back({at, end});
    tokens.back().end = end;
    depth += first == '{' || first == '[' ? 1 : first == '}' || first == ']' ? -1 : 0;
    at = nextToken(text, end);
  }
  return tokens;
}

/// A member is a key, a colon, a value and perhaps a comma, after the opening brace.
constexpr std::size_t kTokensPerMember = 4;

/// On lines of their own if the closing brace has one, below any comment on the last member.
void addMembers(std::string& text, const std::vector<Token>& tokens, const std::vector<std::string>& members) {
  const std::size_t count = (tokens.size() - 1) / kTokensPerMember;
  const Token last = tokens[tokens.size() - 2];
  const bool endsInComma = text[last.begin] == ',';
  const std::size_t lineEnd = text.find_last_not_of(" \t", tokens.back().begin - 1);
  if (text[lineEnd] == '\n' || text[lineEnd] == '\r') {
    const std::string newline = text.compare(lineEnd - 1, 2, "\r\n") == 0 ? "\r\n" : text.substr(lineEnd, 1);
    std::string indent = "  ";
    if (count > 0) {
      const std::size_t key = tokens[1 + (count - 1) * kTokensPerMember].begin;
      const std::size_t before = text.find_last_not_of(" \t", key - 1);
      if (text[before] == text[lineEnd]) indent = text.substr(before + 1, key - before - 1);
    }
    text.insert(lineEnd + 1, indent + join(members, "," + newline + indent) + (endsInComma ? "," : "") + newline);
  } else {
    text.insert(last.end, (count > 0 ? " " : "") + join(members));
  }
  if (count > 0 && !endsInComma) text.insert(last.end, ",");
}

}  // namespace

void requireEditablePreset(const Source& preset) {
  const std::string bytes = preset.whole();
  if (isUtf8(bytes)) return;
  const bool isUtf16 = bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
  fail("{}: it cannot be rewritten as it is{}", preset.name(),
       isUtf16 ? "; it is UTF-16, so save it as UTF-8, or convert it as in `iconv -f UTF-16 -t UTF-8`"
               : encodingAdvice(bytes));
}

std::string editedPreset(const Source& preset, const Stats& stats, std::vector<StatId> changed) {
  requireEditablePreset(preset);
  const JsonDocument document(preset);
  const std::vector<JsonValue> members = membersOf(document.root(), "a preset");
  std::string text = preset.whole();
  const std::vector<Token> tokens = topTokens(text);
  // From the end, so that the earlier tokens stay in place.
  for (std::size_t i = members.size(); i-- > 0;) {
    const std::optional<StatId> stat = stats.find(members[i].key());
    if (!stat || std::erase(changed, *stat) == 0) continue;
    const Token value = tokens[3 + i * kTokensPerMember];
    text.replace(value.begin, value.end - value.begin, statJson(*stat, stats[*stat]));
  }
  std::vector<std::string> added;
  added.reserve(changed.size());
  for (const StatId stat : changed) added.push_back(fmt::format("\"{}\": {}", stat->name, statJson(stat, stats[stat])));
  if (!added.empty()) addMembers(text, topTokens(text), added);
  return text;
}

}  // namespace locosim
