// What `move` does. On a slope or a course, it is a box that slides along solids, by the rules of Godot 4's
// move_and_slide with its defaults. It is all in two dimensions, since nothing changes across the way.
#pragma once

#include "model/course.hpp"
#include "model/rules.hpp"

namespace locosim::script {

/// A script's `collider`, in its own units. The default is a point.
struct Collider {
  double width = 0;
  double height = 0;
  double maxSlope = 45;     ///< Degrees.
  double snap = 0;          ///< How far down a grounded body that is not rising follows the floor.
  double step = 0;          ///< The tallest face that it walks up.
  bool keepsSpeed = false;  ///< Uphill, it keeps its whole horizontal step.
};

/// A slope or a course.
struct Terrain {
  float slope;
  const Course* course;  ///< It may be null.
  double scale;          ///< The script's units in a metre or a tile.
};

/// For a Body, or lanes of its members.
template <class Moved, class Real>
LOCOSIM_INLINE void moveOnLevel(Moved& body, const Real& dt, Mask<Real> floor) {
  body.position = body.position + body.velocity * dt;
  body.height = body.height + body.verticalVelocity * dt;
  body.grounded = floor && body.height <= body.floorHeight && body.verticalVelocity <= 0.0F;
  assign(body.grounded, body.height, body.floorHeight);
  assign(body.grounded, body.verticalVelocity, 0.0F);
}

/// The body never ends inside a solid, and never passes through one. What it touched is left in its `contact` slots.
void moveAndSlide(Body& body, const Input& input, const Collider& collider, const Terrain& terrain);

}  // namespace locosim::script
