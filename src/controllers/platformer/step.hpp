// One frame, for one character or a batch of them.
#pragma once

#include "controllers/platformer/revisions.hpp"
#include "controllers/platformer/states.hpp"

namespace locosim::platformer {

/// Metres above the floor at which a character that is not rising counts as on it.
inline constexpr float kGroundReach = 0.1F;

template <class Real>
LOCOSIM_INLINE void takeInput(Tick<Real>& t) {
  Pawn<Real>& body = t.body;
  if (t.input.floor && !body.hadFloor) {
    body.floorHeight = body.height;
    if (t.onSlope()) t.slope->base = unpack(body.height - body.position.z * t.slope->gradient)[0];
  }
  body.hadFloor = t.input.floor;
  if (t.pressed(button::jump)) {
    body.jumpAt = t.input.clock;
    body.jumpWaiting = Mask<Real>(true);
  }
  if (t.input.lock > 0) lockStick(t, Mask<Real>(true), t.input.lock);
  if (t.input.clock < body.allUnlockedAt) {
    const Mask<Real> locked = t.input.clock < body.unlockAt;
    t.stats.note(locked, "stick", "it is locked for {} s more, and ignored", body.unlockAt - t.input.clock);
    assign(locked, t.intent.direction, Vec<Real>{});
    t.intent.pushed = t.intent.pushed && !locked;
    t.intent.steering = t.intent.steering && !locked;
  }
}

template <class Real>
LOCOSIM_INLINE void runStates(Tick<Real>& t) {
  Pawn<Real>& body = t.body;
  if (body.changed) body.wasIn = body.in;
  body.steered = {};
  const StateLanes<Real>& in = body.wasIn;

  if (any(in[State::idle] && !t.later)) early::idle(t, in[State::idle] && !t.later);
  if (any(in[State::walk] && !t.later)) early::walk(t, in[State::walk] && !t.later);
  if (any(in[State::crouch] && !t.later)) early::crouch(t, in[State::crouch] && !t.later);
  if (any(in[State::glide] && !t.later)) early::glide(t, in[State::glide] && !t.later);
  if (any(t.later)) {
    if (any(in[State::idle] && t.later)) later::idle(t, in[State::idle] && t.later);
    if (any(in[State::walk] && t.later)) later::walk(t, in[State::walk] && t.later);
    if (any(in[State::crouch] && t.later)) later::crouch(t, in[State::crouch] && t.later);
    if (any(in[State::glide] && t.later)) later::glide(t, in[State::glide] && t.later);
  }
  if (any(in[State::brake])) states::brake(t, in[State::brake]);
  if (any(in[State::fall])) states::fall(t, in[State::fall]);
  if (any(in[State::crawl])) states::crawl(t, in[State::crawl]);
  if (any(in[State::dash])) states::dash(t, in[State::dash]);
  if (any(in[State::backflip])) states::backflip(t, in[State::backflip]);
  if (any(in[State::spin])) states::spin(t, in[State::spin]);
  if (any(in[State::dive])) states::dive(t, in[State::dive]);
  if (any(in[State::stomp])) states::stomp(t, in[State::stomp]);
  body.age = body.age + t.input.dt;
}

template <class Real>
LOCOSIM_INLINE void moveAlongFloor(Tick<Real>& t) {
  t.body.position = t.body.position + t.body.velocity * t.input.dt;
  if (t.onSlope()) moveUpSlope(t);
}

template <class Real>
LOCOSIM_INLINE void moveVertically(Tick<Real>& t) {
  Pawn<Real>& body = t.body;
  body.height = body.height + body.verticalVelocity * t.input.dt;
  if (t.input.floor) body.height = larger(body.height, body.floorHeight);
}

template <class Real>
LOCOSIM_INLINE void findGround(Tick<Real>& t, Mask<Real> lanes) {
  Pawn<Real>& body = t.body;
  const Mask<Real> wasGrounded = body.grounded;
  const Mask<Real> rests =
      t.onSlope() ? restsOnSlope(t) : body.height - body.floorHeight <= kGroundReach && body.verticalVelocity <= 0.0F;
  const Mask<Real> supported = Mask<Real>(t.input.floor) && rests;
  body.grounded = (lanes && supported) || (wasGrounded && !lanes);
  if (const Mask<Real> landed = body.grounded && !wasGrounded; any(landed)) {
    t.stats.note(landed, "ground", "{} m above the floor and not rising, the character is now on it",
                 body.height - body.floorHeight);
    assign(landed, body.jumps, 0.0F);
    assign(landed, body.airDashes, 0.0F);
    assign(landed, body.airSpins, 0.0F);
    if (any(t.later)) assign(landed, body.jumpedFromGround, 0.0F);
  }
  if (const Mask<Real> left = wasGrounded && !body.grounded; any(left)) {
    t.stats.note(left, "ground", "the character has left it");
    assign(left, body.leftGroundAt, t.input.clock);
    assign(left && body.verticalVelocity < 0.0F, body.verticalVelocity, 0.0F);
  }
}

/// `t.intent` comes from readStick, and is cleared here in the lanes whose movement is locked.
template <class Real>
LOCOSIM_INLINE void step(Tick<Real>& t) {
  Pawn<Real>& body = t.body;
  takeInput(t);
  if (any(t.later)) {
    findGround(t, t.later);
    assign(body.brakeFrames > 0.0F, body.brakeFrames, smaller(body.brakeFrames + 1.0F, Real(kBrakeFrames)));
  }
  runStates(t);
  body.changed = any(t.entered);
  if (body.changed) assign(t.entered, body.age, 0.0F);
  moveAlongFloor(t);
  // Whatever lifts a grounded character also enters a state, so without that the rest would change nothing.
  if (body.settled && t.input.floor && !body.changed) return;
  moveVertically(t);
  findGround(t, !t.later);
  body.settled = kLaneCount<Real> > 1 && !any(t.later) && all(body.grounded) && all(body.height == body.floorHeight) &&
                 all(body.verticalVelocity == -t.stats["snapForce"]);
}

}  // namespace locosim::platformer
