#pragma once

#include "analysis/tune/problem.hpp"
#include "base/random.hpp"

namespace locosim {

/// Any setting that meets the targets, or else the nearest found. A descent comes first; where that fails, as on a
/// plateau or a cliff, differential evolution searches the whole space.
Attempt reach(const Problem& problem, Random& random);

}  // namespace locosim
