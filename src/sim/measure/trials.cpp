#include "sim/measure/trials.hpp"

#include <algorithm>

#include "base/bisection.hpp"
#include "sim/play/player.hpp"

namespace locosim::trials {
namespace {

double timeOrNever(int frames, const Feel& feel) { return frames > 0 ? secondsOfFrames(frames, feel.fps) : kNever; }
double valueIf(int frames, float value) { return frames > 0 ? value : kNever; }
Player atRest(const Feel& feel) { return {feel.stats, feel.fps}; }
Player atTopSpeed(const Feel& feel) { return Player::atTopSpeed(feel.stats, feel.fps); }
bool canJump(const Feel& feel) { return respondsTo(feel.stats, button::jump); }
bool hasMove(const Feel& feel, State state, Buttons button) {
  return feel.stats.description().has(state) && respondsTo(feel.stats, button);
}

/// A jump followed by presses of `button` in the air, each on the frame that serves best if no other came after it.
/// Presses are added while they gain. Jump stays held, but for the frame before a press of it.
double bestOfPresses(Player player, Buttons button, bool forDistance) {
  constexpr int kMostPresses = 64;
  constexpr int kCoarseTries = 16;
  const Hands flying{0, forDistance ? 1.0F : 0.0F, button::jump};
  const auto pressed = [&](Player from, int wait) {
    from.hold(flying, wait);
    from.step({0, flying.y, button::jump & ~button});
    const bool wasInAir = !from.now().grounded;
    from.step({0, flying.y, button::jump | button});
    return wasInAir && !from.now().grounded ? std::optional(from) : std::nullopt;
  };
  const auto outcome = [&](Player from) {
    const int frames = from.until(flying, [&] { return from.now().grounded; });
    return std::pair(forDistance ? from.now().posZ : from.highest, frames);
  };

  if (player.until(flying, [&] { return !player.now().grounded; }) == 0) return 0;
  for (int presses = 0; presses < kMostPresses; ++presses) {
    const auto [without, flight] = outcome(player);
    if (flight == 0) return kNever;
    float best = without;
    int bestWait = -1;
    const auto tryWaits = [&](int first, int last, int stride) {
      for (int wait = last; wait >= std::max(first, 0); wait -= stride) {
        const std::optional<Player> tried = pressed(player, wait);
        const float value = tried ? outcome(*tried).first : 0;
        if (value > best) std::tie(best, bestWait) = std::pair(value, wait);
      }
    };
    const int lastWait = flight - 2;
    int stride = std::max(1, flight / kCoarseTries);
    tryWaits(0, lastWait, stride);
    for (; stride > 1 && bestWait >= 0; stride = (stride + 1) / 2)
      tryWaits(bestWait - stride, std::min(lastWait, bestWait + stride), (stride + 1) / 2);
    if (best <= without * 1.001F) return without;
    player = *pressed(player, bestWait);
  }
  return kNever;
}

/// Taps jump over nothing, and counts the taps that lift the character.
int spendJumps(Player& player) {
  constexpr int kMostJumps = 16;
  int jumps = 0;
  for (bool lifted = true; lifted && jumps < kMostJumps; jumps += lifted ? 1 : 0) {
    lifted = false;
    for (int frame = 0; frame < player.framesIn(0.25) + 1; ++frame) {
      const float before = player.now().velY;
      player.step(overAir(0, 1, frame == 0 ? button::jump : 0));
      lifted = lifted || player.now().velY > std::max(before, 0.0F);
    }
  }
  return jumps;
}

/// A window of whole frames, which is never if it has no end within two seconds.
template <class Works>
double windowOf(const Feel& feel, Works works) {
  const int most = static_cast<int>(2 * feel.fps) + 1;
  const int frames = bisect(0, most + 1, 1, works);
  return frames == most ? kNever : secondsOfFrames(frames, feel.fps);
}

/// At top speed, just off the ground.
Player offLedge(const Feel& feel) {
  Player player = atTopSpeed(feel);
  player.until(overAir(0, 1), [&] { return !player.now().grounded; });
  player.countFromHere();
  return player;
}

constexpr Hands kCrawling{0, 1, button::crouch};

Player crouching(const Feel& feel) {
  Player player = atRest(feel);
  player.hold({0, 0, button::crouch}, player.framesIn(kLeadIn));
  return player;
}

template <class Done>
double timeFromCrawl(const Feel& feel, const Hands& hands, Done done) {
  if (!respondsTo(feel.stats, button::crouch)) return kDoesNotApply;
  Player player = crouching(feel);
  player.topSpeedWith(kCrawling);
  return timeOrNever(player.until(hands, [&] { return (player.*done)(); }), feel);
}

/// How far a backflip that begins on the next frame carries the character, with the stick then at `x`, `y`.
double flipLength(Player player, const Hands& takeOff, float x, float y) {
  const Frame from = player.now();
  player.step(takeOff);
  if (player.now().state != State::backflip) return kDoesNotApply;
  const int frames = player.untilLanding({x, y, takeOff.held});
  return valueIf(frames, length(Vec<float>{player.now().posX - from.posX, player.now().posZ - from.posZ}));
}

/// On the frame of a press at the top of a jump at top speed.
Player plunging(const Feel& feel, Buttons button) {
  Player player = atTopSpeed(feel);
  player.untilApex({0, 1, button::jump});
  player.countFromHere();
  player.step({0, 1, button});
  return player;
}

double hopAfter(const Feel& feel, State state, Buttons button) {
  if (!hasMove(feel, state, button)) return kDoesNotApply;
  Player player = plunging(feel, button);
  if (player.untilOutOf(state, {}) == 0) return kNever;
  player.highest = player.now().posY;
  const int frames = player.untilLanding({});
  return valueIf(frames, player.highest);
}

/// Without a state for it, a dash is the time above top speed.
bool isDashing(const Player& player, const Feel& feel, float topSpeed) {
  return feel.stats.description().has(State::dash) ? player.now().state == State::dash
                                                   : player.now().speed > topSpeed * 1.01F;
}

}  // namespace

double apexTime(const Feel& feel) {
  if (!canJump(feel)) return kDoesNotApply;
  Player player = atTopSpeed(feel);
  const int frames = player.untilApex({0, 1, button::jump});
  return timeOrNever(player.now().posY < player.highest ? frames - 1 : frames, feel);
}

double multiJumpHeight(const Feel& feel) {
  return canJump(feel) ? bestOfPresses(atRest(feel), button::jump, false) : kDoesNotApply;
}

double multiJumpDistance(const Feel& feel) {
  return canJump(feel) ? bestOfPresses(atTopSpeed(feel), button::jump, true) : kDoesNotApply;
}

double coyoteTime(const Feel& feel) {
  if (!canJump(feel)) return kDoesNotApply;
  const Player atEdge = atTopSpeed(feel);
  const auto jumpsAfter = [&](int frames) {
    Player player = atEdge;
    player.hold(overAir(0, 1), frames);
    return spendJumps(player);
  };
  // A late press may still lift the character, but only by using up a jump that was meant for the air.
  const int all = std::max(1, jumpsAfter(0));
  return windowOf(feel, [&](int frames) { return jumpsAfter(frames) >= all; });
}

double jumpBuffer(const Feel& feel) {
  if (!canJump(feel)) return kDoesNotApply;
  Player spent = atTopSpeed(feel);
  spendJumps(spent);
  spent.hold(overAir(0, 1), spent.framesIn(2));
  return windowOf(feel, [&](int frames) {
    Player player = spent;
    for (int frame = 0; frame < frames + player.framesIn(kLeadIn); ++frame) {
      player.step({0, 1, frame == 0 ? button::jump : 0, frame + 1 >= frames});
      if (player.rising()) return frame + 1 >= frames;
    }
    return false;
  });
}

double fallSpeed(const Feel& feel) {
  Player player = atRest(feel);
  const auto falling = [&] { return -player.now().velY; };
  player.hold(overAir(0, 0), 2);
  const float fastest = player.highestOf(overAir(0, 0), falling);
  player.hold(overAir(0, 0), player.framesIn(1));
  return falling() > fastest * 1.01F ? kNever : fastest;
}

double airTurnTime(const Feel& feel) {
  if (isSideOn(feel.stats)) return kDoesNotApply;
  Player player = offLedge(feel);
  return timeOrNever(player.until(overAir(1, 0), [&] { return player.forwardSpeedGone(); }), feel);
}

double airStopTime(const Feel& feel) {
  Player player = offLedge(feel);
  return timeOrNever(player.until(overAir(0, -1), [&] { return player.forwardSpeedGone(); }), feel);
}

double airStopDistance(const Feel& feel) {
  Player player = offLedge(feel);
  const int frames = player.until(overAir(0, -1), [&] { return player.forwardSpeedGone(); });
  return valueIf(frames, std::max(player.now().posZ, 0.0F));
}

double faceAboutTime(const Feel& feel) {
  Player player = atRest(feel);
  const int frames = player.until({0, -1}, [&] { return std::abs(player.now().facing) >= 179; });
  return frames == 0 && player.now().facing == 0 ? kDoesNotApply : timeOrNever(frames, feel);
}

double halfTiltSpeed(const Feel& feel) {
  return feel.stats.description().readsTilt ? atRest(feel).topSpeedWith({0, 0.5F}) : kDoesNotApply;
}

double leastTilt(const Feel& feel) {
  constexpr int kSteps = 1000;
  if (!feel.stats.description().readsTilt) return kDoesNotApply;
  if (!canReadRawStick(feel.stats)) return kNever;
  const int still = bisect(0, kSteps + 1, 1, [&](int step) {
    return length(headingFromRest(feel.stats, 0, 1.0 * step / kSteps, true)) == 0;
  });
  return still == kSteps ? kNever : static_cast<float>(still + 1) / kSteps;
}

double diagonalError(const Feel& feel) {
  if (isSideOn(feel.stats)) return kDoesNotApply;
  constexpr double kEachAxis = 0.7071067811865476;
  const std::optional<double> error = headingErrorAt(feel.stats, -kEachAxis, kEachAxis);
  return error ? static_cast<float>(std::nearbyint(std::abs(*error) * 1000) / 1000) : kNever;
}

double crouchSlideDistance(const Feel& feel) {
  if (!respondsTo(feel.stats, button::crouch)) return kDoesNotApply;
  Player player = atTopSpeed(feel);
  const int frames = player.until({0, 0, button::crouch}, [&] { return player.resting(); });
  return valueIf(frames, player.now().posZ);
}

double crawlSpeed(const Feel& feel) {
  return respondsTo(feel.stats, button::crouch) ? crouching(feel).topSpeedWith(kCrawling) : kDoesNotApply;
}

double crawlStartTime(const Feel& feel) {
  const double top = crawlSpeed(feel);
  if (!(top > 0)) return isNever(top) ? top : kNever;
  Player player = crouching(feel);
  return timeOrNever(player.until(kCrawling, [&] { return player.now().speed >= top * 0.99; }), feel);
}

double crawlStopTime(const Feel& feel) { return timeFromCrawl(feel, {0, 0, button::crouch}, &Player::resting); }

double crawlTurnTime(const Feel& feel) {
  if (isSideOn(feel.stats)) return kDoesNotApply;
  return timeFromCrawl(feel, {1, 0, button::crouch}, &Player::forwardSpeedGone);
}

double dashInterval(const Feel& feel) {
  if (!respondsTo(feel.stats, button::dash)) return kDoesNotApply;
  Player player = atTopSpeed(feel);
  const float top = player.now().speed;
  player.step({0, 1, button::dash});
  if (!isDashing(player, feel, top)) return kNever;
  int frames = player.until({0, 1}, [&] { return !isDashing(player, feel, top); });
  for (; frames > 0 && frames < player.framesIn(kPatience); player.step({0, 1})) {
    Player pressing = player;
    pressing.step({0, 1, button::dash});
    ++frames;
    if (isDashing(pressing, feel, top)) return timeOrNever(frames, feel);
  }
  return kNever;
}

double airDashDistance(const Feel& feel) {
  constexpr int kMostDashes = 64;
  if (!respondsTo(feel.stats, button::dash)) return kDoesNotApply;
  Player player = offLedge(feel);
  const float top = player.now().speed;
  for (int dashes = 0; dashes < kMostDashes; ++dashes) {
    const float covered = player.now().posZ;
    player.step(overAir(0, 1, button::dash));
    if (!isDashing(player, feel, top)) return covered;
    if (player.until(overAir(0, 1), [&] { return !isDashing(player, feel, top); }) == 0) break;
  }
  return kNever;
}

double backflipDistance(const Feel& feel) {
  return flipLength(crouching(feel), {0, 0, button::crouch | button::jump}, 0, -1);
}

double backflipSideDistance(const Feel& feel) {
  if (isSideOn(feel.stats)) return kDoesNotApply;
  return flipLength(crouching(feel), {0, 0, button::crouch | button::jump}, 1, 0);
}

double brakeFlipDistance(const Feel& feel) {
  if (!feel.stats.description().has(State::backflip)) return kDoesNotApply;
  Player player = atTopSpeed(feel);
  player.until({0, -1}, [&] { return player.now().state == State::brake || player.forwardSpeedGone(); });
  return flipLength(player, {0, -1, button::jump}, 0, 0);
}

double glideDrop(const Feel& feel) {
  if (!respondsTo(feel.stats, button::glide)) return kDoesNotApply;
  Player player = offLedge(feel);
  const float from = player.now().posY;
  player.hold(overAir(0, 1, button::glide), player.framesIn(1));
  return from - player.now().posY;
}

double glideTurnTime(const Feel& feel) {
  if (isSideOn(feel.stats)) return kDoesNotApply;
  if (!respondsTo(feel.stats, button::glide)) return kDoesNotApply;
  Player player = offLedge(feel);
  player.hold(overAir(0, 1, button::glide), player.framesIn(1));
  return timeOrNever(player.until(overAir(1, 0, button::glide), [&] { return player.forwardSpeedGone(); }), feel);
}

double spinTime(const Feel& feel) {
  if (!hasMove(feel, State::spin, button::spin)) return kDoesNotApply;
  Player player = atTopSpeed(feel);
  player.step({0, 1, button::spin});
  return timeOrNever(player.untilOutOf(State::spin, {0, 1}), feel);
}

double spinJumpHeight(const Feel& feel) {
  return respondsTo(feel.stats, button::spin) ? bestOfPresses(atRest(feel), button::spin, false) : kDoesNotApply;
}

double diveDistance(const Feel& feel) {
  if (!hasMove(feel, State::dive, button::dive)) return kDoesNotApply;
  Player player = plunging(feel, button::dive);
  const int frames = player.untilOutOf(State::dive, {});
  return valueIf(frames, player.now().posZ);
}

double diveTurnAngle(const Feel& feel) {
  if (isSideOn(feel.stats)) return kDoesNotApply;
  if (!hasMove(feel, State::dive, button::dive)) return kDoesNotApply;
  Player player = plunging(feel, button::dive);
  const int frames = player.untilOutOf(State::dive, {1, 0});
  return valueIf(frames, player.now().facing);
}

double diveHopHeight(const Feel& feel) { return hopAfter(feel, State::dive, button::dive); }

double stompTime(const Feel& feel) {
  if (!hasMove(feel, State::stomp, button::stomp)) return kDoesNotApply;
  return timeOrNever(plunging(feel, button::stomp).untilOutOf(State::stomp, {}), feel);
}

double stompHopHeight(const Feel& feel) { return hopAfter(feel, State::stomp, button::stomp); }

}  // namespace locosim::trials
