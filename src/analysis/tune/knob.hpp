// A stat that a search may change.
#pragma once

#include <optional>
#include <vector>

#include "analysis/tune/ratio_scale.hpp"
#include "model/stats.hpp"

namespace locosim {

struct FreeStat {
  StatId stat;
  std::optional<float> low = {};
  std::optional<float> high = {};
};

class Knob {
 public:
  /// An end that `free` leaves open is 0, or 100 times the larger of the stat's value and its default.
  Knob(const FreeStat& free, const Stats& base);

  [[nodiscard]] StatId stat() const { return stat_; }
  /// The value in the preset, or the nearest that is allowed.
  [[nodiscard]] float home() const { return home_; }

  /// A step of 0.1 is about 10% of an amount.
  [[nodiscard]] double positionOf(float value) const;
  /// Always an allowed value.
  [[nodiscard]] float valueAt(double position) const;
  [[nodiscard]] float moved(float value, double step) const { return valueAt(positionOf(value) + step); }
  /// The size of the change from home, with a little extra for each digit that a designer would rather not type.
  [[nodiscard]] double costOf(float value) const;
  /// The allowed values just below and above with at most this many significant digits. 2.5 digits end in 0 or 5.
  [[nodiscard]] std::vector<float> roundingsOf(float value, double digits) const;

 private:
  StatId stat_;
  bool stepwise_;
  float low_;
  float high_;
  float home_;
  RatioScale scale_;
  double homePosition_;
};

/// The step at which a search reads a slope: wide enough to span a few stairs of a metric that is counted in frames.
inline constexpr double kProbeStep = 0.15;

}  // namespace locosim
