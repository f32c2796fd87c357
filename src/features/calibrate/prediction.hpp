// The model of verify and fit is state estimation. A log shows part of a character's state: its velocity, and perhaps
// its position, ground, facing and state. The rest, such as timers, is hidden. A filter plays each frame from its
// estimate (predict), compares the result with the row (Residual), and puts the logged values in the place of its own
// (moveToRow), so errors pile up only in what is hidden. The ground is worked out before that, from the log alone
// (sim/log/ground), and the hidden state at the start by a search (initial_state.cpp). verify reports the residuals;
// fit minimises them.
#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <span>

#include "features/calibrate/game_log.hpp"

namespace locosim::calibration {

/// Predicted less logged. The model treats the three velocities apart, so each tells of different stats.
struct Residual {
  float along = 0;  ///< The stick, or the velocity on a frame that did not steer.
  float across = 0;
  float vertical = 0;
  float facing = 0;  ///< In m/s too: what it does to a launch, or to 1 m/s where the facing is logged.
  float state = 0;   ///< 1 if that or a logged `grounded` is wrong.
  float travel = 0;  ///< Of the change of position over dt, on its worst axis, beyond what the velocity accounts for.
  /// It begins a run of Prediction::groundUntold, or matches only with a launch turned a little.
  bool excused = false;
};

inline constexpr std::array kResidualParts{&Residual::along,  &Residual::across, &Residual::vertical,
                                           &Residual::facing, &Residual::state,  &Residual::travel};
inline constexpr float kFacingMissPerDegree = 0.017453292F;

struct Prediction {
  Body body;
  Residual residual;
  State stateBefore = State::idle;
  bool steered = false;
  float error = 0;  ///< The largest difference on any axis of the velocity or the travel.
  std::shared_ptr<const std::string> failure = {};  ///< Why the controller could not play the frame, which then misses.
  bool floor = true;                                ///< With the next, the inputs as they were supposed to be.
  float clock = 0;
  bool groundUntold = false;  ///< It rests on a ground that the log does not show, so a match is no evidence.

  [[nodiscard]] bool matches(float tolerance) const { return error <= tolerance && residual.state == 0; }
};

// The floor is kept at height 0, and the character is moved instead, so a script that takes it to be there works too.
// Body::hadFloor says whether there is one under the character at all, since a game's log does not.

/// `lateBy` is added to the clock.
Prediction predict(const Stats& stats, const Body& before, const GameLog& log, std::size_t row, float lateBy = 0);

/// Puts the character where the row says that it was, as far as that is logged. `before` began the row's frame.
void moveToRow(Body& body, const Body& before, const Stats& stats, const GameLog& log, std::size_t row,
               float tolerance);
/// On the floor, with all that a landing brings; or in the air, with no floor below.
void setGrounded(Body& body, bool grounded, const Stats& stats);
/// A hash of the state, the ground and the memory.
std::uint64_t hiddenPartOf(const Body& body, const Stats& stats, bool withTimers);
/// The same, with the motion, and the position where the log has it.
std::uint64_t wholeOf(const Body& body, const Stats& stats, const GameLog& log, bool withTimers = true);
/// Without what entering it would do, and only if the controller has it.
void putIn(Body& body, State state, const Description& controller);
/// The character as the first row shows it, with the memory of one that has done nothing yet.
Body plainStart(const Stats& stats, const GameLog& log);
/// False if the controller fails with these stats before the first frame.
bool canStart(const Stats& stats, const GameLog& log);

/// What a prediction is forgiven.
struct Leeway {
  float tolerance;
  bool anyGround = false;  ///< With no vertical result logged, it may land or be in the air whenever that fits.
  bool anyFacing = false;  ///< A launch may go in any direction, and the difference is then its miss of facing.
  bool ownFacing = false;  ///< While frames match, the facing is carried, though it is logged.
  bool hasty = false;      ///< No time is spent on small misses, which may be noise of a size not yet known.
};

/// A frame that the stats do not explain by themselves.
struct Mismatch {
  std::size_t row;
  Body before;
};

inline constexpr float kAnyFacing = 180;
/// Seconds by which the game's timers may differ from sums of the logged dt.
inline constexpr float kTimerSlack = 1e-3F;
/// Frames within which a knife edge or a ground sensor shows.
inline constexpr std::size_t kSoon = 3;

/// What the filter holds as a frame begins.
struct Belief {
  Body body;
  float facingDoubt = kAnyFacing;  ///< Degrees by which the true facing may lag the velocity, or 0 once it is known.
  std::size_t missed = 0;          ///< Frames in a row.
  bool groundUntold = false;       ///< Of the frame before.
  float error = 0;                 ///< Of this frame, once it is played.
};

/// What a frame needed the benefit of: a speed or a timer within rounding of a limit, or the depth of the floor.
enum class Doubt : std::uint8_t { none, speed, timer, floor };

/// One frame, as near to its row as rounding and the ground allow.
struct Attempt {
  Body before;
  Prediction made;
  float facingDoubt = kAnyFacing;
  Doubt doubt = Doubt::none;
};

/// What all attempts at a log share. The stats and the log must outlive it.
struct Premises {
  const Stats& stats;
  const GameLog& log;
  Leeway leeway;

