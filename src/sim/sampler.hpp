#pragma once

#include "sim/script.hpp"

namespace locosim {

/// Seconds by which a step may begin after a frame and still be read by it, to absorb rounding in sums of lengths.
inline constexpr double kSampleSlack = 1e-6;

/// Steps in order, none of them a block.
class StepStream {
 public:
  virtual ~StepStream() = default;
  /// Null after the last. The step is valid until the next call.
  virtual const Step* next() = 0;
  /// Whether the stick of that step is as the device reports it.
  [[nodiscard]] virtual bool rawStick() const = 0;
};

/// Walks the steps of a script in order, unrolling blocks as it goes.
class StepWalk final : public StepStream {
 public:
  explicit StepWalk(const std::vector<Step>& steps, bool rawStick = false)
      : levels_{{&steps, 0, 1}}, rawStick_(rawStick) {}
  const Step* next() override;
  [[nodiscard]] bool rawStick() const override { return rawStick_; }

 private:
  struct Level {
    const std::vector<Step>* steps;
    std::size_t position;
    std::uint64_t passesLeft;
  };
  std::vector<Level> levels_;
  bool rawStick_;
};

/// Throws Error, naming `label`, if a trace of this length gives no frame or too many.
void requireFrames(const std::string& label, double seconds, double fps);

/// Turns steps into frames. All is in double until the last moment.
class Sampler final : public InputStream {
 public:
  Sampler(std::unique_ptr<StepStream> steps, double fps) : steps_(std::move(steps)), fps_(fps) {}
  Sampler(const Script& script, double fps) : Sampler(std::make_unique<StepWalk>(script.steps, script.rawStick), fps) {}
  bool next(Input& input) override;

 private:
  void begin(const Step& step, Input& input);
  void readStickAt(double progress, Input& input);

  std::unique_ptr<StepStream> steps_;
  double fps_;
  std::uint64_t framesDone_ = 0;
  const Step* step_ = nullptr;
  double stepStart_ = 0;
  double stepEnd_ = 0;
  Ramp yaw_;
  double knownAngle_ = 0;
  SinCos knownSinCos_{0, 1};
};

}  // namespace locosim
