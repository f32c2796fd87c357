#include "io/table/table_reader.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include "base/format.hpp"
#include "base/numbers.hpp"
#include "base/words.hpp"
#include "io/files/source.hpp"

namespace locosim {
namespace {

std::size_t usedCells(const std::vector<std::string_view>& cells) {
  std::size_t count = cells.size();
  while (count > 0 && cells[count - 1].empty()) --count;
  return count;
}

using Cells = std::vector<std::string_view>;
constexpr int kRowsSearched = 50;

/// Not a column called #, nor a spreadsheet's error such as #N/A or #DIV/0!.
bool isComment(const Cells& cells) {
  const std::string_view first = cells[0];
  if (!first.starts_with('#')) return false;
  if (first.starts_with("# ")) return true;
  if (first == "#N/A" || first.ends_with('!') || first.ends_with('?')) return false;
  return first.find_first_not_of('#') != kNotFound || usedCells(cells) == 1;
}

/// Nothing unless the text is a number with one decimal comma.
std::optional<std::string> withDecimalPoint(std::string_view text) {
  const std::size_t comma = text.find(',');
  if (comma == std::string_view::npos) return std::nullopt;
  std::string respelt(text);
  respelt[comma] = '.';
  return parseNumber(respelt) ? std::optional(respelt) : std::nullopt;
}

bool isNumber(std::string_view text) { return parseNumber(text) || withDecimalPoint(text); }

/// A row that could be a table's header.
struct HeaderCandidate {
  std::size_t known = 0;  ///< Distinct names.
  std::size_t width = 0;
  bool isComment = false;
  bool hasNumbers = false;

  HeaderCandidate() = default;
  HeaderCandidate(const Cells& cells, const TableReader::KnowsColumn& knows)
      : width(usedCells(cells)),
        isComment(locosim::isComment(cells)),
        hasNumbers(std::ranges::any_of(cells, isNumber)) {
    std::set<std::string_view> names;
    std::ranges::copy_if(cells, std::inserter(names, names.end()), knows);
    known = names.size();
  }

