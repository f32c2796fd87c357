// A frame log, read into memory for verify and fit.
#pragma once

#include "analysis/log/game_log.hpp"
#include "analysis/range.hpp"
#include "io/frame_log.hpp"

namespace locosim {

/// A stretch of a log to leave out, both ends included.
struct Exclusion {
  Range range;
  bool inSeconds = false;  ///< Since the log began, at the end of a frame; or else frames, from 1.
};

/// FRAME or FROM:TO, with either end open, and in seconds if a number ends in s. Throws Error.
Exclusion parseExclusion(std::string_view text);

/// Throws Error if the log lacks inputs or velocities, or no frame is left to compare.
GameLog readGameLog(const FrameLog& file, const std::vector<Exclusion>& exclusions, const Notes& notes);

}  // namespace locosim
