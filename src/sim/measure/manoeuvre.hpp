// The standard manoeuvres behind the feel metrics.
#pragma once

#include <cstdint>
#include <limits>

#include "sim/play/abilities.hpp"
#include "sim/trace/trace.hpp"

namespace locosim {

/// Seconds of the opening tap or hold, in the manoeuvres that have one.
inline constexpr double kLeadIn = 0.1;

// An eased speed never quite arrives, so a manoeuvre ends within 1% of the speed that it aims at.
inline constexpr float kNearlyTop = 0.99F;    ///< The share of a top speed that counts as reaching it from below.
inline constexpr float kJustOverTop = 1.01F;  ///< And from above. Anything faster is over it.

enum class Move : std::uint8_t { start, stop, reverse, turn, jump, hop, release, dash, backflip, glide };

/// The others start at top speed along +z.
LOCOSIM_INLINE bool startsAtRest(Move move) {
  return move == Move::start || move == Move::hop || move == Move::backflip;
}

struct Manoeuvre {
  Move move = Move::start;
  bool running = false;  ///< Run is held, and "top speed" means the one with run held.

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
  bool applies = false;
};

/// The inputs. Where the character starts depends on its stats, so that is left to the caller.
StepTrace stepTraceOf(Manoeuvre manoeuvre);

/// Seconds into a glide at which its slope is read.
inline constexpr float kGlideSettles = 3;

/// Follows a manoeuvre to its end, for one character or a batch.
template <class Real>
struct ManoeuvreWatch {
  Move move;
  Real top;
  Real walkingTop;
  float restSpeed = 0;
  Outcome<Real> outcome{.lowestSpeed = std::numeric_limits<float>::max()};
  Mask<Real> going = Mask<Real>(true);
  Mask<Real> began{};  ///< The move was made at all, which one that is switched off is not.
  float frames = 0;

  /// Takes the character at the end of a frame, with `in` and `wasIn` indexed by state. False once all have ended.
  template <class Seen>
  LOCOSIM_INLINE bool observe(const Input& input, Seen& body) {
    if (move == Move::release && (input.held & button::run) != 0) return true;
    const Real& speed = body.speed();
    assign(going, outcome.lowestSpeed, smaller(speed, outcome.lowestSpeed));
    assign(going, outcome.highestPoint, larger(body.height, outcome.highestPoint));
    ++frames;
    began = began || (going && hasBegun(body));
    const Mask<Real> ended = going && hasEnded(body, speed);
    if (!any(ended)) return true;
    assign(ended, outcome.frames, frames);
    assign(ended, outcome.distance, body.position.z);
    assign(ended, outcome.speed, speed);
    assign(ended, outcome.verticalVelocity, body.verticalVelocity);
    going = going && !ended;
    return any(going);
  }

  template <class Seen>
  [[nodiscard]] LOCOSIM_INLINE Mask<Real> hasBegun(const Seen& body) const {
    switch (move) {
      case Move::jump:
      case Move::hop: return body.in[State::fall] || body.height > 0.0F;
      case Move::dash: return body.in[State::dash];
      case Move::backflip: return body.in[State::backflip];
      case Move::glide: return body.in[State::glide];
      default: return Mask<Real>(true);
    }
  }

  template <class Seen>
  [[nodiscard]] LOCOSIM_INLINE Mask<Real> hasEnded(const Seen& body, const Real& speed) const {
    switch (move) {
      case Move::start: return speed >= top * kNearlyTop;
      case Move::stop: return speed <= restSpeed;
      case Move::reverse: return body.velocity.z <= top * -kNearlyTop;
      case Move::turn: return body.velocity.z <= restSpeed;
      case Move::jump:
      case Move::hop: return body.landed();
      case Move::release: return speed <= walkingTop * kJustOverTop;
      case Move::dash: return body.wasIn[State::dash] && !body.in[State::dash];
      case Move::backflip: return body.wasIn[State::backflip] && body.landed();
      case Move::glide: break;
    }
    return body.in[State::glide] && body.age >= kGlideSettles;
  }
};

/// Whether the controller has what the manoeuvre needs, such as a dash.
bool applies(Manoeuvre manoeuvre, const Stats& stats);

}  // namespace locosim
