// A trace sampled once for the many batches that will play it.
#pragma once

#include <cstddef>
#include <vector>

#include "sim/cue.hpp"
#include "sim/input_source.hpp"

namespace locosim {

class Tape {
 public:
  /// Keeps the first `keptFrames`; a reader samples the rest for itself, which bounds memory. The stick is read by the
  /// rules in `stats`. The trace must outlive the tape.
  Tape(const InputSource& trace, std::optional<double> fps, const Stats& stats, std::size_t keptFrames);

  [[nodiscard]] const TraceFacts& facts() const;
  /// Whether the intent in each cue holds for these stats too.
  [[nodiscard]] bool readsStickLike(const Stats& stats) const;

 private:
  friend class TapeReader;
  const InputSource& trace_;
  std::optional<double> fps_;
  Stats stats_;
  TraceFacts facts_;
  std::vector<Cue> kept_;
  bool keptAll_ = false;
};

/// Every member is out of line, so that the AVX kernels compile none of it.
class TapeReader {
 public:
  struct Cues {
    const Cue* first;
    std::size_t count;
  };

  explicit TapeReader(const Tape& tape);
  TapeReader(const TapeReader&) = delete;
  TapeReader& operator=(const TapeReader&) = delete;
  ~TapeReader();

  /// The next stretch of frames, valid until the next call; none at the end.
  Cues next();

 private:
  const Tape& tape_;
  bool started_ = false;
  std::unique_ptr<InputStream> rest_;
  Input input_;
  Cue cue_;
  std::vector<Cue> block_;
};

}  // namespace locosim
