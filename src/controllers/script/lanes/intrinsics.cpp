// Lua's operators and the library's functions, as instructions.
#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/maths.hpp"
#include "controllers/script/arithmetic.hpp"
#include "controllers/script/lanes/lowering.hpp"
#include "io/lua_tokens.hpp"

namespace locosim::script::lanes {
namespace {

double remainderOf(double a, double b) { return std::fabs(a) < std::fabs(b) ? a : std::fmod(a, b); }

/// Lua's %, which has the sign of `b`.
double modulo(double a, double b) {
  const double rest = remainderOf(a, b);
  return (rest > 0 && b < 0) || (rest < 0 && b > 0) ? rest + b : rest;
}

double flooredQuotient(double a, double b) { return std::floor(a / b); }
double turnCosine(double degrees) { return turnOf(static_cast<float>(degrees)).cos; }
double turnSine(double degrees) { return turnOf(static_cast<float>(degrees)).sin; }

/// An integer's zero has no sign.
Case numberOrInteger(Number value, Flag isInteger) {
  builder().bound(value.id, kLargestInteger, isInteger.id);
  return Case::of(any(isInteger) ? select(isInteger, value.withPlainZero(), value) : value, isInteger);
}

Case vecArithmetic(Opcode op, const Case& a, const Case& b) {
  if (op == Opcode::add) return Case::of(a.vec() + b.vec());
  if (op == Opcode::sub) return Case::of(a.vec() - b.vec());
  if (op == Opcode::div) return Case::of(a.vec() / rounded(b.number()));
  if (op != Opcode::mul) throw Detour{};
  return a.sort == Sort::vec ? Case::of(a.vec() * rounded(b.number())) : Case::of(b.vec() * rounded(a.number()));
}

Case power(Heap& heap, const Case& a, const Case& b) {
  if (a.sort == Sort::text && heap.wordsOf(a) == kPowerMark) return {Sort::exponent, 0, {kTrue, b.number().id, kFalse}};
  if (b.sort == Sort::exponent) return Case::of(called<raised>(a.number(), Number::of(b.ids[1])));
  if (builder().constantOf(b.number().id) != 2) throw Detour{"this power"};
  return Case::of(a.number() * a.number());
}

/// Of two cases that are alike.
Flag isSame(const Case& a, const Case& b) {
  if (a.sort == Sort::boolean) return select(a.flag(), b.flag(), !b.flag());
  if (a.sort == Sort::number) return a.number() == b.number();
  if (a.sort != Sort::vec) return Flag(true);
  // Lua compares their bits, by which a NaN may equal itself.
  for (const Id part : {a.ids[1], a.ids[2]}) builder().bound(part, std::numeric_limits<float>::max(), a.ids[0]);
  return a.vec().x == b.vec().x && a.vec().z == b.vec().z;
}

/// A call of the library.
struct Invocation {
  Heap& heap;
  std::span<const Case> arguments;

