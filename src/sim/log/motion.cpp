// Prepares a log for feel.cpp, whose manoeuvres are defined on level ground and with even frames. A log has neither.
// So a frame is marked as disturbed wherever something but the stick, run and jump may have moved the character. And a
// time over uneven frames is resampled: the moment at which the motion ended is interpolated, and then rounded up to
// whole frames at the log's usual rate, as a simulation would count it.
#include "sim/log/motion.hpp"

#include <algorithm>
#include <cmath>

#include "base/maths.hpp"
#include "sim/log/ground.hpp"
#include "sim/measure/metrics.hpp"

namespace locosim {
namespace {

/// A frame that is this many times as long as usual: more than jitter, and less than one that was dropped.
constexpr double kHitch = 1.7;
/// Seconds: that of a game at 25 Hz.
constexpr double kLongestLoggedTick = 0.04;
/// Metres between heights that are one level: lower than any step.
constexpr float kSameLevel = 5 * kContactNoise;

void readLoggedStick(const Input& input, bool isSideOn, MotionFrame& frame) {
  constexpr float kNeutralTilt = 0.05F;                    // within any game's dead zone
  const float fullTilt = input.rawStick ? 0.925F : 0.99F;  // Unity reads a raw stick as full from 0.925
  const Vec<float> stick{input.moveX, isSideOn ? 0 : input.moveY};
  const float tilt = length(stick);
  if (tilt < kNeutralTilt) frame.stick = MotionFrame::Stick::neutral;
  const bool onAxis = std::min(std::abs(stick.x), std::abs(stick.z)) <= kSameWaySine * tilt;
  if (tilt < fullTilt || !onAxis) return;
  frame.stick = MotionFrame::Stick::full;
  const SinCos yaw = sinCosDegrees(input.cameraYaw);
  frame.wish = Vec<float>{static_cast<float>(stick.x * yaw.cos + stick.z * yaw.sin),
                          static_cast<float>(stick.z * yaw.cos - stick.x * yaw.sin)} /
               tilt;
}

}  // namespace

LogMotion::LogMotion(FrameStream& frames, bool hasHeight, bool hasGrounded, bool isSideOn) {
  constexpr double kAfterSpecialMove = 1;  // seconds for which a dash or the like may still act
  double time = 0;
  double calmFrom = 0;
  while (const Frame* frame = frames.next()) {
    const Input& input = frame->input;
    const bool special = ((input.held | input.pressed) & ~(button::run | button::jump)) != 0;
    if (special || input.lock > 0)
      calmFrom = std::max(calmFrom, time + input.dt + (special ? kAfterSpecialMove : input.lock));
    MotionFrame& logged = frames_.emplace_back();
    logged.special =
        time < calmFrom || input.dt == 0 || (frame->state >= State::crouch && frame->state <= State::stomp);
    logged.hasFloor = input.floor;
    logged.disturbed = logged.special || input.surface != Surface{} || !input.floor;
    logged.time = time += input.dt;
    logged.velocity = {frame->velX, frame->velZ};
    logged.position = {frame->posX, frame->posZ};
    logged.height = frame->posY;
    logged.held = input.held | (input.pressed & button::jump);
    logged.grounded = frame->grounded;
    logged.braking = frame->state == State::brake;
    readLoggedStick(input, isSideOn, logged);
  }
  findRate();
  if (!hasGrounded) inferGround(hasHeight);
  findTicks();
  markCollisions();
}

void LogMotion::findRate() {
  constexpr double kChance = 1.5;  // frames a second by which jitter alone moves a mean from the rate of presets
  double seconds = 0;
  double count = 0;
  for (std::size_t i = 1; i < size(); ++i) {
    if (dt(i) == 0 || dt(i) > kHitch * frames_.back().time / static_cast<double>(size())) continue;
    seconds += dt(i);
    ++count;
  }
  if (count > 0 && std::abs(count / seconds - kDefaultFps) > kChance) fps_ = std::max(1.0, std::round(count / seconds));
}

void LogMotion::inferGround(bool hasHeight) {
  std::vector<VerticalSample> samples;
  for (const MotionFrame& frame : frames_)
    samples.push_back({frame.time, frame.height, (frame.held & button::jump) != 0});
  const LoggedGround ground = groundOf(samples, hasHeight ? GroundClue::height : GroundClue::none);
  for (std::size_t i = 0; i < size(); ++i) frames_[i].grounded = ground.frames[i].grounded;
}

/// A wall only takes from a frame's movement. A tick of the game's own adds to it as well, and often.
void LogMotion::findTicks() {
  constexpr float kMore = 1.02F;
  constexpr std::size_t kOneIn = 20;
  std::size_t moving = 0;
  std::size_t ahead = 0;
  for (std::size_t i = 1; i < size(); ++i) {
    const float speed = std::max(frames_[i].speed(), frames_[i - 1].speed());
    if (speed <= kRestSpeed || dt(i) == 0) continue;
    ++moving;
    ahead += length(frames_[i].position - frames_[i - 1].position) > kMore * speed * dt(i) + kContactNoise / 2 ? 1 : 0;
  }
  hasOwnTick_ = ahead > kOneIn && ahead * kOneIn > moving;
}

std::size_t LogMotion::lagFrames() const {
  return kLagFrames + (hasOwnTick_ ? static_cast<std::size_t>(std::ceil(kLongestLoggedTick * fps_)) : 0);
}

/// However an engine sums, a frame's movement is near to what its velocity gives, or the one before. With a tick of
/// its own, that holds only over several frames, and to within one tick.
bool LogMotion::strays(std::size_t i) const {
  constexpr float kStrayShare = 0.1F;  // of the speed, since a log's dt may not be quite the engine's
  const std::size_t from = hasOwnTick_ ? before(i, 3 * kLongestLoggedTick) : i - 1;
  Vec<float> gap = frames_[i].position - frames_[from].position;
  float slack = kContactNoise;
  float fastest = frames_[from].speed();
  for (std::size_t k = from + 1; k <= i; ++k) {
    const MotionFrame& frame = frames_[k];
    const auto seconds = static_cast<float>(dt(k));
    gap = gap - frame.velocity * seconds;
    slack += (length(frame.velocity - frames_[k - 1].velocity) + kStrayShare * frame.speed()) * seconds;
    fastest = std::max(fastest, frame.speed());
  }
  return length(gap) > slack + (hasOwnTick_ ? fastest * kLongestLoggedTick : 0);
}

void LogMotion::markCollisions() {
  constexpr float kLevelGrade = 0.02F;  // about one degree, which changes no metric
  for (std::size_t i = 1; i < size(); ++i) {
    MotionFrame& now = frames_[i];
    const MotionFrame& before = frames_[i - 1];
    // A ground sensor may go on feeling the floor as a jump leaves it.
    if ((now.held & button::jump) != 0 && now.height > before.height + kContactNoise) now.grounded = false;
    feelsGroundLate_ =
        feelsGroundLate_ || (now.grounded && !before.grounded && !before.disturbed && now.height == before.height);
    const bool slopes =
        now.grounded && before.grounded &&
        std::abs(now.height - before.height) > kLevelGrade * length(now.position - before.position) + kContactNoise;
    now.disturbed = now.disturbed || slopes || strays(i);
  }
}

std::size_t LogMotion::before(std::size_t i, double seconds) const {
  const double time = frames_[i].time - seconds + kSampleSlack;
  while (i > 0 && frames_[i].time > time) --i;
  return i;
}

double LogMotion::seconds(std::size_t first, std::size_t last) const {
  return std::nearbyint((frames_[last].time - frames_[first - 1].time) * 1e6) / 1e6;
}

double LogMotion::wholeFrames(double seconds) const { return secondsOfFrames(std::round(seconds * fps_), fps_); }

/// The seconds of frame `i` that the motion needed. Its own gain is cut short, so the pace is that of the one before.
double LogMotion::neededOf(std::size_t i, const Shortfall& shortfall) const {
  constexpr double kSnap = 1.5;  // times that pace: it snapped to its end at a threshold, so take half a frame
  const double pace = (shortfall(i - 2) - shortfall(i - 1)) / dt(i - 1);
  const double gain = shortfall(i - 1) - std::max(shortfall(i), 0.0);
  return gain >= kSnap * pace * dt(i) || pace <= 0 ? 0.5 / fps_ : std::clamp(gain / pace, 0.0, dt(i));
}

double LogMotion::steadySeconds(std::size_t first, std::size_t last, const Shortfall& shortfall) const {
  constexpr double kEven = 0.01;       // frames within this share of each other are a fixed step, as it was logged
  constexpr double kRounding = 0.001;  // of a frame, which must not count as one more
  bool even = true;
  for (std::size_t i = first; i < last; ++i) even = even && std::abs(dt(i) / dt(last) - 1) < kEven;
  if (even) return seconds(first, last);
  // A launch or a change of state takes one frame, however long: the first, one at a standstill, or a late last one.
  const auto waits = [&](std::size_t i) {
    return i == first ? shortfall(i - 1) - shortfall(i) < kRestSpeed
                      : std::max(frames_[i - 1].speed(), frames_[i].speed()) <= kRestSpeed || shortfall(i - 1) <= 0;
  };
  double frames = 0;
  for (std::size_t from = first, i = first; i <= last; ++i) {
    if (i < last && !waits(i) && !waits(i + 1)) continue;
    frames += i == from ? 1 : std::ceil((seconds(from, i - 1) + neededOf(i, shortfall)) * fps_ - kRounding);
    from = i + 1;
  }
  return secondsOfFrames(frames, fps_);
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

LogMotion::Course LogMotion::courseBefore(std::size_t first) const {
  constexpr float kAligned = 0.005F;  // radians: what is left of an eased turn once the speed is steady
  const MotionFrame& frame = frames_[first - 1];
  const Vec<float> heading = frame.velocity / frame.speed();
  // An engine's axes may be ours mirrored or swapped.
  for (const Vec<float> wish : {frame.wish, Vec<float>{frame.wish.z, frame.wish.x}}) {
    const Vec<float> aligned{std::copysign(wish.x, heading.x), std::copysign(wish.z, heading.z)};
    if (length(aligned - heading) < kAligned) return {aligned, true};
  }
  return {heading, false};
}

double LogMotion::travel(std::size_t first, std::size_t last) const {
  return dot(frames_[last].position - frames_[first - 1].position, courseBefore(first).direction);
}

bool LogMotion::reboundsIn(std::size_t i, float ground) const {
  const float height = frames_[i].height;
  return i + 1 < size() && std::abs(height - ground) < kSameLevel && frames_[i - 1].height >= height &&
         frames_[i + 1].height > height + kContactNoise;
}

std::optional<LogMotion::Flight> LogMotion::flightFrom(std::size_t pressed) const {
  constexpr float kLeastKept = 0.7F;    // of the speed, in one frame: no air drag takes more, but a wall does
  constexpr double kLongestWindUp = 1;  // seconds after jump is let go
  const MotionFrame& start = frames_[pressed];
  const float ground = frames_[pressed - 1].height;
  Flight flight{pressed, pressed, pressed, 0};
  std::size_t i = pressed;
  for (; i < size(); ++i) {
    const MotionFrame& now = frames_[i];
    const bool holds = (now.held & button::jump) != 0;
    const bool hitsWall =
        i > pressed && !now.grounded && now.speed() < kLeastKept * frames_[i - 1].speed() - kRestSpeed;
    if (now.disturbed || hitsWall || now.running() != start.running() || !now.sameWay(start) ||
        (holds && flight.released < i))
      break;
    if (holds) flight.released = i + 1;
    if (now.height > frames_[flight.apex].height) flight.apex = i;
    if (!now.grounded && !(flight.apex > flight.takeOff && reboundsIn(i, ground))) continue;
    if (i == flight.takeOff && now.time - frames_[std::max(pressed, flight.released - 1)].time < kLongestWindUp) {
      ++flight.takeOff;
      continue;
    }
    // A character may count as grounded just above the ground, and settle after.
    for (std::size_t settled = i; settled <= i + kLagFrames && settled < size(); ++settled) {
      if (std::abs(frames_[settled].height - ground) < kSameLevel) flight.landing = i;
    }
    break;
  }
  flight.height = frames_[flight.apex].height - ground;
  const bool cameDown = flight.apex + 1 < i + (flight.landing ? 1 : 0);
  if (!cameDown || flight.height <= kContactNoise || flight.takeOff == i) return std::nullopt;
  // Many controllers rise at full speed for all of the first frame, so a hitch there makes another jump.
  if (dt(flight.takeOff) * fps_ > kHitch) return std::nullopt;
  return flight;
}

double LogMotion::steadySeconds(const Flight& flight) const {
  const std::size_t landing = flight.landing.value_or(flight.takeOff);
  const float ground = frames_[feelsGroundLate_ ? landing - 1 : flight.takeOff - 1].height;
  return steadySeconds(flight.takeOff, landing, [&](std::size_t i) { return frames_[i].height - ground; });
}

/// The parabola through three points of the fall with jump held must lead to its last frame in the air, to within a
/// quarter of what it falls in a frame.
bool LogMotion::fallsAsIfHeld(const Flight& flight) const {
  const std::size_t landing = flight.landing.value_or(0);
  if (flight.released > landing) return true;
  // Less than half of the fall and two frames would not tell the curve.
  if (2 * flight.released < flight.apex + landing + 4) return false;
  const MotionFrame& top = frames_[flight.apex];
  const MotionFrame& middle = frames_[(flight.apex + flight.released) / 2];
  const MotionFrame& held = frames_[flight.released - 1];
  const MotionFrame& end = frames_[landing - 1];
  const auto slope = [](const MotionFrame& a, const MotionFrame& b) {
    return (b.height - a.height) / (b.time - a.time);
  };
  const double curve = (slope(middle, held) - slope(top, middle)) / (held.time - top.time);
  const double expected =
      held.height + (end.time - held.time) * (slope(middle, held) + curve * (end.time - middle.time));
  return std::abs(end.height - expected) < std::abs(slope(middle, held)) / fps_ / 4;
}

}  // namespace locosim
