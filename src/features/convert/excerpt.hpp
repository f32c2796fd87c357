// Cuts a stretch out of any trace, as few and tidy steps that sample as the original does.
#pragma once

#include <limits>

#include "sim/trace/sampler.hpp"

namespace locosim::converting {

/// In seconds from the trace's start.
struct Cut {
  double from = 0;
  double to = std::numeric_limits<double>::infinity();
};

/// The camera, the surface, the floor and a lock are carried over from before the cut. Throws Error if the cut
/// holds nothing or too much.
StepTrace excerptOf(StepStream& steps, const Cut& cut, double fps);

/// The velocity and facing of a character that has played the trace for this long.
Start startAfter(const Stats& stats, const InputSource& trace, std::optional<double> fps, double seconds);

}  // namespace locosim::converting
