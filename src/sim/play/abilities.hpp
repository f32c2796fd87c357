// What a character can do: its axes, its top speeds, and which buttons do anything. Each is found by playing, once for
// a preset, and kept, so ask freely and from any thread. All may throw StepFailure.
#pragma once

#include <optional>

#include "sim/trace/trace.hpp"

namespace locosim {

/// Seconds after which what has not happened counts as never.
inline constexpr double kPatience = 30;

/// Seconds for which a speed is followed while it rises.
inline constexpr double kLongestRise = 120;

/// The highest of a rising value, which is found once `steadySeconds` pass without a gain of 0.01%. The default is
/// long enough for a character that breaks into a sprint by itself.
class Peak {
 public:
  explicit Peak(double steadySeconds = 5) : steadySeconds_(steadySeconds) {}

  /// Whether to go on: it may still rise, and kLongestRise has not passed.
  bool take(float value, double seconds);
  [[nodiscard]] float highest() const { return highest_; }
  [[nodiscard]] bool isSteady() const { return isSteady_; }

 private:
  double steadySeconds_;
  float highest_ = 0;
  float lastGain_ = 0;
  double lastGainAt_ = 0;
  bool isSteady_ = false;
};

/// It is side-on if pushing forward does not move it along z, and pushing right moves it along x.
Axes axesOf(const Stats& stats);
inline bool isSideOn(const Stats& stats) { return axesOf(stats) == Axes::sideOn; }
/// Throws Error if no input moves it.
void requireMotion(const Stats& stats);
/// Whether its velocity does not tell how it moves, as when a script sets the position itself.
bool misreportsItsMotion(const Stats& stats, double fps);
/// A character in the game's own axes. If it misreports its motion, its frames have the velocity of that motion.
std::unique_ptr<Character> beginMeasured(const Stats& stats, double fps, const Start& start = {});
/// Such a character that goes along +z when the stick is forward, even if it is side-on. All that follows, and every
/// manoeuvre and search, is in these axes.
std::unique_ptr<Character> beginAhead(const Stats& stats, double fps, const Start& start = {});
/// A trace in those axes, turned to the game's own, so that `run` plays it alike.
StepTrace inOwnAxes(const Stats& stats, StepTrace trace);

/// Whether the button does anything, on the ground or in the air.
bool respondsTo(const Stats& stats, Buttons button);

/// How a full jump is made at top speed, in frames.
struct JumpTiming {
  int charge = 0;  ///< If it comes only when jump is let go: the shortest hold that gives all of it.
  int delay = 0;   ///< From the press to the take-off, with any charge.
};
/// Nothing if the character does not jump.
std::optional<JumpTiming> jumpTimingOf(const Stats& stats, double fps);

/// The Peak of the speed from rest, with the stick held forward.
float speedReached(const Stats& stats, bool running, double fps);
/// False if that is still rising.
bool hasTopSpeed(const Stats& stats, bool running, double fps);
/// As a stat states it, or else speedReached.
float topSpeedOf(const Stats& stats, bool running, double fps);
/// From rest to within 0.1% of that. It is 0 where a stat states the speed, since a character can simply start with it.
float runUpSeconds(const Stats& stats, bool running, double fps);
/// At the end of that run-up, along +z, and counting from there and then.
std::unique_ptr<Character> beginAtTopSpeed(const Stats& stats, bool running, double fps);
/// False if the controller fails.
bool walksFasterThanItRuns(const Stats& stats, double fps);

/// Where the character heads from rest with the stick held in one place and the camera along +z; zero if it stays.
/// This is not kept.
Vec<float> headingFromRest(const Stats& stats, double x, double y, bool rawStick = false);
/// Degrees clockwise from where the stick points to that heading; nothing in the dead zone.
std::optional<double> headingErrorAt(const Stats& stats, double x, double y, bool rawStick = false);

}  // namespace locosim
