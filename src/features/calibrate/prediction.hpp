// One frame of a controller, held against one row of a log.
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
  float state = 0;   ///< 1 if it is wrong.
  bool excused =
      false;  ///< It matches only with a floor that the log does not state, or with a launch turned a little.
};

inline constexpr std::array kResidualParts{&Residual::along, &Residual::across, &Residual::vertical, &Residual::facing,
                                           &Residual::state};
inline constexpr float kFacingMissPerDegree = 0.017453292F;

struct Prediction {
  Body body;
  Residual residual;
  State stateBefore = State::idle;
  bool steered = false;
  float error = 0;                                  ///< The largest difference on any axis of the velocity.
  std::shared_ptr<const std::string> failure = {};  ///< Why the controller could not play the frame, which then misses.
  bool floor = true;                                ///< With the next, the inputs as they were supposed to be.
  float clock = 0;

  [[nodiscard]] bool matches(float tolerance) const { return error <= tolerance && residual.state == 0; }
};

// The floor is kept at height 0, and the character is moved instead, so a script that takes it to be there works too.
// Body::hadFloor says whether there is one under the character at all, since a game's log does not.

/// `lateBy` is added to the clock.
Prediction predict(const Stats& stats, const Body& before, const GameLog& log, std::size_t row, float lateBy = 0);

/// Puts the character where the row says that it was, as far as that is logged. `before` began the row's frame.
void moveToRow(Body& body, const Body& before, const Stats& stats, const GameLog& log, std::size_t row,
               float tolerance);
/// On the floor, with all that a landing brings.
void land(Body& body, const Stats& stats);
/// In the air, with no floor below.
void lift(Body& body);
/// Without what entering it would do, and only if the controller has it.
void putIn(Body& body, State state, const Description& controller);
/// The character as the first row shows it, with the memory of one that has done nothing yet.
Body plainStart(const Stats& stats, const GameLog& log);
/// False if the controller fails with these stats before the first frame.
bool canStart(const Stats& stats, const GameLog& log);

/// How a row fared under other stats.
struct Precedent {
  float error = 0;
  bool guessed = false;  ///< A guess improved it.
};

/// What a prediction is forgiven.
struct Leeway {
  float tolerance;
  bool anyGround = false;  ///< With no vertical result logged, it may land or be in the air whenever that fits.
  bool anyFacing = false;  ///< A launch may go in any direction, and the difference is then its miss of facing.
  bool ownFacing = false;  ///< While frames match, the facing is carried, though it is logged.
  bool hasty = false;      ///< No time is spent on small misses, which may be noise of a size not yet known.
  /// By row. No time is then spent on the very same error again, nor on the rarer guesses where none helped.
  std::span<const Precedent> precedents = {};
};

/// A frame that the stats do not explain by themselves.
struct Mismatch {
  std::size_t row;
  Body before;
};

/// Something that the log cannot show, supposed of the moment at which a frame begins.
struct Guess {
  enum class Kind : std::uint8_t {
    none,
    noFloor,
    floorBelow,  ///< By `amount` metres.
    gapCrossed,  ///< It has left the floor and landed again unseen, as in a dash, and so has its moves back.
    timers,      ///< Those that the description names have run for `amount` seconds more.
    memory,      ///< Each of `slots` holds `amount` more.
    clock,       ///< It is `amount` seconds later.
    speed,       ///< It is `amount` m/s higher.
  };
  Kind kind = Kind::none;
  float amount = 0;
  std::uint64_t slots = 0;  ///< A bit for each.
  static_assert(kMostMemory <= 64);

  [[nodiscard]] bool isOfTime() const { return kind == Kind::timers || kind == Kind::memory || kind == Kind::clock; }
  [[nodiscard]] bool isOfFloor() const {
    return kind == Kind::noFloor || kind == Kind::floorBelow || kind == Kind::gapCrossed;
  }
};

inline constexpr float kAnyFacing = 180;

/// One frame, as near to its row as rounding and the logged ground allow.
struct Attempt {
  Body before;  ///< With what was guessed.
  Prediction made;
  bool tookOtherSide = false;      ///< Of a limit that was within rounding.
  float facingDoubt = kAnyFacing;  ///< Degrees by which the true facing may lag the velocity, or 0 once it is known.
  bool lifted = false;             ///< Off a floor on which it would rest.
};

