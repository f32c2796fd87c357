#pragma once

#include "model/stick.hpp"

namespace locosim {

/// A frame's input with the stick already read, which all presets with the same stick rules can share.
struct Cue {
  Input input;
  Rotation<float> camera;
  Intent<float> intent;
};

/// Moves `cue`, which was made for the same stats or is new, on to `input`. What has not changed is not worked out
/// again.
void advanceCue(Cue& cue, const Input& input, const Stats& stats);

}  // namespace locosim
