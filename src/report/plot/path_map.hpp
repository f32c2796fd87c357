// The path from above, to scale.
#pragma once

#include "report/plot/chart.hpp"
#include "report/plot/plotted_run.hpp"

namespace locosim {

/// Where it was drawn, so that a page can mark a position.
struct PathMap {
  AxisScale x;
  AxisScale z;
  double bottom;  ///< Of its labels and key.
};

bool hasPath(const PlottedRun& run);
/// `usual`, unless the path is wide: then a panel that is wider, and no taller than it needs.
Box pathPanel(const PlottedRuns& runs, const Box& usual);
/// Its labels and key go below `panel`.
PathMap drawPathMap(Svg& svg, const PlottedRuns& runs, const Box& panel);

}  // namespace locosim
