// The keys, buttons and sticks of a device, and the actions that they drive.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/vector.hpp"
#include "model/names.hpp"

namespace locosim {

/// A control is a key by Unity's number, or kKeyCount plus an index into kPadButtonNames and then kMouseButtonNames.
inline constexpr std::size_t kKeyCount = 65;
inline constexpr auto kPadButtonNames = std::to_array<std::string_view>(
    {"dpadUp", "dpadDown", "dpadLeft", "dpadRight", "south", "west", "east", "north", "leftShoulder", "rightShoulder",
     "leftStickPress", "rightStickPress", "start", "select", "leftTrigger", "rightTrigger"});
inline constexpr auto kMouseButtonNames =
    std::to_array<std::string_view>({"leftButton", "rightButton", "middleButton", "forwardButton", "backButton"});
inline constexpr std::size_t kFirstMouseButton = kKeyCount + kPadButtonNames.size();
using Controls = std::bitset<kFirstMouseButton + kMouseButtonNames.size()>;

/// Of each control, in order; empty for a key that cannot be bound.
std::span<const std::string_view> controlNames();

struct DeviceReading {
  Controls held;
  std::array<Vec<float>, 2> sticks{};  ///< Left and right, before any dead zone. `z` is up.
  std::array<float, 2> triggers{};     ///< Their travel, which `held` does not show until pullTriggers.

  /// A trigger presses at one depth and releases at a lesser, so it depends on what was held `before`.
  void pullTriggers(const Controls& before);
};

/// Enough for the largest of the formats; what lies beyond is never read.
using DeviceState = std::array<std::uint8_t, 28>;

struct StateFormat {
  std::string_view code;
  DeviceState neutral;
  DeviceReading (*decode)(const DeviceState&);
};

/// The keyboard's, the mouse's and five gamepads'. Null for any other.
const StateFormat* findStateFormat(std::string_view code);
/// Pens, touch screens and sensors, which move no character.
bool isPointerOrSensor(std::string_view code, std::string_view layout);

// Which of a recording's controls drive which action.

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
