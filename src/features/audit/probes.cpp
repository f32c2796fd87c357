#include "features/audit/probes.hpp"

#include "base/numbers.hpp"

namespace locosim::auditing {

std::string figureText(double value) {
  value = withoutRounding(value);
  return isNever(value) ? "never" : value == std::floor(value) ? fixedText(value, 0) : roundedText(value, 3);
}

Frame lastFrameOf(const Stats& stats, const StepTrace& trace) {
  return playWhile(stats, trace, [](const Frame&) { return true; });
}

Step withFloor(Step step, bool floor) {
  step.floor = floor;
  return step;
}

StepTrace traceAtRest(const ProbeSettings& settings, std::vector<Step> steps, Start ground) {
  return {.name = {}, .description = {}, .fps = settings.fps, .start = std::move(ground), .steps = std::move(steps)};
}

StepTrace traceAtSpeed(const Stats& stats, Buttons held, const ProbeSettings& settings, std::vector<Step> steps,
                       double heading) {
  StepTrace trace = traceAtRest(settings, std::move(steps));
  if (const double leadIn = leadInSeconds(stats, held, settings); leadIn > 0) {
    trace.steps.insert(trace.steps.begin(), Step::holdAngle(leadIn, heading, held));
    return trace;
  }
  const double speed = topSpeedWith(stats, held, settings);
  const SinCos along = sinCosDegrees(heading);
  trace.start = {{static_cast<float>(speed * along.sin), static_cast<float>(speed * along.cos)},
                 reducedFacing(heading)};
  return trace;
}

double leadInSeconds(const Stats& stats, Buttons held, const ProbeSettings& settings) {
  // In half seconds, so that the trace is one that a person would type.
  return std::ceil(runUpSeconds(stats, (held & button::run) != 0, settings.fps) * 2) / 2;
}

Buttons fastestGait(const Stats& stats, const ProbeSettings& settings) {
  return topSpeedWith(stats, button::run, settings) >= topSpeedWith(stats, 0, settings) ? button::run : 0;
}

std::vector<Frame> framesOf(const Stats& stats, const StepTrace& trace) {
  std::vector<Frame> frames;
  playWhile(stats, trace, [&](const Frame& frame) { return frames.emplace_back(frame).number > 0; });
  return frames;
}

double secondsOfJump(const Stats& stats, const ProbeSettings& settings, Buttons gait) {
  constexpr double kLongestJump = 10;
  const StepTrace trace = traceAtSpeed(stats, gait, settings, {Step::hold(kLongestJump, 0, 1, gait | button::jump)});
  double frames = 0;
  bool tookOff = false;
  const Frame last = playWhile(stats, trace, [&](const Frame& frame) {
    if ((frame.input.held & button::jump) == 0) return true;
    ++frames;
    tookOff = tookOff || !frame.grounded;
    return !tookOff || !frame.grounded;
  });
  return tookOff && last.grounded ? frames / settings.fps : 0;
}

bool keepsToOneLine(const Stats& stats) {
  if (stats.description().followsIntent) return false;
  if (isSideOn(stats)) return true;
  Step withCamera = Step::hold(0.25, 0, 1);
  withCamera.cameraYaw = 30;
  const StepTrace trace = traceAtRest({.fps = stats.usualFps()}, {Step::hold(0.5, 1, 1), withCamera});
  const Frame last = playWhile(stats, trace, [](const Frame& frame) { return frame.posX == 0 && frame.velX == 0; });
  return last.posX == 0 && last.velX == 0 && last.posZ != 0;
}

bool turnsToFace(const Stats& stats) {
  if (stats.description().followsIntent) return true;
  const Step push = keepsToOneLine(stats) ? Step::hold(1, 0, -1) : Step::hold(1, 1, 0);
  return lastFrameOf(stats, traceAtRest({.fps = stats.usualFps()}, {push})).facing != 0;
}

double degreesBetween(double a, double b) { return std::fabs(reducedFacing(a - b)); }

double roundedTo(double value, double parts) { return std::round(value * parts) / parts; }

double leastTiltThatMoves(const Stats& stats, double degrees) {
  const SinCos along = sinCosDegrees(degrees);
  const auto moves = [&](double tilt) {
    return length(headingFromRest(stats, tilt * along.sin, tilt * along.cos, canReadRawStick(stats))) > 0;
  };
  return moves(1) ? roundedTo(boundaryOf(0, 1, moves), 1e4) : kNever;
}

}  // namespace locosim::auditing
