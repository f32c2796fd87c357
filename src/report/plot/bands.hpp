// States and buttons as bands along the time axis.
#pragma once

#include "report/plot/time_panels.hpp"

namespace locosim {

/// A strip for each run, and a key to the colours.
void drawStates(Svg& svg, TimePanels& panels, const PlottedRuns& runs);
/// Faintly, as the ground of another panel.
void tintWithStates(Svg& svg, const TimePanels& panels, const RunOutline& run, const Box& panel);
/// A lane for each button that is used, straight below the last panel.
void drawButtons(Svg& svg, TimePanels& panels, const RunOutline& run);

}  // namespace locosim
