#include "features/plot/run_figure.hpp"

#include "base/format.hpp"
#include "base/words.hpp"

namespace locosim::plotting {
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
    if (!run.caveats.empty()) notes.push_back(fmt::format("In {}, {}.", run.name, join(run.caveats, "; ")));
  }
  if (stride >= kStrideWorthSaying) {
    notes.push_back(
        fmt::format("Lines join the lowest and the highest of every {} frames, so no spike is lost. "
                    "Plot with --from and --to for a closer look.",
                    stride));
  }
  return notes;
}

}  // namespace

std::string unitIn(const PlottedRuns& runs, std::string_view unit) {
  std::vector<std::string_view> names;
  for (const PlottedRun& run : runs) {
    const std::string_view name = run.namesUnit ? run.units.name(unit) : unnamedUnit(unit);
    if (std::ranges::count(names, name) == 0) names.push_back(name);
  }
  return join(names, " or ");
}

RunFigure runFigure(const PlottedRuns& runs, const std::optional<Standalone>& standalone) {
  Svg svg;
  const double top = drawLegend(svg, namesIn(runs), drawnDashed(runs), beginFigure(svg, standalone));
  const std::vector<PathView> views = pathViewsOf(runs);
  const bool mapped = !views.empty();
  const double right = kFigureWidth - kMargin;
  const TimePanels panels = drawTimePanels(svg, runs, kPanelsLeft, mapped ? kPanelsRight : right - kKeyRoom, top);
  const Box& box = panels.box;
  double bottom = labelBelow(svg, {box.left, box.top, box.right, box.bottom + 3}, panels.ticks, "time (s)");

  double width = kFigureWidth;
  if (mapped) {
    const Box taken = drawPathViews(svg, runs, views, {kMapLeft, box.top, right, box.bottom - kMapKeyRoom});
    width = taken.right + kMargin;
    bottom = std::max(bottom, taken.bottom);
  }
  constexpr std::string_view kLabel = "Speed, state and inputs over time, and the path";
  return {endFigure(svg, width, bottom, notesOn(runs), kLabel, standalone), panels, views};
}

}  // namespace locosim::plotting
