// A trace is mostly spent with every lane walking, and only the stick moving. The same rules play such a stretch
// here, compiled again with that known. They take one register of lanes through a whole frame before the next, so that
// its values stay in the processor, which works on the other parts while it waits for a division.
#pragma once

#include "controllers/platformer/step.hpp"
#include "sim/measure/batch.hpp"

namespace locosim::platformer {

/// For lanes that read the stick alike, and have no later stats. It does not advance `age`, which a walk never reads.
template <class Real>
class Walkers {
  using Part = typename Real::Part;
  static constexpr std::size_t kParts = kLaneCount<Real> / kLaneCount<Part>;

 public:
  Walkers(const StatsOf<Real>& stats, bool tracksFacing, bool reportsSteering)
      : tracksFacing_(tracksFacing), reportsSteering_(reportsSteering) {
    for (std::size_t part = 0; part < kParts; ++part) {
      for (std::size_t stat = 0; stat < kStatTable.size(); ++stat) stats_[part][stat] = stats.values[stat].part(part);
    }
  }

  /// Plays from `frame` while it can, and returns the first frame that it has not played. On entry and on return, the
  /// totals lack the speed of the last frame, which took `lastDt`.
  LOCOSIM_INLINE const CachedInput* play(const CachedInput* frame, Pawn<Real>& body, Totals<Real>& totals,
                                         float& lastDt) const {
    constexpr std::uint32_t kLeastFrames = 3;  // that repay the copying
    if (frame->onlySteersFor < kLeastFrames || !all(body.in[State::walk]) || !body.settled || any(body.jumpWaiting) ||
        frame->input.clock < body.allUnlockedAt) {
      return frame;
    }

    return tracksFacing_ || reportsSteering_ ? playStretch<true>(frame, body, totals, lastDt)
                                             : playStretch<false>(frame, body, totals, lastDt);
  }

 private:
  /// All that such a frame can change, in one part: the values that eachCarried lists.
  using Carried = std::array<Part, 10>;

  /// `withTurning` adds the facing and the turning speed, which most sweeps do not need.
  template <bool withTurning, class AnyReal, class Visit>
  static LOCOSIM_INLINE void eachCarried(Pawn<AnyReal>& body, Totals<AnyReal>& totals, Visit visit) {
    std::size_t index = 0;
    const auto each = [&](auto&... values) { (visit(values, index++), ...); };
    each(body.velocity.x, body.velocity.z, body.position.x, body.position.z, totals.peakSpeed, totals.distance.total,
         totals.distance.excess);
    if constexpr (withTurning) each(body.facing, body.facingResidue, totals.peakTurningSpeed);
  }

  template <bool withTurning>
  const CachedInput* playStretch(const CachedInput* frame, Pawn<Real>& body, Totals<Real>& totals,
                                 float& lastDt) const {
    // A frame writes to the other of these, so that it can be given up half done.
    std::array<Carried, kParts> one;
    std::array<Carried, kParts> other;
    Carried* before = one.data();
    Carried* after = other.data();
    for (std::size_t part = 0; part < kParts; ++part)
      eachCarried<withTurning>(body, totals,
                               [&](const Real& value, std::size_t index) { before[part][index] = value.part(part); });
    for (const CachedInput* end = frame + frame->onlySteersFor; frame != end; ++frame) {
      const bool played = frame->input.held != 0 ? playFrame<withTurning, button::run>(*frame, lastDt, before, after)
                                                 : playFrame<withTurning, 0>(*frame, lastDt, before, after);
      if (!played) break;
      std::swap(before, after);
      totals.seconds += static_cast<double>(lastDt);
      lastDt = frame->input.dt;
    }
    for (std::size_t part = 0; part < kParts; ++part)
      eachCarried<withTurning>(body, totals,
                               [&](Real& value, std::size_t index) { value.setPart(part, before[part][index]); });
    body.speedKnown = false;
    return frame;
  }

  /// False if a lane would stop walking.
  template <bool withTurning, Buttons held>
  LOCOSIM_FLATTEN bool playFrame(const PreparedInput& frame, float lastDt, const Carried* before,
                                 Carried* after) const {
    const float dt = frame.input.dt;

    const Vec<Part> direction{frame.intent.direction.x, frame.intent.direction.z};
    const Mask<Part> everyLane(true);
    for (std::size_t part = 0; part < kParts; ++part) {
      // These are made afresh, so that the compiler sees what is constant, and keeps the rest in registers.
      Pawn<Part> body;
      Totals<Part> totals;
      body.settled = true;
      eachCarried<withTurning>(body, totals, [&](Part& value, std::size_t index) { value = before[part][index]; });
      Input input;
      input.dt = dt;
      input.held = held;
      Intent<Part> intent{direction, everyLane, everyLane};
      Tick<Part> tick{{stats_[part].data(), false}, input, intent, body, withTurning && tracksFacing_, withTurning};

      if (any(pushingBack(tick, everyLane))) return false;
      totals.addSpeed(body.speed(), lastDt);
      early::walk(tick, everyLane);
      if (any(tick.entered)) return false;
      moveAlongFloor(tick);

      if (withTurning && reportsSteering_) totals.addTurning(body.steered, length(body.turning));
      eachCarried<withTurning>(body, totals, [&](const Part& value, std::size_t index) { after[part][index] = value; });
    }
    return true;
  }

  std::array<std::array<Part, kStatTable.size()>, kParts> stats_;

  bool tracksFacing_;
  bool reportsSteering_;
};

/// One character has no parts to overlap.
template <>
class Walkers<float> {
 public:
  Walkers(const StatsOf<float>& /*stats*/, bool /*tracksFacing*/, bool /*reportsSteering*/) {}
  static const CachedInput* play(const CachedInput* frame, Pawn<float>& /*body*/, Totals<float>& /*totals*/,
                                 float& /*lastDt*/) {
    return frame;
  }
};

}  // namespace locosim::platformer
