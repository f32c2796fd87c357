#include "io/metric_text.hpp"

#include <algorithm>

#include "base/numbers.hpp"
#include "base/words.hpp"

namespace locosim {

std::string metricText(const Metric& metric, double value, std::optional<int> decimals) {
  if (isNever(value)) return {};
  if (metric.kind == MetricKind::count) return doubleText(value);
  return decimals ? fixedText(value, *decimals) : floatText(static_cast<float>(value));
}

std::string metricJson(const Metric& metric, double value, std::optional<int> decimals) {
  return isNever(value) ? "null" : metricText(metric, value, decimals);
}

void writeMetrics(JsonWriter& json, const Metrics& metrics, std::span<const double> values,
                  std::optional<int> decimals) {
  for (std::size_t i = 0; i < metrics.size(); ++i) {
    json.key(metrics[i]->name).raw(metricJson(*metrics[i], values[i], decimals));
  }
}

Metrics metricsNamed(const std::vector<std::string>& names) {
  Metrics metrics;
  const auto add = [&](const Metrics& more) {
    for (const Metric* metric : more) {
      if (std::count(metrics.begin(), metrics.end(), metric) == 0) metrics.push_back(metric);
    }
  };
  for (const std::string& name : names) {
    if (sameName(name, "all")) {
      for (const Metric& metric : metricTable()) add({&metric});
    } else if (sameName(name, "trace")) {
      add(traceMetrics());
    } else {
      add(sameName(name, "feel") ? feelMetrics() : Metrics{&metricNamed(name)});
    }
  }
  return metrics;
}

}  // namespace locosim
