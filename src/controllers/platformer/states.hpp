// What each state does in a frame, in order. Where the later revision differs, `t.later` holds its lanes.
#pragma once

#include "controllers/platformer/changes.hpp"

namespace locosim::platformer::states {

template <class Real>
void idle(Tick<Real>& t, Mask<Real> lanes) {
  applyGravity(t, lanes);
  snap(t, lanes);
  tryJump(t, lanes);
  tryFall(t, lanes);
  tryCrouch(t, lanes && t.later);
  trySpin(t, lanes);
  rub(t, lanes);
  const Mask<Real> pushed = lanes && ((t.intent.pushed && !t.later) || t.intent.steering);
  const Mask<Real> resting = lanes && !pushed && t.still();
  enter(t, pushed, State::walk, Reason::stickPushed);
  enter(t, lanes && !pushed && !resting, State::walk, Reason::stillMoving);
  if (t.held(button::crouch)) enter(t, resting && !t.later, State::crouch, Reason::crouchHeld);
  if (any(t.later)) tryDash(t, lanes && t.later);
}

/// The lanes that push hard enough against their velocity. The later revision waits two frames more.
template <class Real>
LOCOSIM_INLINE Mask<Real> brakeTest(Tick<Real>& t, Mask<Real> lanes) {
  Mask<Real> passes = lanes && dot(t.intent.direction, t.velocity()) < t.stats["brakeThreshold"];
  if (!t.stats.hasLaterStats) return passes;
  if (any(passes)) passes = passes && length(t.velocity()) > t.stats["minSpeedToBrake"];
  if (!any(t.later)) return passes;
  Real& frames = t.body.brakeFrames;
  assign(lanes && t.later, frames, select(passes, larger(frames, Real(1.0F)), Real(0.0F)));
  return passes && (!t.later || frames >= kBrakeFrames);
}

template <class Real>
void walk(Tick<Real>& t, Mask<Real> lanes) {
  applyGravity(t, lanes);
  snap(t, lanes);
  tryJump(t, lanes);
  tryFall(t, lanes);
  trySpin(t, lanes);
  tryDash(t, lanes);
  if (const Mask<Real> shedding = lanes && t.body.grounded && t.stats.turnedOn("decelerateWhenOverTopSpeed");
      any(shedding)) {
    shedOverspeed(t, shedding);
  }
  if (const Mask<Real> coasting = lanes && !t.intent.steering; any(coasting)) {
    rub(t, coasting);
    enter(t, coasting && t.still(), State::idle, Reason::stopped);
  }
  if (const Mask<Real> steering = lanes && t.intent.steering; any(steering)) {
    const Mask<Real> braking = brakeTest(t, steering);
    drive(t, steering && !braking);
    ease(t, steering && !braking && !t.later);
    enter(t, braking, State::brake, Reason::reversedStick);
  }
  if (t.held(button::crouch)) enter(t, lanes && !t.later, State::crouch, Reason::crouchHeld);
  if (!any(t.later)) return;
  ease(t, lanes && t.later);
  tryCrouch(t, lanes && t.later);
}

template <class Real>
void brake(Tick<Real>& t, Mask<Real> lanes) {
  if (any(withJumpWaiting(t, lanes))) {
    const Mask<Real> backward = dot(t.intent.direction, forwardOf(t.body)) < 0.0F;
    const Mask<Real> flipping =
        takeJump(t, lanes && t.stats.on("canBackflip") && t.stats.stillOn("canBackflipWhileTurning") && backward);
    flip(t, flipping, t.stats["backflipBackwardTurnForce"]);
    lanes = lanes && !flipping;
  }
  snap(t, lanes);
  tryJump(t, lanes);
  tryFall(t, lanes);
  slow(t, lanes, t.stats["deceleration"]);
  enter(t, lanes && t.still(), State::idle, Reason::stopped);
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
  const Mask<Real> later = lanes && t.later;
  applyGravity(t, lanes);
  snap(t, lanes);
  if (any(later)) tryJump(t, later && !t.stats.on("crouchJumpBackflip"));
  tryFall(t, lanes);
  slow(t, lanes, t.stats["crouchFriction"]);
  Mask<Real> staying = lanes && Mask<Real>(t.held(button::crouch));
  Mask<Real> wantsCrawl = t.intent.pushed;
  Mask<Real> mayCrawl = t.still();
  if (any(later)) {
    aim(t, later);
    assign(later && dot(t.velocity(), t.velocity()) <= 0.1F, t.body.sliding, 0.0F);
    const Mask<Real> sliding = later && t.body.sliding > 0.0F;
    staying = staying || (sliding && t.body.age <= t.stats["minCrouchSlideDuration"]);
    wantsCrawl = wantsCrawl && (!later || t.stats.on("canCrawl"));
    mayCrawl = (mayCrawl && !later) || (later && !sliding);
  }
  enter(t, lanes && !staying, State::idle, Reason::crouchReleased);
  enter(t, staying && wantsCrawl && mayCrawl, State::crawl, Reason::stickPushed);
  flip(t, takeJump(t, staying && !wantsCrawl), t.stats["backflipBackwardForce"]);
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
  snap(t, lanes && t.stats.turnedOn("snapToGroundWhenDashing"));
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
  aim(t, lanes && !t.later);
  steer(t, lanes && !t.later, t.stats["glidingTurningDrag"], t.stats["airAcceleration"], t.stats["topSpeed"]);
  if (const Mask<Real> banking = lanes && t.later && t.intent.steering; any(banking)) {
    turnToward(t.body, banking, t.intent.direction, t.stats["glidingRotationSpeed"] * t.input.dt);
    // The game passes the drag and the acceleration the wrong way round.
    steerAlong(t, banking, forwardOf(t.body), t.stats["airAcceleration"] * t.intent.tilt, t.stats["glidingTurningDrag"],
               t.stats["topSpeed"]);
  }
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
    assign(bending, t.body.velocity, turn(t.velocity(), rotationBy(degrees)));
  }
  slow(t, sliding, t.stats["airDiveFriction"]);
  leap(t, sliding && t.still(), t.stats["airDiveGroundLeapHeight"], Reason::leapt);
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
  const Mask<Real> stays = rested && t.later && t.stats["stompGroundLeapHeight"] == 0.0F;
  enter(t, stays, State::idle, Reason::landed);
  leap(t, rested && !stays, t.stats["stompGroundLeapHeight"], Reason::leapt);
  assign(landed && !rested, body.stompGroundTimer, body.stompGroundTimer + t.input.dt);
}

}  // namespace locosim::platformer::states
