// The page about one run or several.
#pragma once

#include "report/plot/run_figure.hpp"

namespace locosim {

std::string runPage(const PlottedRuns& runs, const Standalone& standalone);

// Its parts.

/// A run's name behind a sample of its line.
std::string runLabel(const PlottedRuns& runs, std::size_t index);
/// The figure, the cursor's controls, and the data and script behind them.
std::string figureWithCursor(const PlottedRuns& runs);
std::string metricSections(const PlottedRuns& runs);
std::string statsSection(const PlottedRuns& runs);

}  // namespace locosim
