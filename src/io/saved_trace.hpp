// A run that was saved as JSON, given back as a trace.
#pragma once

#include "io/files/source.hpp"

namespace locosim {

/// Whether this JSON has "frames" at the top, where a script has "steps".
bool isSavedRun(const Source& json);
/// Its frames as CSV, which is a frame log like any other. Throws Error.
Source savedRunAsTable(const Source& json);

}  // namespace locosim
