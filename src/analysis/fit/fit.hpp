// Recovers stats and rules from a game's log.
#pragma once

#include <optional>

#include "analysis/log/verify.hpp"
#include "analysis/range.hpp"

namespace locosim {

enum class Evidence {
  none,     ///< The log never exercised it.
  bounded,  ///< Any value in a range would do as well.
  pinned,   ///< A number is fixed to within about 1%, and a rule or a switch outright.
};

struct Estimate {
  StatId stat;
  Evidence evidence;
  Range range = {};  ///< Of a bounded number. An end that the log does not show is infinite.
};

struct Fit {
  Stats stats;
  std::vector<Estimate> estimates;  ///< One for each free stat.
  Agreement before;
  Agreement after;
  bool guessedGround;  ///< The log has no vertical result, so landings were put wherever they fit.

  /// More frames are left than collisions would account for.
  [[nodiscard]] bool isPoor() const { return after.matched * 5 < after.compared * 4; }
};

/// A stat keeps its value in `start` unless the log shows that to be wrong. With no tolerance given, it is the default,
/// or more if the log is rounded. Throws Error if the log has a raw stick that `start` cannot read.
Fit fit(const GameLog& log, const Stats& start, const std::vector<StatId>& free, std::optional<float> tolerance,
        unsigned threads = 1);

}  // namespace locosim
