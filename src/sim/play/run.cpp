#include "sim/play/run.hpp"

namespace locosim {

std::optional<double> rateOfTrace(const Stats& stats, const InputSource& trace, std::optional<double> asked) {
  return asked || trace.facts().isLog ? asked : stats.fixedFps;
}

Run::Run(const Stats& stats, const InputSource& trace, std::optional<double> fps) {
  fps = rateOfTrace(stats, trace, fps);
  inputs_ = trace.play(fps);
  character_ = beginCharacter(stats, fps.value_or(trace.facts().fps.value_or(stats.usualFps())), trace.facts().start);
  if (trace.facts().rawStick) requireRawStickRange(stats);
}

const Frame* Run::next() { return inputs_->next(input_) ? &character_->step(input_) : nullptr; }

}  // namespace locosim
