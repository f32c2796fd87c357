// How the copy of a game differs from the game. Each line keeps its number, so that errors name the right one.
#pragma once

#include "io/godot/character.hpp"

namespace locosim::godot {

/// With the wall clock, the counts of frames and random seeds taken from LocosimHost. For a script, or for a scene that
/// may have scripts built in.
std::string withSimulatedClock(const std::string& text);

/// The script, with each literal of a variable or a constant taken from LocosimHost. So another value acts just as it
/// would if it were typed there.
std::string withChangeableLiterals(Project& project, const ScriptFile& script);

/// The level with only the character, the nodes that it refers to, and their parents without scripts. It starts far
/// sooner than a whole level.
std::string leanLevel(Project& project, const GameCharacter& character);

}  // namespace locosim::godot
