// Which of a game's actions may be each of our inputs.
#pragma once

#include "controllers/godot/host.hpp"

namespace locosim::godot {

/// Places in inputNames.
namespace input {
enum : std::size_t { left, right, forward, back, run, jump };
}

/// The actions, and the bare keys, that the character's code names; or else those that any of the project's does.
std::vector<std::string> actionsRead(Project& project, const GameCharacter& character, const Look& look);

/// Those of `read` that suit this input by their keys or their names, the likeliest first.
std::vector<std::string> candidatesFor(std::size_t input, const std::vector<std::string>& read, const Look& look);

}  // namespace locosim::godot
