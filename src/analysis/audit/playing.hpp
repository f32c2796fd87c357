// What the probes share.
#pragma once

#include "analysis/audit/reading.hpp"
#include "sim/sampler.hpp"

namespace locosim {

/// Hands each frame to `observe`, until that returns false. Returns the last frame played.
template <class Observer>
Frame playWhile(const Stats& stats, const Script& script, Observer observe) {
  Sampler sampler(script, script.fps);
  Stepper stepper(stats, script.start);
  for (Input input; sampler.next(input) && observe(stepper.step(input));) {
  }
  return stepper.frame();
}

Frame lastFrameOf(const Stats& stats, const Script& script);

/// Starts along +z at `speed`.
Script scriptAt(float speed, const ProbeSettings& settings, std::vector<Step> steps);
inline float topSpeedWith(const Stats& stats, Buttons held) {
  return (held & button::run) != 0 ? stats["runningTopSpeed"] : stats["topSpeed"];
}

/// The size of the short turn from one heading to the other.
double degreesBetween(double a, double b);
/// So that a trace holds numbers that a person would type. `parts` is 100 for hundredths.
double roundedTo(double value, double parts);

inline bool readsRawStick(const Stats& stats) { return stats["deadZoneMax"] > stats["deadZone"]; }
/// The least tilt at this angle that moves the character, of a raw stick if the stats can read one; or kNever.
double leastTiltThatMoves(const Stats& stats, double degrees);

/// Where `holds` turns true between `low` and `high`, to a millionth of that range.
template <class Test>
double boundaryOf(double low, double high, Test holds) {
  for (int halving = 0; halving < 20; ++halving) {
    const double middle = (low + high) / 2;
    (holds(middle) ? high : low) = middle;
  }
  return high;
}

}  // namespace locosim
