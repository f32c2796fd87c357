#include "io/json/parser.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <utility>

#include "base/format.hpp"
#include "base/intervals.hpp"
#include "base/words.hpp"
#include "io/files/text.hpp"

namespace locosim {
namespace {

std::string adviceOn(std::string_view lastToken, std::string_view complaint) {
  if (complaint.find("unexpected end of input") != std::string_view::npos) {
    return "the file ends too soon; close every { and [";
  }
  if (complaint.find("number overflow") != std::string_view::npos) return "write a number up to 1000000 in size";
  if (lastToken.ends_with('`')) return "remove the ``` lines that came with it from Markdown";
  if (lastToken.ends_with('N') || lastToken.ends_with('I')) return "NaN and Infinity are not allowed; write a number";
  if (lastToken.ends_with('\'') || lastToken.ends_with('\xE2')) return "use straight double quotes";
  if (complaint.find("backslash") != std::string_view::npos) return R"(write a path with / or \\)";
  if (complaint.find("object key") != std::string_view::npos) {
    return "a key needs double quotes, and a decimal number a point";
  }
  return "look there for a missing comma, quote or bracket";
}

}  // namespace

/// The characters of a source, with trailing commas and Unicode's spaces, which the parser would refuse, as spaces.
class JsonListener::Text {
 public:
  struct Iterator {
    // NOLINTBEGIN(readability-identifier-naming): the standard's names
    using iterator_category = std::input_iterator_tag;
    using value_type = char;
    using difference_type = std::ptrdiff_t;
    using pointer = const char*;
    using reference = const char&;
    // NOLINTEND(readability-identifier-naming)

    Text* text;
    reference operator*() const { return text->window_[text->at_]; }
    Iterator& operator++() {
      ++text->at_;
      return *this;
    }
    /// With the end, which is all that the parser compares it to.
    bool operator==(const Iterator& /*end*/) const { return text->at_ >= text->ready_ && !text->refill(); }
  };

  explicit Text(const Source& source) : name(source.name()), reader_(source) {}

  /// Of the character last read.
  std::uint32_t line() {
    for (; counted_ + 1 < at_; ++counted_) line_ += window_[counted_] == '\n' ? 1U : 0U;
    return line_;
  }

  /// Some of that line, on both sides of the character.
  [[nodiscard]] std::string_view near() const {
    const std::size_t last = at_ - std::min<std::size_t>(at_, 1);
    std::size_t from = std::max(window_.find_last_of('\n', last) + 1, last - std::min(last, kContext));
    std::size_t to = std::min({window_.find('\n', from), last + kContext, window_.size()});
    // Half a character would look like a fault of the file's encoding.
    while (from < to && continuesCharacter(window_[from])) ++from;
    while (continuesCharacter(window_[to])) ++to;
    return trimmed(std::string_view(window_).substr(from, to - from));
  }

  /// The character last read, which the parser may have had only the first byte of.
  [[nodiscard]] std::string_view last() const {
    return std::string_view(window_).substr(at_ - std::min<std::size_t>(at_, 1), 3);
  }

  const std::string name;
  bool replacedBytes = false;

 private:
  static constexpr std::size_t kContext = 30;
  enum class Within { syntax, string, escape, commentOpener, lineComment, blockComment, blockCommentStar };

  bool refill() {
    line();
    const std::size_t spent = at_ - std::min(at_, kContext);
    window_.erase(0, spent);
    at_ -= spent;
    counted_ -= spent;
    if (comma_ != kNotFound) comma_ -= spent;
    for (ready_ = at_; ready_ == at_;) {
      std::string block;
      if (!reader_.readMore(block)) return (ready_ = window_.size()) > at_;
      const std::size_t start = window_.size();
      const bool valid = isUtf8(block);
      replacedBytes = replacedBytes || !valid;
      window_ += valid ? block : asUtf8(block);
      for (std::size_t i = start; i < window_.size(); ++i) examine(i);
      ready_ = std::min(comma_, window_.size());
    }
    return true;
  }

  void examine(std::size_t i) {
    const char c = window_[i];
    // The parser would take a zero byte for the end of the file.
    if (c == '\0') {
      at_ = i + 1;
      fail("{}:{}: found a zero byte, so this is not a JSON text. {}", name, line(), kUnmarkedUtf16Advice);
    }
    switch (within_) {
      case Within::syntax: examineSyntax(i); break;
      case Within::string: within_ = c == '"' ? Within::syntax : c == '\\' ? Within::escape : within_; break;
      case Within::escape: within_ = Within::string; break;
      case Within::commentOpener: within_ = c == '*' ? Within::blockComment : Within::lineComment; break;
      case Within::lineComment: within_ = c == '\n' || c == '\r' ? Within::syntax : within_; break;
      default:
        within_ = c == '/' && within_ == Within::blockCommentStar ? Within::syntax
                  : c == '*'                                      ? Within::blockCommentStar
                                                                  : Within::blockComment;
    }
  }

