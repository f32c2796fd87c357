// A released stick that springs past centre and causes a brake or a turn.
#include <algorithm>

#include "analysis/audit/playing.hpp"
#include "analysis/audit/probes.hpp"

namespace locosim {
namespace {

/// Seconds past centre: two frames at 60 fps, and one at 30.
constexpr double kBounce = 0.033;
/// Degrees of facing that a player would see.
constexpr double kVisibleTurn = 10;
constexpr int kDirections = 8;

struct Push {
  std::string_view name;
  Buttons held;
  bool atSpeed;
  double seconds;
};

constexpr std::array<Push, 3> kPushes{
    {{"running", button::run, true, 0.5}, {"walking", 0, true, 0.5}, {"tapping", 0, false, 0.1}}};

Script releaseOf(const Stats& stats, const ProbeSettings& settings, const Push& push, double angle, double overshoot) {
  Step bounce = Step::holdAngle(kBounce, angle - 180, push.held);
  bounce.tilt = overshoot;
  const Step hold = Step::holdAngle(push.seconds, angle, push.held);
  Script script = scriptAt(0, settings, {hold, bounce, Step::hold(0.5, 0, 0, push.held)});
  script.rawStick = readsRawStick(stats);
  const SinCos along = sinCosDegrees(angle);
  const double speed = push.atSpeed ? topSpeedWith(stats, push.held) : 0;
  script.start = {{static_cast<float>(speed * along.sin), static_cast<float>(speed * along.cos)}, reducedFacing(angle)};
  return script;
}

/// Compared with a stick that stops dead at centre.
struct Harm {
  bool braked;
  double turned;

  [[nodiscard]] bool shows() const { return braked || turned > kVisibleTurn; }
};

Harm harmOf(const Stats& stats, const ProbeSettings& settings, const Push& push, double angle, double overshoot) {
  const auto play = [&](double tilt) {
    int brakes = 0;
    const Frame last = playWhile(stats, releaseOf(stats, settings, push, angle, tilt), [&](const Frame& frame) {
      if (frame.state == State::brake && frame.previousState != State::brake) ++brakes;
      return true;
    });
    return std::pair(brakes, last.facing);
  };
  const auto clean = play(0);
  const auto sprung = play(overshoot);
  return {sprung.first > clean.first, degreesBetween(sprung.second, clean.second)};
}

}  // namespace

Reading probeSnapback(const Stats& stats, const ProbeSettings& settings) {
  Reading reading;
  double brakes = 0;
  double turns = 0;
  double worstTurn = 0;
  double leastOvershoot = kNever;
  for (const Push& push : kPushes) {
    for (int direction = 0; direction < kDirections; ++direction) {
      const double angle = 360.0 * direction / kDirections;
      const Harm harm = harmOf(stats, settings, push, angle, settings.overshoot);
      if (!harm.shows()) continue;
      if (reading.cases.empty()) {
        reading.trace = releaseOf(stats, settings, push, angle, settings.overshoot);
        const auto harms = [&](double tilt) { return harmOf(stats, settings, push, angle, tilt).shows(); };
        leastOvershoot = roundedTo(boundaryOf(0, settings.overshoot, harms), 1e4);
      }
      if (reading.cases.empty() || reading.cases.back() != push.name) reading.cases.push_back(push.name);
      ++(harm.braked ? brakes : turns);
      worstTurn = std::max(worstTurn, harm.turned);
    }
  }
  constexpr double kReleases = kPushes.size() * kDirections;
  reading.size = 100 * (brakes + turns) / kReleases;
  reading.figures = {{"overshoot", settings.overshoot, ""},
                     {"least_overshoot", leastOvershoot, ""},
                     {"releases", kReleases, ""},
                     {"brakes", brakes, ""},
                     {"turns", turns, ""},
                     {"worst_turn", worstTurn, "deg"}};
  return reading;
}

}  // namespace locosim
