#include "sim/measure/columns.hpp"

#include <algorithm>
#include <deque>
#include <map>
#include <mutex>

#include "base/format.hpp"
#include "base/numbers.hpp"
#include "base/words.hpp"
#include "model/names.hpp"
#include "model/rules.hpp"

namespace locosim {
namespace {

constexpr std::size_t kStateCodes = std::size_t{1} << 16U;

template <class Value>
auto& memberOf(auto& frame, Value Frame::*member) {
  return frame.*member;
}
template <class Value>
auto& memberOf(auto& frame, Value Input::*member) {
  return frame.input.*member;
}
template <class Value>
auto& memberOf(auto& frame, Value Surface::*member) {
  return frame.input.surface.*member;
}

template <auto Member>
constexpr Column column(std::string_view name, ColumnKind kind, std::string_view unit, std::string_view meaning) {
  const auto get = [](const Frame& frame) { return static_cast<double>(memberOf(frame, Member)); };
  const auto set = [](Frame& frame, double value) {
    auto& member = memberOf(frame, Member);
    member = static_cast<std::remove_reference_t<decltype(member)>>(value);
  };
  return {name, kind, unit, meaning, get, set};
}

double stateIndexOf(const Frame& frame) { return static_cast<int>(frame.state); }
void setState(Frame& frame, double value) { frame.state = static_cast<State>(static_cast<int>(value)); }
double transitionIn(const Frame& frame) { return transitionCode(frame.previousState, frame.state); }

void setTransition(Frame& frame, double value) {
  const auto code = static_cast<std::size_t>(value);
  if (code != 0) frame.state = static_cast<State>(code % kStateCodes);
  frame.previousState = code != 0 ? static_cast<State>(code / kStateCodes) : frame.state;
}

constexpr std::size_t kDefaultColumnCount = 25;

constexpr auto kColumnTable = [] {
  using enum ColumnKind;
  // clang-format off
  return std::to_array<Column>({
    column<&Frame::number>("frame", count, "", "The frame's number, from 1"),
    column<&Input::endTime>("time", seconds, "s", "When the frame ends, to the microsecond"),
    column<&Input::dt>("dt", number, "s", "The frame's length"),
    {"state", state, "", "The state at the end of the frame", stateIndexOf, setState},
    {"transition", transition, "", "Such as walk>brake, if the frame began in another state", transitionIn,
     setTransition},
    column<&Frame::speed>("speed", number, "m/s", "Speed over the ground"),
    column<&Frame::forwardSpeed>("forward_speed", number, "m/s", "Speed along the stick; 0 unless the frame steered"),
    column<&Frame::turningSpeed>("turning_speed", number, "m/s", "Speed across the stick; 0 unless the frame steered"),
    column<&Frame::turningX>("turning_x", number, "m/s", "The turning velocity, to the right"),
    column<&Frame::turningZ>("turning_z", number, "m/s", "The turning velocity, forward"),
    column<&Frame::velX>("vel_x", number, "m/s", "Velocity to the right"),
    column<&Frame::velY>("vel_y", number, "m/s", "Velocity up; -snapForce on the ground, as in the game"),
    column<&Frame::velZ>("vel_z", number, "m/s", "Velocity forward"),
    column<&Frame::posX>("pos_x", number, "m", "Position to the right of the start"),
    column<&Frame::posY>("pos_y", number, "m", "Height above the start"),
    column<&Frame::posZ>("pos_z", number, "m", "Position forward of the start"),
    column<&Frame::facing>("facing", angle, "deg", "Clockwise from +z, in (-180, 180]"),
    column<&Frame::grounded>("grounded", flag, "", "Whether the character is on the ground"),
    column<&Input::moveX>("move_x", number, "", "The stick, to the right, as the trace gave it"),
    column<&Input::moveY>("move_y", number, "", "The stick, forward, as the trace gave it"),
    column<&Input::cameraYaw>("camera_yaw", angle, "deg", "The camera's heading, in [0, 360)"),
    column<&Input::held>("buttons", buttons, "", "The buttons held, such as run+jump"),
    column<&Frame::dirX>("dir_x", number, "", "The direction asked for, to the right"),
    column<&Frame::dirZ>("dir_z", number, "", "The direction asked for, forward"),
    column<&Frame::brakeDot>("brake_dot", number, "m/s", "Speed along that direction as the frame began"),

    column<&Input::clock>("clock", number, "s", "When the frame begins, as the game's timers see it"),
    column<&Input::pressed>("pressed", buttons, "", "The buttons pressed since the last frame"),
    column<&Input::released>("released", buttons, "", "The buttons released since the last frame"),
    column<&Input::lock>("lock", number, "s", "A movement lock that begins now; 0 for none"),
    column<&Input::floor>("floor", flag, "", "Whether there is a floor"),
    column<&Input::rawStick>("raw_stick", flag, "", "Whether the stick is as the device reports it"),
    column<&Surface::acceleration>("surface_acceleration", number, "", "The surface's multiplier of acceleration"),
    column<&Surface::topSpeed>("surface_top_speed", number, "", "Its multiplier of top speed"),
    column<&Surface::turningDrag>("surface_turning_drag", number, "", "Its multiplier of turning drag"),
    column<&Surface::deceleration>("surface_deceleration", number, "", "Its multiplier of friction and braking"),
    column<&Surface::gravity>("surface_gravity", number, "", "Its multiplier of gravity"),
  });
  // clang-format on
}();

constexpr Column contactColumn(std::string_view name, ColumnKind kind, std::string_view unit, std::string_view meaning,
                               std::size_t slot) {
  return {name, kind, unit, meaning, nullptr, nullptr, slot};
}

constexpr std::array kContactColumns{
    contactColumn("on_wall", ColumnKind::flag, "", "Whether the last move touched a wall", contact::onWall),
    contactColumn("on_ceiling", ColumnKind::flag, "", "Whether it touched a ceiling", contact::onCeiling),
    contactColumn("slope", ColumnKind::number, "deg", "Of the floor that it touched", contact::slope),
    contactColumn("wall_normal_x", ColumnKind::number, "", "That wall's normal, to the right", contact::wallNormalX),
    contactColumn("wall_normal_z", ColumnKind::number, "", "That wall's normal, forward", contact::wallNormalZ)};

Columns firstColumns(std::size_t count) {
  Columns columns;
  for (const Column& column : columnTable().first(count)) columns.push_back(&column);
  return columns;
}

Columns columnsMeantBy(const std::string& name, const Columns& more) {
  if (sameName(name, "all")) return firstColumns(kColumnTable.size());
  if (sameName(name, "default")) return defaultColumns();
  if (sameName(name, "wall_normal") && std::ranges::count(more, &kContactColumns.back()) > 0)
    return {&kContactColumns.back() - 1, &kContactColumns.back()};
  Columns known = firstColumns(kColumnTable.size());
  known.insert(known.end(), more.begin(), more.end());
  // Two names in memory may differ only in their case.
  if (const auto exact = std::ranges::find(known, name, &Column::name); exact != known.end()) return {*exact};
  if (const std::optional<std::size_t> index = findName(namesIn(known), name)) return {known[*index]};
  Columns parts;  // of a vector
  for (const Column* column : more) {
    if (column->name.size() == name.size() + 2 && column->name.starts_with(name + '.')) parts.push_back(column);
  }
  if (!parts.empty()) return parts;
  throw Error(unknownName("column", name, namesIn(known), "`locosim list columns` shows them all"));
}

Columns columnsAmong(const std::vector<std::string>& names, const Columns& more) {
  Columns columns;
  for (const std::string& name : names) {
    for (const Column* column : columnsMeantBy(name, more)) {
      if (std::count(columns.begin(), columns.end(), column) > 0) fail("{} is named twice; remove one", column->name);
      columns.push_back(column);
    }
  }
  return columns;
}

/// 0 for none.
double reasonIn(const Frame& frame) {
  return frame.state == frame.previousState ? 0 : 1 + static_cast<int>(frame.reason);
}

constexpr Column kReasonColumn{"reason", ColumnKind::reason, "", "Why the state changed, if it did", reasonIn, nullptr};

/// Whether --columns takes it to mean something else, whatever the controller.
bool isTaken(std::string_view name) {
  return findColumn(name) != nullptr || findName(std::array<std::string_view, 3>{"reason", "all", "default"}, name);
}

}  // namespace

std::span<const Column> columnTable() { return kColumnTable; }

Columns defaultColumns() { return firstColumns(kDefaultColumnCount); }

const Column* findColumn(std::string_view name) {
  for (const Column& column : kColumnTable) {
    if (sameName(column.name, name)) return &column;
  }
  return nullptr;
}

Columns columnsNamed(const std::vector<std::string>& names) { return columnsAmong(names, {}); }

Columns columnsNamed(const std::vector<std::string>& names, const Description& controller) {
  return columnsAmong(names, outputOnlyColumns(controller));
}

Columns outputOnlyColumns(const Description& controller) {
  static std::mutex mutex;
  static std::map<const MemoryInfo*, std::pair<std::string, Column>> made;  // the column views the name
  const std::lock_guard lock(mutex);
  Columns columns{&kReasonColumn};
  for (std::size_t slot = 0; slot < controller.memory.size(); ++slot) {
    const MemoryInfo& memory = controller.memory[slot];
    if (!memory.isColumn) continue;
    const ColumnKind kind = memory.kind == MemoryKind::flag ? ColumnKind::flag : ColumnKind::number;
    auto& [name, column] = made[&memory];
    if (name.empty()) {
      name = fmt::format("{}{}", isTaken(memory.name) ? "body." : "", memory.name);
      column = {name, kind, "", "From the script's memory", nullptr, nullptr, slot};
    }
    columns.push_back(&column);
  }
  for (const Column& column : kContactColumns) {
    if (controller.slides() && std::ranges::count(columns, column.name, &Column::name) == 0) columns.push_back(&column);
  }
  return columns;
}

double transitionCode(State from, State to) {
  return from == to ? 0
                    : static_cast<double>(static_cast<std::size_t>(from) * kStateCodes + static_cast<std::size_t>(to));
}

std::string wordsOf(ColumnKind kind, double value) {
  const auto code = static_cast<Buttons>(value);
  if (kind == ColumnKind::buttons) return buttonsText(code);
  if (kind == ColumnKind::state) return std::string(nameOf(static_cast<State>(code)));
  if (code == 0) return {};
  if (kind == ColumnKind::reason) return std::string(nameOf(static_cast<Reason>(code - 1)));
  return std::string(nameOf(static_cast<State>(code / kStateCodes)))
      .append(">")
      .append(nameOf(static_cast<State>(code % kStateCodes)));
}

std::string columnText(ColumnKind kind, double value) {
  switch (kind) {
    case ColumnKind::number:
    case ColumnKind::angle: return floatText(static_cast<float>(value));
    case ColumnKind::count:
    case ColumnKind::seconds:
    case ColumnKind::flag: return doubleText(value);
    default: return wordsOf(kind, value);
  }
}

Metrics metricsKnownFrom(const Columns& columns) {
  Metrics metrics = traceMetrics();
  std::erase_if(metrics, [&](const Metric* metric) { return !columnsLacking(columns, *metric).empty(); });
  return metrics;
}

Columns columnsLacking(const Columns& columns, const Metric& metric) {
  Columns lacking = columnsNamed(split(metric.columns, ','));
  std::erase_if(lacking, [&](const Column* column) { return std::count(columns.begin(), columns.end(), column) > 0; });
  return lacking;
}

}  // namespace locosim
