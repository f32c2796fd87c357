#include "model/rules.hpp"

#include <tuple>

#include "base/format.hpp"
#include "base/maths.hpp"

namespace locosim {

void Body::countFromHere(bool onSlope) {
  position = {};
  if (!onSlope) return;
  height -= floorHeight - floorBase;
  floorHeight = floorBase;
}

std::unique_ptr<Character> Rules::begin(const Stats& stats, const Start& start, double fps) const {
  return std::make_unique<Stepper>(stats, start, fps);
}

Body Rules::spawn(const Stats& /*stats*/, const Start& start) const {
  Body body;
  body.velocity = start.velocity;
  body.facing = start.facing;
  body.judged = start.judged;
  body.state = start.velocity.x == 0 && start.velocity.z == 0 ? State::idle : State::walk;
  for (std::size_t slot = 0; slot < description().memory.size(); ++slot)
    body.memory[slot] = description().memory[slot].start;
  return body;
}

void Rules::correctState(const Stats& /*stats*/, const Input& /*input*/, const Body& /*before*/, State state,
                         Body& body) const {
  body.state = state;
}

const Rules& rulesOf(const Stats& stats) {
  if (const Rules* rules = stats.controller().rules()) return *rules;
  fail("this needs to step from any state, and {} can only be played from its start; give a script as the preset",
       stats.description().name);
}

bool prepareInput(PreparedInput& prepared, const Input& input, const Stats& stats) {
  const Input& last = prepared.input;
  const bool cameraMoved = input.cameraYaw != last.cameraYaw;
  if (cameraMoved) prepared.camera = rotationBy(input.cameraYaw);
  const bool moved =
      cameraMoved || input.moveX != last.moveX || input.moveY != last.moveY || input.rawStick != last.rawStick;
  if (moved) prepared.intent = stats.controller().readStick(stats, input, prepared.camera);
  prepared.input = input;
  return moved;
}

Stepper::Stepper(const Stats& stats, const Start& start, double fps)
    : Character(fps),
      rules_(rulesOf(stats)),
      stats_(std::make_shared<Stats>(stats)),
      course_(start.course),
      body_(rules_.spawn(stats, start)) {
  prepared_.course = course_.get();
  showBody();
}

void Stepper::countFromHere() {
  body_.countFromHere(stats_->slope() != 0);
  showBody();
}

void Stepper::play() {
  prepareInput(prepared_, frame_.input, *stats_);
  if (stats_->hasSurface()) prepared_.input.surface = stats_->surfaceOver(frame_.input.surface);
  const Vec<float> velocityBefore = body_.velocity;
  const Vec<float> positionBefore = body_.position;
  frame_.previousState = body_.state;
  StepResult result;
  try {
    result = advance(*stats_, prepared_, body_);
  } catch (const Divergence& failure) {
    throw Divergence(fmt::format("{} (at frame {})", failure.what(), frame_.number));
  } catch (const StepFailure& failure) {
    throw StepFailure(fmt::format("{} (at frame {})", failure.what(), frame_.number));
  }
  showBody();
  if (result.slid) {
    const Vec<float> velocity = velocityShown(body_.velocity, positionBefore, body_.position, frame_.input.dt);
    std::tie(frame_.speed, frame_.velX, frame_.velZ) = std::tuple(length(velocity), velocity.x, velocity.z);
  }
  if (frame_.state != frame_.previousState) frame_.reason = result.reason;
  frame_.forwardSpeed = result.forwardSpeed;
  frame_.turningSpeed = length(result.turning);
  frame_.turningX = result.turning.x;
  frame_.turningZ = result.turning.z;
  frame_.dirX = result.direction.x;
  frame_.dirZ = result.direction.z;
  frame_.brakeDot = dot(result.direction, velocityBefore);
}

void Stepper::showBody() {
  frame_.state = body_.state;
  frame_.grounded = body_.grounded;
  frame_.speed = length(body_.velocity);
  frame_.velX = body_.velocity.x;
  frame_.velY = body_.verticalVelocity;
  frame_.velZ = body_.velocity.z;
  frame_.posX = body_.position.x;
  frame_.posY = body_.height;
  frame_.posZ = body_.position.z;
  frame_.facing = body_.facing;
}

}  // namespace locosim
