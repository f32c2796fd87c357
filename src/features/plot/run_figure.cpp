#include "features/plot/run_figure.hpp"

#include "base/format.hpp"
#include "base/maths.hpp"
#include "base/numbers.hpp"
#include "base/words.hpp"

namespace locosim::plotting {
namespace {

/// Beyond this the marks would bury the path.
constexpr std::uint64_t kMostMarks = 120;

/// The pixels between the path and the panel's edge.
constexpr double kInset = 20;
constexpr double kLeastGridSpacing = 40;

struct PathMap {
  AxisScale x;
  AxisScale z;
};

bool hasPath(const PlottedRun& run) { return run.has("pos_x") && run.has("pos_z"); }

/// In x and in z.
std::pair<Interval, Interval> groundCovered(const PlottedRuns& runs) {
  Interval x;
  Interval z;
  for (const PlottedRun& run : runs) {
    if (!hasPath(run)) continue;
    for (const Footprint& print : run.outline.path) {
      x.include(print.x);
      z.include(print.z);
    }
  }
  return {x, z};
}

PathMap mapFor(const PlottedRuns& runs, const Box& panel) {
  const auto [x, z] = groundCovered(runs);
  const double least = std::max(x.size(), z.size()) > 0 ? 1e-3 : 2;
  const double metresPerPixel = std::max(x.atLeast(least).size() / (panel.width() - 2 * kInset),
                                         z.atLeast(least).size() / (panel.height() - 2 * kInset));
  const auto around = [&](const Interval& interval, double pixelCount) {
    const double middle = (interval.low + interval.high) / 2;
    return Interval{middle - metresPerPixel * pixelCount / 2, middle + metresPerPixel * pixelCount / 2};
  };
  PathMap map{{around(x, panel.width()), panel.left, panel.right},
              {around(z, panel.height()), panel.bottom, panel.top}};
  // One step for both axes makes the grid square.
  map.x.step = map.z.step = roundStep(kLeastGridSpacing * metresPerPixel);
  return map;
}

/// Every second or third tick, if the numbers are long.
AxisTicks labelsAcross(AxisScale x) {
  const double step = x.step;
  const double spacing = x.at(step) - x.at(0);
  double room = spacing;
  for (const AxisTick& tick : x.ticks()) {
    for (; room < textWidth(tick.label, kSmallType) + 10; room += spacing) x.step += step;
  }
  return x.ticks();
}

Point placeOf(const PathMap& map, float x, float z) { return {map.x.at(x), map.z.at(z)}; }

void addArrow(Shape& shape, Point at, double degrees) {
  const SinCos facing = sinCosDegrees(degrees);
  const auto corner = [&](double ahead, double right) {
    return Point{at.x + ahead * facing.sin + right * facing.cos, at.y - ahead * facing.cos + right * facing.sin};
  };
  shape.moveTo(corner(6, 0)).lineTo(corner(-4, 4.2)).lineTo(corner(-1.5, 0)).lineTo(corner(-4, -4.2));
}

/// One every `interval` seconds, except where the character has hardly moved since the last.
Shape facingArrows(const PathMap& map, const std::vector<Footprint>& path, double interval) {
  constexpr double kLeastApart = 12;
  Shape arrows;
  Point last = placeOf(map, path.front().x, path.front().z);
  double due = path.front().time;
  for (const Footprint& print : path) {
    if (print.time < due - 1e-6) continue;
    due = (std::floor(print.time / interval + 1e-3) + 1) * interval;
    const Point at = placeOf(map, print.x, print.z);
    if (std::max(std::abs(at.x - last.x), std::abs(at.y - last.y)) < kLeastApart) continue;
    addArrow(arrows, at, std::fmod(static_cast<double>(print.facing), 360.0));
    last = at;
  }
  return arrows;
}

void drawPath(Svg& svg, const PathMap& map, const RunOutline& run, const std::string& style) {
  Shape shape;
  shape.moveTo(placeOf(map, run.path.front().x, run.path.front().z));
  for (const Footprint& print : run.path) shape.lineTo(placeOf(map, print.x, print.z));
  svg.path(shape, weighted(style, run));
}

bool marksTransitions(const PlottedRun& run) {
  return hasPath(run) && run.outline.transitionCount > 0 && run.outline.transitionCount <= kMostMarks;
}

void drawMarks(Svg& svg, const PathMap& map, const PlottedRun& run, std::size_t series, double radius) {
  const Footprint& first = run.outline.path.front();
  const Footprint& last = run.outline.path.back();
  const Point end = placeOf(map, last.x, last.z);
  svg.circle(placeOf(map, first.x, first.z), 7.5, "start", "start");
  svg.rectangle({end.x - 5, end.y - 5, end.x + 5, end.y + 5}, dotStyle(series), "end");
  if (!marksTransitions(run)) return;
  for (const Frame& frame : run.outline.transitions) {
    svg.circle(placeOf(map, frame.posX, frame.posZ), radius,
               fmt::format("mark s{} {}", series, run.styleOf(frame.state)),
               fmt::format("{} s: {} → {}", roundedText(frame.input.endTime), nameOf(frame.previousState),
                           nameOf(frame.state)));
  }
}

double drawKey(Svg& svg, const PlottedRuns& runs, Point at, std::optional<double> arrowInterval) {
  const auto label = [&](double offset, std::string_view words) {
    svg.text({at.x + offset + 15, at.y + 4}, "small", words);
  };
  svg.circle({at.x + 5, at.y}, 5, "start");
  label(0, "start");
  svg.rectangle({at.x + 57, at.y - 4, at.x + 65, at.y + 4}, "held");
  label(56, "end");
  if (std::ranges::any_of(runs, marksTransitions)) {
    svg.circle({at.x + 112, at.y}, 3.6, "mark stick-y in-walk");
    label(106, "enters that colour's state");
  }
  if (arrowInterval) {
    at.y += 17;
    Shape arrow;
    addArrow(arrow, {at.x + 4, at.y}, 90);
    svg.path(arrow, "held");
    label(0, fmt::format("facing, every {} s", roundedText(*arrowInterval)));
  }
  return at.y + 4;
}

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

/// `usual`, unless the path is wide: then a panel that is wider, and no taller than it needs.
Box pathPanel(const PlottedRuns& runs, const Box& usual) {
  constexpr double kWidening = 130;
  constexpr double kLeastHeight = 280;
  const auto [x, z] = groundCovered(runs);
  const double height = std::max(usual.height(), kLeastHeight);
  if (x.size() * height <= z.size() * usual.width()) return {usual.left, usual.top, usual.right, usual.top + height};
  const double width = usual.width() + kWidening;
  const double needed = std::max(width * z.size() / x.size(), width) + 4 * kInset;
  return {usual.left, usual.top, usual.left + width, usual.top + (needed < 0.75 * height ? needed : height)};
}

/// Returns the y below its labels and key.
double drawPathMap(Svg& svg, const PlottedRuns& runs, const Box& panel) {
  const double mostArrows = runs.size() > 2 ? 20 : 40;
  const PathMap map = mapFor(runs, panel);
  const auto [x, z] = groundCovered(runs);
  drawHeading(svg, panel, "Path from above", x.size() > 0 || z.size() > 0 ? "to scale" : "all in one place");
  drawGrid(svg, panel, map.x.ticks(), {});
  for (const AxisTick& tick : map.z.ticks()) svg.line({panel.left, tick.at}, {panel.right, tick.at}, "grid");
  svg.rectangle(panel, "axis");
  labelLeft(svg, panel, map.z.ticks());
  nameLeft(svg, panel, map.z.ticks(), "z, forward (m)");

  double longest = 1;
  for (const PlottedRun& run : runs) longest = std::max(longest, run.outline.time.to - run.outline.time.from);
  const double interval = roundStep(longest / mostArrows);
  for (std::size_t i = 0; i < runs.size(); ++i) {
    if (hasPath(runs[i])) drawPath(svg, map, runs[i].outline, lineStyle(i, drawnDashed(runs)));
  }
  bool anyArrows = false;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    if (!hasPath(runs[i]) || !runs[i].has("facing")) continue;
    const Shape arrows = facingArrows(map, runs[i].outline.path, interval);
    svg.path(arrows, dotStyle(i));
    anyArrows = anyArrows || !arrows.data().empty();
  }
  for (std::size_t i = 0; i < runs.size(); ++i) {
    if (hasPath(runs[i])) drawMarks(svg, map, runs[i], i, runs.size() > 2 ? 2.6 : 3.8);
  }
  return drawKey(svg, runs, {panel.left, labelBelow(svg, panel, labelsAcross(map.x), "x, right (m)") + 16},
                 anyArrows ? std::optional(interval) : std::nullopt);
}

}  // namespace

RunFigure runFigure(const PlottedRuns& runs, const std::optional<Standalone>& standalone) {
  Svg svg;
  const double top = drawLegend(svg, namesIn(runs), drawnDashed(runs), beginFigure(svg, standalone));
  const bool mapped = std::ranges::any_of(runs, hasPath);
  const double right = kFigureWidth - kMargin;
  const TimePanels panels = drawTimePanels(svg, runs, kPanelsLeft, mapped ? kPanelsRight : right - kKeyRoom, top);
  const Box& box = panels.box;
  double bottom = labelBelow(svg, {box.left, box.top, box.right, box.bottom + 3}, panels.ticks, "time (s)");

  double width = kFigureWidth;
  if (mapped) {
    const Box panel = pathPanel(runs, {kMapLeft, box.top, right, box.bottom - kMapKeyRoom});

    width = panel.right + kMargin;
    bottom = std::max(bottom, drawPathMap(svg, runs, panel));
  }
  constexpr std::string_view kLabel = "Speed, state and inputs over time, and the path from above";
  return {endFigure(svg, width, bottom, notesOn(runs), kLabel, standalone), panels};
}

}  // namespace locosim::plotting
