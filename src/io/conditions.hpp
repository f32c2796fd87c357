// Conditions on metrics, whose lengths may be given in pixels.
#pragma once

#include "base/intervals.hpp"
#include "io/units.hpp"

namespace locosim {

/// As parseCondition, with each value of a metric that ends in "px" turned to tiles. Throws Error.
Condition parseConditionIn(const Units& units, std::string_view text);

}  // namespace locosim
