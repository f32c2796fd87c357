// Coyote time and the jump buffer in a log. A press shows only that the window is at least, or less than, so long. So
// each gives seconds only if a press that worked and one that did not lie within two frames, and no others disagree.
#pragma once

#include "sim/log/motion.hpp"

namespace locosim {

std::optional<double> coyoteTimeIn(const LogMotion& log);
std::optional<double> jumpBufferIn(const LogMotion& log);

}  // namespace locosim
