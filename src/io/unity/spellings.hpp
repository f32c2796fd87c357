// What the names of an asset's fields mean.
#pragma once

#include <optional>
#include <string>

#include "model/stats.hpp"

namespace locosim {

/// Without what C# conventions add: m_topSpeed and <topSpeed>k__BackingField are both topSpeed.
std::string_view bareName(std::string_view key);

struct Spelling {
  StatId stat;
  bool alias = false;  ///< It gives way to the stat's own name, should an asset have both.
};

/// By its name or a listed alias, in any case. Never by likeness: swimAcceleration is not acceleration. Never a rule.
std::optional<Spelling> statSpelt(std::string_view key);

/// Whether the field changes movement on flat ground in a way that the model lacks.
bool isUnsimulated(std::string_view key, std::string_view value);
/// Whether it belongs to water, walls, rails and the like, and so is no slip for a stat however alike they look.
bool isOutOfScope(std::string_view key);

/// Stats that another controller is unlikely to have by chance.
bool isTelltale(StatId stat);
bool isEnemyField(std::string_view key);
/// The other controller that this field gives away, or nothing.
std::optional<std::string_view> controllerWith(std::string_view key);

}  // namespace locosim
