// What a controller takes to play, from which each search works out its budget.
#pragma once

#include <algorithm>

namespace locosim {

/// These are stated, never timed, so that no answer depends on the machine, its threads or its instruction set.
struct Cost {
  double frame = 5e-7;          ///< Seconds, for one character. The default is that of a short script.
  double batchedFrame = frame;  ///< Seconds for each preset, where many play the same inputs.
  double start = 0;             ///< Of a fresh character, in frames.
  /// A fork is made by playing its past again, and so is a character that is stepped after another was.
  bool replaysForks = false;

  /// How many plays of so many frames each fit in `seconds`. A search needs `least` to be of any use, however long that
  /// takes, and gains nothing by more than `most`.
  [[nodiscard]] double playsIn(double seconds, double frames, double least, double most) const {
    return std::clamp(seconds / frame / (frames + start), least, most);
  }
  /// The same for presets in batches.
  [[nodiscard]] double batchedPlaysIn(double seconds, double frames, double least, double most) const {
    return playsIn(seconds * frame / batchedFrame, frames, least, most);
  }
};

}  // namespace locosim
