// Changing state, and the attempts that may lead to it. A change takes effect at once, but the rest of the old state's
// list still runs, so the last change in a frame wins.
#pragma once

#include "controllers/platformer/motion.hpp"

namespace locosim::platformer {

/// The later revision brakes on the third frame of a reversed stick.
inline constexpr float kBrakeFrames = 3;
/// Seconds for which a backflip ignores the stick.
inline constexpr float kBackflipLock = 0.25F;

template <class Real>
void lockStick(Tick<Real>& t, Mask<Real> lanes, float seconds) {
  const float until = t.input.clock + seconds;
  assign(lanes, t.body.unlockAt, until);
  if (until > t.body.allUnlockedAt) t.body.allUnlockedAt = until;
}

template <class Real>
void launch(Tick<Real>& t, Mask<Real> lanes, const Real& forward, const Real& upward) {
  t.body.setVelocity(lanes, forwardOf(t.body) * forward);
  assign(lanes, t.body.verticalVelocity, upward);
  t.stats.note(lanes, "launch", "{} along the facing gives the velocity {}, and the upward speed is {}", forward,
               t.body.velocity, upward);
}

template <class Real>
void runEntry(Tick<Real>& t, Mask<Real> lanes, State state) {
  Pawn<Real>& body = t.body;
  switch (state) {
    case State::dash:
      if (any(t.later)) assign(lanes, body.speedBeforeDash, length(t.velocity()));
      launch(t, lanes, t.stats["dashForce"], Real(0.0F));
      break;
    case State::dive: launch(t, lanes, t.stats["airDiveForwardForce"], Real(0.0F)); break;
    case State::glide:
      assign(lanes, body.verticalVelocity, 0.0F);
      aim(t, lanes && t.later);
      break;
    case State::crouch:
      if (!any(t.later)) break;
      assign(lanes && t.later, body.sliding,
             select(length(t.velocity()) >= t.stats["minSpeedToSlide"], Real(1.0F), Real(0.0F)));
      t.body.setVelocity(lanes && t.later && body.sliding == 0.0F, Vec<Real>{});
      break;
    case State::spin:
      assign(lanes && !body.grounded, body.verticalVelocity, t.stats["airSpinUpwardForce"]);
      t.stats.note(lanes && !body.grounded, "launch", "the upward speed is {}", t.stats["airSpinUpwardForce"]);
      break;
    case State::stomp:
      t.body.setVelocity(lanes, Vec<Real>{});
      assign(lanes, body.verticalVelocity, 0.0F);
      assign(lanes, body.stompAirTimer, 0.0F);
      assign(lanes, body.stompGroundTimer, 0.0F);

      break;
    case State::backflip:
      assign(lanes, body.jumps, 1.0F);
      lockStick(t, lanes && t.stats.on("backflipLockMovement"), kBackflipLock);
      break;
    default: break;
  }
}

template <class Real>
void changeState(Tick<Real>& t, Mask<Real> lanes, State state, Reason reason) {
  Pawn<Real>& body = t.body;
  if (const Mask<Real> dashing = lanes && body.in[State::dash]; any(dashing)) {
    capSpeed(t, dashing, select(t.later, larger(t.stats["topSpeed"], body.speedBeforeDash), t.stats["topSpeed"]));
  }
  if (any(t.later)) assign(lanes, body.sliding, 0.0F);
  if (any(lanes && !body.in[state])) body.reason = reason;
  if constexpr (kLaneCount<Real> == 1) {
    t.stats.note(lanes, "state", "it becomes {} ({})", kStateNames[static_cast<std::size_t>(state)],
                 kReasonTable[static_cast<std::size_t>(reason)].name);
  }
  body.in.put(lanes, state);
  t.entered = t.entered || lanes;
  runEntry(t, lanes, state);
}

template <class Real>
LOCOSIM_INLINE void enter(Tick<Real>& t, Mask<Real> lanes, State state, Reason reason) {
  // Only Walkers plays a part of a batch, and it gives up a frame in which any lane enters a state.
  if constexpr (requires { requires std::is_same_v<Real, typename Real::Part>; }) {
    t.entered = t.entered || lanes;
  } else if (any(lanes)) {
    changeState(t, lanes, state, reason);
  }
}

template <class Real>
void leap(Tick<Real>& t, Mask<Real> lanes, const Real& upward, Reason reason) {
  assign(lanes, t.body.verticalVelocity, upward);
  t.stats.note(lanes, "launch", "the upward speed is {}", upward);
  enter(t, lanes, State::fall, reason);
}

/// The lanes with a recent press of jump that has not been used.
template <class Real>
LOCOSIM_INLINE Mask<Real> withJumpWaiting(const Tick<Real>& t, Mask<Real> lanes) {
  lanes = lanes && t.body.jumpWaiting;
  if (!any(lanes)) return lanes;
  if (t.body.jumpAt == kLongAgo) return t.stats.where(lanes, {}, "jump", "a press of jump {is} waiting to be used");
  const Mask<Real> recent =
      t.below(lanes, "jump", "the time since the press", t.input.clock - t.body.jumpAt, t.stats["jumpBuffer"]);
  // The clock never runs back, so a batch forgets a stale press, and is spared this test. A Body keeps it, for scripts.
  if constexpr ((kLaneCount<Real>) > 1) t.body.jumpWaiting = t.body.jumpWaiting && (recent || !lanes);
  return recent;
}

/// Uses up a recent press of jump, and returns the lanes that had one.
template <class Real>
Mask<Real> takeJump(Tick<Real>& t, Mask<Real> lanes) {
  lanes = withJumpWaiting(t, lanes);
  t.body.jumpWaiting = t.body.jumpWaiting && !lanes;
  return lanes;
}

template <class Real>
void startJump(Tick<Real>& t, Mask<Real> lanes) {
  Pawn<Real>& body = t.body;
  const Mask<Real> grounded = t.onGround(lanes, "jump");
  const Mask<Real> inAir = lanes && !grounded;
  const Mask<Real> hasAirJump =
      t.below(inAir && body.jumps > 0.0F, "jump", "the count of jumps", body.jumps, t.stats["multiJumps"]);
  const Mask<Real> coyote =
      t.stats.where(inAir && body.jumps == 0.0F, t.input.clock < body.leftGroundAt + t.stats["coyoteJumpThreshold"],
                    "jump", "the time since the ground, {}, {is} below {}", t.input.clock - body.leftGroundAt,
                    t.stats["coyoteJumpThreshold"]);
  lanes = takeJump(t, grounded || hasAirJump || coyote);
  assign(lanes, body.jumps, body.jumps + 1.0F);
  if (any(t.later)) assign(lanes, body.jumpedFromGround, select(body.grounded || coyote, Real(1.0F), Real(0.0F)));
  leap(t, lanes, t.stats["maxJumpHeight"], Reason::jumped);
}

template <class Real>
void cutJumpShort(Tick<Real>& t, Mask<Real> lanes) {
  Real& vertical = t.body.verticalVelocity;
  lanes = lanes && select(t.later, t.body.jumpedFromGround, t.body.jumps) > 0.0F;
  t.stats.note(lanes, "cut", "jump was let go, so the upward speed, {}, is held to {}", vertical,
               t.stats["minJumpHeight"]);
  assign(lanes, vertical, smaller(vertical, t.stats["minJumpHeight"]));
}

template <class Real>
LOCOSIM_INLINE void tryJump(Tick<Real>& t, Mask<Real> lanes) {
  lanes = t.stats.allowed(lanes, "jump", "canJump");
  if (any(withJumpWaiting(t, lanes))) startJump(t, lanes);
  if (t.released(button::jump)) cutJumpShort(t, lanes);
}

template <class Real>
LOCOSIM_INLINE void tryFall(Tick<Real>& t, Mask<Real> lanes) {
  enter(t, t.inAir(lanes, "fall"), State::fall, Reason::leftGround);
}

template <class Real>
LOCOSIM_INLINE void trySpin(Tick<Real>& t, Mask<Real> lanes) {
  if (!t.pressedFor(lanes, "spin", button::spin)) return;
  Pawn<Real>& body = t.body;
  lanes = t.stats.allowed(lanes, "spin", "canSpin");
  lanes = (lanes && body.grounded) || t.stats.allowed(lanes && !body.grounded, "spin", "canAirSpin");
  lanes = t.below(lanes, "spin", "the count of air spins", body.airSpins, t.stats["allowedAirSpins"]);
  assign(lanes && !body.grounded, body.airSpins, body.airSpins + 1.0F);
  enter(t, lanes, State::spin, Reason::spinPressed);
}

template <class Real>
LOCOSIM_INLINE void tryDash(Tick<Real>& t, Mask<Real> lanes) {
  if (!t.pressedFor(lanes, "dash", button::dash)) return;
  Pawn<Real>& body = t.body;
  const Mask<Real> onGround =
      t.above(t.stats.allowed(lanes && body.grounded, "dash", "canGroundDash"), "dash", "the time since the last dash",
              t.input.clock - body.lastDashAt, t.stats["groundDashCoolDown"]);
  const Mask<Real> inAir = t.below(t.stats.allowed(lanes && !body.grounded, "dash", "canAirDash"), "dash",
                                   "the count of air dashes", body.airDashes, t.stats["allowedAirDashes"]);
  assign(inAir, body.airDashes, body.airDashes + 1.0F);
  assign(onGround || inAir, body.lastDashAt, t.input.clock);
  enter(t, onGround || inAir, State::dash, Reason::dashPressed);
}

/// The later revision's way into a crouch.
template <class Real>
LOCOSIM_INLINE void tryCrouch(Tick<Real>& t, Mask<Real> lanes) {
  if (!t.heldFor(lanes, "crouch", button::crouch)) return;
  lanes = t.onGround(t.stats.allowed(lanes, "crouch", "canCrouch"), "crouch");
  const Mask<Real> maySlide = t.stats.allowed(lanes, "crouch", "canCrouchSlide");
  enter(t, maySlide || t.stopped(lanes && !maySlide, "crouch"), State::crouch, Reason::crouchHeld);
}

template <class Real>
void tryPlunge(Tick<Real>& t, Mask<Real> lanes) {
  lanes = lanes && !t.body.grounded;
  if (t.pressedFor(lanes, "dive", button::dive))
    enter(t, t.stats.allowed(lanes, "dive", "canAirDive"), State::dive, Reason::divePressed);
  if (t.pressedFor(lanes, "stomp", button::stomp))
    enter(t, t.stats.allowed(lanes, "stomp", "canStompAttack"), State::stomp, Reason::stompPressed);
}

template <class Real>
void tryGlide(Tick<Real>& t, Mask<Real> lanes) {
  if (!t.heldFor(lanes, "glide", button::glide)) return;
  lanes = t.inAir(t.stats.allowed(lanes, "glide", "canGlide"), "glide");
  lanes = t.stats.template compare<Relation::atMost>(lanes, "glide", "the upward speed", t.body.verticalVelocity, 0.0F);
  enter(t, lanes, State::glide, Reason::glideHeld);
}

template <class Real>
void flip(Tick<Real>& t, Mask<Real> lanes, const Real& push) {
  lanes = t.stats.allowed(lanes, "backflip", "canBackflip");
  if (!any(lanes)) return;
  t.stats.note(lanes, "launch", "it goes backward by {}", push);
  launch(t, lanes, -push, t.stats["backflipJumpHeight"]);
  enter(t, lanes, State::backflip, Reason::backflipped);
}

}  // namespace locosim::platformer
