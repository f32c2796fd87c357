// How far apart two cells are, and whether that is too far.
#pragma once

namespace locosim {

enum class Scale {
  label,   ///< A word, a flag or a count, which is either the same or not.
  amount,  ///< A float.
  time,    ///< A double.
  angle,   ///< A float in degrees, compared round the circle.
};

/// A gap passes if it is within either.
struct Tolerance {
  double absolute = 0;
  double relative = 0;  ///< Of the larger value, or of half a turn.
};

/// Labels that differ are 1 apart.
double gapBetween(Scale scale, double a, double b);
/// The same for the values as they are written: 0.123 and 0.124 are 0.001 apart, though their floats are not.
double writtenGap(Scale scale, double a, double b);
bool withinTolerance(Scale scale, const Tolerance& tolerance, double a, double b);

}  // namespace locosim
