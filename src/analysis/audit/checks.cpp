#include "analysis/audit/checks.hpp"

#include "analysis/audit/probes.hpp"
#include "base/words.hpp"
#include "locosim/error.hpp"

namespace locosim {
namespace {

using Way = Lever::Way;

Lever raise(StatId stat) { return {stat, Way::up}; }
Lever lower(StatId stat) { return {stat, Way::down}; }
Lever set(StatId stat, float value) { return {stat, Way::toValue, value}; }

std::vector<Lever> everyDefault() {
  std::vector<Lever> levers;
  for (const StatId stat : kAllStats) levers.push_back(set(stat, stat->defaultValue));
  return levers;
}

std::vector<Lever> everyAmount() {
  std::vector<Lever> levers;
  for (const StatId stat : kAllStats) {
    if (isAmount(stat)) levers.push_back({stat});
  }
  return levers;
}

std::vector<Lever> speedLevers() {
  return {lower("dashForce"),
          lower("airDiveForwardForce"),
          lower("backflipBackwardForce"),
          lower("backflipBackwardTurnForce"),
          lower("backflipTopSpeed"),
          lower("crawlingTopSpeed"),
          raise("runningTurningDrag"),
          raise("turningDrag"),
          lower("runningAcceleration"),
          lower("acceleration"),
          lower("airAcceleration"),
          set("canGroundDash", 0),
          set("canAirDash", 0),
          set("canAirDive", 0),
          set("canBackflip", 0),
          set("canGlide", 0)};
}

}  // namespace

const std::vector<FaultCheck>& faultChecks() {
  using enum Severity;
  // clang-format off
  static const std::vector<FaultCheck> checks{
    {"stuck", high, "situations", 0, "Situations in which the character does not move, stop or land within 30 s",
     probeStuck, everyDefault()},
    {"overspeed", high, "m/s", 0.05, "Speed above the walking top speed, 2 s after run is let go", probeOverspeed,
     {set("overspeed", overspeed::clampUnlessRunning)}},
    {"stick-skew", high, "deg", 1, "Largest difference in direction between a push and its mirror image",
     probeStickSkew, {set("deadZoneRemap", remap::bySign), set("deadZone", 0)}},
    {"speed-exploit", medium, "%", 2, "Gain over running straight, of the fastest inputs found", probeSpeedExploit,
     speedLevers(), screenSpeedExploit},
    {"frame-rate", medium, "%", 5, "Largest spread of a feel metric from 30 to 240 fps", probeFrameRate,
     everyAmount(), screenFrameRate},
    {"snapback", medium, "%", 0, "Share of stick releases that end in a brake or a turn", probeSnapback,
     {raise("deadZone"), raise("deadZoneMax"), lower("brakeThreshold"), lower("rotationSpeed")}},
    {"brake-cliff", low, "m/s", 1, "Speed lost by turning 3 degrees further", probeBrakeCliff,
     {lower("brakeThreshold"), raise("runningTurningDrag"), raise("turningDrag")}},
    {"state-flicker", low, "1/s", 2, "Returns a second to a state left within 0.25 s, under a noisy stick",
     probeStateFlicker,
     {lower("friction"), raise("acceleration"), raise("runningAcceleration"), lower("brakeThreshold"), {"deadZone"}}},
  };
  // clang-format on
  return checks;
}

const FaultCheck& faultCheckNamed(std::string_view name) {
  const std::vector<std::string_view> names = namesIn(faultChecks());
  if (const std::optional<std::size_t> index = findName(names, name)) return faultChecks()[*index];
  throw Error(unknownName("finding", name, names));
}

}  // namespace locosim
