#include "io/unity/spellings.hpp"

#include <algorithm>
#include <map>

#include "base/words.hpp"

namespace locosim {
namespace {

// clang-format off
constexpr auto kUnsimulated = std::to_array<std::string_view>({
    "airDiveGroundDeceleration", "airTurningDrag", "canRun", "canRunOnAir", "decelerateWhenOverTopSpeed",
    "decelerationToTopSpeed", "glidingRotationSpeed", "holdingTopSpeed", "minCrouchSlideDuration", "minSpeedToBrake",
    "minSpeedToSlide", "minTopSpeed", "useHoldingTopSpeed"});
// Switches that the model lacks, but behaves as if they were on, or off.
constexpr auto kTakenAsOn = std::to_array<std::string_view>({
    "canBackflipWhileTurning", "canCrawl", "canCrouch", "canCrouchSlide", "canJump", "crouchJumpBackflip"});
constexpr auto kTakenAsOff = std::to_array<std::string_view>({
    "applyInputMagnitude", "canRoll", "canRollCharge", "snapToGroundWhenDashing"});
// clang-format on

constexpr auto kOtherTopics =
    std::to_array<std::string_view>({"climb", "grind", "homing", "hurt", "ledge", "pick", "pole", "push", "roll",
                                     "slide", "slop", "swim", "wall", "water"});

constexpr auto kEnemyFields =
    std::to_array<std::string_view>({"followAcceleration", "followTopSpeed", "spotRange", "waypointAcceleration",
                                     "waypointTopSpeed", "canAttackOnContact"});

constexpr auto kOtherControllers = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"SpeedChangeRate", "Unity's Starter Assets controller"},
    {"FallAcceleration", "Tarodev's 2D controller"},
    {"runAccelAmount", "Dawnosaur's 2D controller"},
    {"LightDecelerationForce", "Wafflus's controller"},
});

std::string withoutCaseOrUnderscores(std::string_view name) {
  std::string letters = lowercase(name);
  std::erase(letters, '_');
  return letters;
}

}  // namespace

std::string_view bareName(std::string_view key) {
  constexpr std::string_view kBacking = ">k__BackingField";
  if (key.starts_with('<') && key.ends_with(kBacking)) return key.substr(1, key.size() - kBacking.size() - 1);
  return key.starts_with("m_") ? key.substr(2) : key;
}

std::optional<Spelling> statSpelt(std::string_view key) {
  static const std::map<std::string, Spelling> spellings = [] {
    std::map<std::string, Spelling> all;
    for (const StatId stat : kAllStats) {
      if (stat->group == StatGroup::rule) continue;
      all.emplace(withoutCaseOrUnderscores(stat->name), Spelling{stat, false});
      for (const std::string& alias : split(stat->assetSpellings, ',')) {
        if (!alias.empty()) all.emplace(withoutCaseOrUnderscores(alias), Spelling{stat, true});
      }
    }
    return all;
  }();
  const auto found = spellings.find(withoutCaseOrUnderscores(bareName(key)));
  return found == spellings.end() ? std::nullopt : std::optional(found->second);
}

bool isUnsimulated(std::string_view key, std::string_view value) {
  const std::string_view name = bareName(key);
  return findName(kUnsimulated, name) ||
         findName(value == "0" ? std::span<const std::string_view>(kTakenAsOn) : kTakenAsOff, name);
}

bool isOutOfScope(std::string_view key) {
  if (findName(kTakenAsOn, bareName(key)) || findName(kTakenAsOff, bareName(key))) return true;
  const std::string name = lowercase(key);
  return std::any_of(kOtherTopics.begin(), kOtherTopics.end(),
                     [&](std::string_view topic) { return name.find(topic) != std::string::npos; });
}

bool isTelltale(StatId stat) {
  constexpr std::array<StatId, 8> kTelltales{"turningDrag",         "brakeThreshold",  "runningTurningDrag",
                                             "runningTopSpeed",     "gravityTopSpeed", "multiJumps",
                                             "coyoteJumpThreshold", "snapForce"};
  return std::find(kTelltales.begin(), kTelltales.end(), stat) != kTelltales.end();
}

bool isEnemyField(std::string_view key) { return findName(kEnemyFields, bareName(key)).has_value(); }

std::optional<std::string_view> controllerWith(std::string_view key) {
  for (const auto& [field, controller] : kOtherControllers) {
    if (sameName(field, bareName(key))) return controller;
  }
  return std::nullopt;
}

}  // namespace locosim
