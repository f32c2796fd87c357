// --metrics, the same in every command.
#pragma once

#include "cli/command.hpp"
#include "sim/metrics.hpp"

namespace locosim {

/// `byDefault` ends its help, as in "the feel metrics unless given".
Option metricsOption(std::string_view byDefault);
Metrics metricsFrom(const Arguments& arguments, const Metrics& byDefault);

}  // namespace locosim
