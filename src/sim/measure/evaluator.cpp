#include "sim/measure/evaluator.hpp"

#include <algorithm>

#include "base/format.hpp"

namespace locosim {
namespace {

/// About 3 MB, and 9 minutes at 60 fps.
constexpr std::size_t kKeptTraceFrames = 32768;
/// Whatever the rate.
constexpr double kMostKeptManoeuvreFrames = 1024;
/// A frame of a batch takes about as long as three of one preset, however many of its lanes are idle.
constexpr std::size_t kFewestForLanes = 3;
/// A cohort keeps each frame of a manoeuvre, so a larger one would run out of room.
constexpr std::size_t kCohortForFeel = 128;

}  // namespace

double Survey::feelFps(const Stats& stats) const {
  if (fps || stats.fixedFps || trace == nullptr) return fps.value_or(stats.usualFps());
  return trace->facts().fps.value_or(kDefaultFps);
}

InstructionSet fastestFor(std::size_t presetCount) {
  return presetCount < kFewestForLanes ? InstructionSet::scalar : availableInstructionSets().front();
}

Evaluator::CachedManoeuvre::CachedManoeuvre(Manoeuvre which, const Survey& survey, const Stats& typical)
    : manoeuvre(which),
      trace(stepTraceOf(which)),
      cache(trace, survey.feelFps(typical), typical,
            static_cast<std::size_t>(
                std::clamp(survey.keptSeconds * survey.feelFps(typical), 1.0, kMostKeptManoeuvreFrames))) {}

Evaluator::Evaluator(Survey survey, const Stats& typical) : survey_(std::move(survey)) {
  for (const Metric* metric : survey_.metrics) {
    if (metric->needsTrace() && !trace_) {
      if (survey_.trace == nullptr)
        fail("{} describes a run, so it needs a trace, such as {}", metric->name,
             isSideOn(typical) ? "side" : "zigzag");
      trace_.emplace(*survey_.trace, rateOfTrace(typical, *survey_.trace, survey_.fps), typical, kKeptTraceFrames);
    }
    if (metric->manoeuvre && std::ranges::count(manoeuvres_, *metric->manoeuvre, &CachedManoeuvre::manoeuvre) == 0)
      manoeuvres_.emplace_back(*metric->manoeuvre, survey_, typical);
  }
}

std::vector<double> Evaluator::evaluate(std::span<const Stats> presets, const Metrics& metrics,
                                        bool passesOverFailures) const {
  std::vector<double> values;
  values.reserve(presets.size() * metrics.size());
  const std::size_t atOnce = std::ranges::all_of(metrics, &Metric::needsTrace) ? kLargestCohort : kCohortForFeel;
  for (std::size_t first = 0; first < presets.size(); first += atOnce)
    addValues(presets.subspan(first, std::min(atOnce, presets.size() - first)), metrics, passesOverFailures, values);
  return values;
}

void Evaluator::addValues(std::span<const Stats> presets, const Metrics& metrics, bool passesOverFailures,
                          std::vector<double>& values) const {
  const std::size_t count = presets.size();
  const InstructionSet set = survey_.instructionSet.value_or(fastestFor(count));
  const std::unique_ptr<Cohort> cohort = presets.front().controller().gather(presets, set);
  const InputCache* trace = trace_ && std::ranges::any_of(metrics, &Metric::needsTrace) ? &*trace_ : nullptr;
  if (trace != nullptr && trace->facts().rawStick) std::ranges::for_each(presets, requireRawStickRange);
  TotalsNeeded needs;
  for (const Metric* metric : metrics) {
    if (metric->need != nullptr) needs.*(metric->need) = true;
  }
  std::vector<Totals<float>> totals(trace != nullptr ? count : 0);
  std::vector<Outcome<float>> outcomes(count * manoeuvres_.size());
  std::vector<const Outcome<float>*> outcomesOfColumn(metrics.size());
  std::vector<ManoeuvreJob> jobs;
  for (const CachedManoeuvre& cached : manoeuvres_) {
    const ManoeuvreJob job{cached.manoeuvre, &cached.cache, outcomes.data() + jobs.size() * count};
    bool wanted = false;
    for (std::size_t column = 0; column < metrics.size(); ++column) {
      if (metrics[column]->manoeuvre != job.manoeuvre) continue;
      outcomesOfColumn[column] = job.outcomes;
      wanted = true;
    }
    if (wanted) jobs.push_back(job);
  }
  const double fps = survey_.feelFps(presets.front());
  std::vector<char> failed(count);
  playBatch({presets.data(), count, trace, needs, totals.data(), jobs.data(), jobs.size(), fps, set,
             passesOverFailures ? failed.data() : nullptr, cohort.get()});

  const Outcome<float> none;
  for (std::size_t row = 0; row < count; ++row) {
    for (std::size_t column = 0; column < metrics.size(); ++column) {
      const Metric& metric = *metrics[column];
      const Outcome<float>& outcome = metric.manoeuvre ? outcomesOfColumn[column][row] : none;
      try {
        const bool isStill = failed[row] == 0 && (!metric.needsTrace() || totals[row].peakSpeed == 0) &&
                             axesOf(presets[row]) == Axes::none;
        values.push_back(failed[row] != 0 || isStill            ? kNever
                         : metric.needsTrace()                  ? metric.ofRun(totals[row])
                         : metric.manoeuvre && !outcome.applies ? kDoesNotApply
                                                                : metric.ofFeel({presets[row], fps, outcome}));
      } catch (StepFailure& failure) {
        failure.preset = &presets[row];
        if (!passesOverFailures) throw;
        values.push_back(kNever);
      }
    }
  }
}

std::vector<double> measure(Survey survey, const Stats& stats) {
  survey.keptSeconds = kKeptForFewUses;
  return Evaluator(std::move(survey), stats).evaluate({&stats, 1});
}

}  // namespace locosim
