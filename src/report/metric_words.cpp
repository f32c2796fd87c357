#include "report/metric_words.hpp"

#include "analysis/sensitivity.hpp"
#include "base/compose.hpp"
#include "base/numbers.hpp"

namespace locosim {

std::string metricWords(const Metric& metric, double value) {
  if (isNever(value)) return "never";
  return metric.unit.empty() ? roundedText(value) : compose("{} {}", roundedText(value), metric.unit);
}

std::string changeWords(double before, double after) {
  if (!movedNoticeably(before, after)) return {};
  if (isNever(before) || isNever(after) || before == 0) return "changed";
  return (after > before ? "+" : "") + percentWords((after - before) / std::abs(before));
}

std::string percentWords(double fraction) {
  return (std::abs(fraction) < 0.001 ? roundedText(100 * fraction, 1) : fixedText(100 * fraction, 1)) + '%';
}

}  // namespace locosim
