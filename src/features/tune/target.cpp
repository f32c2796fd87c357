#include "features/tune/problem.hpp"

#include <algorithm>
#include <numeric>

namespace locosim::tuning {
namespace {

/// Times are printed to the microsecond and held as floats, so one frame can seem a little more.
constexpr double kRounding = 1e-5;
constexpr double kMarginInsideRange = 0.003;
/// Beyond this the loss grows in a straight line, so that a hopeless target does not drag the others off theirs.
constexpr double kFewSlacks = 3;
/// As a position: further off than any value can be.
constexpr double kGapOfNever = 100;

}  // namespace

Metrics metricsOf(const std::vector<Target>& targets) {
  Metrics metrics;
  for (const Target& target : targets) metrics.push_back(target.metric);
  return metrics;
}

Metrics wholeFeel() {
  Metrics metrics = topSpeeds();
  for (const char* name : {"jump_height", "jump_time", "stop_distance"}) metrics.push_back(&metricNamed(name));
  for (const Metric* metric : feelMetrics()) {
    if (std::ranges::count(metrics, metric) == 0) metrics.push_back(metric);
  }
  return metrics;
}

RateSpan RateSpan::of(std::span<const double> values) {
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
  if (isNever(values[0])) return {values[0], values[0], values[0]};
  if (isNever(mean)) return {kNever, kNever, kNever};
  const auto [lowest, highest] = std::minmax_element(values.begin(), values.end());
  return {*lowest, mean, *highest};
}

Gauge::Gauge(const Target& target, double frameSeconds) : target_(target), slack_(kRelativeTolerance) {
  const Range& range = target.range;
  const double size = std::abs(std::isfinite(range.high) ? range.high : range.low);
  const bool mayCrossZero = target.metric->needsTrace() || size == 0;
  scale_.nearZero = mayCrossZero ? std::max(size / 2, 0.5) : std::max(size / 50, kRounding);
  aim_ = {endPositionOf(range.low), endPositionOf(range.high)};
  if (target.singleValue) {
    const bool isTime = target.metric->unit == "s" && target.role != Role::held;
    tolerance_ =
        target.tolerance.value_or(std::max(kRelativeTolerance * size, (isTime ? frameSeconds : 0) + kRounding));
    valuePosition_ = aim_.least;
    if (!target.mayFallShort) aim_.least = aim_.most = scale_.positionOf(range.low + tolerance_ / 2);
    slack_ = std::max(scale_.positionOf(size + tolerance_) - scale_.positionOf(size), kRelativeTolerance / 2);
  } else {
    const double margin = std::min(kMarginInsideRange, (aim_.most - aim_.least) / 2);
    aim_ = {aim_.least + margin, aim_.most - margin};
  }
}

void Gauge::settleFor(const RateSpan& reading) {
  Range wider;
  if (!isNever(reading.mean)) {
    wider.low = std::min(target_.range.low, reading.lowest - kRelativeTolerance * std::abs(reading.lowest));
    wider.high = std::max(target_.range.high, reading.highest + kRelativeTolerance * std::abs(reading.highest));
  }
  target_ = {target_.metric, wider};
  aim_ = {endPositionOf(wider.low), endPositionOf(wider.high)};
  acceptsNever_ = isNever(reading.mean);
}

double Gauge::endPositionOf(double end) const { return std::isfinite(end) ? scale_.positionOf(end) : end; }

bool Gauge::isMet(const RateSpan& reading) const {
  if (acceptsNever_) return true;
  if (target_.singleValue) {
    return std::abs(reading.mean - target_.range.low) <= tolerance_ &&
           (target_.mayFallShort || !target_.isAbove(reading.mean));
  }
  return target_.range.holds(asCompared(reading.lowest)) && target_.range.holds(asCompared(reading.highest));
}

Gauge::Gap Gauge::gapOf(const RateSpan& reading) const {
  if (target_.singleValue || reading.lowest == reading.highest) {
    const double position = positionOf(reading);
    return {aim_.least - position, aim_.most - position};
  }
  return {aim_.least - scale_.positionOf(reading.lowest), aim_.most - scale_.positionOf(reading.highest)};
}

double Gauge::lossOf(const RateSpan& reading) const {
  if (acceptsNever_ || (isUnlimited(reading.mean) && isMet(reading))) return 0;
  const Gap gap = isNever(reading.mean) ? Gap{kGapOfNever, kGapOfNever} : gapOf(reading);
  const double under = std::max(gap.least, 0.0) / slack_;
  const double over = std::min(gap.most, 0.0) / slack_;
  const double squared = under * under + over * over;
  return squared <= kFewSlacks * kFewSlacks ? squared : kFewSlacks * (2 * std::sqrt(squared) - kFewSlacks);
}

double Gauge::offsetOf(const RateSpan& reading) const {
  return target_.singleValue && !isNever(reading.mean) ? std::abs(positionOf(reading) - valuePosition_) : 0;
}

}  // namespace locosim::tuning
