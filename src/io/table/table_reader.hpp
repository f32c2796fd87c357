// Tables, streamed: first as records and cells, and then as rows under a header.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "base/intervals.hpp"
#include "io/files/text.hpp"

namespace locosim {

/// A record longer than this is not from a table; the limit bounds memory.
inline constexpr std::size_t kMaxRecordBytes = std::size_t{1} << 20U;

/// In a cell such as (1, 0, 2).
inline constexpr int kMostVectorParts = 4;

/// Lines may end in LF, CRLF or CR. A cell in double quotes may hold delimiters, line ends and doubled quotes.
class RecordReader {
 public:
  RecordReader(const Source& source, char delimiter) : name_(source.name()), reader_(source), delimiter_(delimiter) {}

  /// False at the end. Throws Error on a stray quote or an overlong record.
  bool next();
  /// Trimmed and unquoted. Valid until the next call of next().
  [[nodiscard]] const std::vector<std::string_view>& cells() const { return cells_; }
  /// Where the record begins, from 1.
  [[nodiscard]] std::uint64_t line() const { return line_; }
  /// False for a last record that the file ends in the middle of, or straight after.
  [[nodiscard]] bool endedWithNewline() const { return endedWithNewline_; }
  /// The file ends inside a quote that opened on its last line.
  [[nodiscard]] bool endsInQuote() const { return endsInQuote_; }
  /// Makes one cell of each (x, y, z) that was not in quotes.
  void joinVectors();

 private:
  /// The offset of the line end that closes the record at `start_`, or npos if more text is needed.
  std::size_t findEnd();
  void splitPlain(std::string_view record);
  void splitQuoted(std::string_view record);

  std::string name_;
  TextReader reader_;
  char delimiter_;
  std::string text_;
  std::size_t start_ = 0;
  bool atEnd_ = false;
  bool quoted_ = false;
  bool endsInQuote_ = false;
  bool endedWithNewline_ = true;
  std::uint64_t line_ = 0;
  std::uint64_t nextLine_ = 1;
  std::vector<std::string_view> cells_;
  std::string unquoted_;
};

// A table as people and spreadsheets save it: commas, semicolons or tabs, a title above the header, empty rows, padded
// cells and decimal commas. It is streamed.

/// Rows of cells under a header, from a table or from the frames of a run in JSON.
class Rows {
 public:
  virtual ~Rows() = default;

  /// Valid UTF-8.
  [[nodiscard]] const std::vector<std::string>& header() const { return header_; }
  /// Moves to the next row; false at the end.
  virtual bool next() = 0;
  /// Valid until the next call of next().
  [[nodiscard]] virtual std::string_view cell(std::size_t column) const = 0;
  /// The cell, with a point for its decimal mark.
  virtual std::string_view numberText(std::size_t column) { return cell(column); }
  /// Refuses a cell that is not a number within the bounds.
  double number(std::size_t column, const Bounds& bounds);

  /// Of the current row, or of the header before the first.
  [[nodiscard]] virtual std::uint64_t line() const = 0;
  /// Such as `play.csv:12`.
  [[nodiscard]] std::string place() const;
  [[noreturn]] void refuse(std::string_view problem) const;

  /// Whether the file ends in the middle of what may be this row's last number.
  [[nodiscard]] virtual bool mayBeCut() const { return false; }

  /// Of the rows so far.
  struct Flaws {
    std::uint64_t shortRows = 0;  ///< Those with fewer cells than the header.
    std::uint64_t firstShortLine = 0;
    std::uint64_t cutLine = 0;  ///< Of a last row that was dropped.
  };
  Flaws flaws;
  /// A last row that was cut short is dropped rather than refused.
  bool dropsCutRow = false;
  /// The number that the current row gives itself, once known. Errors name it, since JSON may be all on one line.
  std::optional<std::uint64_t> frame;

 protected:
  explicit Rows(Source source) : source_(std::move(source)) {}
  /// What refuse() says instead, where the whole row is the trouble.
  [[nodiscard]] virtual std::string cause() const { return {}; }
  /// What refuse() adds about the current row.
  [[nodiscard]] virtual std::string remark() const { return {}; }

  Source source_;
  std::vector<std::string> header_;
};

class TableReader final : public Rows {
 public:
  using KnowsColumn = std::function<bool(std::string_view)>;

  /// The header is the row above the data with the most names that `knows`; if none has any, the first row that is not
  /// empty. Unnamed columns at its end are dropped. Throws Error if there is none. With columns that are wanted by
  /// number, from 1, there may be no header: they are then called #1, #2 and so on.
  TableReader(const Source& source, const KnowsColumn& knows, const std::vector<std::size_t>& numbered = {});

  /// Passes over empty rows. Refuses a row with more cells than the header, and a last row that was cut short.
  bool next() override;
  /// Empty where a row stops early.
  [[nodiscard]] std::string_view cell(std::size_t column) const override {
    return column < records_.cells().size() ? records_.cells()[column] : std::string_view();
  }
  /// Refuses a comma that could as well be a thousands separator.
  std::string_view numberText(std::size_t column) override;
  [[nodiscard]] std::uint64_t line() const override { return records_.line(); }
  [[nodiscard]] bool mayBeCut() const override;

 private:
  struct Shape {
    char delimiter = ',';
    std::uint64_t headerLine = 0;    ///< Or the first of data, in a table without a header.
    std::size_t unnamedColumns = 0;  ///< 0 if it has a header.
    std::size_t known = 0;           ///< Distinct names in the header.
    bool hasNumbers = false;         ///< Likewise.
    bool readsFirstColumn = false;
  };
  static Shape findHeader(const Source& source, const KnowsColumn& knows);
  static Shape findShape(const Source& source, const KnowsColumn& knows, const std::vector<std::size_t>& numbered);
  TableReader(const Source& source, Shape shape);
  bool usesDecimalCommas();
  [[nodiscard]] bool isAside() const;
  [[nodiscard]] bool repeatsHeader() const;
  [[nodiscard]] std::string cause() const override;
  [[nodiscard]] std::string remark() const override;

  Shape shape_;
  RecordReader records_;
  std::optional<bool> decimalCommas_;
  std::string respelt_;
  bool awaitsFirstRow_ = false;
};

}  // namespace locosim
