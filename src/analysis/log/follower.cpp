#include "analysis/log/follower.hpp"

#include <algorithm>
#include <utility>

namespace locosim {
namespace {

/// A few units in the last place of a float.
constexpr float kFloatSlack = 1e-6F;
/// Seconds by which the game's timers may differ from sums of the logged dt.
constexpr float kTimerSlack = 1e-3F;
/// Degrees by which the engine's own rotations may differ from the model's.
constexpr float kFacingSlack = 0.05F;

/// Frames missed in a row after which the state that is carried is in doubt.
constexpr std::size_t kLostFrames = 40;
/// Frames that are searched for a landing, at least.
constexpr std::size_t kLongestFlight = 200;

float timerSlackOf(const Input& input) { return std::min(kTimerSlack, input.dt / 4); }

float directionOfTravel(const Vec<float>& velocity) { return headingOf(velocity.x, velocity.z); }

bool launches(const Character<float>& before, const Character<float>& after) {
  const auto enters = [&](State state) { return after.in[state] && !before.in[state]; };
  return enters(State::dash) || enters(State::dive) || enters(State::backflip);
}

}  // namespace

Follower::Follower(const Stats& stats, const GameLog& log, Leeway leeway)
    : stats_(&stats), log_(&log), leeway_(leeway) {
  const LogRow& first = log.rows.front();
  body_ = spawn(first.velocity, length(first.velocity) > 0 ? directionOfTravel(first.velocity) : 0);
  body_.hadFloor = first.input.floor;
  if (log.has.grounded ? !first.grounded : first.verticalVelocity > 0) {
    lift(body_);
    body_.in.put(true, State::fall);
    body_.jumps = 1;
  }
  earlier_ = body_;
  moveToRow(body_, earlier_, stats, log, 0);
}

const Prediction& Follower::advance() {
  if (log_->resumesAt(row_)) facingSeen_ = false;
  const Input input = inputOf(*log_, row_);
  best_ = predictFrom(body_, input);
  tookOtherSide_ = false;
  if (twin_) advanceTwin(input);
  if (!mayHaveLanded()) flight_.clear();
  if (mayHaveLanded()) flight_.push_back(body_);
  for (const auto attempt : {&Follower::nudgeSpeed, &Follower::nudgeTimers, &Follower::nudgeFacing,
                             &Follower::landEarlier, &Follower::removeFloor}) {
    if (best_.matches(leeway_.tolerance)) break;
    (this->*attempt)(input);
  }
  if (!best_.matches(leeway_.tolerance)) flight_.clear();
  if (flight_.size() >= 2 * kLongestFlight) flight_.erase(flight_.begin(), flight_.end() - kLongestFlight);
  missedInARow_ = best_.matches(leeway_.tolerance) ? 0 : missedInARow_ + 1;
  if (missedInARow_ >= kLostFrames) regainState(input);
  facingSeen_ = facingSeen_ || (launches(body_, best_.body) && length(best_.body.velocity) > 0);
  if (!twin_ && !log_->has.state) lookForTwin(input);
  earlier_ = body_;
  body_ = best_.body;
  moveToRow(body_, earlier_, *stats_, *log_, row_++);
  return best_;
}

Prediction Follower::predictFrom(const Character<float>& body, const Input& input) const {
  return predict(*stats_, body, input, *log_, row_);
}

bool Follower::offer(const Prediction& other) {
  const bool nearer = other.matches(leeway_.tolerance) ? !best_.matches(leeway_.tolerance) || other.error < best_.error
                                                       : other.miss.state == 0 && other.error < best_.error / 10;
  if (nearer) best_ = other;
  return nearer;
}

/// A nudge counts only if it changes the outcome by more than its own size, so the tolerance is not widened.
void Follower::nudgeAlong(const Vec<float>& way, const Prediction& plain, const Input& input) {
  const float least = length(body_.velocity) * kFloatSlack;
  for (const float size : {std::max(leeway_.tolerance / 2, least), std::max(leeway_.tolerance / 8, least), least}) {
    Character<float> nudged = body_;
    nudged.velocity = body_.velocity + way * size;
    const Prediction other = predictFrom(nudged, input);
    const bool jumps =
        length(other.body.velocity - plain.body.velocity) > 2 * size || other.miss.state != plain.miss.state;
    if (jumps && offer(other)) tookOtherSide_ = true;
    if (!jumps && plain.error > 4 * leeway_.tolerance) return;
  }
}

/// A speed within rounding of a limit may have been on either side of it; so may the speed along the stick, in a turn
/// of a right angle.
void Follower::nudgeSpeed(const Input& input) {
  const float speed = length(body_.velocity);
  if (speed == 0) return;
  const Prediction plain = best_;
  const Intent<float> intent = readStick(*stats_, input, log_->rows[row_].camera);
  const bool square =
      intent.steering && std::fabs(dot(intent.direction, body_.velocity)) < speed / 100 + leeway_.tolerance;
  for (const float sign : {-1.0F, 1.0F}) {
    nudgeAlong(body_.velocity / speed * sign, plain, input);
    if (square) nudgeAlong(intent.direction * sign, plain, input);
  }
}

void Follower::nudgeTimers(const Input& input) {
  const bool timed = body_.in[State::dash] || body_.in[State::spin] || body_.in[State::stomp];
  const bool waiting = body_.jumpWaiting && input.clock - body_.jumpAt < 1;
  if (!timed && !waiting && input.pressed == 0 && input.clock > body_.allUnlockedAt + kTimerSlack) return;
  const float slack = timerSlackOf(input) + input.clock * kFloatSlack / 4;
  for (const float shift : {-slack, slack}) {
    Character<float> nudged = body_;
    for (float* timer : {&nudged.age, &nudged.stompGroundTimer}) *timer += shift;
    for (float* moment : {&nudged.jumpAt, &nudged.leftGroundAt, &nudged.lastDashAt, &nudged.unlockAt}) *moment -= shift;
    nudged.allUnlockedAt -= shift;
    if (body_.in[State::stomp]) nudged.dropping = nudged.stompAirTimer + shift >= (*stats_)["stompAirTime"];
    if (offer(predictFrom(nudged, input))) tookOtherSide_ = true;
  }
}

/// A stop or the end of a spin that is within rounding may fall on either of two frames, and the velocity shows which
/// only later.
void Follower::lookForTwin(const Input& input) {
  const float speed = length(body_.velocity);
  const bool stopping = speed > 0 && length(best_.body.velocity) <= leeway_.tolerance;
  if (!stopping && !body_.in[State::spin]) return;
  for (const float sign : {-1.0F, 1.0F}) {
    Character<float> nudged = body_;
    if (stopping) nudged.velocity = body_.velocity * std::max(1 + sign * leeway_.tolerance / 2 / speed, 0.0F);
    nudged.age += sign * timerSlackOf(input);
    Prediction other = predictFrom(nudged, input);
    if (!other.matches(leeway_.tolerance) || other.body.in.lanes == best_.body.in.lanes) continue;
    moveToRow(other.body, nudged, *stats_, *log_, row_);
    twin_ = other.body;
  }
}

void Follower::advanceTwin(const Input& input) {
  const Character<float> before = *std::exchange(twin_, std::nullopt);
  Prediction other = predictFrom(before, input);
  if (!other.matches(leeway_.tolerance)) return;
  if (!best_.matches(leeway_.tolerance)) {
    body_ = before;
    best_ = other;
    tookOtherSide_ = true;
  } else if (other.body.in.lanes != best_.body.in.lanes) {
    moveToRow(other.body, before, *stats_, *log_, row_);
    twin_ = other.body;
  }
}

/// A launch shows the facing. Until there has been one, a facing that is not logged could be anything.
void Follower::nudgeFacing(const Input& input) {
  const Vec<float>& logged = log_->rows[row_].velocity;
  const bool unknown = !log_->has.facing && !facingSeen_;
  const bool mayLaunch = launches(body_, best_.body) || (input.pressed & kLaunchButtons) != 0;
  if (!mayLaunch || length(logged) == 0) return;
  const bool free = unknown || (leeway_.anyFacing && !log_->has.facing);
  const float carried = body_.facing;
  for (const float first : {0.0F, 180.0F}) {
    float degrees = first;
    for (int round = 0; round < 5; ++round) {
      const bool slight = std::fabs(degrees) <= kFacingSlack;
      if (!slight && !free) return;
      Character<float> turned = body_;
      turned.facing = reducedFacing(carried + degrees);
      // The facing may snap to the velocity first, and a slow velocity that is rounded has a rough heading.
      if (slight && launches(body_, best_.body)) turned.velocity = turn(body_.velocity, rotationBy(degrees));
      Prediction other = predictFrom(turned, input);
      if (!slight && !unknown) other.miss.facing = -degrees * kFacingMissPerDegree * length(logged);
      const bool launched = launches(turned, other.body);
      if (free && launched && other.error < best_.error) {
        best_ = other;
        body_.facing = turned.facing;
      } else if (slight || unknown) {
        offer(other);
      }
      if (length(other.body.velocity) == 0) break;
      degrees = reducedFacing(degrees + directionOfTravel(logged) - directionOfTravel(other.body.velocity));
    }
  }
}

/// With no word on where the ground is, the vertical velocity shows a platform, a pit or a ledge.
bool Follower::groundMayVary() const {
  return !log_->has.grounded && (log_->has.verticalVelocity || leeway_.anyGround);
}

/// Even where the ground is taken to be flat, a log that begins in the air does not say how far below it is.
bool Follower::mayHaveLanded() const {
  return !body_.grounded && (groundMayVary() || (!log_->has.grounded && isLifted(body_)));
}

/// A landing may show only some frames later, as in a glide or a stomp.
void Follower::landEarlier(const Input& input) {
  for (std::size_t back = 0; back < flight_.size() && !best_.matches(leeway_.tolerance); ++back) {
    Character<float> body = flight_[flight_.size() - 1 - back];
    if (log_->has.verticalVelocity && body.verticalVelocity > 0) return;
    land(body, *stats_);
    std::size_t row = row_ - back;
    for (; row < row_; ++row) {
      Prediction replayed = predict(*stats_, body, inputOf(*log_, row), *log_, row);
      if (!replayed.matches(leeway_.tolerance)) break;
      moveToRow(replayed.body, body, *stats_, *log_, row);
      body = replayed.body;
    }
    if (row == row_) offer(predictFrom(body, input));
  }
}

/// One wrong turn into a long move, such as a stomp, must not spoil the rest of the log.
void Follower::regainState(const Input& input) {
  if (log_->has.state) return;
  Character<float> plain = body_;
  plain.in.put(true, plain.grounded ? State::walk : State::fall);
  if (const Prediction other = predictFrom(plain, input); other.matches(leeway_.tolerance)) best_ = other;
}

void Follower::removeFloor(const Input& input) {
  if (!groundMayVary() || !body_.grounded) return;
  Input overLedge = input;
  overLedge.floor = false;
  Prediction falling = predictFrom(body_, overLedge);
  lift(falling.body);
  falling.body.hadFloor = input.floor;
  offer(falling);

  Character<float> notLanded = body_;
  lift(notLanded);
  if (notLanded.in[State::idle] || notLanded.in[State::brake]) notLanded.in.put(true, State::fall);
  notLanded.jumps = earlier_.jumps;
  notLanded.airDashes = earlier_.airDashes;
  notLanded.airSpins = earlier_.airSpins;
  offer(predictFrom(notLanded, input));
}

}  // namespace locosim
