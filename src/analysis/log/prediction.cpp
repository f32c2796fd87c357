#include "analysis/log/prediction.hpp"

#include <algorithm>

#include "model/step.hpp"

namespace locosim {
namespace {

constexpr float kNoFloor = -std::numeric_limits<float>::max();

Vec<float> axisOf(const Character<float>& body, const Intent<float>& intent, const LogRow& logged) {
  if (body.steered) return intent.direction;
  for (const Vec<float>& velocity : {logged.velocity, body.velocity}) {
    if (const float speed = length(velocity); speed > 0) return velocity / speed;
  }
  return {0, 1};
}

/// Runs one of the rules of the model by itself.
template <class Rule>
void betweenFrames(Character<float>& body, const Stats& stats, const Input& input, Rule rule) {
  Intent<float> none;
  Tick<float> tick{stats, input, none, body};
  rule(tick);
}

void moveToState(Character<float>& body, const Character<float>& before, const Stats& stats, const LogRow& logged) {
  if (body.in[logged.state]) return;
  if (before.in[logged.state]) {
    body.in.put(true, logged.state);
    body.age = before.age + logged.input.dt;
  } else {
    betweenFrames(body, stats, logged.input,
                  [&](Tick<float>& tick) { changeState(tick, true, logged.state, body.reason); });
    body.age = 0;
  }
}

}  // namespace

Input inputOf(const GameLog& log, std::size_t row) {
  Input input = log.rows[row].input;
  if (log.has.grounded) input.floor = log.rows[row].grounded;
  return input;
}

Prediction predict(const Stats& stats, const Character<float>& before, const Input& input, const GameLog& log,
                   std::size_t row) {
  const LogRow& logged = log.rows[row];
  Prediction prediction{before, {}};
  Character<float>& body = prediction.body;
  Intent<float> intent = readStick(stats, input, logged.camera);
  step(Tick<float>{stats, input, intent, body});

  const Vec<float> gap = body.velocity - logged.velocity;
  const Vec<float> axis = axisOf(body, intent, logged);
  Miss& miss = prediction.miss;
  miss.along = dot(gap, axis);
  miss.across = dot(gap, Vec<float>{axis.z, -axis.x});
  if (log.has.verticalVelocity) miss.vertical = body.verticalVelocity - logged.verticalVelocity;
  if (log.has.facing) miss.facing = reducedFacing(body.facing - logged.facing) * kFacingMissPerDegree;
  prediction.error = std::max({std::fabs(gap.x), std::fabs(gap.z), std::fabs(miss.vertical)});
  if (log.has.state && !body.in[logged.state]) miss.state = 1;
  return prediction;
}

void moveToRow(Character<float>& body, const Character<float>& before, const Stats& stats, const GameLog& log,
               std::size_t row) {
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
  if (log.has.state && logged.use != RowUse::unmodelled) moveToState(body, before, stats, logged);
  body.velocity = logged.velocity;
  if (log.has.verticalVelocity) body.verticalVelocity = logged.verticalVelocity;
  if (log.has.facing && body.facing != logged.facing) {
    body.facing = logged.facing;
    body.facingResidue = 0;
  }
}

void land(Character<float>& body, const Stats& stats) {
  body.floorHeight = body.height;
  body.verticalVelocity = std::min(body.verticalVelocity, 0.0F);
  betweenFrames(body, stats, {}, [](Tick<float>& tick) { findGround(tick); });
}

void lift(Character<float>& body) {
  body.grounded = false;
  body.floorHeight = kNoFloor;
}

bool isLifted(const Character<float>& body) { return body.floorHeight == kNoFloor; }

}  // namespace locosim
