// Recovers stats and rules from a game's log.
#pragma once

#include <optional>

#include "base/intervals.hpp"
#include "features/calibrate/misses.hpp"
#include "features/calibrate/objective.hpp"
#include "features/calibrate/verify.hpp"
#include "io/preset_file.hpp"
#include "text/table.hpp"

namespace locosim::calibration {

enum class Evidence {
  none,     ///< The log never exercised it.
  bounded,  ///< Any value in a range would do as well.
  tied,     ///< Another value would do as well, if `partner` changed with it.
  pinned,   ///< A number is fixed to within about 1%, and a rule or a switch outright.
};

struct Estimate {
  StatId stat;
  Evidence evidence;
  Range range = {};  ///< Of a bounded number. An end that the log does not show is infinite.
  std::optional<StatId> partner = {};
  /// Where it was changed: too few of the frames on which that tells are explained by it, or too many are not.
  bool unfounded = false;
  bool narrow = false;  ///< Bounded, but closely enough for a game's asset.
};

struct Fit {
  Stats stats;
  std::vector<Estimate> estimates;  ///< One for each free stat.
  Agreement before;
  Agreement after;
  bool guessedGround;  ///< The log has no vertical result, so landings were put wherever they fit.

  bool systematic = false;  ///< More is left unexplained than a few collisions would account for.
  std::optional<MissPattern> pattern = {};
  std::string logFault = {};  ///< See faultOfLog.
  bool dtIsInDoubt = false;   ///< The stats may only make up for its rounding. `logFault` then says so.

  [[nodiscard]] bool isPoor() const { return systematic || after.isGroundless(); }
};

/// What of a fit may be written into a game's asset.
struct Patch {
  std::vector<StatId> stats;     ///< Changed or confirmed, on good grounds.
  std::vector<StatId> withheld;  ///< Changed, but the log does not fix the new value.
  bool refused = false;          ///< The fit is not to be trusted at all.
};

/// If the user `named` the free stats, misses on frames that those do not touch are no reason to refuse.
Patch patchOf(const Fit& fit, const Stats& start, bool named);

/// A stat keeps its value in `start` unless the log shows that to be wrong. With no tolerance given, it is the default,
/// or more if the log is rounded. Throws Error if the controller fails with `start`.
Fit fit(const GameLog& log, const Stats& start, const std::vector<StatId>& free, std::optional<float> tolerance,
        unsigned threads = 1);

// How much a log says about each stat, once the search is over.

/// Gives each stat its starting value back, unless that explains the log worse.
void restoreUnproven(Objective& objective, const Stats& start, const std::vector<StatId>& free);
/// To the fewest digits that explain the log as well: near the middle of the range that does, or near `start` if the
/// range has an open end.
void roundOff(Objective& objective, StatId stat, float start);
/// One for each stat. Those that differ from `start` are held to more.
std::vector<Estimate> estimatesOf(const Objective& objective, const Stats& start, const std::vector<StatId>& free);

// What `locosim verify` prints.

struct VerifyReport {
  const LoadedPreset& preset;
  const GameLog& log;
  std::string logName;
  std::size_t stretchesShown;  ///< In text.
  Agreement agreement;
  RuleAdvice advice = adviseOnRules(preset.stats, log, agreement);
  std::optional<MissPattern> pattern = patternOf(agreement, log);
  std::string logFault = faultOfLog(agreement, log, preset.stats);
};

std::string verifyText(const VerifyReport& report, Paint paint);
std::string verifyJson(const VerifyReport& report);

// What `locosim fit` prints.

std::string fitText(const Fit& fit, const Stats& start, Paint paint);
std::string fitJson(const Fit& fit, const Stats& start);

}  // namespace locosim::calibration
