#include "model/controller.hpp"

namespace locosim {

Intent<float> Controller::readStick(const Stats& /*stats*/, const Input& input, const Rotation<float>& camera) const {
  const Vec<float> world = turn(Vec<float>{input.moveX, input.moveY}, camera);
  const float size = length(world);
  return {size > 0 ? world / size : Vec<float>{}, size > 0, size > 0, size};
}

}  // namespace locosim
