#include "io/json/document.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "base/compose.hpp"
#include "base/limits.hpp"
#include "base/numbers.hpp"
#include "base/words.hpp"
#include "io/files/text_reader.hpp"

namespace locosim {
namespace {

/// The index of the last character of the string or comment that begins at `start`.
std::size_t endOfStringOrComment(const std::string& text, std::size_t start) {
  if (text[start] == '"') {
    std::size_t i = start + 1;
    while (i < text.size() && text[i] != '"') i += text[i] == '\\' ? 2U : 1U;
    return i;
  }
  if (text[start + 1] == '*') return std::min(text.find("*/", start + 2), text.size()) + 1;
  return std::min(text.find_first_of("\r\n", start), text.size());
}

/// Turns trailing commas and no-break spaces, which the parser would refuse, into spaces.
void blankHarmlessExtras(std::string& text) {
  constexpr std::size_t kNone = std::string::npos;
  std::size_t comma = kNone;
  char previous = '[';
  for (std::size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == ' ' || c == '\n' || c == '\r' || c == '\t') continue;
    if (c == '\xC2' && text[i + 1] == '\xA0') {
      text[i] = text[i + 1] = ' ';
      continue;
    }
    if (c == '"' || c == '/') i = endOfStringOrComment(text, i);
    if (c == '/') continue;
    if ((c == ']' || c == '}') && comma != kNone) text[comma] = ' ';
    comma = c == ',' && previous != '[' && previous != '{' ? i : kNone;
    previous = c;
  }
}

/// Reports how far the parser has read, which its events do not say.
struct TellTale {
  // NOLINTBEGIN(readability-identifier-naming): the standard's names
  using iterator_category = std::input_iterator_tag;
  using value_type = char;
  using difference_type = std::ptrdiff_t;
  using pointer = const char*;
  using reference = const char&;
  // NOLINTEND(readability-identifier-naming)

  const char* at;
  const char** lastRead;

  reference operator*() const { return *(*lastRead = at); }
  TellTale& operator++() {
    ++at;
    return *this;
  }
  bool operator==(const TellTale& other) const { return at == other.at; }
};

std::string adviceOn(std::string_view lastToken, std::string_view complaint) {
  if (complaint.find("unexpected end of input") != std::string_view::npos) {
    return "the file ends too soon; close every { and [";
  }
  if (complaint.find("number overflow") != std::string_view::npos) return "write a number up to 1000000 in size";
  if (lastToken.ends_with('N') || lastToken.ends_with('I')) return "NaN and Infinity are not allowed; write a number";
  if (lastToken.ends_with('\'') || lastToken.ends_with('\xE2')) return "use straight double quotes";
  if (complaint.find("backslash") != std::string_view::npos) return R"(write a path with / or \\)";
  if (complaint.find("object key") != std::string_view::npos) {
    return "a key needs double quotes, and a decimal number a point";
  }
  return "look there for a missing comma, quote or bracket";
}

}  // namespace

class JsonBuilder final : public nlohmann::json_sax<nlohmann::json> {
 public:
  JsonBuilder(JsonDocument& document, std::string_view text) : document_(document), text_(text) {}

  void parse() {
    // The parser would take a zero byte for the end of the file.
    if (const std::size_t zero = text_.find('\0'); zero != std::string_view::npos) {
      lastRead_ = text_.data() + zero;
      fail("{}:{}: found a zero byte, so this is not a JSON text; save it as UTF-8", document_.name_, line());
    }
    nlohmann::json::sax_parse(TellTale{text_.data(), &lastRead_}, TellTale{text_.data() + text_.size(), &lastRead_},
                              this, nlohmann::json::input_format_t::json, true, true);
  }

