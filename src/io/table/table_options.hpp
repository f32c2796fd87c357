// How to read a table of inputs whose columns are not named or scaled as ours are.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace locosim {

struct ColumnMapping {
  std::string ours;
  std::string theirs;  ///< Empty to ignore the table's column of our name.
  double multiplier = 1;
  double divisor = 1;
};

struct TableOptions {
  std::vector<ColumnMapping> mappings;
  bool rawStick = false;  ///< On every row, whatever a raw_stick column says.
};

/// The columns of a run, and then a column for each button.
const std::vector<std::string_view>& tableColumnNames();

/// Adds OURS=THEIRS, perhaps followed by *FACTOR or /FACTOR. Throws Error.
void addMapping(TableOptions& options, std::string_view text);

}  // namespace locosim
