// From the plot command's flags to what is drawn.
#pragma once

#include "cli/command.hpp"
#include "io/sweep_table.hpp"
#include "report/plot/plotted_run.hpp"
#include "report/plot/sweep_figure.hpp"

namespace locosim {

struct RunPicture {
  PlottedRuns runs;
  Caption caption;
};

struct SweepPicture {
  PlottedSweeps sweeps;
  Caption caption;
};

/// The files, and then each preset at each rate.
RunPicture runPictureFrom(const Arguments& arguments, const std::vector<Source>& files);
SweepPicture sweepPictureFrom(const Arguments& arguments, const std::vector<SweepTable>& tables);

/// Each file's name without its folder, unless that would make two alike.
std::vector<std::string> fileLabels(const std::vector<std::string>& paths);
/// Throws Error if there are too many to tell apart.
void requireFewEnough(std::size_t count, std::string_view what);

}  // namespace locosim
