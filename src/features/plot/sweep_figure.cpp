#include "features/plot/sweep_figure.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "base/numbers.hpp"
#include "base/words.hpp"
#include "text/table.hpp"

namespace locosim::plotting {
namespace {

bool isEvenlySpaced(const std::vector<double>& values, double step) {
  const auto uneven = [&](double a, double b) { return std::abs(b - a - step) > step / 100; };
  return std::ranges::adjacent_find(values, uneven) == values.end();
}

bool hasNever(const PlottedSweeps& sweeps, std::size_t metric) {
  return std::ranges::any_of(sweeps, [&](const SweepOutline& sweep) {
    return std::ranges::any_of(sweep.cells[metric], &SweepCell::isAllNever);
  });
}

// One metric against one varied stat.

constexpr std::size_t kMostDots = 40;

struct Across {
  AxisScale scale;
  AxisTicks ticks;
};

/// Categories are numbered from 0, so a linear scale gives each an equal share.
Across acrossFor(const PlottedSweeps& sweeps, const Box& panel) {
  Interval interval;
  for (const SweepOutline& sweep : sweeps) {
    for (const double value : sweep.axes[0].values) interval.include(value);
  }
  SweepAxis all{sweeps[0].axes[0].variable, {}};
  if (!isCategory(all.variable)) {
    interval = interval.atLeast(0);
    const double inset = interval.size() * 0.03;
    AxisScale scale{{interval.low - inset, interval.high + inset}, panel.left, panel.right};
    const bool whole = all.variable.stat && (*all.variable.stat)->kind == StatKind::whole;
    if (whole && interval.size() < 10) scale.step = 1;
    return {scale, scale.ticks()};
  }
  for (auto value = std::llround(interval.low); value <= std::llround(interval.high); ++value) {
    all.values.push_back(static_cast<double>(value));
  }
  return {{{interval.low - 0.5, interval.high + 0.5}, panel.left, panel.right},
          cellTicks(all, panel.left, panel.right)};
}

Shape neverBands(const SweepAxis& axis, const std::vector<SweepCell>& cells, const AxisScale& x, const Box& panel) {
  const auto edge = [&](std::size_t after) {
    if (after == 0) return panel.left;
    return after == cells.size() ? panel.right : x.at((axis.values[after - 1] + axis.values[after]) / 2);
  };
  Shape bands;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (cells[i].isAllNever()) bands.box({edge(i), panel.top, edge(i + 1), panel.bottom});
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

std::string variableLabel(Variable variable) {
  return withUnit(variable.name(), variable.stat ? (*variable.stat)->unit : "frames a second");
}

std::string valueLabel(Variable variable, double value) {
  return isCategory(variable) ? variableText(variable, value) : roundedText(value, 6);
}

AxisTicks cellTicks(const SweepAxis& axis, double from, double to) {
  constexpr std::size_t kFewValues = 9;
  constexpr double kWidestWord = 130;
  const std::vector<double>& values = axis.values;
  const auto count = static_cast<double>(values.size());
  if ((values.size() > kFewValues && !isCategory(axis.variable)) || axis.binned) {
    const double step = (values.back() - values.front()) / (count - 1);
    const Interval interval{values.front() - step / 2, values.back() + step / 2};
    if (isEvenlySpaced(values, step)) return AxisScale{interval.atLeast(0), from, to}.ticks();
  }
  const double pitch = (to - from) / count;
  const bool upright = to < from;
  AxisTicks all;
  double room = kSmallType + 4;
  for (std::size_t i = 0; i < values.size(); ++i) {
    std::string label = valueLabel(axis.variable, values[i]);
    if (isCategory(axis.variable))
      label = fitted(label, kSmallType, upright ? kWidestWord : std::max(pitch - 8, kSmallType * 2));
    if (!upright) room = std::max(room, textWidth(label, kSmallType) + 8);
    all.push_back({from + pitch * (static_cast<double>(i) + 0.5), label});
  }
  AxisTicks ticks;
  const auto every = static_cast<std::size_t>(std::ceil(room / std::abs(pitch) - 1e-9));
  for (std::size_t i = 0; i < all.size(); i += every) ticks.push_back(all[i]);
  return ticks;
}

Interval intervalOf(const PlottedSweeps& sweeps, std::size_t metric) {
  Interval interval;
  for (const SweepOutline& sweep : sweeps) {
    for (const SweepCell& cell : sweep.cells[metric])
      interval = {std::min(interval.low, cell.low), std::max(interval.high, cell.high)};
  }
  return interval;
}

MetricChoice chooseMetrics(const PlottedSweeps& sweeps, bool skipsConstants) {
  const SweepOutline& first = sweeps.front();
  MetricChoice choice;
  for (std::size_t i = 0; i < first.metrics.size(); ++i) {
    const Interval values = intervalOf(sweeps, i);
    const bool isConstant = values.empty() || (!hasNever(sweeps, i) && !movedNoticeably(values.low, values.high));
    (skipsConstants && isConstant ? choice.constant : choice.drawn).push_back(i);
  }
  if (choice.drawn.empty()) std::swap(choice.drawn, choice.constant);
  if (first.isMap() && (first.axes[0].binned || first.axes[1].binned))
    choice.notes.emplace_back("Each cell is the mean of the rows in it, and blank if there are none.");
  if (std::ranges::any_of(choice.drawn, [&](std::size_t metric) { return hasNever(sweeps, metric); }))
    choice.notes.emplace_back("Grey marks where it never happened, or does not apply.");
  return choice;
}

Box sweepPanelRoom(const SweepOutline& sweep, std::size_t count) {
  const bool hasLongLabels = std::ranges::any_of(sweep.axes, [](const SweepAxis& axis) {
    return axis.variable.stat && (*axis.variable.stat)->kind == StatKind::choice;
  });
  const std::size_t columns = std::min<std::size_t>(count, hasLongLabels || count == 4 ? 2 : 3);
  const double width = (kFigureWidth - 2 * kMargin) / static_cast<double>(columns);
  return {0, 0, width, std::min(width * (sweep.isMap() ? 0.8 : 0.68), 520.0)};
}

std::string sweepFigure(const PlottedSweeps& sweeps, bool skipsConstants, const Standalone& standalone) {
  const SweepOutline& first = sweeps.front();
  Svg svg;
  double top = drawLegend(svg, namesIn(sweeps), true, beginFigure(svg, standalone));
  MetricChoice choice = chooseMetrics(sweeps, skipsConstants);
  std::vector<std::string> constants;
  for (const std::size_t i : choice.constant) {
    const Interval values = intervalOf(sweeps, i);
    constants.push_back(fmt::format("{} {}", first.metrics[i].name,
                                    metricWords(first.metrics[i], values.empty() ? kNever : values.low, first.units)));
  }
  if (!constants.empty()) choice.notes.push_back(fmt::format("The same in every row: {}.", join(constants)));
  const Box size = sweepPanelRoom(first, choice.drawn.size());
  double left = kMargin;
  for (const std::size_t metric : choice.drawn) {
    if (left + size.width() > kFigureWidth) {
      left = kMargin;
      top += size.height();
    }
    const Box room{left, top, left + size.width(), top + size.height()};
    drawSweepPanel(svg, sweeps, metric, room);
    left = room.right;
  }
  return endFigure(svg, kFigureWidth, top + size.height(), choice.notes,
                   first.isMap() ? "A heat map of each metric" : "A line for each metric", standalone);
}

SweepPanel drawSweepPanel(Svg& svg, const PlottedSweeps& sweeps, std::size_t metric, const Box& room) {
  if (sweeps[0].isMap()) return drawHeatMap(svg, sweeps[0], metric, room);
  const Metric& info = sweeps[0].metrics[metric];
  const Interval interval = intervalOf(sweeps, metric);
  Box panel{room.left, room.top + kSweepHeadingRoom, room.right - 14, room.bottom - kSweepLabelRoom};
  // The least size keeps float rounding from filling the panel, and ticks from falling between whole counts.
  const double least = interval.empty() ? 0 : std::max(std::abs(interval.low), std::abs(interval.high)) / 100;
  AxisScale y = AxisScale::rounded(interval.atLeast(0).atLeast(least), panel.bottom, panel.top, 26);
  if (info.kind == MetricKind::count && y.step < 1)
    y = {{std::floor(y.values.low), std::ceil(y.values.high)}, y.from, y.to, 1};
  const AxisTicks up = interval.empty() ? AxisTicks() : y.ticks();
  panel.left += widestLabel(up, 38) + 8;

  const Across across = acrossFor(sweeps, panel);
  for (const SweepOutline& sweep : sweeps) {
    svg.path(neverBands(sweep.axes[0], sweep.cells[metric], across.scale, panel), "never-band tile");
  }
  drawHeading(svg, panel, info.name, sweeps[0].unitOf(info));
  drawGrid(svg, panel, across.ticks, up);
  labelLeft(svg, panel, up);
  labelBelow(svg, panel, across.ticks, fitted(variableLabel(sweeps[0].axes[0].variable), kSmallType, panel.width()));
  if (interval.empty()) svg.text(panel.middle(), "plain middle", "never");
  for (std::size_t i = 0; i < sweeps.size(); ++i) {
    drawSeries(svg, sweeps[i].axes[0], sweeps[i].cells[metric], across.scale, y, i);
  }
  return {panel, across.scale};
}

}  // namespace locosim::plotting
