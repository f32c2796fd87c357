// Lane types whose operators write instructions. With them, the templates that play one character also lower
// themselves, so the library and `move` exist once.
#pragma once

#include <bit>
#include <type_traits>

#include "base/vector.hpp"
#include "controllers/script/lanes/builder.hpp"

namespace locosim::script::lanes {

struct Flag {
  Id id = kFalse;

  Flag() = default;
  explicit Flag(bool everyLane) : id(everyLane ? kTrue : kFalse) {}
  static Flag of(Id id) { return std::bit_cast<Flag>(id); }

  friend Flag operator&&(Flag a, Flag b) { return of(builder().emit(Op::both, a.id, b.id)); }
  friend Flag operator||(Flag a, Flag b) { return of(builder().emit(Op::either, a.id, b.id)); }
  friend Flag operator!(Flag a) { return of(builder().emit(Op::butNot, kTrue, a.id)); }
  friend Flag select(Flag where, Flag a, Flag b) { return of(builder().emit(Op::select, a.id, b.id, where.id)); }
  // These say what may be so, and what must be.
  friend bool any(Flag a) { return a.id != kFalse; }
  friend bool all(Flag a) { return a.id == kTrue; }
};

template <class Plain>
struct Traced {
  static constexpr Type kType = std::is_same_v<Plain, float> ? Type::single : Type::number;

  Id id;

  // NOLINTNEXTLINE(google-explicit-constructor): the templates mix plain values with lanes
  Traced(Plain value) : id(builder().constant(kType, value)) {}
  static Traced of(Id id) { return std::bit_cast<Traced>(id); }
  [[nodiscard]] Traced with(Op op, Id other = kFalse) const { return of(builder().emit(op, id, other)); }
  [[nodiscard]] Traced withPlainZero() const { return of(builder().withPlainZero(id)); }

  friend Traced operator+(Traced a, Traced b) { return a.with(Op::add, b.id); }
  friend Traced operator-(Traced a, Traced b) { return a.with(Op::subtract, b.id); }
  friend Traced operator*(Traced a, Traced b) { return a.with(Op::multiply, b.id); }
  friend Traced operator/(Traced a, Traced b) { return a.with(Op::divide, b.id); }
  friend Traced operator-(Traced a) { return a * Plain{-1}; }
  friend Traced squareRoot(Traced a) { return a.with(Op::root); }
  friend Flag operator<(Traced a, Traced b) { return Flag::of(a.with(Op::less, b.id).id); }
  friend Flag operator<=(Traced a, Traced b) { return Flag::of(a.with(Op::lessOrEqual, b.id).id); }
  friend Flag operator==(Traced a, Traced b) { return Flag::of(a.with(Op::equal, b.id).id); }
  friend Flag operator>(Traced a, Traced b) { return b < a; }
  friend Flag operator>=(Traced a, Traced b) { return b <= a; }
  friend Traced select(Flag where, Traced a, Traced b) { return of(builder().emit(Op::select, a.id, b.id, where.id)); }
};

using Single = Traced<float>;
using Number = Traced<double>;

inline Number widened(Single value) { return Number::of(builder().emit(Op::widen, value.id)); }
inline Single rounded(Number value) { return Single::of(builder().emit(Op::narrow, value.id)); }

/// Any plain function, a lane at a time.
template <auto Function>
Number called(Number a, Number b = 0.0) {
  const auto ofTwo = [](double first, [[maybe_unused]] double second) -> double {
    if constexpr (std::is_invocable_v<decltype(Function), double>) {
      return Function(first);
    } else {
      return Function(first, second);
    }
  };
  return Number::of(builder().call(ofTwo, a.id, b.id));
}

/// Calls `act` for the lanes where the condition holds, so that it is skipped if there are none. Returns a flag by
/// which to select what it made.
template <class Act>
Flag onlyWhere(Flag condition, Act act) {
  const PathId whole = builder().path;
  if (!all(condition)) builder().path = builder().fork(condition.id);
  if (any(condition)) act();
  builder().path = whole;
  return condition;
}

}  // namespace locosim::script::lanes
