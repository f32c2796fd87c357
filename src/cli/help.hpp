#pragma once

#include "cli/command.hpp"
#include "report/text_table.hpp"

namespace locosim {

std::string overviewHelp(const std::vector<Command>& commands, Paint paint);
std::string commandHelp(const Command& command, Paint paint);
std::string versionText();

}  // namespace locosim
