// Velocity as the change of position, for a character or a log whose own velocity does not tell how it moves.
#pragma once

#include <memory>

#include "model/character.hpp"

namespace locosim {

/// Finds the tick of a game that moves less often than it draws, so that some frames stand still at full speed.
class TickFinder {
 public:
  void take(float distance, float dt);
  /// In seconds; 0 if the game moves in every frame.
  [[nodiscard]] double tick() const;

 private:
  float lastStep_ = 0;
  float longestStep_ = 0;
  double waited_ = 0;
  double seconds_ = 0;  ///< This and the next two are of the steps at a steady, high speed.
  double steps_ = 0;
  double lateSteps_ = 0;
};

/// The velocity along one axis. It is kept between ticks, and through what is only a float's rounding.
class Pace {
 public:
  float take(float from, float to, float dt, double tick);

 private:
  float velocity_ = 0;
  double waited_ = 0;
};

/// Which parts of a character's velocity are not the rate at which its position changes.
struct Misreport {
  bool alongGround = false;
  bool vertical = false;
  double tick = 0;  ///< As TickFinder gives it.
};

/// Plays a fresh character with the stick as in `ahead`: a start, a press of each button in `tried`, and a fall. It
/// takes a few frames if all is well.
Misreport findMisreport(Character& fresh, const Hands& ahead, Buttons tried);
/// The same character, with those parts taken from its position.
std::unique_ptr<Character> goingByItsMotion(std::unique_ptr<Character> real, const Misreport& misreport);

}  // namespace locosim
