// A controller that keeps all that changes in a Body, and so can step from any state. `verify`, `fit` and `explain` ask
// for that; all else needs only a Character.
#pragma once

#include "model/controller.hpp"

namespace locosim {

/// Where a Body keeps what a script's `move` last touched.
namespace contact {
enum : std::size_t { onWall = kMostMemory, onCeiling, slope, wallNormalX, wallNormalZ, end };
}

/// The character between two frames. It is a plain value, which searches copy freely.
struct Body {
  Vec<float> velocity;
  float verticalVelocity = 0;
  Vec<float> position;
  float height = 0;
  float floorHeight = 0;  ///< Under the body.
  float floorBase = 0;    ///< The height of a slope at the origin. It changes when the floor comes back.
  float facing = 0;       ///< Degrees in (-180, 180].
  State state = State::idle;
  bool grounded = true;
  bool hadFloor = true;  ///< On the last frame.
  bool judged = false;   ///< As in Start.
  bool sideOn = false;   ///< A slope or a course runs along x, and not z.
  /// As Description::memory lists it, and after the room for that, as `contact` does.
  std::array<float, contact::end> memory{};
  /// The eight lengths and speeds above as a script in pixels left them, since a trip through tiles may round.
  std::array<float, 8> pixels{};

  [[nodiscard]] float along() const { return sideOn ? position.x : position.z; }
  void countFromHere(bool onSlope);
  /// Moves a plane of this gradient so that it is at `floorHeight` here.
  void placeSlope(double gradient) { floorBase = static_cast<float>(floorHeight - gradient * along()); }
};

/// A frame's input with the stick already read, which presets that agree in their trait::readsStick stats can share.
struct PreparedInput {
  Input input;
  Rotation<float> camera;
  Intent<float> intent;
  const Course* course = nullptr;
};

/// What a frame did, beyond what it left in the body.
struct StepResult {
  Vec<float> direction;  ///< As the rules used it.
  bool steered = false;
  float forwardSpeed = 0;  ///< With `turning`, the velocity along and across `direction`; 0 unless it steered.
  Vec<float> turning;
  Reason reason = Reason::stopped;  ///< Holds only if the state changed.
  bool slid = false;                ///< The ground may have let the body go less far than its velocity says.
};

/// The velocity to show after a frame in which the body slid from `from` to `to`: its own, unless it did not move so.
template <class Real>
Vec<Real> velocityShown(const Vec<Real>& own, const Vec<Real>& from, const Vec<Real>& to, const Real& dt) {
  constexpr float kRounding = 4e-7F;  // of a float32, a few times over
  const Real slack = kRounding * length(to) + 1e-3F * length(to - from);
  return select(length(to - from - own * dt) <= slack, own, (to - from) / dt);
}

class Explanation;

class Rules : public Controller {
 public:
  [[nodiscard]] std::unique_ptr<Character> begin(const Stats& stats, const Start& start, double fps) const override;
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
class Stepper : public Character {
 public:
  explicit Stepper(const Stats& stats, const Start& start = {}, double fps = kDefaultFps);

  [[nodiscard]] std::unique_ptr<Character> fork() const override { return std::make_unique<Stepper>(*this); }
  void countFromHere() override;
  [[nodiscard]] std::span<const float> memory() const override { return body_.memory; }

  [[nodiscard]] const Body& body() const { return body_; }
  /// To move the character between frames, as a collision does.
  Body& body() { return body_; }

 protected:
  /// As Rules::step.
  virtual StepResult advance(const Stats& stats, const PreparedInput& prepared, Body& body) {
    return rules_.step(stats, prepared, body);
  }

 private:
  void play() final;
  void showBody();

  const Rules& rules_;
  std::shared_ptr<const Stats> stats_;  ///< Forks share them.
  std::shared_ptr<const Course> course_;
  Body body_;
  PreparedInput prepared_;
};

}  // namespace locosim
