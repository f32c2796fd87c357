// What the names of an asset's fields mean.
#pragma once

#include <map>
#include <optional>
#include <string>

#include "model/controller.hpp"

namespace locosim {

/// Without what C# conventions add: m_topSpeed and <topSpeed>k__BackingField are both topSpeed.
std::string_view bareName(std::string_view key);

struct Spelling {
  StatId stat;
  bool alias = false;  ///< It gives way to the stat's own name, should an asset have both.
};

/// What the names of an asset's fields mean to one controller.
class FieldNames {
 public:
  explicit FieldNames(const Description& of);

  /// By its name or a listed alias, in any case. Never by likeness: swimAcceleration is not acceleration. Never a rule.
  [[nodiscard]] std::optional<Spelling> statSpelt(std::string_view key) const;
  /// Whether the field changes movement on flat ground in a way that the controller lacks.
  [[nodiscard]] bool isUnsimulated(std::string_view key, std::string_view value) const;
  /// Whether it belongs to water, walls, rails and the like, and so is no slip for a stat however alike they look.
  [[nodiscard]] bool isOutOfScope(std::string_view key) const;
  [[nodiscard]] bool isEnemyField(std::string_view key) const;

  /// Whether a script declares it, as opposed to a controller in C++.
  [[nodiscard]] bool isScripts(StatId stat) const;

  const Description& description;
  const bool isStarterAssets;  ///< Or a copy of it, whose character is spread over three components.
  const AssetProfile profile;

 private:
  std::map<std::string, Spelling> spellings_;
};

}  // namespace locosim
