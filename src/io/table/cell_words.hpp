// Buttons and states as a game's log spells them.
#pragma once

#include <optional>
#include <string_view>

#include "locosim/frame.hpp"

namespace locosim {

/// The travel from which Unity counts an analog button as held.
inline constexpr double kPressPoint = 0.5;

/// Names with +, |, commas or spaces between them. Throws Error, naming the button but not the place.
Buttons buttonsIn(std::string_view text);
/// Our name, or that of the controller's class, such as WalkPlayerState. Nothing for a state that the model lacks.
std::optional<State> stateIn(std::string_view text);

}  // namespace locosim
