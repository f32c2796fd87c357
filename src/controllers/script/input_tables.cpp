#include "controllers/script/input_tables.hpp"

#include <algorithm>

namespace locosim::script {

InputTables::InputTables(Sandbox& sandbox, const Description& description)
    : lua_(sandbox.lua),
      first_(lua_gettop(lua_) + 1),
      ids_(description.stats),
      usesClock_(sandbox.usage.uses("clock")),
      usesSlope_(sandbox.usage.mentioned.contains("slope")) {
  for (int table = kInput; table <= kStats; ++table) lua_createtable(lua_, 0, kRoomyTable);
  for (int table = kFirstOfButtons; const auto& [name, offset] : kButtonTables) {
    lua_pushvalue(lua_, first_ + table++);
    lua_setfield(lua_, inputIndex(), name);
  }
  lua_pushvalue(lua_, first_ + kSurface);
  lua_setfield(lua_, inputIndex(), "surface");
  if (usesSlope_) setNumber(kSurface, "slope", 0);
  writeInput(true);
  std::erase_if(fields_, [&](const Field& field) { return field.name == "clock" || !sandbox.usage.uses(field.name); });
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

void InputTables::write(const PreparedInput& prepared, float& unlockAt) {
  if (usesClock_) setNumber(kInput, "clock", prepared.input.clock);
  if (now_.moveOn(prepared, unlockAt)) writeInput(false);
}

void InputTables::writeInput(bool whole) {
  for (const Field& field : fields_) {
    if (whole || bitsOf(field, now_) != bitsOf(field, written_)) setField(field);
  }
  if (whole || !areAlikeFrom(offsetof(Input, held), now_.input, written_.input)) writeInnerTables(whole);
  written_ = now_;
}

void InputTables::writeInnerTables(bool whole) {
  for (int table = kFirstOfButtons; const auto& [name, offset] : kButtonTables) {
    const auto buttons = partOf<Buttons>(now_, offset);
    setButtons(table++, buttons, whole ? ~Buttons{0} : buttons ^ partOf<Buttons>(written_, offset));
  }
  if (whole || now_.input.surface != written_.input.surface) {
    const auto multipliers = std::bit_cast<std::array<float, kSurfaceFields.size()>>(now_.input.surface);
    for (std::size_t i = 0; i < multipliers.size(); ++i) {
      for (const char* name : kSurfaceFields.at(i)) setNumber(kSurface, name, multipliers.at(i));
    }
  }
}

void InputTables::watchStats(Explanation& into) {
  watcher_ = &into;
  for (const StatId stat : ids_) {
    pushText(lua_, stat->name);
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
  pushText(lua_, stat->name);
  pushStat(stat, value);
  lua_rawset(lua_, statsIndex());
}

void InputTables::pushStat(StatId stat, float value) {
  switch (stat->kind) {
    case StatKind::amount: lua_pushnumber(lua_, value); break;
    case StatKind::whole: lua_pushinteger(lua_, static_cast<lua_Integer>(value)); break;
    case StatKind::flag: lua_pushboolean(lua_, value != 0 ? 1 : 0); break;
    case StatKind::choice: pushText(lua_, stat->choices[static_cast<std::size_t>(value)]);
  }
}

void InputTables::setField(const Field& field) {
  if (field.kind == Field::Kind::number) return setNumber(kInput, field.name.data(), partOf<float>(now_, field.offset));
  if (field.kind == Field::Kind::vec) pushVec(lua_, partOf<Vec<float>>(now_, field.offset));
  if (field.kind == Field::Kind::boolean) lua_pushboolean(lua_, partOf<bool>(now_, field.offset) ? 1 : 0);
  lua_setfield(lua_, inputIndex(), field.name.data());
}

/// -0 becomes 0, since a change from one to the other is not looked for.
void InputTables::setNumber(Table table, const char* name, float value) {
  lua_pushnumber(lua_, value + 0.0F);
  lua_setfield(lua_, first_ + table, name);
}

void InputTables::setButtons(int table, Buttons now, Buttons changed) {
  for (changed &= 0xFFU; changed != 0; changed &= changed - 1) {
    const auto bit = static_cast<unsigned>(std::countr_zero(changed));
    lua_pushboolean(lua_, static_cast<int>((now >> bit) & 1U));
    lua_setfield(lua_, first_ + table, kButtonNames.at(bit).data());
  }
}

}  // namespace locosim::script
