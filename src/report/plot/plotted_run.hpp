// A run to be drawn, whether simulated or read from a file.
#pragma once

#include <algorithm>

#include "analysis/outline/run_outline.hpp"
#include "io/columns.hpp"

namespace locosim {

struct PlottedRun {
  std::string name;
  RunOutline outline;
  Columns columns;  ///< Those that its frames hold. A file may lack some.
  std::optional<Stats> stats = {};
  std::optional<double> fps = {};  ///< Of a simulated run, unless its trace has uneven frames.
  bool simulated = false;          ///< All such runs of a picture played the same trace.
  bool hasReasons = false;
  std::vector<std::string> caveats = {};

  [[nodiscard]] bool has(std::string_view column) const {
    return std::any_of(columns.begin(), columns.end(), [&](const Column* one) { return one->name == column; });
  }
};

using PlottedRuns = std::vector<PlottedRun>;

/// Dashes would hide the spikes in lines as dense as those of a long run.
inline bool drawnDashed(const PlottedRuns& runs) {
  return std::all_of(runs.begin(), runs.end(), [](const PlottedRun& run) { return run.outline.frameCount <= 8000; });
}

/// Thinner, if the run has several frames to a pixel.
inline std::string weighted(const std::string& lineStyle, const RunOutline& run) {
  return run.frameCount > 1500 ? lineStyle + " dense" : lineStyle;
}

inline std::string stateStyle(State state) { return "in-" + std::string(nameOf(state)); }

}  // namespace locosim
