// --exclude and --tolerance, the same in verify and fit.
#pragma once

#include "cli/log_options.hpp"
#include "io/game_log_file.hpp"

namespace locosim {

Option excludeOption();
/// `byDefault` ends its help.
Option logToleranceOption(std::string_view byDefault);

GameLog gameLogFrom(const Arguments& arguments);
std::optional<float> logToleranceFrom(const Arguments& arguments);

}  // namespace locosim
