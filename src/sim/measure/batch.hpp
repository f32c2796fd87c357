// Many presets playing the same inputs.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

#include "model/rules.hpp"
#include "sim/measure/manoeuvre.hpp"
#include "sim/measure/totals.hpp"
#include "sim/play/run.hpp"

namespace locosim {

// A trace sampled once for the many batches that will play it.

struct CachedInput : PreparedInput {
  /// How many frames from this one on only steer: on plain ground, with no lock, and with no button but run, which
  /// stays as it is.
  std::uint32_t onlySteersFor = 0;
  std::uint64_t stickVersion = 0;  ///< From 1. It goes up whenever the stick or the camera moves.
};

class InputCache {
 public:
  /// Keeps the first `keptFrames`; a reader samples the rest for itself, which bounds memory. The stick is read by the
  /// rules in `stats`. The trace must outlive the cache.
  InputCache(const InputSource& trace, std::optional<double> fps, const Stats& stats, std::size_t keptFrames);

  [[nodiscard]] const TraceFacts& facts() const;
  /// Whether each prepared input holds for these stats too.
  [[nodiscard]] bool readsStickLike(const Stats& stats) const;

 private:
  friend class InputCacheReader;
  const InputSource& trace_;
  std::optional<double> fps_;
  Stats stats_;
  std::vector<StatId> stickStats_;
  TraceFacts facts_;
  std::vector<CachedInput> kept_;
  bool keptAll_ = false;
};

/// Every member is out of line, so that the AVX kernels compile none of it.
class InputCacheReader {
 public:
  struct Block {
    const CachedInput* first;
    const CachedInput* end;
  };

  explicit InputCacheReader(const InputCache& cache);
  InputCacheReader(const InputCacheReader&) = delete;
  InputCacheReader& operator=(const InputCacheReader&) = delete;
  ~InputCacheReader();

  /// The next stretch of frames, valid until the next call; none at the end.
  Block next();

 private:
  const InputCache& cache_;
  bool started_ = false;
  std::unique_ptr<InputStream> rest_;
  CachedInput latest_;
  std::vector<CachedInput> block_;
};

enum class InstructionSet { avx512, avx2, sse2, neon, scalar };

std::string_view nameOf(InstructionSet set);
/// Those that this processor can run, the fastest first and `scalar` last.
const std::vector<InstructionSet>& availableInstructionSets();

/// True of Intel's processors, where the AVX-512 kernel gets the same root sooner by multiplying. Tests set it either
/// way.
extern bool hasSlowSquareRoot;

struct ManoeuvreJob {
  Manoeuvre manoeuvre;
  const InputCache* cache;
  Outcome<float>* outcomes;  ///< One for each preset.
};

/// Plain pointers and counts: code compiled for AVX must not instantiate library templates that the rest of the program
/// shares.
struct BatchJob {
  const Stats* presets;
  std::size_t presetCount;
  const InputCache* trace;  ///< May be null.
  TotalsNeeded needs;
  Totals<float>* totals;  ///< One for each preset, if there is a trace.
  const ManoeuvreJob* manoeuvres;
  std::size_t manoeuvreCount;
  double fps;  ///< Of the manoeuvres.
  InstructionSet instructionSet;
  char* failed = nullptr;    ///< If given, a flag for each preset takes the place of StepFailure.
  Cohort* cohort = nullptr;  ///< Of just these presets, if there is one.
};

/// Presets in the widest batch. Work handed out in multiples of it leaves no lane idle.
inline constexpr std::size_t kWidestBatch = 64;

/// The presets must all be of one controller.
void playBatch(const BatchJob& job);

}  // namespace locosim
