// -o and --patch, for the commands that print a report and make a preset.
#pragma once

#include "cli/patch_option.hpp"

namespace locosim {

Option presetOutputOption();

/// Throws what savePreset and patchToMatch would throw for the files as they are now, so that long work can fail first.
void requirePresetOutputs(const Arguments& arguments);
/// To standard output, unless the preset is going there.
void writeReportBesidePreset(const Arguments& arguments, const std::string& report);
/// To -o, if given.
void savePreset(const Arguments& arguments, const LoadedPreset& preset);
/// As applyPatch, and notes any stat in which the asset then still differs from the preset.
void patchToMatch(const Arguments& arguments, const LoadedPreset& preset);

}  // namespace locosim
