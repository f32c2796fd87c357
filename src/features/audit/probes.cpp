#include "features/audit/probes.hpp"

#include "sim/play/run.hpp"

namespace locosim::auditing {

Frame lastFrameOf(const Stats& stats, const StepTrace& trace) {
  return playWhile(stats, trace, [](const Frame&) { return true; });
}

StepTrace traceAtRest(const ProbeSettings& settings, std::vector<Step> steps) {
  StepTrace trace;
  trace.fps = settings.fps;
  trace.steps = std::move(steps);
  return trace;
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

bool turnsToFace(const Stats& stats) {
  return stats.description().followsIntent || lastFrameOf(stats, traceAtRest({}, {Step::hold(1, 1, 0)})).facing != 0;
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
