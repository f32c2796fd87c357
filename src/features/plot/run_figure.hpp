// The figure of one run, or of several laid over each other.
#pragma once

#include <algorithm>

#include "features/plot/run_outline.hpp"
#include "picture/chart.hpp"
#include "sim/columns.hpp"

namespace locosim::plotting {

// A run to be drawn, whether simulated or read from a file.

struct PlottedRun {
  std::string name;
  RunOutline outline;
  Columns columns;  ///< Those that its frames hold. A file may lack some.
  std::optional<Stats> stats = {};
  std::optional<double> fps = {};  ///< Of a simulated run, unless its trace has uneven frames.
  bool simulated = false;          ///< All such runs of a picture played the same trace.
  bool hasReasons = false;
  std::vector<std::string> caveats = {};

  [[nodiscard]] bool has(std::string_view column) const {
    return std::any_of(columns.begin(), columns.end(), [&](const Column* one) { return one->name == column; });
  }
};

using PlottedRuns = std::vector<PlottedRun>;

/// Dashes would hide the spikes in lines as dense as those of a long run.
inline bool drawnDashed(const PlottedRuns& runs) {
  return std::all_of(runs.begin(), runs.end(), [](const PlottedRun& run) { return run.outline.frameCount <= 8000; });
}

/// Thinner, if the run has several frames to a pixel.
inline std::string weighted(const std::string& lineStyle, const RunOutline& run) {
  return run.frameCount > 1500 ? lineStyle + " dense" : lineStyle;
}

/// The twelve states have a colour each, and any others share a few.
inline std::string stateColour(State state) {
  constexpr unsigned kOtherColours = 5;
  if (static_cast<std::size_t>(state) < kStateCount) return std::string(nameOf(state));
  unsigned letters = 0;
  for (const char letter : nameOf(state)) letters += static_cast<unsigned char>(letter);
  return "other" + std::to_string(letters % kOtherColours);
}

inline std::string stateStyle(State state) { return "in-" + stateColour(state); }

// The panels that share the time axis.

/// To the right of the panels, for what names their lines.
inline constexpr double kKeyRoom = 72;

/// Where things were drawn, so that a page can put a cursor over them.
struct TimePanels {
  struct Panel {
    std::string_view column;
    AxisScale scale;
  };

  Box box;  ///< Around all the panels.
  AxisScale time;
  AxisTicks ticks;
  std::vector<Panel> quantities;  ///< Those with a line for each run.

  /// Makes room below the last panel for another, with its heading.
  Box addPanel(double height);
};

/// A panel that would be empty is left out. The time axis is labelled below `box`.
TimePanels drawTimePanels(Svg& svg, const PlottedRuns& runs, double left, double right, double top);

// The level lines that mark the top speeds on the speed panel.

struct TopSpeed {
  float value;
  bool running;
  std::string_view source;         ///< The stat that states it, if one does.
  std::optional<std::size_t> run;  ///< None if several share it.
};

/// The fastest first. The running one counts if run is ever held. One far above any speed reached is left out.
std::vector<TopSpeed> topSpeedsOf(const PlottedRuns& runs);
/// Labelled to the right of the panel.
void drawTopSpeeds(Svg& svg, const std::vector<TopSpeed>& tops, const Box& panel, const AxisScale& speed);

// States and buttons as bands along the time axis.

/// A strip for each run, and a key to the colours.
void drawStates(Svg& svg, TimePanels& panels, const PlottedRuns& runs);
/// Faintly, as the ground of another panel.
void tintWithStates(Svg& svg, const TimePanels& panels, const RunOutline& run, const Box& panel);
/// A lane for each button that is used, straight below the last panel.
void drawButtons(Svg& svg, TimePanels& panels, const RunOutline& run);

// The path from above, to scale.

/// Where it was drawn, so that a page can mark a position.
struct PathMap {
  AxisScale x;
  AxisScale z;
  double bottom;  ///< Of its labels and key.
};

bool hasPath(const PlottedRun& run);
/// `usual`, unless the path is wide: then a panel that is wider, and no taller than it needs.
Box pathPanel(const PlottedRuns& runs, const Box& usual);
/// Its labels and key go below `panel`.
PathMap drawPathMap(Svg& svg, const PlottedRuns& runs, const Box& panel);

struct RunFigure {
  std::string svg;
  TimePanels panels;
  std::optional<PathMap> map;
};

/// There are from 1 to kMostSeries runs, each of a frame or more.
RunFigure runFigure(const PlottedRuns& runs, const std::optional<Standalone>& standalone);

}  // namespace locosim::plotting
