// One character, frame by frame.
#pragma once

#include <memory>
#include <optional>

#include "sim/play/abilities.hpp"
#include "sim/trace/sampler.hpp"

namespace locosim {

/// Frames in order, simulated or read from a file.
class FrameStream {
 public:
  virtual ~FrameStream() = default;
  /// Null after the last. The frame is valid until the next call.
  virtual const Frame* next() = 0;
  /// The character's at the end of that frame, if it was simulated.
  [[nodiscard]] virtual std::span<const float> memory() const { return {}; }
};

/// What to give InputSource::play: the rate that was asked for, or else the preset's fixed tick, which a log ignores.
std::optional<double> rateOfTrace(const Stats& stats, const InputSource& trace, std::optional<double> asked);

/// The rate at which the character of such a run begins.
double fpsOfRun(const Stats& stats, const InputSource& trace, std::optional<double> asked);

/// A preset playing a trace, which must outlive it. What is wrong with the pair is thrown before the first frame.
class Run final : public FrameStream {
 public:
  /// Frames show the controller's own velocity, unless `begin` is beginMeasured.
  Run(const Stats& stats, const InputSource& trace, std::optional<double> fps = std::nullopt,
      decltype(&beginCharacter) begin = beginCharacter);
  const Frame* next() override;
  [[nodiscard]] std::span<const float> memory() const override { return character_->memory(); }

 private:
  std::unique_ptr<InputStream> inputs_;
  Input input_;
  std::unique_ptr<Character> character_;
};

/// Plays a trace in which forward is the way ahead, as with beginAhead. Hands each frame to `observe`, until that
/// returns false. Returns the last frame played.
template <class Observer>
Frame playWhile(const Stats& stats, const StepTrace& trace, Observer observe) {
  Sampler sampler(trace, trace.fps);
  const std::unique_ptr<Character> character = beginAhead(stats, trace.fps, trace.start);
  for (Input input; sampler.next(input) && observe(character->step(input));) {
  }
  return character->frame();
}

}  // namespace locosim
