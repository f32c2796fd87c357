// The form that a script is lowered to: typed instructions in static single assignment, with no branch. Each has a
// path, which is the set of lanes that got to it, and where paths join, a `select` chooses each lane's value.
#pragma once

#include <cstddef>
#include <cstdint>

namespace locosim::script::lanes {

/// An instruction, and the value that it gives.
using Id = std::uint32_t;
inline constexpr Id kFalse = 0;
inline constexpr Id kTrue = 1;
/// The lanes that have not failed.
inline constexpr Id kLive = 2;

/// Fewer lose to the cost of each instruction, and more to the cache.
inline constexpr std::size_t kLanes = 512;
/// Lanes are loaded and stored so many at a time.
inline constexpr std::size_t kChunkLanes = 16;
inline constexpr std::uint32_t kChunks = kLanes / kChunkLanes;

/// Below every bound, and above the speeds of any game.
inline constexpr double kModest = 1e6;

/// A single is a float32, as the parts of a vec are. A number is Lua's double, and holds its integers too.
enum class Type : std::uint8_t { none, flag, single, number };

// clang-format off
enum class Op : std::uint8_t {
  constant, live,
  slot,    // kept from frame to frame; `b` is its next value
  input,   // the float at byte `value` of the ScriptInput; or for a flag, bit value % 8 of byte value / 8
  // These have no effect but their value.
  add, subtract, multiply, divide,
  scale, shrink,  // multiply and divide, with -0 made 0, as a vec has it
  root, magnitude,
  floor,          // which never gives -0 either
  widen, narrow,
  larger,         // a if it is above b, and else b
  multiplyAdd, multiplySubtract, subtractTwice,  // a * b + c, a * b - c and a - b - c, each rounded twice
  length,         // of the vec (a, b)
  call,           // function(a, b), a lane at a time
  less, lessOrEqual, equal, both, either, butNot,
  select,         // a where c, and else b
  // The lanes that fail are left to Lua.
  fail,           // where a
  bound,          // where b, unless the size of a is at most `value`. It gives whether any may be above kModest
  loop,
  phi,            // follows its loop: a at first, and then b
  repeat,         // loop b, if any lane has a
  skip,           // to b, if the path has no lane. It then clears the flags that Program::cleared has from a to c
  // A move along a slope, a lane at a time. `value` is the offset of a member of a Body.
  pass, slide, take,
  commit,         // each slot takes its next value
  end,
};
// clang-format on

struct Instruction {
  Op op;
  Type type = Type::none;  ///< Of its value; or for a comparison, `bound` and `pass`, of `a`.
  Id a = kFalse;
  Id b = kFalse;
  Id c = kFalse;
  double value = 0;
  double (*function)(double, double) = nullptr;
  Id mask = kLive;          ///< The lanes of its path. Its value means nothing in the others.
  std::uint32_t room = 0;   ///< Where its value is written, in chunks of singles.
  bool takesTurns = false;  ///< Whether the next frame may read its value, and so must write elsewhere.
  int line = 0;             ///< Of the script.
};

}  // namespace locosim::script::lanes
