// Where a log that has no `grounded` column shows the character to be on the ground. No controller is asked.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace locosim {

/// The best that a log holds of the vertical motion.
enum class GroundClue : std::uint8_t { none, verticalVelocity, height };

struct VerticalSample {
  double time;  ///< At the end of the frame.
  float value;  ///< The height or the vertical velocity, as the clue is.
  bool jump;    ///< The button is down.
};

struct Footing {
  bool grounded = false;
  bool certain = false;  ///< No hover, dash, glide or plunge would look the same.
};

struct LoggedGround {
  std::vector<Footing> frames;
  bool level = true;  ///< It never leaves the ground, or its heights show one floor and no pit. With no clue, so too.
};

/// The ground is where the height stays the same for a while, which it does not at an apex; or where the vertical
/// velocity stays at its usual value of rest. With neither, all is ground but the time after a jump.
LoggedGround groundOf(std::span<const VerticalSample> samples, GroundClue clue);

}  // namespace locosim
