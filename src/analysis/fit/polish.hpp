// Robust least squares, for stats that are nearly right.
#pragma once

#include "analysis/fit/objective.hpp"

namespace locosim {

/// Moves these stats together, by Gauss-Newton steps, for as long as the loss falls.
void polish(Objective& objective, const std::vector<StatId>& free);

}  // namespace locosim
