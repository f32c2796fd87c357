#include "sim/play/run.hpp"

namespace locosim {

std::optional<double> rateOfTrace(const Stats& stats, const InputSource& trace, std::optional<double> asked) {
  return asked || trace.facts().isLog ? asked : stats.fixedFps;
}

double fpsOfRun(const Stats& stats, const InputSource& trace, std::optional<double> asked) {
  return rateOfTrace(stats, trace, asked).value_or(trace.facts().fps.value_or(stats.usualFps()));
}

Run::Run(const Stats& stats, const InputSource& trace, std::optional<double> fps, decltype(&beginCharacter) begin) {
  fps = rateOfTrace(stats, trace, fps);
  inputs_ = trace.play(fps);
  character_ = begin(stats, fpsOfRun(stats, trace, fps), trace.facts().start);
  if (trace.facts().rawStick) requireRawStickRange(stats);
  // A run may cross a patch that its controller ignores, as those recorded from Starter Assets do. One that begins on
  // a surface is asking what that surface does.
  if (Input first; trace.facts().setsSurface && trace.play(fps)->next(first))
    requireSurface(stats.description(), first.surface);
}

const Frame* Run::next() { return inputs_->next(input_) ? &character_->step(input_) : nullptr; }

}  // namespace locosim
