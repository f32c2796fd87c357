// What a plot is of, the HTML pages, and the parts that only they have.
#pragma once

#include <string>

#include "command/output_options.hpp"
#include "features/plot/run_figure.hpp"
#include "features/plot/sweep_figure.hpp"
#include "features/plot/sweep_table.hpp"

namespace locosim::plotting {

// The page about one run or several.

std::string runPage(const PlottedRuns& runs, const Standalone& standalone);

// Its parts.

/// A run's name behind a sample of its line.
std::string runLabel(const PlottedRuns& runs, std::size_t index);
/// What cursor.js and its helpers draw from, as JSON.
std::string runData(const PlottedRuns& runs, const RunFigure& figure);
/// The stats and the metrics. With several runs, those that did not change are folded away.
std::string numbersSection(const PlottedRuns& runs);

// What both kinds of page have.

/// A name behind a sample of its line.
std::string seriesLabel(const std::string& name, const std::string& lineStyle);
/// A button for each label, which shows that series alone. Empty for one.
std::string legendButtons(const std::vector<std::string>& labels);

// The page about a sweep: its figure, and its values if they are few.

/// The arguments are as for sweepFigure.
std::string sweepPage(const PlottedSweeps& sweeps, bool skipsConstants, const Standalone& standalone);

// Where the stick does nothing, and where the character heads another way than it points.

// Both are svg elements for a page.
std::string stickMap(const Stats& stats, bool rawStick);
std::string stickMapKey();

// From the plot command's flags to the SVG or the HTML.

/// The files, and then each preset at each rate.
std::string plotRuns(const Arguments& arguments, const std::vector<Source>& files, Format format);
std::string plotSweeps(const Arguments& arguments, const std::vector<SweepTable>& tables, Format format);

}  // namespace locosim::plotting
