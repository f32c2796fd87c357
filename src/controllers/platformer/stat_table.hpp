// The platformer's stats and rules, and how its rules read them.
#pragma once

#include <array>

#include "model/explanation.hpp"
#include "model/stats.hpp"

namespace locosim::platformer {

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

inline constexpr std::array<std::string_view, 2> kRevisionWords{"early", "later"};
inline constexpr std::array<std::string_view, 3> kRemapWords{"subtract", "signed", "outward"};
inline constexpr std::array<std::string_view, 3> kOverspeedWords{"keep", "clampOnRelease", "clampUnlessRunning"};
inline constexpr std::array kUsualDeadZones{0.0F, 0.05F, 0.1F, 0.125F, 0.15F, 0.2F, 0.25F, 0.3F, 0.4F};
inline constexpr std::array kUsualFullTilts{0.8F, 0.9F, 1.0F};

inline constexpr auto kStatTable = [] {
  using enum StatKind;
  using namespace trait;
  using trait::cap;
  // clang-format off
  auto table = std::to_array<StatInfo>({
    {"acceleration", "ground", amount, 13, "m/s^2", "Gain of speed along the stick when walking",
     steers, "acceleraiton"},
    {"topSpeed", "ground", amount, 6, "m/s", "Speed at which walking stops gaining", steers | cap, "maxSpeed"},
    {"turningDrag", "ground", amount, 28, "m/s^2", "Loss of sideways velocity when walking or in the air", steers},
    {"friction", "ground", amount, 28, "m/s^2", "Loss of speed with the stick let go", steers},
    {"deceleration", "ground", amount, 28, "m/s^2", "Loss of speed in a brake", steers},
    {"brakeThreshold", "ground", amount, -0.8F, "m/s", "Speed along the stick below which a turn is a brake",
     steers | threshold, "breakThreshold", {}, kAnyNumber},
    {"rotationSpeed", "ground", amount, 970, "deg/s", "How fast the body turns to face its velocity",
     steers | delayed},

    {"runningAcceleration", "running", amount, 16, "m/s^2", "Acceleration with run held",
     steers, "runingAcceleration"},
    {"runningTopSpeed", "running", amount, 7.5F, "m/s", "Top speed with run held", steers | cap, "runingTopSpeed"},
    {"runningTurningDrag", "running", amount, 14, "m/s^2", "Turning drag on the ground with run held",
     steers, "runningTurnningDrag,runningTurningRrag,runingTurningDrag"},

    {"airAcceleration", "air", amount, 32, "m/s^2", "Gain of speed along the stick in the air", steers},
    {"gravity", "air", amount, 38, "m/s^2", "Gravity while rising", vertical},
    {"fallGravity", "air", amount, 65, "m/s^2", "Gravity while falling", vertical},
    {"gravityTopSpeed", "air", amount, 50, "m/s", "Fastest fall", vertical | cap, "maxFallingSpeed"},
    {"snapForce", "air", amount, 15, "m/s", "Downward speed that holds the character to the ground",
     vertical, "snapSpeed"},

    {"maxJumpHeight", "jump", amount, 17, "m/s", "Launch speed of a jump (not a height)",
     vertical, "maxJumpSpeed,jumpSpeed"},
    {"minJumpHeight", "jump", amount, 10, "m/s", "Upward speed left when jump is let go early",
     vertical, "minJumpSpeed"},
    {"multiJumps", "jump", whole, 1, "", "Jumps between landings, the first included", allowsJump, "allowedJumpTimes"},
    {"coyoteJumpThreshold", "jump", amount, 0.15F, "s", "Time after a ledge in which a jump still works",
     timer | allowsJump},

    {"crouchFriction", "crouch", amount, 10, "m/s^2", "Loss of speed when crouching"},
    {"crawlingAcceleration", "crouch", amount, 8, "m/s^2", "Acceleration when crawling"},
    {"crawlingFriction", "crouch", amount, 32, "m/s^2", "Friction when crawling"},
    {"crawlingTopSpeed", "crouch", amount, 2.5F, "m/s", "Top speed when crawling", cap},
    {"crawlingTurningSpeed", "crouch", amount, 3, "m/s^2", "Turning drag when crawling"},

    {"canGroundDash", "dash", flag, 1, "", "Allows a dash on the ground", switchesMove},
    {"canAirDash", "dash", flag, 1, "", "Allows a dash in the air", switchesMove},
    {"dashForce", "dash", amount, 25, "m/s", "Speed of a dash"},
    {"dashDuration", "dash", amount, 0.3F, "s", "Length of a dash", timer},
    {"groundDashCoolDown", "dash", amount, 0.5F, "s", "Time from the start of a dash until the next on the ground",
     timer},
    {"allowedAirDashes", "dash", whole, 1, "", "Air dashes between landings"},

    {"canBackflip", "backflip", flag, 1, "", "Allows a backflip from a crouch or a brake", switchesMove},
    {"backflipLockMovement", "backflip", flag, 1, "", "Ignores the stick for the first 0.25 s of a backflip"},
    {"backflipJumpHeight", "backflip", amount, 23, "m/s", "Launch speed of a backflip",
     vertical, "backlflipJumpHeight"},
    {"backflipGravity", "backflip", amount, 35, "m/s^2", "Gravity in a backflip", vertical},
    {"backflipAirAcceleration", "backflip", amount, 12, "m/s^2", "Acceleration in a backflip"},
    {"backflipTurningDrag", "backflip", amount, 2.5F, "m/s^2", "Turning drag in a backflip", 0, "backflipTuningDrag"},
    {"backflipTopSpeed", "backflip", amount, 7.5F, "m/s", "Top speed in a backflip", cap},
    {"backflipBackwardForce", "backflip", amount, 4, "m/s", "Backward speed of a backflip from a crouch",
     0, "backflipBackwarForce"},
    {"backflipBackwardTurnForce", "backflip", amount, 8, "m/s", "Backward speed of a backflip from a brake"},

    {"canGlide", "glide", flag, 1, "", "Allows gliding", switchesMove},
    {"glidingGravity", "glide", amount, 10, "m/s^2", "Gravity in a glide", vertical},
    {"glidingMaxFallSpeed", "glide", amount, 2, "m/s", "Fastest fall in a glide", vertical | cap},
    {"glidingTurningDrag", "glide", amount, 8, "m/s^2", "Turning drag in a glide"},

    {"canSpin", "spin", flag, 1, "", "Allows a spin", switchesMove},
    {"canAirSpin", "spin", flag, 1, "", "Allows a spin in the air", switchesMove},
    {"spinDuration", "spin", amount, 0.5F, "s", "Length of a spin", timer},
    {"airSpinUpwardForce", "spin", amount, 10, "m/s", "Upward speed given by a spin in the air",
     vertical, "airSignUpwardForce"},
    {"allowedAirSpins", "spin", whole, 1, "", "Air spins between landings; 0 forbids ground spins too",
     0, "canAirSpinCount"},

    {"canAirDive", "dive", flag, 1, "", "Allows a dive", switchesMove, "canAireDive"},
    {"airDiveForwardForce", "dive", amount, 16, "m/s", "Forward speed of a dive"},
    {"airDiveFriction", "dive", amount, 32, "m/s^2", "Loss of speed in the slide after a dive"},
    {"airDiveGroundLeapHeight", "dive", amount, 10, "m/s", "Launch speed of the hop that ends that slide", vertical},
    {"airDiveRotationSpeed", "dive", amount, 45, "deg/s", "How fast the stick bends that slide", delayed},

    {"canStompAttack", "stomp", flag, 1, "", "Allows a stomp", switchesMove},
    {"stompDownwardForce", "stomp", amount, 20, "m/s", "Downward speed added on every frame of the drop",
     vertical, "stompDownWardForce"},
    {"stompAirTime", "stomp", amount, 0.8F, "s", "Hover before the drop", timer},
    {"stompGroundTime", "stomp", amount, 0.5F, "s", "Rest on the ground after the drop", timer},
    {"stompGroundLeapHeight", "stomp", amount, 10, "m/s", "Launch speed of the hop that ends a stomp", vertical},

    {.name = "deadZone", .group = "rule", .defaultValue = 0.125F, .meaning = "Stick travel that is ignored, on each axis",
     .traits = rule | readsStick, .bounds = {.low = 0, .high = 1, .excludesHigh = true}, .mostSearched = 0.6F,
     .usualValues = kUsualDeadZones, .inCode = "Default Deadzone Min in the Input System's settings"},
    {.name = "deadZoneMax", .group = "rule", .defaultValue = 0.925F,
     .meaning = "Travel at which a raw stick reads as full; above deadZone", .traits = rule | readsStick,
     .mostSearched = 1, .usualValues = kUsualFullTilts, .above = "deadZone",
     .inCode = "Default Deadzone Max in the Input System's settings"},
    {.name = "deadZoneRemap", .group = "rule", .kind = choice, .defaultValue = remap::subtract,
     .meaning = "How an axis is rescaled outside the dead zone", .traits = rule | readsStick, .choices = kRemapWords,
     .inCode = "the line of the input manager that rescales each axis (often RemapToDeadzone): subtract if it is "
               "(value - deadzone) / (1 - deadzone), signed if the dead zone takes the sign of the value, and outward "
               "if that is then added"},
    {.name = "overspeed", .group = "rule", .kind = choice, .defaultValue = overspeed::keep,
     .meaning = "What happens to running speed when run is let go", .traits = rule | steers, .choices = kOverspeedWords,
     .inCode = "the end of Player.Accelerate: clampOnRelease if it calls ClampMagnitude when run is released, "
               "clampUnlessRunning if it does whenever run is not held, and keep if it never does"},
  
    // What later versions added. At these defaults, none changes a run.
    {"canRun", "running", flag, 1, "", "Allows running", optional | steers},
    {"canRunOnAir", "running", flag, 1, "", "Allows running in the air", optional | steers},
    {.name = "airTurningDrag", .group = "air", .defaultValue = kUnset, .unit = "m/s^2",
     .meaning = "Turning drag in the air; turningDrag if unset", .traits = optional | steers, .whenSet = 60},
    {"applyInputMagnitude", "ground", flag, 0, "", "The stick's tilt scales the walking top speed", optional | steers},
    {"minTopSpeed", "ground", amount, 0, "m/s", "The top speed is never below this", optional | steers},
    {"decelerateWhenOverTopSpeed", "ground", flag, 0, "", "Walking sheds speed above the top speed", optional | steers},
    {"decelerationToTopSpeed", "ground", amount, 10, "m/s^2", "How fast it does", optional | steers},
    {.name = "minSpeedToBrake", .group = "ground", .defaultValue = kUnset, .unit = "m/s",
     .meaning = "If set, a turn is a brake only above this speed", .traits = optional | steers | threshold,
     .whenSet = 5},
    {"canJump", "jump", flag, 1, "", "Allows jumping", optional | allowsJump},
    {"canBackflipWhileTurning", "backflip", flag, 1, "", "Allows a backflip from a brake", optional},
    {"snapToGroundWhenDashing", "dash", flag, 0, "", "A dash on the ground presses down by snapForce", optional},
    {"canCrouch", "crouch", flag, 1, "", "Allows crouching; later revision only", optional},
    {"canCrouchSlide", "crouch", flag, 1, "", "Allows crouching while moving; later revision only", optional},
    {"canCrawl", "crouch", flag, 1, "", "Allows crawling; later revision only", optional},
    {"crouchJumpBackflip", "crouch", flag, 1, "", "Jump in a crouch is a backflip; later revision only", optional},
    {"minSpeedToSlide", "crouch", amount, 5, "m/s", "Speed from which a crouch slides; later revision only",
     optional | threshold},
    {"minCrouchSlideDuration", "crouch", amount, 1, "s", "A slide lasts at least this long; later revision only",
     optional | timer},
    {"glidingRotationSpeed", "glide", amount, 180, "deg/s", "How fast a glide turns; later revision only",
     optional | delayed},
    {.name = "revision", .group = "rule", .kind = choice, .meaning = "Which version of the controller's code",
     .traits = rule, .choices = kRevisionWords,
     .inCode = "the stats class: later if it has canCrouchSlide or glidingRotationSpeed"},
    {.name = "jumpBuffer", .group = "rule", .defaultValue = 0.15F, .unit = "s",
     .meaning = "Time for which a press of jump waits to be used", .traits = rule | timer | allowsJump,
     .inCode = "the constant that the input manager's GetJumpDown compares with"},

    // These act only on a slope of over 20 degrees.
    {"applySlopeFactor", "slope", flag, 1, "", "A steep slope pushes an idle or walking character downhill", onSlopes | optional | switchesMove},
    {"slopeUpwardForce", "slope", amount, 25, "m/s^2", "That push, unless it is going downhill", onSlopes | optional},
    {"slopeDownwardForce", "slope", amount, 28, "m/s^2", "That push, when it is", onSlopes | optional},
    {.name = "slopeFriction", .group = "slope", .defaultValue = kUnset, .unit = "m/s^2",
     .meaning = "Friction on a steep slope; friction if unset", .traits = onSlopes | optional, .whenSet = 18},
    {"applyDiveSlopeFactor", "slope", flag, 1, "", "A steep slope pushes a dive downhill", onSlopes | optional | switchesMove},
    {"airDiveSlopeFriction", "slope", amount, 12, "m/s^2", "Loss of speed in a dive's slide on a steep slope", onSlopes | optional},
  });
  // clang-format on
  const auto idleBecause = [&](std::string_view name, std::string_view reason) {
    for (StatInfo& stat : table) stat.whyIdle = stat.name == name ? reason : stat.whyIdle;
  };
  for (StatInfo& stat : table) stat.whyIdle = stat.is(onSlopes) ? "it acts only on a surface.slope of over 20" : "";
  idleBecause("snapForce", "it holds the character to slopes, and the floor here is flat");
  idleBecause("snapToGroundWhenDashing", "it holds a dash to slopes, and the floor here is flat");
  idleBecause("canRunOnAir",
              "a running jump keeps its speed either way, so it acts only when speed is gained in the air");
  idleBecause("minTopSpeed", "it is below the top speed");
  idleBecause("minCrouchSlideDuration", "it acts in the later revision, when crouch is let go during a slide");
  for (std::size_t i = 0; i < table.size(); ++i) table[i] = placedAt(i, table[i]);
  return table;
}();

/// A row of kStatTable. A literal converts at compile time, so `stats["topSped"]` does not build.
struct Stat {
  consteval Stat(const char* name) {  // NOLINT(google-explicit-constructor)
    while (kStatTable.at(index).name != name) ++index;
    isOptional = kStatTable.at(index).is(trait::optional);
  }

