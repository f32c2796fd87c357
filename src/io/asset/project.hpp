// The prefabs of a Unity project, by GUID.
#pragma once

#include <functional>
#include <optional>

#include "io/files/source.hpp"

namespace locosim {

using PrefabFinder = std::function<std::optional<Source>(std::string_view guid)>;

/// Looks in the project that `path` lies in, or else beside it. No index is checked in, so the first call reads every
/// .prefab.meta.
PrefabFinder prefabsAround(const std::string& path);

}  // namespace locosim
