// Metrics for many presets at once.
#pragma once

#include <deque>
#include <span>

#include "sim/measure/batch.hpp"
#include "sim/measure/metrics.hpp"

namespace locosim {

/// For Survey::keptSeconds, where there will be only a few evaluations. Most manoeuvres end within it.
inline constexpr double kKeptForFewUses = 1;

/// What to measure.
struct Survey {
  Metrics metrics;
  const InputSource* trace = nullptr;                 ///< Needed by trace metrics only. It must outlive any Evaluator.
  std::optional<double> fps = {};                     ///< Or else the preset's fixed tick, the trace's rate or 60.
  std::optional<InstructionSet> instructionSet = {};  ///< Or else the fastest for the number of presets.
  bool passesOverFailures = false;  ///< A preset that throws StepFailure gets kNever for every metric instead.
  /// Of each manoeuvre, sampled in advance; each batch samples the rest for itself.
  double keptSeconds = 4;

  /// The rate at which the feel metrics are taken.
  [[nodiscard]] double feelFps(const Stats& stats) const;
};

/// The instruction set that plays this many presets soonest.
InstructionSet fastestFor(std::size_t presetCount);

/// Samples the trace and the manoeuvres once. Any number of threads may then evaluate at once.
class Evaluator {
 public:
  /// Presets must have the fixed tick of `typical`, and those that read the stick as it does are evaluated fastest.
  /// Throws Error if a trace is needed and missing.
  Evaluator(Survey survey, const Stats& typical);

  /// The metrics of the first preset, then of the second, and so on.
  [[nodiscard]] std::vector<double> evaluate(std::span<const Stats> presets) const {
    return evaluate(presets, survey_.metrics, survey_.passesOverFailures);
  }
  /// The same for some of the survey's metrics. Only what those need is played.
  [[nodiscard]] std::vector<double> evaluate(std::span<const Stats> presets, const Metrics& metrics,
                                             bool passesOverFailures) const;

 private:
  struct CachedManoeuvre {
    CachedManoeuvre(Manoeuvre which, const Survey& survey, const Stats& typical);
    Manoeuvre manoeuvre;
    StepSource trace;
    InputCache cache;
  };

  /// For up to kLargestCohort presets.
  void addValues(std::span<const Stats> presets, const Metrics& metrics, bool passesOverFailures,
                 std::vector<double>& values) const;

  Survey survey_;
  std::optional<InputCache> trace_;
  std::deque<CachedManoeuvre> manoeuvres_;  ///< A deque, because each cache points at the trace beside it.
};

/// The metrics of one preset.
std::vector<double> measure(Survey survey, const Stats& stats);

}  // namespace locosim
