// Writes stats into a Godot project: only the values change, and every other byte stays.
#pragma once

#include "io/asset/asset.hpp"

namespace locosim::godot {

struct FilePatch {
  std::string file;
  std::string before;
  std::string after;
  std::vector<FieldChange> changes;
};

struct ProjectPatch {
  std::vector<FilePatch> files;
  std::vector<StatId> withoutField;  ///< Stated by the preset, but not in the project.
};

/// A folder, or a file of the kinds that hold stats.
bool isPatchTarget(const std::string& target);

/// For the character at `reference`. With the project's folder as the `target`, each value goes where it takes effect;
/// with a file, all go there. Nothing is written. Throws Error if a value could not take effect.
ProjectPatch patchOf(const std::string& reference, const std::string& target, const LoadedPreset& preset);
/// Those that such a patch could not write.
std::vector<StatId> statsWithoutPlace(const std::string& reference, const std::string& target, const Stats& stats);

}  // namespace locosim::godot
