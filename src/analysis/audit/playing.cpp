#include "analysis/audit/playing.hpp"

#include "analysis/stick_response.hpp"

namespace locosim {

Frame lastFrameOf(const Stats& stats, const Script& script) {
  return playWhile(stats, script, [](const Frame&) { return true; });
}

Script scriptAt(float speed, const ProbeSettings& settings, std::vector<Step> steps) {
  Script script;
  script.fps = settings.fps;
  script.start.velocity.z = speed;
  script.steps = std::move(steps);
  return script;
}

double degreesBetween(double a, double b) { return std::fabs(reducedFacing(a - b)); }

double roundedTo(double value, double parts) { return std::round(value * parts) / parts; }

double leastTiltThatMoves(const Stats& stats, double degrees) {
  const SinCos along = sinCosDegrees(degrees);
  const auto moves = [&](double tilt) {
    return intentOf(stats, tilt * along.sin, tilt * along.cos, readsRawStick(stats)).steering;
  };
  return moves(1) ? roundedTo(boundaryOf(0, 1, moves), 1e4) : kNever;
}

}  // namespace locosim
