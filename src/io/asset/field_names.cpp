#include "io/asset/field_names.hpp"

#include <algorithm>

#include "base/words.hpp"
#include "model/rules.hpp"

namespace locosim {
namespace {

constexpr auto kStarterFields = std::to_array<std::string_view>({"SpeedChangeRate", "SprintSpeed", "GroundedRadius"});
constexpr auto kStarterHarmless =
    std::to_array<std::string_view>({"BottomClamp", "CameraAngleOverride", "FallTimeout", "FootstepAudioVolume",
                                     "Grounded", "LockCameraPosition", "RotationSpeed", "TopClamp"});

bool hasStarterFields(const Description& description) {
  const std::vector<std::string_view> names = namesIn(description.stats);
  return !description.assets &&
         std::ranges::all_of(kStarterFields, [&](std::string_view name) { return findName(names, name).has_value(); });
}

AssetProfile starterProfile() {
  return {kStarterFields, std::span(kStarterFields).first(1), {}, {}, {}, kStarterHarmless, {}};
}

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

FieldNames::FieldNames(const Description& of)
    : description(of),
      isStarterAssets(hasStarterFields(of)),
      profile(of.assets.value_or(isStarterAssets ? starterProfile() : AssetProfile{})) {
  for (const StatId stat : of.stats) {
    if (stat->is(trait::rule)) continue;
    spellings_.emplace(withoutCaseOrUnderscores(bareName(stat->name)), Spelling{stat, false});
    for (const std::string& alias : split(stat->assetSpellings, ',')) {
      if (!alias.empty()) spellings_.emplace(withoutCaseOrUnderscores(alias), Spelling{stat, true});
    }
  }
}

std::optional<Spelling> FieldNames::statSpelt(std::string_view key) const {
  if (key == "m_Enabled") return std::nullopt;  // every component has it
  const auto found = spellings_.find(withoutCaseOrUnderscores(bareName(key)));
  return found == spellings_.end() ? std::nullopt : std::optional(found->second);
}

bool FieldNames::isUnsimulated(std::string_view key, std::string_view value) const {
  return value != "0" && findName(profile.unsimulated, bareName(key));
}

bool FieldNames::isOutOfScope(std::string_view key) const {
  if (findName(profile.harmless, bareName(key)) || findName(profile.unsimulated, bareName(key))) return true;
  const std::string name = lowercase(key);
  return std::ranges::any_of(profile.otherTopics,
                             [&](std::string_view topic) { return name.find(topic) != std::string::npos; });
}

bool FieldNames::isEnemyField(std::string_view key) const {
  return findName(profile.enemies, bareName(key)).has_value();
}

bool FieldNames::isScripts(StatId stat) const {
  const std::size_t inherited = description.parent != nullptr ? description.parent->description().stats.size() : 0;
  return !description.source.empty() && stat.index() >= inherited;
}

}  // namespace locosim
