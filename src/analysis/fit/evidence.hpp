// How much a log says about each stat, once the search is over.
#pragma once

#include "analysis/fit/fit.hpp"
#include "analysis/fit/objective.hpp"

namespace locosim {

/// Gives each stat its starting value back, unless that explains the log worse.
void restoreUnproven(Objective& objective, const Stats& start, const std::vector<StatId>& free);
/// To the fewest digits that explain the log as well: near the middle of the range that does, or near `start` if the
/// range has an open end.
void roundOff(Objective& objective, StatId stat, float start);
Estimate estimateOf(const Objective& objective, StatId stat);

}  // namespace locosim
