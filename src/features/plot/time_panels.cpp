// The panels that share the time axis.
#include <bit>
#include <set>

#include "base/format.hpp"
#include "base/numbers.hpp"
#include "features/plot/run_figure.hpp"
#include "sim/measure/manoeuvre.hpp"

namespace locosim::plotting {
namespace {

constexpr double kHeadingRoom = 34;
constexpr double kSpeedHeight = 160;
constexpr double kPanelHeight = 80;

bool hasInputs(const PlottedRun& run) { return run.has("move_x") || run.has("move_y") || run.has("buttons"); }

Interval intervalOf(const std::vector<Sample>& line, Interval interval = {}) {
  for (const Sample& sample : line) interval.include(sample.value);
  return interval;
}

AxisScale scaleFor(const Interval& values, const Box& panel) {
  constexpr double kTickSpacing = 19;
  return AxisScale::rounded(values, panel.bottom, panel.top, kTickSpacing);
}

Shape shapeOf(const std::vector<Sample>& line, const AxisScale& time, const AxisScale& value) {
  Shape shape;
  bool inGap = true;
  for (const Sample& sample : line) {
    if (!std::isnan(sample.value)) {
      const Point point{time.at(sample.time), value.at(sample.value)};
      inGap ? shape.moveTo(point) : shape.lineTo(point);
    }
    inGap = std::isnan(sample.value);
  }
  return shape;
}

/// The fastest first. The running one counts if run is ever held and changes it. One far above any speed reached is
/// left out.
std::vector<TopSpeed> topSpeedsOf(const PlottedRuns& runs) {
  constexpr float kFarAbove = 100;
  float peak = 0;
  for (const PlottedRun& run : runs) peak = std::max(peak, run.outline.totals.peakSpeed);
  std::vector<TopSpeed> tops;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    const std::optional<Stats>& stats = runs[i].stats;
    if (!stats) continue;
    const auto speedOf = [&](bool running) { return topSpeedOf(*stats, running, runs[i].rate()); };
    const auto addGait = [&](bool running, std::optional<StatId> stat) {
      const TopSpeed top{speedOf(running), running, stat ? (*stat)->name : "top speed", {}};
      if (peak > 0 && top.value > kFarAbove * peak) return;
      const auto same = std::ranges::find(tops, top.label(), &TopSpeed::label);
      (same == tops.end() ? tops.emplace_back(top) : *same).runs.push_back(i);
    };
    addGait(false, stats->description().topSpeed);
    const Spans& runHeld = runs[i].outline.buttons[static_cast<std::size_t>(std::countr_zero(button::run))];
    if (!runHeld.all().empty() && respondsTo(*stats, button::run) && speedOf(true) != speedOf(false))
      addGait(true, stats->description().runTopSpeed);
  }
  std::ranges::stable_sort(tops, std::greater(), &TopSpeed::value);
  return tops;
}

/// Labelled to the right of the panel.
void drawTopSpeeds(Svg& svg, const std::vector<TopSpeed>& tops, const Box& panel, const AxisScale& speed) {
  constexpr double kLineHeight = 11.5;
  double labelY = panel.top - 2 * kLineHeight;
  for (std::size_t i = 0; i < tops.size(); ++i) {
    const TopSpeed& top = tops[i];
    const double y = speed.at(top.value);
    const double lowest = panel.bottom + 6 - kLineHeight * static_cast<double>(tops.size() - 1 - i);
    labelY = std::max(std::min(y, lowest), labelY + kLineHeight);
    const Shape line = Shape().moveTo({panel.left, y}).lineTo({panel.right, y}).lineTo({panel.right + 9, labelY});
    for (std::size_t turn = 0; turn < top.runs.size(); ++turn) {
      svg.markup(fmt::format(R"(<path class="limit s{}" stroke-dasharray="2 {}" stroke-dashoffset="{}" d="{}"/>)",
                             top.runs[turn], 5 * top.runs.size() - 2, 5 * turn, line.data()));
    }
    svg.text({panel.right + 12, labelY + 4}, "small", top.label(), top.source);
  }
}

class Painter {
 public:
  Painter(Svg& svg, const PlottedRuns& runs, TimePanels& panels) : svg_(svg), runs_(runs), panels_(panels) {}

