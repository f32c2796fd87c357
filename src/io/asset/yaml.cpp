#include "io/asset/yaml.hpp"

#include <algorithm>
#include <charconv>

#include "base/format.hpp"
#include "base/words.hpp"

namespace locosim {
namespace {

bool isQuoted(std::string_view value) { return value.starts_with('\'') || value.starts_with('"'); }
bool isBlank(char c) { return c == ' ' || c == '\t'; }

std::size_t indentOf(std::string_view line) {
  return static_cast<std::size_t>(std::find_if_not(line.begin(), line.end(), isBlank) - line.begin());
}

/// The length of the quoted text at the start, or kNotFound if it is never closed.
std::size_t quotedLength(std::string_view text) {
  for (std::size_t i = 1; i < text.size(); ++i) {
    const bool escapes = text[0] == '"' ? text[i] == '\\' : text.substr(i, 2) == "''";
    if (escapes) {
      ++i;
    } else if (text[i] == text[0]) {
      return i + 1;
    }
  }
  return kNotFound;
}

/// Where the colon after a key is, or kNotFound if the text does not begin with a key.
std::size_t endOfKey(std::string_view text) {
  if (text.starts_with('{') || text.starts_with('[')) return kNotFound;
  std::size_t colon = text.find(':', isQuoted(text) ? quotedLength(text) : 0);
  while (colon != kNotFound && colon + 1 < text.size() && !isBlank(text[colon + 1])) colon = text.find(':', colon + 1);
  return colon;
}

/// `text` begins after the backslash. Returns how much of it the escape takes.
std::size_t appendEscaped(std::string_view text, std::string& result) {
  const std::size_t digits = text[0] == 'x' ? 2 : text[0] == 'u' ? 4 : text[0] == 'U' ? 8 : 0;
  const std::string_view hex = text.substr(1, digits);
  std::uint32_t code = 0;
  if (digits > 0 && std::from_chars(hex.data(), hex.data() + hex.size(), code, 16).ptr == hex.data() + hex.size()) {
    appendUtf8(result, code);
    return 1 + hex.size();
  }
  result += text[0] == 'n' || text[0] == 'r' || text[0] == 't' ? ' ' : text[0];
  return 1;
}

}  // namespace

std::optional<std::string_view> YamlLines::next() {
  if (rest_.empty()) return std::nullopt;
  const std::string_view line(rest_.begin(),
                              std::ranges::find_if(rest_, [](char c) { return c == '\n' || c == '\r'; }));
  rest_.remove_prefix(line.size());
  rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : rest_.empty() ? 0 : 1);
  ++number_;
  return line;
}

const char* YamlDocuments::seekOpener() {
  while ((opener_ = lines_.next())) {
    if (opener_->starts_with("--- ")) return opener_->data();
    if (opener_->starts_with("<<<<<<< ")) {
      fail("{}:{}: this is an unresolved merge conflict; resolve it first", name_, lines_.number());
    }
  }
  return lines_.rest().data();
}

std::optional<YamlDocument> YamlDocuments::next() {
  if (!opener_) return std::nullopt;
  YamlDocument document;
  const std::string_view anchor = opener_->substr(opener_->find('&') + 1);
  document.fileId = anchor.substr(0, anchor.find(' '));
  document.stripped = trimmed(anchor).ends_with(" stripped");
  document.line = lines_.number();
  const char* start = lines_.rest().data();
  document.body = {start, seekOpener()};
  document.type = trimmed(document.body.substr(0, document.body.find(':')));
  return document;
}

YamlFields::YamlFields(const YamlDocument& document) : lines_(document.body, document.line + 1) {
  for (auto line = lines_.next(); line && trimmed(*line).empty();) line = lines_.next();  // as far as its type
}

std::string_view YamlFields::takeQuoted(std::string_view start) {
  const std::string_view all(start.data(), lines_.rest().data() + lines_.rest().size());
  const std::string_view value = all.substr(0, quotedLength(all));
  while (lines_.rest().data() < value.data() + value.size()) lines_.next();
  return value;
}

bool YamlFields::opensBlock(std::size_t indent) const {
  YamlLines ahead = lines_;
  std::optional<std::string_view> line = ahead.next();
  while (line && trimmed(*line).empty()) line = ahead.next();
  return line && (indentOf(*line) > indent || (indentOf(*line) == indent && line->substr(indent).starts_with("- ")));
}

std::optional<YamlField> YamlFields::next() {
  while (const std::optional<std::string_view> line = lines_.next()) {
    std::size_t indent = indentOf(*line);
    if (indent == line->size() || indent > foldsBeyond_ || (*line)[indent] == '#') continue;
    ownIndent_ = ownIndent_.value_or(indent);
    const std::size_t lineIndent = indent;
    while (line->substr(indent).starts_with("- ")) indent += 1 + indentOf(line->substr(indent + 1));
    const std::string_view content = line->substr(indent);
    const std::size_t colon = endOfKey(content);

    YamlField field{{}, content, lines_.number(), indent > *ownIndent_, true, indent, indent > lineIndent};
    if (colon != kNotFound) {
      field.key = trimmed(content.substr(0, colon));
      field.value = content.substr(colon + 1 + indentOf(content.substr(colon + 1)));
    }
    field.value =
        isQuoted(field.value) ? takeQuoted(field.value) : trimmed(field.value.substr(0, field.value.find(" #")));
    if (isQuoted(field.value) && quotedLength(field.value) == kNotFound) return YamlField{{}, content, field.line};
    foldsBeyond_ = field.value.empty() ? kNotFound : colon == kNotFound ? lineIndent : indent;
    field.scalar = field.value.empty() ? !opensBlock(indent) : field.value[0] != '{' && field.value[0] != '[';
    const bool plainItem = colon == kNotFound && (indent > lineIndent || content == "-");
    if (!plainItem) return field;
    if (content == "-") foldsBeyond_ = kNotFound;
  }
  return std::nullopt;
}

std::optional<YamlField> ownField(const YamlDocument& document, std::string_view key) {
  for (YamlFields fields(document); const std::optional<YamlField> field = fields.next();) {
    if (!field->nested && field->key == key) return field;
  }
  return std::nullopt;
}

std::string_view mapMember(const YamlDocument& document, std::string_view start, std::string_view key) {
  constexpr std::size_t kLongestMap = 200;
  if (!start.starts_with('{')) return {};
  std::string_view map =
      document.body.substr(static_cast<std::size_t>(start.data() - document.body.data()), kLongestMap);
  for (map = map.substr(0, map.find('}')); !map.empty();) {
    const std::string_view member = map.substr(1, map.find(',', 1) - 1);
    const std::size_t colon = member.find(':');
    if (colon != kNotFound && trimmed(member.substr(0, colon)) == key) return trimmed(member.substr(colon + 1));
    map.remove_prefix(1 + member.size());
  }
  return {};
}

std::string yamlText(std::string_view value) {
  if (!isQuoted(value)) return std::string(value);
  const char quote = value[0];
  std::string result;
  for (std::size_t i = 1; i + 1 < value.size(); ++i) {
    if (value[i] == '\n' || value[i] == '\r') {
      while (i + 2 < value.size() && trimmed(value.substr(i + 1, 1)).empty()) ++i;
      result += ' ';
    } else if (quote == '"' && value[i] == '\\') {
      i += appendEscaped(value.substr(i + 1), result);
    } else {
      result += value[i];
      if (value[i] == quote) ++i;
    }
  }
  return result;
}

}  // namespace locosim
