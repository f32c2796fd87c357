// Logarithms and trigonometry that give the same bits on every machine, which the C library's do not.
#pragma once

#include <span>
#include <vector>

#include "base/lanes.hpp"

namespace locosim {

/// Within 1e-12. `value` must be above 0.
double naturalLog(double value);
/// Within one part in 10^12, for a `power` up to 700 in size.
double exponential(double power);

struct SinCos {
  double sin;
  double cos;
};

/// Good to a few units in the last place of a double, for angles up to 10^8 in size.
SinCos sinCosRadians(double radians);
/// The same, and exact at multiples of 90.
SinCos sinCosDegrees(double degrees);

/// As the C library's atan2, and good to a few units in the last place.
double arcTangent(double y, double x);

/// In [0, 360) once rounded.
float reducedYaw(double degrees);
/// In (-180, 180] once rounded.
float reducedFacing(double degrees);

/// Degrees clockwise from +z, in (-180, 180], within 0.00003 and exact at multiples of 45. (x, z) must not be zero.
template <class Real>
Real headingOf(const Real& x, const Real& z) {
  constexpr float kTanOfSixteenthTurn = 0.41421357F;
  constexpr float kDegreesPerRadian = 57.29578F;
  const Real across = magnitude(x);
  const Real ahead = magnitude(z);
  const Real low = smaller(across, ahead);
  const Real high = larger(across, ahead);
  // Measured from the nearer of the axis and the diagonal, the tangent is small enough for the arctangent's series.
  const auto nearDiagonal = low > high * kTanOfSixteenthTurn;
  const Real tangent = select(nearDiagonal, low - high, low) / select(nearDiagonal, low + high, high);
  const Real squared = tangent * tangent;
  Real series = squared * (-1.0F / 15) + 1.0F / 13;
  series = (series * squared - 1.0F / 11) * squared + 1.0F / 9;
  series = (series * squared - 1.0F / 7) * squared + 1.0F / 5;
  series = (series * squared - 1.0F / 3) * squared + 1.0F;
  Real degrees = series * tangent * kDegreesPerRadian;
  degrees = select(nearDiagonal, degrees + 45.0F, degrees);
  degrees = select(across > ahead, 90.0F - degrees, degrees);
  degrees = select(z < 0.0F, 180.0F - degrees, degrees);
  return select(x < 0.0F, select(degrees < 180.0F, -degrees, degrees), degrees);
}

/// The x for which `matrix` x = `right`. The matrix must be symmetric, with no negative eigenvalue.
std::vector<double> solveSymmetric(std::span<const double> matrix, std::span<const double> right);

}  // namespace locosim
