#include "controllers/script/body_table.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "base/maths.hpp"
#include "base/words.hpp"

namespace locosim::script {
namespace {

template <class Value>
void setPart(Body& body, std::size_t offset, const Value& value) {
  std::memcpy(reinterpret_cast<char*>(&body) + offset, &value, sizeof value);
}

bool isSane(double value) { return std::fabs(value) <= kLargestSane; }

std::string problemWith(lua_State* lua, int index, std::string_view field, std::string_view expected) {
  if (kindAt(lua, index) != expected) return mustBe(fmt::format("body.{}", field), expected, kindAt(lua, index));
  const double size = isVec(lua, index) ? std::fabs(vecAt(lua, index).x) + std::fabs(vecAt(lua, index).z)
                                        : std::fabs(lua_tonumber(lua, index));
  if (std::isnan(size))
    return fmt::format("body.{} became NaN; look for 0 / 0, or the root of a negative number", field);
  return fmt::format("body.{} became {}; look for a division by zero, or a value that grows on every frame", field,
                     std::isinf(size) ? "infinite" : kGrowsWithoutBound);
}

}  // namespace

BodyTable::BodyTable(Sandbox& sandbox, const Declarations& script) : lua_(sandbox.lua), script_(script) {
  for (const State state : script.description.states) {
    stateWords_.push_back(lua_pushstring(lua_, std::string(nameOf(state)).c_str()));
    stateRefs_.push_back(luaL_ref(lua_, LUA_REGISTRYINDEX));
  }
  lua_createtable(lua_, 0, kRoomyTable);
  address_ = lua_topointer(lua_, -1);
  for (const Field& field : script.fields) {
    pushText(lua_, field.name);
    fields_.push_back({field, kUnknown, luaL_ref(lua_, LUA_REGISTRYINDEX)});
  }
  write(lua_gettop(lua_), {});

  std::erase_if(fields_, [&](const Entry& field) { return !sandbox.usage.uses(field.name); });
  for (Entry& field : fields_) {
    if (isMoved(field.offset)) setByMove_.push_back(&field);
    if (!sandbox.usage.assigns(field.name)) continue;
    assignable_.push_back(&field);
    if (isMoved(field.offset)) readByMove_.push_back(&field);
  }
}

inline void BodyTable::write(int index, Entry& field, const Body& body) {
  const std::uint64_t bits = bitsOf(field, body);
  if (bits == field.held) return;
  field.held = bits;
  lua_rawgeti(lua_, LUA_REGISTRYINDEX, field.nameRef);
  push(field, body);
  lua_rawset(lua_, index);
}

void BodyTable::write(int index, const Body& body) {
  for (Entry& field : fields_) write(index, field, body);
}

void BodyTable::push(const Entry& field, const Body& body) {
  switch (field.kind) {
    case Kind::number: lua_pushnumber(lua_, partOf<float>(body, field.offset)); break;
    case Kind::flag: lua_pushboolean(lua_, partOf<float>(body, field.offset) != 0 ? 1 : 0); break;
    case Kind::vec: pushVec(lua_, partOf<Vec<float>>(body, field.offset)); break;
    case Kind::boolean: lua_pushboolean(lua_, body.grounded ? 1 : 0); break;
    case Kind::state:
      const std::vector<State>& states = script_.description.states;
      const auto place = static_cast<std::size_t>(std::find(states.begin(), states.end(), body.state) - states.begin());
      lua_rawgeti(lua_, LUA_REGISTRYINDEX, stateRefs_[place % states.size()]);
  }
}

/// Leaves the value on the stack.
LOCOSIM_INLINE bool BodyTable::take(int table, Entry& field, Body& body) {
  constexpr int kValue = -1;
  lua_rawgeti(lua_, LUA_REGISTRYINDEX, field.nameRef);
  const int type = lua_rawget(lua_, table);
  if (field.kind == Kind::number) {
    if (type != LUA_TNUMBER) return false;
    const double number = lua_tonumber(lua_, kValue);
    if (!isSane(number)) return false;
    const auto value = static_cast<float>(number);
    setPart(body, field.offset, value);
    // The next frame must find a float32, and never one of Lua's integers.
    field.held = value == number && lua_isinteger(lua_, kValue) == 0 ? std::bit_cast<std::uint32_t>(value) : kUnknown;
    return true;
  }
  if (field.kind == Kind::vec) {
    if (type != LUA_TLIGHTUSERDATA) return false;
    const auto value = std::bit_cast<std::array<float, 2>>(lua_touserdata(lua_, kValue));
    if (!isSane(value[0]) || !isSane(value[1])) return false;
    setPart(body, field.offset, value);
  } else if (field.kind == Kind::state) {
    // Lua keeps one copy of each short string, so the addresses tell.
    const auto place = std::find(stateWords_.begin(), stateWords_.end(), lua_tostring(lua_, kValue));
    if (place == stateWords_.end()) return false;
    body.state = script_.description.states[static_cast<std::size_t>(place - stateWords_.begin())];
  } else {
    if (type != LUA_TBOOLEAN) return false;
    const bool value = lua_toboolean(lua_, kValue) != 0;
    field.kind == Kind::flag ? setPart(body, field.offset, value ? 1.0F : 0.0F) : setPart(body, field.offset, value);
  }
  field.held = bitsOf(field, body);
  return true;
}

LOCOSIM_INLINE bool BodyTable::takeEach(const std::vector<Entry*>& fields, int index, Body& body) {
  for (Entry* field : fields) {
    if (take(index, *field, body)) continue;
    refuse(*field);
    return false;
  }
  return true;
}

LOCOSIM_INLINE bool BodyTable::moveBy(const Moving& by, Body& body) {
  const Input& input = by.prepared->input;
  if (by.isLevel()) [[likely]] {
    moveOnLevel(body, input.dt, input.floor);
  } else {
    moveAndSlide(body, input, script_.collider, {by.stats->slope(), by.prepared->course, scaleOf(*by.stats)});
  }
  if (isSane(body.position.x) && isSane(body.position.z) && isSane(body.height)) return true;
  problem_ = fmt::format("the position became {}; look for a speed that grows on every frame", kGrowsWithoutBound);
  return false;
}

bool BodyTable::take(int index, const Moving* lastMove, Body& body) {
  if (!takeEach(assignable_, index, body) || (lastMove != nullptr && !moveBy(*lastMove, body))) return false;
  if (body.facing <= -180 || body.facing > 180) body.facing = reducedFacing(body.facing);
  if (!script_.setsState) body.state = stateOfMotion(body, script_.description.restSpeed);
  return true;
}

bool BodyTable::move(int index, const Moving& by, Body& body) {
  if (!takeEach(readByMove_, index, body)) return false;
  const bool isWell = moveBy(by, body);
  for (Entry* field : setByMove_) {
    if (field->offset != offsetof(Body, floorHeight) || !by.isLevel()) write(index, *field, body);
  }
  return isWell;
}

/// Of the value on top of the stack.
void BodyTable::refuse(const Entry& field) {
  constexpr std::array<std::string_view, 5> kExpected{"a number", "a boolean", "a vec", "a boolean", "a string"};
  const int index = lua_gettop(lua_);
  problem_ =
      field.kind == Kind::state && lua_type(lua_, index) == LUA_TSTRING
          ? unknownName("state", lua_tostring(lua_, index),
                        std::vector<std::string_view>(stateWords_.begin(), stateWords_.end()), "list it in `states`")
          : problemWith(lua_, index, field.name, kExpected.at(static_cast<std::size_t>(field.kind)));
}

void BodyTable::forget() {
  for (Entry& field : fields_) field.held = kUnknown;
}

}  // namespace locosim::script
