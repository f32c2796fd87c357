// Logs such as a game would write, made by playing the model with uneven frames.
#pragma once

#include "base/random.hpp"
#include "features/calibrate/game_log.hpp"
#include "model/stats.hpp"

namespace locosim::test {

struct LogRecipe {
  double seconds = 60;
  calibration::LoggedResults has{.verticalVelocity = true, .grounded = true};
  Buttons buttons = 255;
  std::size_t skippedFrames = 0;  ///< Played before the log begins.
  double rounding = 0;            ///< Of the velocities.
  double collisionChance = 0;     ///< On each frame.
  bool rawStick = false;
};

/// A player who wanders, turns the camera and presses these buttons, over ledges and ice.
calibration::GameLog syntheticLog(const Stats& stats, const LogRecipe& recipe, Random& random);

}  // namespace locosim::test
