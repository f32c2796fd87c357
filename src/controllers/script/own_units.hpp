// A script with tiles works in pixels, and all else in tiles.
#pragma once

#include "controllers/script/body_table.hpp"

namespace locosim::script {

/// Calls `act` with the body in the script's own units.
template <class Act>
void inOwnUnits(const Stats& stats, Body& body, Act act) {
  if (!stats.tileSize) return act();
  const float tile = *stats.tileSize;
  const std::array lengths{&body.velocity.x, &body.velocity.z, &body.verticalVelocity, &body.position.x,
                           &body.position.z, &body.height,     &body.floorHeight,      &body.floorBase};
  for (std::size_t i = 0; i < lengths.size(); ++i) {
    const bool isAsLeft = *lengths[i] == body.pixels[i] / tile;
    *lengths[i] = isAsLeft ? body.pixels[i] : *lengths[i] * tile;
  }
  act();
  for (std::size_t i = 0; i < lengths.size(); ++i) {
    body.pixels[i] = *lengths[i];
    *lengths[i] /= tile;
  }
}

/// The same for a frame, which `play` returns the result of.
template <class Play>
StepResult playedInOwnUnits(const Declarations& script, const Stats& stats, Body& body, Play play) {
  if (!stats.tileSize) return play();
  StepResult result;
  inOwnUnits(stats, body, [&] { result = play(); });
  result.forwardSpeed /= *stats.tileSize;
  result.turning = result.turning / *stats.tileSize;
  if (!script.setsState) body.state = stateOfMotion(body, script.description.restSpeed);
  return result;
}

}  // namespace locosim::script
