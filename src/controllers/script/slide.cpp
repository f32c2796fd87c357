// Each solid is grown by the box (their Minkowski sum), so that the body is a point and each solid is a few
// half-planes.
#include "controllers/script/slide.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "base/maths.hpp"

namespace locosim::script {
namespace {

/// As in Godot: the slides of one move, and the radians by which a floor may be steeper than its limit.
constexpr int kMostSlides = 4;
constexpr double kSlopeSlackDegrees = 0.01 * 180 / 3.141592653589793;

struct SideVec {
  double along = 0;
  double up = 0;
};

/// A body, at the middle of its feet, and what it touched in its last move.
struct Slider {
  SideVec place;
  SideVec velocity;
  bool onFloor = false;
  bool onWall = false;
  bool onCeiling = false;
  SideVec wall = {};  ///< Its normal.
  float slope = 0;    ///< Of the floor, in degrees.
};

SideVec operator+(SideVec a, SideVec b) { return {a.along + b.along, a.up + b.up}; }
SideVec operator*(SideVec a, double factor) { return {a.along * factor, a.up * factor}; }
double dot(SideVec a, SideVec b) { return a.along * b.along + a.up * b.up; }
SideVec slid(SideVec motion, SideVec normal) { return motion + normal * -dot(motion, normal); }

struct HalfPlane {
  SideVec normal;  ///< Outward.
  double offset;

  [[nodiscard]] double clearance(SideVec place) const { return dot(normal, place) - offset; }
};

/// An endless solid has infinite offsets for its sides.
using Outline = std::array<HalfPlane, 4>;

struct Hit {
  double share;  ///< Of the motion that is free.
  SideVec normal;
};

class Slide {
 public:
  Slide(Slider& body, const Collider& collider, std::span<const Solid> solids, double scale)
      : body_(body),
        collider_(collider),
        solids_(solids),
        scale_(scale),
        // A body is kept in float32, so it may begin this far inside what it rests on.
        skin_(1e-5 * scale + 1e-6 * std::max(std::abs(body.place.along), std::abs(body.place.up))),
        leastFloorNormal_(sinCosDegrees(std::min(collider.maxSlope + kSlopeSlackDegrees, kSteepestSlope + 0.5)).cos),
        wasOnFloor_(body.onFloor),
        rises_(body.velocity.up > 0) {}

  void run(double dt) {
    body_ = {body_.place, body_.velocity};
    const double heading = body_.velocity.along;
    recover();
    SideVec motion = body_.velocity * dt;
    for (int slide = 0; slide < kMostSlides && dot(motion, motion) > 0; ++slide) {
      const std::optional<Hit> hit = advance(motion);
      if (!hit) break;
      motion = motion * (1 - hit->share);
      if (isWall(hit->normal) && stepsUp(motion)) break;
      touch(hit->normal);
      motion = deflected(motion, hit->normal, slide == 0);
    }
    if (!body_.onFloor && wasOnFloor_ && !rises_) snap();
    if (body_.onWall && !body_.onFloor && !body_.onCeiling && heading * body_.wall.along < 0) {
      const double along = slid(body_.velocity, body_.wall).along;
      body_.velocity.along = along * heading < 0 ? 0 : along;
    }
    if (body_.onFloor && !rises_) body_.velocity.up = 0;
    recover();
  }

 private:
  [[nodiscard]] bool isFloor(SideVec normal) const { return normal.up >= leastFloorNormal_; }
  [[nodiscard]] bool isWall(SideVec normal) const { return std::abs(normal.up) < leastFloorNormal_; }

  [[nodiscard]] Outline outlineOf(const Solid& solid) const {
    // Even a point is wider than the crack between two solids.
    const double half = std::max(collider_.width / 2, skin_);
    const double out = solid.hangs ? -1 : 1;
    const double head = solid.hangs ? collider_.height : 0;
    const double size = std::sqrt(1 + solid.gradient * solid.gradient);
    const double corner = std::max(out * solid.heightAt(solid.from), out * solid.heightAt(solid.to));
    return {{{{-solid.gradient * out / size, out / size},
              (out * solid.intercept * scale_ + std::abs(solid.gradient) * half + head) / size},
             {{0, out}, corner * scale_ + head},
             {{-1, 0}, half - solid.from * scale_},
             {{1, 0}, half + solid.to * scale_}}};
  }

  /// Only what goes deeper than the skin counts, so that a body can slide along a surface and over its seams.
  [[nodiscard]] std::optional<Hit> hitOf(const Outline& outline, SideVec motion) const {
    double enters = 0;
    double leaves = 1;
    std::optional<Hit> hit;
    for (const HalfPlane& plane : outline) {
      const double clearance = plane.clearance(body_.place);
      const double closing = -dot(plane.normal, motion);
      // The sides have less, so that where a floor meets the next, its top is met last and is what the body hits.
      const double depth = clearance + (plane.normal.up == 0 ? skin_ / 4 : skin_);
      if (depth > 0 && closing <= 0) return std::nullopt;
      if (closing < 0) leaves = std::min(leaves, depth / closing);
      if (closing <= 0 || depth / closing < enters) continue;
      enters = depth / closing;
      hit = {std::max(clearance / closing, 0.0), plane.normal};
    }
    return enters < leaves ? hit : std::nullopt;
  }

  /// As far as it is free to go.
  std::optional<Hit> advance(SideVec motion) {
    std::optional<Hit> first;
    for (const Solid& solid : solids_) {
      const std::optional<Hit> hit = hitOf(outlineOf(solid), motion);
      if (hit && (!first || hit->share < first->share)) first = hit;
    }
    body_.place = body_.place + motion * (first ? first->share : 1);
    return first;
  }

