// All that carries over from one frame to the next, and what the rules see during a frame.
#pragma once

#include <limits>

#include "controllers/platformer/stat_table.hpp"
#include "model/names.hpp"
#include "model/rules.hpp"

namespace locosim::platformer {

inline constexpr float kLongAgo = -std::numeric_limits<float>::infinity();

/// For each state, the lanes that are in it.
template <class Real>
struct StateLanes {
  std::array<Mask<Real>, kStateCount> lanes{};

  LOCOSIM_INLINE Mask<Real>& operator[](State state) { return lanes[static_cast<std::size_t>(state)]; }
  LOCOSIM_INLINE Mask<Real> operator[](State state) const { return lanes[static_cast<std::size_t>(state)]; }

  LOCOSIM_INLINE void put(Mask<Real> moved, State state) {
    for (Mask<Real>& others : lanes) others = others && !moved;
    (*this)[state] = (*this)[state] || moved;
  }

  [[nodiscard]] LOCOSIM_INLINE Mask<Real> sameAs(const StateLanes& other) const {
    Mask<Real> same{};
    for (std::size_t state = 0; state < kStateCount; ++state) same = same || (lanes[state] && other.lanes[state]);
    return same;
  }

  [[nodiscard]] State of(std::size_t lane) const {
    std::size_t state = 0;
    while (!holdsIn(lanes[state], lane)) ++state;
    return static_cast<State>(state);
  }
};

template <class Real>
struct Pawn {
  Vec<Real> velocity;
  Real verticalVelocity = 0.0F;
  Vec<Real> position;
  Real height = 0.0F;
  Real floorHeight = 0.0F;
  Real facing = 0.0F;         ///< Degrees in (-180, 180].
  Real facingResidue = 0.0F;  ///< What rounding dropped from `facing`, so that slow turns do not drift.
  Real age = 0.0F;            ///< Seconds in this state, as the frame began.

  // Since the last landing.
  Real jumps = 0.0F;
  Real airDashes = 0.0F;
  Real airSpins = 0.0F;

  Real leftGroundAt = kLongAgo;
  Real lastDashAt = kLongAgo;
  Real unlockAt = kLongAgo;
  Real stompAirTimer = 0.0F;  ///< It stops once the hover is over.
  Real stompGroundTimer = 0.0F;

  // What later versions added.
  Real lastLimit = 0.0F;  ///< The top speed of the latest steer.
  Real speedBeforeDash = 0.0F;
  Real brakeFrames = 0.0F;       ///< 1 on the frame when the brake test first passes, and counting; 0 once it fails.
  Real jumpedFromGround = 0.0F;  ///< This and the next are 1 or 0.
  Real sliding = 0.0F;

  StateLanes<Real> in;
  Mask<Real> grounded = Mask<Real>(true);
  Mask<Real> jumpWaiting{};  ///< The press at `jumpAt` has not been used.

  // Lanes share their inputs, so they share these.
  float jumpAt = kLongAgo;
  float allUnlockedAt = kLongAgo;  ///< No lane's `unlockAt` is later.
  bool hadFloor = true;
  /// Every lane is grounded, snapped and at the floor's very height. It is a short cut for batches alone, since a
  /// single character may be moved between frames.
  bool settled = false;
  Reason reason = Reason::stopped;  ///< Of the latest change of state in any lane.

  // What the last frame did. No rule reads these.
  Mask<Real> steered{};
  Real forwardSpeed = 0.0F;  ///< Holds only where `steered`, as does `turning`.
  Vec<Real> turning;
  StateLanes<Real> wasIn;
  bool changed = true;  ///< Some lane entered a state.

  // Working space.
  bool speedKnown = false;
  Real knownSpeed = 0.0F;
  Vec<Real> velocityAsRead;
  Real speedAsRead = 0.0F;

  LOCOSIM_INLINE void setVelocity(Mask<Real> lanes, const Vec<Real>& value) {
    assign(lanes, velocity, value);
    speedKnown = false;
  }
  /// A square root is slow, and the same one is wanted at the end of a frame and in the next.
  LOCOSIM_INLINE const Real& speed() {
    if (!speedKnown) knownSpeed = length(velocity);
    speedKnown = true;
    return knownSpeed;
  }

