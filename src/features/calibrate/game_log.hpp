// A game's log in memory, as verify and fit see it.
#pragma once

#include <cstdint>
#include <vector>

#include "base/intervals.hpp"
#include "base/vector.hpp"
#include "io/frames/frame_log.hpp"
#include "locosim/frame.hpp"
#include "model/rules.hpp"

namespace locosim::calibration {

/// In m/s, on each axis of the velocity.
inline constexpr float kDefaultLogTolerance = 0.001F;

enum class RowUse : std::uint8_t {
  compared,
  excluded,    ///< By the user.
  unmodelled,  ///< It begins or ends in a state that the model does not have.
};

/// One frame: its inputs, and the results at its end.
struct LogRow {
  Input input;
  Rotation<float> camera;
  Vec<float> velocity;
  float verticalVelocity = 0;
  float height = 0;
  float facing = 0;
  State state = State::idle;
  bool grounded = true;
  RowUse use = RowUse::compared;
  std::uint64_t line = 0;
  Vec<float> position = {};
  bool groundIsCertain = true;  ///< `grounded` is logged, or the log leaves no doubt of it.

  [[nodiscard]] bool bearsOut(const Body& body) const { return groundIsCertain && body.grounded == grounded; }
};

/// Which results are logged, beside the lateral velocity.
struct LoggedResults {
  bool verticalVelocity = false;
  bool height = false;
  bool facing = false;
  bool state = false;
  bool grounded = false;
  bool x = false;  ///< With the next, of the position.
  bool z = false;
};

/// Row 0 is frame 1, and only sets the start.
struct GameLog {
  std::vector<LogRow> rows;
  LoggedResults has;
  bool rawStick = false;
  std::string_view speedUnit = "m/s";  ///< For reports.
  bool level = false;                  ///< See LoggedGround.

  /// The step to which the velocities may be rounded, such as 0.001; or 0 if they have more than five decimals, or too
  /// few values to tell.
  double rounding = 0;
  float positionRounding = 0;  ///< The same, of the positions.
  double dtRounding = 0;       ///< The same, of dt. It is 0 too for a steady dt that needs few digits, such as 0.02.

  /// Sets `level` and the first two roundings from the rows, and their `grounded` unless that is logged.
  void survey();
  [[nodiscard]] bool isSteady() const;
  /// In m/s, by the vertical velocity or else the height.
  [[nodiscard]] float riseIn(std::size_t row) const {
    return has.verticalVelocity ? rows[row].verticalVelocity
                                : (rows[row].height - rows[row - 1].height) / rows[row].input.dt;
  }
  [[nodiscard]] bool showsHeight() const { return has.verticalVelocity || has.height; }

  /// Whether a stretch of compared rows begins here. What the character was doing before it is not known.
  [[nodiscard]] bool resumesAt(std::size_t row) const {
    return rows[row].use == RowUse::compared && (row == 1 || rows[row - 1].use != RowUse::compared);
  }
};

// A frame log, read into memory for verify and fit.

/// A stretch of a log to leave out, both ends included.
struct Exclusion {
  Range range;
  bool inSeconds = false;  ///< Since the log began, at the end of a frame; or else frames, from 1.
};

/// FRAME or FROM:TO, with either end open, and in seconds if a number ends in s. Throws Error.
Exclusion parseExclusion(std::string_view text);

/// Throws Error if the log lacks inputs or velocities, the stats cannot read its raw stick, or no frame is left to
/// compare.
GameLog readGameLog(const FrameLog& file, const Stats& stats, const std::vector<Exclusion>& exclusions,
                    const Notes& notes);

}  // namespace locosim::calibration