  std::size_t index = 0;
  bool isOptional = false;
};

inline StatId idOf(Stat stat) { return StatId(kStatTable[stat.index]); }

/// A view of the values of one preset, or of one in each lane.
template <class Real>
struct StatsOf {
  const Real* values;
  /// False only if every lane has the early revision and no trait::optional stat changed, which spares their tests.
  bool hasLaterStats = true;
  Explanation* explanation = nullptr;  ///< Only a single character can have one.

  /// Says what the rules do, if anyone listens. For lanes it compiles to nothing.
  template <class... Terms>
  LOCOSIM_INLINE void note(Mask<Real> lanes, const char* topic, const char* words, const Terms&... terms) const {
    if constexpr (std::is_same_v<Real, float>) {
      if (explanation != nullptr && lanes) [[unlikely]]
        explanation->add(topic, words, {terms...});
    }
  }

  /// Those of `lanes` where it `holds`, with a note of that.
  template <class... Terms>
  LOCOSIM_INLINE Mask<Real> where(Mask<Real> lanes, Mask<Real> holds, const char* topic, const char* words,
                                  const Terms&... terms) const {
    if constexpr (std::is_same_v<Real, float>) {
      if (explanation != nullptr && lanes) [[unlikely]]
        explanation->add(topic, words, {terms...}, holds);
    }
    return lanes && holds;
  }

