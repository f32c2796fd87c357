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
  // Float rounding must not use up colours. No scale can part cells that are alike, so a plateau counts only in part.
  const std::size_t mostAlike = std::max<std::size_t>(values.size() / 4, 1);
  std::vector<double> counted;
  std::vector<Knot> ranks;
  for (auto first = values.begin(); first != values.end();) {
    const auto end = std::find_if(first, values.end(), [&](double value) { return movedNoticeably(*first, value); });
    const std::size_t count = std::min(static_cast<std::size_t>(end - first), mostAlike);
    ranks.push_back({*first, static_cast<double>(2 * counted.size() + count)});
    counted.insert(counted.end(), count, *first);
    first = end;
  }
  knots_ = {{values.empty() ? 0 : values.front(), 0}};
  if (ranks.size() < 2) return;
  knots_.push_back({values.back(), 1});
  if (ranks.size() < kFewValues || !crowds(counted, 0.2)) return;
  if (values.front() > 0) {
    kind_ = "log scale";
    const double span = naturalLog(values.back()) - naturalLog(values.front());
    for (int step = 1; step < kLogSteps; ++step) {
      const double fraction = static_cast<double>(step) / kLogSteps;
      knots_.insert(knots_.end() - 1, {values.front() * exponential(span * fraction), fraction});
    }
    if (!crowds(counted, 0.15)) return;
  }
  kind_ = "by rank";
  knots_ = ranks;
  knots_.back().value = values.back();
  for (Knot& knot : knots_)
    knot.fraction = (knot.fraction - ranks.front().fraction) / (ranks.back().fraction - ranks.front().fraction);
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
  const auto above = std::ranges::upper_bound(knots_.begin() + 1, knots_.end() - 1, value, {}, &Knot::value);
  const Knot& below = above[-1];
  const double along = std::clamp((value - below.value) / (above->value - below.value), 0.0, 1.0);
  return along == 1 ? above->fraction : below.fraction + along * (above->fraction - below.fraction);
}

std::vector<double> ColourScale::levels(bool whole) const {
  constexpr std::size_t kEnough = 3;
  std::vector<double> levels;
  if (knots_.size() == 1) return levels;
  if (low() < 1 && high() > 1) levels.push_back(1);
  // The roundest are offered first, and each needs room for its label beside those before it.
  const auto offer = [&](double level) {
    const double fraction = fractionOf(level);
    const auto isNear = [&](double other) { return std::abs(fractionOf(other) - fraction) < 0.1; };
    const bool fits = fraction > kLabelRoom && fraction < 1 - kLabelRoom && std::ranges::none_of(levels, isNear);
    if (fits && (!whole || level == std::round(level))) levels.push_back(level);
  };
  if (!kind_.empty()) {
    offer(0);
    for (const double factor : {1, 5, 2, -1, -5, -2}) {
      for (std::int64_t millionths = 1; millionths <= 1'000'000'000'000'000; millionths *= 10)
        offer(factor * static_cast<double>(millionths) / 1e6);
    }
  }
  // Even steps suit a linear scale, and any other where its values lie between two of those.
  double step = std::max(roundStep((high() - low()) / 7), whole ? 1.0 : 0.0);
  for (int pass = 0; pass < 8 && (levels.size() < kEnough || (pass == 0 && kind_.empty())); ++pass) {
    for (std::int64_t count = std::llround(low() / step); static_cast<double>(count) * step < high(); ++count)
      offer(static_cast<double>(count) * step);
    step = roundStep(step / 2.6);
  }
  std::ranges::sort(levels);
  return levels;
}

}  // namespace locosim::plotting
