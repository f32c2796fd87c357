#pragma once

#include <string>
#include <string_view>

#include "base/limits.hpp"

namespace locosim {

/// The numbers that a key, a flag or a column accepts.
struct Bounds {
  double low = -kMaxMagnitude;
  double high = kMaxMagnitude;
  bool whole = false;
  bool excludesLow = false;
  bool excludesHigh = false;

  [[nodiscard]] bool contain(double value) const;
  /// Such as "a whole number from 1 to 10000".
  [[nodiscard]] std::string described() const;
};

inline constexpr Bounds kAnyNumber{};
inline constexpr Bounds kNotNegative{.low = 0};
inline constexpr Bounds kPositive{.low = 0, .excludesLow = true};
inline constexpr Bounds kFpsBounds{kMinFps, kMaxFps};

/// `"fps" must be a number from 1 to 10000, but is 0`.
std::string mustBe(std::string_view name, std::string_view expected, std::string_view found);
/// Throws Error, naming `name`, unless the text is a number within the bounds.
double numberWithin(std::string_view name, std::string_view text, const Bounds& bounds);

}  // namespace locosim
