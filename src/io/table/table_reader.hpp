// A table as people and spreadsheets save it: commas, semicolons or tabs, a title above the header, empty rows, padded
// cells and decimal commas. It is streamed.
#pragma once

#include <functional>
#include <optional>

#include "io/bounds.hpp"
#include "io/table/record_reader.hpp"

namespace locosim {

class TableReader {
 public:
  using KnowsColumn = std::function<bool(std::string_view)>;

  /// The header is the early row with the most names that `knows`; if none has any, the first row that is not empty.
  /// Throws Error if there is none.
  TableReader(const Source& source, const KnowsColumn& knows);

  /// Valid UTF-8. Unnamed columns at the end are dropped.
  [[nodiscard]] const std::vector<std::string>& header() const { return header_; }

  /// Moves to the next row that is not empty; false at the end. Refuses a row with more cells than the header, and a
  /// last row that was cut short.
  bool next();
  /// Empty where a row stops early. Valid until the next call of next().
  [[nodiscard]] std::string_view cell(std::size_t column) const {
    return column < records_.cells().size() ? records_.cells()[column] : std::string_view();
  }
  /// The cell with any decimal comma turned into a point. Refuses what could as well be a thousands separator.
  std::string_view numberText(std::size_t column);
  /// Refuses a cell that is not a number within the bounds.
  double number(std::size_t column, const Bounds& bounds);

  /// Such as `play.csv:12`: the current row, or the header before the first.
  [[nodiscard]] std::string place() const;
  [[nodiscard]] std::uint64_t line() const { return records_.line(); }
  [[noreturn]] void refuse(std::string_view problem) const;

 private:
  struct Shape {
    char delimiter = ',';
    std::uint64_t headerLine = 0;
  };
  static Shape findShape(const Source& source, const KnowsColumn& knows);
  TableReader(const Source& source, Shape shape);
  bool usesDecimalCommas();

  Source source_;
  Shape shape_;
  RecordReader records_;
  std::vector<std::string> header_;
  std::optional<bool> decimalCommas_;
  std::string respelt_;
};

}  // namespace locosim
