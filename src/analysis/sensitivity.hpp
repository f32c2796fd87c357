// Which stats move which metrics.
#pragma once

#include "sim/evaluator.hpp"

namespace locosim {

/// A metric with one stat changed.
struct Trial {
  float statValue;
  double metricValue;
};

struct Effect {
  StatId stat;
  std::size_t metric;  ///< An index into the survey's metrics.
  std::vector<Trial> trials;
};

struct Sensitivity {
  std::vector<double> baseline;
  std::vector<Effect> effects;  ///< By stat, then by metric.
  std::vector<StatId> idle;     ///< Those that moved nothing, however far they were pushed.
};

/// Tries each number 10% lower and higher, each whole number one less and one more, and each other flag or rule. A
/// time in frames can sit out 10%, so a number that moved nothing is also halved and doubled, then zeroed and tripled.
Sensitivity sensitivityOf(const Survey& survey, const Stats& stats);

/// Whether a metric changed by more than rounding.
bool movedNoticeably(double before, double after);

}  // namespace locosim
