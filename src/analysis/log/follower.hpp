// Predicts each row of a log from the row above, so that errors do not pile up.
#pragma once

#include <optional>

#include "analysis/log/prediction.hpp"

namespace locosim {

/// What a prediction is forgiven.
struct Leeway {
  float tolerance;
  bool anyGround = false;  ///< With no vertical result logged, it may land or be in the air whenever that fits.
  bool anyFacing = false;  ///< A launch may go in any direction, and the difference is then its miss of facing.
};

/// What is not logged, such as timers, is carried from frame to frame. The stats and the log must outlive it. A copy
/// goes its own way.
class Follower {
 public:
  Follower(const Stats& stats, const GameLog& log, Leeway leeway);

  [[nodiscard]] bool done() const { return row_ == log_->rows.size(); }
  /// The row that advance() will predict.
  [[nodiscard]] std::size_t row() const { return row_; }
  /// As that row's frame begins.
  Character<float>& body() { return body_; }

  /// Where rounding, or what the log leaves out, allows more than one outcome, gives the nearest. Valid until the next
  /// call.
  const Prediction& advance();
  /// As the frame last predicted began.
  [[nodiscard]] const Character<float>& earlier() const { return earlier_; }
  /// Whether the last prediction took the other side of a limit that was within rounding.
  [[nodiscard]] bool tookOtherSide() const { return tookOtherSide_; }

 private:
  [[nodiscard]] Prediction predictFrom(const Character<float>& body, const Input& input) const;
  /// Takes it if it matches, or is far nearer.
  bool offer(const Prediction& other);
  void nudgeAlong(const Vec<float>& way, const Prediction& plain, const Input& input);
  void nudgeSpeed(const Input& input);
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
  Character<float> body_;
  Character<float> earlier_;
  Prediction best_;
  bool tookOtherSide_ = false;
  /// The character in another state that has matched as well so far, as the next frame begins.
  std::optional<Character<float>> twin_;
  std::size_t missedInARow_ = 0;
  bool facingSeen_ = false;  ///< In a launch, since the log last resumed.
  /// As each of the latest frames began, for as long as they have matched and mayHaveLanded() has held.
  std::vector<Character<float>> flight_;
};

}  // namespace locosim
