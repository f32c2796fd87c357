#include "features/calibrate/prediction.hpp"

#include <algorithm>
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

bool hasFloor(const Body& before, const GameLog& log, std::size_t row) {
  const LogRow& logged = log.rows[row];
  if (log.has.grounded && logged.grounded) return true;
  return logged.input.floor && (before.hadFloor || (row > 0 && !log.rows[row - 1].input.floor));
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
  prediction.error = std::max({std::fabs(gap.x), std::fabs(gap.z), std::fabs(residual.vertical)});
  if (log.has.state && body.state != logged.state) residual.state = 1;
  return prediction;
}

void moveToRow(Body& body, const Body& before, const Stats& stats, const GameLog& log, std::size_t row,
               float tolerance) {
  const LogRow& logged = log.rows[row];
  if (log.has.grounded) {
    if (logged.grounded && !body.grounded) land(body, stats);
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
  // The noise of an engine's contacts must not lift a character that stands.
  const bool stands = body.grounded && body.verticalVelocity == 0 && std::fabs(logged.verticalVelocity) <= tolerance;
  if (log.has.verticalVelocity && !stands) body.verticalVelocity = logged.verticalVelocity;
  if (log.has.facing) body.facing = logged.facing;
}

void land(Body& body, const Stats& stats) {
  body.floorHeight = body.height = 0;
  body.hadFloor = true;
  body.verticalVelocity = std::min(body.verticalVelocity, 0.0F);
  rulesOf(stats).land(stats, body);
}

void lift(Body& body) { body.grounded = body.hadFloor = false; }

void putIn(Body& body, State state, const Description& controller) {
  if (controller.has(state)) body.state = state;
}

Body plainStart(const Stats& stats, const GameLog& log) {
  const LogRow& first = log.rows.front();
  const Vec<float>& velocity = first.velocity;
  Body body = rulesOf(stats).spawn(stats, {velocity, length(velocity) > 0 ? headingOf(velocity.x, velocity.z) : 0});
  constexpr float kRising = 0.05F;  // m/s
  if (log.has.grounded ? !first.grounded : first.verticalVelocity > kRising) {
    lift(body);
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
