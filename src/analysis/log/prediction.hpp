// One frame of the model, held against one row of a log.
#pragma once

#include "analysis/log/game_log.hpp"
#include "model/character.hpp"

namespace locosim {

/// Predicted less logged. The model treats the three velocities apart, so each tells of different stats.
struct Miss {
  float along = 0;  ///< The stick, or the velocity on a frame that did not steer.
  float across = 0;
  float vertical = 0;
  float facing = 0;  ///< In m/s too: what it does to a launch, or to 1 m/s where the facing is logged.
  float state = 0;   ///< 1 if it is wrong.
};

inline constexpr std::array kMissParts{&Miss::along, &Miss::across, &Miss::vertical, &Miss::facing, &Miss::state};
inline constexpr float kFacingMissPerDegree = 0.017453292F;

struct Prediction {
  Character<float> body;
  Miss miss;
  float error = 0;  ///< The largest difference on any axis of the velocity.

  [[nodiscard]] bool matches(float tolerance) const { return error <= tolerance && miss.state == 0; }
};

/// The row's input. Where the log says whether the character ends on the ground, the floor is there or not to suit, so
/// the game's levels need not be flat.
Input inputOf(const GameLog& log, std::size_t row);
Prediction predict(const Stats& stats, const Character<float>& before, const Input& input, const GameLog& log,
                   std::size_t row);

/// Puts the character where the row says that it was, as far as that is logged. `before` began the row's frame.
void moveToRow(Character<float>& body, const Character<float>& before, const Stats& stats, const GameLog& log,
               std::size_t row);
/// On a floor at its own height, with all that a landing brings.
void land(Character<float>& body, const Stats& stats);
/// In the air, with the floor too far below to be met.
void lift(Character<float>& body);
bool isLifted(const Character<float>& body);

}  // namespace locosim
