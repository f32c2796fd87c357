// From the stick to the direction that the player asks for.
#pragma once

#include "locosim/frame.hpp"
#include "model/stats.hpp"
#include "model/vector.hpp"

namespace locosim {

/// Presets that agree on these read the stick alike.
inline constexpr std::array<StatId, 3> kStickRules{"deadZone", "deadZoneMax", "deadZoneRemap"};

template <class Real>
struct Intent {
  Vec<Real> direction;    ///< Of length 1, or zero. Tilt does not affect speed.
  Mask<Real> pushed{};    ///< The stick is outside the dead zone.
  Mask<Real> steering{};  ///< `direction` is not zero. A push can be too slight to give one.
};

/// The engine's own dead zone, which game code never sees past.
template <class Real>
Vec<Real> roundDeadZone(const StatsOf<Real>& stats, const Vec<Real>& stick) {
  const Real& inner = stats["deadZone"];
  const Real& outer = stats["deadZoneMax"];
  const Real tilt = length(stick);
  const Real gain = select(tilt > outer, Real(1.0F), (tilt - inner) / (outer - inner));
  return select(tilt <= inner, Vec<Real>{}, stick * (gain / tilt));
}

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
  if (input.rawStick) stick = roundDeadZone(stats, stick);
  const Vec<Real> axis{crossDeadZone(stats, stick.x), crossDeadZone(stats, stick.z)};
  const Vec<Real> world = turn(axis, Rotation<Real>{camera.cos, camera.sin});
  const Real size = length(world);
  const Mask<Real> steering = size > 1e-5F;
  return {select(steering, world / size, Vec<Real>{}), !(axis.x == 0.0F && axis.z == 0.0F), steering};
}

}  // namespace locosim
