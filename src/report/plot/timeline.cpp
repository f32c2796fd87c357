#include "report/plot/timeline.hpp"

#include "base/compose.hpp"
#include "report/plot/bands.hpp"
#include "report/plot/top_speeds.hpp"

namespace locosim {
namespace {

constexpr double kHeadingRoom = 34;
constexpr double kTickSpacing = 19;

struct Quantity {
  Channel channel;
  std::string_view column;
  std::string_view title;
  std::string_view unit;
  double height;
};

constexpr Quantity kSpeed{Channel::speed, "speed", "Speed", "m/s", 160};
constexpr Quantity kForward{Channel::forwardSpeed, "forward_speed", "Forward speed",
                            "m/s along the stick, while steering", 80};
constexpr Quantity kTurning{Channel::turningSpeed, "turning_speed", "Turning speed",
                            "m/s across the stick, while steering", 80};
constexpr Quantity kHeight{Channel::height, "pos_y", "Height", "m", 80};

Reach reachOf(const std::vector<Sample>& line, Reach reach = {}) {
  for (const Sample& sample : line) reach.include(sample.value);
  return reach;
}

Shape shapeOf(const std::vector<Sample>& line, const Scale& time, const Scale& value) {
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

class Painter {
 public:
  Painter(Svg& svg, const PlottedRuns& runs, Timeline& timeline) : svg_(svg), runs_(runs), timeline_(timeline) {}

  void drawAll() {
    drawSpeed();
    drawStates(svg_, timeline_, runs_);
    // A straight run turns by rounding errors alone, which must not fill a panel.
    const double leastSpeed = reachIn(kSpeed).atLeast(0).high / 10;
    for (const Quantity& quantity : {kForward, kTurning}) {
      if (const Reach reach = reachIn(quantity); !reach.empty()) drawQuantity(quantity, reach, leastSpeed);
    }
    if (const Reach reach = reachIn(kHeight); reach.size() > 0) drawQuantity(kHeight, reach, 0);
    const std::vector<const PlottedRun*> players = runsWithOwnInputs();
    for (const PlottedRun* run : players) drawInputs(*run, players.size() > 1);
  }

 private:
  [[nodiscard]] Reach reachIn(const Quantity& quantity) const {
    Reach reach;
    for (const PlottedRun& run : runs_) {
      if (run.has(quantity.column)) reach = reachOf(run.outline.line(quantity.channel), reach);
    }
    return reach;
  }

  void drawAxes(const Box& panel, std::string_view title, std::string_view unit, const Scale& scale) {
    drawHeading(svg_, panel, title, unit);
    drawGrid(svg_, panel, timeline_.ticks, scale.ticks());
    labelLeft(svg_, panel, scale.ticks());
  }

  /// With a dot for each frame where they are far apart.
  void drawLine(const RunOutline& run, Channel channel, const Scale& scale, const std::string& line,
                const std::string& dots) {
    constexpr std::uint64_t kFewFrames = 40;
    svg_.path(shapeOf(run.line(channel), timeline_.time, scale), weighted(line, run));
    if (run.frameCount > kFewFrames) return;
    for (const Sample& sample : run.line(channel)) {
      if (!std::isnan(sample.value)) svg_.circle({timeline_.time.at(sample.time), scale.at(sample.value)}, 2.8, dots);
    }
  }

  void drawLines(const Quantity& quantity, const Scale& scale) {
    for (std::size_t i = 0; i < runs_.size(); ++i) {
      if (!runs_[i].has(quantity.column)) continue;
      drawLine(runs_[i].outline, quantity.channel, scale, lineStyle(i, drawnDashed(runs_)), dotStyle(i));
    }
    timeline_.panels.push_back({quantity.column, scale});
  }

  void drawSpeed() {
    Reach reach = reachIn(kSpeed);
    if (reach.empty()) return;
    const std::vector<TopSpeed> tops = topSpeedsOf(runs_);
    for (const TopSpeed& top : tops) reach.include(top.value);
    reach.include(0);
    const Box panel = timeline_.addPanel(kSpeed.height);
    const Scale scale = Scale::rounded(reach.atLeast(0), panel.bottom, panel.top, kTickSpacing);
    if (runs_.size() == 1 && runs_[0].has("state")) tintWithStates(svg_, timeline_, runs_[0].outline, panel);
    drawAxes(panel, kSpeed.title, compose("{}{}", kSpeed.unit, tops.empty() ? "" : ", with top speeds dotted"), scale);
    drawTopSpeeds(svg_, tops, panel, scale);
    drawLines(kSpeed, scale);
  }

  void drawQuantity(const Quantity& quantity, Reach reach, double leastSize) {
    reach.include(0);
    // A slight dip, as on the frame before a brake, is not worth a whole step of the scale.
    const double dip = reach.low < 0 && -reach.low < reach.high / 5 ? std::exchange(reach.low, 0) : 0;
    const Box panel = timeline_.addPanel(quantity.height);
    Scale scale = Scale::rounded(reach.atLeast(leastSize), panel.bottom, panel.top, kTickSpacing);
    scale.values.include(dip);
    drawAxes(panel, quantity.title, quantity.unit, scale);
    drawLines(quantity, scale);
  }

  [[nodiscard]] std::vector<const PlottedRun*> runsWithOwnInputs() const {
    std::vector<const PlottedRun*> players;
    for (auto run = runs_.begin(); run != runs_.end(); ++run) {
      const auto playedAlike = [&](const PlottedRun& other) {
        return (run->simulated && other.simulated) || run->outline.inputsHash == other.outline.inputsHash;
      };
      const bool hasInputs = run->has("move_x") || run->has("move_y") || run->has("buttons");
      if (hasInputs && std::none_of(runs_.begin(), run, playedAlike)) players.push_back(&*run);
    }
    return players;
  }

  void drawInputs(const PlottedRun& run, bool named) {
    const std::string whose = !named ? "" : run.simulated ? ", in the trace" : ", in " + run.name;
    const RunOutline& outline = run.outline;
    const Box panel = timeline_.addPanel(56);
    const Reach tilt = reachOf(outline.line(Channel::moveX), reachOf(outline.line(Channel::moveY), {-1, 1}));
    const Scale scale = Scale::rounded(tilt, panel.bottom, panel.top, kTickSpacing);
    drawAxes(panel, "Inputs", "stick tilt and buttons" + whose, scale);
    const auto drawAxis = [&](std::string_view column, Channel channel, const std::string& style, double keyY,
                              std::string_view label) {
      if (!run.has(column)) return;
      drawLine(outline, channel, scale, "line " + style, "held");
      svg_.line({panel.right + 8, keyY}, {panel.right + 20, keyY}, "line " + style);
      svg_.text({panel.right + 25, keyY + 4}, "small", label);
    };
    drawAxis("move_x", Channel::moveX, "stick-x", panel.middle().y + 8, "stick x");
    drawAxis("move_y", Channel::moveY, "stick-y", panel.middle().y - 8, "stick y");
    drawButtons(svg_, timeline_, outline);

    if (reachOf(outline.line(Channel::cameraYaw), {0, 0}).size() == 0) return;
    const Box camera = timeline_.addPanel(48);
    const Reach turn = reachOf(outline.line(Channel::cameraYaw), {0, 360});
    const Scale yaw = turn.size() == 360 ? Scale{turn, camera.bottom, camera.top, 180}
                                         : Scale::rounded(turn, camera.bottom, camera.top, kTickSpacing);
    drawAxes(camera, "Camera", "degrees" + whose, yaw);
    drawLine(outline, Channel::cameraYaw, yaw, "line stick-y", "held");
  }

  Svg& svg_;
  const PlottedRuns& runs_;
  Timeline& timeline_;
};

}  // namespace

Box Timeline::addPanel(double height) {
  const double top = box.bottom + kHeadingRoom;
  box.bottom = top + height;
  return {box.left, top, box.right, box.bottom};
}

Timeline drawTimeline(Svg& svg, const PlottedRuns& runs, double left, double right, double top) {
  Reach seconds;
  for (const PlottedRun& run : runs) {
    seconds.include(run.outline.time.from);
    seconds.include(run.outline.time.to);
  }
  const Scale time{seconds.atLeast(0), left, right};
  Timeline timeline{{left, top + kHeadingRoom, right, top}, time, time.ticks(), {}};
  Painter(svg, runs, timeline).drawAll();
  return timeline;
}

}  // namespace locosim
