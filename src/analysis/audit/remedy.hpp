// The search for changes to a preset that remove a fault.
#pragma once

#include "analysis/audit/checks.hpp"

namespace locosim {

struct Remedy {
  /// None if nothing worked. Otherwise the whole probe was run on these stats, and found `size`.
  std::optional<Stats> stats;
  double size = 0;
  std::size_t changesTried = 0;
};

/// Prefers a rule to a number, a small change to a large one, and round numbers. `found` is the reading of `stats`.
Remedy findRemedy(const FaultCheck& check, double threshold, const Stats& stats, const Reading& found,
                  const ProbeSettings& settings);

}  // namespace locosim
