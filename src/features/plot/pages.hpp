// What a plot is of, the HTML pages, and the parts that only they have.
#pragma once

#include <string>

#include "command/output_options.hpp"
#include "features/plot/run_figure.hpp"
#include "features/plot/sweep_figure.hpp"
#include "features/plot/sweep_table.hpp"

namespace locosim::plotting {

// From the plot command's flags to the SVG or the HTML.

/// The files, and then each preset at each rate.
std::string plotRuns(const Arguments& arguments, const std::vector<Source>& files, Format format);
std::string plotSweeps(const Arguments& arguments, const std::vector<SweepTable>& tables, Format format);

std::string runPage(const PlottedRuns& runs, const Standalone& standalone);
/// The arguments are as for sweepFigure.
std::string sweepPage(const PlottedSweeps& sweeps, bool skipsConstants, const Standalone& standalone);

// The parts of those pages.

/// The name of a run or a sweep, behind a sample of its line.
std::string seriesLabel(std::string_view name, std::size_t index);
inline std::string runLabel(const PlottedRuns& runs, std::size_t index) { return seriesLabel(runs[index].name, index); }
/// A button for each series, which shows it alone. Empty for one.
std::string legendButtons(const std::vector<std::string_view>& names);
/// What cursor.js and its helpers draw from, as JSON.
std::string runData(const PlottedRuns& runs, const RunFigure& figure);
/// The stats and the metrics. With several runs, those that did not change are folded away.
std::string numbersSection(const PlottedRuns& runs);
/// A map for each way in which the runs read the stick.
std::string stickSection(const PlottedRuns& runs);

}  // namespace locosim::plotting
