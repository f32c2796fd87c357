// Metrics as people read them.
#pragma once

#include <string>

#include "sim/metrics.hpp"

namespace locosim {

/// Such as "0.5933 m" or "never".
std::string metricWords(const Metric& metric, double value);
/// Such as "+12.5%"; empty if nothing changed, and "changed" where a ratio means nothing.
std::string changeWords(double before, double after);
/// Such as "15.2%" for 0.152.
std::string percentWords(double fraction);

}  // namespace locosim
