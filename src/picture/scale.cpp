#include "picture/scale.hpp"

#include <algorithm>
#include <cmath>

#include "base/format.hpp"
#include "picture/svg.hpp"

namespace locosim {
namespace {

/// In steps: a value this near a tick is on it, whatever float rounding made of it.
constexpr double kNearTick = 1e-4;

/// Ten digits hide the rounding in a multiple of a step. Very large and very small numbers get an exponent.
std::string tickLabel(double value, double step) {
  if (value == 0) return "0";
  const std::string digits =
      step >= 1e6 ? fmt::format("{:g}", std::abs(value)) : fmt::format("{:.10g}", std::abs(value));
  return value < 0 ? "−" + digits : digits;
}

AxisTicks ticksEvery(const AxisScale& scale, double step) {
  AxisTicks ticks;
  const std::int64_t last = std::llround(std::floor(scale.values.high / step + kNearTick));
  for (std::int64_t index = std::llround(std::ceil(scale.values.low / step - kNearTick)); index <= last; ++index) {
    const double value = static_cast<double>(index) * step;
    ticks.push_back({scale.at(value), tickLabel(value, step)});
  }
  return ticks;
}

}  // namespace

Interval Interval::atLeast(double least) const {
  if (empty()) return {0, 1};
  const double largest = std::max(std::abs(low), std::abs(high));
  if (size() == 0 && least == 0) least = largest > 0 ? largest / 2 : 1;
  least = std::max({least, largest * 1e-6, 1e-9});
  if (size() >= least) return *this;
  if (low == 0) return {0, least};
  const double middle = (low + high) / 2;
  return {middle - least / 2, middle + least / 2};
}

double roundStep(double least) {
  double power = 1;
  while (power > least) power /= 10;
  while (power * 10 <= least) power *= 10;
  for (const double factor : {1.0, 2.0, 5.0}) {
    if (power * factor >= least * (1 - kNearTick)) return power * factor;
  }
  return power * 10;
}

AxisScale AxisScale::rounded(Interval values, double from, double to, double spacing) {
  const double mostSteps = std::max(std::abs(to - from) / spacing, 2.0);
  for (double step = roundStep(values.size() / mostSteps);; step = roundStep(step * 1.5)) {
    const double first = std::floor(values.low / step + kNearTick);
    const double last = std::ceil(values.high / step - kNearTick);
    if (last - first <= mostSteps) return {{first * step, last * step}, from, to, step};
  }
}

AxisTicks AxisScale::ticks() const {
  if (step > 0) return ticksEvery(*this, step);
  constexpr double kLeastSpacing = 40;
  constexpr double kLabelGap = 14;
  const double perPixel = values.size() / std::abs(to - from);
  for (double tried = roundStep(kLeastSpacing * perPixel);; tried = roundStep(tried * 1.5)) {
    AxisTicks ticks = ticksEvery(*this, tried);
    const auto fits = [&](const AxisTick& tick) {
      return textWidth(tick.label, kSmallType) + kLabelGap <= tried / perPixel;
    };
    if (std::ranges::all_of(ticks, fits)) return ticks;
  }
}

}  // namespace locosim
