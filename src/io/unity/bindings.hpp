// Which of a recording's controls drive which action.
#pragma once

#include <vector>

#include "io/unity/controls.hpp"
#include "model/names.hpp"

namespace locosim {

struct Bindings {
  std::array<Controls, kButtonNames.size()> buttons;
  std::array<Controls, 4> directions;  ///< Up, down, left and right.
  std::array<bool, 2> sticks{};        ///< Left and right.
};

/// Move is W, A, S, D and the left stick; run is left Shift and west; jump is Space and south.
Bindings usualBindings();

struct RecordingOptions {
  Bindings bindings = usualBindings();
  bool rebound = false;
  std::vector<std::string> devices;  ///< Names of layouts, or ids. Empty for all.
};

/// ACTION=CONTROL,CONTROL takes the place of the action's controls. Throws Error.
void rebind(RecordingOptions& options, std::string_view text);

}  // namespace locosim
