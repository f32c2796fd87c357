// Holds a preset against a game's log.
#pragma once

#include "features/calibrate/prediction.hpp"

namespace locosim::calibration {

/// Consecutive rows that do not match, with what was predicted for the worst of them.
struct Stretch {
  std::size_t firstRow;
  std::size_t lastRow;
  std::size_t worstRow = 0;
  float error = -1;
  Vec<float> velocity = {};
  float verticalVelocity = 0;
  State stateBefore = State::idle;
  State state = State::idle;
};

/// Frames add up as: the first, which only sets the start, `compared`, `excluded` and `unmodelled`.
struct Agreement {
  float tolerance = 0;
  std::size_t compared = 0;
  std::size_t matched = 0;
  std::size_t excluded = 0;
  std::size_t unmodelled = 0;
  std::size_t knifeEdges = 0;  ///< Frames that match on the other side of a limit within rounding.
  float worstError = 0;
  double rmsError = 0;
  double rmsErrorOfMatches = 0;
  std::vector<Stretch> stretches;
};

/// Throws Error if the log has a raw stick that the stats cannot read.
Agreement agreementOf(const Stats& stats, const GameLog& log, Leeway leeway);

struct RuleAdvice {
  Stats better;  ///< With the rules and switches that match most frames; unchanged if no others do better.
  std::size_t matched = 0;
  std::vector<StatId> untested;  ///< Where all frames match: rules with another value under which they do too.
};

RuleAdvice adviseOnRules(const Stats& stats, const GameLog& log, const Agreement& agreement);

/// The stats whose value is one of some words.
std::vector<StatId> choicesOf(const Stats& stats);

}  // namespace locosim::calibration
