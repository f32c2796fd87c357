// States and buttons as bands along the time axis.

#include <map>

#include "base/words.hpp"
#include "features/plot/run_figure.hpp"

namespace locosim::plotting {
namespace {

/// Wide enough to be seen, even for one frame in a million.
Box bandOf(const Span& span, const AxisScale& time, double top, double bottom) {
  const double left = time.at(span.from);
  return {left, top, std::max(time.at(span.to), left + 0.8), bottom};
}

Shape bandsOf(const Spans& spans, const AxisScale& time, double top, double bottom) {
  Shape shape;
  for (const Span& span : spans.all()) shape.box(bandOf(span, time, top, bottom));
  return shape;
}

bool statesOverlap(const RunOutline& run) {
  return std::ranges::any_of(run.states, [](const auto& state) { return state.second.joined(); });
}

/// The longest first, so that none can hide a shorter one.
std::vector<State> statesIn(const RunOutline& run) {
  std::vector<std::pair<double, State>> lengths;
  for (const auto& [state, spans] : run.states) {
    double length = 0;
    for (const Span& span : spans.all()) length += span.to - span.from;
    lengths.emplace_back(-length, state);
  }
  std::sort(lengths.begin(), lengths.end());
  std::vector<State> states;
  for (const auto& length : lengths) states.push_back(length.second);
  return states;
}

/// Where the spans of a long run were joined they overlap, so each state gets a lane of its own.
void drawStrip(Svg& svg, const AxisScale& time, const PlottedRun& run, const Box& strip) {
  const std::vector<State> states = statesIn(run.outline);
  const bool inLanes = statesOverlap(run.outline);
  const double height = inLanes ? strip.height() / static_cast<double>(states.size()) : strip.height();
  double top = strip.top;
  for (const State state : states) {
    const Spans& spans = run.outline.states.at(state);
    svg.path(bandsOf(spans, time, top, top + height), run.styleOf(state));
    if (inLanes) top += height;
    for (const Span& span : spans.all()) {
      const Box band = bandOf(span, time, top, top + height);
      if (inLanes || band.width() < textWidth(nameOf(state), kSmallType) + 4) continue;
      svg.text({band.middle().x, band.middle().y + 4}, "small middle on-" + run.colours.at(state), nameOf(state));
    }
  }
}

}  // namespace

void colourStates(PlottedRuns& runs) {
  std::map<std::string_view, State> used;
  for (PlottedRun& run : runs) {
    for (const auto& spell : run.outline.states) run.colours[spell.first];
    for (const Frame& frame : run.outline.transitions) run.colours[frame.previousState];
    for (const auto& coloured : run.colours) used[nameOf(coloured.first)] = coloured.first;
  }
  std::vector<std::string> spare{"other0", "other1", "other2", "other3", "other4", "other5", "other6", "other7"};
  for (auto name = kStateNames.rbegin(); name != kStateNames.rend(); ++name) {
    if (!used.contains(*name)) spare.emplace_back(*name);
  }
  std::size_t taken = 0;
  for (const auto& [name, state] : used) {
    const std::string colour =
        static_cast<std::size_t>(state) < kStateCount ? std::string(name) : spare[taken++ % spare.size()];
    for (PlottedRun& run : runs) {
      if (run.colours.contains(state)) run.colours[state] = colour;
    }
  }
}

void drawStates(Svg& svg, TimePanels& panels, const PlottedRuns& runs) {
  if (!anyHas(runs, "state")) return;
  const bool namesFit = std::ranges::all_of(
      runs, [](const PlottedRun& run) { return textWidth(printable(run.name), kSmallType) <= kKeyRoom; });
  Box strip = panels.addPanel(0);
  drawHeading(svg, strip, "State", "");
  panels.drawn.push_back({"State"});
  std::map<State, std::string> shown;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    if (!runs[i].has("state")) continue;
    for (const auto& spell : runs[i].outline.states) shown[spell.first] = runs[i].styleOf(spell.first);
    strip.bottom = strip.top + (statesOverlap(runs[i].outline) ? 36 : 18);
    drawStrip(svg, panels.time, runs[i], strip);
    if (runs.size() > 1) {
      const double middle = strip.middle().y;
      svg.line({strip.left - 38, middle}, {strip.left - 8, middle}, lineStyle(i, drawnDashed(runs)) + " sample");
      if (namesFit) svg.text({strip.right + 7, middle + 4}, "small", runs[i].name);
    }
    strip.top = strip.bottom + 3;
  }
  std::vector<LegendEntry> key;
  for (const auto& [state, style] : shown) key.push_back({fitted(nameOf(state), kSmallType, strip.width()), style});
  panels.box.bottom = drawSwatches(svg, key, strip.left, strip.right + kKeyRoom, strip.top + 1) - 4;
}

void tintWithStates(Svg& svg, const TimePanels& panels, const PlottedRun& run, const Box& panel) {
  if (statesOverlap(run.outline)) return;
  for (const State state : statesIn(run.outline)) {
    const Spans& spans = run.outline.states.at(state);
    svg.path(bandsOf(spans, panels.time, panel.top, panel.bottom), "tint " + run.styleOf(state));
  }
}

void drawButtons(Svg& svg, TimePanels& panels, const RunOutline& run) {
  double gap = 12;
  for (std::size_t bit = 0; bit < run.buttons.size(); ++bit) {
    if (run.buttons[bit].all().empty()) continue;
    const double top = panels.box.bottom + gap;
    const Box lane{panels.box.left, top, panels.box.right, top + 8};
    svg.rectangle(lane, "lane");
    svg.path(bandsOf(run.buttons[bit], panels.time, lane.top, lane.bottom), "held");
    labelLeft(svg, lane, {{lane.middle().y - 0.5, std::string(kButtonNames[bit])}});
    panels.box.bottom = lane.bottom;
    gap = 5;
  }
}

}  // namespace locosim::plotting
