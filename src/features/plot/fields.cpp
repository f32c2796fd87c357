#include "features/plot/fields.hpp"

#include <algorithm>

#include "base/numbers.hpp"
#include "base/words.hpp"

namespace locosim::plotting {
namespace {

void addFields(Fields& fields, const Columns& columns) {
  for (const Column* column : columns) {
    if (column->kind == ColumnKind::number || column->kind == ColumnKind::angle || column->kind == ColumnKind::flag)
      fields.push_back({.name = std::string(column->name), .column = column, .isShown = column->name == "vel_y"});
  }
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

FieldStream::FieldStream(FrameStream& frames, const Fields& fields, const FrameLog* log)
    : frames_(frames), fields_(fields), values_(fields.size()) {
  if (std::ranges::any_of(fields, [](const Field& field) { return field.column == nullptr; })) rows_ = log->read();
}

const Frame* FieldStream::next() {
  const Frame* frame = frames_.next();
  if (frame == nullptr) return nullptr;
  if (rows_) rows_->next();
  for (std::size_t i = 0; i < fields_.size(); ++i) {
    const double value = valueOf(fields_[i], *frame);
    const bool fits = std::abs(value) <= std::numeric_limits<float>::max();
    values_[i] = fits ? static_cast<float>(value) : std::numeric_limits<float>::quiet_NaN();
  }
  return frame;
}

double FieldStream::valueOf(const Field& field, const Frame& frame) const {
  if (const Column* column = field.column)
    return column->memorySlot ? frames_.memory()[*column->memorySlot] : column->get(frame);
  std::string text(rows_->rows().table().cell(field.cell));
  if (const std::optional<bool> flag = parseFlag(text)) return *flag ? 1 : 0;
  std::ranges::replace(text, ',', '.');
  return parseNumber(text).value_or(kNever);
}

}  // namespace locosim::plotting
