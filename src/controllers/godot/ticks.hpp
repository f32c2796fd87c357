// A host as an Engine: our inputs become its orders, and its samples our frames.
#pragma once

#include "controllers/godot/survey.hpp"
#include "model/engine.hpp"

namespace locosim::godot {

/// `stats` are the game's, in the order of the controller's. They and `found` must outlive it.
std::unique_ptr<Engine> engineOn(std::unique_ptr<Host> host, const Findings& found, const std::vector<GameStat>& stats);

}  // namespace locosim::godot
