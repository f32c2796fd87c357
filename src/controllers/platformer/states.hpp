// What the states that both revisions share do in a frame, in order. The others are in revisions.hpp.
#pragma once

#include "controllers/platformer/changes.hpp"

namespace locosim::platformer::states {

template <class Real>
void brake(Tick<Real>& t, Mask<Real> lanes) {
  if (any(withJumpWaiting(t, lanes))) {
    const Mask<Real> allowed =
        t.stats.allowed(t.stats.allowed(lanes, "backflip", "canBackflip"), "backflip", "canBackflipWhileTurning");
    const Mask<Real> flipping = takeJump(t, t.below(allowed, "backflip", "the stick along the facing",
                                                    dot(t.intent.direction, forwardOf(t.body)), 0.0F));
    flip(t, flipping, t.stats["backflipBackwardTurnForce"]);
    lanes = lanes && !flipping;
  }
  snap(t, lanes);
  tryJump(t, lanes);
  tryFall(t, lanes);
  slow(t, lanes, t.stats["deceleration"]);
  enter(t, t.stopped(lanes, "idle"), State::idle, Reason::stopped);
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
  enter(t, t.onGround(lanes, "land"), State::idle, Reason::landed);
}

template <class Real>
void crawl(Tick<Real>& t, Mask<Real> lanes) {
  applyGravity(t, lanes);
  snap(t, lanes);
  tryJump(t, lanes);
  tryFall(t, lanes);
  if (!t.heldFor(lanes, "crouch", button::crouch)) return enter(t, lanes, State::idle, Reason::crouchReleased);
  steer(t, lanes, t.stats["crawlingTurningSpeed"], t.stats["crawlingAcceleration"], t.stats["crawlingTopSpeed"]);
  ease(t, lanes && t.intent.steering);
  if (any(lanes && !t.intent.steering)) slow(t, lanes && !t.intent.steering, t.stats["crawlingFriction"]);
}

template <class Real>
void dash(Tick<Real>& t, Mask<Real> lanes) {
  snap(t, lanes && t.stats.turnedOn("snapToGroundWhenDashing"));
  tryJump(t, lanes);
  const Mask<Real> over = t.above(lanes, "end dash", "the time in it", t.body.age, t.stats["dashDuration"]);
  enter(t, over && t.body.grounded, State::walk, Reason::dashEnded);
  enter(t, over && !t.body.grounded, State::fall, Reason::dashEnded);
}

template <class Real>
void backflip(Tick<Real>& t, Mask<Real> lanes) {
  Real& vertical = t.body.verticalVelocity;
  const Mask<Real> landed = t.onGround(lanes, "land");
  assign(lanes && !landed, vertical, vertical - t.stats["backflipGravity"] * t.input.surface.gravity * t.input.dt);
  t.stats.note(lanes && !landed, "gravity", "{} takes the upward speed to {}", t.stats["backflipGravity"], vertical);
  steer(t, lanes, t.stats["backflipTurningDrag"], t.stats["backflipAirAcceleration"], t.stats["backflipTopSpeed"]);
  t.body.setVelocity(landed, Vec<Real>{});
  enter(t, landed, State::idle, Reason::landed);
  const Mask<Real> falling = t.below(lanes && !landed, "other moves", "the upward speed", vertical, 0.0F);
  trySpin(t, falling);
  tryPlunge(t, falling);
  tryGlide(t, falling);
}

template <class Real>
void spin(Tick<Real>& t, Mask<Real> lanes) {
  applyGravity(t, lanes);
  snap(t, lanes);
  tryPlunge(t, lanes);
  drive(t, lanes);
  const Mask<Real> over = t.atLeast(lanes, "end spin", "the time in it", t.body.age, t.stats["spinDuration"]);
  enter(t, over && t.body.grounded, State::idle, Reason::spinEnded);
  enter(t, over && !t.body.grounded, State::fall, Reason::spinEnded);
}

template <class Real>
void dive(Tick<Real>& t, Mask<Real> lanes) {
  applyGravity(t, lanes);
  tryJump(t, lanes);
  lean(t, lanes, "applyDiveSlopeFactor");
  aim(t, lanes);
  const Mask<Real> sliding = t.onGround(lanes, "slide");
  if (!any(sliding)) return;
  if (const Mask<Real> bending = sliding && t.intent.steering; any(bending)) {
    const Vec<Real> forward = forwardOf(t.body);
    const Vec<Real> right{forward.z, -forward.x};
    const Real degrees = dot(t.intent.direction, right) * t.stats["airDiveRotationSpeed"] * t.input.dt;
    t.body.setVelocity(bending, turn(t.velocity(), rotationBy(degrees)));
    t.stats.note(bending, "bend", "{} turns the velocity by {} degrees", t.stats["airDiveRotationSpeed"], degrees);
  }
  if (t.onSlope() && any(steep(t, sliding))) return slow(t, sliding, t.stats["airDiveSlopeFriction"]);
  slow(t, sliding, t.stats["airDiveFriction"]);
  leap(t, t.stopped(sliding, "hop"), t.stats["airDiveGroundLeapHeight"], Reason::leapt);
}

template <class Real>
void stomp(Tick<Real>& t, Mask<Real> lanes) {
  Pawn<Real>& body = t.body;
  const Mask<Real> hovering = (lanes && body.stompAirTimer <= 0.0F) ||
                              t.below(lanes, "hover", "the time so far", body.stompAirTimer, t.stats["stompAirTime"]);
  // The game leaves out dt here, so the drop is faster at a higher frame rate.
  assign(lanes && !hovering, body.verticalVelocity, body.verticalVelocity - t.stats["stompDownwardForce"]);
  t.stats.note(lanes && !hovering, "drop", "{} takes the upward speed to {}", t.stats["stompDownwardForce"],
               body.verticalVelocity);
  assign(hovering, body.stompAirTimer, body.stompAirTimer + t.input.dt);

  const Mask<Real> landed = t.onGround(lanes, "land");
  const Mask<Real> rested =
      t.atLeast(landed, "hop", "the time on the ground", body.stompGroundTimer, t.stats["stompGroundTime"]);
  // The later revision leaves out a hop of no height.
  const Mask<Real> stays = rested && t.later && t.stats["stompGroundLeapHeight"] == 0.0F;
  enter(t, stays, State::idle, Reason::landed);
  leap(t, rested && !stays, t.stats["stompGroundLeapHeight"], Reason::leapt);
  assign(landed && !rested, body.stompGroundTimer, body.stompGroundTimer + t.input.dt);
}

}  // namespace locosim::platformer::states
