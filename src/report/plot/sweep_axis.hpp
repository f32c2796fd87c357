// A varied stat along one side of a panel.
#pragma once

#include "analysis/outline/sweep_outline.hpp"
#include "report/plot/scale.hpp"

namespace locosim {

/// Such as "topSpeed (m/s)".
std::string variableLabel(Variable variable);
/// As the sweep wrote it, but short enough for people.
std::string valueLabel(Variable variable, double value);

/// Each value has an equal share of the pixels from `from` to `to`, which is an upright axis if they fall.
AxisTicks cellTicks(const SweepAxis& axis, double from, double to);

}  // namespace locosim
