// One metric against two varied stats.
#include <algorithm>

#include "base/format.hpp"
#include "base/numbers.hpp"
#include "base/words.hpp"
#include "features/plot/colour_scale.hpp"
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

std::size_t levelOf(const SweepCell& cell, const ColourScale& colours) {
  if (cell.count == 0) return cell.nevers > 0 ? kNeverLevel : kNoLevel;
  return static_cast<std::size_t>(std::llround(colours.fractionOf(cell.mean()) * (kLevels - 1)));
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

void drawCells(Svg& svg, const Tiling& tiling, const std::vector<SweepCell>& cells, const ColourScale& colours) {
  std::array<Shape, kNoLevel + 1> shapes;
  for (std::size_t first = 0, last = 0; first < cells.size(); first = ++last) {
    const std::size_t level = levelOf(cells[first], colours);
    while ((last + 1) % tiling.columns != 0 && levelOf(cells[last + 1], colours) == level) ++last;
    shapes.at(level).box(tiling.boxOf(first, last));
  }
  for (std::size_t level = 0; level < kLevels; ++level) svg.fill(shapes[level], colourOf(level));
  svg.path(shapes[kNeverLevel], "never-cell tile");
}

Box boxOfLabel(Point middle, const std::string& label) {
  const double half = textWidth(label, kSmallType) / 2 + 2;
  return {middle.x - half, middle.y - 7.5, middle.x + half, middle.y + 7.5};
}

bool touchesAny(const Box& box, const std::vector<Box>& others) {
  return std::ranges::any_of(others, [&](const Box& other) {
    return box.left < other.right && other.left < box.right && box.top < other.bottom && other.top < box.bottom;
  });
}

/// Enough digits to tell the levels of a narrow range apart.
std::string levelText(double value, const ColourScale& colours) {
  const double size = std::max(std::abs(colours.low()), std::abs(colours.high()));
  const double range = colours.high() - colours.low();
  return roundedText(std::abs(value) < size * 1e-6 ? 0 : value, range == 0 || range > size / 8 ? 3
                                                                : range > size / 800           ? 5
                                                                                               : 7);
}

/// By marching squares between the middles of the cells: the ends of each piece, in pairs.
std::vector<Point> contourAt(const Tiling& tiling, const std::vector<SweepCell>& cells, double level) {
  std::vector<Point> ends;
  for (std::size_t i = 0; i + tiling.columns + 1 < cells.size(); ++i) {
    const std::array<std::size_t, 5> round{i, i + 1, i + tiling.columns + 1, i + tiling.columns, i};
    const auto isBlank = [&](std::size_t corner) { return cells[corner].count == 0; };
    if ((i + 1) % tiling.columns == 0 || std::ranges::any_of(round, isBlank)) continue;
    for (std::size_t side = 0; side < 4; ++side) {
      const double from = cells[round[side]].mean();
      const double to = cells[round[side + 1]].mean();
      if ((from < level) == (to < level)) continue;
      const Point a = tiling.boxOf(round[side], round[side]).middle();
      const Point b = tiling.boxOf(round[side + 1], round[side + 1]).middle();
      const double along = (level - from) / (to - from);
      ends.push_back({a.x + along * (b.x - a.x), a.y + along * (b.y - a.y)});
    }
  }
  return ends;
}

/// Each is labelled as near to its middle as there is room. Returns the boxes of the labels.
std::vector<Box> drawContours(Svg& svg, const Tiling& tiling, const std::vector<SweepCell>& cells,
                              const ColourScale& colours, const std::vector<double>& levels) {
  constexpr std::size_t kMostEnds = 1600;  // more is noise, which would bury the cells
  const Box& panel = tiling.panel;
  std::vector<Box> taken;
  std::vector<std::string> labels;
  for (const double level : levels) {
    const std::vector<Point> ends = contourAt(tiling, cells, level);
    const std::string label = levelText(level, colours);
    for (std::size_t tried = 0; tried < ends.size() && ends.size() <= kMostEnds; ++tried) {
      Point at = ends[(ends.size() / 2 + tried) % ends.size()];
      const double half = boxOfLabel(at, label).width() / 2;
      at = {std::min(std::max(at.x, panel.left + half), panel.right - half),
            std::min(std::max(at.y, panel.top + 8), panel.bottom - 8)};
      if (touchesAny(boxOfLabel(at, label), taken)) continue;
      Shape line;
      for (std::size_t i = 0; i < ends.size(); i += 2) line.moveTo(ends[i]).lineTo(ends[i + 1]);
      svg.path(line, colours.fractionOf(level) < 0.55 ? "contour over-dark" : "contour");
      taken.push_back(boxOfLabel(at, label));
      labels.push_back(label);
      break;
    }
  }
  for (std::size_t i = 0; i < taken.size(); ++i) {
    svg.rectangle(taken[i], "contour-tag");
    svg.text({taken[i].middle().x, taken[i].middle().y + 4}, "small middle on-light contour-label", labels[i]);
  }
  return taken;
}

/// Only if all of them fit, and not under what is `taken`.
void writeValues(Svg& svg, const Tiling& tiling, const std::vector<SweepCell>& cells, const ColourScale& colours,
                 const std::vector<Box>& taken) {
  const Box size = tiling.boxOf(0, 0);
  std::vector<std::string> labels;
  for (const SweepCell& cell : cells) {
    labels.push_back(cell.count > 0 ? levelText(cell.mean(), colours) : "");
    if (size.height() < kSmallType + 4 || textWidth(labels.back(), kSmallType) + 4 > size.width()) return;
  }
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (labels[i].empty()) continue;
    const Point at = tiling.boxOf(i, i).middle();
    if (touchesAny(boxOfLabel(at, labels[i]), taken)) continue;
    // A contour passes behind it.
    if (!taken.empty()) svg.fill(Shape().box(boxOfLabel(at, labels[i])), colourOf(levelOf(cells[i], colours)));
    const bool onDark = levelOf(cells[i], colours) < kLevels / 2;
    svg.text({at.x, at.y + 4}, onDark ? "small middle on-dark" : "small middle on-light", labels[i]);
  }
}

