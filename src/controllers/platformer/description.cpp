#include "controllers/platformer/platformer.hpp"

#include "controllers/platformer/changes.hpp"

namespace locosim::platformer {
namespace {

// clang-format off
constexpr auto kUnsimulated = std::to_array<std::string_view>({
    "airDiveGroundDeceleration", "canHomingDash", "canRoll", "canRollCharge", "useHoldingTopSpeed"});
constexpr auto kHarmless = std::to_array<std::string_view>({
    "additionalFallDamage", "airDiveSlopeDownwardForce", "airDiveSlopeUpwardForce", "slideForce",
    "baseFallDamage", "canJumpWhileHolding", "canSmashEnemies", "canTakeFallDamage",
    "crouchHeight", "fallDamageInterval", "holdingTopSpeed", "jumpDamage", "jumpOnNormalDirection", "maxChargeForce",
    "minChargeForce", "minFallDurationToTakeDamage", "minFallSpeedToTakeDamage", "minGroundDistanceToDrag",
    "minReboundForce", "smashDamage", "smashDistance", "smashMinUpwardForce", "snapToPathForce", "spinAttackRadius",
    "spinDamage", "stompAttackDamage", "throwVelocityMultiplier", "useCustomCollision"});
constexpr auto kLaterOnly = std::to_array<std::string_view>({
    "canCrawl", "canCrouch", "canCrouchSlide", "crouchJumpBackflip", "glidingRotationSpeed", "minCrouchSlideDuration",
    "minSpeedToSlide"});
// clang-format on
constexpr auto kGravity = std::to_array<std::string_view>({"gravity"});
constexpr auto kNotInFirstEdition = std::to_array<std::string_view>({"fallGravity", "airAcceleration"});

constexpr auto kOtherTopics = std::to_array<std::string_view>(
    {"climb", "grind", "homing", "hurt", "ledge", "pick", "pole", "push", "roll", "slide", "swim", "wall", "water"});

constexpr auto kEnemyFields =
    std::to_array<std::string_view>({"followAcceleration", "followTopSpeed", "spotRange", "waypointAcceleration",
                                     "waypointTopSpeed", "canAttackOnContact"});

constexpr auto kCoreFields = std::to_array<std::string_view>({"acceleration", "topSpeed", "turningDrag"});
constexpr auto kTelltales =
    std::to_array<std::string_view>({"turningDrag", "brakeThreshold", "runningTurningDrag", "runningTopSpeed",
                                     "gravityTopSpeed", "multiJumps", "coyoteJumpThreshold", "snapForce"});
constexpr auto kSharedWithEnemies = std::to_array<std::string_view>({"turningDrag", "snapForce"});

/// In the order of `slot`.
std::vector<MemoryInfo> memoryTable() {
  using enum MemoryKind;
  return {{"age", timer},
          {"jumps", counter, 0, 1.0F},
          {"airDashes", counter},
          {"airSpins", counter},
          {"jumpAt", moment, kLongAgo},
          {"leftGroundAt", moment, kLongAgo},
          {"lastDashAt", moment, kLongAgo},
          {"unlockAt", deadline, kLongAgo},
          {"stompAirTimer", timer},
          {"stompGroundTimer", timer},
          {"facingResidue", residue},
          {"lastLimit"},
          {"speedBeforeDash"},
          {"brakeFrames"},
          {"jumpedFromGround", flag, 0, 1.0F},
          {"sliding", flag}};
}

std::vector<Unknown> unknownsTable() {
  // Seconds for which a lock that began before the log is taken to last, at most.
  constexpr float kLongestLock = 0.5F;
  constexpr std::pair<std::size_t, float> kHoverOver{slot::stompAirTimer, 2 * kMaxMagnitude};
  constexpr std::pair<std::size_t, float> kNoJumps{slot::jumps, 0};
  constexpr std::pair<std::size_t, float> kSliding{slot::sliding, 1};
  return {{slot::age, State::dash, idOf("dashDuration"), 0, 2},
          {slot::speedBeforeDash, State::dash, idOf("dashForce")},
          {slot::unlockAt, State::backflip, {}, kBackflipLock},
          {slot::age, State::spin, idOf("spinDuration"), 0, 2},
          {slot::stompAirTimer, State::stomp, idOf("stompAirTime")},
          {slot::stompGroundTimer, State::stomp, idOf("stompGroundTime"), 0, 1, kHoverOver},
          {slot::stompGroundTimer, State::stomp, idOf("stompGroundTime"), 0, 1},
          {slot::sliding, State::crouch, {}},
          {slot::age, State::crouch, idOf("minCrouchSlideDuration"), 0, 2, kSliding},
          {slot::brakeFrames, State::walk, {}, kBrakeFrames},
          {slot::lastLimit, State::walk, idOf("runningTopSpeed")},
          {slot::jumps, {}, idOf("multiJumps")},
          {slot::airDashes, {}, idOf("allowedAirDashes")},
          {slot::airSpins, {}, idOf("allowedAirSpins")},
          {slot::jumpAt, {}, idOf("jumpBuffer")},
          {slot::leftGroundAt, {}, idOf("coyoteJumpThreshold"), 0, 0, kNoJumps},
          {slot::lastDashAt, {}, idOf("groundDashCoolDown")},
          {slot::unlockAt, {}, {}, kLongestLock},
          {slot::brakeFrames, {}, {}, kBrakeFrames},
          {slot::jumpedFromGround, {}, {}}};
}

std::vector<AssetProfile::Edition> editionTable() {
  return {{kLaterOnly,
           {},
           "the later revision is taken, with deadZoneRemap signed",
           {{idOf("revision"), 1}, {idOf("deadZoneRemap"), remap::bySign}}},
          {kGravity, kNotInFirstEdition,
           "gravity without fallGravity and airAcceleration marks an early edition, which lacks those rules, so the "
           "numbers for jumps and the air are not its own"},
          {kCoreFields, kLaterOnly, "the early revision is taken"}};
}

std::vector<Lever> leverTable() {
  using enum Lever::Way;
  std::vector<Lever> levers;
  const auto add = [&](std::string_view fault, Lever::Way way, std::initializer_list<Stat> stats, float value = 0) {
    for (const Stat stat : stats) levers.push_back({fault, idOf(stat), way, value});
  };
  add("overspeed", toValue, {"overspeed"}, overspeed::clampOnRelease);
  add("overspeed", toValue, {"overspeed"}, overspeed::clampUnlessRunning);
  add("stick-skew", toValue, {"deadZoneRemap"}, remap::bySign);
  add("stick-skew", toValue, {"deadZone"});
  add("speed-exploit", down,
      {"dashForce", "airDiveForwardForce", "backflipBackwardForce", "backflipBackwardTurnForce", "backflipTopSpeed",
       "crawlingTopSpeed"});
  add("speed-exploit", up, {"runningTurningDrag", "turningDrag"});
  add("speed-exploit", down, {"runningAcceleration", "acceleration", "airAcceleration"});
  add("speed-exploit", toValue, {"canGroundDash", "canAirDash", "canAirDive", "canBackflip", "canGlide"});
  add("snapback", up, {"deadZone", "deadZoneMax"});
  add("snapback", down, {"brakeThreshold", "rotationSpeed"});
  add("brake-cliff", down, {"brakeThreshold"});
  add("brake-cliff", up, {"runningTurningDrag", "turningDrag"});

  add("state-flicker", down, {"friction"});
  add("state-flicker", up, {"acceleration", "runningAcceleration"});
  add("state-flicker", down, {"brakeThreshold"});
  add("state-flicker", either, {"deadZone"});

  add("slope-hop", toValue, {"applySlopeFactor"});
  add("slope-hop", up, {"snapForce"});
  add("slope-creep", toValue, {"applySlopeFactor"});
  add("slope-creep", up, {"slopeFriction"});
  return levers;
}

}  // namespace

Description describe() {
  Description description{.name = "platformer",
                          .stats = {},
                          .states = {},
                          .memory = memoryTable(),
                          .unknowns = unknownsTable(),
                          .topSpeed = idOf("topSpeed"),
                          .runTopSpeed = idOf("runningTopSpeed"),
                          .brakeThreshold = idOf("brakeThreshold"),
                          .restSpeed = 0,
                          .followsIntent = true,
                          .launchStates = {State::dash, State::dive, State::backflip},
                          .launchButtons = kLaunchButtons,
                          .levers = leverTable(),
                          // So many games have this slip that it is accepted outside assets too.
                          .presetSpellings = {{"runningTurnningDrag", "runningTurningDrag"}},
                          .assets = AssetProfile{kCoreFields, kTelltales, kSharedWithEnemies, kEnemyFields,
                                                 kUnsimulated, kHarmless, kOtherTopics, editionTable()},
                          .axes = Axes::plane,
                          .world = World::slope,
                          .steepestSlope = 45,
                          .isJudgedOnGround = true,
                          .cost = {.frame = 9e-8, .batchedFrame = 3e-9},
                          .summary = "PLAYER TWO's Platformer Project: twelve states, exact to the bit"};
  for (const StatInfo& stat : kStatTable) description.stats.emplace_back(stat);
  for (std::size_t state = 0; state < kStateCount; ++state) description.states.push_back(static_cast<State>(state));
  return description;
}

}  // namespace locosim::platformer
