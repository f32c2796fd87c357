// Scripted traces in JSON.
#pragma once

#include "io/json/document.hpp"
#include "model/course.hpp"
#include "sim/trace/packed_steps.hpp"

namespace locosim {

/// Beyond this a count is not exact in a double. The limits on frames and steps refuse far less.
inline constexpr Bounds kCountBounds{.low = 1, .high = 1e15, .whole = true};

inline constexpr auto kTraceKeys = std::to_array<Key>({
    kVersionKey,
    kSchemaKey,
    kNameKey,
    kDescriptionKey,
    {"fps", KeyType::number, "Frames a second; 60 unless given", kFpsBounds},
    {"rawStick", KeyType::flag, "The stick is as the device reports it, before the engine's round dead zone"},
    {"initial", KeyType::nested, "How the character starts; at rest and facing +z unless given"},
    {"slope",
     KeyType::number,
     "The floor rises by so many degrees along the character's forward, as with surface.slope",
     {-kSteepestSlope, kSteepestSlope}},
    {"course", KeyType::nested,
     "Or the ground seen from the side, as pieces laid end to end from where the character starts"},
    {"steps", KeyType::nested, "The steps, in order"},
});

inline constexpr auto kInitialKeys = std::to_array<Key>({
    {"velocity", KeyType::pair, "[x, z] in m/s"},
    {"facing", KeyType::number, "Degrees clockwise from +z"},
});

inline constexpr auto kPieceKeys = std::to_array<Key>({
    {"floor", KeyType::number, "A floor of this horizontal length", kPositive},
    {"gap", KeyType::number, "Or a gap of this length, with no bottom", kPositive},
    {"rise", KeyType::number, "Or a vertical face, up or down"},
    {"slope", KeyType::number, "The floor rises by so many degrees", {-kSteepestSlope, kSteepestSlope}},
    {"ceiling", KeyType::number, "A ceiling at this height above the floor or the gap", kPositive},
});

inline constexpr auto kStepKeys = std::to_array<Key>({
    {"seconds", KeyType::number, "The step's length", kPositive},
    {"frames", KeyType::number, "Or its length in frames at the trace's own fps", kCountBounds},
    {"move", KeyType::pair, "The stick, [x, y]"},
    {"moveTo", KeyType::pair, "Where the stick has moved in a straight line by the end"},
    {"stickAngle", KeyType::number, "Or the stick as degrees clockwise from forward"},
    {"stickAngleTo", KeyType::number, "The angle at the end; 0 to 360 is a full circle"},
    {"tilt", KeyType::number, "How far the stick is pushed at stickAngle; 1 unless given", kNotNegative},
    {"run", KeyType::flag, "Run is held"},
    {"jump", KeyType::flag, "Jump is held"},
    {"crouch", KeyType::flag, "Crouch is held"},
    {"dash", KeyType::flag, "Dash is held"},
    {"glide", KeyType::flag, "Glide is held"},
    {"spin", KeyType::flag, "Spin is held"},
    {"dive", KeyType::flag, "Dive is held"},
    {"stomp", KeyType::flag, "Stomp is held"},
    {"lock", KeyType::number, "Ignore the stick for this many seconds", kNotNegative},
    {"cameraYaw", KeyType::number, "The camera's heading in degrees; holds until changed"},
    {"cameraYawTo", KeyType::number, "The camera's heading at the end"},
    {"surface", KeyType::nested, "Multipliers of the stats, 1 unless named; holds until changed"},
    {"floor", KeyType::flag, "false takes the floor away; true puts one under the character"},
});

inline constexpr auto kBlockKeys = std::to_array<Key>({
    {"repeat", KeyType::number, "How many times the block plays", kCountBounds},
    {"steps", KeyType::nested, "The steps of the block, which may be blocks"},
});

inline constexpr auto kSurfaceKeys = std::to_array<Key>({
    {"acceleration", KeyType::number, "Multiplies every acceleration", kNotNegative},
    {"topSpeed", KeyType::number, "Multiplies every top speed", kNotNegative},
    {"turningDrag", KeyType::number, "Multiplies every turning drag", kNotNegative},
    {"deceleration", KeyType::number, "Multiplies every friction, and the brake", kNotNegative},
    {"gravity", KeyType::number, "Multiplies gravity, except in a glide or a stomp", kNotNegative},
});

/// The member of each of kSurfaceKeys.
inline constexpr std::array<float Surface::*, kSurfaceKeys.size()> kSurfaceMembers{
    &Surface::acceleration, &Surface::topSpeed, &Surface::turningDrag, &Surface::deceleration, &Surface::gravity};

struct PackedTrace {
  StepTrace rest;  ///< All but the steps.
  PackedSteps steps;
};

/// Throws Error.
PackedTrace readPackedTrace(const Source& source);
/// A file that readPackedTrace reads back, with a line for each step.
std::string traceJson(const StepTrace& trace);

}  // namespace locosim
