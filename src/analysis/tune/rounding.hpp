#pragma once

#include "analysis/tune/problem.hpp"
#include "base/random.hpp"

namespace locosim {

/// Of some answers that meet the targets, the one that can be made the smallest change in the roundest numbers. Every
/// rounded setting is tried before it is taken.
Attempt smallestAndRoundest(const Problem& problem, std::vector<Attempt> answers, Random& random);

}  // namespace locosim
