#include "io/table/table_options.hpp"

#include "base/compose.hpp"
#include "base/numbers.hpp"
#include "base/words.hpp"
#include "io/columns.hpp"
#include "model/names.hpp"

namespace locosim {
namespace {

void takeFactor(ColumnMapping& mapping) {
  const std::size_t sign = mapping.theirs.find_last_of("*/");
  if (sign == std::string::npos) return;
  // In a name such as "speed (m/s)" no number follows.
  const std::optional<double> factor = parseNumber(mapping.theirs.substr(sign + 1));
  if (!factor) return;
  if (*factor == 0) fail("the factor is 0; give another, or leave it out");
  const Column* column = findColumn(mapping.ours);
  const bool scales = column != nullptr && (column->kind == ColumnKind::number || column->kind == ColumnKind::angle ||
                                            column->kind == ColumnKind::seconds);
  if (!scales) fail("{} is not a quantity; leave out the factor", mapping.ours);
  (mapping.theirs[sign] == '*' ? mapping.multiplier : mapping.divisor) = *factor;
  mapping.theirs = std::string(trimmed(mapping.theirs.substr(0, sign)));
}

}  // namespace

const std::vector<std::string_view>& tableColumnNames() {
  static const std::vector<std::string_view> names = [] {
    std::vector<std::string_view> all = namesIn(columnTable());
    all.insert(all.end(), kButtonNames.begin(), kButtonNames.end());
    return all;
  }();
  return names;
}

void addMapping(TableOptions& options, std::string_view text) {
  const auto [ours, theirs] = splitAssignment(text, "move_x=StickX");
  const std::optional<std::size_t> index = findName(tableColumnNames(), ours);
  if (!index) {
    throw Error(unknownName("column", ours, tableColumnNames(),
                            "put a name from `locosim list columns` or a button first, and your own after the ="));
  }
  ColumnMapping mapping{std::string(tableColumnNames()[*index]), theirs};
  for (const ColumnMapping& earlier : options.mappings) {
    if (earlier.ours == mapping.ours) fail("{} is mapped twice; keep one", mapping.ours);
  }
  takeFactor(mapping);
  options.mappings.push_back(mapping);
}

}  // namespace locosim
