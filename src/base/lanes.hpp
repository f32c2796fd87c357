// The rules are templates over a lane type, `Real`: a float for one character, or a SIMD batch for many. Comparing two
// gives a `Mask`, the set of lanes where it holds. This file has the operations for a float; wide.hpp has
// the same for batches.
#pragma once

#include <array>
#include <cfloat>
#include <cmath>
#include <cstddef>
#include <utility>

#if defined(__FAST_MATH__) || defined(_M_FP_FAST)
#error "locosim gives the same bits on every machine, which fast-math would break"
#endif
#if FLT_EVAL_METHOD != 0
#error "locosim needs one rounding per float operation; on 32-bit x86, compile with -msse2 -mfpmath=sse"
#endif

// Batches must stay in registers, and a function that is never emitted cannot leak AVX code into other files.
#if defined(__GNUC__) && defined(__OPTIMIZE__)
#define LOCOSIM_INLINE __attribute__((always_inline)) inline
#else
#define LOCOSIM_INLINE inline
#endif
// All that such a function calls is compiled into it, so that what it holds constant drops out of them.
#if defined(__GNUC__)
#define LOCOSIM_FLATTEN __attribute__((flatten, noinline))
#else
#define LOCOSIM_FLATTEN
#endif

namespace locosim {

template <class Real>
using Mask = decltype(!(std::declval<Real>() < std::declval<Real>()));

template <class Real>
inline constexpr std::size_t kLaneCount = sizeof(Real) / sizeof(float);

template <class Real>
using LaneValues = std::array<float, kLaneCount<Real>>;

LOCOSIM_INLINE bool any(bool lanes) { return lanes; }
LOCOSIM_INLINE bool all(bool lanes) { return lanes; }
LOCOSIM_INLINE bool holdsIn(bool lanes, std::size_t /*lane*/) { return lanes; }
LOCOSIM_INLINE float select(bool lanes, float yes, float no) { return lanes ? yes : no; }
LOCOSIM_INLINE double select(bool lanes, double yes, double no) { return lanes ? yes : no; }
LOCOSIM_INLINE float squareRoot(float value) { return std::sqrt(value); }
LOCOSIM_INLINE LaneValues<float> unpack(float value) { return {value}; }
LOCOSIM_INLINE void pack(const LaneValues<float>& values, float& into) { into = values[0]; }

// The native minimum and maximum treat zeros and NaN differently on each instruction set; these do not.
template <class Real>
LOCOSIM_INLINE Real larger(const Real& a, const Real& b) {
  return select(a > b, a, b);
}

template <class Real>
LOCOSIM_INLINE Real smaller(const Real& a, const Real& b) {
  return select(a < b, a, b);
}

template <class Real>
LOCOSIM_INLINE Real magnitude(const Real& value) {
  return larger(value, -value);
}

/// `target = value`, in these lanes only.
template <class Lanes, class Target, class Value>
LOCOSIM_INLINE void assign(Lanes lanes, Target& target, const Value& value) {
  if (all(lanes)) {
    target = Target(value);
  } else {
    target = select(lanes, Target(value), target);
  }
}

}  // namespace locosim
