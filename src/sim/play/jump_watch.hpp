// A jump as it is seen from outside: it may wind up before it leaves the ground, and rebound as it lands.
#pragma once

#include <tuple>

#include "locosim/frame.hpp"

namespace locosim {

class JumpWatch {
 public:
  /// From the last frame before the press.
  explicit JumpWatch(const Frame& standing) : ground_(standing.posY), start_(standing.posZ) {}

  /// Takes each frame in turn, and returns whether the character has taken off.
  bool take(const Frame& now) {
    // A ground sensor may go on feeling the floor, and a jump of no height shows only in the state.
    tookOff_ = tookOff_ || !now.grounded || (now.velY > 0 && now.posY > ground_) || now.state == State::fall;
    if (!tookOff_) std::tie(start_, startHeight_) = std::pair(now.posZ, now.posY);
    const bool isDown = now.posY <= ground_;
    const bool rebounds = falling_ && now.velY > 0 && (now.grounded || isDown);
    landed_ = tookOff_ && (rebounds || (now.grounded && now.velY <= 0 && (wasInAir_ || isDown)));
    wasInAir_ = wasInAir_ || !now.grounded;
    falling_ = tookOff_ && now.velY < 0;
    return tookOff_;
  }

  [[nodiscard]] bool tookOff() const { return tookOff_; }
  /// In the last frame.
  [[nodiscard]] bool landed() const { return landed_; }
  /// Along z, as the frame of the take-off began.
  [[nodiscard]] float start() const { return start_; }
  [[nodiscard]] float startHeight() const { return startHeight_; }

 private:
  float ground_;
  float start_;
  float startHeight_ = ground_;
  bool tookOff_ = false;
  bool wasInAir_ = false;
  bool falling_ = false;
  bool landed_ = false;
};

}  // namespace locosim
