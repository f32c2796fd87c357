#include "sim/tape.hpp"

#include <algorithm>

namespace locosim {
namespace {

/// Appends up to `count` cues, and says whether the stream ended.
bool record(InputStream& stream, const Stats& stats, std::size_t count, Input& input, Cue& cue,
            std::vector<Cue>& cues) {
  for (std::size_t i = 0; i < count; ++i) {
    if (!stream.next(input)) return true;
    advanceCue(cue, input, stats);
    cues.push_back(cue);
  }
  return false;
}

}  // namespace

Tape::Tape(const InputSource& trace, std::optional<double> fps, const Stats& stats, std::size_t keptFrames)
    : trace_(trace), fps_(fps), stats_(stats), facts_(trace.facts()) {
  Input input;
  Cue cue;
  keptAll_ = record(*trace.play(fps), stats, keptFrames, input, cue, kept_);
}

const TraceFacts& Tape::facts() const { return facts_; }

bool Tape::readsStickLike(const Stats& stats) const {
  return std::all_of(kStickRules.begin(), kStickRules.end(), [&](StatId rule) { return stats[rule] == stats_[rule]; });
}

TapeReader::TapeReader(const Tape& tape) : tape_(tape) {}

TapeReader::~TapeReader() = default;

TapeReader::Cues TapeReader::next() {
  constexpr std::size_t kBlockFrames = 128;
  if (!started_) {
    started_ = true;
    return {tape_.kept_.data(), tape_.kept_.size()};
  }
  if (tape_.keptAll_) return {};
  if (!rest_) {
    rest_ = tape_.trace_.play(tape_.fps_);
    for (std::size_t i = 0; i < tape_.kept_.size(); ++i) rest_->next(input_);
  }
  block_.clear();
  record(*rest_, tape_.stats_, kBlockFrames, input_, cue_, block_);
  return {block_.data(), block_.size()};
}

}  // namespace locosim
