#include "picture/chart.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "picture/svg.hpp"

namespace locosim {
namespace {

constexpr double kFullWidth = kFigureWidth - 2 * kMargin;
constexpr double kLabelInset = 7;

/// Places things left to right, and on a new row when one is full.
struct Flow {
  Box room;
  double rowHeight;
  Point next{room.left, room.top};

  /// The left end of the middle line.
  Point place(double width, double gap) {
    if (next.x > room.left && next.x + width > room.right) next = {room.left, next.y + rowHeight};
    const Point placed{next.x, next.y + rowHeight / 2};
    next.x += width + gap;
    return placed;
  }
  [[nodiscard]] double bottom() const { return next.y + rowHeight; }
};

}  // namespace

double beginFigure(Svg& svg, const std::optional<Standalone>& standalone) {
  if (!standalone) return 12;
  const Caption& caption = standalone->caption;
  double y = kMargin + 16;
  svg.text({kMargin, y}, "title", fitted(caption.title, kTitleType * kBoldness, kFullWidth), caption.title);
  y += 3;
  for (const std::string& line : fittedLines(caption.subtitle, kPlainType, kFullWidth, 2)) {
    svg.text({kMargin, y += 19}, "quiet", line);
  }
  return y + 12;
}

std::string endFigure(Svg& svg, double width, double top, const std::vector<std::string>& notes, std::string_view label,
                      const std::optional<Standalone>& standalone) {
  double y = notes.empty() ? top : top + 6;
  for (const std::string& note : notes) {
    for (const std::string& line : fittedLines(note, kSmallType, kFullWidth, 6))
      svg.text({kMargin, y += 16}, "small", line);
  }
  return svg.element(width, y + 20,
                     standalone ? fmt::format("{}. {}", standalone->caption.title, label) : std::string(label),
                     standalone ? styleSheet("picture/figure", standalone->theme, true) : "");
}

std::string lineStyle(std::size_t series, bool dashed) {
  return dashed && series > 0 ? fmt::format("line s{0} d{0}", series) : fmt::format("line s{}", series);
}

std::string dotStyle(std::size_t series) { return fmt::format("f{}", series); }

double drawLegend(Svg& svg, const std::vector<std::string_view>& names, bool dashed, double top) {
  constexpr double kSample = 30;
  if (names.size() == 1) return top - 6;
  Flow flow{{kMargin, top, kFigureWidth - kMargin, top}, 22};
  for (std::size_t i = 0; i < names.size(); ++i) {
    const std::string label = fitted(names[i], kPlainType, kFullWidth / 2 - 2 * kSample);
    const Point at = flow.place(kSample + 8 + textWidth(label, kPlainType), 20);
    svg.line(at, {at.x + kSample, at.y}, lineStyle(i, dashed) + " sample");
    svg.text({at.x + kSample + 8, at.y + 4.5}, "plain", label, names[i]);
  }
  return flow.bottom();
}

double drawSwatches(Svg& svg, const std::vector<LegendEntry>& entries, double left, double right, double top) {
  Flow flow{{left, top, right, top}, 17};
  for (const LegendEntry& entry : entries) {
    const Point at = flow.place(14 + textWidth(entry.label, kSmallType), 8);
    if (entry.isButton) {
      svg.markup(fmt::format(R"(<g tabindex="0" role="button" aria-label="{}">)", escaped(entry.label)));
      svg.rectangle({at.x - 3, at.y - 8.5, flow.next.x - 5, at.y + 8.5}, "button");
    }
    svg.rectangle({at.x, at.y - 5, at.x + 10, at.y + 5}, entry.style);
    svg.text({at.x + 14, at.y + 4}, "small", entry.label);
    if (entry.isButton) svg.markup("</g>");
  }
  return flow.bottom();
}

void drawHeading(Svg& svg, const Box& panel, std::string_view title, std::string_view unit) {
  const double room = panel.width() - textWidth(title, kPlainType * kBoldness) - 7;
  svg.markup(fmt::format(R"(<text x="{}" y="{}" class="heading">{}<tspan dx="7" class="unit">{}</tspan></text>)",
                         pixels(panel.left), pixels(panel.top - 9), escaped(title),
                         escaped(fitted(typesetUnit(unit), kSmallType, std::max(room, 40.0)))));
}

void drawGrid(Svg& svg, const Box& panel, const AxisTicks& across, const AxisTicks& up) {
  Shape grid;
  for (const AxisTick& tick : across) grid.moveTo({tick.at, panel.top}).lineTo({tick.at, panel.bottom});
  for (const AxisTick& tick : up) grid.moveTo({panel.left, tick.at}).lineTo({panel.right, tick.at});
  svg.path(grid, "grid");
  for (const AxisTick& tick : up) {
    if (tick.label == "0") svg.line({panel.left, tick.at}, {panel.right, tick.at}, "axis");
  }
}

double widestLabel(const AxisTicks& ticks, double least) {
  for (const AxisTick& tick : ticks) least = std::max(least, textWidth(tick.label, kSmallType));
  return least;
}

void labelLeft(Svg& svg, const Box& panel, const AxisTicks& ticks) {
  for (const AxisTick& tick : ticks) svg.text({panel.left - kLabelInset, tick.at + 4}, "small end", tick.label);
}

void nameLeft(Svg& svg, const Box& panel, const AxisTicks& ticks, std::string_view name) {
  svg.markup(fmt::format(R"svg(<text transform="translate({} {}) rotate(-90)" class="small middle">{}</text>)svg",
                         pixels(panel.left - widestLabel(ticks) - kLabelInset - 8), pixels(panel.middle().y),
                         escaped(name)));
}

double labelBelow(Svg& svg, const Box& panel, const AxisTicks& ticks, std::string_view name) {
  for (const AxisTick& tick : ticks) svg.text({tick.at, panel.bottom + 16}, "small middle", tick.label);
  svg.text({panel.middle().x, panel.bottom + 33}, "small middle", name);
  return panel.bottom + 36;
}

std::string withUnit(std::string_view name, std::string_view unit) {
  return unit.empty() ? std::string(name) : fmt::format("{} ({})", name, typesetUnit(unit));
}

}  // namespace locosim