  bool null() override { return add(JsonKind::null); }
  bool boolean(bool value) override { return add(JsonKind::flag, value ? 1 : 0); }
  bool number_integer(number_integer_t value) override { return add(JsonKind::number, static_cast<double>(value)); }
  bool number_unsigned(number_unsigned_t value) override { return add(JsonKind::number, static_cast<double>(value)); }
  bool number_float(number_float_t value, const string_t& written) override {
    return add(JsonKind::number, parseNumber(written).value_or(value));  // the C libraries' strtod differ
  }
  bool binary(binary_t& /*value*/) override { return false; }
  bool start_object(std::size_t /*size*/) override { return open(JsonKind::object); }
  bool start_array(std::size_t /*size*/) override { return open(JsonKind::array); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool string(string_t& value) override {
    add(JsonKind::text);
    document_.nodes_.back().text = keep(value);
    return true;
  }

  bool key(string_t& value) override {
    key_ = keep(value);
    keyLine_ = line();
    return true;
  }

  bool parse_error(std::size_t /*position*/, const std::string& lastToken,
                   const nlohmann::detail::exception& error) override {
    const std::string_view message = error.what();
    const std::size_t start = message.find(": ") != std::string_view::npos ? message.find(": ") : message.find("] ");
    const std::string_view complaint = message.substr(start + 2, message.find("; last read") - start - 2);
    const auto offset = static_cast<std::size_t>(lastRead_ - text_.data());
    constexpr std::size_t kContext = 30;
    const std::size_t from = std::max(text_.find_last_of('\n', offset) + 1, offset - std::min(offset, kContext));
    const std::string_view near = text_.substr(from, std::min(text_.find('\n', from), offset + kContext) - from);
    fail("{}:{}: not valid JSON near {} ({}); {}", document_.name_, line(), inQuotes(trimmed(near)),
         printable(complaint.substr(0, 200)), adviceOn(lastToken, message));
  }

 private:
  std::uint32_t line() {
    line_ += static_cast<std::uint32_t>(std::count(counted_, lastRead_, '\n'));
    counted_ = lastRead_;
    return line_;
  }

  JsonDocument::Slice keep(const std::string& text) {
    document_.texts_ += text;
    return {static_cast<std::uint32_t>(document_.texts_.size() - text.size()), static_cast<std::uint32_t>(text.size())};
  }

  bool add(JsonKind kind, double number = 0) {
    JsonDocument::Node& node = document_.nodes_.emplace_back();
    node.kind = kind;
    node.number = number;
    node.key = std::exchange(key_, {});
    node.line = keyLine_ != 0 ? std::exchange(keyLine_, 0) : line();
    node.end = static_cast<std::uint32_t>(document_.nodes_.size());
    return true;
  }

  bool open(JsonKind kind) {
    if (unclosed_.size() == kMaxNesting) {
      fail("{}:{}: nesting is deeper than the limit of {}; flatten it", document_.name_, line(), kMaxNesting);
    }
    unclosed_.push_back(document_.nodes_.size());
    return add(kind);
  }

  bool close() {
    document_.nodes_[unclosed_.back()].end = static_cast<std::uint32_t>(document_.nodes_.size());
    unclosed_.pop_back();
    return true;
  }

  JsonDocument& document_;
  std::string_view text_;
  const char* lastRead_ = text_.data();
  const char* counted_ = text_.data();
  std::uint32_t line_ = 1;
  JsonDocument::Slice key_{};
  std::uint32_t keyLine_ = 0;
  std::vector<std::size_t> unclosed_;
};

JsonDocument::JsonDocument(const Source& source) : name_(source.name()) {
  std::string text = readText(source);
  if (trimmed(text).empty()) fail("{}:1: the file is empty; it should hold a JSON object, such as {{}}", name_);
  blankHarmlessExtras(text);
  JsonBuilder(*this, text).parse();
}

JsonValue JsonDocument::root() const { return {this, 0}; }

std::vector<JsonValue> JsonValue::children() const {
  std::vector<JsonValue> values;
  for (std::uint32_t i = index_ + 1; i < node().end; i = document_->nodes_[i].end) values.push_back({document_, i});
  return values;
}

std::string JsonValue::described() const {
  switch (kind()) {
    case JsonKind::null: return "null";
    case JsonKind::flag: return number() != 0 ? "true" : "false";
    case JsonKind::number: return doubleText(number());
    case JsonKind::text: return inQuotes(text());
    case JsonKind::array: return "a list of " + counted(children().size(), "item");
    case JsonKind::object: break;
  }
  return "an object";
}

std::string JsonValue::place() const {
  std::string path;
  std::string enclosing;
  for (JsonValue parent = document_->root(); parent.index_ != index_;) {
    const std::vector<JsonValue> siblings = parent.children();
    const auto child =
        std::find_if(siblings.begin(), siblings.end(), [&](JsonValue v) { return v.node().end > index_; });
    if (parent.kind() == JsonKind::array) {
      enclosing = path += compose("[{}]", child - siblings.begin());
    } else {
      enclosing = path;
      path += (path.empty() ? "" : ".") + printable(child->key());
    }
    parent = *child;
  }
  return compose("{}:{}{}{}", document_->name_, node().line, enclosing.empty() ? "" : ": ", enclosing);
}

void JsonValue::refuse(std::string_view problem) const { fail("{}: {}", place(), problem); }

bool looksLikeJson(std::string_view start) {
  while (start.starts_with("//") || start.starts_with("/*")) {
    const std::string_view closer = start[1] == '/' ? "\n" : "*/";
    const std::size_t end = start.find(closer, 2);
    if (end == std::string_view::npos) return true;
    start = trimmed(start.substr(end + closer.size()));
  }
  return start.empty() || start.starts_with('{') || start.starts_with('[');
}

}  // namespace locosim
