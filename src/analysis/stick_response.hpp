// What the model makes of a stick held in one place, with the camera along +z.
#pragma once

#include <optional>

#include "model/stick.hpp"

namespace locosim {

Intent<float> intentOf(const Stats& stats, double x, double y, bool rawStick = false);
/// Degrees clockwise from where the stick points to where the character heads; nothing in the dead zone.
std::optional<double> headingErrorAt(const Stats& stats, double x, double y, bool rawStick = false);

}  // namespace locosim
