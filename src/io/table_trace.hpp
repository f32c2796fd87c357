// A table as a trace: a frame log if it has dt, and otherwise a timeline. Both are streamed.
#pragma once

#include "io/references.hpp"
#include "io/table/table_options.hpp"
#include "sim/timeline.hpp"

namespace locosim {

/// Checks every row now. Throws Error, naming the line.
std::shared_ptr<const Timeline> readTableTrace(const Source& source, const TableOptions& options, const Notes& notes);

}  // namespace locosim
