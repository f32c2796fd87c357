// Metrics for many presets at once.
#pragma once

#include <deque>
#include <span>

#include "sim/batch.hpp"
#include "sim/metrics.hpp"

namespace locosim {

/// What to measure.
struct Survey {
  Metrics metrics;
  const InputSource* trace = nullptr;  ///< Needed by trace metrics only. It must outlive any Evaluator.
  std::optional<double> fps = {};      ///< Or else the trace's own rate, or else kDefaultFps.
  InstructionSet instructionSet = availableInstructionSets().front();
  bool passesOverFailures = false;  ///< A preset that throws StepFailure gets kNever for every metric instead.

  /// The rate at which the feel metrics are taken.
  [[nodiscard]] double feelFps() const;
};

/// Samples the trace and the manoeuvres once. Any number of threads may then evaluate at once.
class Evaluator {
 public:
  /// Presets that read the stick as `typical` does are evaluated fastest. Throws Error if a trace is needed and
  /// missing.
  Evaluator(Survey survey, const Stats& typical);

  /// The metrics of the first preset, then of the second, and so on.
  [[nodiscard]] std::vector<double> evaluate(std::span<const Stats> presets) const;

 private:
  struct CachedManoeuvre {
    CachedManoeuvre(Manoeuvre which, double fps, const Stats& typical);
    Manoeuvre manoeuvre;
    StepSource trace;
    InputCache cache;
  };

  Survey survey_;
  TotalsNeeded needs_;
  std::optional<InputCache> trace_;
  std::deque<CachedManoeuvre> manoeuvres_;  ///< A deque, because each cache points at the trace beside it.
  std::vector<std::size_t> manoeuvreOfMetric_;
};

/// The metrics of one preset.
std::vector<double> measure(const Survey& survey, const Stats& stats);

}  // namespace locosim
