// A character in a team's own Godot project, played by the engine itself.
#pragma once

#include "io/godot/preset.hpp"
#include "model/controller.hpp"

namespace locosim::godot {

/// It changes whenever the controller of this reference might.
std::string editionOfScene(const std::string& reference, const NamedActions& actions);

/// `engine` is the program to run, or empty if the user named none. Throws Error.
std::unique_ptr<Controller> load(const std::string& reference, const NamedActions& actions, const std::string& engine,
                                 const Notes& notes);

}  // namespace locosim::godot
