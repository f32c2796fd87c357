#include "analysis/stick_response.hpp"

#include "model/trigonometry.hpp"

namespace locosim {

Intent<float> intentOf(const Stats& stats, double x, double y, bool rawStick) {
  Input input;
  input.moveX = static_cast<float>(x);
  input.moveY = static_cast<float>(y);
  input.rawStick = rawStick;
  return readStick(stats, input, {});
}

std::optional<double> headingErrorAt(const Stats& stats, double x, double y, bool rawStick) {
  const Intent<float> intent = intentOf(stats, x, y, rawStick);
  if (!intent.steering) return std::nullopt;
  const double pointed = headingOf(static_cast<float>(x), static_cast<float>(y));
  return reducedFacing(headingOf(intent.direction.x, intent.direction.z) - pointed);
}

}  // namespace locosim
