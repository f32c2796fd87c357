// PLAYER TWO's Platformer Project: twelve states on a level floor or one slope, exact to the bit.
#pragma once

#include "model/rules.hpp"

namespace locosim::platformer {

const Controller& controller();

// What commands may know of the platformer.

/// Where a Body keeps each timer and counter of a Pawn.
namespace slot {
enum : std::size_t {
  age,
  jumps,
  airDashes,
  airSpins,
  jumpAt,
  leftGroundAt,
  lastDashAt,
  unlockAt,
  stompAirTimer,
  stompGroundTimer,
  facingResidue,
  lastLimit,
  speedBeforeDash,
  brakeFrames,
  jumpedFromGround,
  sliding
};
}

Description describe();

}  // namespace locosim::platformer
