// A whole frame as a program: what the host does before and after a script's `step`, and that function between them.
#pragma once

#include <optional>
#include <set>

#include "controllers/script/instance.hpp"
#include "controllers/script/lanes/program.hpp"
#include "sim/measure/totals.hpp"

namespace locosim::script::lanes {

/// What a program is made for.
struct Purpose {
  std::optional<float> tileSize;
  bool hasSlope = false;
  /// With these, it keeps a run's totals, and only what those depend on. Without, it keeps the whole Body.
  std::optional<TotalsNeeded> totals = {};

  bool operator==(const Purpose&) const = default;
};

struct Lowered {
  std::optional<Program> program;
  /// The lines that lanes cannot take, and why. If there is a program, only the presets that get to one go to Lua.
  std::set<std::pair<int, std::string>> detours;
};

Lowered lowerFrame(const Instance::Sealed& sealed, const Declarations& script, const Purpose& purpose);

}  // namespace locosim::script::lanes
