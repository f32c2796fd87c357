#include "sim/run.hpp"

#include "model/step.hpp"

namespace locosim {

Stepper::Stepper(const Stats& stats, const Start& start) : stats_(stats), body_(spawn(start.velocity, start.facing)) {}

const Frame& Stepper::step(const Input& input) {
  advanceCue(cue_, input, stats_);
  Intent<float> intent = cue_.intent;
  const Vec<float> velocityBefore = body_.velocity;
  locosim::step(Tick<float>{stats_, input, intent, body_});

  const Vec<float> turning = select(body_.steered, body_.turning, Vec<float>{});
  frame_ = {.number = frame_.number + 1,
            .input = input,
            .previousState = body_.wasIn.of(0),
            .state = body_.in.of(0),
            .reason = body_.reason,
            .grounded = body_.grounded,
            .speed = length(body_.velocity),
            .forwardSpeed = body_.steered ? body_.forwardSpeed : 0,
            .turningSpeed = length(turning),
            .turningX = turning.x,
            .turningZ = turning.z,
            .velX = body_.velocity.x,
            .velY = body_.verticalVelocity,
            .velZ = body_.velocity.z,
            .posX = body_.position.x,
            .posY = body_.height,
            .posZ = body_.position.z,
            .facing = body_.facing,
            .dirX = intent.direction.x,
            .dirZ = intent.direction.z,
            .brakeDot = dot(intent.direction, velocityBefore)};
  return frame_;
}

Run::Run(const Stats& stats, const InputSource& trace, std::optional<double> fps)
    : inputs_(trace.play(fps)), stepper_(stats, trace.facts().start) {
  if (trace.facts().rawStick) requireRawStickRange(stats);
}

const Frame* Run::next() { return inputs_->next(input_) ? &stepper_.step(input_) : nullptr; }

}  // namespace locosim
