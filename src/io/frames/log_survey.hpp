// What a log shows as a whole: which ways its character goes, and whether its columns tell one story. Each row may be
// sound, and yet time may disagree with dt, or the velocity or the speed with the positions.
#pragma once

#include <string>

#include "io/frames/frame_rows.hpp"
#include "sim/play/pace.hpp"

namespace locosim {

struct LogFindings {
  bool isSideOn = false;
  bool velocityIsIdle = false;  ///< It is 0 throughout while the position moves, as in a game that sets that itself.
  bool speedIsOther = false;    ///< The column is not the speed over the ground, which the others give.
  double tick = 0;              ///< As TickFinder gives it.
  float steadyDt = 0;           ///< If dt was rounded to milliseconds, what the time column shows it to be.
  std::string remark;           ///< For any reader.
  std::string contradiction;    ///< With its fix: why no metric can be taken.
};

class LogSurvey {
 public:
  explicit LogSurvey(const FrameRows& rows);

  /// `time` is the row's own, if it has one.
  void take(const Frame& frame, double time);
  [[nodiscard]] LogFindings findings() const;

 private:
  /// Metres along the ground, by each account of the motion.
  struct Paths {
    double byPosition = 0;
    double byVelocity = 0;
    double bySpeed = 0;
  };

  void takeMotion(const Frame& frame);
  void takeTime(float dt, double gap);
  void judgeMotion(LogFindings& found) const;
  void judgeTime(LogFindings& found) const;

  bool hasX_, hasZ_, hasPosition_, hasVelocity_, hasSpeed_, hasBothTimes_;
  Vec<float> start_;
  Vec<float> position_;
  double time_ = 0;
  bool alongX_ = false;
  bool alongZ_ = false;
  TickFinder ticks_;

  // Signs of a game seen from above, whose y is our z.
  float height_ = 0;
  bool jumps_ = false;
  std::uint64_t pushesForward_ = 0;
  std::uint64_t pushesThatLift_ = 0;

  // Paths are compared in stretches, which are longer than a game's tick.
  double stretchSeconds_ = 0;
  Paths stretch_;
  Paths whole_;
  Paths apart_;  ///< Of the stretches in which velocity and position differ widely.
  std::uint64_t movingStretches_ = 0;
  std::uint64_t apartStretches_ = 0;
  bool speedLeavesVelocity_ = false;

  // Of the frames that follow no pause.
  std::uint64_t frames_ = 0;
  std::uint64_t pauses_ = 0;
  double seconds_ = 0;
  double gaps_ = 0;
  double pausedSeconds_ = 0;
  double pausedGaps_ = 0;
  float firstDt_ = 0;
  bool dtIsSteady_ = true;
};

}  // namespace locosim
