#include "report/plot/run_figure.hpp"

#include "base/compose.hpp"

namespace locosim {
namespace {

// From left to right: tick labels, the time panels, their keys, the map's labels, the map.
constexpr double kPanelsLeft = 72;

constexpr double kPanelsRight = 644;
constexpr double kMapLeft = 780;
constexpr double kMapKeyRoom = 38;

std::vector<std::string> notesOn(const PlottedRuns& runs) {
  constexpr std::uint64_t kStrideWorthSaying = 8;
  std::vector<std::string> notes;
  std::uint64_t stride = 1;
  for (const PlottedRun& run : runs) {
    stride = std::max(stride, run.outline.stride);
    if (!run.caveats.empty()) notes.push_back(compose("In {}, {}.", run.name, join(run.caveats, "; ")));
  }
  if (stride >= kStrideWorthSaying) {
    notes.push_back(
        compose("Lines join the lowest and the highest of every {} frames, so no spike is lost. "
                "Plot with --from and --to for a closer look.",
                stride));
  }
  return notes;
}

}  // namespace

RunFigure runFigure(const PlottedRuns& runs, const std::optional<Standalone>& standalone) {
  Svg svg;
  double top = beginFigure(svg, standalone);
  std::vector<LegendEntry> legend;
  for (std::size_t i = 0; i < runs.size(); ++i) legend.push_back({runs[i].name, lineStyle(i, drawnDashed(runs))});
  top = runs.size() > 1 ? drawLegend(svg, legend, top) : top - 6;

  const bool mapped = std::any_of(runs.begin(), runs.end(), hasPath);
  const double right = kFigureWidth - kMargin;
  const TimePanels panels = drawTimePanels(svg, runs, kPanelsLeft, mapped ? kPanelsRight : right - kKeyRoom, top);
  const Box& box = panels.box;
  double bottom = labelBelow(svg, {box.left, box.top, box.right, box.bottom + 3}, panels.ticks, "time (s)");
  std::optional<PathMap> map;
  double width = kFigureWidth;
  if (mapped) {
    const Box panel = pathPanel(runs, {kMapLeft, box.top, right, box.bottom - kMapKeyRoom});
    map = drawPathMap(svg, runs, panel);
    width = panel.right + kMargin;
    bottom = std::max(bottom, map->bottom);
  }
  constexpr std::string_view kLabel = "Speed, state and inputs over time, and the path from above";
  return {endFigure(svg, width, bottom, notesOn(runs), kLabel, standalone), panels, map};
}

}  // namespace locosim
