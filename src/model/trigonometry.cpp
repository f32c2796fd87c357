#include "model/trigonometry.hpp"

#include <cstdint>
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
