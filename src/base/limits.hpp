// What the program refuses. Within these limits no output holds NaN or infinity.
#pragma once

#include <cstdint>

namespace locosim {

inline constexpr std::uint64_t kMaxFileBytes = 256ULL << 20U;
inline constexpr unsigned kMaxNesting = 64;
/// Frames in a run, and steps in a trace once its repeats are written out.
inline constexpr std::uint64_t kMaxFrames = 100'000'000;
inline constexpr std::uint64_t kMaxSweepRows = 1'000'000'000;
inline constexpr double kMinFps = 1;
inline constexpr double kMaxFps = 10'000;
/// The size of any number in a preset or a trace, `repeat` and `frames` aside.
inline constexpr double kMaxMagnitude = 1e6;

}  // namespace locosim
