#include "io/godot/script_file.hpp"

#include <algorithm>

#include "base/numbers.hpp"
#include "base/words.hpp"
#include "io/godot/resource_file.hpp"

namespace locosim::godot {
namespace {

bool isInIdentifier(char c) {
  return c == '_' || (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') ||
         static_cast<unsigned char>(c) >= 0x80;
}

std::string withoutCommentsAndStrings(std::string code) {
  const auto blank = [&](std::size_t from, std::size_t to) {
    for (; from < std::min(to, code.size()); ++from) code[from] = code[from] == '\n' ? '\n' : ' ';
  };
  for (std::size_t at = 0; (at = code.find_first_of("#\"'", at)) != kNotFound;) {
    if (code[at] == '#') {
      blank(at, code.find('\n', at));
      continue;
    }
    const std::string triple(3, code[at]);
    const std::string quote = code.compare(at, 3, triple) == 0 ? triple : triple.substr(2);
    std::size_t end = at + quote.size();
    while (end < code.size() && code.compare(end, quote.size(), quote) != 0) end += code[end] == '\\' ? 2U : 1U;
    blank(at + quote.size(), end);
    at = end + quote.size();
  }
  return code;
}

/// Reads code from left to right.
class CodeCursor {
 public:
  explicit CodeCursor(std::string_view code) : rest_(code) {}

  [[nodiscard]] bool atEnd() const { return rest_.empty(); }
  [[nodiscard]] bool isIndented() const { return rest_.starts_with(' ') || rest_.starts_with('\t'); }

  /// Empty unless that comes next.
  std::string_view take(std::string_view text) {
    skipSpaces();
    return advance(rest_.starts_with(text) ? text.size() : 0);
  }

  std::string_view word() {
    skipSpaces();
    return advance(static_cast<std::size_t>(std::ranges::find_if_not(rest_, isInIdentifier) - rest_.begin()));
  }

  /// Up to one of `ends` that is outside brackets, or to the end of the statement.
  std::string_view until(std::string_view ends) {
    std::size_t size = 0;
    for (int depth = 0; size < rest_.size(); ++size) {
      const char c = rest_[size];
      if (depth <= 0 && (c == '\n' || ends.find(c) != kNotFound)) break;
      if (c == '\\') size = std::min(rest_.find('\n', size), rest_.size() - 1);
      if (c == '(' || c == '[' || c == '{') ++depth;
      if (c == ')' || c == ']' || c == '}') --depth;
    }
    return trimmed(advance(size));
  }

  void skipArguments() {
    if (take("(").empty()) return;
    while (!atEnd() && take(")").empty()) {
      until(")");
      take("\n");
    }
  }

  void skipLine() {
    until("");
    take("\n");
  }

 private:
  void skipSpaces() { advance(std::min(rest_.find_first_not_of(" \t"), rest_.size())); }

  std::string_view advance(std::size_t size) {
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }

  std::string_view rest_;
};

/// After its keyword.
void readDeclaration(const ScriptFile& script, CodeCursor& cursor, Declaration& into) {
  into.name = script.textOf(cursor.word());
  std::string_view assignment = cursor.take(":=");
  if (assignment.empty() && !cursor.take(":").empty()) into.type = script.textOf(cursor.until("=:;"));
  if (assignment.empty()) assignment = cursor.take("=");
  if (assignment.empty()) return;
  std::string_view value = cursor.until(":;");
  value = trimmed(value.substr(0, value.find(" setget ")));
  into.assignment = script.textOf(assignment);
  into.initialiser = script.textOf(value);
}

std::optional<double> numberIn(std::string_view part) {
  std::string digits(part);
  if (part.empty() || part.front() == '_') return std::nullopt;
  std::erase(digits, '_');
  return parseNumber(digits);
}

}  // namespace

ScriptFile::ScriptFile(std::string resourcePath, std::string source)
    : path(std::move(resourcePath)), text(std::move(source)), code(withoutCommentsAndStrings(text)) {
  CodeCursor cursor(code);
  cursor.take("\xEF\xBB\xBF");
  for (Declaration next; !cursor.atEnd(); cursor.skipLine()) {
    if (cursor.isIndented()) continue;
    for (bool more = true; more;) {
      const bool isAnnotation = !cursor.take("@").empty();
      const std::string_view word = cursor.word();
      const bool isHeading = word == "export_group" || word == "export_subgroup" || word == "export_category";
      // Godot 3 has these without the @.
      more = isAnnotation || word == "export" || word == "onready" || word == "static" || word == "class_name";
      next.isExported = next.isExported || (more && word.starts_with("export") && !isHeading);
      next.isStatic = next.isStatic || word == "static";
      if (word == "class_name") className = cursor.word();
      if (word == "extends") base = unquoted(textOf(cursor.until(";")));
      if (word == "var" || word == "const") {
        next.keyword = textOf(word);
        readDeclaration(*this, cursor, next);
        if (!next.name.empty()) declarations.push_back(next);
      }
      if (more) cursor.skipArguments();
      if (!more && !word.empty()) next = {};
    }
  }
}

std::string_view ScriptFile::codeOf(std::string_view part) const {
  return part.empty() ? ""
                      : std::string_view(code).substr(static_cast<std::size_t>(part.data() - text.data()), part.size());
}

std::string_view ScriptFile::textOf(std::string_view part) const {
  return part.empty() ? ""
                      : std::string_view(text).substr(static_cast<std::size_t>(part.data() - code.data()), part.size());
}

bool ScriptFile::assigns(std::string_view name, bool asMember) const {
  return std::ranges::any_of(usesOf(name, code), [&](std::size_t at) {
    const std::string_view before = trimmed(std::string_view(code).substr(0, at));
    const std::string_view keyword(std::find_if_not(before.rbegin(), before.rend(), isInIdentifier).base(),
                                   before.end());
    if (keyword == "var" || keyword == "const" || (asMember && !before.ends_with('.'))) return false;
    CodeCursor after(std::string_view(code).substr(at + name.size()));
    if (!after.take(".").empty()) after.word();
    for (const char* operation : {"+", "-", "**", "*", "/", "%", "|", "&", "^", "<<", ">>"}) after.take(operation);
    return !after.take("=").empty() && after.take("=").empty();
  });
}

std::vector<std::string_view> partsOfLiteral(std::string_view literal) {
  if (literal == "true" || literal == "false" || numberIn(literal)) return {literal};
  CodeCursor cursor(literal);
  const std::string_view type = cursor.word();
  const std::size_t count = type == "Vector2" ? 2 : type == "Vector3" ? 3 : 0;
  std::vector<std::string_view> parts;
  for (bool more = count > 0 && !cursor.take("(").empty(); more; more = !cursor.take(",").empty())
    parts.push_back(cursor.until(",)"));
  const bool isWhole = !cursor.take(")").empty() && cursor.atEnd() && parts.size() == count;
  return isWhole && std::ranges::all_of(parts, [](std::string_view part) { return numberIn(part).has_value(); })
             ? parts
             : std::vector<std::string_view>();
}

double valueOfPart(std::string_view part) { return part == "true" ? 1 : numberIn(part).value_or(0); }

std::vector<std::size_t> usesOf(std::string_view word, std::string_view code) {
  std::vector<std::size_t> places;
  for (std::size_t at = 0; !word.empty() && (at = code.find(word, at)) != kNotFound; ++at) {
    const std::size_t end = at + word.size();
    if ((at == 0 || !isInIdentifier(code[at - 1])) && (end == code.size() || !isInIdentifier(code[end])))
      places.push_back(at);
  }
  return places;
}

std::vector<std::string_view> linesOfCode(std::string_view code) {
  std::vector<std::string_view> lines;
  for (std::size_t at = 0; at < code.size(); at += lines.back().size() + 1)
    lines.push_back(code.substr(at, code.find('\n', at) - at));
  return lines;
}

}  // namespace locosim::godot
