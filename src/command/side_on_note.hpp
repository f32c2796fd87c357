// A side-on character ignores the stick's forward, which is what most traces push.
#pragma once

#include "model/stats.hpp"
#include "sim/trace/sampler.hpp"

namespace locosim {

/// If the character is side-on, and the trace pushes straight forward or back for longer than to either side, says so
/// on standard error.
void noteIdleForward(const Stats& stats, const InputSource& trace);

}  // namespace locosim
