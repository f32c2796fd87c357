#include "sim/measure/dash.hpp"

#include "sim/measure/manoeuvre.hpp"

namespace locosim {

std::optional<Dash> playDash(Player& player, const Description& controller, Hands hands, float top) {
  constexpr double kLongestWindUp = 1;  // seconds
  constexpr double kLeastHold = 0.04;   // seconds: more than one tick of a game that draws faster than it moves
  constexpr int kFewestHeld = 3;        // frames: two may straddle a peak
  constexpr float kSameSpeed = 1e-4F;   // of the peak
  const bool hasState = controller.has(State::dash);
  const auto isDashing = [&] {
    return hasState ? player.now().state == State::dash : player.now().speed > top * kJustOverTop;
  };
  hands.held |= button::dash;
  Dash dash;
  float start = player.now().posZ;
  for (player.step(hands); !isDashing(); player.step(hands)) {
    if (++dash.windUp > player.framesIn(kLongestWindUp)) return std::nullopt;
    start = player.now().posZ;
  }
  float peak = player.now().speed;
  int heldFor = 1;
  float end = player.now().posZ;
  dash.ended = 0 < player.until(hands, [&] {
    const float speed = player.now().speed;
    const bool falls = speed < peak * (1 - kSameSpeed);
    if (!hasState && falls && heldFor >= std::max(kFewestHeld, player.framesIn(kLeastHold))) return true;
    heldFor = falls ? 0 : speed > peak * (1 + kSameSpeed) ? 1 : heldFor + 1;
    peak = std::max(peak, speed);
    end = player.now().posZ;
    return !isDashing();
  });
  dash.length = end - start;
  return dash;
}

std::optional<Dash> firstDash(Player& cruising, const Description& controller, float top) {
  Player dashing = cruising;
  if (const std::optional<Dash> dash = playDash(dashing, controller, {0, 1}, top)) return dash;
  cruising.hold({0, 1}, cruising.framesIn(kFirstCooldown));
  Player later = cruising;
  return playDash(later, controller, {0, 1}, top);
}

}  // namespace locosim
