// One metric against two varied stats.
#include <algorithm>

#include "base/format.hpp"
#include "base/numbers.hpp"
#include "features/plot/sweep_figure.hpp"
#include "picture/svg.hpp"

namespace locosim::plotting {
namespace {

constexpr std::size_t kLevels = 49;
// Beyond the levels: a cell in which it never happened, and one with no rows.
constexpr std::size_t kNeverLevel = kLevels;
constexpr std::size_t kNoLevel = kLevels + 1;

/// Viridis, whose lightness rises steadily, so that it reads alike with any colour vision and in grey.
std::string colourOf(std::size_t level) {
  constexpr std::array<std::uint32_t, 9> kStops{0x440154, 0x472D7B, 0x3B528B, 0x2C728E, 0x21918C,
                                                0x28AE80, 0x5EC962, 0xADDC30, 0xFDE725};
  constexpr std::size_t kBetween = (kLevels - 1) / (kStops.size() - 1);
  const std::size_t stop = std::min(level / kBetween, kStops.size() - 2);
  const std::size_t along = level - stop * kBetween;
  std::string colour = "#";
  for (const unsigned shift : {16U, 8U, 0U}) {
    const std::size_t from = (kStops[stop] >> shift) & 0xFFU;
    const std::size_t to = (kStops[stop + 1] >> shift) & 0xFFU;
    colour += fmt::format("{:02x}", (from * (kBetween - along) + to * along) / kBetween);
  }
  return colour;
}

std::size_t levelOf(const SweepCell& cell, const Interval& interval) {
  if (cell.count == 0) return cell.nevers > 0 ? kNeverLevel : kNoLevel;
  const double fraction = std::clamp((cell.mean() - interval.low) / interval.size(), 0.0, 1.0);
  return static_cast<std::size_t>(std::llround(fraction * (kLevels - 1)));
}

struct Tiling {
  Box panel;
  std::size_t columns;
  std::size_t rows;

  /// Of the cells from `first` to `last`, which are in one row.
  [[nodiscard]] Box boxOf(std::size_t first, std::size_t last) const {
    const AxisScale x{{0, static_cast<double>(columns)}, panel.left, panel.right};
    const AxisScale y{{0, static_cast<double>(rows)}, panel.bottom, panel.top};
    const std::size_t row = first / columns;
    return {x.at(static_cast<double>(first % columns)), y.at(static_cast<double>(row + 1)),
            x.at(static_cast<double>(last % columns + 1)), y.at(static_cast<double>(row))};
  }
};

void drawCells(Svg& svg, const Tiling& tiling, const std::vector<SweepCell>& cells, const Interval& interval) {
  std::array<Shape, kNoLevel + 1> shapes;
  for (std::size_t first = 0, last = 0; first < cells.size(); first = ++last) {
    const std::size_t level = levelOf(cells[first], interval);
    while ((last + 1) % tiling.columns != 0 && levelOf(cells[last + 1], interval) == level) ++last;
    shapes.at(level).box(tiling.boxOf(first, last));
  }
  for (std::size_t level = 0; level < kLevels; ++level) svg.fill(shapes[level], colourOf(level));
  svg.path(shapes[kNeverLevel], "never-cell tile");
}

/// Only if all of them fit.
void writeValues(Svg& svg, const Tiling& tiling, const std::vector<SweepCell>& cells, const Interval& interval) {
  const Box size = tiling.boxOf(0, 0);
  std::vector<std::string> labels;
  for (const SweepCell& cell : cells) {
    labels.push_back(cell.count > 0 ? roundedText(cell.mean(), 3) : "");
    if (size.height() < kSmallType + 4 || textWidth(labels.back(), kSmallType) + 4 > size.width()) return;
  }
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (labels[i].empty()) continue;
    const Point at = tiling.boxOf(i, i).middle();
    const bool onDark = levelOf(cells[i], interval) < kLevels / 2;
    svg.text({at.x, at.y + 4}, onDark ? "small middle on-dark" : "small middle on-light", labels[i]);
  }
}

void drawColourBar(Svg& svg, const Box& bar, const AxisTicks& ticks) {
  const Tiling steps{bar, 1, kLevels};
  for (std::size_t level = 0; level < kLevels; ++level)
    svg.fill(Shape().box(steps.boxOf(level, level)), colourOf(level));
  for (const AxisTick& tick : ticks) svg.text({bar.right + 4, tick.at + 4}, "small", tick.label);
}

}  // namespace

void drawHeatMap(Svg& svg, const SweepOutline& sweep, std::size_t metric, const Box& room) {
  const Metric& info = *sweep.metrics[metric];
  const std::vector<SweepCell>& cells = sweep.cells[metric];
  Interval means;
  for (const SweepCell& cell : cells) {
    if (cell.count > 0) means.include(cell.mean());
  }
  Box panel{room.left, room.top + kSweepHeadingRoom, room.right, room.bottom - kSweepLabelRoom};
  // The least size keeps float rounding from using the whole range of colours.
  const double least = means.empty() ? 0 : std::max(std::abs(means.low), std::abs(means.high)) / 1000;
  AxisScale colours{means.atLeast(0).atLeast(least), panel.bottom, panel.top};
  colours.step = std::max(roundStep(colours.values.size() / 6), info.kind == MetricKind::count ? 1.0 : 0.0);
  const AxisTicks up = cellTicks(sweep.axes[1], panel.bottom, panel.top);
  panel.left += widestLabel(up) + 28;
  panel.right -= widestLabel(colours.ticks(), 32) + 32;

  const Tiling tiling{panel, sweep.axes[0].values.size(), sweep.axes[1].values.size()};
  drawHeading(svg, {panel.left, panel.top, room.right, panel.bottom}, info.name,
              info.unit.empty() && info.kind == MetricKind::count ? "count" : info.unit);
  drawCells(svg, tiling, cells, colours.values);
  writeValues(svg, tiling, cells, colours.values);
  labelLeft(svg, panel, up);
  nameLeft(svg, panel, up, variableLabel(sweep.axes[1].variable));
  labelBelow(svg, panel, cellTicks(sweep.axes[0], panel.left, panel.right), variableLabel(sweep.axes[0].variable));
  if (means.empty()) {
    svg.text(panel.middle(), "plain middle on-light", "never");
  } else {
    drawColourBar(svg, {panel.right + 8, panel.top, panel.right + 18, panel.bottom}, colours.ticks());
  }
}

}  // namespace locosim::plotting
