// From the stick to a direction, and the actions that change velocity and facing. Each acts on the given lanes only.
#pragma once

#include "base/vector.hpp"
#include "controllers/platformer/slope.hpp"
#include "locosim/frame.hpp"
#include "model/stats.hpp"

namespace locosim::platformer {

// From the stick to the direction that the player asks for.

/// The controller's dead zone, for one axis. `subtract` ignores the sign, which makes left stronger than right.
template <class Real>
Real crossDeadZone(const StatsOf<Real>& stats, const Real& axis) {
  const Real& zone = stats["deadZone"];
  const Real& rule = stats["deadZoneRemap"];
  const Mask<Real> shiftsUp = (rule == remap::bySign && axis < 0.0F) || (rule == remap::outward && axis > 0.0F);
  const Real remapped = (axis + select(shiftsUp, zone, -zone)) / (1.0F - zone);
  return select(magnitude(axis) <= zone, Real(0.0F), remapped);
}

/// `camera` is the rotation by the input's yaw.
template <class Real>
Intent<Real> readStick(const StatsOf<Real>& stats, const Input& input, const Rotation<float>& camera) {
  Vec<Real> stick{input.moveX, input.moveY};
  const Mask<Real> always(true);
  if (input.rawStick) {
    stick = roundDeadZone(stick, stats["deadZone"], stats["deadZoneMax"]);
    stats.note(always, "stick", "the engine's round dead zone, from {} to {}, leaves {}", stats["deadZone"],
               stats["deadZoneMax"], stick);
  }
  const Vec<Real> axis{crossDeadZone(stats, stick.x), crossDeadZone(stats, stick.z)};
  const Vec<Real> world = turn(axis, Rotation<Real>{camera.cos, camera.sin});
  const Real size = length(world);
  const Mask<Real> steering = size > 1e-5F;
  const Vec<Real> direction = select(steering, world / size, Vec<Real>{});
  stats.note(always, "stick", "through {} on each axis, with {}, it is {}", stats["deadZone"], stats["deadZoneRemap"],
             axis);
  stats.note(steering, "stick", "turned by the camera and made of length 1, it is the direction {}", direction);
  return {direction, !(axis.x == 0.0F && axis.z == 0.0F), steering, size};
}

// The actions that change velocity and facing. Each acts on the given lanes only.

/// Splits the velocity into a part along `direction`, which accelerates, and the turning velocity, which drag removes.
template <class Real>
void steerAlong(Tick<Real>& t, Mask<Real> lanes, const Vec<Real>& direction, const Real& drag, const Real& acceleration,
                const Real& top) {
  const Surface& surface = t.input.surface;
  Pawn<Real>& body = t.body;
  const Vec<Real>& velocity = t.velocity();

  const Real before = dot(direction, velocity);
  const Vec<Real> across = velocity - direction * before;
  const Vec<Real> side = shrink(across, drag * surface.turningDrag * t.input.dt);
  t.stats.note(lanes, "split", "the velocity {} is {} forward, along {}, and {} turning, across it", velocity, before,
               direction, across);
  t.stats.note(lanes, "turning", "{} takes the turning speed from {} to {}", drag, length(across), length(side));

  Real scaled;
  const Real& limit = surface.topSpeed == 1 ? top : scaled = top * surface.topSpeed;
  Mask<Real> gains = t.below(lanes && !t.later, "gain", "the speed", t.speed(), limit);
  if (any(t.later)) gains = gains || t.below(lanes && t.later, "gain", "the forward speed", before, top);
  gains = gains || t.below(lanes && !gains, "gain", "the forward speed", before, Real(0.0F));
  const Real along =
      select(gains, larger(smaller(before + acceleration * surface.acceleration * t.input.dt, limit), -limit), before);
  t.stats.note(gains, "forward", "{} takes the forward speed from {} to {}, within {}", acceleration, before, along,
               limit);
  t.stats.note(lanes && !gains, "forward", "{} adds nothing, so the forward speed stays {}", acceleration, along);

  t.body.setVelocity(lanes, direction * along + side);
  t.stats.note(lanes, "join", "forward and turning together are the velocity {}", body.velocity);
  if (t.stats.hasLaterStats) assign(lanes, body.lastLimit, limit);
  if (!t.reportsSteering) return;
  assign(lanes, body.forwardSpeed, along);
  assign(lanes, body.turning, side);
  body.steered = body.steered || lanes;
}

/// Along the stick, if it is pushed.
template <class Real>
LOCOSIM_INLINE void steer(Tick<Real>& t, Mask<Real> lanes, const Real& drag, const Real& acceleration,
                          const Real& top) {
  lanes = lanes && t.intent.steering;
  if (any(lanes)) steerAlong(t, lanes, t.intent.direction, drag, acceleration, top);
}

template <class Real>
void capSpeed(Tick<Real>& t, Mask<Real> lanes, const Real& top) {
  if (!any(lanes)) return;
  t.body.setVelocity(lanes, cap(t.velocity(), top));
  t.stats.note(lanes, "cap", "the speed is held to {}, which leaves {}", top, t.body.velocity);
}

/// Steers with the stats of one gait, on the ground or in the air.
template <class Real>
LOCOSIM_INLINE void driveAt(Tick<Real>& t, Mask<Real> lanes, bool running) {
  const StatsOf<Real>& stats = t.stats;
  const Real& top = running ? stats["runningTopSpeed"] : stats["topSpeed"];
  const Real& drag = running ? stats["runningTurningDrag"] : stats["turningDrag"];
  const Real& acceleration = running ? stats["runningAcceleration"] : stats["acceleration"];
  const Mask<Real> onGround = lanes && t.body.grounded;
  const Mask<Real> inAir = lanes && !t.body.grounded;
  stats.note(onGround && t.intent.steering, "gait",
             running ? "run is held, so the running stats apply" : "not running, so the walking stats apply");
  stats.note(inAir && t.intent.steering, "gait",
             running ? "in the air and running, so the air's stats and the running top speed apply"
                     : "in the air, so the air's stats and the walking top speed apply");
  const Real* limit = &top;
  Real scaled;
  Mask<Real> ownAirDrag{};
  if (stats.hasLaterStats) {
    const Real tilt = select(Mask<Real>(!running) && stats.on("applyInputMagnitude"), t.intent.tilt, Real(1.0F));
    scaled = larger(stats["minTopSpeed"], top * tilt);
    if (!all(scaled == top)) limit = &scaled;
    stats.note(lanes && !(scaled == top), "gait", "{} times {}, and no less than {}, is a top speed of {}", top, tilt,
               stats["minTopSpeed"], scaled);
    ownAirDrag = inAir && stats["airTurningDrag"] >= 0.0F;
  }
  steer(t, onGround, drag, acceleration, *limit);
  steer(t, inAir && !ownAirDrag, stats["turningDrag"], stats["airAcceleration"], *limit);
  steer(t, ownAirDrag, stats["airTurningDrag"], stats["airAcceleration"], *limit);

  const Mask<Real> mayRun = stats.stillOn("canRun");
  if (t.released(button::run)) capSpeed(t, lanes && mayRun && stats["overspeed"] == overspeed::clampOnRelease, top);
  const Mask<Real> unheld = lanes && !(mayRun && Mask<Real>(t.held(button::run)));
  if (any(unheld)) capSpeed(t, unheld && stats["overspeed"] == overspeed::clampUnlessRunning, top);
}

/// Steers with the walking, running or air stats.
template <class Real>
LOCOSIM_INLINE void drive(Tick<Real>& t, Mask<Real> lanes) {
  const Mask<Real> running = lanes && Mask<Real>(t.held(button::run)) && t.stats.stillOn("canRun") &&
                             (t.body.grounded || t.stats.stillOn("canRunOnAir"));
  if (any(running)) driveAt(t, running, true);
  if (const Mask<Real> walking = lanes && !running; any(walking)) driveAt(t, walking, false);
}

template <class Real>
void slow(Tick<Real>& t, Mask<Real> lanes, const Real& rate) {
  const Vec<Real> before = t.velocity();
  t.body.setVelocity(lanes, shrink(before, rate * t.input.surface.deceleration * t.input.dt));
  t.stats.note(lanes, "slow", "{} takes the speed from {} to {}", rate, length(before), length(t.body.velocity));
}

/// Friction, which the later revision leaves out during a lock.
template <class Real>
LOCOSIM_INLINE void rub(Tick<Real>& t, Mask<Real> lanes) {
  if (any(t.later)) lanes = lanes && !(t.later && t.input.clock < t.body.unlockAt);
  if (t.onSlope() && any(steep(t, lanes) && t.stats["slopeFriction"] >= 0.0F))
    return slow(t, lanes, t.stats["slopeFriction"]);
  slow(t, lanes, t.stats["friction"]);
}

template <class Real>
void shedOverspeed(Tick<Real>& t, Mask<Real> lanes) {
  const Vec<Real> velocity = t.velocity();
  const Real speed = length(velocity);
  const Real& last = t.body.lastLimit;
  const Real most = t.stats["decelerationToTopSpeed"] * t.input.dt;
  t.body.setVelocity(lanes && speed > last, velocity / speed * select(speed - last <= most, last, speed - most));
  t.stats.note(lanes && speed > last, "slow", "over the top speed, {} takes the speed from {} to {}",
               t.stats["decelerationToTopSpeed"], speed, length(t.body.velocity));
}

template <class Real>
LOCOSIM_INLINE void applyGravity(Tick<Real>& t, Mask<Real> lanes) {
  lanes = lanes && !t.body.grounded;
  if (!any(lanes)) return;
  Real& vertical = t.body.verticalVelocity;
  const Real fastest = -t.stats["gravityTopSpeed"];
  const Real gravity = select(vertical > 0.0F, t.stats["gravity"], t.stats["fallGravity"]);
  const Real pulled = larger(vertical - gravity * t.input.surface.gravity * t.input.dt, fastest);
  lanes = lanes && vertical > fastest;
  t.stats.note(lanes, "gravity", "{} takes the upward speed from {} to {}, falling no faster than {}",
               all(vertical > 0.0F) ? t.stats["gravity"] : t.stats["fallGravity"], vertical, pulled,
               t.stats["gravityTopSpeed"]);
  assign(lanes, vertical, pulled);
}

/// The game presses the character into the ground, so the vertical velocity there is not zero.
template <class Real>
LOCOSIM_INLINE void snap(Tick<Real>& t, Mask<Real> lanes) {
  lanes = lanes && t.body.grounded;
  if (!any(lanes) || t.body.settled) return;
  lanes = lanes && t.body.verticalVelocity <= 0.0F;
  assign(lanes, t.body.verticalVelocity, -t.stats["snapForce"]);
  t.stats.note(lanes, "ground", "{} presses the character down", t.stats["snapForce"]);
}

/// The least float whose root is 1e-5, the length below which the game does not turn.
inline constexpr float kLeastSquareToFace = 0x1.b7cdfap-34F;

/// Turns the facing toward `way` the short way, by at most `most` degrees.
template <class Real>
void turnToward(Pawn<Real>& body, Mask<Real> lanes, const Vec<Real>& way, const Real& most) {
  lanes = lanes && dot(way, way) >= kLeastSquareToFace;
  if (!any(lanes)) return;
  const Real target = headingOf(way.x, way.z);
  Real gap = target - body.facing - body.facingResidue;
  gap = select(gap > 180.0F, gap - 360.0F, gap);
  gap = select(gap <= -179.99F, gap + 360.0F, gap);  // a half turn goes clockwise

  const Mask<Real> lagging = lanes && magnitude(gap) > most;
  assign(lanes && !lagging, body.facing, target);
  assign(lanes && !lagging, body.facingResidue, 0.0F);
  if (!any(lagging)) return;
  const Real change = select(gap < 0.0F, -most, most) + body.facingResidue;
  const Real turned = body.facing + change;
  assign(lagging, body.facingResidue, change - (turned - body.facing));
  assign(lagging, body.facing,
         select(turned > 180.0F, turned - 360.0F, select(turned <= -180.0F, turned + 360.0F, turned)));
}

template <class Real>
LOCOSIM_INLINE void ease(Tick<Real>& t, Mask<Real> lanes) {
  if (!t.tracksFacing) return;
  const Real before = t.body.facing;
  turnToward(t.body, lanes, t.velocity(), t.stats["rotationSpeed"] * t.input.dt);
  t.stats.note(lanes && !(t.body.facing == before), "facing", "{} turns it toward the velocity, from {} to {}",
               t.stats["rotationSpeed"], before, t.body.facing);
}

template <class Real>
void aim(Tick<Real>& t, Mask<Real> lanes) {
  if (t.tracksFacing) turnToward(t.body, lanes, t.velocity(), Real(360.0F));
}

template <class Real>
Vec<Real> forwardOf(const Pawn<Real>& body) {
  return sinCosOfLanes(body.facing, sinCosDegrees);
}

}  // namespace locosim::platformer
