// Stretches of numbers: the program's limits, what an input accepts, and what a condition asks for.
#pragma once

#include <cmath>
#include <cstdint>
#include <limits>
#include <string>
#include <string_view>

namespace locosim {

// What the program refuses. Within these limits no output holds NaN or infinity.

inline constexpr std::uint64_t kMaxFileBytes = 256ULL << 20U;
inline constexpr unsigned kMaxNesting = 64;
/// Frames in a run, and steps in a trace once its repeats are written out.
inline constexpr std::uint64_t kMaxFrames = 100'000'000;
inline constexpr std::uint64_t kMaxSweepRows = 1'000'000'000;
inline constexpr double kMinFps = 1;
inline constexpr double kMaxFps = 10'000;
/// The size of any number in a preset or a trace, `repeat` and `frames` aside.
inline constexpr double kMaxMagnitude = 1e6;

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
inline constexpr Bounds kTileSizeBounds{0.001, 10'000};

/// `"fps" must be a number from 1 to 10000, but is 0`.
std::string mustBe(std::string_view name, std::string_view expected, std::string_view found);
/// Throws Error, naming `name`, unless the text is a number within the bounds.
double numberWithin(std::string_view name, std::string_view text, const Bounds& bounds);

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

// Conditions on a named value, as --where and --target take them.

struct Condition {
  std::string name;
  Range range;
  bool singleValue = false;  ///< Written NAME=value, as against NAME=value:value.
};

/// NAME=value, NAME=low:high with either end open, or NAME with <, <=, > or >= and a value. Throws Error.
Condition parseCondition(std::string_view text);

}  // namespace locosim