/// What all attempts at a log share. The stats and the log must outlive it.
struct Premises {
  const Stats* stats;
  const GameLog* log;
  Leeway leeway;

  /// `thorough` tries the rarer knife edges too, which are not worth the time amid other misses.
  [[nodiscard]] Attempt attempt(const Body& before, const Guess& guess, std::size_t row, float facingDoubt,
                                bool thorough) const;
  [[nodiscard]] bool passesOver(const Prediction& made) const {
    return leeway.hasty && made.error < 20 * leeway.tolerance && made.residual.state == 0;
  }
  /// As the next frame begins.
  [[nodiscard]] Body after(const Attempt& attempt, std::size_t row) const;
};

/// Whether `other` matches better, or is far nearer.
bool improvesOn(const Prediction& other, const Prediction& best, float tolerance);
/// Heights above the floor from which a character that begins this frame in the air lands in it, or just fails to.
std::vector<float> landingHeights(const Premises& premises, Body body, std::size_t row);

/// Predicts each row of a log from the row above, so that errors do not pile up. What is not logged, such as timers, is
/// carried from frame to frame. A copy goes its own way.
class Predictor {
 public:
  struct Past {
    Body before;  ///< Without the guess.
    Guess guess;
    float error;
    float facingDoubt;
  };
  /// Of the latest frames.
  struct Streak {
    std::size_t matched = 0;
    std::size_t missed = 0;
    bool excused = false;  ///< By the floor, which counts once however many frames in a row it has to be moved.
  };

  Predictor(const Stats& stats, const GameLog& log, Leeway leeway);

  [[nodiscard]] bool done() const { return row_ == premises_.log->rows.size(); }
  /// The row that advance() will predict.
  [[nodiscard]] std::size_t row() const { return row_; }
  /// As that row's frame begins.
  Body& body() { return body_; }

  /// Where rounding, or what the log leaves out, allows more than one outcome, gives the nearest. Valid until the next
  /// call.
  const Prediction& advance();
  /// As the frame last predicted began.
  [[nodiscard]] const Body& earlier() const { return best_.before; }
  /// Whether the last prediction took the other side of a limit that was within rounding.
  [[nodiscard]] bool tookOtherSide() const { return best_.tookOtherSide; }
  /// How often so far the floor had to be put somewhere else than the log or a flat level has it.
  [[nodiscard]] std::size_t floorGuesses() const { return floorGuesses_; }
  /// Those of them that showed only later, or put off the end of a move, and so could make up for a wrong timer.
  [[nodiscard]] std::size_t unseenLandings() const { return unseenLandings_; }
  /// Whether a guess improved the last prediction.
  [[nodiscard]] bool guessed() const { return revisedFrames_ > 0; }
  [[nodiscard]] Streak streak() const { return streak_; }
  [[nodiscard]] float facingDoubt() const { return best_.facingDoubt; }
  /// The frame last predicted, after any before it that a guess has just changed.
  [[nodiscard]] std::span<const Past> revised() const {
    return std::span(past_).last(std::max<std::size_t>(revisedFrames_, 1));
  }
  /// Goes on from a later row as another play did. `pasts` are that play's, from row 0 to that row.
  void skipTo(std::span<const Past> pasts, Streak streak);

 private:
  [[nodiscard]] bool matched() const { return best_.made.matches(premises_.leeway.tolerance); }
  /// Replays from `back` frames ago with this guess, and keeps that if it mends this frame and spoils none.
  /// If `frames` is not 0, the floor goes or comes back after that many.
  void suppose(std::size_t back, const Guess& guess, std::size_t frames = 0);
  /// Counts a frame that matches only since the character does not rest on the floor.
  void excuseLift();
  void reviseTimers(std::size_t back);
  void reviseLaunch();
  void reviseFloor(std::size_t back);
  void reviseCounters();
  void reviseTwoLandings();
  void revise();
  void regainState();

  Premises premises_;
  std::size_t row_ = 1;
  Body body_;
  Attempt best_;
  std::vector<Past> past_;  ///< The latest frames; during advance(), the last is the one being predicted.
  std::vector<Past> replayed_;
  std::size_t revisedFrames_ = 0;
  bool movedFloor_ = false;  ///< For the frame being predicted.
  Streak streak_;
  std::size_t floorGuesses_ = 0;
  std::size_t unseenLandings_ = 0;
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
