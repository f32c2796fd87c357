// One frame, with the outcomes that rounding and the ground allow.
#include <algorithm>

#include "base/maths.hpp"
#include "features/calibrate/prediction.hpp"

namespace locosim::calibration {
namespace {

/// A few units in the last place of a float.
constexpr float kFloatSlack = 1e-6F;
/// Degrees by which the engine's own rotations may differ from the model's.
constexpr float kFacingSlack = 0.05F;
/// In m/s. A slower velocity has a rough heading once it is rounded.
constexpr float kCreep = 0.1F;

float directionOfTravel(const Vec<float>& velocity) { return headingOf(velocity.x, velocity.z); }

/// In a rounded log, a slow velocity has a rough heading, and a half turn may have gone either way round.
bool blursFacing(const Body& before, const Body& after) {
  const float turned = std::fabs(after.facing - before.facing);
  if (turned == 0) return false;
  if (length(after.velocity) < kCreep) return true;
  return turned > 1 && std::fabs(reducedFacing(directionOfTravel(after.velocity) - before.facing)) > 180 - kFacingSlack;
}

/// Improves an attempt in place.
class Nudger {
 public:
  Nudger(const Premises& premises, std::size_t row, float lateBy, Attempt& best)
      : premises_(premises), logged_(premises.log.rows[row]), row_(row), lateBy_(lateBy), best_(best) {}

  [[nodiscard]] Prediction predictFrom(const Body& body) const {
    return predict(premises_.stats, body, premises_.log, row_, lateBy_);
  }
  [[nodiscard]] bool missed() const { return !best_.made.matches(tolerance()); }

  /// Puts the floor to suit the row, so levels need not be flat. A miss in a `streak` of them has likelier causes.
  void placeFloor(std::optional<bool> grounded, bool streak) {
    const GameLog& log = premises_.log;
    const Body carried = best_.before;
    if (log.has.grounded) grounded = logged_.grounded;
    if (!log.has.grounded && !premises_.floorMayMove(carried)) return;
    const auto agrees = [&](const Prediction& made) { return !grounded || made.body.grounded == *grounded; };
    const bool suspect = log.has.grounded ? carried.grounded != logged_.grounded
                                          : !streak || !log.showsHeight() || verticalMiss(best_.made) > tolerance();
    if (agrees(best_.made) && !(missed() && suspect)) return;
    const auto offer = [&](const Body& body) {
      if (agrees(best_.made) && !missed()) return;
      Prediction other = predictFrom(body);
      const bool noWorse = other.error <= std::max(best_.made.error, tolerance());
      const bool findsGround = noWorse && verticalMiss(best_.made) > 10 * std::max(verticalMiss(other), tolerance());
      const bool leans = agrees(other) && !agrees(best_.made) && (noWorse || log.has.grounded);
      if (!leans && !findsGround && (!premises_.improvesOn(other, best_.made) || !missed())) return;
      other.groundUntold = !logged_.bearsOut(other.body);
      best_.before = body;
      best_.made = other;
    };
    Body floorless = carried;
    floorless.hadFloor = false;
    if (carried.grounded) offer(floorless);
    if (missed() || !agrees(best_.made)) {
      for (const Body& body : premises_.landingsOf(carried, row_)) offer(body);
    }
    if (!carried.grounded) offer(floorless);
    if (!carried.grounded || log.has.grounded) return;
    // It may have left the ground before, in a move that shows no fall.
    floorless.grounded = false;
    for (const bool lands : {true, false}) {
      floorless.hadFloor = lands;
      offer(floorless);
    }
  }

  /// A speed within rounding of a limit may have been on either side of it; so may the speed along the stick, in a
  /// turn of a right angle, and the vertical speed at the top of a jump.
  void nudgeVelocity(bool thorough) {
    const Vec<float> velocity = best_.before.velocity;
    const float speed = length(velocity);
    const Prediction plain = best_.made;
    const Intent<float> intent = premises_.stats.controller().readStick(premises_.stats, logged_.input, logged_.camera);
    const bool square = intent.steering && std::fabs(dot(intent.direction, velocity)) < speed / 100 + tolerance();
    const bool vertical = std::fabs(plain.residual.vertical) > tolerance() && !rests();
    for (const float sign : {-1.0F, 1.0F}) {
      if (speed > 0) nudgeAlong(velocity / speed * sign, 0, plain);
      for (const float faster : {0.0F, -0.7F, 0.7F}) {
        if (speed > 0 && square) nudgeAlong(intent.direction * sign + velocity / speed * faster, 0, plain);
      }
      if (speed > 0 && thorough) nudgeAlong(Vec<float>{velocity.z, -velocity.x} / speed * sign, 0, plain);
      if (vertical && (thorough || std::fabs(best_.before.verticalVelocity) <= tolerance()))
        nudgeAlong({}, sign, plain);
    }
  }

