#include "io/frames/log_survey.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/format.hpp"
#include "base/numbers.hpp"

namespace locosim {
namespace {

/// In m or m/s: a 3D engine's, on a body that is at rest or held to a plane.
constexpr float kLoggedNoise = 1e-3F;

bool differBy(double share, double a, double b) { return std::abs(a - b) > share * std::max(a, b); }

}  // namespace

LogSurvey::LogSurvey(const FrameRows& rows)
    : hasX_(rows.has("vel_x") || rows.has("pos_x")),
      hasZ_(rows.has("vel_z") || rows.has("pos_z")),
      hasPosition_((hasX_ || hasZ_) && rows.has("pos_x") == hasX_ && rows.has("pos_z") == hasZ_),
      hasVelocity_((hasX_ || hasZ_) && rows.has("vel_x") == hasX_ && rows.has("vel_z") == hasZ_),
      hasSpeed_(rows.has("speed")),
      hasBothTimes_(rows.has("time") && rows.has("dt")) {}

void LogSurvey::take(const Frame& frame, double time) {
  if (frame.number == 1) {
    start_ = position_ = {frame.posX, frame.posZ};
    firstDt_ = frame.input.dt;
  } else {
    takeMotion(frame);
    takeTime(frame.input.dt, time - time_);
  }
  time_ = time;
  const bool lifts = std::exchange(height_, frame.posY) != frame.posY || frame.velY != 0;
  jumps_ = jumps_ || (frame.input.held & button::jump) != 0;
  pushesForward_ += frame.input.moveY != 0 ? 1 : 0;
  pushesThatLift_ += frame.input.moveY != 0 && lifts && frame.grounded ? 1 : 0;
  alongX_ = alongX_ || std::max(std::abs(frame.velX), std::abs(frame.posX - start_.x)) > kLoggedNoise;
  alongZ_ = alongZ_ || std::max(std::abs(frame.velZ), std::abs(frame.posZ - start_.z)) > kLoggedNoise;
}

void LogSurvey::takeMotion(const Frame& frame) {
  constexpr double kStretchSeconds = 0.25;
  constexpr double kWideApart = 0.3;
  constexpr double kLeastPath = 0.01;  // metres
  constexpr float kRounded = 0.15F;    // m/s, between columns with one decimal
  const float dt = frame.input.dt;
  const Vec<float> position{frame.posX, frame.posZ};
  const float step = length(position - std::exchange(position_, position));
  const float speed = length(Vec<float>{frame.velX, frame.velZ});
  ticks_.take(step, dt);
  speedLeavesVelocity_ = speedLeavesVelocity_ || std::abs(frame.speed - speed) > kRounded + speed / 100;
  const auto add = [](Paths& to, const Paths& more) {
    to = {to.byPosition + more.byPosition, to.byVelocity + more.byVelocity, to.bySpeed + more.bySpeed};
  };
  const Paths paths{step, speed * dt, std::abs(frame.speed) * dt};
  add(whole_, paths);
  add(stretch_, paths);
  stretchSeconds_ += dt;
  if (stretchSeconds_ < kStretchSeconds) return;
  // A stretch in which only one of them moves is a wall, a lift or a teleport.
  if (std::min(stretch_.byPosition, stretch_.byVelocity) > kLeastPath / 100 &&
      std::max(stretch_.byPosition, stretch_.byVelocity) > kLeastPath) {
    ++movingStretches_;
    if (differBy(kWideApart, stretch_.byPosition, stretch_.byVelocity)) {
      ++apartStretches_;
      add(apart_, stretch_);
    }
  }
  stretch_ = {};
  stretchSeconds_ = 0;
}

void LogSurvey::takeTime(float dt, double gap) {
  constexpr double kPause = 0.25;  // seconds beyond dt: the game was paused, or was loading
  const bool isPause = gap - dt > kPause;
  ++(isPause ? pauses_ : frames_);
  (isPause ? pausedSeconds_ : seconds_) += dt;
  (isPause ? pausedGaps_ : gaps_) += gap;
  dtIsSteady_ = dtIsSteady_ && dt == firstDt_;
}

void LogSurvey::judgeMotion(LogFindings& found) const {
  constexpr double kOtherSpeed = 0.03;
  found.tick = ticks_.tick();
  found.velocityIsIdle = hasVelocity_ && hasPosition_ && whole_.byVelocity == 0 && whole_.byPosition > kLoggedNoise;
  if (hasSpeed_ && hasVelocity_ && !found.velocityIsIdle) {
    found.speedIsOther = speedLeavesVelocity_;
  } else if (hasSpeed_ && hasPosition_) {
    found.speedIsOther = differBy(kOtherSpeed, whole_.bySpeed, whole_.byPosition);
  }
  if (found.speedIsOther && !found.velocityIsIdle)
    found.remark = fmt::format("speed disagrees with the {}, and is ignored", hasVelocity_ ? "velocity" : "positions");
  if (!hasVelocity_ || !hasPosition_ || apartStretches_ < 2 || 2 * apartStretches_ <= movingStretches_) return;
  found.remark = fmt::format("the velocity is {} times what the change of position gives",
                             roundedText(apart_.byVelocity / apart_.byPosition, 2));
  found.contradiction =
      "either of them may be the wrong one; mend its unit, as in --map vel_x=VelX/100, or leave it out, as in --map "
      "vel_x= --map vel_z=";
}

void LogSurvey::judgeTime(LogFindings& found) const {
  constexpr double kDrift = 0.03;  // of a wall clock from the game's
  constexpr double kHalfMillisecond = 0.0005;
  const bool pausesAreRare = pauses_ <= frames_;
  const double seconds = seconds_ + (pausesAreRare ? 0 : pausedSeconds_);
  const double gaps = gaps_ + (pausesAreRare ? 0 : pausedGaps_);
  // A time that stands still says nothing, and one in milliseconds agrees.
  if (!hasBothTimes_ || gaps == 0 || !differBy(kDrift, gaps, 1000 * seconds)) return;
  const double usualDt = seconds / static_cast<double>(frames_ + (pausesAreRare ? 0 : pauses_));
  const double usualGap = usualDt * gaps / seconds;
  // The first and the last time may each be a frame out, where a game catches up with its clock.
  const double ends = std::max(2 * usualDt, 4 * kHalfMillisecond);
  if (std::abs(gaps - seconds) <= ends) return;
  const bool isRounded = dtIsSteady_ && std::abs(usualDt * 1000 - std::round(usualDt * 1000)) < 1e-3;
  if (isRounded && std::abs(usualGap - usualDt) <= kHalfMillisecond) {
    found.steadyDt = static_cast<float>(1 / std::max(1.0, std::round(1 / usualGap)));
  } else if (differBy(kDrift, gaps, seconds)) {
    found.contradiction = fmt::format(
        "time moves on by {} s in a row whose dt is {} s; if rows are missing or dt is rounded, add --map dt= to go by "
        "the time, and if dt is right, add --map time=",
        roundedText(usualGap), roundedText(usualDt));
  }
}

LogFindings LogSurvey::findings() const {
  LogFindings found;
  found.isSideOn = hasZ_ ? alongX_ && !alongZ_ : hasX_;
  judgeMotion(found);
  judgeTime(found);
  constexpr std::uint64_t kFewestPushes = 10;
  if (hasX_ && !hasZ_ && !jumps_ && pushesThatLift_ >= kFewestPushes && 4 * pushesThatLift_ > 3 * pushesForward_) {
    found.isSideOn = false;
    found.contradiction =
        "move_y moves it along y, as in a game seen from above, but y is the height here; add --map vel_z=vel_y or "
        "--map pos_z=pos_y, or for a side-on game --map move_y=";
  }
  return found;
}

}  // namespace locosim
