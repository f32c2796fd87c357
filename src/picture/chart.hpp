// The parts that every figure has: a caption, a legend, panels with axes.
#pragma once

#include <optional>

#include "picture/scale.hpp"
#include "picture/svg.hpp"

namespace locosim {

/// The least; text is fitted to it.
inline constexpr double kFigureWidth = 1080;
inline constexpr double kMargin = 24;
/// As many as there are colours that a colour-blind reader can tell apart.
inline constexpr std::size_t kMostSeries = 8;

/// Draws the caption, if there is one. Returns the y below it, as do the other functions here that return one.
double beginFigure(Svg& svg, const std::optional<Standalone>& standalone);
/// `notes` are printed small at the foot.
std::string endFigure(Svg& svg, double width, double top, const std::vector<std::string>& notes, std::string_view label,
                      const std::optional<Standalone>& standalone);

/// The style of the line, or of the dots, of a series. Dashes let a line show through one that covers it.
std::string lineStyle(std::size_t series, bool dashed);
std::string dotStyle(std::size_t series);

struct LegendEntry {
  std::string label;
  std::string style;
  bool isButton = false;  ///< For the script of a page.
};

/// A sample of each series' line, in as many rows as they need. A single series needs none.
double drawLegend(Svg& svg, const std::vector<std::string_view>& names, bool dashed, double top);
/// A smaller key, with patches of colour.
double drawSwatches(Svg& svg, const std::vector<LegendEntry>& entries, double left, double right, double top);

/// Above the panel, which it is no wider than.
void drawHeading(Svg& svg, const Box& panel, std::string_view title, std::string_view unit);
void drawGrid(Svg& svg, const Box& panel, const AxisTicks& across, const AxisTicks& up);
/// In pixels, and no less than `least`.
double widestLabel(const AxisTicks& ticks, double least = 0);
void labelLeft(Svg& svg, const Box& panel, const AxisTicks& ticks);
void nameLeft(Svg& svg, const Box& panel, const AxisTicks& ticks, std::string_view name);
double labelBelow(Svg& svg, const Box& panel, const AxisTicks& ticks, std::string_view name);
/// Such as "topSpeed (m/s)".
std::string withUnit(std::string_view name, std::string_view unit);

}  // namespace locosim