  [[nodiscard]] const Case& at(std::size_t index) const {
    if (index >= arguments.size()) throw Detour{};
    return arguments[index];
  }
  [[nodiscard]] Number number(std::size_t index) const { return at(index).number(); }
  [[nodiscard]] Single single(std::size_t index) const { return rounded(number(index)); }
  [[nodiscard]] Vec<Single> vec(std::size_t index) const { return at(index).vec(); }
};

template <auto Function>
Case ofOneNumber(const Invocation& call) {
  return Case::of(called<Function>(call.number(0)));
}

Case lerpOf(const Invocation& call) {
  call.heap.leaveToLua(call.heap.isJudged && call.number(2) > kWildWeight, {});
  if (call.at(0).sort == Sort::vec) return Case::of(lerped(call.vec(0), call.vec(1), call.single(2)));
  return Case::of(lerped(call.number(0), call.number(1), call.number(2)));
}

Case moveTowardOf(const Invocation& call) {
  if (call.at(0).sort == Sort::vec) return Case::of(movedToward(call.vec(0), call.vec(1), call.single(2)));
  return Case::of(movedToward(call.number(0), call.number(1), call.number(2)));
}

Case turned(const Invocation& call) {
  const Number degrees = widened(call.single(1));
  return Case::of(turn(call.vec(0), {rounded(called<turnCosine>(degrees)), rounded(called<turnSine>(degrees))}));
}

Case headingIn(const Invocation& call) {
  const Vec<Single> v = call.vec(0);
  return Case::of(widened(select(v.x == 0.0F && v.z == 0.0F, Single(0.0F), headingOf(v.x, v.z))));
}

template <bool isMost>
Case extreme(const Invocation& call) {
  Case best = call.at(0);
  for (const Case& next : call.arguments) {
    const Flag isBetter = isMost ? best.number() < next.number() : next.number() < best.number();
    if (&next != call.arguments.data()) best = selected(isBetter, {next}, {best}).front();
  }
  return best;
}

Case fmodOf(const Invocation& call) {
  // By zero, the remainder is NaN, which an integer's bound does not let through.
  return numberOrInteger(called<remainderOf>(call.number(0), call.number(1)),
                         call.at(0).isInteger() && call.at(1).isInteger());
}

Case logarithmIn(const Invocation& call) {
  const Number natural = called<logarithmOf>(call.number(0));
  return Case::of(call.arguments.size() > 1 ? natural / called<logarithmOf>(call.number(1)) : natural);
}

Case typeName(const Invocation& call) {
  constexpr std::array kNames{"nil", "boolean", "number", "vec", "string", "table", "function"};
  const auto sort = static_cast<std::size_t>(call.arguments.empty() ? Sort::nil : call.at(0).sort);
  if (sort >= kNames.size()) throw Detour{"a value that is not known"};
  return call.heap.text(kNames.at(sort));
}

struct Intrinsic {
  std::string_view name;
  Case (*lower)(const Invocation&);
};

// clang-format off
constexpr auto kIntrinsics = std::to_array<Intrinsic>({
  {"vec", [](const Invocation& c) {
     if (c.arguments.size() != 2) throw Detour{};
     return Case::of(Vec<Single>{c.single(0), c.single(1)}); }},
  {"length", [](const Invocation& c) { return Case::of(widened(length(c.vec(0)))); }},
  {"dot", [](const Invocation& c) { return Case::of(widened(dot(c.vec(0), c.vec(1)))); }},
  {"unit", [](const Invocation& c) { return Case::of(unitOf(c.vec(0))); }},
  {"cap", [](const Invocation& c) { return Case::of(cap(c.vec(0), c.single(1))); }},
  {"clamp", [](const Invocation& c) { return Case::of(clamped(c.number(0), c.number(1), c.number(2))); }},
  {"float32", [](const Invocation& c) { return Case::of(widened(c.single(0))); }},
  {"dead_zone", [](const Invocation& c) { return Case::of(roundDeadZone(c.vec(0), c.single(1), c.single(2))); }},
  {"turn", turned}, {"heading", headingIn}, {"lerp", lerpOf}, {"move_toward", moveTowardOf}, {"type", typeName},
  {"math.abs", [](const Invocation& c) { return Case::of(c.number(0).with(Op::magnitude), c.at(0).isInteger()); }},
  {"math.floor", [](const Invocation& c) { return numberOrInteger(c.number(0).with(Op::floor), Flag(true)); }},
  {"math.ceil", [](const Invocation& c) { return numberOrInteger(0.0 - (-c.number(0)).with(Op::floor), Flag(true)); }},
  {"math.sqrt", [](const Invocation& c) { return Case::of(squareRoot(c.number(0))); }},
  {"math.deg", [](const Invocation& c) { return Case::of(c.number(0) * (180 / std::numbers::pi)); }},
  {"math.rad", [](const Invocation& c) { return Case::of(c.number(0) * (std::numbers::pi / 180)); }},
  {"math.atan", [](const Invocation& c) {
     return Case::of(called<arcTangent>(c.number(0), c.arguments.size() > 1 ? c.number(1) : 1.0)); }},
  {"math.min", extreme<false>}, {"math.max", extreme<true>}, {"math.fmod", fmodOf}, {"math.log", logarithmIn},
  {"math.sin", ofOneNumber<sine>}, {"math.cos", ofOneNumber<cosine>}, {"math.tan", ofOneNumber<tangent>},
  {"math.asin", ofOneNumber<arcSine>}, {"math.acos", ofOneNumber<arcCosine>}, {"math.exp", ofOneNumber<powerOfE>},
});
// clang-format on

// The names of iterators, which no function of the library has.
constexpr const char* kNextItem = "ipairs' iterator";
constexpr const char* kNextPair = "pairs' iterator";

/// The iterator of `pairs` is given a table of its own. That holds the one to walk, and leads from each key to the
/// next.
std::vector<Value> beginPairs(Heap& heap, const Case& table) {
  const Case walk = heap.newTable();
  const Case order = heap.newTable();
  heap.define(walk, "table", {table});
  heap.define(walk, "order", {order});
  Case last;
  for (const Case& key : heap.keysOf(table)) {
    last.sort == Sort::nil ? heap.setField(walk, heap.text("first"), {key}) : heap.setField(order, last, {key});
    last = key;
  }
  return {{heap.newClosure({.name = kNextPair})}, {walk}};
}

std::vector<Value> nextPair(Heap& heap, const Case& walk, const Case& last) {
  const auto part = [&](const char* name) { return heap.field(walk, heap.text(name)).front(); };
  const Case key = last.sort == Sort::nil ? part("first") : heap.field(part("order"), last).front();
  if (key.sort == Sort::nil) return {};
  const Value item = heap.field(part("table"), key);
  if (mayBeNil(item)) throw Detour{"a key that is removed during pairs"};
  return {{key}, item};
}

std::vector<Value> nextItem(Heap& heap, const Case& list, const Case& last) {
  const Case index = arithmetic(heap, Opcode::add, last, Case::integer(1));
  const Value item = heap.field(list, index);
  return {selected(areEqual(heap, item, {Case{}}), {Case{}}, {index}), item};
}

}  // namespace

Case arithmetic(Heap& heap, Opcode op, const Case& a, const Case& b) {
  if (op == Opcode::pow) return power(heap, a, b);
  if (a.sort == Sort::vec || b.sort == Sort::vec) return vecArithmetic(op, a, b);
  const Number x = a.number();
  const Number y = b.number();
  const Flag isInteger = a.isInteger() && b.isInteger();
  switch (op) {
    case Opcode::add: return numberOrInteger(x + y, isInteger);
    case Opcode::sub: return numberOrInteger(x - y, isInteger);
    case Opcode::mul: return numberOrInteger(x * y, isInteger);
    case Opcode::div: return Case::of(x / y);
    // By zero, these are infinite or NaN, which an integer's bound does not let through.
    case Opcode::mod: return numberOrInteger(called<modulo>(x, y), isInteger);
    default: return numberOrInteger(called<flooredQuotient>(x, y), isInteger);
  }
}

Case negated(const Case& value) {
  if (value.sort == Sort::vec) return Case::of(value.vec() * Single(-1.0F));
  return numberOrInteger(-value.number(), value.isInteger());
}

Case joined(Heap& heap, std::span<const Case> parts) {
  std::string words;
  bool isKnown = true;
  for (const Case& part : parts) {
    if (part.sort == Sort::text) words += heap.wordsOf(part);
    if (part.sort != Sort::text && part.sort != Sort::number) throw Detour{"joining this to text"};
    isKnown = isKnown && part.sort == Sort::text;
  }
  return isKnown ? heap.text(words) : Case{Sort::unknown};
}

Flag truthOf(Heap& heap, const Value& value) {
  Flag isFalse;
  for (const Case& one : value) {
    if (one.sort == Sort::unknown) heap.leaveToLua(one.where(), {"a value that is not known"});
    if (one.sort == Sort::nil) isFalse = isFalse || one.where();
    if (one.sort == Sort::boolean) isFalse = isFalse || (one.where() && !one.flag());
  }
  return !isFalse;
}

Flag areEqual(Heap& heap, const Value& a, const Value& b) {
  Flag equal;
  for (const Case& one : a) {
    for (const Case& other : b) {
      const Flag where = one.where() && other.where();
      if (one.sort == Sort::unknown || other.sort == Sort::unknown) {
        heap.leaveToLua(where, {"a value that is not known"});
      } else if (one.isLike(other)) {
        equal = equal || (where && isSame(one, other));
      } else if (one.sort == Sort::table && other.sort == Sort::table) {
        heap.leaveToLua(where, {"a comparison of two tables"});
      }
    }
  }
  return equal;
}

std::vector<Value> callLibrary(Heap& heap, const Closure& function, std::span<const Case> arguments) {
  const std::string& name = function.name;
  const Invocation call{heap, arguments};
  for (const Intrinsic& intrinsic : kIntrinsics) {
    if (intrinsic.name == name) return {{intrinsic.lower(call)}};
  }
  if (name == "move") {
    heap.move(call.at(0));
    return {};
  }
  if (name == "assert") {
    const Flag holds = truthOf(heap, {call.at(0)});
    if (!any(holds)) throw Detour{};
    heap.leaveToLua(!holds, {});
    std::vector<Value> results;
    for (const Case& argument : arguments) results.push_back({argument});
    return results;
  }
  if (name == "ipairs") return {{heap.newClosure({.name = kNextItem})}, {call.at(0)}, {Case::integer(0)}};
  if (name == "pairs") return beginPairs(heap, call.at(0));
  if (name == kNextItem) return nextItem(heap, call.at(0), call.at(1));
  if (name == kNextPair) return nextPair(heap, call.at(0), call.at(1));
  throw Detour{name == "error" ? "" : name.empty() ? "this call" : "a call of " + name};
}

}  // namespace locosim::script::lanes
