#include "features/calibrate/prediction.hpp"

#include "model/course.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "base/maths.hpp"

namespace locosim::calibration {
namespace {

/// In m/s: the miss of a frame that could not be played.
constexpr float kFailedBy = 1e6F;

Vec<float> axisOf(const Body& body, const StepResult& result, const LogRow& logged) {
  if (result.steered) return result.direction;
  for (const Vec<float>& velocity : {logged.velocity, body.velocity}) {
    if (const float speed = length(velocity); speed > 0) return velocity / speed;
  }
  return {0, 1};
}

std::uint64_t hashed(std::uint64_t sum, float value) {
  return (std::rotl(sum, 23) ^ std::bit_cast<std::uint32_t>(value)) * 0x9E3779B1U;
}

bool hasFloor(const Body& before, const GameLog& log, std::size_t row) {
  const LogRow& logged = log.rows[row];
  if (log.has.grounded && logged.grounded) return true;
  return logged.input.floor && (before.hadFloor || (row > 0 && !log.rows[row - 1].input.floor));
}

/// See Residual::travel. `gap` and `verticalGap` are those of the velocity.
float travelMiss(const Body& before, const Body& after, const GameLog& log, std::size_t row, const Vec<float>& gap,
                 float verticalGap) {
  constexpr float kLeastMove = 0.001F;  // metres: an engine may drop a shorter one
  constexpr float kSkin = 0.1F;         // metres that an engine may keep between the character and the ground
  const LogRow& from = log.rows[row - 1];
  const LogRow& to = log.rows[row];
  float worst = 0;
  const auto compare = [&](float predicted, float began, float ended, float velocityGap, float slack) {
    const float miss = predicted - (ended - began) - velocityGap * to.input.dt;
    // Where the velocity is rounded, dt may be too.
    slack += log.positionRounding + std::fabs(predicted) / to.input.dt * static_cast<float>(log.rounding) / 2;
    const float excess = std::fabs(miss) - slack - std::fabs(ended) * 0x1p-22F;
    if (excess > std::fabs(worst)) worst = std::copysign(excess, miss);
  };
  const Vec<float> moved = after.position - before.position;
  if (log.has.x) compare(moved.x, from.position.x, to.position.x, gap.x, kLeastMove);
  if (log.has.z) compare(moved.z, from.position.z, to.position.z, gap.z, kLeastMove);
  // The floor's height is the log's, so neither a walk over it nor the last frame of a fall is the controller's doing.
  const bool fallsOn = row + 1 < log.rows.size() && log.rows[row + 1].height < to.height && !to.grounded;
  const bool lands = to.height <= from.height && after.height < before.height && (!fallsOn || after.height <= 0);
  const bool walks = to.grounded && after.grounded && after.height <= before.height;
  if (log.has.height && !lands && !walks)
    compare(after.height - before.height, from.height, to.height, verticalGap, from.grounded ? kSkin : kLeastMove);
  return worst / to.input.dt;
}

}  // namespace

Prediction predict(const Stats& stats, const Body& before, const GameLog& log, std::size_t row, float lateBy) {
  const LogRow& logged = log.rows[row];
  Prediction prediction{before, {}, before.state};
  Body& body = prediction.body;
  const Rules& controller = rulesOf(stats);
  PreparedInput prepared{logged.input, logged.camera, controller.readStick(stats, logged.input, logged.camera)};
  prediction.floor = prepared.input.floor = hasFloor(before, log, row);
  prediction.clock = prepared.input.clock += lateBy;
  prepared.input.surface = stats.surfaceOver(logged.input.surface);
  if (stats.slope() != 0) body.placeSlope(planeAt(stats.slope()).gradient);
  StepResult result;
  try {
    result = controller.step(stats, prepared, body);
  } catch (const StepFailure& failure) {
    return {before, {kFailedBy}, before.state, false, kFailedBy, std::make_shared<std::string>(failure.what())};
  }
  body.hadFloor = prepared.input.floor;
  prediction.steered = result.steered;

  const Vec<float> gap = body.velocity - logged.velocity;
  const Vec<float> axis = axisOf(body, result, logged);
  Residual& residual = prediction.residual;
  residual.along = dot(gap, axis);
  residual.across = dot(gap, Vec<float>{axis.z, -axis.x});
  if (log.has.verticalVelocity) residual.vertical = body.verticalVelocity - logged.verticalVelocity;
  if (log.has.facing) residual.facing = reducedFacing(body.facing - logged.facing) * kFacingMissPerDegree;
  if (row > 0) residual.travel = travelMiss(before, body, log, row, gap, residual.vertical);
  prediction.error =
      std::max({std::fabs(gap.x), std::fabs(gap.z), std::fabs(residual.vertical), std::fabs(residual.travel)});
  if ((log.has.state && body.state != logged.state) || (log.has.grounded && body.grounded != logged.grounded))
    residual.state = 1;
  return prediction;
}

void moveToRow(Body& body, const Body& before, const Stats& stats, const GameLog& log, std::size_t row,
               float tolerance) {
  const LogRow& logged = log.rows[row];
  if (log.has.grounded) {
    if (logged.grounded && !body.grounded) setGrounded(body, true, stats);
    body.grounded = logged.grounded;
  }
  if (!body.grounded && log.has.height && row > 0) {
    body.height = before.height + (logged.height - log.rows[row - 1].height);
  } else if (!body.grounded && log.has.verticalVelocity) {
    body.height += (logged.verticalVelocity - body.verticalVelocity) * logged.input.dt;
  }
  body.height -= std::exchange(body.floorHeight, 0.0F);
  if (log.has.state && logged.use != RowUse::unmodelled && body.state != logged.state &&
      stats.description().has(logged.state)) {
    rulesOf(stats).correctState(stats, logged.input, before, logged.state, body);
  }
  body.velocity = logged.velocity;
  if (log.has.x) body.position.x = logged.position.x;
  if (log.has.z) body.position.z = logged.position.z;
  // The noise of an engine's contacts must not lift a character that stands.
  const bool stands = body.grounded && body.verticalVelocity == 0 && std::fabs(logged.verticalVelocity) <= tolerance;
  if (log.has.verticalVelocity && !stands) body.verticalVelocity = logged.verticalVelocity;
  if (log.has.facing) body.facing = logged.facing;
}

void setGrounded(Body& body, bool grounded, const Stats& stats) {
  body.grounded = body.grounded && grounded;
  body.hadFloor = grounded;
  if (!grounded) return;
  body.floorHeight = body.height = 0;
  body.verticalVelocity = std::min(body.verticalVelocity, 0.0F);
  rulesOf(stats).land(stats, body);
}

std::uint64_t hiddenPartOf(const Body& body, const Stats& stats, bool withTimers) {
  std::uint64_t sum = static_cast<std::uint64_t>(body.state) * 2 + (body.grounded ? 1 : 0);
  const std::vector<MemoryInfo>& slots = stats.description().memory;
  for (std::size_t slot = 0; slot < slots.size(); ++slot) {
    using enum MemoryKind;
    const MemoryKind kind = slots[slot].kind;
    if (withTimers || (kind != timer && kind != moment && kind != deadline)) sum = hashed(sum, body.memory[slot]);
  }
  return sum;
}

std::uint64_t wholeOf(const Body& body, const Stats& stats, const GameLog& log, bool withTimers) {
  std::uint64_t sum = hiddenPartOf(body, stats, withTimers) + (body.hadFloor ? 1 : 0);
  for (const float value : {body.velocity.x, body.velocity.z, body.verticalVelocity, body.height, body.facing,
                            log.has.x ? body.position.x : 0, log.has.z ? body.position.z : 0})
    sum = hashed(sum, value);
  return sum;
}

void putIn(Body& body, State state, const Description& controller) {
  if (controller.has(state)) body.state = state;
}

Body plainStart(const Stats& stats, const GameLog& log) {
  const LogRow& first = log.rows.front();
  const Vec<float>& velocity = first.velocity;
  Body body = rulesOf(stats).spawn(stats, {velocity, length(velocity) > 0 ? headingOf(velocity.x, velocity.z) : 0});
  constexpr float kRising = 0.05F;  // m/s
  if (log.has.grounded ? !first.grounded : first.verticalVelocity > kRising) {
    setGrounded(body, false, stats);
    putIn(body, State::fall, stats.description());
    const std::vector<MemoryInfo>& memory = stats.description().memory;
    for (std::size_t slot = 0; slot < memory.size(); ++slot)
      body.memory[slot] = memory[slot].startInAir.value_or(body.memory[slot]);
  }
  moveToRow(body, Body(body), stats, log, 0, 0);
  return body;
}

bool canStart(const Stats& stats, const GameLog& log) {
  try {
    static_cast<void>(rulesOf(stats).spawn(stats, {}));
    plainStart(stats, log);
    return true;
  } catch (const StepFailure&) {
    return false;
  }
}

}  // namespace locosim::calibration
