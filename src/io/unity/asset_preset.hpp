// A Unity asset, prefab or scene as a preset.
#pragma once

#include "io/preset_file.hpp"
#include "io/unity/yaml.hpp"

namespace locosim {

/// It states the stats that the file has fields for. A move with none of its fields is switched off. `notes` hears
/// once what was read, assumed and passed over. Throws Error.
LoadedPreset readAssetPreset(const Located& file, const Notes& notes);

/// Throws Error, naming the stat but not the place.
float statOfField(StatId stat, const YamlField& field);

}  // namespace locosim
