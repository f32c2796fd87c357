// Reads any bytes as a script, and plays a few frames of it twice.
#include <algorithm>
#include <cmath>

#include "checks.hpp"
#include "features/regression/preset_diff.hpp"
#include "model/rules.hpp"
#include "sim/measure/columns.hpp"
#include "sim/play/run.hpp"

namespace {

std::vector<double> playedBy(const locosim::Stats& stats) {
  using namespace locosim;
  std::vector<double> cells;
  Stepper stepper(stats);
  Input input;
  input.dt = 0.1F;
  for (unsigned frame = 0; frame < 12; ++frame) {
    input.clock += input.dt;
    input.moveY = static_cast<float>(frame % 3) - 1;
    input.pressed = input.held = frame * 37 % 256;
    input.floor = frame % 5 != 4;
    const Frame& played = stepper.step(input);
    for (const Column& column : columnTable()) cells.push_back(column.get(played));
  }
  return cells;
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace locosim;
  using namespace locosim::fuzz;
  accepts([&] {
    const Stats stats(loadScript("input", {data, data + size}));
    const std::string source(stats.description().source);
    require(!regression::firstDifferenceInCode(source, source + "\n-- a remark"), "a comment is no rule");
    const std::vector<double> cells = playedBy(stats);
    require(std::all_of(cells.begin(), cells.end(), [](double cell) { return std::isfinite(cell); }),
            "output is finite");
    require(playedBy(stats) == cells, "nothing carries over from one run to the next");
  });
  return 0;
}