  /// A comment is the header only where no other row could be, as NumPy writes it.
  [[nodiscard]] auto rank() const {
    return std::tuple(known > 0 && !isComment && (known > 1 || !hasNumbers), known, width);
  }
  /// Unlike a line of a title, such as "Run,4".
  [[nodiscard]] bool isSure() const { return !isComment && !hasNumbers && (known > 1 || known == width); }
};

/// The line and the width of the first rows that have a number in one of these columns; zeros if none has.
std::pair<std::uint64_t, std::size_t> findData(RecordReader records, const std::vector<std::size_t>& numbered) {
  std::pair<std::uint64_t, std::size_t> found{0, 0};
  try {
    for (int row = 0; row < kRowsSearched && records.next(); ++row) {
      records.joinVectors();
      const Cells& cells = records.cells();
      const auto isData = [&](std::size_t n) {
        return n <= cells.size() && (isNumber(cells[n - 1]) || cells[n - 1].starts_with('('));
      };
      if (isComment(cells) ||
          (found.first == 0 && (cells.size() < std::ranges::max(numbered) || std::ranges::none_of(numbered, isData))))
        continue;
      found = {found.first == 0 ? records.line() : found.first, std::max(found.second, cells.size())};
    }
  } catch (const Error&) {
    return found;  // if this is the right delimiter, reading meets it again
  }
  return found;
}

/// Such as 1,250.
bool couldBeThousands(std::string_view text) {
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  const std::size_t comma = text.find(',');
  return comma >= 1 && comma <= 3 && text.size() == comma + 4 && text[0] != '0' &&
         text.find_first_not_of("0123456789,") == std::string_view::npos;
}

}  // namespace

TableReader::Shape TableReader::findHeader(const Source& source, const KnowsColumn& knows) {
  Shape best;
  HeaderCandidate bestRow;
  std::optional<Error> firstProblem;
  for (const char delimiter : {',', ';', '\t', '|'}) {
    RecordReader records(source, delimiter);
    bool belowHeader = false;
    try {
      for (int row = 0; row < kRowsSearched && records.next();) {
        if (usedCells(records.cells()) == 0) continue;
        const HeaderCandidate candidate(records.cells(), knows);
        if (belowHeader && candidate.hasNumbers && !candidate.isComment) break;
        if (candidate.rank() > bestRow.rank() && (row == 0 || candidate.known > 0)) {
          best = {delimiter, records.line(), 0, candidate.known, candidate.hasNumbers, knows(records.cells()[0])};
          bestRow = candidate;
        }
        belowHeader = belowHeader || candidate.isSure();
        row += row > 0 && candidate.isComment ? 0 : 1;
      }
    } catch (const Error& problem) {
      // Quotes can fail to pair up only because this is the wrong delimiter. If it is right, reading meets them again.
      if (!firstProblem) firstProblem = problem;
    }
  }
  if (best.headerLine == 0 && firstProblem) throw Error(*firstProblem);
  if (best.headerLine == 0) fail("{}:1: the file is empty; a table needs a header and rows", source.name());
  return best;
}

TableReader::Shape TableReader::findShape(const Source& source, const KnowsColumn& knows,
                                          const std::vector<std::size_t>& numbered) {
  const Shape headed = findHeader(source, knows);
  if (numbered.empty() || (headed.known > 0 && !headed.hasNumbers)) return headed;
  // Commas come last, since a table with any other delimiter may have them in its numbers.
  for (const char delimiter : {'\t', ';', '|', ','}) {
    const auto [line, width] = findData({source, delimiter}, numbered);
    if (line == 0 || (width == 1 && delimiter != ',')) continue;
    // A data frame's columns may be called 0, 1 and 2.
    const bool namedByNumbers = headed.known >= numbered.size() && headed.known > 1 && headed.headerLine <= line;
    return namedByNumbers ? headed : Shape{delimiter, line, width};
  }
  return headed;
}

TableReader::TableReader(const Source& source, const KnowsColumn& knows, const std::vector<std::size_t>& numbered)
    : TableReader(source, findShape(source, knows, numbered)) {}

TableReader::TableReader(const Source& source, Shape shape)
    : Rows(source), shape_(shape), records_(source, shape.delimiter) {
  while (records_.line() < shape.headerLine && records_.next()) {
  }
  awaitsFirstRow_ = shape.unnamedColumns > 0;
  for (std::size_t i = 0; i < shape.unnamedColumns; ++i) header_.push_back(fmt::format("#{}", i + 1));
  for (std::size_t i = 0; !awaitsFirstRow_ && i < usedCells(records_.cells()); ++i) header_.push_back(asUtf8(cell(i)));
}

/// A comment, the fence of a table pasted from Markdown, or the Ctrl-Z with which old Windows tools end a file.
bool TableReader::isAside() const {
  const std::string_view first = cell(0);
  if (!first.starts_with('#')) return first == "```" || first == "\x1A";
  // In a column that is not read, #12 may be a label.
  return isComment(records_.cells()) &&
         (first.starts_with("# ") || shape_.readsFirstColumn || std::ranges::none_of(records_.cells(), isNumber));
}

bool TableReader::repeatsHeader() const {
  const std::vector<std::string_view> names(header_.begin(), header_.end());
  const auto isName = [&](std::string_view text) { return !text.empty() && findName(names, text); };
  return line() > shape_.headerLine && std::ranges::any_of(records_.cells(), isName) &&
         std::ranges::none_of(records_.cells(), isNumber);
}

bool TableReader::mayBeCut() const {
  const std::string last(records_.cells().empty() ? "" : records_.cells().back());
  return !records_.endedWithNewline() && !isNumber(last) && isNumber(last + '0');
}

bool TableReader::next() {
  while (std::exchange(awaitsFirstRow_, false) || records_.next()) {
    if (records_.cells().size() > header_.size() || shape_.unnamedColumns > 0) records_.joinVectors();
    const std::size_t used = usedCells(records_.cells());
    if (used == 0 || isAside()) continue;
    const bool isShort = records_.cells().size() < header_.size();
    // A crash may also leave zero bytes in the place of what was not yet written.
    if (!records_.endedWithNewline() && dropsCutRow &&
        (isShort || records_.endsInQuote() || cell(used - 1).ends_with('\0'))) {
      flaws.cutLine = line();
      return false;
    }
    if (records_.endsInQuote()) refuse("a quote is never closed; close or remove it");
    if (isShort && flaws.shortRows++ == 0) flaws.firstShortLine = line();
    if (used > header_.size()) {
      refuse(fmt::format("the row has {} cells, but the header names {}; {}", used, header_.size(),
                         shape_.delimiter == ','
                             ? "if its numbers have decimal commas, save it with points or semicolons"
                             : "remove the extra cells, or name their columns"));
    }
    if (!records_.endedWithNewline() && isShort) {
      refuse(fmt::format("the file ends after {} of the row's {} cells; it was cut short, so delete that row",
                         records_.cells().size(), header_.size()));
    }
    return true;
  }
  return false;
}

bool TableReader::usesDecimalCommas() {
  // Spreadsheets save with semicolons only where the comma is the decimal mark.
  if (!decimalCommas_ && shape_.delimiter == ';') decimalCommas_ = true;
  if (decimalCommas_) return *decimalCommas_;
  decimalCommas_ = false;
  TableReader rows(source_, shape_);
  rows.dropsCutRow = dropsCutRow;
  while (!*decimalCommas_ && rows.next()) {
    for (const std::string_view text : rows.records_.cells()) {
      if (!couldBeThousands(text) && withDecimalPoint(text)) decimalCommas_ = true;
    }
  }
  return *decimalCommas_;
}

std::string_view TableReader::numberText(std::size_t column) {
  const std::string_view text = cell(column);
  std::optional<std::string> respelt = withDecimalPoint(text);
  if (!respelt) return text;
  if (couldBeThousands(text) && !usesDecimalCommas()) {
    refuse(fmt::format("{} is {}, where the comma could mark decimals or thousands; write it with a point, or without",
                       printable(header_.at(column)), inQuotes(text)));
  }
  respelt_ = std::move(*respelt);
  return respelt_;
}

double Rows::number(std::size_t column, const Bounds& bounds) {
  if (const std::optional<double> value = parseNumber(cell(column)); value && bounds.contain(*value)) return *value;
  const std::string_view text = numberText(column);
  if (const std::string advice = lookalikeAdvice(text);
      !parseNumber(text) && ((text.starts_with('(') && text.find_first_of(",; ") != kNotFound) || !advice.empty())) {
    refuse(mustBe(printable(header_.at(column)), "a number", inQuotes(text)) +
           (advice.empty() ? "; name a part of it, as in --map pos_x=NAME.x" : advice));
  }
  if (bounds.high > kMaxMagnitude && !parseNumber(text)) {
    refuse(mustBe(printable(header_.at(column)), "a number", inQuotes(text)));  // such bounds would only distract
  }
  return readAt(*this, [&] { return numberWithin(printable(header_.at(column)), text, bounds); });
}

std::string Rows::place() const { return fmt::format("{}:{}", source_.name(), line()); }

void Rows::refuse(std::string_view problem) const {
  const std::string cause = this->cause();
  fail("{}: {}{}{}", place(), frame ? fmt::format("frame {}: ", *frame) : "", cause.empty() ? problem : cause,
       remark());
}

std::string TableReader::cause() const {
  if (!repeatsHeader()) return {};
  return fmt::format(
      "this is a second header, after that of line {}; keep one table in each file, or put # before a comment",
      shape_.headerLine);
}

std::string TableReader::remark() const {
  const auto hasDigit = [](std::string_view text) {
    return text.find_first_of("0123456789") != std::string_view::npos;
  };
  const bool likeUnits = line() == shape_.headerLine + 1 && std::ranges::none_of(records_.cells(), hasDigit);
  if (likeUnits && records_.cells().size() > 1 && !repeatsHeader()) return "; if this row gives units, delete it";
  return records_.cells().size() < header_.size() || (line() == shape_.headerLine && header_.size() == 1)
             ? lookalikeAdvice(join(records_.cells()))
             : "";
}

}  // namespace locosim
