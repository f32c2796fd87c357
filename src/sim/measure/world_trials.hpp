// Feel metrics of slopes, steps and walls. Each brings its own ground, whatever slope the preset has. A result may be
// kNever, kUnlimited or kDoesNotApply.
#pragma once

#include "sim/measure/metrics.hpp"

namespace locosim::trials {

double maxSlope(const Feel& feel);
double maxStep(const Feel& feel);
double wallSlideSpeed(const Feel& feel);
double wallJumpHeight(const Feel& feel);
double wallClimb(const Feel& feel);

}  // namespace locosim::trials
