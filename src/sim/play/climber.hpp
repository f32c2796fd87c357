// A character that jumps from a wall ahead of it, again and again.
#pragma once

#include <optional>
#include <vector>

#include "sim/play/player.hpp"

namespace locosim {

/// Metres or tiles. A body this near a face touches it.
inline constexpr float kTouching = 0.02F;

/// Jumps whenever the character touches the wall and has stopped rising, which is the highest that it can jump from.
class Climber {
 public:
  struct Jump {
    float from;
    float gain;
  };

  /// `wall` is the z at which the body touches it. After each jump, the stick is let go for `lettingGo` seconds.
  Climber(Player player, float wall, Buttons gait, double lettingGo)
      : player_(std::move(player)),
        wall_(wall),
        gait_(gait),
        lettingGo_(lettingGo > 0 ? player_.framesIn(lettingGo) : 0) {}

  /// Nothing if it is on the ground first, or the press does not lift it.
  std::optional<Jump> jumpFromWall() {
    constexpr double kLongestReturn = 3;
    constexpr int kMostFramesEarly = 2;
    for (int left = player_.framesIn(kLongestReturn); now().posZ < wall_ - kTouching || isHeld() || player_.rising();
         --left) {
      if (left == 0 || player_.now().grounded) return std::nullopt;
      step({0, 1, gait_});
    }
    // It may be near the wall a frame or two before the game has it touch.
    for (int early = kMostFramesEarly; !player_.now().grounded; --early) {
      const Player before = player_;
      const std::size_t played = hands.size();
      if (const std::optional<Jump> made = jump(); made || early == 0) return made;
      player_ = before;
      hands.resize(played);
      step({0, 1, gait_});
    }
    return std::nullopt;
  }

  /// To its highest point.
  std::optional<Jump> jump() {
    constexpr double kLongestWindUp = 0.2;
    const float from = player_.highest = player_.now().posY;
    bool rose = false;
    for (int frame = 0; frame < player_.framesIn(rose ? kPatience : kLongestWindUp); ++frame) {
      step({0, frame > 0 && frame <= lettingGo_ ? 0.0F : 1.0F, gait_ | button::jump});
      if (std::exchange(rose, rose || player_.rising()) && !player_.rising()) break;
    }
    return rose ? std::optional(Jump{from, player_.highest - from}) : std::nullopt;
  }

  void step(const Hands& next) { player_.step(hands.emplace_back(next)); }
  [[nodiscard]] const Frame& now() const { return player_.now(); }

  std::vector<Hands> hands;  ///< Of each frame that it played.

 private:
  [[nodiscard]] bool isHeld() const { return (player_.now().input.held & button::jump) != 0; }

  Player player_;
  float wall_;
  Buttons gait_;
  int lettingGo_;
};

}  // namespace locosim
