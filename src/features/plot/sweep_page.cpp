// The page about a sweep: its figure, and its values if they are few.

#include "base/format.hpp"
#include "features/plot/pages.hpp"
#include "features/plot/sweep_figure.hpp"
#include "picture/markup.hpp"
#include "text/table.hpp"

namespace locosim::plotting {
namespace {

constexpr std::uint64_t kMostRows = 1000;

std::string valuesTable(const SweepOutline& sweep) {
  std::string headings;
  for (const SweepAxis& axis : sweep.axes) {
    if (axis.binned || sweep.rowCount > kMostRows) return {};
    headings += columnHeading(variableLabel(axis.variable));
  }
  for (const Metric* metric : sweep.metrics) headings += columnHeading(escaped(metric->name));
  const SweepAxis& across = sweep.axes.front();
  const SweepAxis& up = sweep.axes.back();
  std::string rows;
  for (std::size_t x = 0; x < across.values.size(); ++x) {
    for (std::size_t index = x; index < sweep.cells[0].size(); index += across.values.size()) {
      if (sweep.cells[0][index].count + sweep.cells[0][index].nevers == 0) continue;
      std::string cells = rowHeading(valueLabel(across.variable, across.values[x]));
      if (sweep.axes.size() == 2) cells += rowHeading(valueLabel(up.variable, up.values[index / across.values.size()]));
      for (std::size_t i = 0; i < sweep.metrics.size(); ++i) {
        const SweepCell& value = sweep.cells[i][index];
        cells += cell(metricWords(*sweep.metrics[i], value.count > 0 ? value.mean() : kNever));
      }
      rows += row(cells);
    }
  }
  return table("Values", headings, rows);
}

}  // namespace

std::string sweepPage(const PlottedSweeps& sweeps, bool skipsConstants, const Standalone& standalone) {
  std::string body =
      fmt::format(R"(<section id="plots"><div class="scroll" role="region" tabindex="0" aria-label="Plots">)"
                  "{}</div></section>\n",
                  sweepFigure(sweeps, skipsConstants, std::nullopt));
  for (std::size_t i = 0; i < sweeps.size(); ++i) {
    body += section(fmt::format("values{}", i + 1), "Values", sweeps[i].name, valuesTable(sweeps[i].outline));
  }
  std::string rows;
  for (const Metric* metric : sweeps[0].outline.metrics)
    rows += row(rowHeading(escaped(metric->name)) + cell(metric->meaning));
  return page(standalone, body + section("metrics", "Metrics", "What each of them measures.",
                                         table("Metrics", columnHeading("metric") + columnHeading("meaning"), rows)));
}

}  // namespace locosim::plotting
