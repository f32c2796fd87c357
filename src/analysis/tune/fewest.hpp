#pragma once

#include "analysis/tune/problem.hpp"
#include "base/random.hpp"

namespace locosim {

/// Settings that meet the targets by changing as few stats as the search could manage. `known` must meet them.
std::vector<Attempt> withFewestChanges(const Problem& problem, const Attempt& known, Random& random);

}  // namespace locosim