  void drawAll() {
    drawSpeed();
    drawStates(svg_, panels_, runs_);
    // A straight run turns by rounding errors alone, which must not fill a panel.
    const double leastSpeed = intervalIn("speed").atLeast(0).high / 10;
    const std::string speeds = unitIn(runs_, "m/s");
    if (!intervalIn("forward_speed").empty() || isAllThereIs("forward_speed"))
      drawMotion("forward_speed", "Forward speed", speeds + " along the stick, while steering", leastSpeed);
    if (!intervalIn("turning_speed").empty() || isAllThereIs("turning_speed"))
      drawMotion("turning_speed", "Turning speed", speeds + " across the stick, while steering", leastSpeed);
    if (intervalIn("pos_y").size() > 0 || isAllThereIs("pos_y")) drawMotion("pos_y", "Height", unitIn(runs_, "m"), 0);
    std::set<std::string_view> named;
    for (const PlottedRun& run : runs_) {
      for (const Field& field : run.fields) {
        if (field.hasPanel && named.insert(field.name).second) drawField(field);
      }
    }
    const std::vector<std::vector<std::size_t>> groups = runsByInputs();
    for (const std::vector<std::size_t>& group : groups) drawInputs(group, groups.size() > 1);
  }

 private:
  [[nodiscard]] Interval intervalIn(const std::string& key, Interval interval = {}) const {
    for (const PlottedRun& run : runs_) {
      if (run.has(key)) interval = intervalOf(run.outline.lines.at(key), interval);
    }
    return interval;
  }

  /// A flat panel is better than a time axis with nothing above it.
  [[nodiscard]] bool isAllThereIs(std::string_view key) const {
    const auto hasScale = [](const TimePanels::Panel& panel) { return panel.scale.has_value(); };
    return std::ranges::none_of(panels_.drawn, hasScale) && anyHas(runs_, key);
  }

  void drawAxes(const Box& panel, std::string_view title, std::string_view unit, const AxisScale& scale) {
    drawHeading(svg_, panel, title, unit);
    drawGrid(svg_, panel, panels_.ticks, scale.ticks());
    labelLeft(svg_, panel, scale.ticks());
    panels_.drawn.push_back({std::string(title), std::string(unit), scale});
  }

  /// One for each run that has it, with a dot for each frame where they are far apart.
  void drawLines(const std::string& key, const AxisScale& scale) {
    constexpr std::uint64_t kFewFrames = 40;
    for (std::size_t i = 0; i < runs_.size(); ++i) {
      if (!runs_[i].has(key)) continue;
      const RunOutline& run = runs_[i].outline;
      svg_.path(shapeOf(run.lines.at(key), panels_.time, scale), weighted(lineStyle(i, drawnDashed(runs_)), run));
      panels_.drawn.back().lines.push_back({i, key, lineStyle(i, false)});
      for (const Sample& sample : run.lines.at(key)) {
        if (run.frameCount <= kFewFrames && !std::isnan(sample.value))
          svg_.circle({panels_.time.at(sample.time), scale.at(sample.value)}, 2.8, dotStyle(i));
      }
    }
  }

  /// An input holds from the start of its frame, so the line begins with the run.
  void drawInput(const TimePanels::Line& input, const AxisScale& scale) {
    const RunOutline& run = runs_[input.run].outline;
    std::vector<Sample> line = run.lines.at(input.key);
    line.insert(line.begin(), {run.time.from, line.front().value});
    svg_.path(shapeOf(line, panels_.time, scale), input.style);
    panels_.drawn.back().lines.push_back(input);
  }

  void drawSpeed() {
    Interval interval = intervalIn("speed");
    if (interval.empty()) return;
    const std::vector<TopSpeed> tops = topSpeedsOf(runs_);
    for (const TopSpeed& top : tops) interval.include(top.value);
    interval.include(0);
    const bool isAlone = !anyHas(runs_, "state") && std::ranges::none_of(runs_, hasInputs);
    const Box panel = panels_.addPanel(isAlone ? 2 * kSpeedHeight : kSpeedHeight);
    const AxisScale scale = scaleFor(interval.atLeast(0), panel);
    const bool tinted = runs_.size() == 1 && runs_[0].has("state");
    if (tinted) tintWithStates(svg_, panels_, runs_[0], panel);
    drawAxes(panel, "Speed", unitIn(runs_, "m/s") + (tops.empty() ? "" : ", with top speeds dotted"), scale);
    drawTopSpeeds(svg_, tops, panel, scale);
    drawLines("speed", scale);
    panels_.drawn.back().tops = tops;
    panels_.drawn.back().tinted = tinted;
  }

