#include "features/audit/probes.hpp"

#include "sim/play/run.hpp"

namespace locosim::auditing {

Frame lastFrameOf(const Stats& stats, const StepTrace& trace) {
  return playWhile(stats, trace, [](const Frame&) { return true; });
}

StepTrace traceAt(float speed, const ProbeSettings& settings, std::vector<Step> steps) {
  StepTrace trace;
  trace.fps = settings.fps;
  trace.start.velocity.z = speed;
  trace.steps = std::move(steps);
  return trace;
}

StepTrace traceAtSpeed(const Stats& stats, Buttons held, const ProbeSettings& settings, std::vector<Step> steps) {
  const float runUp = runUpSeconds(stats, (held & button::run) != 0, settings.fps);
  if (runUp == 0) return traceAt(topSpeedWith(stats, held, settings), settings, std::move(steps));
  steps.insert(steps.begin(), Step::hold(std::ceil(runUp * 2) / 2, 0, 1, held));
  return traceAt(0, settings, std::move(steps));
}

bool turnsToFace(const Stats& stats) {
  return stats.description().followsIntent || lastFrameOf(stats, traceAt(0, {}, {Step::hold(1, 1, 0)})).facing != 0;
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
