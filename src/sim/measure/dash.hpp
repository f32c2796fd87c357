// One dash of any character. Without a state for it, a dash shows in the speed alone: it begins above the top speed. If
// it then holds its peak, it is over as that ends. If it only fades, it is over once it is back at the top speed.
#pragma once

#include "sim/play/player.hpp"

namespace locosim {

/// Seconds. A character may start on a cooldown, and cannot dash until that is over.
inline constexpr double kFirstCooldown = 3;

struct Dash {
  int windUp = 0;      ///< Frames after that of the press, until it began.
  bool ended = false;  ///< Within kPatience.
  float length = 0;
};

/// Presses dash on top of `hands` and holds it, up to the first frame that shows the dash to be over. Nothing if none
/// begins. `top` is the speed to compare with.
std::optional<Dash> playDash(Player& player, const Description& controller, Hands hands, float top);

/// The first dash on the ground. `cruising` is left where it could be made.
std::optional<Dash> firstDash(Player& cruising, const Description& controller, float top);

}  // namespace locosim
