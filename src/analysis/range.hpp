#pragma once

#include <cmath>
#include <limits>

namespace locosim {

/// The values that a condition or a target accepts. Never, being NaN, is in no range.
struct Range {
  double low = -std::numeric_limits<double>::infinity();
  double high = std::numeric_limits<double>::infinity();
  bool excludesLow = false;
  bool excludesHigh = false;

  [[nodiscard]] bool holds(double value) const {
    const double seen = asPrinted(value);
    return (excludesLow ? seen > asPrinted(low) : seen >= asPrinted(low)) &&
           (excludesHigh ? seen < asPrinted(high) : seen <= asPrinted(high));
  }

 private:
  /// Metrics are floats, and one that prints as 7.6 must count as <= 7.6. Counts can be larger than a float holds.
  static double asPrinted(double value) { return value == std::floor(value) ? value : static_cast<float>(value); }
};

}  // namespace locosim