  /// Where the log allows either, it ends on the ground or not as `grounded` says; or else with the floor unmoved.
  [[nodiscard]] Attempt attempt(const Belief& from, std::size_t row, std::optional<bool> grounded = {},
                                float lateBy = 0) const;
  [[nodiscard]] bool passesOver(const Prediction& made) const {
    return leeway.hasty && made.error < 20 * leeway.tolerance && made.residual.state == 0;
  }
  /// Even on a level floor, a log that begins in the air does not say how far below it is.
  [[nodiscard]] bool floorMayMove(const Body& body) const { return !log.level || leeway.anyGround || !body.hadFloor; }
  /// The character over floors on which it lands in this frame, or just fails to.
  [[nodiscard]] std::vector<Body> landingsOf(Body body, std::size_t row) const;
  /// Whether `other` matches better, or is far nearer.
  [[nodiscard]] bool improvesOn(const Prediction& other, const Prediction& best) const;
  /// As the next frame begins.
  [[nodiscard]] Body after(const Attempt& attempt, std::size_t row) const;
};

/// The filter. A copy goes its own way.
class Predictor {
 public:
  explicit Predictor(const Premises& premises);

  [[nodiscard]] const Premises& premises() const { return premises_; }
  [[nodiscard]] bool done() const { return row_ == premises_.log.rows.size(); }
  /// The row that advance() will predict.
  [[nodiscard]] std::size_t row() const { return row_; }
  /// As that row's frame begins.
  Belief& belief() { return now_; }
  /// Whether the belief is all that it holds, with no bounds on what the ground may have done.
  [[nodiscard]] bool isSettled() const { return bounds_.empty(); }

  /// Of the outcomes that rounding and the ground allow, gives the nearest. Valid until the next call.
  const Prediction& advance();
  [[nodiscard]] const Attempt& last() const { return best_; }
  /// How many frames were played again to improve it.
  [[nodiscard]] std::size_t retried() const { return retried_; }
  /// Goes on from a later row as another play did. `beliefs` are that play's, from row 0 to that row.
  void skipTo(std::span<const Belief> beliefs);

 private:
  struct Bound {
    Body body;
    bool grounded;  ///< Whenever the log allows.
  };

  [[nodiscard]] float tolerance() const { return premises_.leeway.tolerance; }
  [[nodiscard]] bool matched() const { return best_.made.matches(tolerance()); }
  void followBounds();
  /// A knife edge or a ground sensor shows a few frames late, so a miss has those played again.
  void retry();
  /// Plays from `back` frames ago with this body, and keeps the result if it mends this frame and spoils none.
  void retryFrom(std::size_t back, const Body& body, Doubt doubt, float lateBy = 0);
  void retryTimers(std::size_t back);
  void retryLaunch();
  void regainState();

  Premises premises_;
  std::size_t row_ = 1;
  Belief now_;
  std::vector<Belief> past_;  ///< The latest frames; during advance(), the last is the one being predicted.
  std::vector<Bound> bounds_;
  Attempt best_;
  std::size_t retried_ = 0;
};

// A log may begin, or resume after a stretch that is left out, in the middle of a move. What it does not show of the
// character there is chosen to explain the frames that follow.

/// Seconds for which a start is put to the test.
inline constexpr double kStartHorizon = 4;

struct InitialState {
  std::size_t row;
  Body body;  ///< As that row's frame begins.
};

/// The states and memory with which the controller may reach this row: each button is pressed on the ground and in the
/// air, up to a few seconds before. The rest is that of `base`.
/// No two are alike in their state and these slots.
std::vector<Body> leadInsTo(const Body& base, const Stats& stats, const LogRow& next,
                            const std::vector<std::size_t>& slots);

/// In the order of their rows, and only where the plain assumption fails.
std::vector<InitialState> findInitialStates(const Premises& premises);

/// Calls `observe(row, attempt)` for each compared row, until it returns false.
template <class Observer>
void predictLog(const Premises& premises, Observer observe) {
  const std::vector<InitialState> initialStates = findInitialStates(premises);
  auto initial = initialStates.begin();
  for (Predictor predictor(premises); !predictor.done();) {
    const std::size_t row = predictor.row();
    if (initial != initialStates.end() && initial->row == row) predictor.belief().body = (initial++)->body;
    predictor.advance();
    if (premises.log.rows[row].use == RowUse::compared && !observe(row, predictor.last())) return;
  }
}

}  // namespace locosim::calibration
