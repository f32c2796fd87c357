// From values to pixels, with ticks at round numbers.
#pragma once

#include <limits>
#include <string>
#include <vector>

namespace locosim {

/// The least and the greatest of some values. NaN is passed over.
struct Interval {
  double low = std::numeric_limits<double>::infinity();
  double high = -std::numeric_limits<double>::infinity();

  void include(double value) {
    if (value < low) low = value;
    if (value > high) high = value;
  }
  [[nodiscard]] bool empty() const { return low > high; }
  [[nodiscard]] double size() const { return high - low; }
  /// At least this large, and large enough for its ticks to read differently. One that begins at 0 grows upward.
  [[nodiscard]] Interval atLeast(double least) const;
};

struct AxisTick {
  double at;  ///< In pixels.
  std::string label;
};
using AxisTicks = std::vector<AxisTick>;

/// The least of 1, 2 or 5 times a power of ten that is no less than `least`, which must be above 0.
double roundStep(double least);

struct AxisScale {
  Interval values;  ///< Its size must be above 0.
  double from;      ///< The pixel of the lowest value.
  double to;
  double step = 0;  ///< Between ticks; 0 for as many as there is room for.

  /// With both ends moved out to ticks, which are at least `spacing` pixels apart.
  static AxisScale rounded(Interval values, double from, double to, double spacing);

  [[nodiscard]] double at(double value) const { return from + (value - values.low) / values.size() * (to - from); }
  /// For an axis of either direction: no two labels touch.
  [[nodiscard]] AxisTicks ticks() const;
};

}  // namespace locosim
