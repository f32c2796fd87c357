// Metrics as CSV and JSON.
#pragma once

#include <string>

#include "io/json/writer.hpp"
#include "sim/metrics.hpp"

namespace locosim {

/// Empty for never.
std::string metricText(const Metric& metric, double value, std::optional<int> decimals = {});
/// null for never.
std::string metricJson(const Metric& metric, double value, std::optional<int> decimals = {});
/// Adds each name and value to the object that is open.
void writeMetrics(JsonWriter& json, const Metrics& metrics, std::span<const double> values,
                  std::optional<int> decimals = {});

/// Names, among which "trace", "feel" and "all" stand for several. Throws Error.
Metrics metricsNamed(const std::vector<std::string>& names);

}  // namespace locosim
