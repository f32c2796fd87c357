// The keys, buttons and sticks of a device, and where each state format keeps them.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "model/vector.hpp"

namespace locosim {

/// A control is a key by Unity's number, or kKeyCount plus an index into kPadButtonNames.
inline constexpr std::size_t kKeyCount = 65;
inline constexpr auto kPadButtonNames = std::to_array<std::string_view>(
    {"dpadUp", "dpadDown", "dpadLeft", "dpadRight", "south", "west", "east", "north", "leftShoulder", "rightShoulder",
     "leftStickPress", "rightStickPress", "start", "select", "leftTrigger", "rightTrigger"});
using Controls = std::bitset<kKeyCount + kPadButtonNames.size()>;

/// Of each control, in order; empty for a key that cannot be bound.
std::span<const std::string_view> controlNames();

struct DeviceReading {
  Controls held;
  std::array<Vec<float>, 2> sticks{};  ///< Left and right, before any dead zone. `z` is up.
};

/// Enough for the largest of the formats; what lies beyond is never read.
using DeviceState = std::array<std::uint8_t, 28>;

struct StateFormat {
  std::string_view code;
  DeviceState neutral;
  DeviceReading (*decode)(const DeviceState&);
};

/// The keyboard's and five gamepads'. Null for any other.
const StateFormat* findStateFormat(std::string_view code);
/// Mice, pens, touch screens and sensors, which move no character.
bool isPointerOrSensor(std::string_view code);

}  // namespace locosim
