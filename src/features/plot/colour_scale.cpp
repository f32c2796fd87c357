#include "features/plot/colour_scale.hpp"

#include <algorithm>
#include <cmath>

#include "base/maths.hpp"
#include "picture/scale.hpp"
#include "sim/measure/metrics.hpp"

namespace locosim::plotting {

ColourScale::ColourScale(std::vector<double> values) {
  constexpr std::size_t kFewValues = 8;
  constexpr int kLogSteps = 48;
  std::sort(values.begin(), values.end());
  // Float rounding must not use up colours, and no scale can part values that are alike.
  std::vector<double> distinct;
  for (const double value : values) {
    if (distinct.empty() || movedNoticeably(distinct.back(), value)) distinct.push_back(value);
  }
  knots_ = {values.empty() ? 0 : values.front()};
  if (distinct.size() < 2) return;
  distinct.back() = values.back();
  knots_.push_back(values.back());
  if (distinct.size() < kFewValues || !crowds(distinct, 0.2)) return;
  if (values.front() > 0) {
    kind_ = "log scale";
    const double span = naturalLog(values.back()) - naturalLog(values.front());
    for (int step = 1; step < kLogSteps; ++step)
      knots_.insert(knots_.end() - 1, values.front() * exponential(span * step / kLogSteps));
    if (!crowds(distinct, 0.12)) return;
  }
  kind_ = "by rank";
  knots_ = distinct;
}

/// Whether over half of them fall in that share of the colours.
bool ColourScale::crowds(const std::vector<double>& sorted, double share) const {
  const std::size_t half = sorted.size() / 2;
  for (std::size_t i = 0; i + half < sorted.size(); ++i) {
    if (fractionOf(sorted[i + half]) - fractionOf(sorted[i]) < share) return true;
  }
  return false;
}

double ColourScale::fractionOf(double value) const {
  if (knots_.size() == 1) return 0.5;
  const auto above = std::upper_bound(knots_.begin() + 1, knots_.end() - 1, value);
  const double along = std::clamp((value - above[-1]) / (*above - above[-1]), 0.0, 1.0);
  return (static_cast<double>(above - knots_.begin() - 1) + along) / static_cast<double>(knots_.size() - 1);
}

double ColourScale::valueAt(double fraction) const {
  const double place = fraction * static_cast<double>(knots_.size() - 1);
  const auto below = static_cast<std::size_t>(place);
  return knots_[below] + (place - static_cast<double>(below)) * (knots_[below + 1] - knots_[below]);
}

std::vector<double> ColourScale::levels(bool whole) const {
  constexpr double kLeeway = 0.06;
  std::vector<double> levels;
  if (knots_.size() == 1) return levels;
  const double evenStep = std::max(roundStep((high() - low()) / 7), whole ? 1.0 : 0.0);
  if (kind_.empty()) {
    for (int i = 1; i <= 7; ++i) levels.push_back((std::floor(low() / evenStep) + i) * evenStep);
  } else {
    for (const double fraction : {0.2, 0.4, 0.6, 0.8}) {
      const double step =
          std::max(roundStep((valueAt(fraction + kLeeway) - valueAt(fraction - kLeeway)) / 2.5), whole ? 1.0 : 0.0);
      levels.push_back(std::round(valueAt(fraction) / step) * step);
    }
  }
  // Each needs room for its label beside the others.
  std::vector<double> kept;
  for (const double level : levels) {
    const double fraction = fractionOf(level);
    if (fraction > (kept.empty() ? 0 : fractionOf(kept.back())) + 0.07 && fraction < 0.93) kept.push_back(level);
  }
  return kept;
}

}  // namespace locosim::plotting
