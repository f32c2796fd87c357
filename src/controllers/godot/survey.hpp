// Finds out, by playing, how a character of a scene is to be played: which actions move it, when it is ready, which way
// it goes, and whether a run of it repeats.
#pragma once

#include "controllers/godot/errors.hpp"
#include "io/godot/preset.hpp"
#include "model/controller.hpp"

namespace locosim::godot {

struct Findings {
  Setup setup;
  Look look;
  Axes axes = Axes::plane;
  Vec<float> ahead{0, 1};  ///< Where forward takes it, along the floor.
  bool readsTilt = false;
  std::vector<std::string> unbound = {};  ///< Actions that change its motion, but are none of our inputs.
};

/// `leanScene` is the path of leanLevel in the copy, if the scene is a level. Nothing if no action moves the character.
/// Throws StepFailure for an error in its movement, and Error if it cannot be played in a way that can be trusted.
std::optional<Findings> survey(Host& host, Project& project, const GameCharacter& character, const NamedActions& named,
                               const std::string& leanScene);

/// Along the floor. In a game seen from above, that is the screen.
inline Vec<float> onFloor(const Point& point, bool isTopDown) {
  return {static_cast<float>(point.x), static_cast<float>(isTopDown ? point.y : point.z)};
}

}  // namespace locosim::godot
