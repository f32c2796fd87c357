// States that change back and forth under stick noise.
#include <algorithm>

#include "analysis/audit/playing.hpp"
#include "analysis/audit/probes.hpp"
#include "base/random.hpp"

namespace locosim {
namespace {

constexpr int kSamples = 60;
constexpr double kSamplesPerSecond = 30;
/// A state that comes back within this many seconds has flickered.
constexpr double kBlink = 0.25;

Script noisyHold(const Stats& stats, const ProbeSettings& settings, double angle, double tilt, Buttons held,
                 Random& random) {
  const SinCos along = sinCosDegrees(angle);
  Script script = scriptAt(0, settings, {});
  script.rawStick = readsRawStick(stats);
  for (int sample = 0; sample < kSamples; ++sample) {
    const double x = roundedTo(tilt * along.sin + random.between(-settings.noise, settings.noise), 1e4);
    const double y = roundedTo(tilt * along.cos + random.between(-settings.noise, settings.noise), 1e4);
    script.steps.push_back(Step::hold(1 / kSamplesPerSecond, x, y, held));
  }
  return script;
}

struct Flicker {
  double perSecond = 0;
  State from = State::idle;  ///< With `to`, the latest such change.
  State to = State::idle;
};

Flicker flickerOf(const Stats& stats, const Script& script) {
  std::array<double, kStateCount> leftAt{};
  leftAt.fill(static_cast<double>(kLongAgo));
  Flicker flicker;
  playWhile(stats, script, [&](const Frame& frame) {
    if (frame.state == frame.previousState) return true;
    if (frame.input.endTime - leftAt[static_cast<std::size_t>(frame.state)] <= kBlink) {
      flicker = {flicker.perSecond + kSamplesPerSecond / kSamples, frame.previousState, frame.state};
    }
    leftAt[static_cast<std::size_t>(frame.previousState)] = frame.input.endTime;
    return true;
  });
  return flicker;
}

}  // namespace

Reading probeStateFlicker(const Stats& stats, const ProbeSettings& settings) {
  Reading reading;
  Random random(settings.seed);
  for (const double angle : {0, 45, 180, 270}) {
    const double edge = leastTiltThatMoves(stats, angle);
    for (const double tilt : {0.0, edge - settings.noise / 2, edge, edge + settings.noise / 2, 1.0}) {
      if (!(tilt >= 0)) continue;
      for (const Buttons held : {Buttons{0}, button::run, button::crouch}) {
        Script script = noisyHold(stats, settings, angle, tilt, held, random);
        const Flicker flicker = flickerOf(stats, script);
        if (flicker.perSecond <= reading.size) continue;
        reading.size = flicker.perSecond;
        reading.trace = std::move(script);
        reading.cases = {nameOf(std::min(flicker.from, flicker.to)), nameOf(std::max(flicker.from, flicker.to))};
        reading.figures = {{"tilt", tilt, ""}, {"stick_angle", angle, "deg"}};
      }
    }
  }
  reading.figures.push_back({"noise", settings.noise, ""});
  return reading;
}

}  // namespace locosim
