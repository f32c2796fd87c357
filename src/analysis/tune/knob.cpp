#include "analysis/tune/knob.hpp"

#include <algorithm>

#include "base/limits.hpp"

namespace locosim {
namespace {

float widestValue(StatId stat, const Stats& base) {
  constexpr float kReach = 100;
  switch (stat->kind) {
    case StatKind::flag: return 1;
    case StatKind::choice: return static_cast<float>(stat->choices.size() - 1);
    case StatKind::fraction: return 0.9F * std::min(1.0F, base["deadZoneMax"]);
    default: break;
  }
  const float size = std::max(std::abs(base[stat]), std::abs(stat->defaultValue));
  return std::min(kReach * size, static_cast<float>(kMaxMagnitude));
}

/// The multiples of the last digit's unit on either side of a value. Both are the value if it has no further digit.
std::array<float, 2> neighboursOf(float value, double digits) {
  const double size = std::abs(value);
  if (size < 1e-9) return {0, 0};
  // The unit is `step / perOne`, in whole numbers, so that tenths stay tenths.
  double step = 1;
  double perOne = 1;
  double lead = 1;
  for (int digit = 1; digit < static_cast<int>(digits); ++digit) lead *= 10;
  while (size * perOne < lead) perOne *= 10;
  while (size >= step * lead * 10) step *= 10;
  if (digits != std::floor(digits)) step /= 2;
  const double units = value * perOne / step;
  if (static_cast<float>(std::round(units) * step / perOne) == value) return {value, value};
  return {static_cast<float>(std::floor(units) * step / perOne), static_cast<float>(std::ceil(units) * step / perOne)};
}

}  // namespace

Knob::Knob(const FreeStat& free, const Stats& base) : stat_(free.stat), stepwise_(!isContinuous(stat_)) {
  const bool mayBeNegative = stat_->kind == StatKind::signedAmount;
  const float widest = std::max(widestValue(stat_, base), base[stat_]);
  const float lowest = stat_ == StatId("deadZoneMax") ? std::nextafter(base["deadZone"], widest) : 0;
  low_ = free.low.value_or(std::min({mayBeNegative ? -widest : lowest, base[stat_], free.high.value_or(widest)}));
  high_ = free.high.value_or(std::max(widest, low_));
  home_ = std::clamp(base[stat_], low_, high_);
  const double size = std::abs(home_ != 0 ? home_ : stat_->defaultValue);
  scale_.nearZero = mayBeNegative ? size : size / 20;
  homePosition_ = positionOf(home_);
}

double Knob::positionOf(float value) const { return stepwise_ ? value * kProbeStep : scale_.positionOf(value); }

float Knob::valueAt(double position) const {
  constexpr double kFarthest = 100;
  if (position == homePosition_) return home_;
  position = std::clamp(position, -kFarthest, kFarthest);
  const double value = stepwise_ ? std::round(position / kProbeStep) : scale_.valueAt(position);
  return static_cast<float>(std::clamp<double>(value, low_, high_)) + 0.0F;
}

double Knob::costOf(float value) const {
  constexpr double kPerHalfDigit = 0.025;
  if (value == home_) return 0;
  double cost = std::abs(positionOf(value) - homePosition_);
  for (const double digits : {2.0, 2.5, 3.0, 3.5, 4.0}) {
    if (neighboursOf(value, digits)[0] == value) return cost;
    cost += kPerHalfDigit;
  }
  return cost + 4 * kPerHalfDigit;
}

std::vector<float> Knob::roundingsOf(float value, double digits) const {
  if (stepwise_) return {value};
  const std::array<float, 2> near = neighboursOf(value, digits);
  if (near[0] == near[1]) return {std::clamp(value, low_, high_)};
  return {std::clamp(near[0], low_, high_) + 0.0F, std::clamp(near[1], low_, high_) + 0.0F};
}

}  // namespace locosim
