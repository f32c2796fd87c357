// Finds the one object in an asset, a prefab or a scene that holds the player's stats.
#pragma once

#include <array>

#include "io/unity/yaml.hpp"
#include "model/stats.hpp"

namespace locosim {

/// It views the file's text.
struct StatsComponent {
  YamlDocument document;
  std::string name;     ///< Its own, or its GameObject's. It may be empty.
  bool nested = false;  ///< The stats are grouped in structs, so fields at every depth count.
  std::array<std::optional<YamlField>, kStatCount> fields;
};

/// By the names of its fields, since a script's GUID differs between projects. Throws Error, with the cause and the
/// remedy, unless there is exactly one.
StatsComponent findStatsComponent(std::string_view text, const std::string& fileName);

}  // namespace locosim
