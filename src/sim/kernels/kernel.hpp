// The batch engine, compiled once for each instruction set and chosen at run time.
#pragma once

#include <string_view>
#include <vector>

#include "sim/manoeuvre.hpp"
#include "sim/tally.hpp"
#include "sim/tape.hpp"

namespace locosim {

struct ManoeuvreJob {
  Manoeuvre manoeuvre;
  const Tape* tape;
  Outcome<float>* outcomes;  ///< One for each preset.
};

/// Plain pointers and counts: a kernel must not instantiate library templates that the rest of the program shares.
struct BatchJob {
  const Stats* presets;
  std::size_t presetCount;
  const Tape* trace;  ///< May be null.
  TallyNeeds needs;
  Tally<float>* tallies;  ///< One for each preset, if there is a trace.
  const ManoeuvreJob* manoeuvres;
  std::size_t manoeuvreCount;
};

struct Kernel {
  std::string_view name;
  void (*play)(const BatchJob&);
};

/// Presets in the widest batch. Work handed out in multiples of it leaves no lane idle.
inline constexpr std::size_t kWidestBatch = 64;

/// Those that this processor can run, the fastest first and "scalar" last.
const std::vector<Kernel>& availableKernels();
inline const Kernel& bestKernel() { return availableKernels().front(); }
/// Throws Error if there is none, or this processor cannot run it.
const Kernel& kernelNamed(std::string_view name);

void playScalar(const BatchJob& job);
void playSse2(const BatchJob& job);
void playAvx2(const BatchJob& job);
void playAvx512(const BatchJob& job);
void playNeon(const BatchJob& job);

}  // namespace locosim
