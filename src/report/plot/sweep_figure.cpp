#include "report/plot/sweep_figure.hpp"

#include <algorithm>

#include "analysis/sensitivity.hpp"
#include "base/compose.hpp"
#include "report/metric_words.hpp"
#include "report/plot/sweep_axis.hpp"

namespace locosim {
namespace {

struct Summary {
  Reach reach;
  bool hasNever = false;

  [[nodiscard]] bool isConstant() const {
    return reach.empty() || (!hasNever && !movedNoticeably(reach.low, reach.high));
  }
};

Summary summaryOf(const PlottedSweeps& sweeps, std::size_t metric) {
  Summary summary;
  for (const PlottedSweep& sweep : sweeps) {
    const std::vector<SweepCell>& cells = sweep.outline.cells[metric];
    summary.reach = reachOf(cells, summary.reach);
    for (const SweepCell& cell : cells) summary.hasNever = summary.hasNever || (cell.count == 0 && cell.nevers > 0);
  }
  return summary;
}

/// The metrics that get a panel. What there is to say of the rest is added to `notes`.
std::vector<std::size_t> chooseMetrics(const PlottedSweeps& sweeps, bool skipsConstants,
                                       std::vector<std::string>& notes) {
  const Metrics& metrics = sweeps.front().outline.metrics;
  std::vector<Summary> summaries;
  for (std::size_t i = 0; i < metrics.size(); ++i) summaries.push_back(summaryOf(sweeps, i));
  const bool anyChanges = !std::all_of(summaries.begin(), summaries.end(), std::mem_fn(&Summary::isConstant));
  std::vector<std::size_t> chosen;
  std::vector<std::string> constants;
  bool showsNever = false;
  for (std::size_t i = 0; i < metrics.size(); ++i) {
    const Summary& summary = summaries[i];
    if (skipsConstants && anyChanges && summary.isConstant()) {
      const double value = summary.reach.empty() ? kNever : summary.reach.low;
      constants.push_back(compose("{} {}", metrics[i]->name, metricWords(*metrics[i], value)));
    } else {
      chosen.push_back(i);
      showsNever = showsNever || summary.hasNever;
    }
  }
  if (showsNever) notes.emplace_back("Grey marks where it never happened.");
  if (!constants.empty()) notes.push_back(compose("The same in every row: {}.", join(constants)));
  return chosen;
}

}  // namespace

Reach reachOf(const std::vector<SweepCell>& cells, Reach reach) {
  for (const SweepCell& cell : cells) {
    if (cell.count == 0) continue;
    reach.include(cell.low);
    reach.include(cell.high);
  }
  return reach;
}

std::string sweepFigure(const PlottedSweeps& sweeps, bool skipsConstants, const std::optional<Standalone>& standalone) {
  const SweepOutline& first = sweeps.front().outline;
  const bool isMap = first.axes.size() == 2;
  Svg svg;
  double top = beginFigure(svg, standalone);
  std::vector<LegendEntry> legend;
  for (std::size_t i = 0; i < sweeps.size(); ++i) legend.push_back({sweeps[i].name, lineStyle(i, true)});
  top = sweeps.size() > 1 ? drawLegend(svg, legend, top) : top - 6;

  std::vector<std::string> notes;
  if (isMap && (first.axes[0].binned || first.axes[1].binned))
    notes.emplace_back("Each cell is the mean of the rows in it, and blank if there are none.");
  const std::vector<std::size_t> metrics = chooseMetrics(sweeps, skipsConstants, notes);
  const bool hasLongLabels = std::any_of(first.axes.begin(), first.axes.end(), [](const SweepAxis& axis) {
    return axis.variable.stat && (*axis.variable.stat)->kind == StatKind::choice;
  });
  const std::size_t columns = std::min<std::size_t>(metrics.size(), hasLongLabels || metrics.size() == 4 ? 2 : 3);
  const double width = (kFigureWidth - 2 * kMargin) / static_cast<double>(columns);
  const double height = std::min(width * (isMap ? 0.8 : 0.68), 520.0);
  for (std::size_t i = 0; i < metrics.size(); ++i) {
    if (i > 0 && i % columns == 0) top += height;
    const double left = kMargin + width * static_cast<double>(i % columns);
    const Box room{left, top, left + width, top + height};
    isMap ? drawHeatMap(svg, first, metrics[i], room) : drawSweepLines(svg, sweeps, metrics[i], room);
  }
  return endFigure(svg, kFigureWidth, top + height, notes,
                   isMap ? "A heat map of each metric" : "A line for each metric", standalone);
}

}  // namespace locosim
