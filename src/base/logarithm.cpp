#include "base/logarithm.hpp"

#include <cmath>
#include <initializer_list>
#include <numbers>

namespace locosim {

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

}  // namespace locosim