  void examineSyntax(std::size_t i) {
    if (static_cast<signed char>(window_[i]) < 0) {
      const std::size_t size = leadingSpace(std::string_view(window_).substr(i));
      window_.replace(i, size, size, ' ');
    }
    const char c = window_[i];
    if (c == '/') within_ = Within::commentOpener;
    if (c == ' ' || c == '\n' || c == '\r' || c == '\t' || c == '/') return;
    if (c == '"') within_ = Within::string;
    if ((c == ']' || c == '}') && comma_ != kNotFound) window_[comma_] = ' ';
    comma_ = c == ',' && previous_ != '[' && previous_ != '{' ? i : kNotFound;
    previous_ = c;
  }

  TextReader reader_;
  std::string window_;
  std::size_t at_ = 0;
  std::size_t ready_ = 0;          ///< The parser may read up to here.
  std::size_t comma_ = kNotFound;  ///< One that may yet turn out to be trailing.
  std::size_t counted_ = 0;
  std::uint32_t line_ = 1;
  Within within_ = Within::syntax;
  char previous_ = '[';
};

class JsonListener::Adapter final : public nlohmann::json_sax<nlohmann::json> {
 public:
  explicit Adapter(JsonListener& listener) : listener_(listener) {}

  bool null() override { return add(JsonKind::null, ""); }
  bool boolean(bool value) override { return add(JsonKind::flag, value ? "true" : "false"); }
  bool number_integer(number_integer_t value) override { return add(JsonKind::number, fmt::format_int(value).c_str()); }
  bool number_unsigned(number_unsigned_t value) override {
    return add(JsonKind::number, fmt::format_int(value).c_str());
  }
  bool number_float(number_float_t /*value*/, const string_t& written) override {
    return add(JsonKind::number, written);
  }
  bool string(string_t& value) override {
    if (listener_.text_->replacedBytes && value.find(kReplacementCharacter) != kNotFound)
      markGarbled(listener_.text_->name);
    return add(JsonKind::text, value);
  }
  bool binary(binary_t& /*value*/) override { return false; }
  bool start_object(std::size_t /*size*/) override { return open(JsonKind::object); }
  bool start_array(std::size_t /*size*/) override { return open(JsonKind::array); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(string_t& name) override {
    listener_.key(name);
    return true;
  }

  bool parse_error(std::size_t /*position*/, const std::string& lastToken,
                   const nlohmann::detail::exception& error) override {
    const std::string_view message = error.what();
    const std::size_t start = message.find(": ") != kNotFound ? message.find(": ") : message.find("] ");
    const std::string_view complaint = message.substr(start + 2, message.find("; last read") - start - 2);
    const std::string_view near = listener_.text_->near();
    if (const std::string advice = lookalikeAdvice(listener_.text_->last()); !advice.empty()) {
      listener_.refuse(fmt::format("not valid JSON near {}{}", inQuotes(near), advice));
    }
    const std::string encoding = near.find(kReplacementCharacter) != kNotFound ? encodingAdvice(near) : "";
    listener_.refuse(fmt::format("not valid JSON near {} ({}); {}{}", inQuotes(near),
                                 printable(complaint.substr(0, 200)), adviceOn(lastToken, message), encoding));
  }

 private:
  bool add(JsonKind kind, std::string_view text) {
    listener_.scalar(kind, text);
    return true;
  }

  bool open(JsonKind kind) {
    if (++depth_ > kMaxNesting)
      listener_.refuse(fmt::format("nesting is deeper than the limit of {}; flatten it", kMaxNesting));
    listener_.open(kind);
    return true;
  }

  bool close() {
    --depth_;
    listener_.close();
    return true;
  }

  JsonListener& listener_;
  unsigned depth_ = 0;
};

void JsonListener::parse(const Source& source) {
  Text text(source);
  text_ = &text;
  Adapter adapter(*this);
  nlohmann::json::sax_parse(Text::Iterator{&text}, Text::Iterator{&text}, &adapter,
                            nlohmann::json::input_format_t::json, true, true);
  text_ = nullptr;
}

std::uint32_t JsonListener::line() const { return text_->line(); }

void JsonListener::refuse(std::string_view problem) const { fail("{}:{}: {}", text_->name, line(), problem); }

}  // namespace locosim
