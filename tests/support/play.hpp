// A small driver for tests of the model, and seeded random presets and traces.
#pragma once

#include <vector>

#include "base/random.hpp"
#include "model/rules.hpp"
#include "sim/play/run.hpp"
#include "sim/trace/trace.hpp"

namespace locosim::test {

/// Of the default controller.
inline StatId statId(std::string_view name) { return Stats().find(name).value(); }

struct StatValue {
  std::string_view stat;
  float value;
};

/// The defaults, with these changes.
Stats statsWith(std::initializer_list<StatValue> changes);

std::vector<Frame> play(const Stats& stats, const StepTrace& script);
std::vector<Frame> play(const Stats& stats, std::vector<Step> steps, const Start& start = {});

/// Each number from half to twice its default and now and then zero, with flags and rules of every kind.
Stats randomStats(Random& random);
/// The same leaves what later versions added at its defaults; this varies that too, and the revision.
Stats randomLaterStats(Random& random);
/// Some seconds of every button, ramps, the camera, surfaces, locks and ledges.
StepTrace randomTrace(Random& random);

}  // namespace locosim::test
