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
  const Mask<Real> pushed =
      t.stats.where(lanes, (t.intent.pushed && !t.later) || t.intent.steering, "walk", "the stick {is} pushed");
  const Mask<Real> resting = t.stopped(lanes && !pushed, "stay idle");
  enter(t, pushed, State::walk, Reason::stickPushed);
  enter(t, lanes && !pushed && !resting, State::walk, Reason::stillMoving);
  if (t.heldFor(resting && !t.later, "crouch", button::crouch))
    enter(t, resting && !t.later, State::crouch, Reason::crouchHeld);
  if (any(t.later)) tryDash(t, lanes && t.later);
}

/// The lanes that push hard enough against their velocity. The later revision waits two frames more.
template <class Real>
LOCOSIM_INLINE Mask<Real> brakeTest(Tick<Real>& t, Mask<Real> lanes) {
  Mask<Real> passes = t.below(lanes, "brake", "the speed along the stick", dot(t.intent.direction, t.velocity()),
                              t.stats["brakeThreshold"]);
  if (!t.stats.hasLaterStats) return passes;
  if (const Mask<Real> limited = passes && t.stats["minSpeedToBrake"] >= 0.0F; any(limited)) {
    passes = (passes && !limited) ||
             t.above(limited, "brake", "the speed", length(t.velocity()), t.stats["minSpeedToBrake"]);
  }
  if (!any(t.later)) return passes;
  Real& frames = t.body.brakeFrames;
  assign(lanes && t.later, frames, select(passes, larger(frames, Real(1.0F)), Real(0.0F)));
  return (passes && !t.later) ||
         t.atLeast(passes && t.later, "brake", "the count of such frames", frames, kBrakeFrames);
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
    enter(t, t.stopped(coasting, "idle"), State::idle, Reason::stopped);
  }
  if (const Mask<Real> steering = lanes && t.intent.steering; any(steering)) {
    const Mask<Real> braking = brakeTest(t, steering);
    drive(t, steering && !braking);
    ease(t, steering && !braking && !t.later);
    enter(t, braking, State::brake, Reason::reversedStick);
  }
  if (t.heldFor(lanes && !t.later, "crouch", button::crouch))
    enter(t, lanes && !t.later, State::crouch, Reason::crouchHeld);
  if (!any(t.later)) return;
  ease(t, lanes && t.later);
  tryCrouch(t, lanes && t.later);
}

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
void crouch(Tick<Real>& t, Mask<Real> lanes) {
  const Mask<Real> later = lanes && t.later;
  applyGravity(t, lanes);
  snap(t, lanes);
  if (any(later)) tryJump(t, later && !t.stats.on("crouchJumpBackflip"));
  tryFall(t, lanes);
  slow(t, lanes, t.stats["crouchFriction"]);
  Mask<Real> staying = lanes && Mask<Real>(t.heldFor(lanes, "crouch", button::crouch));
  Mask<Real> wantsCrawl = t.intent.pushed;
  Mask<Real> mayCrawl = t.still();
  if (any(later)) {
    aim(t, later);
    assign(later && dot(t.velocity(), t.velocity()) <= 0.1F, t.body.sliding, 0.0F);
    const Mask<Real> sliding = later && t.body.sliding > 0.0F;
    staying = staying || t.stats.template compare<Relation::atMost>(sliding, "slide on", "the time in the slide",
                                                                    t.body.age, t.stats["minCrouchSlideDuration"]);
    wantsCrawl = wantsCrawl && (!later || t.stats.on("canCrawl"));
    mayCrawl = (mayCrawl && !later) || (later && !sliding);
  }
  enter(t, lanes && !staying, State::idle, Reason::crouchReleased);
  const Mask<Real> asking = t.stats.where(staying, wantsCrawl, "crawl", "the stick {is} asking for it");
  enter(t, t.stats.where(asking, mayCrawl, "crawl", "the slide {is} over, at a velocity of {}", t.body.velocity),
        State::crawl, Reason::stickPushed);
  flip(t, takeJump(t, staying && !wantsCrawl), t.stats["backflipBackwardForce"]);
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
void glide(Tick<Real>& t, Mask<Real> lanes) {
  Real& vertical = t.body.verticalVelocity;
  assign(lanes, vertical, larger(vertical - t.stats["glidingGravity"] * t.input.dt, -t.stats["glidingMaxFallSpeed"]));
  t.stats.note(lanes, "gravity", "{} takes the upward speed to {}, falling no faster than {}",
               t.stats["glidingGravity"], vertical, t.stats["glidingMaxFallSpeed"]);
  aim(t, lanes && !t.later);
  steer(t, lanes && !t.later, t.stats["glidingTurningDrag"], t.stats["airAcceleration"], t.stats["topSpeed"]);
  if (const Mask<Real> banking = lanes && t.later && t.intent.steering; any(banking)) {
    turnToward(t.body, banking, t.intent.direction, t.stats["glidingRotationSpeed"] * t.input.dt);
    t.stats.note(banking, "facing", "{} turns it toward the stick, to {}", t.stats["glidingRotationSpeed"],
                 t.body.facing);
    // The game passes the drag and the acceleration the wrong way round.
    steerAlong(t, banking, forwardOf(t.body), t.stats["airAcceleration"] * t.intent.tilt, t.stats["glidingTurningDrag"],
               t.stats["topSpeed"]);
  }
  enter(t, t.onGround(lanes, "land"), State::idle, Reason::landed);
  if (!t.heldFor(lanes, "glide", button::glide))
    enter(t, lanes && !t.body.grounded, State::fall, Reason::glideReleased);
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
  const Mask<Real> stays = rested && t.later && t.stats["stompGroundLeapHeight"] == 0.0F;
  enter(t, stays, State::idle, Reason::landed);
  leap(t, rested && !stays, t.stats["stompGroundLeapHeight"], Reason::leapt);
  assign(landed && !rested, body.stompGroundTimer, body.stompGroundTimer + t.input.dt);
}

}  // namespace locosim::platformer::states
