// Writes stats into a team's own asset: only the numbers change, and every other byte stays.
#pragma once

#include "io/preset_file.hpp"

namespace locosim {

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
