#include "features/calibrate/prediction.hpp"

#include <algorithm>

#include "base/maths.hpp"

namespace locosim::calibration {
namespace {

constexpr float kNoFloor = -std::numeric_limits<float>::max();

Vec<float> axisOf(const Body& body, const StepResult& result, const LogRow& logged) {
  if (result.steered) return result.direction;
  for (const Vec<float>& velocity : {logged.velocity, body.velocity}) {
    if (const float speed = length(velocity); speed > 0) return velocity / speed;
  }
  return {0, 1};
}

}  // namespace

Input inputOf(const GameLog& log, std::size_t row) {
  Input input = log.rows[row].input;
  if (log.has.grounded) input.floor = log.rows[row].grounded;
  return input;
}

Prediction predict(const Stats& stats, const Body& before, const Input& input, const GameLog& log, std::size_t row) {
  const LogRow& logged = log.rows[row];
  Prediction prediction{before, {}, before.state};
  Body& body = prediction.body;
  const Controller& controller = stats.controller();
  const StepResult result =
      controller.step(stats, {input, logged.camera, controller.readStick(stats, input, logged.camera)}, body);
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

void moveToRow(Body& body, const Body& before, const Stats& stats, const GameLog& log, std::size_t row) {
  const LogRow& logged = log.rows[row];
  if (log.has.grounded) {
    if (logged.grounded && !body.grounded) land(body, stats);
    body.grounded = logged.grounded;
    body.height = body.floorHeight = 0;
  } else if (log.has.height) {
    if (body.grounded) body.floorHeight += logged.height - body.height;
    body.height = logged.height;
  } else if (log.has.verticalVelocity && !body.grounded) {
    body.height += (logged.verticalVelocity - body.verticalVelocity) * logged.input.dt;
  }
  if (log.has.state && logged.use != RowUse::unmodelled && body.state != logged.state &&
      stats.description().has(logged.state)) {
    stats.controller().correctState(stats, logged.input, before, logged.state, body);
  }
  body.velocity = logged.velocity;
  if (log.has.verticalVelocity) body.verticalVelocity = logged.verticalVelocity;
  if (log.has.facing) body.facing = logged.facing;
}

void land(Body& body, const Stats& stats) {
  body.floorHeight = body.height;
  body.verticalVelocity = std::min(body.verticalVelocity, 0.0F);
  stats.controller().land(stats, body);
}

void lift(Body& body) {
  body.grounded = false;
  body.floorHeight = kNoFloor;
}

bool isLifted(const Body& body) { return body.floorHeight == kNoFloor; }

}  // namespace locosim::calibration
