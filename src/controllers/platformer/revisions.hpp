// The four states whose order of rules differs between the revisions: first the steps that both take, then what the
// early revision does in a frame, then what the later one does.
#pragma once

#include "controllers/platformer/changes.hpp"

namespace locosim::platformer {

/// Returns the lanes that stay idle.
template <class Real>
LOCOSIM_INLINE Mask<Real> tryWalk(Tick<Real>& t, Mask<Real> lanes, Mask<Real> wantsWalk) {
  const Mask<Real> pushed = t.stats.where(lanes, wantsWalk, "walk", "the stick {is} pushed");
  const Mask<Real> resting = t.stopped(lanes && !pushed, "stay idle");
  enter(t, pushed, State::walk, Reason::stickPushed);
  enter(t, lanes && !pushed && !resting, State::walk, Reason::stillMoving);
  return resting;
}

/// What slows a walk: being over the top speed, and friction where the stick does not steer.
template <class Real>
LOCOSIM_INLINE void coast(Tick<Real>& t, Mask<Real> lanes) {
  const Mask<Real> shedding = lanes && t.body.grounded && t.stats.turnedOn("decelerateWhenOverTopSpeed");
  if (any(shedding)) shedOverspeed(t, shedding);
  const Mask<Real> coasting = lanes && !t.intent.steering;
  if (!any(coasting)) return;
  rub(t, coasting);
  enter(t, t.stopped(coasting, "idle"), State::idle, Reason::stopped);
}

/// The lanes that push hard enough against their velocity to brake.
template <class Real>
LOCOSIM_INLINE Mask<Real> pushingBack(Tick<Real>& t, Mask<Real> lanes) {
  const Mask<Real> passes = t.below(lanes, "brake", "the speed along the stick", dot(t.intent.direction, t.velocity()),
                                    t.stats["brakeThreshold"]);
  if (!t.stats.hasLaterStats) return passes;
  const Mask<Real> limited = passes && t.stats["minSpeedToBrake"] >= 0.0F;
  if (!any(limited)) return passes;
  return (passes && !limited) ||
         t.above(limited, "brake", "the speed", length(t.velocity()), t.stats["minSpeedToBrake"]);
}

/// The ways out of a crouch: to stand, to crawl, or to backflip.
template <class Real>
void tryRise(Tick<Real>& t, Mask<Real> lanes, Mask<Real> staying, Mask<Real> wantsCrawl, Mask<Real> mayCrawl) {
  enter(t, lanes && !staying, State::idle, Reason::crouchReleased);
  const Mask<Real> asking = t.stats.where(staying, wantsCrawl, "crawl", "the stick {is} asking for it");
  enter(t, t.stats.where(asking, mayCrawl, "crawl", "the slide {is} over, at a velocity of {}", t.body.velocity),
        State::crawl, Reason::stickPushed);
  flip(t, takeJump(t, staying && !wantsCrawl), t.stats["backflipBackwardForce"]);
}

template <class Real>
void applyGlidingGravity(Tick<Real>& t, Mask<Real> lanes) {
  Real& vertical = t.body.verticalVelocity;
  assign(lanes, vertical, larger(vertical - t.stats["glidingGravity"] * t.input.dt, -t.stats["glidingMaxFallSpeed"]));
  t.stats.note(lanes, "gravity", "{} takes the upward speed to {}, falling no faster than {}",
               t.stats["glidingGravity"], vertical, t.stats["glidingMaxFallSpeed"]);
}

template <class Real>
void tryEndGlide(Tick<Real>& t, Mask<Real> lanes) {
  enter(t, t.onGround(lanes, "land"), State::idle, Reason::landed);
  if (!t.heldFor(lanes, "glide", button::glide))
    enter(t, lanes && !t.body.grounded, State::fall, Reason::glideReleased);
}

namespace early {

template <class Real>
void idle(Tick<Real>& t, Mask<Real> lanes) {
  applyGravity(t, lanes);
  snap(t, lanes);
  tryJump(t, lanes);
  tryFall(t, lanes);
  trySpin(t, lanes);
  lean(t, lanes, "applySlopeFactor");
  rub(t, lanes);
  const Mask<Real> resting = tryWalk(t, lanes, t.intent.pushed || t.intent.steering);
  if (t.heldFor(resting, "crouch", button::crouch)) enter(t, resting, State::crouch, Reason::crouchHeld);
}

template <class Real>
void walk(Tick<Real>& t, Mask<Real> lanes) {
  applyGravity(t, lanes);
  snap(t, lanes);
  tryJump(t, lanes);
  tryFall(t, lanes);
  trySpin(t, lanes);
  tryDash(t, lanes);
  lean(t, lanes, "applySlopeFactor");
  coast(t, lanes);
  if (const Mask<Real> steering = lanes && t.intent.steering; any(steering)) {
    const Mask<Real> braking = pushingBack(t, steering);
    drive(t, steering && !braking);
    ease(t, steering && !braking);
    enter(t, braking, State::brake, Reason::reversedStick);
  }
  if (t.heldFor(lanes, "crouch", button::crouch)) enter(t, lanes, State::crouch, Reason::crouchHeld);
}

template <class Real>
void crouch(Tick<Real>& t, Mask<Real> lanes) {
  applyGravity(t, lanes);
  snap(t, lanes);
  tryFall(t, lanes);
  slow(t, lanes, t.stats["crouchFriction"]);
  const Mask<Real> held = lanes && Mask<Real>(t.heldFor(lanes, "crouch", button::crouch));
  tryRise(t, lanes, held, t.intent.pushed, t.still());
}

template <class Real>
void glide(Tick<Real>& t, Mask<Real> lanes) {
  applyGlidingGravity(t, lanes);
  aim(t, lanes);
  steer(t, lanes, t.stats["glidingTurningDrag"], t.stats["airAcceleration"], t.stats["topSpeed"]);
  tryEndGlide(t, lanes);
}

}  // namespace early

namespace later {

template <class Real>
void idle(Tick<Real>& t, Mask<Real> lanes) {
  applyGravity(t, lanes);
  snap(t, lanes);
  tryJump(t, lanes);
  tryFall(t, lanes);
  tryCrouch(t, lanes);
  trySpin(t, lanes);
  lean(t, lanes, "applySlopeFactor");
  rub(t, lanes);
  tryWalk(t, lanes, t.intent.steering);
  tryDash(t, lanes);
}

template <class Real>
void walk(Tick<Real>& t, Mask<Real> lanes) {
  applyGravity(t, lanes);
  snap(t, lanes);
  tryJump(t, lanes);
  tryFall(t, lanes);
  trySpin(t, lanes);
  tryDash(t, lanes);
  lean(t, lanes, "applySlopeFactor");
  coast(t, lanes);
  if (const Mask<Real> steering = lanes && t.intent.steering; any(steering)) {
    const Mask<Real> reversed = pushingBack(t, steering);
    Real& frames = t.body.brakeFrames;
    assign(steering, frames, select(reversed, larger(frames, Real(1.0F)), Real(0.0F)));
    const Mask<Real> braking = t.atLeast(reversed, "brake", "the count of such frames", frames, kBrakeFrames);
    drive(t, steering && !braking);
    enter(t, braking, State::brake, Reason::reversedStick);
  }
  ease(t, lanes);
  tryCrouch(t, lanes);
}

template <class Real>
void crouch(Tick<Real>& t, Mask<Real> lanes) {
  applyGravity(t, lanes);
  snap(t, lanes);
  tryJump(t, lanes && !t.stats.on("crouchJumpBackflip"));
  tryFall(t, lanes);
  slow(t, lanes, t.stats["crouchFriction"]);
  const Mask<Real> held = lanes && Mask<Real>(t.heldFor(lanes, "crouch", button::crouch));
  aim(t, lanes);
  assign(lanes && dot(t.velocity(), t.velocity()) <= 0.1F, t.body.sliding, 0.0F);
  const Mask<Real> sliding = lanes && t.body.sliding > 0.0F;
  const Mask<Real> mustSlide = t.stats.template compare<Relation::atMost>(
      sliding, "slide on", "the time in the slide", t.body.age, t.stats["minCrouchSlideDuration"]);
  tryRise(t, lanes, held || mustSlide, t.intent.pushed && t.stats.on("canCrawl"), !sliding);
}

template <class Real>
void glide(Tick<Real>& t, Mask<Real> lanes) {
  applyGlidingGravity(t, lanes);
  if (const Mask<Real> banking = lanes && t.intent.steering; any(banking)) {
    turnToward(t.body, banking, t.intent.direction, t.stats["glidingRotationSpeed"] * t.input.dt);
    t.stats.note(banking, "facing", "{} turns it toward the stick, to {}", t.stats["glidingRotationSpeed"],
                 t.body.facing);
    // The game passes the drag and the acceleration the wrong way round.
    steerAlong(t, banking, forwardOf(t.body), t.stats["airAcceleration"] * t.intent.tilt, t.stats["glidingTurningDrag"],
               t.stats["topSpeed"]);
  }
  tryEndGlide(t, lanes);
}

}  // namespace later
}  // namespace locosim::platformer
