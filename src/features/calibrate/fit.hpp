// Recovers stats and rules from a game's log.
#pragma once

#include <optional>

#include "base/intervals.hpp"
#include "features/calibrate/objective.hpp"
#include "features/calibrate/verify.hpp"
#include "io/json/writer.hpp"
#include "text/table.hpp"

namespace locosim::calibration {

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

// How much a log says about each stat, once the search is over.

/// Gives each stat its starting value back, unless that explains the log worse.
void restoreUnproven(Objective& objective, const Stats& start, const std::vector<StatId>& free);
/// To the fewest digits that explain the log as well: near the middle of the range that does, or near `start` if the
/// range has an open end.
void roundOff(Objective& objective, StatId stat, float start);
Estimate estimateOf(const Objective& objective, StatId stat);

// What `locosim verify` and `locosim fit` print.

// What `locosim verify` prints.

struct VerifyReport {
  std::string presetName;
  const Stats& stats;
  const GameLog& log;
  const Agreement& agreement;
  RuleAdvice advice;
};

std::string verifyText(const VerifyReport& report, std::size_t stretchesShown, Paint paint);
std::string verifyJson(const VerifyReport& report);

/// Such as "2990 of 2999 frames (99.7%)". It says 100% only for all.
std::string matchWords(std::size_t matched, std::size_t compared);
/// Such as "0.0123 m/s".
std::string errorWords(double error);
/// A line on the frames that were not compared, or nothing.
std::string leftOutWords(const Agreement& agreement);
/// Adds the counts and the errors to the object that is open.
void writeAgreement(JsonWriter& json, const Agreement& agreement);

// What `locosim fit` prints.

std::string fitText(const Fit& fit, const Stats& start, Paint paint);
std::string fitJson(const Fit& fit, const Stats& start);

}  // namespace locosim::calibration
