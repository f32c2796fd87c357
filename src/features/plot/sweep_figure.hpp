// The figure of a sweep: a panel for each metric, with a line for one varied stat or a heat map for two.
#pragma once

#include "features/plot/sweep_outline.hpp"
#include "picture/chart.hpp"

namespace locosim::plotting {

// A varied stat along one side of a panel.

/// Such as "topSpeed (m/s)".
std::string variableLabel(Variable variable);
/// As the sweep wrote it, but short enough for people.
std::string valueLabel(Variable variable, double value);

/// Each value has an equal share of the pixels from `from` to `to`, which is an upright axis if they fall.
AxisTicks cellTicks(const SweepAxis& axis, double from, double to);

using PlottedSweeps = std::vector<SweepOutline>;

/// Either one sweep with two axes, or up to kMostSeries with the same one axis; all have the same metrics. With
/// `skipsConstants`, a metric that never changes gets a line of text in place of a panel.
std::string sweepFigure(const PlottedSweeps& sweeps, bool skipsConstants, const Standalone& standalone);

struct MetricChoice {
  std::vector<std::size_t> drawn;
  std::vector<std::size_t> constant;  ///< Those left out.
  std::vector<std::string> notes;     ///< What a reader of the panels must know.
};

MetricChoice chooseMetrics(const PlottedSweeps& sweeps, bool skipsConstants);
/// The room that each of `count` panels gets in a figure.
Box sweepPanelRoom(const SweepOutline& sweep, std::size_t count);

/// Where a panel was drawn, so that a page can put a cursor over it.
struct SweepPanel {
  Box box;
  std::optional<AxisScale> x = {};  ///< Of a line. The cells of a heat map share the box equally.
};

// Each fills `room`, labels included. The first draws lines, unless the sweep is a map.
SweepPanel drawSweepPanel(Svg& svg, const PlottedSweeps& sweeps, std::size_t metric, const Box& room);
SweepPanel drawHeatMap(Svg& svg, const SweepOutline& sweep, std::size_t metric, const Box& room);

/// Above and below a panel, for its heading and its labels.
inline constexpr double kSweepHeadingRoom = 36;
inline constexpr double kSweepLabelRoom = 40;

/// Of one metric, over all their cells.
Interval intervalOf(const PlottedSweeps& sweeps, std::size_t metric);

}  // namespace locosim::plotting
