#include "model/controller.hpp"

namespace locosim {

Body Controller::spawn(const Stats& /*stats*/, const Start& start) const {
  Body body;
  body.velocity = start.velocity;
  body.facing = start.facing;
  body.state = start.velocity.x == 0 && start.velocity.z == 0 ? State::idle : State::walk;
  for (std::size_t slot = 0; slot < description().memory.size(); ++slot)
    body.memory[slot] = description().memory[slot].start;
  return body;
}

Intent<float> Controller::readStick(const Stats& /*stats*/, const Input& input, const Rotation<float>& camera) const {
  const Vec<float> world = turn(Vec<float>{input.moveX, input.moveY}, camera);
  const float size = length(world);
  return {size > 0 ? world / size : Vec<float>{}, size > 0, size > 0, size};
}

void Controller::correctState(const Stats& /*stats*/, const Input& /*input*/, const Body& /*before*/, State state,
                              Body& body) const {
  body.state = state;
}

}  // namespace locosim
