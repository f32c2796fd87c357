// Holds a preset against a game's log.
#pragma once

#include "features/calibrate/prediction.hpp"
#include "sim/play/frame_choice.hpp"

namespace locosim::calibration {

/// What was predicted for a row that was compared.
struct ComparedRow {
  std::size_t row;
  bool matches;
  float error;
  float travel;  ///< See Residual.
  Vec<float> velocity;
  float verticalVelocity;
  State stateBefore, state;
  bool groundedBefore, grounded;
};

/// Consecutive rows that do not match.
struct Stretch {
  std::size_t firstRow;
  std::size_t lastRow;
  ComparedRow worst;
};

/// Frames add up as: the first, which only sets the start, `compared`, `excluded`, `unmodelled` and `groundUntold`.
struct Agreement {
  float tolerance = 0;
  std::string_view speedUnit;
  std::size_t compared = 0;
  std::size_t matched = 0;
  std::size_t excluded = 0;
  std::size_t unmodelled = 0;
  std::size_t groundUntold = 0;    ///< Frames that match only on a ground that the log does not show.
  std::size_t knifeEdges = 0;      ///< Frames that match on the other side of a limit within rounding.
  std::size_t timerEdges = 0;      ///< Those of them at which a timer ends a frame sooner or later.
  std::size_t excused = 0;         ///< See Residual.
  std::size_t turnedLaunches = 0;  ///< Those of them with a launch.
  std::size_t facingMisses = 0;    ///< Frames that match, but end with another facing than the logged one.
  float worstError = 0;
  std::size_t moving = 0;         ///< Of those compared, the frames that begin or end with movement.
  std::size_t movingLeftOut = 0;  ///< The same, of the rest.
  std::vector<Stretch> stretches;
  std::vector<ComparedRow> outcomes;
  bool ownFacing = false;  ///< The logged facing was not taken as given, since the stats turn otherwise.
  /// All frames match, but this value of one stat explains them with fewer excuses.
  std::optional<std::pair<StatId, float>> rival;
  bool rivalIsOnlyPossible = false;  ///< It is no likelier than the preset, so it is a warning.

  [[nodiscard]] std::size_t frames() const { return compared + excluded + unmodelled + groundUntold; }
  [[nodiscard]] double rmsError(bool ofMatches = false) const;
  [[nodiscard]] bool isGroundless() const { return moving == 0; }
  [[nodiscard]] bool passes() const { return stretches.empty() && !isGroundless() && (!rival || rivalIsOnlyPossible); }
};

/// Throws Error if the controller fails on a frame.
Agreement agreementOf(const Stats& stats, const GameLog& log, Leeway leeway);
/// What `verify` says: the agreement, with nothing taken on trust that could hide a wrong stat.
Agreement verdictOf(const Stats& stats, const GameLog& log, float tolerance);
/// As verdictOf predicts it. Throws Error if the log has no such frame, or it is not compared.
FrameToExplain loggedFrame(const Stats& stats, const GameLog& log, float tolerance, const FrameChoice& choice);

struct RuleAdvice {
  Stats better;  ///< With the rules and switches that match most frames; unchanged if no others do better.
  std::size_t matched = 0;
  std::vector<StatId> untested;  ///< Where all frames match: rules with another value under which they do too.
  /// Where all frames match: the timers that keep ending on another frame than the game's, with a value that does not.
  std::vector<std::pair<StatId, float>> timers = {};
};

RuleAdvice adviseOnRules(const Stats& stats, const GameLog& log, const Agreement& agreement);

/// The stats whose value is one of some words.
std::vector<StatId> choicesOf(const Stats& stats);

}  // namespace locosim::calibration
