#include "sim/measure/trials.hpp"

#include <algorithm>
#include <map>

#include "base/bisection.hpp"
#include "sim/measure/dash.hpp"
#include "sim/measure/rest.hpp"
#include "sim/play/jump_watch.hpp"

namespace locosim::trials {
namespace {

double timeOrNever(int frames, const Feel& feel) { return frames > 0 ? secondsOfFrames(frames, feel.fps) : kNever; }
double valueIf(int frames, float value) { return frames > 0 ? value : kNever; }
Player atRest(const Feel& feel) { return {feel.stats, feel.fps}; }
Player atTopSpeed(const Feel& feel) { return Player::atTopSpeed(feel.stats, feel.fps); }
std::optional<JumpTiming> jumpOf(const Feel& feel) { return jumpTimingOf(feel.stats, feel.fps); }
double steadyOr(double otherwise, const Peak& peak) { return peak.isSteady() ? peak.highest() : otherwise; }
bool hasMove(const Feel& feel, State state, Buttons button) {
  return feel.stats.description().has(state) && respondsTo(feel.stats, button);
}

double topSpeedWith(Player& player, const Hands& hands) {
  return steadyOr(kNever, player.peakOf(hands, [&] { return player.now().speed; }));
}

/// The frames until a speed, or the velocity along z, is gone; 0 for never.
int untilGone(const Feel& feel, Player& player, const Hands& hands, float Frame::*speed) {
  Rest rest(feel.stats.description(), player.now().*speed);
  return player.until(hands, [&] { return player.now().*speed <= rest.limitFor(player.now().*speed); });
}

/// Whether holding the button as well makes any difference within a second.
bool matters(Player with, const Hands& hands, Buttons button) {
  Player without = with;
  const auto play = [](Player& player, const Hands& held) {
    std::vector<std::tuple<float, float, float, State>> path;
    for (int left = player.framesIn(1); left > 0; --left) {
      player.step(held);
      path.emplace_back(player.now().posX, player.now().posY, player.now().posZ, player.now().state);
    }
    return path;
  };
  return play(with, {hands.x, hands.y, hands.held | button, hands.floor}) != play(without, hands);
}

/// Charges a full jump if it needs that, and returns the hands that make it and fly it.
Hands readyToJump(Player& player, const JumpTiming& jump, float push) {
  player.hold({0, push, button::jump}, jump.charge);
  return {0, push, jump.charge > 0 ? 0 : button::jump};
}

/// A character in a jump, as a value.
struct Jumper {
  Player player;
  JumpWatch flight{player.now()};

