// The figure of one run, or of several laid over each other.
#pragma once

#include <algorithm>

#include "base/numbers.hpp"
#include "features/plot/run_outline.hpp"
#include "io/units.hpp"
#include "model/course.hpp"
#include "picture/chart.hpp"
#include "sim/measure/columns.hpp"

namespace locosim::plotting {

/// A CSV file does not say whether its lengths are metres or tiles, so a plot of one calls them "units".
inline std::string_view unnamedUnit(std::string_view unit) {
  return unit == "m" ? "units" : unit == "m/s" ? "units/s" : unit == "m/m" ? "units/unit" : unit;
}

inline Metric asPlotted(Metric metric, bool namesUnit) {
  if (!namesUnit) metric.unit = unnamedUnit(metric.unit);
  return metric;
}

/// A run to be drawn, whether simulated or read from a file.
struct PlottedRun {
  std::string name;
  RunOutline outline;
  Columns columns;  ///< Those that its frames hold. A file may lack some.
  std::optional<Stats> stats = {};
  std::optional<double> fps = {};      ///< Of a simulated run, unless its trace has uneven frames.
  std::optional<double> feelFps = {};  ///< Where it was asked for, or the preset has a fixed tick.
  Units units = {};
  bool namesUnit = true;
  Fields fields = {};      ///< As its outline has them.
  bool sideOn = false;     ///< It then has no columns of a second axis.
  bool simulated = false;  ///< All such runs of a picture played the same trace.
  bool hasReasons = false;
  std::vector<Solid> ground = {};  ///< Of a slope or a course.
  std::vector<std::string> caveats = {};
  std::map<State, std::string> colours = {};  ///< Of its states, as colourStates gives them.

  [[nodiscard]] std::string styleOf(State state) const { return "in-" + colours.at(state); }

  /// `fps`, or else the mean of its frames.
  [[nodiscard]] double rate() const {
    const double mean = static_cast<double>(outline.frameCount) / std::max(outline.totals.seconds, 1e-9);
    return fps.value_or(std::clamp(std::round(mean), kMinFps, kMaxFps));
  }
  /// A column, or the key of a field that holds some number.
  [[nodiscard]] bool has(std::string_view key) const {
    if (key.starts_with("field:")) return outline.lines.contains(std::string(key));
    return std::ranges::count(columns, key, &Column::name) > 0;
  }
};

using PlottedRuns = std::vector<PlottedRun>;

inline bool anyHas(const PlottedRuns& runs, std::string_view column) {
  return std::ranges::any_of(runs, [&](const PlottedRun& run) { return run.has(column); });
}

/// A unit of the tables, as these runs have it: "m/s", "tiles/s", or "m/s or tiles/s".
std::string unitIn(const PlottedRuns& runs, std::string_view unit);

/// In a figure, dashes would hide the spikes in lines as dense as those of a long run.
inline bool drawnDashed(const PlottedRuns& runs) {
  return std::ranges::all_of(runs, [](const PlottedRun& run) { return run.outline.frameCount <= 8000; });
}

/// Thinner, if the run has several frames to a pixel.
inline std::string weighted(const std::string& lineStyle, const RunOutline& run) {
  return run.frameCount > 1500 ? lineStyle + " dense" : lineStyle;
}

/// The twelve states have a colour each. Any others get one that no other state of the picture has, while those last.
void colourStates(PlottedRuns& runs);

/// A level line on the speed panel. Its dots take the colours of its runs in turn.
struct TopSpeed {
  float value;
  bool running;
  std::string_view source;  ///< The stat that states it, if one does.
  std::vector<std::size_t> runs;

  [[nodiscard]] std::string label() const { return (running ? "run " : "walk ") + roundedText(value); }
};

// The panels that share the time axis.

/// To the right of the panels, for what names their lines.
inline constexpr double kKeyRoom = 72;

/// What was drawn, so that a page can draw it again for another width and another stretch of time.
struct TimePanels {
  struct Line {
    std::size_t run;
    std::string key;
    std::string style;
    std::string_view label = {};
  };
  struct Panel {
    std::string title;
    std::string unit = {};
    std::optional<AxisScale> scale = {};  ///< The strips of states have none.
    std::vector<Line> lines = {};
    std::vector<TopSpeed> tops = {};
    bool tinted = false;
    std::optional<std::size_t> buttonsOf = {};  ///< The run whose buttons are below it.
    std::vector<std::size_t> inputsOf = {};     ///< The runs that had the inputs which it shows.
  };

  Box box;  ///< Around all the panels.
  AxisScale time;
  AxisTicks ticks;
  std::vector<Panel> drawn;

  /// Makes room below the last panel for another, with its heading.
  Box addPanel(double height);
};

/// A panel that would be empty is left out. The time axis is labelled below `box`.
TimePanels drawTimePanels(Svg& svg, const PlottedRuns& runs, double left, double right, double top);

// States and buttons as bands along the time axis.

/// A strip for each run, and a key to the colours.
void drawStates(Svg& svg, TimePanels& panels, const PlottedRuns& runs);
/// Faintly, as the ground of another panel.
void tintWithStates(Svg& svg, const TimePanels& panels, const PlottedRun& run, const Box& panel);
/// A lane for each button that is used, straight below the last panel.
void drawButtons(Svg& svg, TimePanels& panels, const RunOutline& run);

// The path, from above and from the side.

/// A page draws the same views as the figure, and path.js follows path_views.cpp.
struct PathView {
  enum class Kind { above, side, jump };
  struct Axis {
    std::string_view column;  ///< In the data of a page.
    float Footprint::*value;
    std::string_view name;
  };

  Kind kind;
  std::string_view id;
  std::string_view title;
  Axis across;
  Axis up;
  std::vector<std::size_t> runs = {};  ///< Those that it shows.
  double headroom = 0;                 ///< Above the path, so that a ceiling which stops the body shows.

  /// An unrolled path does not lie over its slope or its course.
  [[nodiscard]] bool showsGround() const { return kind == Kind::side && across.value != &Footprint::travelled; }
};

/// From above unless all are side-on, from the side if one is or leaves the ground, and the longest jump of each.
std::vector<PathView> pathViewsOf(const PlottedRuns& runs);
/// Such as "tiles of 16 px"; empty unless all the runs have tiles.
std::string tileWords(const PlottedRuns& runs);
/// Such as "3.5 tiles (56 px) high, 6 tiles (96 px) long".
std::string jumpWords(const PlottedRun& run);
/// One below the other, in `room` as far as they fit. Returns the room that they took.
Box drawPathViews(Svg& svg, const PlottedRuns& runs, const std::vector<PathView>& views, const Box& room);

// The whole figure: those panels and those views.

struct RunFigure {
  std::string svg;
  TimePanels panels;
  std::vector<PathView> views;
};

/// There are from 1 to kMostSeries runs, each of a frame or more.
RunFigure runFigure(const PlottedRuns& runs, const std::optional<Standalone>& standalone);

}  // namespace locosim::plotting
