#pragma once

#include <cmath>

#include "base/logarithm.hpp"

namespace locosim {

/// A scale on which equal steps are equal ratios, except near zero, which it crosses evenly. Most metrics are close to
/// a product of powers of the stats, and so close to a straight line when both are on such a scale.
struct RatioScale {
  double nearZero = 1;

  [[nodiscard]] double positionOf(double value) const {
    return std::copysign(naturalLog(1 + std::abs(value) / nearZero), value);
  }
  [[nodiscard]] double valueAt(double position) const {
    return std::copysign(nearZero * (exponential(std::abs(position)) - 1), position);
  }
};

}  // namespace locosim
