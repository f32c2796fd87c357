#include "controllers/script/arithmetic.hpp"

#include <algorithm>
#include <limits>
#include <numbers>

namespace locosim::script {
namespace {

constexpr double kNotANumber = std::numeric_limits<double>::quiet_NaN();

/// Far beyond any angle that a game has, the answer is only kept finite.
SinCos sinCosOf(double radians) {
  if (!std::isfinite(radians)) return {kNotANumber, kNotANumber};
  return sinCosRadians(std::fabs(radians) < 1e8 ? radians : std::fmod(radians, 2 * std::numbers::pi));
}

}  // namespace

double logarithmOf(double value) {
  if (value > 0) return std::isinf(value) ? value : naturalLog(value);
  return value == 0 ? -std::numeric_limits<double>::infinity() : kNotANumber;
}

double sine(double x) { return sinCosOf(x).sin; }
double cosine(double x) { return sinCosOf(x).cos; }
double tangent(double x) { return sine(x) / cosine(x); }
double arcSine(double x) { return arcTangent(x, std::sqrt((1 - x) * (1 + x))); }
double arcCosine(double x) { return arcTangent(std::sqrt((1 - x) * (1 + x)), x); }
double powerOfE(double x) { return std::isnan(x) ? x : exponential(std::clamp(x, -800.0, 800.0)); }

double raised(double base, double exponent) {
  constexpr double kMostSquared = 1024;
  const bool isWhole = exponent == std::floor(exponent);
  if (isWhole && std::fabs(exponent) <= kMostSquared) {
    double product = 1;
    for (auto left = static_cast<unsigned>(std::fabs(exponent)); left > 0; left /= 2, base *= base) {
      if (left % 2 == 1) product *= base;
    }
    return exponent < 0 ? 1 / product : product;
  }
  if (exponent == 0.5) return std::sqrt(base);
  if (base < 0 && !isWhole) return kNotANumber;
  const double size = std::fabs(base) == 1 ? 1 : powerOfE(exponent * logarithmOf(std::fabs(base)));
  const double whole = std::round(size);
  const bool isNegative = base < 0 && std::fabs(std::fmod(exponent, 2)) == 1;
  return (isNegative ? -1 : 1) * (std::fabs(size - whole) < size * 1e-12 ? whole : size);
}

Rotation<float> turnOf(float degrees) {
  if (!std::isfinite(degrees)) return {static_cast<float>(kNotANumber), static_cast<float>(kNotANumber)};
  return rotationBy(std::fabs(degrees) < 1e8F ? degrees : std::fmod(degrees, 360.0F));
}

}  // namespace locosim::script
