// Finds the object in an asset, a prefab or a scene that holds the player's stats.
#pragma once

#include <array>

#include "io/asset/field_names.hpp"
#include "io/asset/objects.hpp"
#include "io/preset_file.hpp"

namespace locosim {

struct StatField {
  const UnityObject* object = nullptr;
  std::string path;    ///< As an override names it.
  YamlField written;   ///< In the object itself, unless only an override has it.
  PlacedField placed;  ///< The value that takes effect.
};

/// It views the resolver's objects.
struct StatsComponent {
  const Controller* controller = nullptr;
  const UnityObject* object = nullptr;
  std::string name;     ///< Its own, or its GameObject's. It may be empty.
  bool nested = false;  ///< The stats are grouped in structs, so fields at every depth count.
  std::vector<const UnityObject*> neighbours = {};  ///< On the same GameObject.
  std::array<std::optional<StatField>, kMostStats> fields = {};
  std::array<double, 3> scale = {1, 1, 1};  ///< Of its GameObject, with those above it.
};

/// By the names of its fields, since a script's GUID differs between projects. With no `controller`, it is the
/// platformer's or else Starter Assets'. `character` is a name or a fileID, and may be empty if only one is switched
/// on. Throws Error, with the cause and the remedy.
StatsComponent findStatsComponent(PrefabResolver& files, const Controller* controller, const std::string& character);

/// For LoadedPreset::otherFields: from the component itself, and from the body beside it.
std::map<std::string, std::string> otherFieldsOf(const StatsComponent& component, const FieldNames& names);

/// Sets those of Starter Assets' rules that show in the prefab, and returns a remark on them for the note.
std::string readStarterRules(const StatsComponent& component, LoadedPreset& preset);

}  // namespace locosim
