// The fields of `body` and `input`, and where the host keeps each. Lua, lanes and the review all go by these tables.
#pragma once

#include <bit>
#include <cstddef>
#include <cstring>

#include "model/rules.hpp"

namespace locosim::script {

struct Field {
  enum class Kind { number, flag, vec, boolean, state };  ///< A flag is kept as a float, and a boolean as itself.
  std::string_view name;
  Kind kind;
  std::size_t offset;  ///< In a Body or a ScriptInput.
};

template <class Value>
Value partOf(const auto& whole, std::size_t offset) {
  std::array<char, sizeof(Value)> bytes{};
  std::memcpy(bytes.data(), reinterpret_cast<const char*>(&whole) + offset, sizeof bytes);
  return std::bit_cast<Value>(bytes);
}

/// Of its value in a Body or a ScriptInput, to tell whether that has changed.
inline std::uint64_t bitsOf(const Field& field, const auto& whole) {
  if (field.kind <= Field::Kind::flag) return partOf<std::uint32_t>(whole, field.offset);
  if (field.kind == Field::Kind::vec) return partOf<std::uint64_t>(whole, field.offset);
  if (field.kind == Field::Kind::state) return static_cast<std::uint64_t>(partOf<State>(whole, field.offset));
  return partOf<std::uint8_t>(whole, field.offset);
}

constexpr std::size_t memoryOffset(std::size_t slot) { return offsetof(Body, memory) + slot * sizeof(float); }

/// Every script has these.
inline constexpr auto kBodyFields = std::to_array<Field>({
    {"velocity", Field::Kind::vec, offsetof(Body, velocity)},
    {"position", Field::Kind::vec, offsetof(Body, position)},
    {"vel_y", Field::Kind::number, offsetof(Body, verticalVelocity)},
    {"pos_y", Field::Kind::number, offsetof(Body, height)},
    {"floor_y", Field::Kind::number, offsetof(Body, floorHeight)},
    {"facing", Field::Kind::number, offsetof(Body, facing)},
    {"grounded", Field::Kind::boolean, offsetof(Body, grounded)},
    {"state", Field::Kind::state, offsetof(Body, state)},
});

/// What `move` last touched. A name in `memory` hides one of these.
inline constexpr auto kContactFields = std::to_array<Field>({
    {"on_wall", Field::Kind::flag, memoryOffset(contact::onWall)},
    {"on_ceiling", Field::Kind::flag, memoryOffset(contact::onCeiling)},
    {"slope", Field::Kind::number, memoryOffset(contact::slope)},
    {"wall_normal", Field::Kind::vec, memoryOffset(contact::wallNormalX)},
});

/// Whether `move` reads or sets the member of a Body at this offset.
constexpr bool isMoved(std::size_t offset) {
  return offset < offsetof(Body, facing) || offset == offsetof(Body, grounded) ||
         offset >= memoryOffset(contact::onWall);
}

/// In every bit, from the member at this offset on.
inline bool areAlikeFrom(std::size_t offset, const Input& a, const Input& b) {
  constexpr std::size_t kEnd = offsetof(Input, rawStick) + sizeof a.rawStick;
  return std::memcmp(reinterpret_cast<const char*>(&a) + offset, reinterpret_cast<const char*>(&b) + offset,
                     kEnd - offset) == 0;
}

/// A frame's input as a script sees it, which is the same in every lane.
struct ScriptInput {
  Input input;
  Vec<float> direction;
  float tilt = 0;
  float unlockAt = 0;  ///< The clock at which the last lock ends.
  bool isLocked = false;

  /// To a frame of a character whose own `unlockAt` is given, and is kept up to date. Returns whether more than the
  /// clock has changed. At first it has, since no frame has a dt of 0.
  bool moveOn(const PreparedInput& prepared, float& itsUnlockAt) {
    const Input& next = prepared.input;
    if (next.lock > 0) itsUnlockAt = next.clock + next.lock;
    const bool locks = next.clock < itsUnlockAt;
    input.clock = next.clock;
    if (areAlikeFrom(offsetof(Input, dt), next, input) && itsUnlockAt == unlockAt && locks == isLocked) return false;
    const float asked = std::min(length(Vec<float>{next.moveX, next.moveY}), 1.0F);
    *this = {next, locks ? Vec<float>{} : prepared.intent.direction, locks ? 0 : asked, itsUnlockAt, locks};
    return true;
  }
};
static_assert(offsetof(ScriptInput, input) == 0);

inline constexpr auto kInputFields = std::to_array<Field>({
    {"dt", Field::Kind::number, offsetof(Input, dt)},
    {"clock", Field::Kind::number, offsetof(Input, clock)},
    {"stick", Field::Kind::vec, offsetof(Input, moveX)},
    {"camera_yaw", Field::Kind::number, offsetof(Input, cameraYaw)},
    {"direction", Field::Kind::vec, offsetof(ScriptInput, direction)},
    {"tilt", Field::Kind::number, offsetof(ScriptInput, tilt)},
    {"floor", Field::Kind::boolean, offsetof(Input, floor)},
    {"raw_stick", Field::Kind::boolean, offsetof(Input, rawStick)},
});

/// The tables of buttons in `input`, each with the offset of its bits.
inline constexpr auto kButtonTables = std::to_array<std::pair<const char*, std::size_t>>(
    {{"held", offsetof(Input, held)}, {"pressed", offsetof(Input, pressed)}, {"released", offsetof(Input, released)}});

/// The names of each of surfaceStats() in `input.surface`: as a trace spells it, and as the rest of `input` would.
inline constexpr std::array<std::array<const char*, 2>, 5> kSurfaceFields{{{"acceleration", "acceleration"},
                                                                           {"topSpeed", "top_speed"},
                                                                           {"turningDrag", "turning_drag"},
                                                                           {"deceleration", "deceleration"},
                                                                           {"gravity", "gravity"}}};

}  // namespace locosim::script
