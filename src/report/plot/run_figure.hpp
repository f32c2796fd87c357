// The figure of one run, or of several laid over each other.
#pragma once

#include "report/plot/path_map.hpp"
#include "report/plot/time_panels.hpp"

namespace locosim {

struct RunFigure {
  std::string svg;
  TimePanels panels;
  std::optional<PathMap> map;
};

/// There are from 1 to kMostSeries runs, each of a frame or more.
RunFigure runFigure(const PlottedRuns& runs, const std::optional<Standalone>& standalone);

}  // namespace locosim
