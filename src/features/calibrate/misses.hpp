// What the frames that do not match have in common.
#pragma once

#include <optional>
#include <string>

#include "features/calibrate/verify.hpp"

namespace locosim::calibration {

struct MissPattern {
  std::string condition;    ///< Such as "with the stick on a diagonal".
  std::size_t frames = 0;   ///< That were compared and meet it.
  std::size_t missed = 0;   ///< Of those.
  std::string effect = {};  ///< Such as "is 41% faster than predicted", of the game on the middle one of them.
};

/// The state, stick, button or speed that best tells the frames that miss from those that match, if any does well.
std::optional<MissPattern> patternOf(const Agreement& agreement, const GameLog& log);

/// A sentence on what was recorded wrongly, if the misses have the marks of that; or else empty.
std::string faultOfLog(const Agreement& agreement, const GameLog& log, const Stats& stats);

/// A sentence on dt, if it has so few digits that its rounding exceeds the tolerance, and most of the frames on which
/// that would show miss; or else empty. faultOfLog includes it.
std::string faultOfDt(const Agreement& agreement, const GameLog& log);

/// Whether a few collisions and springs cannot account for the misses, so that the game must have another rule.
bool missesAreSystematic(const Agreement& agreement, const GameLog& log);

/// Whether the misses are such as a log that is rounded to this step gives.
bool roundingExplains(const Agreement& agreement, double rounding);

}  // namespace locosim::calibration
