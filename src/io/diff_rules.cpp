#include "io/diff_rules.hpp"

#include <utility>

#include "base/compose.hpp"
#include "base/words.hpp"

namespace locosim {
namespace {

constexpr std::string_view kReasonName = "reason";

std::size_t cellNamed(std::string_view name) {
  std::vector<std::string_view> names = namesIn(columnTable());
  names.push_back(kReasonName);
  if (const std::optional<std::size_t> cell = findName(names, name)) return *cell;
  throw Error(unknownName("column", name, names, "`locosim list columns` shows them all"));
}

}  // namespace

std::size_t cellOf(const Column& column) { return static_cast<std::size_t>(&column - columnTable().data()); }

std::size_t reasonCell() { return columnTable().size(); }

std::string_view cellName(std::size_t cell) { return cell == reasonCell() ? kReasonName : columnTable()[cell].name; }

Scale scaleOf(std::size_t cell) {
  if (cell == reasonCell()) return Scale::label;
  switch (columnTable()[cell].kind) {
    case ColumnKind::seconds: return Scale::time;
    case ColumnKind::number: return Scale::amount;
    case ColumnKind::angle: return Scale::angle;
    default: return Scale::label;
  }
}

void PerColumn::set(std::string_view column, double amount) {
  if (column == "*") {
    if (std::exchange(rest_, amount)) fail("the tolerance for all columns is given twice; remove one");
    return;
  }
  const std::size_t cell = cellNamed(column);
  if (scaleOf(cell) == Scale::label) {
    fail("{} is either the same or not, so it takes no tolerance; ignore the column instead", cellName(cell));
  }
  if (!named_.emplace(cell, amount).second) fail("the tolerance of {} is given twice; remove one", cellName(cell));
}

double PerColumn::of(std::size_t cell) const {
  const auto found = named_.find(cell);
  return found != named_.end() ? found->second : rest_.value_or(0);
}

void DiffRules::ignore(std::string_view column) {
  const std::size_t cell = cellNamed(column);
  ignored.insert(cell);
  if (cellName(cell) == "transition") ignored.insert(reasonCell());
}

}  // namespace locosim
