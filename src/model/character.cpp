#include "model/character.hpp"

namespace locosim {

const Frame& Character::step(const Hands& hands) {
  const Buttons before = frame_.input.held;
  const auto framesDone = static_cast<double>(frame_.number++);
  frame_.input = {.endTime = (framesDone + 1) / fps_,
                  .clock = static_cast<float>(clockAtStart_ + framesDone / fps_),
                  .dt = static_cast<float>(1 / fps_),
                  .moveX = hands.x,
                  .moveY = hands.y,
                  .held = hands.held,
                  .pressed = hands.held & ~before,
                  .released = before & ~hands.held,
                  .surface = {},
                  .floor = hands.floor};
  play();
  return frame_;
}

const Frame& Character::step(const Input& input) {
  const Buttons heldAlready = frame_.number++ == 0 ? frame_.input.held : 0;
  frame_.input = input;
  frame_.input.clock += clockAtStart_;
  frame_.input.pressed &= ~heldAlready;
  play();
  return frame_;
}

void Character::countFromNow() {
  clockAtStart_ += static_cast<float>(frame_.input.endTime);
  frame_.number = 0;
  frame_.input.endTime = 0;
}

}  // namespace locosim
