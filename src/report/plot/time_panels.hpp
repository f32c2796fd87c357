// The panels that share the time axis.
#pragma once

#include "report/plot/chart.hpp"
#include "report/plot/plotted_run.hpp"

namespace locosim {

/// To the right of the panels, for what names their lines.
inline constexpr double kKeyRoom = 72;

/// Where things were drawn, so that a page can put a cursor over them.
struct TimePanels {
  struct Panel {
    std::string_view column;
    AxisScale scale;
  };

  Box box;  ///< Around all the panels.
  AxisScale time;
  AxisTicks ticks;
  std::vector<Panel> quantities;  ///< Those with a line for each run.

  /// Makes room below the last panel for another, with its heading.
  Box addPanel(double height);
};

/// A panel that would be empty is left out. The time axis is labelled below `box`.
TimePanels drawTimePanels(Svg& svg, const PlottedRuns& runs, double left, double right, double top);

}  // namespace locosim
