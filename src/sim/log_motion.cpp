#include "sim/log_motion.hpp"

#include <algorithm>
#include <cmath>

#include "base/maths.hpp"

namespace locosim {
namespace {

/// Metres by which a physics engine lets a character sink or hover.
constexpr float kContactNoise = 0.004F;

void readLoggedStick(const Input& input, LoggedFrame& frame) {
  const Vec<float> stick{input.moveX, input.moveY};
  const float tilt = length(stick);
  if (tilt < 0.05F) frame.stick = LoggedFrame::Stick::neutral;
  const bool onAxis = std::min(std::abs(stick.x), std::abs(stick.z)) <= kSlack * tilt;
  if (tilt < (input.rawStick ? 0.925F : 0.99F) || !onAxis) return;
  frame.stick = LoggedFrame::Stick::full;
  const SinCos yaw = sinCosDegrees(input.cameraYaw);
  frame.wish = Vec<float>{static_cast<float>(stick.x * yaw.cos + stick.z * yaw.sin),
                          static_cast<float>(stick.z * yaw.cos - stick.x * yaw.sin)} /
               tilt;
}

}  // namespace

LogMotion::LogMotion(FrameStream& frames, bool hasHeight, bool hasGrounded) {
  constexpr double kAfterSpecialMove = 1;
  double time = 0;
  double calmFrom = 0;
  while (const Frame* frame = frames.next()) {
    const Input& input = frame->input;
    const bool special = ((input.held | input.pressed) & ~(button::run | button::jump)) != 0;
    if (special || input.lock > 0)
      calmFrom = std::max(calmFrom, time + input.dt + (special ? kAfterSpecialMove : input.lock));
    LoggedFrame& logged = frames_.emplace_back();
    logged.disturbed = time < calmFrom || input.dt == 0 || input.surface != Surface{} || !input.floor ||
                       (frame->state >= State::crouch && frame->state <= State::stomp);
    logged.time = time += input.dt;
    logged.velocity = {frame->velX, frame->velZ};
    logged.position = {frame->posX, frame->posZ};
    logged.height = frame->posY;
    logged.held = input.held | (input.pressed & button::jump);
    logged.grounded = frame->grounded;
    logged.braking = frame->state == State::brake;
    readLoggedStick(input, logged);
  }
  if (!hasGrounded) inferGround(hasHeight);
  markCollisions();
}

/// The ground is where the height stays the same for a while, which it does not at an apex. With no height, all is
/// ground but the time after a jump.
void LogMotion::inferGround(bool hasHeight) {
  constexpr double kLongestJump = 2;
  constexpr double kLeastStay = 0.08;
  double landed = 0;
  for (LoggedFrame& frame : frames_) {
    if ((frame.held & button::jump) != 0) landed = frame.time + kLongestJump;
    frame.grounded = !hasHeight && frame.time >= landed;
  }
  for (std::size_t first = 0, end = 0; hasHeight && first < size(); first = end) {
    while (end < size() && std::abs(frames_[end].height - frames_[first].height) <= kContactNoise / 2) ++end;
    const bool stays = end - first >= 3 && frames_[end - 1].time - frames_[first].time >= kLeastStay;
    for (std::size_t i = first; i < end; ++i) frames_[i].grounded = stays;
  }
}

/// However an engine sums, a frame's movement is near to what its velocity gives, or the one before.
void LogMotion::markCollisions() {
  for (std::size_t i = 1; i < size(); ++i) {
    LoggedFrame& now = frames_[i];
    const LoggedFrame& before = frames_[i - 1];
    const auto seconds = static_cast<float>(dt(i));
    const Vec<float> moved = now.position - before.position;
    const float slack = (length(now.velocity - before.velocity) + 0.1F * now.speed()) * seconds + kContactNoise;
    const bool slopes =
        now.grounded && before.grounded && std::abs(now.height - before.height) > 0.02F * length(moved) + kContactNoise;
    now.disturbed = now.disturbed || slopes || length(moved - now.velocity * seconds) > slack;
  }
}

std::size_t LogMotion::before(std::size_t i, double seconds) const {
  const double time = frames_[i].time - seconds + kSampleSlack;
  while (i > 0 && frames_[i].time > time) --i;
  return i;
}

bool LogMotion::continues(std::size_t first, std::size_t i) const {
  return i < size() && frames_[i].held == frames_[first].held && frames_[i].sameWay(frames_[first]);
}

std::size_t LogMotion::endOfHold(std::size_t first) const {
  std::size_t end = first + 1;
  while (continues(first, end)) ++end;
  return end;
}

bool LogMotion::isSteady(std::size_t first, std::size_t last, double fraction) const {
  for (std::size_t i = first; i < last; ++i) {
    if (length(frames_[i].velocity - frames_[last].velocity) > fraction * frames_[last].speed()) return false;
  }
  return true;
}

LogMotion::Way LogMotion::wayBefore(std::size_t first) const {
  const LoggedFrame& frame = frames_[first - 1];
  const Vec<float> heading = frame.velocity / frame.speed();
  // An engine's axes may be ours mirrored or swapped.
  for (const Vec<float> wish : {frame.wish, Vec<float>{frame.wish.z, frame.wish.x}}) {
    const Vec<float> aligned{std::copysign(wish.x, heading.x), std::copysign(wish.z, heading.z)};
    if (length(aligned - heading) < 0.005F) return {aligned, true};
  }
  return {heading, false};
}

double LogMotion::travel(std::size_t first, std::size_t last) const {
  return dot(frames_[last].position - frames_[first - 1].position, wayBefore(first).direction);
}

std::optional<LogMotion::Flight> LogMotion::flightFrom(std::size_t pressed) const {
  const LoggedFrame& start = frames_[pressed];
  const float ground = frames_[pressed - 1].height;
  Flight flight{pressed, pressed, pressed, 0};
  std::size_t i = pressed;
  for (; i < size(); ++i) {
    const LoggedFrame& now = frames_[i];
    const bool holds = (now.held & button::jump) != 0;
    const bool hitsWall = i > pressed && !now.grounded && now.speed() < 0.7F * frames_[i - 1].speed() - kRestSpeed;
    if (now.disturbed || hitsWall || now.running() != start.running() || !now.sameWay(start) ||
        (holds && flight.released < i))
      break;
    if (holds) flight.released = i + 1;
    if (now.height > frames_[flight.apex].height) flight.apex = i;
    if (!now.grounded) continue;
    // Some engines leave the ground a frame or two after the press.
    if (i == flight.takeOff && i < pressed + 2) {
      ++flight.takeOff;
      continue;
    }
    // A character may count as grounded just above the ground, and settle after.
    for (std::size_t settled = i; settled < std::min(i + 3, size()); ++settled) {
      if (std::abs(frames_[settled].height - ground) < 5 * kContactNoise) flight.landing = i;
    }
    break;
  }
  flight.height = frames_[flight.apex].height - ground;
  const bool cameDown = flight.apex + 1 < i + (flight.landing ? 1 : 0);
  if (!cameDown || flight.height <= kContactNoise || flight.takeOff == i) return std::nullopt;
  return flight;
}

}  // namespace locosim
