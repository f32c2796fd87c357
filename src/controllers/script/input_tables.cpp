#include "controllers/script/input_tables.hpp"

#include <algorithm>
#include <cstddef>
#include <cstring>

namespace locosim::script {

InputTables::InputTables(Sandbox& sandbox, const Description& description)
    : lua_(sandbox.lua),
      first_(lua_gettop(lua_) + 1),
      ids_(description.stats),
      usesClock_(sandbox.usage.uses("clock")),
      usesStick_(sandbox.usage.uses("stick")),
      usesSlope_(sandbox.usage.mentioned.contains("slope")) {
  for (int table = kInput; table <= kStats; ++table) lua_createtable(lua_, 0, kRoomyTable);
  int table = kHeld;
  for (const char* name : {"held", "pressed", "released", "surface"}) {
    lua_pushvalue(lua_, first_ + table++);
    lua_setfield(lua_, inputIndex(), name);
  }
  setNumber(kInput, "clock", 0);
  if (usesSlope_) setNumber(kSurface, "slope", 0);
  for (const Table buttons : {kHeld, kPressed, kReleased}) setButtons(buttons, 0, 0xFFU);
  writeStick({}, {}, false, true);
  writeRest({}, true);
  for (const StatId stat : ids_) setStat(stat, values_.emplace_back(stat->defaultValue));
}

void InputTables::write(const Stats& stats) {
  if (usesSlope_ && stats.slope() != slope_) setNumber(kSurface, "slope", slope_ = stats.slope());
  // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): a script can tell -0 from 0
  if (ids_.empty() || std::memcmp(values_.data(), stats.values(), ids_.size() * sizeof(float)) == 0) return;
  for (const StatId stat : ids_) {
    const float before = std::exchange(values_[stat.index()], stats[stat]);
    if (std::bit_cast<std::uint32_t>(before) != std::bit_cast<std::uint32_t>(stats[stat])) setStat(stat, stats[stat]);
  }
}

void InputTables::write(const Input& input, const Vec<float>& direction, bool locked) {
  if (usesClock_) setNumber(kInput, "clock", input.clock);
  // NOLINTBEGIN(bugprone-suspicious-memory-comparison): equal values with other bits are only written again
  // The members of Input keep their order, which the public header promises.
  constexpr std::size_t kRestSize = offsetof(Input, rawStick) + sizeof input.rawStick - offsetof(Input, held);
  const auto same = [&](std::size_t offset, std::size_t size) {
    return std::memcmp(reinterpret_cast<const char*>(&input) + offset, reinterpret_cast<const char*>(&input_) + offset,
                       size) == 0;
  };
  // NOLINTEND(bugprone-suspicious-memory-comparison)
  const bool sameStick =
      same(offsetof(Input, moveX), offsetof(Input, lock) - offsetof(Input, moveX)) && locked == locked_;
  const bool sameRest = input.dt == input_.dt && same(offsetof(Input, held), kRestSize);
  if (sameStick && sameRest) return;
  if (!sameStick) writeStick(input, direction, locked, false);
  if (!sameRest) writeRest(input, false);
  input_ = input;
  locked_ = locked;
}

void InputTables::writeStick(const Input& input, const Vec<float>& direction, bool locked, bool whole) {
  const Vec<float> stick{input.moveX, input.moveY};
  if (whole || usesStick_) setVec("stick", stick);
  setVec("direction", direction);
  setNumber(kInput, "tilt", locked ? 0 : std::min(length(stick), 1.0F));
  if (whole || input.cameraYaw != input_.cameraYaw) setNumber(kInput, "camera_yaw", input.cameraYaw);
}

void InputTables::writeRest(const Input& input, bool whole) {
  if (whole || input.dt != input_.dt) setNumber(kInput, "dt", input.dt);
  if (whole || input.floor != input_.floor) setFlag(kInput, "floor", input.floor);
  if (whole || input.rawStick != input_.rawStick) setFlag(kInput, "raw_stick", input.rawStick);
  if (input.held != input_.held) setButtons(kHeld, input.held, input.held ^ input_.held);
  if (input.pressed != input_.pressed) setButtons(kPressed, input.pressed, input.pressed ^ input_.pressed);
  if (input.released != input_.released) setButtons(kReleased, input.released, input.released ^ input_.released);
  if (whole || input.surface != input_.surface) {
    const auto multipliers = std::bit_cast<std::array<float, kSurfaceFields.size()>>(input.surface);
    for (std::size_t i = 0; i < multipliers.size(); ++i) {
      for (const char* name : kSurfaceFields.at(i)) setNumber(kSurface, name, multipliers.at(i));
    }
  }
}

void InputTables::watchStats(Explanation& into) {
  watcher_ = &into;
  for (const StatId stat : ids_) {
    lua_pushlstring(lua_, stat->name.data(), stat->name.size());
    lua_pushnil(lua_);
    lua_rawset(lua_, statsIndex());
  }
  if (lua_getmetatable(lua_, statsIndex()) == 0) lua_pushnil(lua_);
  usualMetatableRef_ = luaL_ref(lua_, LUA_REGISTRYINDEX);
  lua_newtable(lua_);
  lua_pushlightuserdata(lua_, this);
  lua_pushcclosure(lua_, readWatchedStat, 1);
  lua_setfield(lua_, -2, "__index");
  lua_setmetatable(lua_, statsIndex());
}

void InputTables::unwatchStats() {
  lua_rawgeti(lua_, LUA_REGISTRYINDEX, usualMetatableRef_);
  lua_setmetatable(lua_, statsIndex());
  luaL_unref(lua_, LUA_REGISTRYINDEX, usualMetatableRef_);
  for (const StatId stat : ids_) setStat(stat, values_[stat.index()]);
}

int InputTables::readWatchedStat(lua_State* lua) {
  InputTables& self = *static_cast<InputTables*>(lua_touserdata(lua, lua_upvalueindex(1)));
  const std::string_view name = lua_type(lua, 2) == LUA_TSTRING ? lua_tostring(lua, 2) : "";
  const auto stat = std::ranges::find_if(self.ids_, [&](StatId known) { return known->name == name; });
  if (stat == self.ids_.end()) return 0;
  self.watcher_->read(*stat);
  self.pushStat(*stat, self.values_[stat->index()]);
  return 1;
}

void InputTables::setStat(StatId stat, float value) {
  lua_pushlstring(lua_, stat->name.data(), stat->name.size());
  pushStat(stat, value);
  lua_rawset(lua_, statsIndex());
}

void InputTables::pushStat(StatId stat, float value) {
  switch (stat->kind) {
    case StatKind::amount: lua_pushnumber(lua_, value); break;
    case StatKind::whole: lua_pushinteger(lua_, static_cast<lua_Integer>(value)); break;
    case StatKind::flag: lua_pushboolean(lua_, value != 0 ? 1 : 0); break;
    case StatKind::choice: lua_pushstring(lua_, std::string(stat->choices[static_cast<std::size_t>(value)]).c_str());
  }
}

/// -0 becomes 0, since a change from one to the other is not looked for.
void InputTables::setNumber(Table table, const char* name, float value) {
  lua_pushnumber(lua_, value + 0.0F);
  lua_setfield(lua_, first_ + table, name);
}

void InputTables::setFlag(Table table, const char* name, bool value) {
  lua_pushboolean(lua_, value ? 1 : 0);
  lua_setfield(lua_, first_ + table, name);
}

void InputTables::setVec(const char* name, const Vec<float>& value) {
  pushVec(lua_, value);
  lua_setfield(lua_, inputIndex(), name);
}

void InputTables::setButtons(Table table, Buttons now, Buttons changed) {
  for (changed &= 0xFFU; changed != 0; changed &= changed - 1) {
    const auto bit = static_cast<unsigned>(std::countr_zero(changed));
    setFlag(table, kButtonNames.at(bit).data(), ((now >> bit) & 1U) != 0);
  }
}

}  // namespace locosim::script
