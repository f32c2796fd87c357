#include "features/calibrate/prediction.hpp"

#include <algorithm>
#include <utility>

#include "base/maths.hpp"

namespace locosim::calibration {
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

}  // namespace

Predictor::Predictor(const Stats& stats, const GameLog& log, Leeway leeway)
    : stats_(&stats), log_(&log), leeway_(leeway) {
  const LogRow& first = log.rows.front();
  body_ = stats.controller().spawn(
      stats, {first.velocity, length(first.velocity) > 0 ? directionOfTravel(first.velocity) : 0});
  body_.hadFloor = first.input.floor;
  if (log.has.grounded ? !first.grounded : first.verticalVelocity > 0) {
    lift(body_);
    putIn(body_, State::fall);
    const std::vector<MemoryInfo>& memory = stats.description().memory;
    for (std::size_t slot = 0; slot < memory.size(); ++slot)
      body_.memory[slot] = memory[slot].startInAir.value_or(body_.memory[slot]);
  }
  earlier_ = body_;
  moveToRow(body_, earlier_, stats, log, 0);
}

const Prediction& Predictor::advance() {
  if (log_->resumesAt(row_)) facingSeen_ = false;
  const Input input = inputOf(*log_, row_);
  best_ = predictFrom(body_, input);
  tookOtherSide_ = false;
  if (twin_) advanceTwin(input);
  if (!mayHaveLanded()) flight_.clear();
  if (mayHaveLanded()) flight_.push_back(body_);
  for (const auto attempt : {&Predictor::nudgeSpeed, &Predictor::nudgeTimers, &Predictor::nudgeFacing,
                             &Predictor::landEarlier, &Predictor::removeFloor}) {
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

Prediction Predictor::predictFrom(const Body& body, const Input& input) const {
  return predict(*stats_, body, input, *log_, row_);
}

bool Predictor::offer(const Prediction& other) {
  const bool nearer = other.matches(leeway_.tolerance) ? !best_.matches(leeway_.tolerance) || other.error < best_.error
                                                       : other.residual.state == 0 && other.error < best_.error / 10;
  if (nearer) best_ = other;
  return nearer;
}

/// A nudge counts only if it changes the outcome by more than its own size, so the tolerance is not widened.
void Predictor::nudgeAlong(const Vec<float>& way, const Prediction& plain, const Input& input) {
  const float least = length(body_.velocity) * kFloatSlack;
  for (const float size : {std::max(leeway_.tolerance / 2, least), std::max(leeway_.tolerance / 8, least), least}) {
    Body nudged = body_;
    nudged.velocity = body_.velocity + way * size;
    const Prediction other = predictFrom(nudged, input);
    const bool jumps =
        length(other.body.velocity - plain.body.velocity) > 2 * size || other.residual.state != plain.residual.state;
    if (jumps && offer(other)) tookOtherSide_ = true;
    if (!jumps && plain.error > 4 * leeway_.tolerance) return;
  }
}

/// A speed within rounding of a limit may have been on either side of it; so may the speed along the stick, in a turn
/// of a right angle.
void Predictor::nudgeSpeed(const Input& input) {
  const float speed = length(body_.velocity);
  if (speed == 0) return;
  const Prediction plain = best_;
  const Intent<float> intent = stats_->controller().readStick(*stats_, input, log_->rows[row_].camera);
  const bool square =
      intent.steering && std::fabs(dot(intent.direction, body_.velocity)) < speed / 100 + leeway_.tolerance;
  for (const float sign : {-1.0F, 1.0F}) {
    nudgeAlong(body_.velocity / speed * sign, plain, input);
    if (square) nudgeAlong(intent.direction * sign, plain, input);
  }
}

bool Predictor::launches(const Body& before, const Body& after) const {
  const std::vector<State>& states = stats_->description().launchStates;
  return after.state != before.state && std::count(states.begin(), states.end(), after.state) > 0;
}

bool Predictor::isInTimedState() const {
  const Description& description = stats_->description();
  return std::any_of(description.unknowns.begin(), description.unknowns.end(), [&](const Unknown& unknown) {
    return unknown.state == body_.state && description.memory[unknown.slot].kind == MemoryKind::timer;
  });
}

/// As if that much more time had passed.
Body Predictor::withTimersShifted(float seconds) const {
  Body shifted = body_;
  const std::vector<MemoryInfo>& memory = stats_->description().memory;
  for (std::size_t slot = 0; slot < memory.size(); ++slot) {
    const MemoryKind kind = memory[slot].kind;
    if (kind == MemoryKind::timer) shifted.memory[slot] += seconds;
    if (kind == MemoryKind::moment || kind == MemoryKind::deadline) shifted.memory[slot] -= seconds;
  }
  return shifted;
}

/// Without what entering it would do, and only if the controller has it.
void Predictor::putIn(Body& body, State state) const {
  if (stats_->description().has(state)) body.state = state;
}

void Predictor::nudgeTimers(const Input& input) {
  bool running = isInTimedState() || input.pressed != 0;
  const std::vector<MemoryInfo>& memory = stats_->description().memory;
  for (std::size_t slot = 0; slot < memory.size(); ++slot) {
    const bool onClock = memory[slot].kind == MemoryKind::moment || memory[slot].kind == MemoryKind::deadline;
    running = running || (onClock && input.clock - body_.memory[slot] < 1);
  }
  if (!running) return;
  const float slack = timerSlackOf(input) + input.clock * kFloatSlack / 4;
  for (const float shift : {-slack, slack}) {
    if (offer(predictFrom(withTimersShifted(shift), input))) tookOtherSide_ = true;
  }
}

/// A stop or the end of a timed move that is within rounding may fall on either of two frames, and the velocity shows
/// which only later.
void Predictor::lookForTwin(const Input& input) {
  const float speed = length(body_.velocity);
  const bool stopping = speed > 0 && length(best_.body.velocity) <= leeway_.tolerance;
  if (!stopping && !isInTimedState()) return;
  for (const float sign : {-1.0F, 1.0F}) {
    Body nudged = withTimersShifted(sign * timerSlackOf(input));
    if (stopping) nudged.velocity = body_.velocity * std::max(1 + sign * leeway_.tolerance / 2 / speed, 0.0F);

    Prediction other = predictFrom(nudged, input);
    if (!other.matches(leeway_.tolerance) || other.body.state == best_.body.state) continue;
    moveToRow(other.body, nudged, *stats_, *log_, row_);
    twin_ = other.body;
  }
}

void Predictor::advanceTwin(const Input& input) {
  const Body before = *std::exchange(twin_, std::nullopt);
  Prediction other = predictFrom(before, input);
  if (!other.matches(leeway_.tolerance)) return;
  if (!best_.matches(leeway_.tolerance)) {
    body_ = before;
    best_ = other;
    tookOtherSide_ = true;
  } else if (other.body.state != best_.body.state) {
    moveToRow(other.body, before, *stats_, *log_, row_);
    twin_ = other.body;
  }
}

/// A launch shows the facing. Until there has been one, a facing that is not logged could be anything.
void Predictor::nudgeFacing(const Input& input) {
  const Vec<float>& logged = log_->rows[row_].velocity;
  const bool unknown = !log_->has.facing && !facingSeen_;
  const bool mayLaunch = launches(body_, best_.body) || (input.pressed & stats_->description().launchButtons) != 0;
  if (!mayLaunch || length(logged) == 0) return;
  const bool free = unknown || (leeway_.anyFacing && !log_->has.facing);
  const float carried = body_.facing;
  for (const float first : {0.0F, 180.0F}) {
    float degrees = first;
    for (int round = 0; round < 5; ++round) {
      const bool slight = std::fabs(degrees) <= kFacingSlack;
      if (!slight && !free) return;
      Body turned = body_;
      turned.facing = reducedFacing(carried + degrees);
      // The facing may snap to the velocity first, and a slow velocity that is rounded has a rough heading.
      if (slight && launches(body_, best_.body)) turned.velocity = turn(body_.velocity, rotationBy(degrees));
      Prediction other = predictFrom(turned, input);
      if (!slight && !unknown) other.residual.facing = -degrees * kFacingMissPerDegree * length(logged);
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
bool Predictor::groundMayVary() const {
  return !log_->has.grounded && (log_->has.verticalVelocity || leeway_.anyGround);
}

/// Even where the ground is taken to be flat, a log that begins in the air does not say how far below it is.
bool Predictor::mayHaveLanded() const {
  return !body_.grounded && (groundMayVary() || (!log_->has.grounded && isLifted(body_)));
}

/// A landing may show only some frames later, as in a glide or a stomp.
void Predictor::landEarlier(const Input& input) {
  for (std::size_t back = 0; back < flight_.size() && !best_.matches(leeway_.tolerance); ++back) {
    Body body = flight_[flight_.size() - 1 - back];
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
void Predictor::regainState(const Input& input) {
  if (log_->has.state) return;
  Body plain = body_;
  putIn(plain, plain.grounded ? State::walk : State::fall);
  if (const Prediction other = predictFrom(plain, input); other.matches(leeway_.tolerance)) best_ = other;
}

void Predictor::removeFloor(const Input& input) {
  if (!groundMayVary() || !body_.grounded) return;
  Input overLedge = input;
  overLedge.floor = false;
  Prediction falling = predictFrom(body_, overLedge);
  lift(falling.body);
  falling.body.hadFloor = input.floor;
  offer(falling);

  Body notLanded = body_;
  lift(notLanded);
  if (notLanded.state == State::idle || notLanded.state == State::brake) putIn(notLanded, State::fall);
  const std::vector<MemoryInfo>& memory = stats_->description().memory;
  for (std::size_t slot = 0; slot < memory.size(); ++slot) {
    if (memory[slot].kind == MemoryKind::counter) notLanded.memory[slot] = earlier_.memory[slot];
  }
  offer(predictFrom(notLanded, input));
}

}  // namespace locosim::calibration
