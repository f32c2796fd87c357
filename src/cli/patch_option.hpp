// --patch, the same in every command.
#pragma once

#include "cli/command.hpp"
#include "io/preset_file.hpp"

namespace locosim {

Option patchOption();

// Each does nothing if there is no --patch.

/// Throws what applyPatch would throw for the asset as it is now, so that long work can fail first.
void requirePatchable(const Arguments& arguments);
/// Edits the asset in place, with the stats that the preset states. Standard error gets each change as old -> new, the
/// stats that the asset has no field for, and the stated rules as changes to make in code.
void applyPatch(const Arguments& arguments, const LoadedPreset& preset);

}  // namespace locosim
