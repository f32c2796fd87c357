// Vectors on the floor. The order of operations is the game's: one unit in the last place can decide a whole frame.
#pragma once

#include "base/lanes.hpp"
#include "base/maths.hpp"

namespace locosim {

template <class Real>
struct Vec {
  Real x = 0.0F;
  Real z = 0.0F;

  friend LOCOSIM_INLINE Vec operator+(const Vec& a, const Vec& b) { return {a.x + b.x, a.z + b.z}; }
  friend LOCOSIM_INLINE Vec operator-(const Vec& a, const Vec& b) { return {a.x - b.x, a.z - b.z}; }
  friend LOCOSIM_INLINE Vec operator*(const Vec& a, const Real& k) { return {a.x * k, a.z * k}; }
  friend LOCOSIM_INLINE Vec operator/(const Vec& a, const Real& k) { return {a.x / k, a.z / k}; }
};

template <class Lanes, class Real>
LOCOSIM_INLINE Vec<Real> select(const Lanes& lanes, const Vec<Real>& yes, const Vec<Real>& no) {
  return {select(lanes, yes.x, no.x), select(lanes, yes.z, no.z)};
}

template <class Real>
LOCOSIM_INLINE Real dot(const Vec<Real>& a, const Vec<Real>& b) {
  return a.x * b.x + a.z * b.z;
}

template <class Real>
LOCOSIM_INLINE Real length(const Vec<Real>& a) {
  return squareRoot(dot(a, a));
}

/// Shorter by `amount`, to no less than zero.
template <class Real>
LOCOSIM_INLINE Vec<Real> shrink(const Vec<Real>& a, const Real& amount) {
  const Real squared = dot(a, a);
  const auto vanishes = squared <= amount * amount;
  if (all(vanishes)) return {};
  return select(vanishes, Vec<Real>{}, a - a / squareRoot(squared) * amount);
}

/// No longer than `limit`.
template <class Real>
LOCOSIM_INLINE Vec<Real> cap(const Vec<Real>& a, const Real& limit) {
  const Real squared = dot(a, a);
  const auto tooLong = squared > limit * limit;
  if (!any(tooLong)) return a;
  return select(tooLong, a / squareRoot(squared) * limit, a);
}

/// An engine's round dead zone: zero up to a tilt of `inner`, and of length 1 from `outer`.
template <class Real>
Vec<Real> roundDeadZone(const Vec<Real>& stick, const Real& inner, const Real& outer) {
  const Real tilt = length(stick);
  const Real gain = select(tilt > outer, Real(1.0F), (tilt - inner) / (outer - inner));
  return select(tilt <= inner, Vec<Real>{}, stick * (gain / tilt));
}

/// (sin, cos) of each lane's angle, rounded to float. Lanes mostly agree, so an angle is not worked out twice running.
template <class Real>
Vec<Real> sinCosOfLanes(const Real& angles, SinCos (*sinCos)(double)) {
  const LaneValues<Real> values = unpack(angles);
  LaneValues<Real> sines;
  LaneValues<Real> cosines;
  SinCos result{};
  for (std::size_t lane = 0; lane < values.size(); ++lane) {
    if (lane == 0 || values[lane] != values[lane - 1]) result = sinCos(values[lane]);
    sines[lane] = static_cast<float>(result.sin);
    cosines[lane] = static_cast<float>(result.cos);
  }
  Vec<Real> packed;
  pack(sines, packed.x);
  pack(cosines, packed.z);
  return packed;
}

inline constexpr float kRadiansPerDegree = 0x1.1df46ap-6F;

template <class Real>
struct Rotation {
  Real cos = 1.0F;
  Real sin = 0.0F;
};

/// Clockwise, by way of the half angle as the engine's quaternions do it.
template <class Real>
Rotation<Real> rotationBy(const Real& degrees) {
  const Vec<Real> half = sinCosOfLanes(degrees * kRadiansPerDegree * 0.5F, sinCosRadians);
  const Real twiceSin = half.x * 2.0F;
  return {1.0F - half.x * twiceSin, half.z * twiceSin};
}

template <class Real>
LOCOSIM_INLINE Vec<Real> turn(const Vec<Real>& a, const Rotation<Real>& by) {
  return {by.cos * a.x + by.sin * a.z, by.cos * a.z - by.sin * a.x};
}

}  // namespace locosim