  void drawMotion(const std::string& key, std::string_view title, std::string_view unit, double leastSize) {
    Interval interval = intervalIn(key);
    interval.include(0);
    // A slight dip, as on the frame before a brake, is not worth a whole step of the scale.
    const double dip = interval.low < 0 && -interval.low < interval.high / 5 ? std::exchange(interval.low, 0) : 0;
    const Box panel = panels_.addPanel(kPanelHeight);
    AxisScale scale = scaleFor(interval.atLeast(leastSize), panel);
    scale.values.include(dip);
    drawAxes(panel, title, unit, scale);
    drawLines(key, scale);
  }

  void drawField(const Field& field) {
    const Box panel = panels_.addPanel(kPanelHeight);
    const AxisScale scale = scaleFor(intervalIn(field.key(), {0, 0}).atLeast(0), panel);
    drawAxes(panel, fitted(field.name, kPlainType * kBoldness, 240), unitIn(runs_, field.unit()), scale);
    drawLines(field.key(), scale);
  }

  /// Those that had the same inputs are together.
  [[nodiscard]] std::vector<std::vector<std::size_t>> runsByInputs() const {
    std::vector<std::vector<std::size_t>> groups;
    for (std::size_t i = 0; i < runs_.size(); ++i) {
      if (!hasInputs(runs_[i])) continue;
      const auto playedAlike = [&](std::size_t other) {
        return (runs_[i].simulated && runs_[other].simulated) ||
               runs_[i].outline.inputsHash == runs_[other].outline.inputsHash;
      };
      const auto group =
          std::ranges::find_if(groups, [&](const auto& others) { return std::ranges::any_of(others, playedAlike); });
      (group == groups.end() ? groups.emplace_back() : *group).push_back(i);
    }
    return groups;
  }

  void drawInputs(const std::vector<std::size_t>& group, bool named) {
    const std::size_t index = group.front();
    const PlottedRun& run = runs_[index];
    const std::string whose = !named ? "" : run.simulated ? ", in the trace" : ", in " + run.name;
    const RunOutline& outline = run.outline;
    const Box panel = panels_.addPanel(56);
    const Interval tilt = intervalOf(outline.lines.at("move_x"), intervalOf(outline.lines.at("move_y"), {-1, 1}));
    const AxisScale scale = scaleFor(tilt, panel);
    drawAxes(panel, "Inputs", "stick tilt and buttons" + whose, scale);
    const auto drawAxis = [&](const std::string& key, const std::string& style, double keyY, std::string_view label) {
      if (!run.has(key)) return;
      drawInput({index, key, "line " + style, label}, scale);
      svg_.line({panel.right + 8, keyY}, {panel.right + 20, keyY}, "line " + style);
      svg_.text({panel.right + 25, keyY + 4}, "small", label);
    };
    drawAxis("move_x", "stick-x", panel.middle().y + 8, "stick x");
    drawAxis("move_y", "stick-y", panel.middle().y - 8, "stick y");
    drawButtons(svg_, panels_, outline);
    panels_.drawn.back().buttonsOf = index;
    panels_.drawn.back().inputsOf = group;

    if (intervalOf(outline.lines.at("camera_yaw"), {0, 0}).size() == 0) return;
    const Box camera = panels_.addPanel(48);
    const Interval turn = intervalOf(outline.lines.at("camera_yaw"), {0, 360});
    const AxisScale yaw = turn.size() == 360 ? AxisScale{turn, camera.bottom, camera.top, 180} : scaleFor(turn, camera);
    drawAxes(camera, "Camera", "degrees" + whose, yaw);
    drawInput({index, "camera_yaw", "line stick-y"}, yaw);
    panels_.drawn.back().inputsOf = group;
  }

  Svg& svg_;
  const PlottedRuns& runs_;
  TimePanels& panels_;
};

}  // namespace

Box TimePanels::addPanel(double height) {
  const double top = box.bottom + kHeadingRoom;
  box.bottom = top + height;
  return {box.left, top, box.right, box.bottom};
}

TimePanels drawTimePanels(Svg& svg, const PlottedRuns& runs, double left, double right, double top) {
  Interval seconds;
  for (const PlottedRun& run : runs) {
    seconds.include(run.outline.time.from);
    seconds.include(run.outline.time.to);
  }
  const AxisScale time{seconds.atLeast(0), left, right};
  TimePanels panels{{left, top + kHeadingRoom, right, top}, time, time.ticks(), {}};
  Painter(svg, runs, panels).drawAll();
  return panels;
}

}  // namespace locosim::plotting
