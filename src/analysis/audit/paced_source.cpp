#include "analysis/audit/paced_source.hpp"

namespace locosim {
namespace {

class PacedStream final : public InputStream {
 public:
  PacedStream(std::unique_ptr<InputStream> ticks, const Pacing& pacing) : ticks_(std::move(ticks)), pacing_(pacing) {}

  /// A frame reads the tick at which it begins, with the presses and releases of those since the last frame began.
  bool next(Input& input) override {
    Buttons pressed = 0;
    Buttons released = 0;
    for (unsigned tick = 0; tick < ticksToNext_; ++tick) {
      if (!ticks_->next(tick_)) return false;
      pressed |= tick_.pressed;
      released |= tick_.released;
    }
    ticksToNext_ = pacing_(frame_++);
    input = tick_;
    input.pressed = pressed;
    input.released = released;
    input.dt = static_cast<float>(ticksToNext_ / kTicksPerSecond);
    input.endTime += (ticksToNext_ - 1) / kTicksPerSecond;
    return true;
  }

 private:
  std::unique_ptr<InputStream> ticks_;
  const Pacing& pacing_;
  Input tick_;
  unsigned ticksToNext_ = 1;
  std::uint64_t frame_ = 0;
};

}  // namespace

TraceFacts PacedSource::facts() const {
  TraceFacts facts = ticks_.facts();
  facts.fps.reset();
  return facts;
}

std::unique_ptr<InputStream> PacedSource::play(std::optional<double> /*fps*/) const {
  return std::make_unique<PacedStream>(ticks_.play(kTicksPerSecond), pacing_);
}

double PacedSource::secondsOfFirst(std::uint64_t frames) const {
  double ticks = 0;
  for (std::uint64_t frame = 0; frame < frames; ++frame) ticks += pacing_(frame);
  return ticks / kTicksPerSecond;
}

}  // namespace locosim
