// A small driver for tests of the model, and seeded random presets and traces.
#pragma once

#include <vector>

#include "base/random.hpp"
#include "sim/run.hpp"
#include "sim/script.hpp"

namespace locosim::test {

struct StatValue {
  StatId stat;
  float value;
};

/// The defaults, with these changes.
Stats statsWith(std::initializer_list<StatValue> changes);

std::vector<Frame> play(const Stats& stats, const Script& script);
std::vector<Frame> play(const Stats& stats, std::vector<Step> steps, const Start& start = {});

/// Each number from half to twice its default and now and then zero, with flags and rules of every kind.
Stats randomStats(Random& random);
/// Some seconds of every button, ramps, the camera, surfaces, locks and ledges.
Script randomScript(Random& random);

}  // namespace locosim::test