  /// A launch shows the facing. One that is not logged, and is still in doubt, could be anything.
  void nudgeFacing() {
    const bool unknown = !premises_.log.has.facing && best_.facingDoubt > 0;
    const bool pressed = (logged_.input.pressed & premises_.stats.description().launchButtons) != 0;
    const float speed = length(logged_.velocity);
    // So may a glide that sets off from a standstill.
    const bool setsOff = unknown && !best_.before.grounded && length(best_.before.velocity) == 0;
    // A glide that follows the facing shows, as it gathers speed, the rough heading with which it began.
    const bool strays = premises_.log.rounding > 0 && !best_.before.grounded && length(best_.before.velocity) >= 1 &&
                        best_.made.error < 2 * tolerance();
    if ((!launches(best_.made) && !pressed && !setsOff && !strays) || speed == 0) return;
    const bool free = unknown || (premises_.leeway.anyFacing && !premises_.log.has.facing);
    const Body carried = best_.before;
    for (const float first : {0.0F, 180.0F}) {
      float degrees = first;
      for (int round = 0; round < 5; ++round) {
        const bool slight = std::fabs(degrees) <= kFacingSlack;
        if (!slight && !free) return;
        Body turned = carried;
        turned.facing = reducedFacing(carried.facing + degrees);
        // The facing may snap to the velocity first, and a slow velocity that is rounded has a rough heading.
        const bool withinRounding =
            std::fabs(degrees) * kFacingMissPerDegree * length(carried.velocity) <= premises_.log.rounding;
        if ((slight && (launches(best_.made) || length(carried.velocity) < 1)) || withinRounding)
          turned.velocity = turn(carried.velocity, rotationBy(degrees));
        Prediction other = predictFrom(turned);
        if (!slight && !unknown) other.residual.facing = -degrees * kFacingMissPerDegree * speed;
        if (free && launches(other) && other.error < best_.made.error) {
          best_.made = other;
          best_.before.facing = turned.facing;
        } else if ((slight || unknown) && premises_.improvesOn(other, best_.made)) {
          best_.made = other;
        }
        if (length(other.body.velocity) == 0) break;
        degrees = reducedFacing(degrees + directionOfTravel(logged_.velocity) - directionOfTravel(other.body.velocity));
      }
    }
  }

  /// The doubt that is left after this frame. It is gone once a character that faced the other way would have caught up
  /// with its velocity too.
  [[nodiscard]] float facingDoubt() const {
    const Body& before = best_.before;
    const Body& after = best_.made.body;
    if (launches(best_.made) && length(after.velocity) > 0) return 0;
    if (best_.facingDoubt == 0) return premises_.log.rounding > 0 && blursFacing(before, after) ? kAnyFacing : 0;
    if (std::min(length(before.velocity), length(after.velocity)) < kCreep || missed()) return kAnyFacing;
    const float heading = directionOfTravel(after.velocity);
    const auto lagOf = [&](float facing) { return std::fabs(reducedFacing(facing - heading)); };
    Body behind = before;
    behind.facing =
        reducedFacing(heading + std::min(best_.facingDoubt + lagOf(directionOfTravel(before.velocity)), kAnyFacing));
    const float lag = std::max(lagOf(predictFrom(behind).body.facing), lagOf(after.facing));
    return lag < kFacingSlack / 5 && length(after.velocity) > 1 ? 0 : std::max(lag, kFacingSlack);
  }

  [[nodiscard]] bool launches(const Prediction& made) const {
    const std::vector<State>& states = premises_.stats.description().launchStates;
    return made.body.state != made.stateBefore && std::count(states.begin(), states.end(), made.body.state) > 0;
  }

 private:
  [[nodiscard]] float tolerance() const { return premises_.leeway.tolerance; }
  static float verticalMiss(const Prediction& made) {
    return std::max(std::fabs(made.residual.vertical), std::fabs(made.residual.travel));
  }
  /// Not at the top of a jump. To nudge it up would take the floor away.
  [[nodiscard]] bool rests() const {
    return logged_.verticalVelocity == 0 && premises_.log.rows[row_ - 1].verticalVelocity == 0;
  }

