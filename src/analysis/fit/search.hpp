// The search for the stats that explain a log.
#pragma once

#include "analysis/fit/objective.hpp"

namespace locosim {

/// Lowers the loss as far as it can. Stats that the log does not show may be left anywhere.
void searchStats(Objective& objective, const std::vector<StatId>& free);

}  // namespace locosim
