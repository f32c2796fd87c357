// What `locosim measure` finds and prints.
#pragma once

#include "sim/log/feel.hpp"
#include "sim/measure/evaluator.hpp"
#include "text/table.hpp"

namespace locosim::measuring {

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
  std::vector<Effect> effects;       ///< By stat, then by metric.
  std::vector<StatId> idle;          ///< Those that moved nothing, however far they were pushed.
  std::vector<std::string> reasons;  ///< For each of those.
};

/// Tries each number 10% lower and higher, each whole number one less and one more, and each other flag or rule. A
/// time in frames can sit out 10%, so a number that moved nothing is also halved and doubled, then zeroed and tripled.
Sensitivity sensitivityOf(Survey survey, const Stats& stats);

// What `locosim measure` prints.

/// One preset at one rate.
struct Measurement {
  double fps;
  std::vector<double> values;
  std::optional<Sensitivity> sensitivity = {};
  std::vector<LoggedValue> logged = {};  ///< For each metric, if this is a log with feel metrics among them.
};

struct MeasuredPreset {
  std::string name;
  Stats stats;
  std::vector<Measurement> rates;  ///< Those asked for, or else the preset's own.
  Units units = Units::of(stats);
};

struct Measurements {
  Metrics metrics;
  std::vector<MeasuredPreset> presets;
  bool areChosen = true;  ///< The user named the metrics, so each has a row of text even if it does not apply.
};

/// "a, b: words" for each different text, with the names that have it, in the order of their first.
std::vector<std::string> linesByText(const std::vector<std::string_view>& names, const std::vector<std::string>& texts);

std::string measurementsText(const Measurements& measured, Paint paint);
std::string measurementsCsv(const Measurements& measured, std::optional<int> decimals, bool header);
std::string measurementsJson(const Measurements& measured, std::optional<int> decimals);

}  // namespace locosim::measuring
