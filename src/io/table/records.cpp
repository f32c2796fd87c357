#include "io/table/table_reader.hpp"

#include <algorithm>
#include <utility>

#include "base/format.hpp"
#include "base/numbers.hpp"
#include "base/words.hpp"

namespace locosim {
namespace {

/// Follows quoting a character at a time. A quote opens only at the start of a cell, so 5" is plain text.
class QuoteTracker {
 public:
  enum class Role { text, syntax, delimiter, lineEnd };

  explicit QuoteTracker(char delimiter) : delimiter_(delimiter) {}
  [[nodiscard]] bool open() const { return place_ == Place::inQuotes; }

  [[nodiscard]] bool sawTextAfterQuote() const { return textAfterQuote_; }

  Role take(char c) {
    if (place_ == Place::inQuotes) {
      if (c != '"') return Role::text;
      place_ = Place::afterQuote;
      return Role::syntax;
    }
    if (c == '"' && place_ == Place::cellStart && !trimmed(padding_).empty()) place_ = Place::inText;
    if (c == '"' && place_ != Place::inText) {
      return std::exchange(place_, Place::inQuotes) == Place::afterQuote ? Role::text : Role::syntax;
    }
    if (c == '\n' || c == '\r') return Role::lineEnd;
    if (c == delimiter_) {
      place_ = Place::cellStart;
      padding_.clear();
      return Role::delimiter;
    }
    const bool mayPad = static_cast<signed char>(c) <= ' ';
    textAfterQuote_ = textAfterQuote_ || (place_ == Place::afterQuote && !mayPad);
    if (place_ == Place::cellStart && mayPad) {
      padding_ += c;
    } else {
      place_ = Place::inText;
    }
    return Role::text;
  }

 private:
  enum class Place { cellStart, inText, inQuotes, afterQuote };
  char delimiter_;
  Place place_ = Place::cellStart;
  std::string padding_;
  bool textAfterQuote_ = false;
};

}  // namespace

std::size_t RecordReader::findEnd() {
  const std::string_view rest = std::string_view(text_).substr(start_);
  // Searched a piece at a time, so that a file with only CR or only LF is not scanned to the buffer's end for each
  // line.
  constexpr std::size_t kPiece = 512;
  std::size_t end = kNotFound;
  for (std::size_t from = 0; end == kNotFound && from < rest.size(); from += kPiece) {
    const std::string_view piece = rest.substr(from, kPiece);
    const std::size_t feed = piece.find('\n');
    if (const std::size_t found = std::min(feed, piece.substr(0, feed).find('\r')); found != kNotFound)
      end = from + found;
  }
  quoted_ = rest.substr(0, end).find('"') != kNotFound;
  // A comment's quotes need not pair up.
  if (quoted_ && rest.starts_with('#')) quoted_ = std::ranges::count(rest.substr(0, end), '"') % 2 == 0;
  endsInQuote_ = false;
  if (quoted_) {
    QuoteTracker tracker(delimiter_);
    const bool isLastLine = end == kNotFound;
    end = 0;
    while (end < rest.size() && tracker.take(rest[end]) != QuoteTracker::Role::lineEnd) ++end;
    endsInQuote_ = atEnd_ && tracker.open();
    if (endsInQuote_ && !isLastLine) fail("{}:{}: a quote is never closed; close or remove it", name_, nextLine_);
  }
  // A CR at the very end may be half of a CRLF.
  if (!atEnd_ && (end == kNotFound || end + 1 >= rest.size())) return kNotFound;
  return start_ + std::min(end, rest.size());
}

bool RecordReader::next() {
  cells_.clear();  // they view text that is about to move
  std::size_t end = findEnd();
  for (; end == kNotFound; end = findEnd()) {
    text_.erase(0, std::exchange(start_, 0));
    if (text_.size() > kMaxRecordBytes) {
      fail("{}:{}: the row is longer than the limit of 1 MiB; check for an unclosed quote, and that this is a table",
           name_, nextLine_);
    }
    atEnd_ = !reader_.readMore(text_);
  }
  if (start_ == text_.size()) return false;

  const std::string_view record = std::string_view(text_).substr(start_, end - start_);
  endedWithNewline_ = end < text_.size();
  start_ = std::min(text_.size(), end + (text_.compare(end, 2, "\r\n") == 0 ? 2 : 1));
  line_ = nextLine_++;
  if (quoted_) {
    splitQuoted(record);
  } else {
    splitPlain(record);
  }
  for (std::string_view& cell : cells_) {
    const auto mayBeSpace = [](char c) { return static_cast<signed char>(c) <= ' '; };
    if (!cell.empty() && (mayBeSpace(cell.front()) || mayBeSpace(cell.back()))) cell = trimmed(cell);
  }
  return true;
}

void RecordReader::splitPlain(std::string_view record) {
  const char* cell = record.data();
  for (const char& c : record) {
    if (c != delimiter_) continue;
    cells_.emplace_back(cell, &c);
    cell = &c + 1;
  }
  cells_.emplace_back(cell, record.data() + record.size());
}

void RecordReader::splitQuoted(std::string_view record) {
  nextLine_ += static_cast<std::uint64_t>(std::ranges::count(record, '\n'));
  unquoted_.resize(record.size());
  char* cell = unquoted_.data();
  char* end = cell;
  QuoteTracker tracker(delimiter_);
  for (const char c : record) {
    const QuoteTracker::Role role = tracker.take(c);
    if (role == QuoteTracker::Role::text) *end++ = c;
    if (role != QuoteTracker::Role::delimiter) continue;
    cells_.emplace_back(cell, end);
    *end++ = c;  // for joinVectors
    cell = end;
  }
  cells_.emplace_back(cell, end);
  if (record.find_first_of("\r\n") == kNotFound) return;
  const auto holdsRows = [&](std::string_view text) {
    const std::size_t lineEnds =
        static_cast<std::size_t>(std::max(std::ranges::count(text, '\n'), std::ranges::count(text, '\r')));
    if (lineEnds == 0) return false;
    std::string flat(text);
    std::ranges::replace_if(
        flat, [](char c) { return c == '\n' || c == '\r'; }, delimiter_);
    const std::vector<std::string> pieces = split(flat, delimiter_);
    return cells_.size() > 1 && static_cast<std::size_t>(std::ranges::count(text, delimiter_)) >= cells_.size() - 1 &&
           std::ranges::any_of(pieces, [](const std::string& piece) { return parseNumber(piece).has_value(); });
  };
  if (tracker.sawTextAfterQuote() || std::ranges::any_of(cells_, holdsRows)) {
    fail("{}:{}: a quote that opens here swallows the rows below it; close or remove it", name_, line_);
  }
}

void RecordReader::joinVectors() {
  for (auto first = cells_.begin(); first != cells_.end(); ++first) {
    if (!first->starts_with('(') && !first->starts_with('[')) continue;
    const char closer = first->front() == '(' ? ')' : ']';
    const auto beyond = first + std::min<std::ptrdiff_t>(kMostVectorParts, cells_.end() - first);
    const auto last = std::find_if(first, beyond, [&](std::string_view cell) { return cell.ends_with(closer); });
    if (last == beyond) continue;
    *first = {first->data(), last->data() + last->size()};
    cells_.erase(first + 1, last + 1);
  }
}

}  // namespace locosim