  /// Out of any solid by the shortest way; or if that leads into another, as it may after a teleport, up out of all.
  void recover() {
    for (const bool upward : {false, true}) {
      for (const Solid& solid : solids_) {
        const Outline outline = outlineOf(solid);
        const auto clearance = [&](const HalfPlane& plane) { return plane.clearance(body_.place); };
        const HalfPlane& nearest = *std::ranges::max_element(outline, {}, clearance);
        const double depth = -clearance(nearest);
        if (!upward && depth > 0) body_.place = body_.place + nearest.normal * depth;
        if (upward && depth > 4 * skin_ && !solid.hangs)
          body_.place.up -= std::max(clearance(outline[0]) / outline[0].normal.up, clearance(outline[1]));
      }
    }
  }

  void touch(SideVec normal) {
    if (isFloor(normal)) {
      body_.onFloor = true;
      body_.slope = headingOf(static_cast<float>(0 - normal.along), static_cast<float>(normal.up));
    } else if (isWall(normal)) {
      body_.onWall = true;
      body_.wall = normal;
    } else {
      body_.onCeiling = true;
    }
  }

  /// What is left of a motion that met this surface.
  SideVec deflected(SideVec rest, SideVec normal, bool isFirst) {
    SideVec& velocity = body_.velocity;
    // One that only presses down does not slide off a slope.
    if (body_.onFloor && velocity.up < 0 && std::abs(velocity.along) < -0.01 * velocity.up) return velocity = {};
    if (isWall(normal) && velocity.along * normal.along <= 0) {
      if (body_.onFloor) {
        velocity.along = 0;
        return {};
      }
      if (!wasOnFloor_ || rises_) return slid({0, rest.up}, normal);
      body_.onFloor = snap();
      return velocity = {};
    }
    if (isFloor(normal) && collider_.keepsSpeed && rest.along * normal.along <= 0)
      return {rest.along, -rest.along * normal.along / normal.up};
    if (isFloor(normal) && isFirst) return rest;
    const SideVec along = slid(rest, normal);
    const bool goesOn = dot(along, velocity) > 0;
    if (body_.onCeiling) velocity = rises_ ? slid(velocity, normal) : SideVec{0, velocity.up};
    return goesOn ? along : SideVec{};
  }

  /// Down onto a floor that is near. Returns whether there is any support.
  bool snap() {
    const SideVec from = body_.place;
    const std::optional<Hit> hit = advance({0, -collider_.snap - 4 * skin_ / leastFloorNormal_});
    if (hit && isFloor(hit->normal)) {
      touch(hit->normal);
    } else {
      body_.place = from;
    }
    return hit.has_value();
  }

  /// Up, on and down again, if that ends on a higher floor.
  bool stepsUp(SideVec rest) {
    if (collider_.step == 0 || !wasOnFloor_ || rises_) return false;
    const SideVec from = body_.place;
    advance({0, collider_.step + 2 * skin_});
    advance({std::copysign(std::max(std::abs(rest.along), 2 * skin_), rest.along), 0});
    const std::optional<Hit> ground = advance({0, from.up - body_.place.up});
    const bool isUp = ground && isFloor(ground->normal);
    if (isUp) touch(ground->normal);
    if (!isUp) body_.place = from;
    return isUp;
  }

  Slider& body_;
  const Collider& collider_;
  std::span<const Solid> solids_;
  double scale_;
  double skin_;
  double leastFloorNormal_;  ///< Its upward part.
  bool wasOnFloor_;
  bool rises_;
};

}  // namespace

void moveAndSlide(Body& body, const Input& input, const Collider& collider, const Terrain& terrain) {
  const auto [along, across] =
      body.sideOn ? std::pair(&Vec<float>::x, &Vec<float>::z) : std::pair(&Vec<float>::z, &Vec<float>::x);
  const double half = collider.width / 2;
  // The box stands on its uphill corner.
  Solid plane = planeAt(terrain.slope);
  plane.intercept = (body.floorBase - std::abs(plane.gradient) * half) / terrain.scale;
  std::span<const Solid> solids(&plane, input.floor ? 1 : 0);
  if (terrain.course != nullptr) solids = terrain.course->solids();

  Slider slider{{body.position.*along, body.height}, {body.velocity.*along, body.verticalVelocity}, body.grounded};
  Slide(slider, collider, solids, terrain.scale).run(input.dt);

  body.position.*across += body.velocity.*across * input.dt;
  body.position.*along = static_cast<float>(slider.place.along);
  body.velocity.*along = static_cast<float>(slider.velocity.along);
  body.height = static_cast<float>(slider.place.up);
  body.verticalVelocity = static_cast<float>(slider.velocity.up);
  body.grounded = slider.onFloor;
  const double place = slider.place.along;
  if (terrain.course == nullptr) {
    body.floorHeight = static_cast<float>(body.floorBase + plane.gradient * place);
  } else if (const auto ground =
                 terrain.course->groundBetween((place - half) / terrain.scale, (place + half) / terrain.scale);
             ground && *ground * terrain.scale <= slider.place.up) {
    body.floorHeight = static_cast<float>(*ground * terrain.scale);
  }
  if (body.grounded) body.floorHeight = body.height;
  body.memory[contact::onWall] = slider.onWall ? 1 : 0;
  body.memory[contact::onCeiling] = slider.onCeiling ? 1 : 0;
  body.memory[contact::slope] = slider.slope;
  body.memory[body.sideOn ? contact::wallNormalX : contact::wallNormalZ] = static_cast<float>(slider.wall.along);
}

}  // namespace locosim::script
