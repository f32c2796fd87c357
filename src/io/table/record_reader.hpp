// Splits delimited text into records and cells, streaming.
#pragma once

#include <vector>

#include "io/files/text_reader.hpp"

namespace locosim {

/// A record longer than this is not from a table; the limit bounds memory.
inline constexpr std::size_t kMaxRecordBytes = std::size_t{1} << 20U;

/// Lines may end in LF, CRLF or CR. A cell in double quotes may hold delimiters, line ends and doubled quotes.
class RecordReader {
 public:
  RecordReader(const Source& source, char delimiter) : name_(source.name()), reader_(source), delimiter_(delimiter) {}

  /// False at the end. Throws Error on an unclosed quote or an overlong record.
  bool next();
  /// Trimmed and unquoted. Valid until the next call of next().
  [[nodiscard]] const std::vector<std::string_view>& cells() const { return cells_; }
  /// Where the record begins, from 1.
  [[nodiscard]] std::uint64_t line() const { return line_; }
  /// False for a last record that the file ends in the middle of, or straight after.
  [[nodiscard]] bool endedWithNewline() const { return endedWithNewline_; }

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
  bool endedWithNewline_ = true;
  std::uint64_t line_ = 0;
  std::uint64_t nextLine_ = 1;
  std::vector<std::string_view> cells_;
  std::string unquoted_;
};

}  // namespace locosim
