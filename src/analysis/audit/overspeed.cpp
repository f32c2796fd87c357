// Speed that stays above the walking top speed after run is let go.
#include <algorithm>

#include "analysis/audit/playing.hpp"
#include "analysis/audit/probes.hpp"
#include "sim/evaluator.hpp"

namespace locosim {

Reading probeOverspeed(const Stats& stats, const ProbeSettings& settings) {
  constexpr double kSlip = 0.02;
  const float running = stats["runningTopSpeed"];
  const float walking = stats["topSpeed"];
  const Step run = Step::hold(1, 0, 1, button::run);
  const Step walk = Step::hold(kOverspeedGrace, 0, 1);

  Reading reading;
  reading.trace = scriptAt(running, settings, {run, walk});
  const float kept = lastFrameOf(stats, reading.trace).speed;
  reading.size = std::max(kept - walking, 0.0F);
  // A clamp that acts only at the release misses one that comes while the stick is centred.
  const Script slipping = scriptAt(running, settings, {run, Step::hold(kSlip, 0, 0), walk});
  const Survey survey{{&metricNamed("run_release_time")}, nullptr, settings.fps};
  reading.figures = {{"kept_speed", kept, "m/s"},
                     {"walking_top_speed", walking, "m/s"},
                     {"time_to_slow", measure(survey, stats)[0], "s"},
                     {"kept_speed_if_stick_slips", lastFrameOf(stats, slipping).speed, "m/s"}};
  return reading;
}

}  // namespace locosim
