// Presets in JSON, and the way in to those in Unity assets.
#pragma once

#include <bitset>
#include <map>

#include "io/json/document.hpp"
#include "io/references.hpp"
#include "model/stats.hpp"

namespace locosim {

/// The keys of a preset that are not stats.
inline constexpr auto kPresetKeys = std::to_array<Key>({
    kVersionKey,
    kSchemaKey,
    kNameKey,
    kDescriptionKey,
    {"controller", KeyType::text,
     "Whose stats these are: a built-in controller, or a Lua script or Godot scene relative to this file"},
    {"actions", KeyType::nested, "For a Godot scene, the action of each input, such as jump or right; null for none"},
    {"extends", KeyType::text,
     "The preset to start from: a built-in, or a preset, Unity asset or Godot file relative to this file"},
    {"fixedFps", KeyType::number, "The game moves at this rate whatever it draws, so it is every command's default",
     kFpsBounds},
    {"tileSize", KeyType::number, "The character works in pixels, and a tile of so many takes the place of a metre",
     kTileSizeBounds},
});

/// Those that may also stand in a set of stats.
inline constexpr auto kSettingKeys = std::span(kPresetKeys).subspan<7, 2>();
static_assert(kSettingKeys.front().name == "fixedFps" && kSettingKeys.back().name == "tileSize");

/// Where a preset's other stats live.
struct PresetBase {
  std::string path;  ///< Empty unless that is a file.
  Stats stats;
  bool isItself = false;  ///< The preset is an asset, which a JSON file can extend but not replace.
};

struct LoadedPreset {
  std::string name = "default";  ///< Its own, or else its file's.
  std::string description;
  Stats stats;
  std::bitset<kMostStats> stated;  ///< By the preset itself or by set(); not inherited or defaulted.
  PresetBase base;
  bool fromAsset = false;    ///< Itself or through "extends". Rules that it does not state are then only assumed.
  std::string changes = {};  ///< What --set changed, as in "gravity=10, speed=7".
  /// Of its asset: the numbers that are no stats, but may bear on how the game moves. By their paths.
  std::map<std::string, std::string> otherFields = {};
  std::string gameScene = {};  ///< The Godot scene or resource that its stats come from, if any.

  /// For the heading of a report or a page.
  [[nodiscard]] std::string title() const { return changes.empty() ? name : name + " with " + changes; }

  void set(StatId stat, float value) {
    stats[stat] = value;
    stated.set(stat.index());
  }
};

/// By its extension. Such a file is refused as a preset, with advice.
bool isGameCode(const std::string& path);

/// A built-in or a file, with whatever it extends. Throws Error.
LoadedPreset loadPreset(const std::string& reference, const Lookup& lookup = {});
LoadedPreset readPreset(const Located& file, const Notes& notes);
/// A Unity asset, for this controller.
LoadedPreset loadAsset(const std::string& path, const Controller& controller);
/// Sets the stats and kSettingKeys in an object that holds nothing else, such as a suite's "set".
void applyStats(JsonValue object, LoadedPreset& preset);

/// The name and description if any, and each stat that is stated or is not its default. Given the path that it will be
/// saved at, it extends its base file instead of repeating it, so that later edits there still count.
std::string presetJson(const LoadedPreset& preset, const std::optional<std::string>& linkedFrom = std::nullopt);

}  // namespace locosim