  /// A nudge counts only if it changes the outcome by more than its own size, so the tolerance is not widened.
  void nudgeAlong(const Vec<float>& way, float upward, const Prediction& plain) {
    const float least = (upward == 0 ? length(best_.before.velocity) : 1) * kFloatSlack;
    for (const float size : {std::max(tolerance() / 2, least), std::max(tolerance() / 8, least), least}) {
      Body nudged = best_.before;
      nudged.velocity = nudged.velocity + way * size;
      nudged.verticalVelocity += upward * size;
      const Prediction other = predictFrom(nudged);
      const float moved = length(other.body.velocity - plain.body.velocity) +
                          std::fabs(other.residual.vertical - plain.residual.vertical);
      const bool jumps = moved > 2 * size || other.residual.state != plain.residual.state;
      if (jumps && premises_.improvesOn(other, best_.made)) {
        best_.made = other;
        best_.doubt = Doubt::speed;
      }
      if (!jumps && plain.error > 4 * tolerance()) return;
    }
  }

  const Premises& premises_;
  const LogRow& logged_;
  std::size_t row_;
  float lateBy_;
  Attempt& best_;
};

}  // namespace

bool Premises::improvesOn(const Prediction& other, const Prediction& best) const {
  if (other.matches(leeway.tolerance)) return !best.matches(leeway.tolerance) || other.error < best.error;
  return other.residual.state == 0 && other.error < best.error / 10;
}

std::vector<Body> Premises::landingsOf(Body body, std::size_t row) const {
  constexpr float kClearance = 1e-3F;  // metres
  constexpr float kAloft = 4;          // metres, out of reach of a ground sensor
  body.hadFloor = true;
  const auto at = [&](float height) {
    body.height = height;
    return body;
  };
  const auto from = [&](float height) { return predict(stats, at(height), log, row); };
  const float aloft = kAloft - std::min(body.verticalVelocity, 0.0F) * log.rows[row].input.dt;
  const float drop = std::max(aloft - from(aloft).body.height, 0.0F);
  std::vector<Body> bodies{at(0), at(drop / 2), at(drop + kClearance)};
  if (log.has.height)
    bodies.insert(bodies.begin(), at(std::max(log.rows[row - 1].height - log.rows[row].height, 0.0F)));
  if (leeway.anyGround) return bodies;
  // A controller may spend the rest of the frame on the ground, and the velocity then shows how long that was.
  std::array<float, 2> tried{drop / 4, drop * 3 / 4};
  std::array<Residual, 2> miss{from(tried[0]).residual, from(tried[1]).residual};
  for (int round = 0; round < 3; ++round) {
    const Vec<float> slope{miss[1].along - miss[0].along, miss[1].across - miss[0].across};
    if (length(slope) < leeway.tolerance / 10) break;
    const float share = dot(slope, Vec<float>{miss[1].along, miss[1].across}) / dot(slope, slope);
    tried = {tried[1], std::clamp(tried[1] - share * (tried[1] - tried[0]), 0.0F, drop)};
    miss = {miss[1], from(tried[1]).residual};
    bodies.push_back(at(tried[1]));
  }
  return bodies;
}

Attempt Premises::attempt(const Belief& from, std::size_t row, std::optional<bool> grounded, float lateBy) const {
  Attempt best{from.body, {}, from.facingDoubt};
  Nudger nudger(*this, row, lateBy, best);
  best.made = nudger.predictFrom(best.before);
  if (best.made.failure) return best;
  nudger.placeFloor(grounded, from.missed > 0);
  const bool groundUntold = best.made.groundUntold;
  // The rarer knife edges are not worth the time amid other misses.
  if (nudger.missed() && !passesOver(best.made)) nudger.nudgeVelocity(from.missed == 0 && !leeway.hasty);
  if (nudger.missed()) {
    nudger.nudgeFacing();
    best.made.residual.excused = !nudger.missed() && (log.has.facing || !leeway.anyFacing);
  }
  best.made.groundUntold = groundUntold;
  if (!log.has.facing && !stats.description().launchStates.empty()) best.facingDoubt = nudger.facingDoubt();
  return best;
}

Body Premises::after(const Attempt& attempt, std::size_t row) const {
  Body body = attempt.made.body;
  moveToRow(body, attempt.before, stats, log, row, leeway.tolerance);
  if (leeway.ownFacing && row > 0 && log.rows[row].use == RowUse::compared && attempt.made.matches(leeway.tolerance) &&
      !(log.rounding > 0 && blursFacing(attempt.before, attempt.made.body)))
    body.facing = attempt.made.body.facing;
  return body;
}

}  // namespace locosim::calibration
