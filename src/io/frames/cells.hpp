// Buttons and states as a game's log spells them.
#pragma once

#include <string_view>

#include "locosim/frame.hpp"

namespace locosim {

/// The travel from which Unity counts an analog button as held.
inline constexpr double kPressPoint = 0.5;

/// Names with +, |, commas or spaces between them. Throws Error, naming the button but not the place.
Buttons buttonsIn(std::string_view text);
/// One of the twelve, by our name or by a game's, such as WalkPlayerState, Walking or STATE_WALK. Any other word is a
/// state of its own.
State stateIn(std::string_view text);

}  // namespace locosim
