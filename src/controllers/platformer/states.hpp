// What each state does in a frame, in order.
#pragma once

#include "controllers/platformer/changes.hpp"

namespace locosim::platformer::states {

template <class Real>
void idle(Tick<Real>& t, Mask<Real> lanes) {
  applyGravity(t, lanes);
  snap(t, lanes);
  tryJump(t, lanes);
  tryFall(t, lanes);
  trySpin(t, lanes);
  slow(t, lanes, t.stats["friction"]);
  const Mask<Real> unpushed = lanes && !t.intent.pushed;
  const Mask<Real> resting = unpushed && t.body.still();
  enter(t, lanes && t.intent.pushed, State::walk, Reason::stickPushed);
  enter(t, unpushed && !resting, State::walk, Reason::stillMoving);
  if (t.held(button::crouch)) enter(t, resting, State::crouch, Reason::crouchHeld);
}

template <class Real>
void walk(Tick<Real>& t, Mask<Real> lanes) {
  applyGravity(t, lanes);
  snap(t, lanes);
  tryJump(t, lanes);
  tryFall(t, lanes);
  trySpin(t, lanes);
  tryDash(t, lanes);
  if (const Mask<Real> coasting = lanes && !t.intent.steering; any(coasting)) {
    slow(t, coasting, t.stats["friction"]);
    enter(t, coasting && t.body.still(), State::idle, Reason::stopped);
  }
  if (const Mask<Real> steering = lanes && t.intent.steering; any(steering)) {
    const Mask<Real> driving = steering && dot(t.intent.direction, t.body.velocity) >= t.stats["brakeThreshold"];
    drive(t, driving);
    ease(t, driving);
    enter(t, steering && !driving, State::brake, Reason::reversedStick);
  }
  if (t.held(button::crouch)) enter(t, lanes, State::crouch, Reason::crouchHeld);
}

template <class Real>
void brake(Tick<Real>& t, Mask<Real> lanes) {
  if (jumpIsWaiting(t, lanes)) {
    const Mask<Real> backward = dot(t.intent.direction, forwardOf(t.body)) < 0.0F;
    const Mask<Real> flipping = takeJump(t, lanes && t.stats.on("canBackflip") && backward);
    flip(t, flipping, t.stats["backflipBackwardTurnForce"]);
    lanes = lanes && !flipping;
  }
  snap(t, lanes);
  tryJump(t, lanes);
  tryFall(t, lanes);
  slow(t, lanes, t.stats["deceleration"]);
  enter(t, lanes && t.body.still(), State::idle, Reason::stopped);
}

template <class Real>
void fall(Tick<Real>& t, Mask<Real> lanes) {
  applyGravity(t, lanes);
  snap(t, lanes);
  ease(t, lanes);
  drive(t, lanes);
  tryJump(t, lanes);
  trySpin(t, lanes);
  tryPlunge(t, lanes);
  tryDash(t, lanes);
  tryGlide(t, lanes);
  enter(t, lanes && t.body.grounded, State::idle, Reason::landed);
}

template <class Real>
void crouch(Tick<Real>& t, Mask<Real> lanes) {
  applyGravity(t, lanes);
  snap(t, lanes);
  tryFall(t, lanes);
  slow(t, lanes, t.stats["crouchFriction"]);
  if (!t.held(button::crouch)) return enter(t, lanes, State::idle, Reason::crouchReleased);
  enter(t, lanes && t.intent.pushed && t.body.still(), State::crawl, Reason::stickPushed);
  flip(t, takeJump(t, lanes && !t.intent.pushed), t.stats["backflipBackwardForce"]);
}

template <class Real>
void crawl(Tick<Real>& t, Mask<Real> lanes) {
  applyGravity(t, lanes);
  snap(t, lanes);
  tryJump(t, lanes);
  tryFall(t, lanes);
  if (!t.held(button::crouch)) return enter(t, lanes, State::idle, Reason::crouchReleased);
  steer(t, lanes, t.stats["crawlingTurningSpeed"], t.stats["crawlingAcceleration"], t.stats["crawlingTopSpeed"]);
  ease(t, lanes && t.intent.steering);
  if (any(lanes && !t.intent.steering)) slow(t, lanes && !t.intent.steering, t.stats["crawlingFriction"]);
}

template <class Real>
void dash(Tick<Real>& t, Mask<Real> lanes) {
  tryJump(t, lanes);
  const Mask<Real> over = lanes && t.body.age > t.stats["dashDuration"];
  enter(t, over && t.body.grounded, State::walk, Reason::dashEnded);
  enter(t, over && !t.body.grounded, State::fall, Reason::dashEnded);
}

template <class Real>
void backflip(Tick<Real>& t, Mask<Real> lanes) {
  Real& vertical = t.body.verticalVelocity;
  const Mask<Real> landed = lanes && t.body.grounded;
  assign(lanes && !landed, vertical, vertical - t.stats["backflipGravity"] * t.input.surface.gravity * t.input.dt);
  steer(t, lanes, t.stats["backflipTurningDrag"], t.stats["backflipAirAcceleration"], t.stats["backflipTopSpeed"]);
  assign(landed, t.body.velocity, Vec<Real>{});
  enter(t, landed, State::idle, Reason::landed);
  const Mask<Real> falling = lanes && !landed && vertical < 0.0F;
  trySpin(t, falling);
  tryPlunge(t, falling);
  tryGlide(t, falling);
}

template <class Real>
void glide(Tick<Real>& t, Mask<Real> lanes) {
  Real& vertical = t.body.verticalVelocity;
  assign(lanes, vertical, larger(vertical - t.stats["glidingGravity"] * t.input.dt, -t.stats["glidingMaxFallSpeed"]));
  aim(t, lanes);
  steer(t, lanes, t.stats["glidingTurningDrag"], t.stats["airAcceleration"], t.stats["topSpeed"]);
  enter(t, lanes && t.body.grounded, State::idle, Reason::landed);
  if (!t.held(button::glide)) enter(t, lanes && !t.body.grounded, State::fall, Reason::glideReleased);
}

template <class Real>
void spin(Tick<Real>& t, Mask<Real> lanes) {
  applyGravity(t, lanes);
  snap(t, lanes);
  tryPlunge(t, lanes);
  drive(t, lanes);
  const Mask<Real> over = lanes && t.body.age >= t.stats["spinDuration"];
  enter(t, over && t.body.grounded, State::idle, Reason::spinEnded);
  enter(t, over && !t.body.grounded, State::fall, Reason::spinEnded);
}

template <class Real>
void dive(Tick<Real>& t, Mask<Real> lanes) {
  applyGravity(t, lanes);
  tryJump(t, lanes);
  aim(t, lanes);
  const Mask<Real> sliding = lanes && t.body.grounded;
  if (!any(sliding)) return;
  if (const Mask<Real> bending = sliding && t.intent.steering; any(bending)) {
    const Vec<Real> forward = forwardOf(t.body);
    const Vec<Real> right{forward.z, -forward.x};
    const Real degrees = dot(t.intent.direction, right) * t.stats["airDiveRotationSpeed"] * t.input.dt;
    assign(bending, t.body.velocity, turn(t.body.velocity, rotationBy(degrees)));
  }
  slow(t, sliding, t.stats["airDiveFriction"]);
  leap(t, sliding && t.body.still(), t.stats["airDiveGroundLeapHeight"], Reason::leapt);
}

template <class Real>
void stomp(Tick<Real>& t, Mask<Real> lanes) {
  Character<Real>& body = t.body;
  const Mask<Real> hovering = lanes && (body.stompAirTimer <= 0.0F || body.stompAirTimer < t.stats["stompAirTime"]);
  // The game leaves out dt here, so the drop is faster at a higher frame rate.
  assign(lanes && !hovering, body.verticalVelocity, body.verticalVelocity - t.stats["stompDownwardForce"]);
  assign(hovering, body.stompAirTimer, body.stompAirTimer + t.input.dt);

  const Mask<Real> landed = lanes && body.grounded;
  const Mask<Real> rested = landed && body.stompGroundTimer >= t.stats["stompGroundTime"];
  leap(t, rested, t.stats["stompGroundLeapHeight"], Reason::leapt);
  assign(landed && !rested, body.stompGroundTimer, body.stompGroundTimer + t.input.dt);
}

}  // namespace locosim::platformer::states
