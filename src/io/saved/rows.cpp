#include "io/saved/rows.hpp"

#include <algorithm>

#include "base/compose.hpp"
#include "base/words.hpp"

namespace locosim {

bool SavedHeading::add(const std::string& name) {
  const Column* column = findColumn(name);
  if (column == nullptr) {
    unknown.push_back(name);
    return false;
  }
  if (std::count(columns.begin(), columns.end(), column) > 0) fail("{} is there twice; remove one", column->name);
  columns.push_back(column);
  return true;
}

void SavedHeading::requireColumns() const {
  if (!columns.empty()) return;
  fail(
      "this is not a saved run: it has {}, where a run has columns such as frame, speed and pos_z; "
      "`locosim run -o FILE` writes one",
      inQuotes(join(unknown)));
}

std::string frameLabel(const Columns& columns, std::span<const double> cellsRead) {
  for (std::size_t i = 0; i < cellsRead.size(); ++i) {
    if (columns[i]->kind == ColumnKind::count) return compose("frame {}: ", cellsRead[i]);
  }
  return {};
}

}  // namespace locosim
