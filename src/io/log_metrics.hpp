// The trace metrics of what a game logged, with no simulation.
#pragma once

#include "io/frame_log.hpp"
#include "sim/metrics.hpp"

namespace locosim {

/// The columns that would give this metric, or nothing if the log has enough.
std::optional<std::string_view> columnsLacking(const FrameLog& log, const Metric& metric);
/// Throws Error unless the log can give some metric.
void requireResults(const FrameLog& log);

/// Positions count from where the first frame began. Velocity and position each follow from the other where only one is
/// logged. A metric that the log cannot give is kNever.
std::vector<double> measureLog(const FrameLog& log, const Metrics& metrics);

}  // namespace locosim
