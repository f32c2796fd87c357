// A Unity asset, prefab or scene as a preset, and the way back into it.
#pragma once

#include "io/asset/project.hpp"
#include "io/asset/yaml.hpp"
#include "io/preset_file.hpp"

namespace locosim {

/// The two halves of Level.unity#Player. A file whose own name has such a # is taken whole.
struct AssetReference {
  explicit AssetReference(const std::string& reference, const std::string& folder = {});

  std::string path;
  std::string character;  ///< Empty unless one was chosen.
};

/// As `locate` for a preset, but the reference may choose a character, and the path that comes back then does too.
Located locatePreset(const std::string& reference, const Lookup& lookup = {});

struct AssetFile {
  /// `reference` is where `bytes` came from, if anywhere.
  AssetFile(Source bytes, const std::string& reference);

  Source source;
  std::string character;
  PrefabFinder findPrefab;
};

/// It states the stats that the file has fields for, and has a name only if the object does. A move with none of its
/// fields is switched off. With no `controller`, the fields decide. `notes` hears once what was read, assumed and
/// passed over. Throws Error.
LoadedPreset readAssetPreset(const AssetFile& file, const Controller* controller, const Notes& notes);

/// Throws Error, naming the stat but not the place.
float statOfField(StatId stat, const YamlField& field);

// Writes stats into a team's own asset: only the numbers change, and every other byte stays. A stat that the file
// inherits from a prefab gets an override, since a change to that prefab would alter its every instance.

struct FieldChange {
  std::string key;     ///< As the asset spells it.
  std::uint64_t line;  ///< In the new file.
  std::string from;
  std::string to;
  bool isNewOverride = false;
};

struct AssetPatch {
  std::string bytes;                 ///< The whole new file.
  std::vector<FieldChange> changes;  ///< In the file's order. A field that already has its value is left as written.
  std::vector<StatId> withoutField;
  std::vector<StatId> rules;     ///< Which only the game's code can change.
  std::vector<StatId> rulesMet;  ///< Those of them that the file shows to be so already.
};

/// `reference`; or if that chooses no character, and the preset was read from one in the same file, that one.
std::string patchTarget(const std::string& reference, const LoadedPreset& preset);
/// With the stats that the preset states. Nothing is written. Throws Error.
AssetPatch patchedAsset(const AssetFile& asset, const LoadedPreset& preset);

}  // namespace locosim
