// What the searches for a change to a preset agree on: which stats are theirs to turn, and what a change costs.
#pragma once

#include "sim/measure/metrics.hpp"

namespace locosim {

/// How many presets are worth handing to the controller together. No answer depends on it.
std::size_t presetsAtOnce(const Stats& stats);

/// A whole number as large as a speed of 320 is an amount in all but its kind.
bool isAmount(StatId stat);
/// Such as a surface's, which is no part of the character.
inline bool isOfTheWorld(StatId stat) { return stat->is(trait::rule) && stat->group != "rule"; }
/// False for a trait::optional stat, unless its value or the preset's revision shows that the game has it. One
/// that acts on slopes counts only on a slope.
bool gameHas(const Stats& stats, StatId stat);

Metrics topSpeeds();
Metrics feelAndTopSpeeds();

/// How far a metric moved, as the natural logarithm of the ratio, so 0.69 if it doubled or halved. One that became
/// never, or stopped being so, counts as 3.
double logRatioOf(double before, double after);
/// That, weighted by how much the metric matters. The sum over feelAndTopSpeeds() is how far the feel moved.
double disturbance(const Metric& metric, double before, double after);

}  // namespace locosim
