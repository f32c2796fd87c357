// Seeded scripts of characters that are odd but ordinary: each has a trait or two that real games have and the
// platformer lacks. All come down again, and none gains speed or height without end.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "base/format.hpp"
#include "base/random.hpp"

namespace locosim::test {

/// In this order, seeds 0 to 5 have one each.
enum class Oddity { charged, delayed, held, tiring, sliding, bouncing };
inline constexpr std::array<std::string_view, 6> kOddityNames{"charged", "delayed", "held",
                                                              "tiring",  "sliding", "bouncing"};

struct OddCharacter {
  Oddity oddity;
  std::string name;  ///< Such as "charged" or "held and sliding".
  std::string script;
};

namespace odd {

/// Pieces of Lua, in the order in which `step` has them.
struct Parts {
  std::string gait = {};  ///< May change `top` and `rate`.
  std::string jump = "if input.pressed.jump and body.coyote > 0 then launch(stats.jump_speed) end";
  std::string lift = {};
  std::string landing = {};  ///< May read `impact`.
};

/// With three decimals, so that a script is easy to read.
inline std::string between(Random& random, double low, double high) {
  return fmt::format("{:.3f}", random.between(low, high));
}

inline std::string chargedJump(Random& random) {
  const std::string seconds = between(random, 0.2, 0.9);
  return fmt::format(
      "if input.held.jump and body.coyote > 0 then body.charge = math.min(1, body.charge + dt / {}) end\n"
      "  if input.released.jump and body.coyote > 0 then launch(stats.jump_speed * (0.4 + 0.8 * body.charge)) end\n"
      "  if not input.held.jump then body.charge = 0 end",
      seconds);
}

inline std::string delayedJump(Random& random) {
  return fmt::format(
      "if body.squat > 0 then\n"
      "    body.squat = body.squat - dt\n"
      "    if body.squat <= 0 then launch(stats.jump_speed) end\n"
      "  elseif input.pressed.jump and body.coyote > 0 then body.squat = {} end",
      between(random, 0.05, 0.3));
}

/// A jetpack, a jump that rises for as long as it is held, or a higher jump with another button down.
inline std::string heldLift(Random& random) {
  const std::string_view button = std::array{"spin", "dash", "crouch"}.at(random.below(3));
  const std::string seconds = between(random, 0.2, 0.8);
  const std::string strength = between(random, 1.2, 1.7);
  switch (random.below(3)) {
    case 0:
      return fmt::format(
          "if body.grounded then body.fuel = 0 end\n"
          "  if input.held.{} and body.fuel < {} then\n"
          "    body.fuel, body.vel_y = body.fuel + dt, body.vel_y + {} * stats.gravity * dt\n"
          "  end",
          button, seconds, strength);
    case 1:
      return fmt::format(
          "body.fuel = launched and {} / 2 or input.held.jump and body.fuel - dt or 0\n"
          "  if body.fuel > 0 then body.vel_y = body.vel_y + 0.8 * stats.gravity * dt end",
          seconds);
    default:
      return fmt::format("if launched and input.held.{} then body.vel_y = body.vel_y * {} end", button, strength);
  }
}

/// A sprint that runs out, and may come back with rest.
inline std::string tiringGait(Random& random) {
  const std::string seconds = between(random, 0.8, 3.5);
  const std::string boost = between(random, 1.3, 1.9);
  return fmt::format(
      "if input.held.run and body.used < {} then top, body.used = top * {}, body.used + dt end\n"
      "  if not input.held.run then body.used = math.max(0, body.used - {} * dt) end\n  ",
      seconds, boost, random.chance(0.5) ? "0.5" : "0");
}

/// A slide on crouch that is faster than a run, and keeps its speed in the air; or else feet with little grip.
inline std::string slidingGait(Random& random) {
  if (random.chance(0.3)) return fmt::format("rate = rate * {}\n  ", between(random, 0.05, 0.2));
  const std::string seconds = between(random, 0.2, 0.6);
  const std::string boost = between(random, 1.3, 1.8);
  return fmt::format(
      "if body.grounded then body.slide = input.pressed.crouch and {} or body.slide - dt end\n"
      "  if body.slide > 0 then top = top * {} end\n  ",
      seconds, boost);
}

/// It rebounds from a hard landing, or else jumps higher just after one.
inline std::string bouncingLanding(Random& random) {
  if (random.chance(0.5)) {
    return fmt::format("if impact > 4 then body.vel_y, body.grounded = impact * {}, false end",
                       between(random, 0.3, 0.7));
  }
  const std::string seconds = between(random, 0.1, 0.25);
  return fmt::format(
      "body.spring = impact > 4 and {} or body.spring - dt\n"
      "  if launched and body.spring > 0 then body.vel_y = body.vel_y * {} end",
      seconds, between(random, 1.15, 1.4));
}

inline void add(Oddity oddity, Random& random, Parts& parts) {
  switch (oddity) {
    case Oddity::charged: parts.jump = chargedJump(random); break;
    case Oddity::delayed: parts.jump = delayedJump(random); break;
    case Oddity::held: parts.lift = heldLift(random); break;
    case Oddity::tiring: parts.gait += tiringGait(random); break;
    case Oddity::sliding: parts.gait += slidingGait(random); break;
    case Oddity::bouncing: parts.landing = bouncingLanding(random); break;
  }
}

}  // namespace odd

/// A side-on character has the rules of its twin, along x. From seed 6 on, about half have a second oddity.
inline OddCharacter oddCharacter(std::uint64_t seed, bool sideOn = false) {
  Random random(seed);
  const std::size_t first = seed % kOddityNames.size();
  OddCharacter character{static_cast<Oddity>(first), std::string(kOddityNames.at(first)), {}};
  odd::Parts parts;
  // The last four are no kinds of jump, so they go with any.
  const std::size_t second = 2 + random.below(4);
  if (seed >= kOddityNames.size() && second != first && random.chance(0.6)) {
    odd::add(static_cast<Oddity>(second), random, parts);
    character.name += fmt::format(" and {}", kOddityNames.at(second));
  }
  odd::add(character.oddity, random, parts);
  const std::array stats{odd::between(random, 4, 9), odd::between(random, 25, 70), odd::between(random, 18, 36),
                         odd::between(random, 7, 12), random.chance(0.5) ? odd::between(random, 0.05, 0.15) : "0.001"};
  character.script = fmt::format(
      R"(-- {}
stats = {{speed = {}, acceleration = {}, gravity = {}, jump_speed = {}, coyote_time = {}}}
memory = {{coyote = 0, charge = 0, squat = 0, fuel = 0, used = 0, slide = 0, spring = 0}}

function step(body, input, stats)
  local dt, top, rate, launched = input.dt, stats.speed, stats.acceleration, false
  local function launch(speed) body.vel_y, body.coyote, launched = speed, 0, true end
  body.coyote = body.grounded and stats.coyote_time or body.coyote - dt
  {}body.velocity = move_toward(body.velocity, {} * top, rate * dt)
  body.vel_y = body.vel_y - stats.gravity * dt
  {}
  {}
  local fall = body.grounded and 0 or -body.vel_y
  move(body)
  local impact = body.grounded and fall or 0
  {}
end
)",
      character.name, stats[0], stats[1], stats[2], stats[3], stats[4], parts.gait,
      sideOn ? "vec(input.stick.x, 0)" : "input.direction", parts.jump, parts.lift, parts.landing);
  return character;
}

}  // namespace locosim::test
