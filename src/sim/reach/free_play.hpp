// Anything that a player can do on the way from rest to an edge, and beyond it.
#pragma once

#include <functional>

#include "sim/reach/runway.hpp"
#include "sim/trace/sampler.hpp"

namespace locosim {

/// One thing that a hand does from one frame to another: it holds a button, or else the stick and the camera.
struct Gesture {
  /// Frames from the edge that are beyond either end of any play.
  static constexpr int kAlways = 1 << 24;

  int first = 0;
  int last = kAlways;
  Buttons button = 0;  ///< It is let go on the frame before the first, so that this is a press.
  int period = 0;      ///< Above 0, the button is pressed again after so many frames.
  int down = 0;        ///< The frames of each period for which it is held.
  float x = 0;         ///< The stick, as is y.
  float y = 0;
  float yaw = 0;   ///< The camera's, in degrees.
  float turn = 0;  ///< Degrees a frame.

  bool operator==(const Gesture&) const = default;
};

/// Frames count from the edge, as those of a Press do. Where no gesture has the stick it is forward, with the camera
/// straight; where several have it, the last in the list counts.
struct FreePlay {
  int runUp = 1;  ///< The frames over the floor, from rest.
  std::vector<Gesture> gestures = {};

  /// The same inputs, with the floor ending so many frames later.
  [[nodiscard]] FreePlay withEdgeLater(int frames) const;
  /// The last frame, within `limit`, on which a button goes down or up.
  [[nodiscard]] int lastButtonChange(int limit) const;
  /// One for each gesture, and more for one that repeats or turns the camera.
  [[nodiscard]] int complexity() const;
  bool operator==(const FreePlay&) const = default;
};

/// The chain's presses after a plain run-up.
FreePlay freePlayOf(const Timing& timing, int runUp, Buttons alwaysHeld);

/// With all left out that it can do without, as `works` judges.
FreePlay simplified(FreePlay play, const std::function<bool(const FreePlay&)>& works);
/// What it takes beyond running forward, such as "crouch, jump, the stick back".
std::string playWords(const FreePlay& play);

/// A play is both played and saved as these steps, so its trace cannot differ from it.
class FreePlaySteps final : public StepStream {
 public:
  /// `play` must outlive this.
  FreePlaySteps(const FreePlay& play, double fps, int lastFrame)
      : play_(play), fps_(fps), lastFrame_(lastFrame), frame_(1 - play.runUp) {}

  const Step* next() override;
  [[nodiscard]] bool rawStick() const override { return false; }

 private:
  const FreePlay& play_;
  double fps_;
  int lastFrame_;
  int frame_;            ///< The first of the next step.
  bool turned_ = false;  ///< The last step left the camera other than straight.
  Step step_;
};

}  // namespace locosim