  /// The later revision still counts as grounded on the frame of a jump.
  [[nodiscard]] LOCOSIM_INLINE Mask<Real> landed() const { return grounded && verticalVelocity <= 0.0F; }
};

/// Grounded at the origin.
template <class Real>
Pawn<Real> spawn(const Vec<Real>& velocity, float facing) {
  Pawn<Real> character;
  character.velocity = velocity;
  character.facing = facing;
  character.in[State::idle] = velocity.x == 0.0F && velocity.z == 0.0F;
  character.in[State::walk] = !character.in[State::idle];
  return character;
}

/// An endless floor that rises along +z.
struct Plane {
  float degrees;
  float sin;
  float cos;
  float gradient;
  float& base;  ///< Its height where z is 0.
};

/// One frame in progress.
template <class Real>
struct Tick {
  StatsOf<Real> stats;
  const Input& input;
  Intent<Real>& intent;
  Pawn<Real>& body;
  /// Facing is costly, and moves the character only in a dash, a dive or a backflip. A run with none may skip it.
  bool tracksFacing = true;
  bool reportsSteering = true;  ///< Whether the caller reads `steered`, `forwardSpeed` or `turning`.

  const Plane* slope = nullptr;  ///< Null on a level floor.

  Mask<Real> entered{};
  Mask<Real> later = stats.turnedOn("revision");

  [[nodiscard]] LOCOSIM_INLINE bool onSlope() const { return kLaneCount<Real> == 1 && slope != nullptr; }

  /// As the rules read it. The later revision reads a very small one as zero. Valid until the velocity changes.
  [[nodiscard]] LOCOSIM_INLINE const Vec<Real>& velocity() const {
    if (!any(later)) return body.velocity;
    return body.velocityAsRead =
               select(later && dot(body.velocity, body.velocity) < 0.0001F, Vec<Real>{}, body.velocity);
  }
  [[nodiscard]] LOCOSIM_INLINE const Real& speed() const {
    return any(later) ? body.speedAsRead = length(velocity()) : body.speed();
  }
  [[nodiscard]] LOCOSIM_INLINE Mask<Real> still() const {
    const Vec<Real>& now = velocity();
    return dot(now, now) == 0.0F;
  }

  // Each of these tests gives those of `lanes` that pass it. `topic` is what it decides, for an explanation.
  LOCOSIM_INLINE Mask<Real> below(Mask<Real> lanes, const char* topic, const char* what, const Real& a,
                                  const Real& b) const {
    return stats.template compare<Relation::below>(lanes, topic, what, a, b);
  }
  LOCOSIM_INLINE Mask<Real> above(Mask<Real> lanes, const char* topic, const char* what, const Real& a,
                                  const Real& b) const {
    return stats.template compare<Relation::above>(lanes, topic, what, a, b);
  }
  LOCOSIM_INLINE Mask<Real> atLeast(Mask<Real> lanes, const char* topic, const char* what, const Real& a,
                                    const Real& b) const {
    return stats.template compare<Relation::atLeast>(lanes, topic, what, a, b);
  }
  LOCOSIM_INLINE Mask<Real> onGround(Mask<Real> lanes, const char* topic) const {
    return stats.where(lanes, body.grounded, topic, "the character {is} on the ground");
  }
  LOCOSIM_INLINE Mask<Real> inAir(Mask<Real> lanes, const char* topic) const {
    return stats.where(lanes, !body.grounded, topic, "the character {is} in the air");
  }
  LOCOSIM_INLINE Mask<Real> stopped(Mask<Real> lanes, const char* topic) const {
    return stats.where(lanes, still(), topic, "the velocity, {}, {is} zero", body.velocity);
  }
  /// Lanes share their buttons, so these two are plain tests.
  LOCOSIM_INLINE bool pressedFor(Mask<Real> lanes, const char* topic, Buttons which) const {
    stats.where(lanes, Mask<Real>(pressed(which)), topic, "its button {is} newly pressed");
    return pressed(which);
  }
  LOCOSIM_INLINE bool heldFor(Mask<Real> lanes, const char* topic, Buttons which) const {
    stats.where(lanes, Mask<Real>(held(which)), topic, "its button {is} held");
    return held(which);
  }

  [[nodiscard]] LOCOSIM_INLINE bool held(Buttons which) const { return (input.held & which) != 0; }
  [[nodiscard]] LOCOSIM_INLINE bool pressed(Buttons which) const { return (input.pressed & which) != 0; }
  [[nodiscard]] LOCOSIM_INLINE bool released(Buttons which) const { return (input.released & which) != 0; }
};

/// The presses that can launch the character along its facing.
inline constexpr Buttons kLaunchButtons = button::jump | button::dash | button::dive;
/// The later revision also glides along its facing.
inline constexpr Buttons kLaterLaunchButtons = kLaunchButtons | button::glide;

}  // namespace locosim::platformer
