// Finds the one object in an asset, a prefab or a scene that holds the player's stats.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <string>

#include "io/asset/yaml.hpp"
#include "model/controller.hpp"
#include "model/stats.hpp"

namespace locosim {

// What the names of an asset's fields mean.

/// Without what C# conventions add: m_topSpeed and <topSpeed>k__BackingField are both topSpeed.
std::string_view bareName(std::string_view key);

struct Spelling {
  StatId stat;
  bool alias = false;  ///< It gives way to the stat's own name, should an asset have both.
};

/// What the names of an asset's fields mean to one controller.
class FieldNames {
 public:
  explicit FieldNames(const Description& description);

  /// By its name or a listed alias, in any case. Never by likeness: swimAcceleration is not acceleration. Never a rule.
  [[nodiscard]] std::optional<Spelling> statSpelt(std::string_view key) const;
  /// Whether the field changes movement on flat ground in a way that the controller lacks.
  [[nodiscard]] bool isUnsimulated(std::string_view key, std::string_view value) const;
  /// Whether it belongs to water, walls, rails and the like, and so is no slip for a stat however alike they look.
  [[nodiscard]] bool isOutOfScope(std::string_view key) const;
  [[nodiscard]] bool isEnemyField(std::string_view key) const;

  const Description& description;
  const AssetProfile profile;

 private:
  std::map<std::string, Spelling> spellings_;
};

/// It views the file's text.
struct StatsComponent {
  YamlDocument document;
  std::string name;     ///< Its own, or its GameObject's. It may be empty.
  bool nested = false;  ///< The stats are grouped in structs, so fields at every depth count.
  std::array<std::optional<YamlField>, kMostStats> fields;
};

/// By the names of its fields, since a script's GUID differs between projects. Throws Error, with the cause and the
/// remedy, unless there is exactly one.
StatsComponent findStatsComponent(std::string_view text, const std::string& fileName, const FieldNames& names);

}  // namespace locosim
