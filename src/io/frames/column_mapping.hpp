// --map: which of a table's columns, or which part of one, holds each of ours.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/table/table_reader.hpp"
#include "sim/measure/columns.hpp"

namespace locosim {

struct ColumnMapping {
  std::string ours;
  /// A name or a number such as #2, perhaps with a part such as .x. Empty to ignore the table's column of our name.
  std::string theirs;
  double multiplier = 1;
  double divisor = 1;
  bool negated = false;  ///< Of a flag or a button.
};

struct TableOptions {
  std::vector<ColumnMapping> mappings;
  bool rawStick = false;           ///< On every row, whatever a raw_stick column says.
  std::optional<double> fps = {};  ///< The rate of the rows, in a table that has neither time nor dt.
};

/// The columns of a run, and then a column for each button.
const std::vector<std::string_view>& tableColumnNames();

/// Whether it can be scaled.
inline bool isQuantity(const Column& column) {
  return column.kind == ColumnKind::number || column.kind == ColumnKind::angle || column.kind == ColumnKind::seconds;
}

/// Adds OURS=THEIRS, perhaps followed by *FACTOR or /FACTOR, or OURS=!THEIRS. Throws Error.
void addMapping(TableOptions& options, std::string_view text);

/// Finds its header by our names and those of the mappings.
std::unique_ptr<Rows> openTable(const Source& source, const TableOptions& options);

struct CellPlace {
  std::size_t column;
  std::optional<std::size_t> part = {};  ///< Of a cell such as (1, 0, 2).
};

/// By a name in the header, or else as ColumnMapping::theirs allows. Refuses a name that is there twice.
std::optional<CellPlace> findCell(const Rows& table, std::string_view name);
/// Refuses a cell that has no such part.
double numberInPart(const Rows& table, std::size_t column, std::size_t part);

}  // namespace locosim
