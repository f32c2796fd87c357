// What the searches for a change to a preset agree on: which stats are theirs to turn, and what a change costs.
#pragma once

#include "sim/measure/metrics.hpp"

namespace locosim {

/// Whether the controller plays many presets at once. One that does not, such as a script, is some 100 times slower.
bool playsInBatches(const Stats& stats);

/// A whole number as large as a speed of 320 is an amount in all but its kind.
bool isAmount(StatId stat);
/// Such as a surface's, which is no part of the character.
inline bool isOfTheWorld(StatId stat) { return stat->is(trait::rule) && stat->group != "rule"; }
/// False for a trait::optional stat, unless its value or the preset's revision shows that the game has it.
bool gameHas(const Stats& stats, StatId stat);

Metrics topSpeeds();
/// How much a change to this metric counts against a change of stats.
double weightInFeel(const Metric& metric);

}  // namespace locosim
