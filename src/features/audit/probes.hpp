// One probe for each fault, and what they share. Each plays the controller, assumes nothing of its rules, and words
// what it finds.
#pragma once

#include <algorithm>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "base/bisection.hpp"
#include "sim/measure/metrics.hpp"
#include "sim/play/run.hpp"

namespace locosim::auditing {

// What an audit assumes, and what each of its probes gives back.

struct ProbeSettings {
  double fps = kDefaultFps;
  std::uint64_t seed = 1;
  /// Input patterns that the search for a speed exploit plays, or else as many as the controller can afford.
  std::optional<std::uint64_t> budget = {};
  Buttons unsearched = 0;   ///< Buttons which that search leaves alone.
  double overshoot = 0.35;  ///< How far a released stick springs past centre.
  double noise = 0.02;      ///< How far each axis of a held stick wanders either way.
  bool sizeOnly = false;    ///< A search needs no figure that is not part of the size.
  /// Told now and then what share of a long probe is done.
  std::function<void(double)> onProgress = [](double) {};
};

struct Figure {
  std::string_view name;
  double value;                ///< May be kNever.
  std::string_view unit = {};  ///< Written after it in a sentence.
};

/// What a report says of a reading. It fills in each {name} with the figure of that name, {0} with the first case and
/// so on, {ahead} with the axis along which the saved trace goes, and {failure} with Reading::failure.
struct Wording {
  std::string ofFault = {};        ///< What was measured, if the size is above its threshold.
  std::string inTrace = {};        ///< What to look for when the trace is played.
  std::string_view inCode = {};    ///< What a programmer might change where no stat helps, if anything is known.
  std::string ofPass = {};         ///< What is worth saying even of a check that passed.
  std::string_view question = {};  ///< What to settle before any change is made.
};

inline constexpr std::string_view kSafeLerp = "give the lerp a weight of 1 - exp(-rate * dt), which never passes 1";

/// 0 for what is only the rounding of floats.
inline double withoutRounding(double value) { return std::fabs(value) < 5e-5 ? 0 : value; }
/// As a sentence has it, without a unit.
std::string figureText(double value);

/// How one metric depends on the length of frames, in percent.
struct RateEffect {
  const Metric* metric;
  double spread;  ///< Across steady rates.
  double uneven;  ///< This and the next are changes from a steady 60 fps.
  double hitch;
};

struct Reading {
  double size = 0;  ///< Larger is worse.
  StepTrace trace;  ///< The worst case.
  std::vector<Figure> figures;
  std::vector<std::string_view> cases;  ///< Which of the probe's situations showed the fault, the worst first.
  std::vector<RateEffect> rateEffects;  ///< From the frame-rate probe alone, the worst first.
  std::string failure;                  ///< What the controller said of motion that diverges.
  Wording words;

  /// kNever if there is none.
  [[nodiscard]] double figure(std::string_view name) const {
    const auto found = std::ranges::find(figures, name, &Figure::name);
    return found != figures.end() ? found->value : kNever;
  }
};

// What the probes share.

Frame lastFrameOf(const Stats& stats, const StepTrace& trace);
std::vector<Frame> framesOf(const Stats& stats, const StepTrace& trace);

Step withFloor(Step step, bool floor);
StepTrace traceAtRest(const ProbeSettings& settings, std::vector<Step> steps, Start ground = {});
/// Begins at top speed, heading so many degrees from +z. Where no stat states that speed, a run-up comes before the
/// steps, as in the feel metrics.
StepTrace traceAtSpeed(const Stats& stats, Buttons held, const ProbeSettings& settings, std::vector<Step> steps,
                       double heading = 0);
/// The length of that run-up.
double leadInSeconds(const Stats& stats, Buttons held, const ProbeSettings& settings);
/// Run, unless walking is faster.
Buttons fastestGait(const Stats& stats, const ProbeSettings& settings);
inline float topSpeedWith(const Stats& stats, Buttons held, const ProbeSettings& settings) {
  return topSpeedOf(stats, (held & button::run) != 0, settings.fps);
}

/// The size of the short turn from one heading to the other.
double degreesBetween(double a, double b);
/// So that a trace holds numbers that a person would type. `parts` is 100 for hundredths.
double roundedTo(double value, double parts);

/// From the press until the frame that lands; 0 for a jump that does not begin, or does not soon end.
double secondsOfJump(const Stats& stats, const ProbeSettings& settings, Buttons gait);

/// Whether it goes only ahead and back, as a side-on character does. The probes then push it no other way.
bool keepsToOneLine(const Stats& stats);

/// Whether the facing follows the stick, as it does not in a first-person game.
bool turnsToFace(const Stats& stats);

/// The least tilt at this angle that moves the character, of a raw stick if the stats can read one; or kNever.
double leastTiltThatMoves(const Stats& stats, double degrees);

/// Where `holds` turns true between `low` and `high`, to a millionth of that range.
template <class Test>
double boundaryOf(double low, double high, Test holds) {
  return bisect(high, low, (high - low) / 1e6, holds);
}

// The probes.

Reading probeStuck(const Stats& stats, const ProbeSettings& settings);
Reading probeDivergence(const Stats& stats, const ProbeSettings& settings);
Reading probeHistory(const Stats& stats, const ProbeSettings& settings);
Reading probeLateJump(const Stats& stats, const ProbeSettings& settings);
Reading probeOverspeed(const Stats& stats, const ProbeSettings& settings);
Reading probeStickSkew(const Stats& stats, const ProbeSettings& settings);
Reading probeSpeedExploit(const Stats& stats, const ProbeSettings& settings);
Reading probeFrameRate(const Stats& stats, const ProbeSettings& settings);
Reading probeSnapback(const Stats& stats, const ProbeSettings& settings);
Reading probeBrakeCliff(const Stats& stats, const ProbeSettings& settings);
Reading probeStateFlicker(const Stats& stats, const ProbeSettings& settings);
Reading probeJerk(const Stats& stats, const ProbeSettings& settings);
Reading probeDeadZone(const Stats& stats, const ProbeSettings& settings);
Reading probeSpinFlip(const Stats& stats, const ProbeSettings& settings);

Reading probeSlopeHop(const Stats& stats, const ProbeSettings& settings);
Reading probeSlopeCreep(const Stats& stats, const ProbeSettings& settings);
Reading probeCeilingStick(const Stats& stats, const ProbeSettings& settings);
Reading probeWallCharge(const Stats& stats, const ProbeSettings& settings);
/// Whether jump does something to a character that has already jumped, and not yet landed.
bool jumpsInTheAir(const Stats& stats);

// The costly probes have a screen: a quick lower estimate of the size for many presets, from a reading that has shown
// the fault.
std::vector<double> screenSpeedExploit(std::span<const Stats> presets, const Reading& witness);
std::vector<double> screenFrameRate(std::span<const Stats> presets, const Reading& witness);
std::vector<double> screenStateFlicker(std::span<const Stats> presets, const Reading& witness);

}  // namespace locosim::auditing
