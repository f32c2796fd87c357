#pragma once

#include "cli/command.hpp"

namespace locosim {

/// `words` are those after the command's name. Throws Error.
Arguments parseArguments(const Command& command, std::vector<std::string> words);

}  // namespace locosim
