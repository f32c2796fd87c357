// What a metric should be, and how far from that it is.
#pragma once

#include <optional>

#include "analysis/range.hpp"
#include "analysis/tune/ratio_scale.hpp"
#include "sim/metrics.hpp"

namespace locosim {

struct Target {
  const Metric* metric;
  Range range;
  bool singleValue = false;  ///< The mean across rates should be near `range.low`. Otherwise every rate is in range.
};

/// A metric across the frame rates. All three are never if it is never at any rate.
struct RateSpan {
  double lowest;
  double mean;
  double highest;

  static RateSpan of(std::span<const double> values);
};

/// A target on a RatioScale of its own.
class Gauge {
 public:
  /// `frameSeconds` is the mean length of a frame across the rates.
  Gauge(const Target& target, double frameSeconds);

  /// The changes of position that would bring a reading onto the target. Where none can, `least` exceeds `most`.
  struct Gap {
    double least;
    double most;
  };

  /// Widens the target just enough to take in a reading that misses it.
  void settleFor(const RateSpan& reading);

  [[nodiscard]] bool isMet(const RateSpan& reading) const;
  /// `reading` must not be never.
  [[nodiscard]] Gap gapOf(const RateSpan& reading) const;
  [[nodiscard]] double positionOf(const RateSpan& reading) const { return scale_.positionOf(reading.mean); }
  /// The gap that counts as a miss of 1.
  [[nodiscard]] double slack() const { return slack_; }
  /// 0 on the target, the square of the gap in slacks near it, and huge for never.
  [[nodiscard]] double misfitOf(const RateSpan& reading) const;
  /// How far the reading is from a single value, as a ratio; 0 for a range.
  [[nodiscard]] double offsetOf(const RateSpan& reading) const;

 private:
  [[nodiscard]] double endPositionOf(double end) const;

  Target target_;
  double tolerance_ = 0;  ///< Of a single value, in the metric's unit.
  RatioScale scale_;
  double slack_;
  bool acceptsNever_ = false;
  Gap aim_{};  ///< Positions a little inside a range, so that a search does not come to rest just outside it.
};

}  // namespace locosim
