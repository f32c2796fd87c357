// A side-on character goes right where another goes forward. This is the one place that turns the one into the other.
#pragma once

#include "sim/trace/trace.hpp"

namespace locosim {

/// The character with its axes turned, so that forward on the stick pushes it right, and its right is +z in each frame.
/// It must be at rest.
std::unique_ptr<Character> turnedToGoForward(std::unique_ptr<Character> sideOn);

/// Steps that were written for such a turned character, as the game itself takes them.
std::vector<Step> turnedToGoRight(std::vector<Step> steps);

}  // namespace locosim
