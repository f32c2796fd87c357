// When a falling speed counts as gone.
#pragma once

#include <algorithm>
#include <utility>

#include "model/rules.hpp"

namespace locosim {

/// An eased speed never reaches 0, so it is gone at Description::restSpeed, or at 1% of where it began if that is less.
/// A script that inherits keeps its parent's stricter rule for as long as the speed falls evenly, as the parent's does.
class Rest {
 public:
  Rest(const Description& controller, float from)
      : eased_(std::min(controller.restSpeed, kShare * from)),
        even_(controller.parent != nullptr ? controller.parent->description().restSpeed : eased_),
        last_(from) {}

  /// Takes the speed of each frame in turn, and returns what it must be at or below.
  float limitFor(float speed) {
    constexpr float kEven = 0.999F;
    const float drop = std::exchange(last_, speed) - speed;
    const float dropBefore = std::exchange(lastDrop_, drop);
    return drop > 0 && drop > kEven * dropBefore ? even_ : eased_;
  }

  static constexpr float kShare = 0.01F;

 private:
  float eased_;
  float even_;
  float last_;
  float lastDrop_ = 0;
};

}  // namespace locosim
