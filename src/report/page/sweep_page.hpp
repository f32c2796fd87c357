// The page about a sweep: its figure, and its values if they are few.
#pragma once

#include "report/plot/sweep_figure.hpp"

namespace locosim {

/// The arguments are as for sweepFigure.
std::string sweepPage(const PlottedSweeps& sweeps, bool skipsConstants, const Standalone& standalone);

}  // namespace locosim
