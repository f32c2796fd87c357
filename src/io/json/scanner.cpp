#include "io/json/scanner.hpp"

#include <charconv>
#include <utility>

#include "base/compose.hpp"
#include "base/unicode.hpp"
#include "base/words.hpp"

namespace locosim {
namespace {

constexpr std::string_view kCutShort = "the file ends too soon; it was cut short, so write it again";

bool endsBareWord(char c) { return static_cast<signed char>(c) <= ' ' || c == ',' || c == '}' || c == ']' || c == '/'; }

}  // namespace

void JsonScanner::refill() {
  if (drained_ || text_.size() - at_ >= kLongestToken) return;
  text_.erase(0, std::exchange(at_, 0));
  while (!drained_ && text_.size() < 2 * kLongestToken) drained_ = !reader_.readMore(text_);
}

void JsonScanner::skipSpace() {
  for (refill();; refill()) {
    const char c = text_[at_];
    if (c == ' ' || c == '\n' || c == '\r' || c == '\t') {
      line_ += c == '\n' ? 1 : 0;
      ++at_;
    } else if (c == '\xC2' && text_[at_ + 1] == '\xA0') {
      at_ += 2;
    } else if (c == '/' && (text_[at_ + 1] == '/' || text_[at_ + 1] == '*')) {
      skipComment();
    } else {
      return;
    }
  }
}

void JsonScanner::skipComment() {
  const bool block = text_[at_ + 1] == '*';
  for (at_ += 2; at_ < text_.size(); refill()) {
    if (!block && (text_[at_] == '\n' || text_[at_] == '\r')) return;
    const char c = text_[at_++];
    line_ += c == '\n' ? 1 : 0;
    if (block && c == '*' && text_[at_] == '/') {
      ++at_;
      return;
    }
  }
}

std::string JsonScanner::key() {
  if (peek() != '"') refuseSyntax("a key in double quotes");
  std::string name(quoted());
  expect(':');
  return name;
}

std::string_view JsonScanner::scalar() {
  const char first = peek();
  if (first == '"') return quoted();
  if (endsBareWord(first) || first == '{' || first == '[') refuseSyntax("a number, a flag or text");
  const char* start = text_.data() + at_;
  const char* end = start;
  while (!endsBareWord(*end)) ++end;
  const std::string_view word(start, end);
  if (word.size() >= kLongestToken) refuseSyntax("a shorter value");
  at_ += word.size();
  return word == "null" ? std::string_view() : word;
}

std::string_view JsonScanner::quoted() {
  const std::string_view rest = std::string_view(text_).substr(at_ + 1, kLongestToken - 1);
  bool escaped = false;
  std::size_t end = 0;
  for (; end < rest.size() && rest[end] != '"' && rest[end] != '\n'; ++end) {
    if (rest[end] != '\\') continue;
    escaped = true;
    ++end;
  }
  if (end >= rest.size() || rest[end] != '"') refuseSyntax("a short text with a closing quote");
  at_ += end + 2;
  if (!escaped) return rest.substr(0, end);
  unescape(rest.substr(0, end));
  return unescaped_;
}

// PowerShell and .NET write the > of walk>brake as \u003e.
void JsonScanner::unescape(std::string_view text) {
  unescaped_.clear();
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] != '\\' || i + 1 == text.size()) {
      unescaped_ += text[i];
    } else if (text[++i] == 'u' && i + 4 < text.size()) {
      std::uint32_t code = 0xFFFD;
      std::from_chars(&text[i + 1], &text[i + 1] + 4, code, 16);
      appendUtf8(unescaped_, code);
      i += 4;
    } else {
      unescaped_ += std::string_view("bfnrt").find(text[i]) != std::string_view::npos ? ' ' : text[i];
    }
  }
}

std::string JsonScanner::valueText() {
  std::string copy;
  passValue(&copy);
  return copy;
}

/// Takes a block in which nothing can matter but its quotes and line ends. The loop compiles to vector code.
bool JsonScanner::passPlainBlock(char opener, char closer, bool& inString) {
  constexpr std::size_t kBlock = 240;
  if (text_.size() - at_ < kBlock) return false;
  const char* block = text_.data() + at_;
  std::uint8_t telling = 0;
  std::uint8_t quotes = 0;
  std::uint8_t lines = 0;
  for (std::size_t i = 0; i < kBlock; ++i) {
    const auto is = [c = block[i]](char wanted) { return static_cast<std::uint8_t>(c == wanted); };
    telling = static_cast<std::uint8_t>(telling | is(opener) | is(closer) | is('/') | is('\\'));
    quotes = static_cast<std::uint8_t>(quotes + is('"'));
    lines = static_cast<std::uint8_t>(lines + is('\n'));
  }
  if (telling != 0) return false;
  inString = inString != (quotes % 2 == 1);
  line_ += lines;
  at_ += kBlock;
  return true;
}

void JsonScanner::passValue(std::string* copy) {
  constexpr std::size_t kLongestCopy = std::size_t{1} << 20U;
  const char opener = peek();
  if (opener != '[' && opener != '{' && opener != '"') {
    const std::string_view word = scalar();
    if (copy != nullptr) *copy = word.empty() ? "null" : word;
    return;
  }
  const char closer = opener == '[' ? ']' : '}';
  std::uint64_t depth = 0;
  bool inString = false;
  bool escaping = false;
  do {
    refill();
    if (copy == nullptr && depth > 0 && !escaping && passPlainBlock(opener, closer, inString)) continue;
    if (!inString) skipSpace();
    if (at_ == text_.size()) refuse(kCutShort);
    const char c = text_[at_++];
    if (copy != nullptr && copy->append(1, c).size() > kLongestCopy) refuse("this value is over 1 MiB; remove it");
    line_ += c == '\n' ? 1 : 0;
    if (std::exchange(escaping, false)) continue;
    escaping = inString && c == '\\';
    if (c == '"') inString = !inString;
    if (!inString && c != '"' && c == opener) ++depth;
    if (!inString && c == closer) --depth;
  } while (depth > 0 || inString);
}

void JsonScanner::expectEnd() {
  if (peek() != 0 || at_ < text_.size()) refuseSyntax("the end of the file");
}

std::string JsonScanner::place() const { return compose("{}:{}", name_, line_); }

void JsonScanner::refuse(std::string_view problem) const { fail("{}: {}", place(), problem); }

void JsonScanner::refuseSyntax(std::string_view expected) const {
  if (at_ == text_.size()) refuse(kCutShort);
  const std::string_view near = std::string_view(text_).substr(at_, 30);
  refuse(compose("not valid JSON near {}; there should be {}", inQuotes(near.substr(0, near.find_first_of("\r\n"))),
                 expected.size() == 1 ? inQuotes(expected) : std::string(expected)));
}

}  // namespace locosim
