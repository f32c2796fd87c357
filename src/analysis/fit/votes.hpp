// Values that single frames ask for.
#pragma once

#include "analysis/fit/objective.hpp"

namespace locosim {

/// Solves each unexplained frame for the stat by itself, and returns the values on which most frames agree, with the
/// lowest and the highest. This finds a value however far off the present one is, and collisions agree on nothing.
/// There are none unless `quorum` frames agree on one.
std::vector<float> valuesVotedFor(const Objective& objective, StatId stat, std::size_t quorum = 1);

}  // namespace locosim
