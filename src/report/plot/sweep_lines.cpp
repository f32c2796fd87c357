// One metric against one varied stat.
#include <algorithm>

#include "io/sweep_input.hpp"
#include "report/plot/lettering.hpp"
#include "report/plot/sweep_axis.hpp"
#include "report/plot/sweep_figure.hpp"

namespace locosim {
namespace {

constexpr std::size_t kMostDots = 40;

struct Across {
  AxisScale scale;
  AxisTicks ticks;
};

/// Categories are numbered from 0, so a linear scale gives each an equal share.
Across acrossFor(const PlottedSweeps& sweeps, const Box& panel) {
  Reach reach;
  for (const PlottedSweep& sweep : sweeps) {
    for (const double value : sweep.outline.axes[0].values) reach.include(value);
  }
  SweepAxis all{sweeps[0].outline.axes[0].variable, {}};
  if (!isCategory(all.variable)) {
    reach = reach.atLeast(0);
    const double inset = reach.size() * 0.03;
    AxisScale scale{{reach.low - inset, reach.high + inset}, panel.left, panel.right};
    const bool whole = all.variable.stat && (*all.variable.stat)->kind == StatKind::whole;
    if (whole && reach.size() < 10) scale.step = 1;
    return {scale, scale.ticks()};
  }
  for (auto value = std::llround(reach.low); value <= std::llround(reach.high); ++value) {
    all.values.push_back(static_cast<double>(value));
  }
  return {{{reach.low - 0.5, reach.high + 0.5}, panel.left, panel.right}, cellTicks(all, panel.left, panel.right)};
}

Shape neverBands(const SweepAxis& axis, const std::vector<SweepCell>& cells, const AxisScale& x, const Box& panel) {
  const auto edge = [&](std::size_t after) {
    if (after == 0) return panel.left;
    return after == cells.size() ? panel.right : x.at((axis.values[after - 1] + axis.values[after]) / 2);
  };
  Shape bands;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (cells[i].count == 0 && cells[i].nevers > 0) bands.box({edge(i), panel.top, edge(i + 1), panel.bottom});
  }
  return bands;
}

/// Where a cell holds several rows, the line passes through the lowest and the highest.
void drawSeries(Svg& svg, const SweepAxis& axis, const std::vector<SweepCell>& cells, const AxisScale& x,
                const AxisScale& y, std::size_t series) {
  Shape line;
  bool inGap = true;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const SweepCell& cell = cells[i];
    if (cell.count == 0) {
      inGap = inGap || cell.nevers > 0;
      continue;
    }
    const Point low{x.at(axis.values[i]), y.at(cell.low)};
    (inGap ? line.moveTo(low) : line.lineTo(low)).lineTo({low.x, y.at(cell.high)});
    inGap = isCategory(axis.variable);
    if (cells.size() <= kMostDots) svg.circle({low.x, y.at(cell.mean())}, inGap ? 5 : 2.8, dotStyle(series));
  }
  svg.path(line, lineStyle(series, !axis.binned));
}

}  // namespace

void drawSweepLines(Svg& svg, const PlottedSweeps& sweeps, std::size_t metric, const Box& room) {
  const Metric& info = *sweeps[0].outline.metrics[metric];
  Reach reach;
  for (const PlottedSweep& sweep : sweeps) reach = reachOf(sweep.outline.cells[metric], reach);
  Box panel{room.left, room.top + kSweepHeadingRoom, room.right - 14, room.bottom - kSweepLabelRoom};
  // The least size keeps float rounding from filling the panel, and ticks from falling between whole counts.
  const double least = reach.empty() ? 0 : std::max(std::abs(reach.low), std::abs(reach.high)) / 100;
  AxisScale y = AxisScale::rounded(reach.atLeast(0).atLeast(least), panel.bottom, panel.top, 26);
  if (info.kind == MetricKind::count && y.step < 1)
    y = {{std::floor(y.values.low), std::ceil(y.values.high)}, y.from, y.to, 1};
  const AxisTicks up = reach.empty() ? AxisTicks() : y.ticks();
  panel.left += widestLabel(up, 38) + 8;

  const Across across = acrossFor(sweeps, panel);
  for (const PlottedSweep& sweep : sweeps) {
    svg.path(neverBands(sweep.outline.axes[0], sweep.outline.cells[metric], across.scale, panel), "never-band tile");
  }
  drawHeading(svg, panel, info.name, info.unit.empty() && info.kind == MetricKind::count ? "count" : info.unit);
  drawGrid(svg, panel, across.ticks, up);
  labelLeft(svg, panel, up);
  labelBelow(svg, panel, across.ticks, variableLabel(sweeps[0].outline.axes[0].variable));
  if (reach.empty()) svg.text(panel.middle(), "plain middle", "never");
  for (std::size_t i = 0; i < sweeps.size(); ++i) {
    drawSeries(svg, sweeps[i].outline.axes[0], sweeps[i].outline.cells[metric], across.scale, y, i);
  }
}

}  // namespace locosim
