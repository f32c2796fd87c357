// --patch, the same in every command: writes stats into a game's own files, and reads them back.
#pragma once

#include "command/command.hpp"
#include "io/preset_file.hpp"

namespace locosim {

Option patchOption();

/// Each --preset; or with none, what --patch names, since that is then the preset.
std::vector<std::string> presetReferences(const Arguments& arguments);

// Each of these does nothing if there is no --patch.

/// Throws what applyPatch would throw for the files as they are now, so that long work can fail first.
/// Without `preset`, the --preset says whose stats are meant.
void requirePatchable(const Arguments& arguments, const LoadedPreset* preset = nullptr);
/// Those that the files have no place for, which are always the surface's.
std::vector<StatId> statsNotPatchable(const Arguments& arguments, const LoadedPreset& preset);

/// Edits the files in place, with the stats that the preset states. Standard error gets each change as old -> new, the
/// stats that have no place, and the stated rules as changes to make in code.
void applyPatch(const Arguments& arguments, const LoadedPreset& preset);
/// The same, and notes any stat in which the files, read back, still differ from the preset.
void patchToMatch(const Arguments& arguments, const LoadedPreset& preset);

/// Patches, reads the character back from its files, and undoes the patch unless `accepts` that. The stats that it is
/// given may be of a new controller. Returns what to tell the user, in either case.
std::string patchOnTrial(const Arguments& arguments, const LoadedPreset& preset,
                         const std::function<bool(const Stats&)>& accepts);

}  // namespace locosim
