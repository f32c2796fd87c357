// One frame of a controller, held against one row of a log.
#pragma once

#include <optional>

#include "features/calibrate/game_log.hpp"

namespace locosim::calibration {

/// Predicted less logged. The model treats the three velocities apart, so each tells of different stats.
struct Residual {
  float along = 0;  ///< The stick, or the velocity on a frame that did not steer.
  float across = 0;
  float vertical = 0;
  float facing = 0;  ///< In m/s too: what it does to a launch, or to 1 m/s where the facing is logged.
  float state = 0;   ///< 1 if it is wrong.
};

inline constexpr std::array kResidualParts{&Residual::along, &Residual::across, &Residual::vertical, &Residual::facing,
                                           &Residual::state};
inline constexpr float kFacingMissPerDegree = 0.017453292F;

struct Prediction {
  Body body;
  Residual residual;
  State stateBefore = State::idle;
  bool steered = false;
  float error = 0;  ///< The largest difference on any axis of the velocity.

  [[nodiscard]] bool matches(float tolerance) const { return error <= tolerance && residual.state == 0; }
};

/// The row's input. Where the log says whether the character ends on the ground, the floor is there or not to suit, so
/// the game's levels need not be flat.
Input inputOf(const GameLog& log, std::size_t row);
Prediction predict(const Stats& stats, const Body& before, const Input& input, const GameLog& log, std::size_t row);

/// Puts the character where the row says that it was, as far as that is logged. `before` began the row's frame.
void moveToRow(Body& body, const Body& before, const Stats& stats, const GameLog& log, std::size_t row);
/// On a floor at its own height, with all that a landing brings.
void land(Body& body, const Stats& stats);
/// In the air, with the floor too far below to be met.
void lift(Body& body);
bool isLifted(const Body& body);

// Predicts each row of a log from the row above, so that errors do not pile up.

/// What a prediction is forgiven.
struct Leeway {
  float tolerance;
  bool anyGround = false;  ///< With no vertical result logged, it may land or be in the air whenever that fits.
  bool anyFacing = false;  ///< A launch may go in any direction, and the difference is then its miss of facing.
};

/// What is not logged, such as timers, is carried from frame to frame. The stats and the log must outlive it. A copy
/// goes its own way.
class Predictor {
 public:
  Predictor(const Stats& stats, const GameLog& log, Leeway leeway);

  [[nodiscard]] bool done() const { return row_ == log_->rows.size(); }
  /// The row that advance() will predict.
  [[nodiscard]] std::size_t row() const { return row_; }
  /// As that row's frame begins.
  Body& body() { return body_; }

  /// Where rounding, or what the log leaves out, allows more than one outcome, gives the nearest. Valid until the next
  /// call.
  const Prediction& advance();
  /// As the frame last predicted began.
  [[nodiscard]] const Body& earlier() const { return earlier_; }
  /// Whether the last prediction took the other side of a limit that was within rounding.
  [[nodiscard]] bool tookOtherSide() const { return tookOtherSide_; }

 private:
  [[nodiscard]] Prediction predictFrom(const Body& body, const Input& input) const;
  /// Takes it if it matches, or is far nearer.
  bool offer(const Prediction& other);
  void nudgeAlong(const Vec<float>& way, const Prediction& plain, const Input& input);
  void nudgeSpeed(const Input& input);
  [[nodiscard]] bool launches(const Body& before, const Body& after) const;
  [[nodiscard]] bool isInTimedState() const;
  [[nodiscard]] Body withTimersShifted(float seconds) const;
  void putIn(Body& body, State state) const;
  void nudgeTimers(const Input& input);
  void nudgeFacing(const Input& input);
  [[nodiscard]] bool groundMayVary() const;
  [[nodiscard]] bool mayHaveLanded() const;
  void landEarlier(const Input& input);
  void removeFloor(const Input& input);
  void regainState(const Input& input);
  void advanceTwin(const Input& input);
  void lookForTwin(const Input& input);

  const Stats* stats_;
  const GameLog* log_;
  Leeway leeway_;
  std::size_t row_ = 1;
  Body body_;
  Body earlier_;
  Prediction best_;
  bool tookOtherSide_ = false;
  /// The character in another state that has matched as well so far, as the next frame begins.
  std::optional<Body> twin_;
  std::size_t missedInARow_ = 0;
  bool facingSeen_ = false;  ///< In a launch, since the log last resumed.
  /// As each of the latest frames began, for as long as they have matched and mayHaveLanded() has held.
  std::vector<Body> flight_;
};

// A log may begin, or resume after a stretch that is left out, in the middle of a move. What it does not show of the
// character there is chosen to explain the frames that follow.

struct InitialState {
  std::size_t row;
  Body body;  ///< As that row's frame begins.
};

/// In the order of their rows, and only where the plain assumption fails.
std::vector<InitialState> findInitialStates(const Stats& stats, const GameLog& log, Leeway leeway);

/// Calls `observe(row, prediction, predictor)` for each compared row, until it returns false.
template <class Observer>
void predictLog(const Stats& stats, const GameLog& log, Leeway leeway, const std::vector<InitialState>& initialStates,
                Observer observe) {
  auto initial = initialStates.begin();
  for (Predictor predictor(stats, log, leeway); !predictor.done();) {
    const std::size_t row = predictor.row();
    if (initial != initialStates.end() && initial->row == row) predictor.body() = (initial++)->body;
    const Prediction& prediction = predictor.advance();
    if (log.rows[row].use == RowUse::compared && !observe(row, prediction, predictor)) return;
  }
}

}  // namespace locosim::calibration
