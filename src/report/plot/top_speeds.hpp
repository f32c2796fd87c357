// The level lines that mark topSpeed and runningTopSpeed on the speed panel.
#pragma once

#include "report/plot/chart.hpp"
#include "report/plot/plotted_run.hpp"

namespace locosim {

struct TopSpeed {
  float value;
  bool running;
  std::optional<std::size_t> run;  ///< None if several share it.
};

/// The fastest first. The running one counts if run is ever held. One far above any speed reached is left out.
std::vector<TopSpeed> topSpeedsOf(const PlottedRuns& runs);
/// Labelled to the right of the panel.
void drawTopSpeeds(Svg& svg, const std::vector<TopSpeed>& tops, const Box& panel, const AxisScale& speed);

}  // namespace locosim
