// The running figures behind the trace metrics, for one run or a batch.
#pragma once

#include <limits>

#include "base/vector.hpp"

namespace locosim {

/// A compensated (Kahan) sum. A plain float sum of a minute's frames is fine, but of an hour's is 0.2% off. Counts stay
/// exact beyond 2^24, with the odd ones held in `excess`.
template <class Real>
struct Sum {
  Real total = 0.0F;
  Real excess = 0.0F;

  LOCOSIM_INLINE void add(Mask<Real> lanes, const Real& amount) {
    if (!any(lanes)) return;
    const Real corrected = amount - excess;
    const Real grown = total + corrected;
    assign(lanes, excess, grown - total - corrected);
    assign(lanes, total, grown);
  }
};

template <class Real>
struct Totals {
  Real peakSpeed = 0.0F;
  Real peakTurningSpeed = 0.0F;
  Real peakHeight = -std::numeric_limits<float>::max();
  Sum<Real> distance;
  Sum<Real> airTime;
  Sum<Real> brakes;
  Sum<Real> transitions;
  Real finalSpeed = 0.0F;
  Vec<Real> finalPosition;
  double seconds = 0;

  LOCOSIM_INLINE void addSpeed(const Real& speed, float dt) {
    peakSpeed = larger(speed, peakSpeed);
    distance.add(Mask<Real>(true), speed * dt);
    seconds += static_cast<double>(dt);
  }

  LOCOSIM_INLINE void addTurning(Mask<Real> steered, const Real& turningSpeed) {
    assign(steered, peakTurningSpeed, larger(turningSpeed, peakTurningSpeed));
  }

  LOCOSIM_INLINE void addHeight(const Real& height, Mask<Real> grounded, float dt) {
    peakHeight = larger(height, peakHeight);
    airTime.add(!grounded, dt);
  }

  LOCOSIM_INLINE void addChange(Mask<Real> changed, Mask<Real> braking) {
    transitions.add(changed, 1.0F);
    brakes.add(changed && braking, 1.0F);
  }
};

/// Which of Totals's four groups of figures a batch needs to keep.
struct TotalsNeeded {
  bool speed = false;
  bool turning = false;
  bool height = false;
  bool changes = false;

  bool operator==(const TotalsNeeded&) const = default;
};

}  // namespace locosim
