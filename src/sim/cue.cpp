#include "sim/cue.hpp"

#include "sim/input_source.hpp"

namespace locosim {

void advanceCue(Cue& cue, const Input& input, const Stats& stats) {
  const Input& last = cue.input;
  if (input.rawStick && !last.rawStick) requireRawStickRange(stats);
  const bool cameraMoved = input.cameraYaw != last.cameraYaw;
  if (cameraMoved) cue.camera = rotationBy(input.cameraYaw);
  if (cameraMoved || input.moveX != last.moveX || input.moveY != last.moveY || input.rawStick != last.rawStick) {
    cue.intent = readStick(stats, input, cue.camera);
  }
  cue.input = input;
}

}  // namespace locosim
