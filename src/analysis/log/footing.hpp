// A log may begin, or resume after a stretch that is left out, in the middle of a move. What it does not show of the
// character there is chosen to explain the frames that follow.
#pragma once

#include "analysis/log/follower.hpp"

namespace locosim {

struct Footing {
  std::size_t row;
  Character<float> body;  ///< As that row's frame begins.
};

/// In the order of their rows, and only where the plain assumption fails.
std::vector<Footing> findFootings(const Stats& stats, const GameLog& log, Leeway leeway);

/// Calls `observe(row, prediction, follower)` for each compared row, until it returns false.
template <class Observer>
void followLog(const Stats& stats, const GameLog& log, Leeway leeway, const std::vector<Footing>& footings,
               Observer observe) {
  auto footing = footings.begin();
  for (Follower follower(stats, log, leeway); !follower.done();) {
    const std::size_t row = follower.row();
    if (footing != footings.end() && footing->row == row) follower.body() = (footing++)->body;
    const Prediction& prediction = follower.advance();
    if (log.rows[row].use == RowUse::compared && !observe(row, prediction, follower)) return;
  }
}

}  // namespace locosim
