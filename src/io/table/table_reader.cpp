#include "io/table/table_reader.hpp"

#include <algorithm>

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

/// A comment, the fence of a table pasted from Markdown, or the Ctrl-Z with which old Windows tools end a file.
bool isAside(std::string_view first) { return first.starts_with("# ") || first == "```" || first == "\x1A"; }

/// Nothing unless the text is a number with one decimal comma.
std::optional<std::string> withDecimalPoint(std::string_view text) {
  const std::size_t comma = text.find(',');
  if (comma == std::string_view::npos) return std::nullopt;
  std::string respelt(text);
  respelt[comma] = '.';
  return parseNumber(respelt) ? std::optional(respelt) : std::nullopt;
}

/// Such as 1,250.
bool couldBeThousands(std::string_view text) {
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  const std::size_t comma = text.find(',');
  return comma >= 1 && comma <= 3 && text.size() == comma + 4 && text[0] != '0' &&
         text.find_first_not_of("0123456789,") == std::string_view::npos;
}

}  // namespace

TableReader::Shape TableReader::findShape(const Source& source, const KnowsColumn& knows) {
  constexpr int kRowsSearched = 50;
  Shape best;
  std::pair<std::ptrdiff_t, std::size_t> bestScore{-1, 0};
  std::optional<Error> firstProblem;
  for (const char delimiter : {',', ';', '\t', '|'}) {
    RecordReader records(source, delimiter);
    try {
      for (int row = 0; row < kRowsSearched && records.next();) {
        const std::vector<std::string_view>& cells = records.cells();
        if (usedCells(cells) == 0) continue;
        const std::pair score{std::count_if(cells.begin(), cells.end(), knows), usedCells(cells)};
        if (score > bestScore && (row == 0 || score.first > 0)) {
          best = {delimiter, records.line()};
          bestScore = score;
        }
        ++row;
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

TableReader::TableReader(const Source& source, const KnowsColumn& knows)
    : TableReader(source, findShape(source, knows)) {}

TableReader::TableReader(const Source& source, Shape shape)
    : Rows(source), shape_(shape), records_(source, shape.delimiter) {
  while (records_.line() < shape.headerLine && records_.next()) {
  }
  for (std::size_t i = 0; i < usedCells(records_.cells()); ++i) header_.push_back(asUtf8(cell(i)));
}

bool TableReader::next() {
  while (records_.next()) {
    const std::size_t used = usedCells(records_.cells());
    if (used == 0 || isAside(cell(0))) continue;
    if (used > header_.size()) {
      refuse(fmt::format("the row has {} cells, but the header names {}; {}", used, header_.size(),
                         shape_.delimiter == ','
                             ? "if its numbers have decimal commas, save it with points or semicolons"
                             : "remove the extra cells, or name their columns"));
    }
    if (!records_.endedWithNewline() && records_.cells().size() < header_.size()) {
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
  for (TableReader rows(source_, shape_); !*decimalCommas_ && rows.next();) {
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
  if (bounds.high > kMaxMagnitude && !parseNumber(text)) {
    refuse(mustBe(printable(header_.at(column)), "a number", inQuotes(text)));  // such bounds would only distract
  }
  return readAt(*this, [&] { return numberWithin(printable(header_.at(column)), text, bounds); });
}

std::string Rows::place() const { return fmt::format("{}:{}", source_.name(), line()); }

void Rows::refuse(std::string_view problem) const {
  fail("{}: {}{}{}", place(), frame ? fmt::format("frame {}: ", *frame) : "", problem, remark());
}

std::string TableReader::remark() const {
  const auto hasDigit = [](std::string_view text) {
    return text.find_first_of("0123456789") != std::string_view::npos;
  };
  const bool likeUnits =
      line() == shape_.headerLine + 1 && std::none_of(records_.cells().begin(), records_.cells().end(), hasDigit);
  return likeUnits && records_.cells().size() > 1 ? "; if this row gives units, delete it" : "";
}

}  // namespace locosim
