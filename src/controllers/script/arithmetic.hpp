// What the library's functions work out, for one script or for lanes of them.
#pragma once

#include "base/vector.hpp"

namespace locosim::script {

template <class Real>
Vec<Real> unitOf(const Vec<Real>& v) {
  const Real size = length(v);
  return select(size == 0.0F, Vec<Real>{}, v / size);
}

/// Of numbers, or of vec.
template <class Value, class Weight>
Value lerped(const Value& from, const Value& to, const Weight& weight) {
  return from + (to - from) * weight;
}

/// Lanes have their own, which skips `act` in a frame where none needs it.
template <class Act>
void onlyWhere(bool condition, Act act) {
  if (condition) act();
}

template <class Real>
Vec<Real> movedToward(const Vec<Real>& from, const Vec<Real>& to, const Real& most) {
  const Vec<Real> gap = to - from;
  const Real size = length(gap);
  const Mask<Real> arrives = size <= larger(most, Real(0.0F));
  Vec<Real> nearer = to;
  onlyWhere(!arrives, [&] { nearer = from + gap / size * most; });
  return select(arrives, to, nearer);
}

template <class Number>
Number movedToward(const Number& from, const Number& to, const Number& most) {
  const Number gap = to - from;
  return select(magnitude(gap) <= most, to, from + select(gap < 0.0, -most, most));
}

template <class Number>
Number clamped(const Number& value, const Number& low, const Number& high) {
  return smaller(high, larger(low, value));
}

/// The velocity across `direction`, which is of length 1 or zero.
template <class Real>
Vec<Real> turningOf(const Vec<Real>& velocity, const Vec<Real>& direction) {
  return select(direction.x == 0.0F && direction.z == 0.0F, Vec<Real>{},
                velocity - direction * dot(direction, velocity));
}

/// Above this, a lerp leaves a value further from its goal than it was.
inline constexpr double kWildWeight = 2;

// These give the same bits on every machine, which the C library's do not.
double sine(double x);
double cosine(double x);
double tangent(double x);
double arcSine(double x);
double arcCosine(double x);
double logarithmOf(double value);
double powerOfE(double x);
/// As the C library's pow, to one part in 10^11. A result that is a whole number is exact.
double raised(double base, double exponent);
/// For an angle of any size. It is NaN unless that is finite.
Rotation<float> turnOf(float degrees);

}  // namespace locosim::script
