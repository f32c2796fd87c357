// The functions that a script may call on vectors and numbers. A vec is float32, and a number is Lua's double.
#include <algorithm>

#include "base/format.hpp"
#include "base/maths.hpp"
#include "base/words.hpp"
#include "controllers/script/arithmetic.hpp"
#include "controllers/script/sandbox.hpp"
#include "io/lua_tokens.hpp"

namespace locosim::script {
namespace {

using Vector = Vec<float>;

[[noreturn]] void refuseArguments(lua_State* lua, std::string_view usage) {
  std::vector<std::string> kinds;
  for (int i = 1; i <= lua_gettop(lua); ++i) kinds.push_back(kindAt(lua, i));
  raise(lua, fmt::format("{}, but was given {}", usage, kinds.empty() ? "nothing" : join(kinds)));
}

/// The arguments of a call. `usage` begins the error for one of another kind.
struct Call {
  lua_State* lua;
  std::string_view usage;

  [[nodiscard]] double number(int index) const {
    int isNumber = 0;
    const double value = lua_tonumberx(lua, index, &isNumber);
    if (isNumber == 0) refuseArguments(lua, usage);
    return value;
  }
  [[nodiscard]] float single(int index) const { return narrowed(number(index)); }
  [[nodiscard]] Vector vec(int index) const {
    const std::optional<Vector> value = vecIfAt(lua, index);
    if (!value) refuseArguments(lua, usage);
    return *value;
  }
  [[nodiscard]] int give(double value) const {
    lua_pushnumber(lua, value);
    return 1;
  }
  [[nodiscard]] int give(const Vector& value) const {
    pushVec(lua, value);
    return 1;
  }
};

int field(lua_State* lua) {
  std::size_t size = 0;
  const char* name = lua_tolstring(lua, 2, &size);
  if (name == nullptr) name = "";
  const Vector vector = vecAt(lua, 1);
  if (size == 1 && (*name == 'x' || *name == 'z')) return Call{lua, {}}.give(*name == 'x' ? vector.x : vector.z);
  raise(lua, fmt::format("a vec has no {}; it has .x (right) and .z (forward), and length(v), unit(v) and dot(a, b) "
                         "take one. Height is "
                         "in body.vel_y and body.pos_y",
                         inQuotes({name, size})));
}

int multiply(lua_State* lua) {
  const Call call{lua, "* takes a vec and a number (for two vec, there is dot)"};
  const std::optional<Vector> first = vecIfAt(lua, 1);
  return first ? call.give(*first * call.single(2)) : call.give(call.vec(2) * call.single(1));
}

int lerp(lua_State* lua) {
  const Call call{lua, "lerp(a, b, t) takes two numbers or two vec, and a number"};
  const double weight = call.number(3);
  if (const std::optional<Vector> from = vecIfAt(lua, 1)) {
    const Vector to = call.vec(2);
    if (weight > kWildWeight) [[unlikely]] {
      Sandbox::noteWildLerp(lua, {from->x, to.x, weight});
      Sandbox::noteWildLerp(lua, {from->z, to.z, weight});
    }
    return call.give(lerped(*from, to, narrowed(weight)));
  }
  const double from = call.number(1);
  const double to = call.number(2);
  if (weight > kWildWeight) [[unlikely]]
    Sandbox::noteWildLerp(lua, {from, to, weight});
  return call.give(lerped(from, to, weight));
}

int moveToward(lua_State* lua) {
  const Call call{lua, "move_toward(a, b, most) takes two numbers or two vec, and a number"};
  if (!isVec(lua, 1)) return call.give(movedToward(call.number(1), call.number(2), call.number(3)));
  return call.give(movedToward(vecAt(lua, 1), call.vec(2), call.single(3)));
}

int turnBy(lua_State* lua) {
  const Call call{lua, "turn(v, degrees) takes a vec and a number"};
  return call.give(turn(call.vec(1), turnOf(call.single(2))));
}

int logarithm(lua_State* lua) {
  const Call call{lua, "math.log takes a number, and perhaps a base"};
  const double natural = logarithmOf(call.number(1));
  return call.give(lua_isnone(lua, 2) ? natural : natural / logarithmOf(call.number(2)));
}

int arcTangentOf(lua_State* lua) {
  const Call call{lua, "math.atan takes y, and perhaps x"};
  return call.give(arcTangent(call.number(1), lua_isnone(lua, 2) ? 1 : call.number(2)));
}

template <double (*Function)(double)>
int ofNumber(lua_State* lua) {
  const Call call{lua, "this function takes a number"};
  return call.give(Function(call.number(1)));
}

double rounded(double x) { return narrowed(x); }

/// `x ^ mark ^ y` calls this twice in a row: with the mark and y, which it keeps, and then with x and the mark.
int raiseToPower(lua_State* lua) {
  constexpr int kMark = lua_upvalueindex(1);
  constexpr int kExponent = lua_upvalueindex(2);
  const bool isFirstCall = lua_rawequal(lua, 1, kMark) != 0;
  const int operand = isFirstCall ? 2 : 1;
  if (lua_type(lua, operand) != LUA_TNUMBER)
    raise(lua, fmt::format("^ is the power of two numbers, but was given {}", kindAt(lua, operand)));
  if (!isFirstCall) return Call{lua, {}}.give(raised(lua_tonumber(lua, 1), lua_tonumber(lua, kExponent)));
  lua_replace(lua, kExponent);
  return 1;
}

// clang-format off
constexpr auto kOperators = std::to_array<luaL_Reg>({
  {"__index", field},
  {"__newindex", [](lua_State* lua) -> int {
     raise(lua, "a part of a vec cannot be assigned; make a new one, as in body.velocity = vec(0, body.velocity.z). "
                "A vec has no y: write body.vel_y or body.pos_y"); }},
  {"__add", [](lua_State* lua) { const Call c{lua, "+ takes two vec"}; return c.give(c.vec(1) + c.vec(2)); }},
  {"__sub", [](lua_State* lua) { const Call c{lua, "- takes two vec"}; return c.give(c.vec(1) - c.vec(2)); }},
  {"__unm", [](lua_State* lua) { return Call{lua, {}}.give(vecAt(lua, 1) * -1.0F); }},
  {"__mul", multiply},
  {"__div", [](lua_State* lua) {
     const Call c{lua, "/ takes a vec and then a number"}; return c.give(c.vec(1) / c.single(2)); }},
  {"__tostring", [](lua_State* lua) {
     return pushText(lua, fmt::format("vec({}, {})", vecAt(lua, 1).x, vecAt(lua, 1).z)); }},
  {},
});

constexpr auto kFunctions = std::to_array<luaL_Reg>({
  {"vec", [](lua_State* lua) {
     const Call c{lua, "vec(x, z) takes two numbers"};
     if (lua_gettop(lua) != 2) refuseArguments(lua, c.usage);
     return c.give(Vector{c.single(1), c.single(2)}); }},
  {"length", [](lua_State* lua) { const Call c{lua, "length(v) takes a vec"}; return c.give(length(c.vec(1))); }},
  {"dot", [](lua_State* lua) { const Call c{lua, "dot(a, b) takes two vec"}; return c.give(dot(c.vec(1), c.vec(2))); }},
  {"unit", [](lua_State* lua) { const Call c{lua, "unit(v) takes a vec"}; return c.give(unitOf(c.vec(1))); }},
  {"cap", [](lua_State* lua) {
     const Call c{lua, "cap(v, most) takes a vec and a number"}; return c.give(cap(c.vec(1), c.single(2))); }},
  {"turn", turnBy},
  {"heading", [](lua_State* lua) {
     const Call c{lua, "heading(v) takes a vec"};
     const Vector v = c.vec(1);
     return c.give(v.x == 0 && v.z == 0 ? 0 : headingOf(v.x, v.z)); }},
  {"lerp", lerp},
  {"move_toward", moveToward},
  {"clamp", [](lua_State* lua) {
     const Call c{lua, "clamp(x, low, high) takes three numbers (for a vec, there is cap)"};
     return c.give(clamped(c.number(1), c.number(2), c.number(3))); }},
  {"float32", ofNumber<rounded>},
  {"dead_zone", [](lua_State* lua) {
     const Call c{lua, "dead_zone(v, low, high) takes a vec and two numbers"};
     return c.give(roundDeadZone(c.vec(1), c.single(2), c.single(3))); }},
  {},
});

/// Those that the C library would give otherwise on each machine.
constexpr auto kMaths = std::to_array<luaL_Reg>({
  {"sin", ofNumber<sine>}, {"cos", ofNumber<cosine>}, {"tan", ofNumber<tangent>}, {"asin", ofNumber<arcSine>},
  {"acos", ofNumber<arcCosine>}, {"atan", arcTangentOf}, {"exp", ofNumber<powerOfE>}, {"log", logarithm}, {},
});
// clang-format on

}  // namespace

void pushPower(lua_State* lua) {
  pushText(lua, kPowerMark);
  lua_pushnil(lua);
  lua_pushcclosure(lua, raiseToPower, 2);
}

void pushLibrary(lua_State* lua) {
  pushVec(lua, {});
  lua_createtable(lua, 0, kRoomyTable);
  luaL_setfuncs(lua, kOperators.data(), 0);
  lua_setmetatable(lua, -2);
  lua_pop(lua, 1);

  lua_newtable(lua);
  luaL_setfuncs(lua, kFunctions.data(), 0);
  lua_newtable(lua);
  luaL_setfuncs(lua, kMaths.data(), 0);
  lua_setfield(lua, -2, "math");
}

}  // namespace locosim::script
