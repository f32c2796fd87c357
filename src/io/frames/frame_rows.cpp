#include "io/frames/frame_rows.hpp"

#include <algorithm>
#include <utility>

#include "base/format.hpp"
#include "base/maths.hpp"
#include "base/numbers.hpp"
#include "base/words.hpp"
#include "io/files/source.hpp"
#include "io/files/text.hpp"
#include "io/frames/cells.hpp"
#include "model/names.hpp"

namespace locosim {
namespace {

/// Wide enough for seconds since 1970, and for all that a run within the limits writes in practice.
constexpr Bounds kWideBounds{-1e12, 1e12};
/// Far beyond any run, and far enough within a float that sums and gaps stay finite.
constexpr Bounds kSavedBounds{-1e30, 1e30};
/// A hitch may be long. That a log's frames are not all so is checked once it has been read.
constexpr Bounds kDtBounds{0, 1000};

bool isOneOf(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::ranges::find(names, name) != names.end();
}

std::string someOf(const std::vector<std::string>& names) {
  constexpr std::size_t kMostListed = 12;
  std::vector<std::string> quoted;
  for (std::size_t i = 0; i < std::min(names.size(), kMostListed); ++i) quoted.push_back(inQuotes(names[i]));
  return join(quoted) + (names.size() > kMostListed ? fmt::format(" and {} more", names.size() - kMostListed) : "");
}

}  // namespace

FrameFile FrameFile::open(const Source& source, const TableOptions& options, std::string_view wanted) {
  const bool isJson = requireKind(source, {FileKind::json, FileKind::text}, wanted) == FileKind::json;
  return {source, options, isJson ? std::make_shared<JsonRun>(source) : nullptr};
}

FrameRows::FrameRows(FrameFile file, RowCells cells)
    : file_(std::move(file)),
      table_(file_.json ? file_.json->rows() : openTable(file_.source, file_.options)),
      cells_(cells) {
  const std::vector<ColumnMapping>& mappings = file_.options.mappings;
  const std::vector<std::string_view>& names = tableColumnNames();
  std::vector<bool> used(table_->header().size());
  for (std::size_t name = 0; name < names.size(); ++name) {
    const auto mapping = std::ranges::find(mappings, names[name], &ColumnMapping::ours);
    const bool mapped = mapping != mappings.end() && !mapping->theirs.empty();
    const std::optional<CellPlace> cell = findCell(*table_, mapped ? mapping->theirs : names[name]);
    if (mapped && !cell) {
      table_->refuse(fmt::format("--map names the column {}, but the header has {}; choose one of those{}",
                                 inQuotes(mapping->theirs), someOf(table_->header()),
                                 encodingAdvice(join(table_->header()))));
    }
    // A saved run has its buttons in one column, so another called "run" is someone's own.
    if (!cell || (cells == RowCells::asSaved && name >= columnTable().size() && has("buttons"))) continue;
    used[cell->column] = true;
    const auto takesIt = [&](const ColumnMapping& m) { return sameName(m.theirs, names[name]); };
    if (mapped || (mapping == mappings.end() && std::ranges::none_of(mappings, takesIt))) {
      bind(name, *cell, mapped ? *mapping : ColumnMapping{});
    }
  }
  for (std::size_t i = 0; i < used.size(); ++i) {
    if (!used[i] && !table_->header()[i].empty()) ignored_.push_back(table_->header()[i]);
  }
  timeField_ = find("time");
  dtField_ = find("dt");
  clockField_ = find("clock");
  derivesPressed_ = !has("pressed");
  derivesReleased_ = !has("released");
  if (file_.json && cells != RowCells::inputs) upcoming_ = file_.json->transition(0);
}

void FrameRows::bind(std::size_t name, CellPlace cell, const ColumnMapping& mapping) {
  Field& field = fields_.emplace_back(Field{tableColumnNames()[name], cell.column, cell.part, mapping});
  if (cell.part && (name >= columnTable().size() || !isQuantity(columnTable()[name]))) {
    table_->refuse(
        fmt::format("{} is not a quantity, so it cannot be a part of a cell; map a whole column", field.name));
  }
  if (name >= columnTable().size()) {
    field.button = 1U << (name - columnTable().size());
    field.role = Role::button;
    return;
  }
  field.column = &columnTable()[name];
  const ColumnKind kind = field.column->kind;
  const Role asResult = kind == ColumnKind::state        ? Role::state
                        : kind == ColumnKind::transition ? Role::transition
                                                         : Role::result;
  if (cells_ == RowCells::asSaved) {
    field.bounds = kind == ColumnKind::count ? Bounds{0, 1e15, true} : kSavedBounds;
    field.role = asResult;
  } else if (isOneOf(field.name, {"move_x", "move_y", "buttons", "pressed", "released", "lock"})) {
    field.role = Role::hands;
    if (field.name == "lock") field.bounds = kNotNegative;
  } else if (isOneOf(field.name, {"floor", "raw_stick"}) || field.name.starts_with("surface_")) {
    field.role = Role::world;
    field.bounds = kNotNegative;
  } else if (field.name == "camera_yaw") {
    field.role = Role::yaw;
  } else if (isOneOf(field.name, {"frame", "time", "clock", "dt"}) || cells_ == RowCells::inputs) {
    field.bounds = field.name == "dt" ? kDtBounds : kWideBounds;
  } else {
    field.bounds = kWideBounds;
    field.role = field.name == "facing" ? Role::facing : asResult;
  }
}

const FrameRows::Field* FrameRows::find(std::string_view name) const {
  const auto found = std::ranges::find(fields_, name, &Field::name);
  return found == fields_.end() ? nullptr : &*found;
}

Columns FrameRows::columns() const {
  const bool anyButton = std::ranges::count(fields_, Role::button, &Field::role) > 0;
  Columns columns;
  for (const Column& column : columnTable()) {
    if (has(column.name) || (anyButton && column.name == "buttons")) columns.push_back(&column);
  }
  return columns;
}

void FrameRows::requireInputs() const {
  const bool any = std::ranges::any_of(fields_, [](const Field& field) {
    return field.role == Role::hands || field.role == Role::button || field.name == "floor";
  });
  if (!any) refuseLacking("an input such as move_x, move_y or jump", "move_x");
}

void FrameRows::noteIgnored(const Notes& notes) const {
  if (ignored_.empty()) return;
  std::string hint = "--map gives a column a meaning";
  for (std::size_t i = 0; i < std::min<std::size_t>(ignored_.size(), 100); ++i) {
    const std::optional<std::string_view> near = nearestName(tableColumnNames(), ignored_[i]);
    const auto isAxis = [](std::string_view name) { return lowercase(name).find_last_of("xyz") == name.size() - 1; };
    if (!near || has(*near) || (isAxis(ignored_[i]) && !isAxis(*near))) continue;
    hint = fmt::format("if {} is {}, add --map {}", inQuotes(ignored_[i]), *near,
                       inQuotes(fmt::format("{}={}", *near, ignored_[i])));
    break;
  }
  notes(fmt::format("{}: found no meaning for the column{} {}; {}{}", table_->place(), ignored_.size() == 1 ? "" : "s",
                    someOf(ignored_), hint, encodingAdvice(someOf(ignored_))));
}

void FrameRows::refuseLacking(std::string_view what, std::string_view example, std::string_view more) const {
  table_->refuse(
      fmt::format("the table needs {0}, but its header is {1}; rename a column, or name it as in --map {2}=NAME, by "
                  "its number as in {2}=#2, or a part of a cell as in {2}=NAME.x{3}{4}",
                  what, someOf(table_->header()), example, more, encodingAdvice(join(table_->header()))));
}

bool FrameRows::next() {
  table_->frame.reset();
  if (!table_->next()) return false;
  if (cells_ == RowCells::asSaved) return true;
  if (timeField_ != nullptr) advance(*timeField_, time_);
  if (clockField_ != nullptr) advance(*clockField_, clock_);
  started_ = true;
  return true;
}

void FrameRows::advance(const Field& field, double& latest) {
  const double now = number(field);
  if (started_ && now < latest) {
    table_->refuse(
        fmt::format("{} runs backwards, from {} to {}; put the rows in order, or keep one session in each file",
                    field.name, latest, now));
  }
  latest = now;
}

float FrameRows::dt() { return static_cast<float>(number(*dtField_)); }

double FrameRows::number(const Field& field) {
  const ColumnMapping& mapping = field.mapping;
  if (mapping.multiplier == 1 && mapping.divisor == 1 && !field.part) {
    const std::optional<float> exact =
        field.column->kind == ColumnKind::number ? parseFloat(table_->cell(field.cell)) : std::nullopt;
    return exact && field.bounds.contain(*exact) ? *exact : table_->number(field.cell, field.bounds);
  }
  const double written =
      field.part ? numberInPart(*table_, field.cell, *field.part) : table_->number(field.cell, {-1e300, 1e300});
  const double scaled = written * mapping.multiplier / mapping.divisor;
  if (!field.bounds.contain(scaled)) {
    table_->refuse(mustBe(field.name, field.bounds.described(), fmt::format("{} once scaled by --map", scaled)));
  }
  return scaled;
}

double FrameRows::value(const Field& field) {
  if (field.column != nullptr && field.column->kind == ColumnKind::buttons) {
    return readAt(*table_, [&] { return buttonsIn(table_->cell(field.cell)); });
  }
  if (field.column != nullptr && field.column->kind != ColumnKind::flag) return number(field);
  const std::string_view text = table_->cell(field.cell);
  if (const std::optional<bool> flag = parseFlag(text)) return *flag != field.mapping.negated ? 1 : 0;
  const std::optional<double> travel = parseNumber(table_->numberText(field.cell));
  if (!travel || *travel < 0 || *travel > 1) {
    table_->refuse(mustBe(printable(table_->header()[field.cell]), "1 or 0, or true or false", inQuotes(text)));
  }
  return (*travel >= kPressPoint) != field.mapping.negated ? 1 : 0;
}

void FrameRows::readTransition(std::string_view text, Frame& frame) {
  const std::size_t arrow = text.find('>');
  if (arrow != kNotFound || cells_ == RowCells::asSaved) frame.previousState = frame.state;
  if (arrow != kNotFound) {
    frame.previousState = readAt(*table_, [&] { return stateIn(trimmed(text.substr(0, arrow))); });
    frame.state = readAt(*table_, [&] { return stateIn(trimmed(text.substr(arrow + 1))); });
  }
  if (cells_ == RowCells::asSaved && !text.empty() && frame.previousState == frame.state) {
    table_->refuse(mustBe("transition", "empty, or two states such as walk>brake", inQuotes(text)));
  }
}

void FrameRows::followListedTransitions(Frame& frame) {
  listed_.reset();
  for (; upcoming_ && upcoming_->frame <= frame.number; upcoming_ = file_.json->transition(++transitionsPassed_)) {
    if (upcoming_->frame == frame.number) listed_ = upcoming_;
  }
  if (!listed_) return;
  frame.reason = listed_->reason;
  if (has("transition")) return;
  frame.previousState = listed_->from;
  if (!has("state")) frame.state = listed_->to;
}

void FrameRows::readField(const Field& field, Frame& frame, Buttons& held) {
  const std::string_view text = table_->cell(field.cell);
  switch (field.role) {
    case Role::skipped: break;
    case Role::hands: field.column->set(frame, text.empty() ? 0 : value(field)); break;
    case Role::button: held |= !text.empty() && value(field) != 0 ? field.button : 0; break;
    case Role::world:
      if (!text.empty()) field.column->set(frame, value(field));
      break;
    case Role::yaw:
      if (!text.empty()) frame.input.cameraYaw = reducedYaw(number(field));
      break;
    case Role::result:
      field.column->set(frame, value(field));
      if (field.column->kind == ColumnKind::count) table_->frame = frame.number;
      break;
    case Role::facing: frame.facing = reducedFacing(number(field)); break;
    case Role::state:
      if (text != stateText_) state_ = readAt(*table_, [&] { return stateIn(stateText_ = text); });
      frame.state = state_;
      // Nothing but a transition says what state came before the first row.
      if (framesRead_ == 1) frame.previousState = state_;
      break;
    case Role::transition: readTransition(text, frame);
  }
}

void FrameRows::read(Frame& frame) {
  Input& input = frame.input;
  const Buttons before = std::exchange(input.held, 0);
  Buttons held = 0;
  frame.number = ++framesRead_;
  frame.previousState = frame.state;
  for (const Field& field : fields_) readField(field, frame, held);
  input.held |= held;
  if (derivesPressed_) input.pressed = input.held & ~before;
  if (derivesReleased_) input.released = before & ~input.held;
  if (clockField_ != nullptr && cells_ != RowCells::asSaved) input.clock = static_cast<float>(clock_);
  input.rawStick = input.rawStick || file_.options.rawStick;
  followListedTransitions(frame);
}

}  // namespace locosim