  /// The same for a comparison, of which `subject` names the left side.
  template <Relation relation>
  LOCOSIM_INLINE Mask<Real> compare(Mask<Real> lanes, const char* topic, const char* subject, const Real& left,
                                    const Real& right) const {
    using enum Relation;
    const Mask<Real> holds = relation == below    ? left < right
                             : relation == atMost ? left <= right
                             : relation == above  ? left > right
                                                  : left >= right;
    if constexpr (std::is_same_v<Real, float>) {
      if (explanation != nullptr && lanes) [[unlikely]]
        explanation->add(topic, subject, {left, right}, holds, relation);
    }
    return lanes && holds;
  }

  LOCOSIM_INLINE const Real& operator[](Stat stat) const { return values[stat.index]; }
  [[nodiscard]] LOCOSIM_INLINE Mask<Real> on(Stat flag) const { return (*this)[flag] > 0.0F; }
  /// Of an optional flag that is on by default, and of one that is off.
  [[nodiscard]] LOCOSIM_INLINE Mask<Real> stillOn(Stat flag) const {
    return hasLaterStats ? on(flag) : Mask<Real>(true);
  }
  [[nodiscard]] LOCOSIM_INLINE Mask<Real> turnedOn(Stat flag) const { return hasLaterStats ? on(flag) : Mask<Real>(); }
  /// Those of `lanes` where the flag is on. Only its being off is worth a note.
  [[nodiscard]] LOCOSIM_INLINE Mask<Real> allowed(Mask<Real> lanes, const char* topic, Stat flag) const {
    const Mask<Real> isOn = flag.isOptional ? stillOn(flag) : on(flag);
    where(lanes && !isOn, isOn, topic, "{} {is} on", (*this)[flag]);
    return lanes && isOn;
  }
};

}  // namespace locosim::platformer
