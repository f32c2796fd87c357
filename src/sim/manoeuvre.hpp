// The standard manoeuvres behind the feel metrics.
#pragma once

#include <cstdint>

#include "sim/script.hpp"

namespace locosim {

/// Seconds after which what has not happened counts as never.
inline constexpr double kPatience = 30;
/// Seconds of the opening tap or hold, in the manoeuvres that have one.
inline constexpr double kLeadIn = 0.1;

enum class Move : std::uint8_t { start, stop, reverse, turn, jump, hop, release, dash, backflip, glide };

/// The others start at top speed along +z.
LOCOSIM_INLINE bool startsAtRest(Move move) {
  return move == Move::start || move == Move::hop || move == Move::backflip;
}

struct Manoeuvre {
  Move move = Move::start;
  bool running = false;  ///< Run is held, and runningTopSpeed takes the place of topSpeed.

  bool operator==(const Manoeuvre&) const = default;
};

/// The character at the frame that ended a manoeuvre, or after kPatience.
template <class Real>
struct Outcome {
  Real frames = 0.0F;  ///< 0 if it never ended.
  Real distance = 0.0F;
  Real speed = 0.0F;
  Real verticalVelocity = 0.0F;
  Real lowestSpeed = 0.0F;
  Real highestPoint = 0.0F;
};

/// The inputs. Where the character starts depends on its stats, so that is left to the caller.
Script scriptOf(Manoeuvre manoeuvre);

}  // namespace locosim
