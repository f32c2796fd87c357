// A controller that keeps all that changes in a Body, and so can step from any state. `verify`, `fit` and `explain` ask
// for that; all else needs only a Character.
#pragma once

#include "model/controller.hpp"

namespace locosim {

/// The character between two frames. It is a plain value, which searches copy freely.
struct Body {
  Vec<float> velocity;
  float verticalVelocity = 0;
  Vec<float> position;
  float height = 0;
  float floorHeight = 0;
  float facing = 0;  ///< Degrees in (-180, 180].
  State state = State::idle;
  bool grounded = true;
  bool hadFloor = true;                     ///< On the last frame.
  bool judged = false;                      ///< As in Start.
  std::array<float, kMostMemory> memory{};  ///< As Description::memory lists it.
  /// The seven lengths and speeds above as a script in pixels left them, since a trip through tiles may round.
  std::array<float, 7> pixels{};
};

/// A frame's input with the stick already read, which presets that agree in their trait::readsStick stats can share.
struct PreparedInput {
  Input input;
  Rotation<float> camera;
  Intent<float> intent;
};

/// What a frame did, beyond what it left in the body.
struct StepResult {
  Vec<float> direction;  ///< As the rules used it.
  bool steered = false;
  float forwardSpeed = 0;  ///< With `turning`, the velocity along and across `direction`; 0 unless it steered.
  Vec<float> turning;
  Reason reason = Reason::stopped;  ///< Holds only if the state changed.
};

class Explanation;

class Rules : public Controller {
 public:
  [[nodiscard]] std::unique_ptr<Character> begin(const Stats& stats, const Start& start, double fps) const final;
  [[nodiscard]] const Rules* rules() const final { return this; }

  /// Throws StepFailure, as spawn may.
  virtual StepResult step(const Stats& stats, const PreparedInput& prepared, Body& body) const = 0;

  // The rest have defaults, which a controller may improve on.

  /// Grounded at the origin, with the memory that the description gives.
  [[nodiscard]] virtual Body spawn(const Stats& stats, const Start& start) const;
  /// `step`, with the rules saying what they do.
  virtual StepResult explain(const Stats& stats, const PreparedInput& prepared, Body& body,
                             Explanation& /*into*/) const {
    return step(stats, prepared, body);
  }
  /// Puts the body in the state that a log shows at the end of a frame that began with `before`.
  virtual void correctState(const Stats& stats, const Input& input, const Body& before, State state, Body& body) const;
  /// Puts it on the ground where a log shows it there.
  virtual void land(const Stats& /*stats*/, Body& body) const { body.grounded = true; }
};

/// Throws Error if the controller has none.
const Rules& rulesOf(const Stats& stats);

/// Moves `prepared`, which was made for the same stats or is new, on to `input`. What has not changed is not worked out
/// again. Returns whether the stick or the camera moved.
bool prepareInput(PreparedInput& prepared, const Input& input, const Stats& stats);

/// The Character of a controller with Rules. A fork is a copy.
class Stepper final : public Character {
 public:
  explicit Stepper(const Stats& stats, const Start& start = {}, double fps = kDefaultFps);

  [[nodiscard]] std::unique_ptr<Character> fork() const override { return std::make_unique<Stepper>(*this); }
  void countFromHere() override;
  [[nodiscard]] std::span<const float> memory() const override { return body_.memory; }

  [[nodiscard]] const Body& body() const { return body_; }
  /// To move the character between frames, as a collision does.
  Body& body() { return body_; }

 private:
  void play() override;
  void showBody();

  const Rules& rules_;
  std::shared_ptr<const Stats> stats_;  ///< Forks share them.
  Body body_;
  PreparedInput prepared_;
};

}  // namespace locosim
