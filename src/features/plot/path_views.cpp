// The path from above and from the side. A view is a pair of a footprint's coordinates.
#include "base/format.hpp"
#include "base/maths.hpp"
#include "base/numbers.hpp"
#include "base/words.hpp"
#include "features/plot/run_figure.hpp"
#include "text/table.hpp"

namespace locosim::plotting {
namespace {

using ViewKind = PathView::Kind;

/// Beyond this the marks would bury the path.
constexpr std::uint64_t kMostMarks = 120;

// In pixels.
constexpr double kInset = 20;  ///< Between the path and the panel's edge.
constexpr double kViewHeadingRoom = 34;
constexpr double kViewLabelRoom = 36;
constexpr double kKeyLine = 17;
constexpr double kLeastTile = 6;   ///< Smaller tiles get no line each.
constexpr double kLeastRise = 30;  ///< A side view with lower jumps than this is stretched upward.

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

void addArrow(Shape& shape, Point at, double degrees) {
  const SinCos facing = sinCosDegrees(degrees);
  const auto corner = [&](double ahead, double right) {
    return Point{at.x + ahead * facing.sin + right * facing.cos, at.y - ahead * facing.cos + right * facing.sin};
  };
  shape.moveTo(corner(6, 0)).lineTo(corner(-4, 4.2)).lineTo(corner(-1.5, 0)).lineTo(corner(-4, -4.2));
}

bool marksTransitions(const PlottedRun& run) {
  return run.outline.transitionCount > 0 && run.outline.transitionCount <= kMostMarks;
}

double drawKey(Svg& svg, Point at, bool hasMarks, std::optional<double> arrowInterval) {
  const auto label = [&](double offset, std::string_view words) {
    svg.text({at.x + offset + 15, at.y + 4}, "small", words);
  };
  svg.circle({at.x + 5, at.y}, 5, "start");
  label(0, "start");
  svg.rectangle({at.x + 57, at.y - 4, at.x + 65, at.y + 4}, "held");
  label(56, "end");
  if (hasMarks) {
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

class ViewPainter {
 public:
  ViewPainter(const PlottedRuns& runs, const PathView& view)
      : runs_(runs), view_(view), inTiles_(!tileWords(runs).empty()) {
    for (const std::size_t run : view.runs) {
      for (const Footprint& print : pathOf(run)) {
        const Point values = valuesOf(run, print);
        across_.include(values.x);
        up_.include(values.y);
        up_.include(values.y + view.headroom);
      }
    }
  }

  [[nodiscard]] bool isWiderThan(double width, double height) const {
    return across_.size() * height > up_.size() * width;
  }

  /// A view from the side is as tall as its path needs, up to `room`. One from above takes it all, unless its path is
  /// wide.
  [[nodiscard]] double heightFor(double width, double room) const {
    constexpr double kLowestSide = 100;
    if (view_.kind == ViewKind::above) {
      const double needed = width + 4 * kInset;
      return isWiderThan(width, width) && needed < 0.75 * room ? needed : room;
    }
    return std::clamp(riseAt(width) * stretchAt(width) + 2 * kInset, kLowestSide, room);
  }

  /// Returns the y below its labels.
  double draw(Svg& svg, const Box& panel) {
    fitTo(panel);
    drawHeading(svg, panel, view_.title, scaleWords(panel));
    if (view_.showsGround()) drawGrounds(svg);
    drawGround(svg, panel);
    labelLeft(svg, panel, y_.ticks());
    nameLeft(svg, panel, y_.ticks(), withUnit(view_.up.name, unitIn(runs_, "m")));
    for (const std::size_t run : view_.runs) drawTrail(svg, run);
    if (view_.kind == ViewKind::above) drawFacings(svg);
    if (view_.kind != ViewKind::jump) {
      for (const std::size_t run : view_.runs) drawMarks(svg, run);
    }
    return labelBelow(svg, panel, labelsAcross(x_), withUnit(view_.across.name, unitIn(runs_, "m")));
  }

  /// In seconds, if any arrows were drawn.
  [[nodiscard]] std::optional<double> arrowInterval() const { return arrowInterval_; }

 private:
  [[nodiscard]] const std::vector<Footprint>& pathOf(std::size_t run) const {
    const RunOutline& outline = runs_[run].outline;
    return view_.kind == ViewKind::jump ? outline.longestJump.path : outline.path;
  }

  /// Jumps all count from their take-off, so that they lie on each other.
  [[nodiscard]] Point valuesOf(std::size_t run, const Footprint& print) const {
    const Footprint origin = view_.kind == ViewKind::jump ? pathOf(run).front() : Footprint{};
    return {print.*view_.across.value - origin.*view_.across.value, print.*view_.up.value - origin.*view_.up.value};
  }

  [[nodiscard]] Point placeOf(std::size_t run, const Footprint& print) const {
    const Point values = valuesOf(run, print);
    return {x_.at(values.x), y_.at(values.y)};
  }

  [[nodiscard]] bool moves() const { return across_.size() > 0 || up_.size() > 0; }
  [[nodiscard]] double leastSize() const { return moves() && !inTiles_ ? 1e-3 : 2; }

  /// The pixels from the lowest point to the highest, if the path is to scale and fills this width.
  [[nodiscard]] double riseAt(double width) const {
    return up_.size() * (width - 2 * kInset) / across_.atLeast(leastSize()).size();
  }

  [[nodiscard]] double stretchAt(double width) const {
    const double rise = riseAt(width);
    return view_.kind == ViewKind::side && rise > 1e-6 && rise < kLeastRise ? roundStep(kLeastRise / rise) : 1;
  }

  void fitTo(const Box& panel) {
    const double stretch = stretchAt(panel.width());
    const double perPixel = std::max(across_.atLeast(leastSize()).size() / (panel.width() - 2 * kInset),
                                     up_.atLeast(leastSize()).size() * stretch / (panel.height() - 2 * kInset));
    const double leastSpacing = view_.kind == ViewKind::above ? 40 : 22;
    const auto scale = [&](const Interval& values, double from, double to, double unitsPerPixel) {
      const double middle = (values.low + values.high) / 2;
      const double half = unitsPerPixel * std::abs(to - from) / 2;
      const double step = roundStep(leastSpacing * unitsPerPixel);
      return AxisScale{{middle - half, middle + half}, from, to, inTiles_ ? std::max(step, 1.0) : step};
    };
    x_ = scale(across_, panel.left, panel.right, perPixel);
    y_ = scale(up_, panel.bottom, panel.top, perPixel / stretch);
  }

  [[nodiscard]] std::string scaleWords(const Box& panel) const {
    if (!moves()) return "all in one place";
    const double stretch = stretchAt(panel.width());
    return (stretch > 1 ? fmt::format("heights ×{}", stretch) : "to scale") + (inTiles_ ? ", " + tileWords(runs_) : "");
  }

  void drawGround(Svg& svg, const Box& panel) const {
    if (inTiles_ && panel.width() / x_.values.size() >= kLeastTile) {
      const auto eachTile = [](const AxisScale& scale) { return AxisScale{scale.values, scale.from, scale.to, 1}; };
      drawGrid(svg, panel, eachTile(x_).ticks(), eachTile(y_).ticks());
    }
    if (view_.kind == ViewKind::above) {
      drawGrid(svg, panel, x_.ticks(), {});
      for (const AxisTick& tick : y_.ticks()) svg.line({panel.left, tick.at}, {panel.right, tick.at}, "grid");
    } else {
      drawGrid(svg, panel, x_.ticks(), y_.ticks());  // which marks the floor
    }
    svg.rectangle(panel, "axis");
  }

  /// Where the runs differ in their ground, each has it outlined in its colour.
  void drawGrounds(Svg& svg) const {
    const std::vector<Solid>& first = runs_[view_.runs.front()].ground;
    if (std::ranges::all_of(view_.runs, [&](std::size_t run) { return runs_[run].ground == first; })) {
      drawSolids(svg, first, "solid");
      return;
    }
    for (const std::size_t run : view_.runs) drawSolids(svg, runs_[run].ground, fmt::format("solid own s{}", run));
  }

  /// Each is cut to the panel, at the places where it crosses the top and the bottom too.
  void drawSolids(Svg& svg, const std::vector<Solid>& solids, std::string_view style) const {
    for (const Solid& solid : solids) {
      const double from = std::max(solid.from, x_.values.low);
      const double to = std::min(solid.to, x_.values.high);
      if (from >= to) continue;
      std::vector<double> corners{from, to};
      for (const double edge : {y_.values.low, y_.values.high}) {
        if (solid.gradient != 0) corners.push_back(std::clamp((edge - solid.intercept) / solid.gradient, from, to));
      }
      std::ranges::sort(corners);
      const double back = solid.hangs ? y_.to : y_.from;
      Shape shape;
      shape.moveTo({x_.at(from), back});
      for (const double along : corners)
        shape.lineTo({x_.at(along), y_.at(std::clamp(solid.heightAt(along), y_.values.low, y_.values.high))});
      svg.path(shape.lineTo({x_.at(to), back}), style);
    }
  }

  void drawTrail(Svg& svg, std::size_t run) const {
    Shape shape;
    shape.moveTo(placeOf(run, pathOf(run).front()));
    for (const Footprint& print : pathOf(run)) shape.lineTo(placeOf(run, print));
    const std::string style = lineStyle(run, drawnDashed(runs_));
    svg.path(shape, view_.kind == ViewKind::jump ? style : weighted(style, runs_[run].outline));
  }

  /// One every `interval` seconds, except where the character has hardly moved since the last.
  [[nodiscard]] Shape facingArrows(std::size_t run, double interval) const {
    constexpr double kLeastApart = 12;
    Shape arrows;
    Point last = placeOf(run, pathOf(run).front());
    double due = pathOf(run).front().time;
    for (const Footprint& print : pathOf(run)) {
      if (print.time < due - 1e-6) continue;
      due = (std::floor(print.time / interval + 1e-3) + 1) * interval;
      const Point at = placeOf(run, print);
      if (std::max(std::abs(at.x - last.x), std::abs(at.y - last.y)) < kLeastApart) continue;
      addArrow(arrows, at, std::fmod(static_cast<double>(print.facing), 360.0));
      last = at;
    }
    return arrows;
  }

  void drawFacings(Svg& svg) {
    const double mostArrows = runs_.size() > 2 ? 20 : 40;
    double longest = 1;
    for (const PlottedRun& run : runs_) longest = std::max(longest, run.outline.time.to - run.outline.time.from);
    const double interval = roundStep(longest / mostArrows);
    for (const std::size_t run : view_.runs) {
      if (!runs_[run].has("facing")) continue;
      const Shape arrows = facingArrows(run, interval);
      svg.path(arrows, dotStyle(run));
      if (!arrows.data().empty()) arrowInterval_ = interval;
    }
  }

  void drawMarks(Svg& svg, std::size_t run) const {
    const Point end = placeOf(run, pathOf(run).back());
    svg.circle(placeOf(run, pathOf(run).front()), 7.5, "start", "start");
    svg.rectangle({end.x - 5, end.y - 5, end.x + 5, end.y + 5}, dotStyle(run), "end");
    if (!marksTransitions(runs_[run])) return;
    const double radius = runs_.size() > 2 || view_.kind == ViewKind::side ? 2.6 : 3.8;
    for (const TracedFrame& frame : runs_[run].outline.transitions) {
      svg.circle(placeOf(run, footprintOf(frame)), radius,
                 fmt::format("mark s{} {}", run, runs_[run].styleOf(frame.state)),
                 fmt::format("{} s: {} → {}", roundedText(frame.input.endTime), nameOf(frame.previousState),
                             nameOf(frame.state)));
    }
  }

  const PlottedRuns& runs_;
  const PathView& view_;
  bool inTiles_;
  Interval across_;
  Interval up_;
  AxisScale x_{};
  AxisScale y_{};
  std::optional<double> arrowInterval_;
};

/// A line for each run. Returns the y below them.
double drawJumpSizes(Svg& svg, const PlottedRuns& runs, const PathView& view, const Box& panel, double y) {
  constexpr double kSample = 22;
  for (const std::size_t run : view.runs) {
    y += kKeyLine;
    svg.line({panel.left, y - 4}, {panel.left + kSample, y - 4}, lineStyle(run, drawnDashed(runs)) + " sample");
    svg.text({panel.left + kSample + 7, y}, "small",
             fitted(jumpWords(runs[run]), kSmallType, panel.width() - kSample + kMargin / 2));
  }
  return y;
}

bool leavesTheGround(const PlottedRun& run) {
  constexpr double kLeastHeight = 0.01;
  Interval heights;
  for (const Footprint& print : run.outline.path) heights.include(print.y);
  return heights.size() > kLeastHeight;
}

}  // namespace

std::vector<PathView> pathViewsOf(const PlottedRuns& runs) {
  constexpr PathView::Axis kRight{"pos_x", &Footprint::x, "x, right"};
  constexpr PathView::Axis kForward{"pos_z", &Footprint::z, "z, forward"};
  constexpr PathView::Axis kUp{"pos_y", &Footprint::y, "height"};
  // A path that can turn is unrolled, so that a jump keeps its shape whichever way it heads.
  constexpr PathView::Axis kAlong{"travelled", &Footprint::travelled, "along the path"};
  const bool allSideOn = std::ranges::all_of(runs, &PlottedRun::sideOn);
  const bool hasGround = std::ranges::any_of(runs, [](const PlottedRun& run) { return !run.ground.empty(); });
  PathView above{ViewKind::above, "path", "Path from above", kRight, kForward};
  PathView side{ViewKind::side, "side", "Path from the side", allSideOn ? kRight : kAlong, kUp};
  if (hasGround && std::ranges::none_of(runs, &PlottedRun::sideOn)) side.across = kForward;
  PathView jump{ViewKind::jump, "jump", "Longest jump", {kAlong.column, kAlong.value, "from the take-off"}, kUp};
  bool needsSide = hasGround;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    const PlottedRun& run = runs[i];
    if (run.has("pos_x") && run.has("pos_z")) above.runs.push_back(i);
    if (!run.has("pos_x") || !run.has("pos_y")) continue;
    side.runs.push_back(i);
    if (std::ranges::any_of(run.ground, &Solid::hangs))
      side.headroom = std::max<double>(side.headroom, bodyHeightOf(*run.stats));
    needsSide = needsSide || run.sideOn || leavesTheGround(run);
    if (run.outline.longestJump.length() > 0) jump.runs.push_back(i);
  }
  std::vector<PathView> views{above, side, jump};
  if (!needsSide) views.resize(1, above);
  std::erase_if(views, [](const PathView& view) { return view.runs.empty(); });
  return views;
}

std::string tileWords(const PlottedRuns& runs) {
  if (!std::ranges::all_of(runs, &Units::inTiles, &PlottedRun::units)) return {};
  const Units& first = runs.front().units;
  const bool allAlike = std::ranges::count(runs, first, &PlottedRun::units) == std::ssize(runs);
  return allAlike ? "tiles of " + first.inPixels(1, "m") : "tiles of several sizes";
}

std::string jumpWords(const PlottedRun& run) {
  const Arc& jump = run.outline.longestJump;
  const Metric length = asPlotted(metricNamed("jump_distance"), run.namesUnit);
  return fmt::format("{} high, {} long", metricWordsInFull(length, jump.height, run.units),
                     metricWordsInFull(length, jump.length(), run.units));
}

Box drawPathViews(Svg& svg, const PlottedRuns& runs, const std::vector<PathView>& views, const Box& room) {
  constexpr double kWidening = 130;
  constexpr double kLeastAbove = 280;
  std::vector<ViewPainter> painters;
  for (const PathView& view : views) painters.emplace_back(runs, view);
  const bool isWide = views.back().kind != ViewKind::above ||
                      painters[0].isWiderThan(room.width(), std::max(room.height(), kLeastAbove));
  const double width = room.width() + (isWide ? kWidening : 0);
  const double tallestSide = views[0].kind == ViewKind::above ? 150 : 280;
  double spare = room.height();
  for (std::size_t i = 1; i < views.size(); ++i)
    spare -= kViewLabelRoom + kViewHeadingRoom + painters[i].heightFor(width, tallestSide);

  double bottom = room.top - kViewHeadingRoom;
  for (std::size_t i = 0; i < views.size(); ++i) {
    const double top = bottom + kViewHeadingRoom;
    const double tallest = views[i].kind == ViewKind::above ? std::max(spare, kLeastAbove) : tallestSide;
    const Box panel{room.left, top, room.left + width, top + painters[i].heightFor(width, tallest)};
    bottom = painters[i].draw(svg, panel);
    if (i == 0) {
      const auto hasMarks = [&](std::size_t run) { return marksTransitions(runs[run]); };
      bottom = drawKey(svg, {panel.left, bottom + 16}, std::ranges::any_of(views[i].runs, hasMarks),
                       painters[i].arrowInterval());
    }
    if (views[i].kind == ViewKind::jump) bottom = drawJumpSizes(svg, runs, views[i], panel, bottom);
  }
  return {room.left, room.top, room.left + width, bottom};
}

}  // namespace locosim::plotting
