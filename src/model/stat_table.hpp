// Every stat and rule. Parsing, --set, --vary, `list`, the schema and the reference page all read this table.
#pragma once

#include <array>
#include <string_view>

namespace locosim {

enum class StatGroup { ground, running, air, jump, crouch, dash, backflip, glide, spin, dive, stomp, rule };

enum class StatKind {
  amount,        ///< 0 or more
  signedAmount,  ///< may be negative
  fraction,      ///< in [0, 1)
  whole,         ///< 0, 1, 2 and so on
  flag,          ///< held as 0 or 1
  choice,        ///< held as an index into `choices`
};

struct StatInfo {
  std::string_view name;
  StatGroup group;
  StatKind kind;
  float defaultValue;
  std::string_view unit;
  std::string_view meaning;
  /// Other names met in Unity assets, between commas.
  std::string_view assetSpellings = {};
  std::array<std::string_view, 3> choices = {};
};

// The values of the two choices, in the order of their `choices`.
namespace remap {
inline constexpr float subtract = 0;
inline constexpr float bySign = 1;
inline constexpr float outward = 2;
}  // namespace remap

namespace overspeed {
inline constexpr float keep = 0;
inline constexpr float clampOnRelease = 1;
inline constexpr float clampUnlessRunning = 2;
}  // namespace overspeed

inline constexpr auto kStatTable = [] {
  using enum StatGroup;
  using enum StatKind;
  // clang-format off
  return std::to_array<StatInfo>({
    {"acceleration", ground, amount, 13, "m/s^2", "Gain of speed along the stick when walking", "acceleraiton"},
    {"topSpeed", ground, amount, 6, "m/s", "Speed at which walking stops gaining", "maxSpeed"},
    {"turningDrag", ground, amount, 28, "m/s^2", "Loss of sideways velocity when walking or in the air"},
    {"friction", ground, amount, 28, "m/s^2", "Loss of speed with the stick let go"},
    {"deceleration", ground, amount, 28, "m/s^2", "Loss of speed in a brake"},
    {"brakeThreshold", ground, signedAmount, -0.8F, "m/s", "Speed along the stick below which a turn is a brake",
     "breakThreshold"},
    {"rotationSpeed", ground, amount, 970, "deg/s", "How fast the body turns to face its velocity"},

    {"runningAcceleration", running, amount, 16, "m/s^2", "Acceleration with run held", "runingAcceleration"},
    {"runningTopSpeed", running, amount, 7.5F, "m/s", "Top speed with run held", "runingTopSpeed"},
    {"runningTurningDrag", running, amount, 14, "m/s^2", "Turning drag on the ground with run held",
     "runningTurnningDrag,runningTurningRrag,runingTurningDrag"},

    {"airAcceleration", air, amount, 32, "m/s^2", "Gain of speed along the stick in the air"},
    {"gravity", air, amount, 38, "m/s^2", "Gravity while rising"},
    {"fallGravity", air, amount, 65, "m/s^2", "Gravity while falling"},
    {"gravityTopSpeed", air, amount, 50, "m/s", "Fastest fall", "maxFallingSpeed"},
    {"snapForce", air, amount, 15, "m/s", "Downward speed that holds the character to the ground", "snapSpeed"},

    {"maxJumpHeight", jump, amount, 17, "m/s", "Launch speed of a jump (not a height)", "maxJumpSpeed,jumpSpeed"},
    {"minJumpHeight", jump, amount, 10, "m/s", "Upward speed left when jump is let go early", "minJumpSpeed"},
    {"multiJumps", jump, whole, 1, "", "Jumps between landings, the first included", "allowedJumpTimes"},
    {"coyoteJumpThreshold", jump, amount, 0.15F, "s", "Time after a ledge in which a jump still works"},

    {"crouchFriction", crouch, amount, 10, "m/s^2", "Loss of speed when crouching"},
    {"crawlingAcceleration", crouch, amount, 8, "m/s^2", "Acceleration when crawling"},
    {"crawlingFriction", crouch, amount, 32, "m/s^2", "Friction when crawling"},
    {"crawlingTopSpeed", crouch, amount, 2.5F, "m/s", "Top speed when crawling"},
    {"crawlingTurningSpeed", crouch, amount, 3, "m/s^2", "Turning drag when crawling"},

    {"canGroundDash", dash, flag, 1, "", "Allows a dash on the ground"},
    {"canAirDash", dash, flag, 1, "", "Allows a dash in the air"},
    {"dashForce", dash, amount, 25, "m/s", "Speed of a dash"},
    {"dashDuration", dash, amount, 0.3F, "s", "Length of a dash"},
    {"groundDashCoolDown", dash, amount, 0.5F, "s", "Time from the start of a dash until the next on the ground"},
    {"allowedAirDashes", dash, whole, 1, "", "Air dashes between landings"},

    {"canBackflip", backflip, flag, 1, "", "Allows a backflip from a crouch or a brake"},
    {"backflipLockMovement", backflip, flag, 1, "", "Ignores the stick for the first 0.25 s of a backflip"},
    {"backflipJumpHeight", backflip, amount, 23, "m/s", "Launch speed of a backflip", "backlflipJumpHeight"},
    {"backflipGravity", backflip, amount, 35, "m/s^2", "Gravity in a backflip"},
    {"backflipAirAcceleration", backflip, amount, 12, "m/s^2", "Acceleration in a backflip"},
    {"backflipTurningDrag", backflip, amount, 2.5F, "m/s^2", "Turning drag in a backflip", "backflipTuningDrag"},
    {"backflipTopSpeed", backflip, amount, 7.5F, "m/s", "Top speed in a backflip"},
    {"backflipBackwardForce", backflip, amount, 4, "m/s", "Backward speed of a backflip from a crouch",
     "backflipBackwarForce"},
    {"backflipBackwardTurnForce", backflip, amount, 8, "m/s", "Backward speed of a backflip from a brake"},

    {"canGlide", glide, flag, 1, "", "Allows gliding"},
    {"glidingGravity", glide, amount, 10, "m/s^2", "Gravity in a glide"},
    {"glidingMaxFallSpeed", glide, amount, 2, "m/s", "Fastest fall in a glide"},
    {"glidingTurningDrag", glide, amount, 8, "m/s^2", "Turning drag in a glide"},

    {"canSpin", spin, flag, 1, "", "Allows a spin"},
    {"canAirSpin", spin, flag, 1, "", "Allows a spin in the air"},
    {"spinDuration", spin, amount, 0.5F, "s", "Length of a spin"},
    {"airSpinUpwardForce", spin, amount, 10, "m/s", "Upward speed given by a spin in the air", "airSignUpwardForce"},
    {"allowedAirSpins", spin, whole, 1, "", "Air spins between landings; 0 forbids ground spins too",
     "canAirSpinCount"},

    {"canAirDive", dive, flag, 1, "", "Allows a dive", "canAireDive"},
    {"airDiveForwardForce", dive, amount, 16, "m/s", "Forward speed of a dive"},
    {"airDiveFriction", dive, amount, 32, "m/s^2", "Loss of speed in the slide after a dive"},
    {"airDiveGroundLeapHeight", dive, amount, 10, "m/s", "Launch speed of the hop that ends that slide"},
    {"airDiveRotationSpeed", dive, amount, 45, "deg/s", "How fast the stick bends that slide"},

    {"canStompAttack", stomp, flag, 1, "", "Allows a stomp"},
    {"stompDownwardForce", stomp, amount, 20, "m/s", "Downward speed added on every frame of the drop",
     "stompDownWardForce"},
    {"stompAirTime", stomp, amount, 0.8F, "s", "Hover before the drop"},
    {"stompGroundTime", stomp, amount, 0.5F, "s", "Rest on the ground after the drop"},
    {"stompGroundLeapHeight", stomp, amount, 10, "m/s", "Launch speed of the hop that ends a stomp"},

    {"deadZone", rule, fraction, 0.125F, "", "Stick travel that is ignored, on each axis"},
    {"deadZoneMax", rule, amount, 0.925F, "", "Travel at which a raw stick reads as full; above deadZone"},
    {"deadZoneRemap", rule, choice, remap::subtract, "", "How an axis is rescaled outside the dead zone", "",
     {"subtract", "signed", "outward"}},
    {"overspeed", rule, choice, overspeed::keep, "", "What happens to running speed when run is let go", "",
     {"keep", "clampOnRelease", "clampUnlessRunning"}},
  });
  // clang-format on
}();

}  // namespace locosim
