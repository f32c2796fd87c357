#include "features/plot/fields.hpp"

#include <algorithm>

#include "base/numbers.hpp"

namespace locosim::plotting {
namespace {

void addFields(Fields& fields, const Columns& columns) {
  for (const Column* column : columns) {
    if (column->kind == ColumnKind::number || column->kind == ColumnKind::angle || column->kind == ColumnKind::flag)
      fields.push_back({.name = std::string(column->name), .column = column, .isShown = column->name == "vel_y"});
  }
}

double numberIn(std::string cell) {
  if (const std::optional<bool> flag = parseFlag(cell)) return *flag ? 1 : 0;
  std::ranges::replace(cell, ',', '.');
  return parseNumber(cell).value_or(kNever);
}

}  // namespace

Fields fieldsOf(const Description& controller, bool hasGround) {
  Fields fields;
  addFields(fields, columnsNamed({"all"}));
  addFields(fields, outputOnlyColumns(controller));
  for (Field& field : fields) {
    const std::optional<std::size_t> slot = field.column->memorySlot;
    if (!slot) continue;
    const bool isOwn = *slot < controller.memory.size() && controller.memory[*slot].isColumn;
    field.isShown = isOwn || (hasGround && !field.name.starts_with("wall_normal"));
  }
  return fields;
}

Fields fieldsOf(const FrameLog& log, const Columns& completed) {
  Fields fields;
  addFields(fields, completed);
  const std::unique_ptr<FrameLogReader> reader = log.read();
  const std::vector<std::string>& header = reader->rows().table().header();
  std::size_t count = 0;
  for (const std::string& name : reader->rows().ignored()) {
    const auto cell = static_cast<std::size_t>(std::ranges::find(header, name) - header.begin());
    if (std::ranges::count(fields, name, &Field::name) == 0)
      fields.push_back({.name = name, .cell = cell, .isShown = ++count <= kMostMemory});
  }
  return fields;
}

Fields chosenFields(Fields all, const std::vector<std::string>& named) {
  auto rest = all.begin();
  for (const std::string& name : named) {
    const auto found = std::find_if(rest, all.end(), [&](const Field& field) { return sameName(field.name, name); });
    if (found == all.end()) continue;
    found->isShown = found->hasPanel = true;
    std::rotate(rest++, found, found + 1);
  }
  std::erase_if(all, [](const Field& field) { return !field.isShown; });
  return all;
}

float Field::valueIn(const Frame& frame, std::span<const float> memory, const FrameLogReader* row) const {
  const double value = column == nullptr    ? numberIn(std::string(row->rows().table().cell(cell)))
                       : column->memorySlot ? memory[*column->memorySlot]
                                            : column->get(frame);
  const bool fits = std::abs(value) <= std::numeric_limits<float>::max();
  return fits ? static_cast<float>(value) : std::numeric_limits<float>::quiet_NaN();
}

}  // namespace locosim::plotting
