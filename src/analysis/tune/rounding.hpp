#pragma once

#include "analysis/tune/problem.hpp"
#include "base/random.hpp"

namespace locosim {

/// Of some answers that are equally good, the one that can be made the smallest change in the roundest numbers. Every
/// rounded setting is tried before it is taken: it meets the targets that its origin met, and misses the rest by at
/// most a little more.
Attempt smallestAndRoundest(const Problem& problem, std::vector<Attempt> answers, Random& random);

}  // namespace locosim
