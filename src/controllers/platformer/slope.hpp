// The platformer on an endless plane that rises along +z. Only single characters meet one, so none of this is in the
// lanes.
#pragma once

#include "controllers/platformer/pawn.hpp"

namespace locosim::platformer {

/// Degrees beyond which the game takes the ground for a slope.
inline constexpr float kSteepAngle = 20;

/// Grounded on such a slope. The later revision has that test only where it still has `slopeFriction`.
template <class Real>
LOCOSIM_INLINE Mask<Real> steep(const Tick<Real>& t, Mask<Real> lanes) {
  if (!t.onSlope() || magnitude(t.slope->degrees) <= kSteepAngle) return {};
  return lanes && t.body.grounded && (!t.later || t.stats["slopeFriction"] >= 0.0F);
}

/// Pushes downhill whichever way the character goes, and by the cosine, so it is strongest just past 20 degrees.
template <class Real>
LOCOSIM_INLINE void lean(Tick<Real>& t, Mask<Real> lanes, Stat allowedBy) {
  if (!t.onSlope()) return;
  lanes = steep(t, lanes) && t.stats.on(allowedBy);
  if (!any(lanes)) return;
  const float downhill = t.slope->degrees > 0 ? -1 : 1;
  const Vec<Real> velocity = t.velocity();
  const Mask<Real> descends = velocity.z * downhill > 0.0F;
  const Real force = select(descends, t.stats["slopeDownwardForce"], t.stats["slopeUpwardForce"]);
  t.body.setVelocity(lanes, Vec<Real>{velocity.x, velocity.z + force * t.slope->cos * t.input.dt * downhill});
  t.stats.note(lanes, "slope", "{} pushes downhill, which leaves the velocity {}",
               all(descends) ? t.stats["slopeDownwardForce"] : t.stats["slopeUpwardForce"], t.body.velocity);
}

/// After the move along the floor. The capsule is lifted, and what is then still inside the plane is pushed back out.
template <class Real>
void moveUpSlope(Tick<Real>& t) {
  constexpr float kEarlyStep = 0.3F;
  constexpr float kLaterStep = 0.2F;
  Pawn<Real>& body = t.body;
  const Plane& plane = *t.slope;
  const Real rise = body.verticalVelocity * t.input.dt;
  const Real early = select(body.verticalVelocity > 0.0F, rise, Real(kEarlyStep));
  const Real later = select(body.grounded, select(body.verticalVelocity >= 0.0F, rise, Real(kLaterStep)), Real(0.0F));
  const Real lift = select(t.later, later, early);
  const Real deep = plane.base + body.position.z * plane.gradient - (body.height + lift);
  const Mask<Real> pushed = Mask<Real>(t.input.floor) && deep > 0.0F;
  assign(pushed, body.position.z, body.position.z - deep * plane.sin * plane.cos);
  body.floorHeight = plane.base + body.position.z * plane.gradient;
  assign(pushed, body.height, body.floorHeight - lift);
}

/// The ground test, which allows for the capsule's skin.
template <class Real>
Mask<Real> restsOnSlope(const Tick<Real>& t) {
  constexpr float kEarlyReach = 0.095F;
  constexpr float kLaterReach = 0.09F;
  constexpr float kLaterReachIfGrounded = 0.39F;
  const Pawn<Real>& body = t.body;
  const Real above = body.height - body.floorHeight;
  const Mask<Real> early = above <= kEarlyReach && body.verticalVelocity <= 0.0F;
  const Mask<Real> later = above <= select(body.grounded, Real(kLaterReachIfGrounded), Real(kLaterReach)) &&
                           body.verticalVelocity * t.slope->cos <= body.velocity.z * t.slope->sin;
  return (early && !t.later) || (later && t.later);
}

}  // namespace locosim::platformer
