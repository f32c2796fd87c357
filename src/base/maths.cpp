#include "base/maths.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <numbers>

namespace locosim {
namespace {

constexpr std::size_t kSeriesTerms = 18;

constexpr std::array<double, kSeriesTerms> kInverseFactorials = [] {
  std::array<double, kSeriesTerms> inverses{};
  double factorial = 1;
  for (std::size_t n = 0; n < kSeriesTerms; ++n) {
    inverses[n] = 1 / factorial;
    factorial *= static_cast<double>(n + 1);
  }
  return inverses;
}();

std::int64_t nearestWhole(double value) { return static_cast<std::int64_t>(value < 0 ? value - 0.5 : value + 0.5); }

/// Of `quarters` quarter turns plus `rest` radians, which must be within an eighth of a turn.
SinCos sinCosOfReduced(std::int64_t quarters, double rest) {
  const double squared = rest * rest;
  double sin = 0;
  double cos = 0;
  for (std::size_t n = kSeriesTerms; n > 0; n -= 2) {
    sin = kInverseFactorials[n - 1] - squared * sin;
    cos = kInverseFactorials[n - 2] - squared * cos;
  }
  sin *= rest;
  switch (static_cast<std::uint64_t>(quarters) % 4) {
    case 0: return {sin, cos};
    case 1: return {cos, -sin};
    case 2: return {-sin, -cos};
    default: return {-cos, sin};
  }
}

}  // namespace

double naturalLog(double value) {
  int exponent = 0;
  double mantissa = std::frexp(value, &exponent);
  if (mantissa < std::numbers::sqrt2 / 2) {
    mantissa *= 2;
    --exponent;
  }
  // The series of 2 atanh(s).
  const double s = (mantissa - 1) / (mantissa + 1);
  double series = 0;
  for (const double term : {1.0 / 15, 1.0 / 13, 1.0 / 11, 1.0 / 9, 1.0 / 7, 1.0 / 5, 1.0 / 3, 1.0}) {
    series = series * (s * s) + term;
  }
  return 2 * s * series + exponent * std::numbers::ln2;
}

double exponential(double power) {
  const double doublings = std::round(power / std::numbers::ln2);
  const double rest = power - doublings * std::numbers::ln2;
  double series = 1;
  for (const double term : {1.0 / 10, 1.0 / 9, 1.0 / 8, 1.0 / 7, 1.0 / 6, 1.0 / 5, 1.0 / 4, 1.0 / 3, 1.0 / 2, 1.0}) {
    series = 1 + series * (rest * term);
  }
  return std::ldexp(series, static_cast<int>(doublings));
}

SinCos sinCosRadians(double radians) {
  // A quarter turn in three parts. The first two have 25 bits each, so their multiples are exact.
  constexpr double kQuarterHigh = 0x1.921fb5p+0;
  constexpr double kQuarterMiddle = 0x1.110b46p-26;
  constexpr double kQuarterLow = 0x1.1a62633145c07p-54;
  const std::int64_t quarters = nearestWhole(radians * (2 / std::numbers::pi));
  const auto count = static_cast<double>(quarters);
  return sinCosOfReduced(quarters, radians - count * kQuarterHigh - count * kQuarterMiddle - count * kQuarterLow);
}

SinCos sinCosDegrees(double degrees) {
  const std::int64_t quarters = nearestWhole(degrees / 90);
  return sinCosOfReduced(quarters, (degrees - static_cast<double>(quarters) * 90) * (std::numbers::pi / 180));
}

double arcTangent(double y, double x) {
  const double low = std::min(std::fabs(x), std::fabs(y));
  const double high = std::max(std::fabs(x), std::fabs(y));
  if (std::isnan(x) || std::isnan(y)) return x + y;
  // Two halvings of the angle leave a tangent under 0.2, where twelve terms of the series are enough.
  double tangent = high == 0 ? 0 : low == high ? 1 : low / high;
  for (int halving = 0; halving < 2; ++halving) tangent /= 1 + std::sqrt(1 + tangent * tangent);
  double series = 0;
  for (int power = 23; power > 0; power -= 2) series = 1.0 / power - tangent * tangent * series;
  double angle = low == high && high > 0 ? std::numbers::pi / 4 : 4 * tangent * series;
  if (std::fabs(y) > std::fabs(x)) angle = std::numbers::pi / 2 - angle;
  return std::copysign(x < 0 ? std::numbers::pi - angle : angle, y);
}

// fmod is exact, and so the same in every C library.
float reducedYaw(double degrees) {
  if (degrees < 0 || degrees >= 360) degrees = std::fmod(degrees, 360);
  const auto yaw = static_cast<float>(degrees < 0 ? degrees + 360 : degrees);
  return yaw == 360 ? 0 : yaw;
}

float reducedFacing(double degrees) {
  const double within = std::fmod(degrees, 360);
  const auto facing = static_cast<float>(within > 180 ? within - 360 : within < -180 ? within + 360 : within);
  return facing == -180 ? 180 : facing;
}

}  // namespace locosim
