#include "command/side_on_note.hpp"

#include "base/format.hpp"
#include "base/words.hpp"
#include "command/console.hpp"
#include "sim/play/run.hpp"

namespace locosim {

void noteIdleForward(const Stats& stats, const InputSource& trace) try {
  if (!isSideOn(stats)) return;
  double idle = 0;
  double sideways = 0;
  const std::unique_ptr<InputStream> inputs = trace.play(stats.usualFps());
  for (Input input; inputs->next(input);) {
    if (input.moveX != 0) sideways += input.dt;
    if (input.moveX == 0 && input.moveY != 0) idle += input.dt;
  }
  if (idle <= sideways) return;
  note(fmt::format(
      "{} is side-on: it moves only left and right, so this trace's pushes forward do nothing; try --trace side",
      printable(stats.description().name)));
} catch (const StepFailure&) {
  return;  // on inputs that were not asked for
}

}  // namespace locosim
