// The quick search: a small population round each centre gives the slopes, and the slopes say where to go next.
#pragma once

#include "analysis/tune/problem.hpp"
#include "base/random.hpp"

namespace locosim {

struct Descent {
  std::vector<std::size_t> knobs;  ///< Those that it may turn.
  Attempt best;                    ///< Where it starts, and then the nearest that it has found.
};

/// Runs each until it meets the targets or stops gaining. They advance together, so that they share batches.
void descend(const Problem& problem, std::span<Descent> descents, Random& random);

}  // namespace locosim
