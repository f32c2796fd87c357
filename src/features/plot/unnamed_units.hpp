// A CSV file does not say whether its lengths are metres or tiles, so a plot of one calls them "units".
#pragma once

#include "sim/measure/metrics.hpp"

namespace locosim::plotting {

inline std::string_view unnamedUnit(std::string_view unit) {
  return unit == "m" ? "units" : unit == "m/s" ? "units/s" : unit == "m/m" ? "units/unit" : unit;
}

inline Metric asPlotted(Metric metric, bool namesUnit) {
  if (!namesUnit) metric.unit = unnamedUnit(metric.unit);
  return metric;
}

}  // namespace locosim::plotting
