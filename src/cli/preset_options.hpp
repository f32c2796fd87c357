// --preset and --set, the same in every command.
#pragma once

#include "cli/command.hpp"
#include "io/preset_file.hpp"

namespace locosim {

Option presetOption();
Option setOption();

/// Sends notes to standard error.
Lookup notingLookup();
/// The defaults if there is no --preset, with --set applied.
LoadedPreset presetFrom(const Arguments& arguments, const Lookup& lookup = notingLookup());
/// One for each --preset, and at least one. --set applies to all. Names that are alike give way to the paths.
std::vector<LoadedPreset> presetsFrom(const Arguments& arguments, const Lookup& lookup = notingLookup());
void applySetOptions(const Arguments& arguments, LoadedPreset& preset, const std::string& option = "--set");
/// Those that an option such as --keep lists.
std::vector<StatId> statsNamedBy(const Arguments& arguments, const std::string& option);

}  // namespace locosim
