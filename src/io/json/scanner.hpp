// JSON a token at a time, for files too large to hold. Like JsonDocument, it takes comments and trailing commas.
#pragma once

#include "io/files/text_reader.hpp"

namespace locosim {

/// Throws Error on bad syntax. A copy reads on from the same place by itself.
class JsonScanner {
 public:
  explicit JsonScanner(const Source& source) : name_(source.name()), reader_(source) {}

  /// The next character that is not space or a comment, or zero at the end.
  char peek() {
    if (text_.size() - at_ < kLongestToken || text_[at_] <= ' ' || text_[at_] == '/' || text_[at_] > '~') skipSpace();
    return text_[at_];
  }

  void expect(char symbol) {
    if (peek() != symbol) refuseSyntax({&symbol, 1});
    ++at_;
  }

  /// Takes the comma before an item, unless it is the `first`. At the end it takes `closer` and returns false.
  bool nextItem(char closer, bool first) {
    if (!first && peek() != closer) expect(',');
    if (peek() != closer) return true;
    ++at_;
    return false;
  }

  /// Takes `text` if that is what comes next, byte for byte.
  bool skipIfNext(std::string_view text) {
    const bool found = peek() != 0 && std::string_view(text_).substr(at_).starts_with(text);
    if (found) at_ += text.size();
    return found;
  }

  /// A member's name and its colon.
  std::string key();
  /// A string's contents, or a number or a word as written; empty for null. Valid until the next call of any method.
  std::string_view scalar();
  /// Passes over a value of any size, checking no more than that it ends.
  void skipValue() { passValue(nullptr); }
  /// A small value as it is written.
  std::string valueText();
  void expectEnd();

  [[nodiscard]] std::string place() const;
  [[noreturn]] void refuse(std::string_view problem) const;

 private:
  /// This much is kept ahead of each token, so that none is split.
  static constexpr std::size_t kLongestToken = 4096;

  void refill();
  void skipSpace();
  void skipComment();
  std::string_view quoted();
  void unescape(std::string_view text);
  void passValue(std::string* copy);
  bool passPlainBlock(char opener, char closer, bool& inString);
  [[noreturn]] void refuseSyntax(std::string_view expected) const;

  std::string name_;
  TextReader reader_;
  std::string text_;
  std::size_t at_ = 0;
  bool drained_ = false;
  std::uint64_t line_ = 1;
  std::string unescaped_;
};

}  // namespace locosim
