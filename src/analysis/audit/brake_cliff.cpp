// A few degrees of turn that make the difference between a slide and a dead stop.
#include <algorithm>

#include "analysis/audit/playing.hpp"
#include "analysis/audit/probes.hpp"

namespace locosim {
namespace {

/// Degrees between the two turns that are compared.
constexpr double kFewDegrees = 3;
constexpr double kLongestTurn = 10;

/// The camera turns, not the stick, so that the dead zone does not bend the angle.
Step turnTo(double degrees, double seconds, Buttons held) {
  Step step = Step::hold(seconds, 0, 1, held);
  step.cameraYaw = degrees;
  return step;
}

struct Turn {
  float lowestSpeed;
  double seconds;  ///< Until back at top speed, rounded up.
};

Turn turnBy(const Stats& stats, const ProbeSettings& settings, double degrees, Buttons held) {
  const float top = topSpeedWith(stats, held);
  float lowest = top;
  const Script script = scriptAt(top, settings, {turnTo(degrees, kLongestTurn, held)});
  const Frame last = playWhile(stats, script, [&](const Frame& frame) {
    lowest = std::min(lowest, frame.speed);
    return frame.turningSpeed > 0 || frame.forwardSpeed < top * 0.999F;
  });
  return {lowest, std::ceil(last.input.endTime * 2) / 2};
}

Reading cliffOf(const Stats& stats, const ProbeSettings& settings, Buttons held) {
  const float top = topSpeedWith(stats, held);
  const auto brakes = [&](double degrees) {
    return lastFrameOf(stats, scriptAt(top, settings, {turnTo(degrees, 1 / settings.fps, held)})).state == State::brake;
  };
  Reading reading;
  if (brakes(0) || !brakes(180)) return reading;
  const double cliff = boundaryOf(0, 180, brakes);
  const double gentler = std::max(std::round(cliff - kFewDegrees / 2), 0.0);
  const double sharper = std::min(gentler + kFewDegrees, 180.0);
  const Turn slide = turnBy(stats, settings, gentler, held);
  const Turn stop = turnBy(stats, settings, sharper, held);
  reading.size = std::max(slide.lowestSpeed - stop.lowestSpeed, 0.0F);
  reading.trace =
      scriptAt(top, settings, {turnTo(gentler, slide.seconds, held), turnTo(gentler + sharper, stop.seconds, held)});
  reading.cases = {held != 0 ? "running" : "walking"};
  reading.figures = {{"angle", cliff, "deg"},
                     {"slide_angle", gentler, "deg"},
                     {"slide_lowest_speed", slide.lowestSpeed, "m/s"},
                     {"brake_angle", sharper, "deg"},
                     {"brake_lowest_speed", stop.lowestSpeed, "m/s"}};
  return reading;
}

}  // namespace

Reading probeBrakeCliff(const Stats& stats, const ProbeSettings& settings) {
  const Reading running = cliffOf(stats, settings, button::run);
  const Reading walking = cliffOf(stats, settings, 0);
  return walking.size > running.size ? walking : running;
}

}  // namespace locosim
