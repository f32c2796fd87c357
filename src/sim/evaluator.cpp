#include "sim/evaluator.hpp"

#include <algorithm>

#include "base/format.hpp"

namespace locosim {
namespace {

/// About 3 MB, and 9 minutes at 60 fps.
constexpr std::size_t kKeptTraceFrames = 32768;
/// Most manoeuvres end well within this.
constexpr std::size_t kKeptManoeuvreFrames = 256;

}  // namespace

double Survey::feelFps() const {
  return fps.value_or(trace != nullptr ? trace->facts().fps.value_or(kDefaultFps) : kDefaultFps);
}

Evaluator::CachedManoeuvre::CachedManoeuvre(Manoeuvre which, double fps, const Stats& typical)
    : manoeuvre(which), trace(stepTraceOf(which)), cache(trace, fps, typical, kKeptManoeuvreFrames) {}

Evaluator::Evaluator(Survey survey, const Stats& typical) : survey_(std::move(survey)) {
  for (const Metric* metric : survey_.metrics) {
    if (metric->needsTrace() && !trace_) {
      if (survey_.trace == nullptr) fail("{} describes a run, so it needs a trace, such as zigzag", metric->name);
      trace_.emplace(*survey_.trace, survey_.fps, typical, kKeptTraceFrames);
    }
    if (metric->need != nullptr) needs_.*(metric->need) = true;
    const auto cached = std::find_if(manoeuvres_.begin(), manoeuvres_.end(), [&](const CachedManoeuvre& known) {
      return known.manoeuvre == metric->manoeuvre;
    });
    manoeuvreOfMetric_.push_back(static_cast<std::size_t>(cached - manoeuvres_.begin()));
    if (metric->manoeuvre && cached == manoeuvres_.end())
      manoeuvres_.emplace_back(*metric->manoeuvre, survey_.feelFps(), typical);
  }
}

std::vector<double> Evaluator::evaluate(std::span<const Stats> presets) const {
  const std::size_t count = presets.size();
  if (trace_ && trace_->facts().rawStick) std::for_each(presets.begin(), presets.end(), requireRawStickRange);
  std::vector<Totals<float>> totals(trace_ ? count : 0);
  std::vector<Outcome<float>> outcomes(count * manoeuvres_.size());
  std::vector<ManoeuvreJob> jobs;
  for (const CachedManoeuvre& cached : manoeuvres_)
    jobs.push_back({cached.manoeuvre, &cached.cache, outcomes.data() + jobs.size() * count});
  const double fps = survey_.feelFps();
  std::vector<char> failed(count);
  playBatch({presets.data(), count, trace_ ? &*trace_ : nullptr, needs_, totals.data(), jobs.data(), jobs.size(), fps,
             survey_.instructionSet, survey_.passesOverFailures ? failed.data() : nullptr});

  const Outcome<float> none;
  std::vector<double> values;
  values.reserve(count * survey_.metrics.size());
  for (std::size_t row = 0; row < count; ++row) {
    for (std::size_t column = 0; column < survey_.metrics.size(); ++column) {
      const Metric& metric = *survey_.metrics[column];
      const Outcome<float>& outcome = metric.manoeuvre ? jobs[manoeuvreOfMetric_[column]].outcomes[row] : none;
      try {
        values.push_back(failed[row] != 0                       ? kNever
                         : metric.needsTrace()                  ? metric.ofRun(totals[row])
                         : metric.manoeuvre && !outcome.applies ? kDoesNotApply
                                                                : metric.ofFeel({presets[row], fps, outcome}));
      } catch (StepFailure& failure) {
        failure.preset = &presets[row];
        if (!survey_.passesOverFailures) throw;
        values.push_back(kNever);
      }
    }
  }
  return values;
}

std::vector<double> measure(const Survey& survey, const Stats& stats) {
  return Evaluator(survey, stats).evaluate({&stats, 1});
}

}  // namespace locosim
