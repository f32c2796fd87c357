// Metrics for many presets at once.
#pragma once

#include <deque>
#include <span>

#include "sim/kernels/kernel.hpp"
#include "sim/metrics.hpp"

namespace locosim {

/// What to measure.
struct Survey {
  Metrics metrics;
  const InputSource* trace = nullptr;  ///< Needed by trace metrics only. It must outlive any Evaluator.
  std::optional<double> fps = {};      ///< Or else the trace's own rate, or else kDefaultFps.
  const Kernel* kernel = &bestKernel();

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
  struct Drill {
    Drill(Manoeuvre which, double fps, const Stats& typical);
    Manoeuvre manoeuvre;
    ScriptSource script;
    Tape tape;
  };

  Survey survey_;
  TallyNeeds needs_;
  std::optional<Tape> trace_;
  std::deque<Drill> drills_;  ///< A deque, because each tape points at the script beside it.
  std::vector<std::size_t> drillOfMetric_;
};

/// The metrics of one preset.
std::vector<double> measure(const Survey& survey, const Stats& stats);

}  // namespace locosim
