// One character in play. Whatever measures or searches drives characters through this alone, so it works for a game
// engine, which can only start afresh and play forward.
#pragma once

#include <memory>
#include <span>

#include "base/vector.hpp"
#include "locosim/frame.hpp"

namespace locosim {

inline constexpr double kDefaultFps = 60;

class Course;

/// How a character begins, and on what. Only a controller with Rules can begin other than at rest.
struct Start {
  Vec<float> velocity;
  float facing = 0;       ///< In (-180, 180].
  bool cruising = false;  ///< The velocity is its top speed, which it has been steering toward for a while.
  bool judged = false;    ///< It is to be measured, so motion that diverges is an error, which a plain run reproduces.
  float slope = 0;        ///< As surface.slope, for a preset that has none.
  std::shared_ptr<const Course> course = {};

  [[nodiscard]] bool isLevel() const { return slope == 0 && !course; }
};

/// What the player does on a frame, and whether there is a floor.
struct Hands {
  float x = 0;
  float y = 0;
  Buttons held = 0;
  bool floor = true;
};

class Character {
 public:
  Character& operator=(const Character&) = delete;
  virtual ~Character() = default;

  // The result of a step is valid until the next. Both throw StepFailure.

  /// A frame at the character's own rate. It keeps the clock, and works out the presses from what is held.
  const Frame& step(const Hands& hands);
  /// A frame of a trace, which brings its own clock and presses.
  const Frame& step(const Input& input);

  /// Another character with the same past, which goes its own way from here. See Cost::replaysForks.
  [[nodiscard]] virtual std::unique_ptr<Character> fork() const = 0;

  /// Positions along the ground count from where it is now, and heights from any slope under it. It is not for
  /// a character on a course.
  virtual void countFromHere() = 0;
  /// Frames, and the times of a trace, count from now. The character's own clock runs on, and a button that is held now
  /// is not pressed again.
  void countFromNow();

  /// The last that was played, or how the character began.
  [[nodiscard]] const Frame& frame() const { return frame_; }
  /// As Description::memory lists it.
  [[nodiscard]] virtual std::span<const float> memory() const { return {}; }
  [[nodiscard]] double fps() const { return fps_; }

 protected:
  explicit Character(double fps) : fps_(fps) {}
  Character(const Character&) = default;

  /// Plays `frame_.input`, and fills in the rest of `frame_`, whose number is already right.
  virtual void play() = 0;

  Frame frame_;

 private:
  double fps_;
  float clockAtStart_ = 0;
};

}  // namespace locosim