  void step(const Hands& hands) {
    player.step(hands);
    flight.take(player.now());
  }
  /// As Player::until, for JumpWatch::tookOff or JumpWatch::landed.
  int until(const Hands& hands, bool (JumpWatch::*done)() const) {
    return player.until(hands, [&] { return flight.take(player.now()) && (flight.*done)(); });
  }
};

/// A jump followed by presses of `button` in the air, each on the frame that serves best if no other came after it.
/// Presses are added while they gain. Jump stays held, but for the frame before a press of it.
double bestOfPresses(const Feel& feel, Buttons button, bool forDistance) {
  constexpr int kMostPresses = 64;
  constexpr int kCoarseTries = 16;
  const std::optional<JumpTiming> jump = jumpOf(feel);
  if (!jump) return kDoesNotApply;
  Player player = forDistance ? atTopSpeed(feel) : atRest(feel);
  const Hands flying = readyToJump(player, *jump, forDistance ? 1 : 0);
  const auto pressed = [&](Jumper from, int wait) {
    for (; wait > 0; --wait) from.step(flying);
    from.step({0, flying.y, flying.held & ~button});
    const bool wasInAir = !from.flight.landed();
    from.step({0, flying.y, flying.held | button});
    return wasInAir && !from.flight.landed() ? std::optional(from) : std::nullopt;
  };
  const auto outcome = [&](Jumper from) {
    const int frames = from.until(flying, &JumpWatch::landed);
    return std::pair(forDistance ? from.player.now().posZ - from.flight.start() : from.player.highest, frames);
  };

  Jumper jumper{player};
  if (jumper.until(flying, &JumpWatch::tookOff) == 0 || jumper.flight.landed()) return 0;
  for (int presses = 0; presses < kMostPresses; ++presses) {
    const auto [without, flight] = outcome(jumper);
    if (flight == 0) return kNever;
    float best = without;
    int bestWait = -1;
    const auto tryWaits = [&](int first, int last, int stride) {
      for (int wait = last; wait >= std::max(first, 0); wait -= stride) {
        const std::optional<Jumper> tried = pressed(jumper, wait);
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
    jumper = *pressed(jumper, bestWait);
  }
  return kUnlimited;
}

/// Frames from a tap to the take-off.
int windUpOf(const JumpTiming& jump) { return jump.charge > 0 ? jump.delay - jump.charge + 1 : jump.delay; }

/// Taps jump over nothing, and counts the taps that lift the character, up to `most`.
int spendJumps(Player& player, const JumpTiming& jump, int most = 16) {
  int jumps = 0;
  for (bool lifted = true; lifted && jumps < most; jumps += lifted ? 1 : 0) {
    lifted = false;
    for (int frame = 0; frame < windUpOf(jump) + player.framesIn(0.25) + 1; ++frame) {
      const float before = player.now().velY;
      player.step(overAir(0, 1, frame <= (jump.charge > 0 ? 0 : jump.delay) ? button::jump : 0));
      lifted = lifted || player.now().velY > std::max(before, 0.0F);
    }
  }
  return jumps;
}

/// The most frames for which `works` holds, by an exponential search; nothing if it still does after kPatience.
template <class Works>
std::optional<int> windowOf(const Feel& feel, Works works) {
  constexpr int kGrowth = 8;
  const int most = framesIn(kPatience, feel.fps);
  for (int yes = 0, tried = 1; yes < most; yes = tried, tried = std::min(most, kGrowth * tried)) {
    if (!works(tried)) return bisect(yes, tried, 1, works);
  }
  return std::nullopt;
}

/// At top speed, just off the ground.
Player offLedge(const Feel& feel, double afterSeconds = 0) {
  Player player = atTopSpeed(feel);
  if (afterSeconds > 0) player.hold({0, 1}, player.framesIn(afterSeconds));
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

/// At the crawling speed, which is returned too; nothing if the character cannot crawl.
std::optional<std::pair<Player, double>> crawling(const Feel& feel) {
  if (!respondsTo(feel.stats, button::crouch)) return std::nullopt;
  Player player = crouching(feel);
  const bool hasState = feel.stats.description().has(State::crawl);
  if (!hasState && !matters(atRest(feel), {0, 1}, button::crouch)) return std::nullopt;
  const double speed = topSpeedWith(player, kCrawling);
  return !hasState || player.now().state == State::crawl ? std::optional(std::pair(player, speed)) : std::nullopt;
}

double timeFromCrawl(const Feel& feel, const Hands& hands, float Frame::*speed) {
  auto crawl = crawling(feel);
  return crawl ? timeOrNever(untilGone(feel, crawl->first, hands, speed), feel) : kDoesNotApply;
}

/// How far a backflip that begins on the next frame carries the character, with the stick then at `x`, `y`.
double flipLength(Player player, const Hands& takeOff, float x, float y) {
  const Frame from = player.now();
  player.step(takeOff);
  if (player.now().state != State::backflip) return kDoesNotApply;
  const int frames = player.untilLanding({x, y, takeOff.held});
  return valueIf(frames, length(Vec<float>{player.now().posX - from.posX, player.now().posZ - from.posZ}));
}

/// At the top of a full jump at top speed, or just off a ledge if the character has no jump.
Player atApex(const Feel& feel) {
  const std::optional<JumpTiming> jump = jumpOf(feel);
  if (!jump) return offLedge(feel);
  Player player = atTopSpeed(feel);
  player.untilApex(readyToJump(player, *jump, 1));
  player.countFromHere();
  return player;
}

/// On the frame of a press there; nothing unless that begins the move.
std::optional<Player> plunging(const Feel& feel, State state, Buttons button) {
  if (!hasMove(feel, state, button)) return std::nullopt;
  Player player = atApex(feel);
  player.step({0, 1, button});
  return player.now().state == state ? std::optional(player) : std::nullopt;
}

double hopAfter(const Feel& feel, State state, Buttons button) {
  std::optional<Player> player = plunging(feel, state, button);
  if (!player) return kDoesNotApply;
  if (player->untilOutOf(state, {}) == 0) return kNever;
  player->countFromHere();
  player->highest = player->now().posY;
  const int frames = player->untilLanding({});
  return valueIf(frames, player->highest);
}

/// A second into a glide off a ledge, with the height at which it began.
std::optional<std::pair<Player, float>> gliding(const Feel& feel) {
  if (!respondsTo(feel.stats, button::glide)) return std::nullopt;
  Player player = offLedge(feel);
  const float from = player.now().posY;
  player.hold(overAir(0, 1, button::glide), player.framesIn(1));
  return std::pair(player, from);
}

}  // namespace

double jumpDelay(const Feel& feel) {
  const std::optional<JumpTiming> jump = jumpOf(feel);
  return jump ? secondsOfFrames(jump->delay, feel.fps) : kDoesNotApply;
}

double apexTime(const Feel& feel) {
  const std::optional<JumpTiming> jump = jumpOf(feel);
  if (!jump) return kDoesNotApply;
  Player player = atTopSpeed(feel);
  const int frames = player.untilApex(readyToJump(player, *jump, 1)) - (jump->delay - jump->charge);
  return timeOrNever(player.now().posY < player.highest ? frames - 1 : frames, feel);
}

double multiJumpHeight(const Feel& feel) { return bestOfPresses(feel, button::jump, false); }

double multiJumpDistance(const Feel& feel) { return bestOfPresses(feel, button::jump, true); }

double coyoteTime(const Feel& feel) {
  const std::optional<JumpTiming> jump = jumpOf(feel);
  if (!jump) return kDoesNotApply;
  const Player atEdge = atTopSpeed(feel);
  // A late press may still lift the character, but only by using up a jump that was meant for the air.
  Player prompt = atEdge;
  const int all = std::max(1, spendJumps(prompt, *jump));
  const std::optional<int> window = windowOf(feel, [&](int frames) {
    Player player = atEdge;
    player.hold(overAir(0, 1), frames);
    return spendJumps(player, *jump, all) == all;
  });
  return window ? secondsOfFrames(*window, feel.fps) : kUnlimited;
}

double jumpBuffer(const Feel& feel) {
  const std::optional<JumpTiming> jump = jumpOf(feel);
  if (!jump) return kDoesNotApply;
  Player spent = atTopSpeed(feel);
  spendJumps(spent, *jump);
  spent.hold(overAir(0, 1), spent.framesIn(2));
  const int windUp = windUpOf(*jump);
  // The floor comes in the last of `frames`. This gives the frame of the first rise, counted from 0, and its speed.
  const auto riseAfter = [&](int frames, Buttons tapped) -> std::optional<std::pair<int, float>> {
    Player player = spent;
    for (int frame = 0; frame < frames + windUp + player.framesIn(kLeadIn); ++frame) {
      player.step({0, 1, frame == 0 ? tapped : 0, frame + 1 >= frames});
      if (player.rising()) return std::pair(frame, player.now().velY);
    }
    return std::nullopt;
  };
  // A character that feels the floor for itself jumps in that very frame, which is then not one of waiting.
  std::map<int, int> waited;
  const std::optional<int> window = windowOf(feel, [&](int frames) {
    const auto rise = riseAfter(frames, button::jump);
    if (!rise || rise->first + 1 < frames || rise == riseAfter(frames, 0)) return false;
    waited[frames] = std::clamp(rise->first - windUp, 0, frames);
    return true;
  });
  return window ? secondsOfFrames(waited[*window], feel.fps) : kUnlimited;
}

double fallSpeed(const Feel& feel) {
  Player player = atRest(feel);
  player.hold(overAir(0, 0), 2);
  return steadyOr(kUnlimited, player.peakOf(overAir(0, 0), [&] { return -player.now().velY; }));
}

double airTurnTime(const Feel& feel) {
  if (isSideOn(feel.stats)) return kDoesNotApply;
  Player player = offLedge(feel);
  return timeOrNever(untilGone(feel, player, overAir(1, 0), &Frame::velZ), feel);
}

double airStopTime(const Feel& feel) {
  Player player = offLedge(feel);
  return timeOrNever(untilGone(feel, player, overAir(0, -1), &Frame::velZ), feel);
}

double airStopDistance(const Feel& feel) {
  Player player = offLedge(feel);
  const int frames = untilGone(feel, player, overAir(0, -1), &Frame::velZ);
  return valueIf(frames, std::max(player.now().posZ, 0.0F));
}

double faceAboutTime(const Feel& feel) {
  Player player = atRest(feel);
  const int frames = player.until({0, -1}, [&] { return std::abs(player.now().facing) >= 179; });
  return frames == 0 && player.now().facing == 0 ? kDoesNotApply : timeOrNever(frames, feel);
}

double halfTiltSpeed(const Feel& feel) {
  if (!feel.stats.description().readsTilt) return kDoesNotApply;
  Player player = atRest(feel);
  return topSpeedWith(player, {0, 0.5F});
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
  Player upright = player;
  Player crouched = player;
  crouched.step({0, 0, button::crouch});
  const int frames = untilGone(feel, player, {0, 0, button::crouch}, &Frame::speed);
  untilGone(feel, upright, {}, &Frame::speed);
  const bool onlyStops = crouched.now().state != State::crouch && player.now().posZ == upright.now().posZ;
  return onlyStops ? kDoesNotApply : valueIf(frames, player.now().posZ);
}

double crawlSpeed(const Feel& feel) {
  const auto crawl = crawling(feel);
  return crawl ? crawl->second : kDoesNotApply;
}

double crawlStartTime(const Feel& feel) {
  const double top = crawlSpeed(feel);
  if (!(top > 0)) return isNever(top) ? top : kNever;
  Player player = crouching(feel);
  return timeOrNever(
      player.until(kCrawling, [&] { return player.now().speed >= static_cast<float>(top) * kNearlyTop; }), feel);
}

double crawlStopTime(const Feel& feel) { return timeFromCrawl(feel, {0, 0, button::crouch}, &Frame::speed); }

double crawlTurnTime(const Feel& feel) {
  if (isSideOn(feel.stats)) return kDoesNotApply;
  return timeFromCrawl(feel, {1, 0, button::crouch}, &Frame::velZ);
}

double dashInterval(const Feel& feel) {
  if (!respondsTo(feel.stats, button::dash)) return kDoesNotApply;
  const Description& controller = feel.stats.description();
  Player player = atTopSpeed(feel);
  const std::optional<Dash> dash = firstDash(player, controller, player.now().speed);
  if (!dash) return kDoesNotApply;
  // Without a state for it, the next has begun if a press makes the character faster than it would be.
  const auto dashesAgain = [&](Player pressing) {
    Player waiting = pressing;
    if (controller.has(State::dash) && pressing.now().state == State::dash) return false;
    pressing.hold({0, 1, button::dash}, dash->windUp + 1);
    if (controller.has(State::dash)) return pressing.now().state == State::dash;
    waiting.hold({0, 1}, dash->windUp + 1);
    return pressing.now().speed > waiting.now().speed * kJustOverTop;
  };
  player.hold({0, 1, button::dash}, dash->windUp + 1);
  const int frames = player.until({0, 1}, [&] { return dashesAgain(player); });
  return timeOrNever(frames > 0 ? frames + dash->windUp + 1 : 0, feel);
}

double airDashDistance(const Feel& feel) {
  constexpr int kMostDashes = 64;
  if (!respondsTo(feel.stats, button::dash)) return kDoesNotApply;
  const Description& controller = feel.stats.description();
  const bool isReady = matters(offLedge(feel), overAir(0, 1), button::dash);
  Player player = offLedge(feel, isReady ? 0 : kFirstCooldown);
  const float top = player.now().speed;
  float covered = 0;
  for (int dashes = 0; dashes < kMostDashes; ++dashes) {
    const bool begins = controller.has(State::dash) || matters(player, overAir(0, 1), button::dash);
    const std::optional<Dash> dash = begins ? playDash(player, controller, overAir(0, 1), top) : std::nullopt;
    if (!dash) return dashes > 0 ? covered : kDoesNotApply;
    if (!dash->ended) return kNever;
    covered += dash->length;
    player.step(overAir(0, 1));
  }
  return kUnlimited;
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
  const float rest = feel.stats.description().restSpeed;
  player.until({0, -1}, [&] { return player.now().state == State::brake || player.now().velZ <= rest; });
  return flipLength(player, {0, -1, button::jump}, 0, 0);
}

double glideDrop(const Feel& feel) {
  const auto glide = gliding(feel);
  return glide ? glide->second - glide->first.now().posY : kDoesNotApply;
}

double glideTurnTime(const Feel& feel) {
  auto glide = isSideOn(feel.stats) ? std::nullopt : gliding(feel);
  if (!glide) return kDoesNotApply;
  return timeOrNever(untilGone(feel, glide->first, overAir(1, 0, button::glide), &Frame::velZ), feel);
}

double spinTime(const Feel& feel) {
  if (!hasMove(feel, State::spin, button::spin)) return kDoesNotApply;
  Player player = atTopSpeed(feel);
  player.step({0, 1, button::spin});
  if (player.now().state != State::spin) return kDoesNotApply;
  return timeOrNever(player.untilOutOf(State::spin, {0, 1}), feel);
}

double spinJumpHeight(const Feel& feel) {
  const bool spins = respondsTo(feel.stats, button::spin) && matters(atApex(feel), overAir(0, 1), button::spin);
  return spins ? bestOfPresses(feel, button::spin, false) : kDoesNotApply;
}

double diveDistance(const Feel& feel) {
  std::optional<Player> player = plunging(feel, State::dive, button::dive);
  if (!player) return kDoesNotApply;
  const int frames = player->untilOutOf(State::dive, {});
  return valueIf(frames, player->now().posZ);
}

double diveTurnAngle(const Feel& feel) {
  std::optional<Player> player = isSideOn(feel.stats) ? std::nullopt : plunging(feel, State::dive, button::dive);
  if (!player) return kDoesNotApply;
  const int frames = player->untilOutOf(State::dive, {1, 0});
  return valueIf(frames, player->now().facing);
}

double diveHopHeight(const Feel& feel) { return hopAfter(feel, State::dive, button::dive); }

double stompTime(const Feel& feel) {
  std::optional<Player> player = plunging(feel, State::stomp, button::stomp);
  return player ? timeOrNever(player->untilOutOf(State::stomp, {}), feel) : kDoesNotApply;
}

double stompHopHeight(const Feel& feel) { return hopAfter(feel, State::stomp, button::stomp); }

}  // namespace locosim::trials
