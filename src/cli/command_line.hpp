#pragma once

#include "command/command.hpp"
#include "text/table.hpp"

namespace locosim {

/// All of the program. It reports any error itself.
Exit runProgram(int count, char** arguments);

std::string overviewHelp(const std::vector<Command>& commands, Paint paint);
std::string commandHelp(const Command& command, Paint paint);
std::string versionText();

/// `words` are those after the command's name. Throws Error.
Arguments parseArguments(const Command& command, std::vector<std::string> words);

}  // namespace locosim
