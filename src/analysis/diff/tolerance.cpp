#include "analysis/diff/tolerance.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/compose.hpp"
#include "base/numbers.hpp"

namespace locosim {

double gapBetween(Scale scale, double a, double b) {
  if (scale == Scale::label) return a == b ? 0 : 1;
  const double gap = std::abs(a - b);
  if (scale != Scale::angle || gap <= 180) return gap;
  const double turn = std::fmod(gap, 360);
  return std::min(turn, 360 - turn);
}

double writtenGap(Scale scale, double a, double b) {
  const auto written = [&](double value) {
    return scale == Scale::time ? value : asWritten(static_cast<float>(value));
  };
  const double gap = gapBetween(scale, written(a), written(b));
  // Subtracting leaves noise in the last digits of a double. A time is written to the microsecond.
  constexpr double kMicrosecond = 1e-6;
  const bool inMicroseconds = scale == Scale::time && gap > kMicrosecond / 2;
  return parseNumber(inMicroseconds ? secondsText(gap) : compose("{:.7g}", gap)).value_or(gap);
}

bool withinTolerance(Scale scale, const Tolerance& tolerance, double a, double b) {
  const double gap = gapBetween(scale, a, b);
  if (gap == 0 || scale == Scale::label) return gap == 0;
  const double size = std::max(std::abs(a), std::abs(b));
  const double allowed = std::max(tolerance.absolute, tolerance.relative * (scale == Scale::angle ? 180 : size));
  const bool borderline = allowed > 0 && std::abs(gap - allowed) <= size * std::numeric_limits<float>::epsilon();
  return (borderline ? writtenGap(scale, a, b) : gap) <= allowed;
}

}  // namespace locosim
