#include "io/godot/resource_file.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "base/words.hpp"

namespace locosim::godot {
namespace {

class ResourceParser {
 public:
  ResourceParser(std::string_view name, std::string_view text) : name_(name), text_(text) {
    if (text.starts_with("\xEF\xBB\xBF")) at_ = 3;
  }

  std::vector<Section> parse() {
    std::vector<Section> sections{{.tag = {}, .attributes = {}, .properties = {}, .text = text_.substr(at_, 0)}};
    for (std::size_t begins = at_; skipBlanks();) {
      if (text_[at_] == '[') {
        begins = at_;
        sections.push_back(heading());
      } else {
        sections.back().properties.push_back(property("\n"));
      }
      sections.back().text = trimmed(text_.substr(begins, at_ - begins));
    }
    return sections;
  }

 private:
  [[noreturn]] void refuse(std::size_t at, std::string_view problem) const {
    const std::string_view rest = text_.substr(at);
    fail("{}:{}: {}; {}", name_, lineOf(text_, rest), problem,
         rest.starts_with("<<<<<<<") ? "finish the merge" : "mend the file, so that Godot's editor can open it");
  }

  /// And comments. False at the end.
  bool skipBlanks() {
    while ((at_ = text_.find_first_not_of(" \t\r\n", at_)) != kNotFound && text_[at_] == ';')
      at_ = text_.find('\n', at_);
    at_ = std::min(at_, text_.size());
    return at_ < text_.size();
  }

  /// Up to one of `ends` that is outside strings and brackets, or to the end of the file.
  std::string_view until(std::string_view ends) {
    const std::size_t begins = at_;
    int depth = 0;
    bool inString = false;
    for (; at_ < text_.size(); ++at_) {
      const char c = text_[at_];
      if (c == '"') inString = !inString;
      if (inString && c == '\\' && at_ + 1 < text_.size()) ++at_;
      if (inString) continue;
      if (depth == 0 && ends.find(c) != kNotFound) break;
      if (c == '(' || c == '[' || c == '{') ++depth;
      if (c == ')' || c == ']' || c == '}') --depth;
    }
    if (inString || depth != 0) refuse(begins, "a quote or a bracket that opens here has no partner");
    return trimmed(text_.substr(begins, at_ - begins));
  }

  Property property(std::string_view ends) {
    const std::size_t begins = at_;
    const std::string_view key = until("=\n");
    if (at_ == text_.size() || text_[at_] != '=' || key.empty()) refuse(begins, "this is not a key and a value");
    at_ = std::min(text_.find_first_not_of(" \t", at_ + 1), text_.size());
    return {key, until(ends)};
  }

  Section heading() {
    const std::size_t begins = at_++;
    Section section{.tag = until(" ]\n"), .attributes = {}, .properties = {}, .text = {}};
    while (skipBlanks() && text_[at_] != ']') section.attributes.push_back(property(" ]\n"));
    if (at_ == text_.size()) refuse(begins, "this heading has no end");
    ++at_;
    return section;
  }

  std::string_view name_;
  std::string_view text_;
  std::size_t at_ = 0;
};

std::optional<std::string_view> lastValueOf(const std::vector<Property>& properties, std::string_view key) {
  const auto found =
      std::find_if(properties.rbegin(), properties.rend(), [&](const Property& one) { return one.key == key; });
  return found == properties.rend() ? std::nullopt : std::optional(found->value);
}

}  // namespace

std::string Section::attribute(std::string_view key) const {
  return unquoted(lastValueOf(attributes, key).value_or(""));
}

std::optional<std::string_view> Section::property(std::string_view key) const { return lastValueOf(properties, key); }

std::vector<Section> parseResourceFile(std::string_view name, std::string_view text) {
  return ResourceParser(name, text).parse();
}

std::string unquoted(std::string_view value) {
  if (value.size() < 2 || value.front() != '"' || value.back() != '"') return std::string(value);
  std::string text;
  for (std::size_t i = 1; i + 1 < value.size(); ++i) text += value[value[i] == '\\' ? ++i : i];
  return text;
}

std::optional<std::string> argumentOf(std::string_view function, std::string_view value) {
  if (!value.starts_with(std::string(function) + '(') || !value.ends_with(')')) return std::nullopt;
  return unquoted(trimmed(value.substr(function.size() + 1, value.size() - function.size() - 2)));
}

std::size_t lineOf(std::string_view text, std::string_view part) {
  return 1 + static_cast<std::size_t>(std::count(text.data(), part.data(), '\n'));
}

}  // namespace locosim::godot