void drawColourBar(Svg& svg, const Box& bar, const AxisTicks& ticks) {
  const Tiling steps{bar, 1, kLevels};
  for (std::size_t level = 0; level < kLevels; ++level)
    svg.fill(Shape().box(steps.boxOf(level, level)), colourOf(level));
  for (const AxisTick& tick : ticks) {
    svg.line({bar.right, tick.at}, {bar.right + 3, tick.at}, "axis");
    svg.text({bar.right + 5, tick.at + 4}, "small bar-label", tick.label);
  }
}

}  // namespace

SweepPanel drawHeatMap(Svg& svg, const SweepOutline& sweep, std::size_t metric, const Box& room) {
  const Metric& info = sweep.metrics[metric];
  const std::vector<SweepCell>& cells = sweep.cells[metric];
  std::vector<double> means;
  for (const SweepCell& cell : cells) {
    if (cell.count > 0) means.push_back(cell.mean());
  }
  const ColourScale colours(means);
  const std::vector<double> levels = colours.levels(info.kind == MetricKind::count);
  Box panel{room.left, room.top + kSweepHeadingRoom, room.right, room.bottom - kSweepLabelRoom};
  AxisTicks key;
  const auto addToKey = [&](double value) {
    key.push_back({panel.bottom - colours.fractionOf(value) * panel.height(), levelText(value, colours)});
  };
  addToKey(colours.low());
  for (const double level : levels) {
    if (std::abs(colours.fractionOf(level) - 0.5) < 0.5 - ColourScale::kLabelRoom) addToKey(level);
  }
  if (colours.high() > colours.low()) addToKey(colours.high());
  const AxisTicks up = cellTicks(sweep.axes[1], panel.bottom, panel.top);
  panel.left += widestLabel(up) + 28;
  panel.right = std::max(panel.right - widestLabel(key, 32) - 32, panel.left + 40);

  const Tiling tiling{panel, sweep.axes[0].values.size(), sweep.axes[1].values.size()};
  std::vector<std::string_view> unit{sweep.unitOf(info), colours.kind()};
  std::erase(unit, "");
  const double needed = textWidth(info.name, kPlainType * kBoldness) + textWidth(join(unit), kSmallType) + 12;
  drawHeading(svg,
              {std::max(std::min(panel.left, room.right - needed), room.left), panel.top, room.right, panel.bottom},
              info.name, join(unit));
  drawCells(svg, tiling, cells, colours);
  // Nothing lies between two choices, so no line can pass there.
  const bool hasContours = !isCategory(sweep.axes[0].variable) && !isCategory(sweep.axes[1].variable) &&
                           std::min(tiling.columns, tiling.rows) > 2;
  writeValues(svg, tiling, cells, colours,
              hasContours ? drawContours(svg, tiling, cells, colours, levels) : std::vector<Box>());
  labelLeft(svg, panel, up);
  nameLeft(svg, panel, up, fitted(variableLabel(sweep.axes[1].variable), kSmallType, panel.height() + kSweepLabelRoom));
  labelBelow(svg, panel, cellTicks(sweep.axes[0], panel.left, panel.right),
             fitted(variableLabel(sweep.axes[0].variable), kSmallType, panel.width() + 80));
  if (means.empty()) {
    svg.text(panel.middle(), "plain middle on-light", "never");
  } else {
    drawColourBar(svg, {panel.right + 8, panel.top, panel.right + 18, panel.bottom}, key);
  }
  return {panel};
}

}  // namespace locosim::plotting
