// A JSON preset with new values, and all else as its author left it.
#pragma once

#include <string>
#include <vector>

#include "io/files/source.hpp"
#include "model/stats.hpp"

namespace locosim {

/// Throws Error, with the remedy, unless the file is UTF-8.
void requireEditablePreset(const Source& preset);
/// The file's bytes with the `changed` stats set as `stats` has them. A stat that it lacks gets a key at the end.
std::string editedPreset(const Source& preset, const Stats& stats, std::vector<StatId> changed);

}  // namespace locosim
