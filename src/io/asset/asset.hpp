// A Unity asset, prefab or scene as a preset, and the way back into it.
#pragma once

#include "io/asset/yaml.hpp"
#include "io/preset_file.hpp"

namespace locosim {

// A Unity asset, prefab or scene as a preset.

/// It states the stats that the file has fields for. A move with none of its fields is switched off. `notes` hears
/// once what was read, assumed and passed over. Throws Error.
LoadedPreset readAssetPreset(const Located& file, const Controller& controller, const Notes& notes);

/// Throws Error, naming the stat but not the place.
float statOfField(StatId stat, const YamlField& field);

// Writes stats into a team's own asset: only the numbers change, and every other byte stays.

struct FieldChange {
  std::string key;  ///< As the asset spells it.
  std::uint64_t line;
  std::string from;
  std::string to;
};

struct AssetPatch {
  std::string bytes;                 ///< The whole new file.
  std::vector<FieldChange> changes;  ///< In the file's order. A field that already has its value is left as written.
  std::vector<StatId> withoutField;
  std::vector<StatId> rules;  ///< Which only the game's code can change.
};

/// With the stats that the preset states. Nothing is written. Throws Error.
AssetPatch patchedAsset(const Source& asset, const LoadedPreset& preset);

}  // namespace locosim
