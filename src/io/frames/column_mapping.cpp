#include "io/frames/column_mapping.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "base/numbers.hpp"
#include "base/words.hpp"
#include "model/names.hpp"
#include "sim/measure/columns.hpp"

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
  if (column == nullptr || !isQuantity(*column))
    fail("{} is not a quantity; leave out the factor. For the opposite of a flag, write ! before its name",
         mapping.ours);
  (mapping.theirs[sign] == '*' ? mapping.multiplier : mapping.divisor) = *factor;
  mapping.theirs = std::string(trimmed(mapping.theirs.substr(0, sign)));
}

std::optional<std::size_t> cellNamed(const Rows& table, std::string_view name) {
  std::optional<std::size_t> found;
  for (std::size_t i = 0; i < table.header().size(); ++i) {
    if (!sameName(table.header()[i], name)) continue;
    if (found)
      table.refuse(fmt::format("columns {} and {} are both {}; remove one", *found + 1, i + 1, inQuotes(name)));
    found = i;
  }
  return found;
}

constexpr std::string_view kPartNames = "xyzw";

/// Position.y is part 1 of Position.
std::pair<std::string_view, std::optional<std::size_t>> splitPart(std::string_view name) {
  const std::size_t part =
      name.size() > 2 && name[name.size() - 2] == '.' ? kPartNames.find(lowercase(name).back()) : kNotFound;
  if (part == kNotFound) return {name, std::nullopt};
  return {name.substr(0, name.size() - 2), part};
}

/// Of #2 or 2.
std::optional<std::size_t> columnNumber(std::string_view name) {
  if (name.starts_with('#')) name.remove_prefix(1);
  const std::optional<double> number = parseNumber(name);
  if (!number || !Bounds{1, 1e6, true}.contain(*number)) return std::nullopt;
  return static_cast<std::size_t>(*number);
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
  const Column* column = findColumn(mapping.ours);
  mapping.negated =
      mapping.theirs.size() > 1 && mapping.theirs[0] == '!' && (column == nullptr || column->kind == ColumnKind::flag);
  if (mapping.negated) mapping.theirs.erase(0, 1);
  options.mappings.push_back(mapping);
}

std::unique_ptr<Rows> openTable(const Source& source, const TableOptions& options) {
  std::vector<std::string_view> names = tableColumnNames();
  std::vector<std::size_t> numbered;
  for (const ColumnMapping& mapping : options.mappings) {
    const std::string_view whole = splitPart(mapping.theirs).first;
    names.insert(names.end(), {mapping.theirs, whole});
    if (const std::optional<std::size_t> number = columnNumber(whole)) numbered.push_back(*number);
  }
  return std::make_unique<TableReader>(
      source, [&](std::string_view name) { return !name.empty() && findName(names, name); }, numbered);
}

std::optional<CellPlace> findCell(const Rows& table, std::string_view name) {
  if (const std::optional<std::size_t> column = cellNamed(table, name)) return CellPlace{*column};
  const auto [whole, part] = splitPart(name);
  if (const std::optional<std::size_t> column = cellNamed(table, whole)) return CellPlace{*column, part};
  const std::optional<std::size_t> number = columnNumber(whole);
  return number && *number <= table.header().size() ? std::optional(CellPlace{*number - 1, part}) : std::nullopt;
}

double numberInPart(const Rows& table, std::size_t column, std::size_t part) {
  std::string_view text = table.cell(column);
  if (const std::size_t open = text.find_first_of("([{<"); open != kNotFound)
    text = text.substr(open + 1, text.find_last_of(")]}>") - open - 1);
  // With a space after each separator, a comma inside a part is its decimal mark.
  const bool spaced = trimmed(text).find(' ') != kNotFound;
  std::vector<std::string> parts = split(text, text.find(';') != kNotFound ? ';' : spaced ? ' ' : ',');
  for (std::string& piece : parts) {
    piece.erase(0, piece.find_last_of("=:") + 1);  // as in X=1.5
    if (piece.ends_with(',')) piece.pop_back();
    std::ranges::replace(piece, ',', '.');
  }
  std::erase(parts, "");
  const bool isVector =
      parts.size() > std::max<std::size_t>(part, 1) && parts.size() <= kMostVectorParts &&
      std::ranges::all_of(parts, [](const std::string& piece) { return parseNumber(piece).has_value(); });
  if (!isVector) {
    table.refuse(mustBe(printable(table.header()[column]),
                        fmt::format("numbers such as (1, 0, 2), with a {} among them", kPartNames[part]),
                        inQuotes(table.cell(column))));
  }
  return parseNumber(parts[part]).value_or(0);
}

}  // namespace locosim
