// What goes into one frame and what comes out. Lengths are metres, times seconds, and angles degrees clockwise from +z
// seen from above. Later releases may add members at the end of a struct and values at the end of an enum.
#pragma once

#include <cstdint>
#include <string_view>

namespace locosim {

/// These twelve mean the same for every controller. Any others that a controller has are numbered after them, in the
/// order in which the process meets them, so tell those apart by nameOf.
enum class State : std::uint16_t { idle, walk, brake, fall, crouch, crawl, dash, backflip, glide, spin, dive, stomp };

/// Why the state changed.
enum class Reason : std::uint8_t {
  stickPushed,
  stillMoving,
  stopped,
  reversedStick,
  jumped,
  leftGround,
  landed,
  crouchHeld,
  crouchReleased,
  dashPressed,
  dashEnded,
  backflipped,
  glideHeld,
  glideReleased,
  spinPressed,
  spinEnded,
  divePressed,
  stompPressed,
  leapt,
  scripted,
};

/// The word that output uses, such as "walk" or "reversed-stick".
std::string_view nameOf(State state);
std::string_view nameOf(Reason reason);

/// A set of the bits in `button`.
using Buttons = std::uint32_t;

namespace button {
inline constexpr Buttons run = 1;
inline constexpr Buttons jump = 2;
inline constexpr Buttons crouch = 4;
inline constexpr Buttons dash = 8;
inline constexpr Buttons glide = 16;
inline constexpr Buttons spin = 32;
inline constexpr Buttons dive = 64;
inline constexpr Buttons stomp = 128;
}  // namespace button

/// Multipliers of the stats, as ice or mud applies them.
struct Surface {
  float acceleration = 1;
  float topSpeed = 1;
  float turningDrag = 1;
  float deceleration = 1;
  float gravity = 1;

  bool operator==(const Surface&) const = default;
};

struct Input {
  double endTime = 0;  ///< When the frame ends. It labels the output; no rule reads it.
  float clock = 0;     ///< When the frame begins, as the game's timers see it.
  float dt = 0;
  float moveX = 0;
  float moveY = 0;
  float cameraYaw = 0;  ///< In [0, 360).
  float lock = 0;       ///< Above 0, the stick is ignored for this long from now.
  Buttons held = 0;
  Buttons pressed = 0;   ///< Since the last frame.
  Buttons released = 0;  ///< Since the last frame.
  Surface surface;
  bool floor = true;
  bool rawStick = false;  ///< The stick is as the device reports it, before the engine's round dead zone.
};

/// The character at the end of a frame.
struct Frame {
  std::uint64_t number = 0;  ///< From 1.
  Input input;
  State previousState = State::idle;
  State state = State::idle;
  Reason reason = Reason::stopped;  ///< Holds only where `state` differs from `previousState`.
  bool grounded = true;
  float speed = 0;
  float forwardSpeed = 0;  ///< This and the next three are 0 on a frame that did not steer.
  float turningSpeed = 0;
  float turningX = 0;
  float turningZ = 0;
  float velX = 0;
  float velY = 0;
  float velZ = 0;
  float posX = 0;
  float posY = 0;
  float posZ = 0;
  float facing = 0;  ///< In (-180, 180].
  float dirX = 0;    ///< With dirZ, the direction that the player asked for: of length 1, or zero.
  float dirZ = 0;
  float brakeDot = 0;  ///< The speed along that direction as the frame began.
};

}  // namespace locosim
