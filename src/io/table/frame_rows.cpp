#include "io/table/frame_rows.hpp"

#include <algorithm>
#include <utility>

#include "base/compose.hpp"
#include "base/numbers.hpp"
#include "base/words.hpp"
#include "io/read_at.hpp"
#include "io/table/cell_words.hpp"
#include "model/trigonometry.hpp"

namespace locosim {
namespace {

/// Wide enough for seconds since 1970, and for all that a run within the limits writes in practice.
constexpr Bounds kWideBounds{-1e12, 1e12};
/// A hitch may be long. That a log's frames are not all so is checked once it has been read.
constexpr Bounds kDtBounds{0, 1000};

bool isOneOf(std::string_view name, std::initializer_list<std::string_view> names) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

TableReader::KnowsColumn knowing(const TableOptions& options) {
  return [&options](std::string_view name) {
    const auto mapsIt = [&](const ColumnMapping& mapping) { return sameName(mapping.theirs, name); };
    return !name.empty() && (findName(tableColumnNames(), name) ||
                             std::any_of(options.mappings.begin(), options.mappings.end(), mapsIt));
  };
}

std::optional<std::size_t> cellNamed(const TableReader& table, std::string_view name) {
  std::optional<std::size_t> found;
  for (std::size_t i = 0; i < table.header().size(); ++i) {
    if (!sameName(table.header()[i], name)) continue;
    if (found) table.refuse(compose("columns {} and {} are both {}; remove one", *found + 1, i + 1, inQuotes(name)));
    found = i;
  }
  return found;
}

std::string someOf(const std::vector<std::string>& names) {
  constexpr std::size_t kMostListed = 12;
  std::vector<std::string> quoted;
  for (std::size_t i = 0; i < std::min(names.size(), kMostListed); ++i) quoted.push_back(inQuotes(names[i]));
  return join(quoted) + (names.size() > kMostListed ? compose(" and {} more", names.size() - kMostListed) : "");
}

}  // namespace

FrameRows::FrameRows(const Source& source, const TableOptions& options, RowCells cells)
    : table_(source, knowing(options)), rawStick_(options.rawStick), cells_(cells) {
  const std::vector<std::string_view>& names = tableColumnNames();
  const auto first = options.mappings.begin();
  const auto last = options.mappings.end();
  std::vector<bool> used(table_.header().size());
  for (std::size_t name = 0; name < names.size(); ++name) {
    const auto mapping = std::find_if(first, last, [&](const ColumnMapping& m) { return m.ours == names[name]; });
    const bool mapped = mapping != last && !mapping->theirs.empty();
    const std::optional<std::size_t> cell = cellNamed(table_, mapped ? mapping->theirs : names[name]);
    if (mapped && !cell) {
      table_.refuse(compose("--map names the column {}, but the header has {}; choose one of those",
                            inQuotes(mapping->theirs), someOf(table_.header())));
    }
    if (!cell) continue;
    used[*cell] = true;
    const auto takesIt = [&](const ColumnMapping& m) { return sameName(m.theirs, names[name]); };
    if (mapped || (mapping == last && std::none_of(first, last, takesIt))) {
      bind(name, *cell, mapped ? *mapping : ColumnMapping{});
    }
  }
  for (std::size_t i = 0; i < used.size(); ++i) {
    if (!used[i] && !table_.header()[i].empty()) ignored_.push_back(table_.header()[i]);
  }
  timeField_ = find("time");
  dtField_ = find("dt");
  clockField_ = find("clock");
  derivesPressed_ = !has("pressed");
  derivesReleased_ = !has("released");
}

void FrameRows::bind(std::size_t name, std::size_t cell, const ColumnMapping& mapping) {
  Field& field = fields_.emplace_back(Field{tableColumnNames()[name], cell, mapping});
  if (name >= columnTable().size()) {
    field.button = 1U << (name - columnTable().size());
    field.role = Role::button;
    return;
  }
  field.column = &columnTable()[name];
  if (isOneOf(field.name, {"move_x", "move_y", "buttons", "pressed", "released", "lock"})) {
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
    field.role = field.name == "state"        ? Role::state
                 : field.name == "transition" ? Role::transition
                 : field.name == "facing"     ? Role::facing
                                              : Role::result;
  }
}

const FrameRows::Field* FrameRows::find(std::string_view name) const {
  const auto found = std::find_if(fields_.begin(), fields_.end(), [&](const Field& f) { return f.name == name; });
  return found == fields_.end() ? nullptr : &*found;
}

void FrameRows::requireInputs() const {
  const bool any = std::any_of(fields_.begin(), fields_.end(), [](const Field& field) {
    return field.role == Role::hands || field.role == Role::button || field.name == "floor";
  });
  if (!any) refuseLacking("an input such as move_x, move_y or jump", "move_x");
}

void FrameRows::noteIgnored(const Notes& notes) const {
  if (ignored_.empty()) return;
  std::string hint = "--map gives a column a meaning";
  for (std::size_t i = 0; i < std::min<std::size_t>(ignored_.size(), 100); ++i) {
    const std::optional<std::string_view> near = nearestName(tableColumnNames(), ignored_[i]);
    if (!near || has(*near)) continue;
    hint = compose("if {} is {}, add --map {}", inQuotes(ignored_[i]), *near,
                   inQuotes(compose("{}={}", *near, ignored_[i])));
    break;
  }
  notes(compose("{}: ignored the column{} {}; {}", table_.place(), ignored_.size() == 1 ? "" : "s", someOf(ignored_),
                hint));
}

void FrameRows::refuseLacking(std::string_view what, std::string_view example) const {
  table_.refuse(compose("the table needs {}, but its header is {}; rename a column, or name it as in --map {}=NAME",
                        what, someOf(table_.header()), example));
}

bool FrameRows::next() {
  if (!table_.next()) return false;
  if (timeField_ != nullptr) advance(*timeField_, time_);
  if (clockField_ != nullptr) advance(*clockField_, clock_);
  started_ = true;
  return true;
}

void FrameRows::advance(const Field& field, double& latest) {
  const double now = number(field);
  if (started_ && now < latest) {
    table_.refuse(compose("{} runs backwards, from {} to {}; put the rows in order, or keep one session in each file",
                          field.name, latest, now));
  }
  latest = now;
}

float FrameRows::dt() { return static_cast<float>(number(*dtField_)); }

double FrameRows::number(const Field& field) {
  const ColumnMapping& mapping = field.mapping;
  if (mapping.multiplier == 1 && mapping.divisor == 1) return table_.number(field.cell, field.bounds);
  const double scaled = table_.number(field.cell, {-1e300, 1e300}) * mapping.multiplier / mapping.divisor;
  if (!field.bounds.contain(scaled)) {
    table_.refuse(mustBe(field.name, field.bounds.described(), compose("{} once scaled by --map", scaled)));
  }
  return scaled;
}

double FrameRows::value(const Field& field) {
  if (field.column != nullptr && field.column->kind == ColumnKind::buttons) return buttons(field);
  if (field.column != nullptr && field.column->kind != ColumnKind::flag) return number(field);
  const std::string_view text = table_.cell(field.cell);
  if (const std::optional<bool> flag = parseFlag(text)) return *flag ? 1 : 0;
  const std::optional<double> travel = parseNumber(table_.numberText(field.cell));
  if (!travel || *travel < 0 || *travel > 1) {
    table_.refuse(mustBe(printable(table_.header()[field.cell]), "1 or 0, or true or false", inQuotes(text)));
  }
  return *travel >= kPressPoint ? 1 : 0;
}

Buttons FrameRows::buttons(const Field& field) const {
  return readAt(table_, [&] { return buttonsIn(table_.cell(field.cell)); });
}

void FrameRows::readState(std::string_view text, Frame& frame) {
  const std::optional<State> state = stateIn(text);
  otherState_ = state ? "" : text.empty() ? "?" : text;
  frame.state = state.value_or(frame.state);
}

void FrameRows::readField(const Field& field, Frame& frame, Buttons& held) {
  const std::string_view text = table_.cell(field.cell);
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
    case Role::result: field.column->set(frame, value(field)); break;
    case Role::facing: frame.facing = reducedFacing(number(field)); break;
    case Role::state: readState(text, frame); break;
    case Role::transition:
      if (const std::size_t arrow = text.find('>'); arrow != std::string_view::npos) {
        frame.previousState = stateIn(text.substr(0, arrow)).value_or(frame.previousState);
        readState(text.substr(arrow + 1), frame);
      }
  }
}

void FrameRows::read(Frame& frame) {
  Input& input = frame.input;
  const Buttons before = std::exchange(input.held, 0);
  Buttons held = 0;
  for (const Field& field : fields_) readField(field, frame, held);
  input.held |= held;
  if (derivesPressed_) input.pressed = input.held & ~before;
  if (derivesReleased_) input.released = before & ~input.held;
  if (clockField_ != nullptr) input.clock = static_cast<float>(clock_);
  input.rawStick = input.rawStick || rawStick_;
}

}  // namespace locosim
