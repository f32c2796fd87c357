// --log, --map and --raw-stick, the same in every command.
#pragma once

#include "cli/command.hpp"
#include "io/frame_log.hpp"

namespace locosim {

Option logOption();
/// Adds the options that say how to read a table. A command with --log passes its options through this, or through
/// withTraceReadingOptions, which includes them.
std::vector<Option> withLogReadingOptions(std::vector<Option> options);

TableOptions tableOptionsFrom(const Arguments& arguments);
/// Null if there is no --log. Notes go to standard error.
std::shared_ptr<const FrameLog> logFrom(const Arguments& arguments);

}  // namespace locosim
