// From steps, or from inputs at moments in time, to the input of each frame.
#pragma once

#include "sim/trace/trace.hpp"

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

/// Walks the steps of a trace in order, unrolling blocks as it goes.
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
  Sampler(const StepTrace& trace, double fps) : Sampler(std::make_unique<StepWalk>(trace.steps, trace.rawStick), fps) {}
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

// A trace as inputs at moments in time, as tables and recordings hold them.

/// Inputs that hold from `time` until the next moment. Their own times and dt are not read.
struct Moment {
  double time = 0;
  Input input;
};

/// Moments whose times never fall. The last one only ends the trace.
class MomentStream {
 public:
  virtual ~MomentStream() = default;
  virtual bool next(Moment& moment) = 0;
};

class Timeline : public InputSource {
 public:
  /// What one pass over the moments has found.
  struct Summary {
    std::string label;  ///< Names the trace in errors.
    TraceFacts facts{.start = {}, .fps = kDefaultFps, .buttonsUsed = 0};
    double seconds = 0;

    void take(const Input& input) {
      facts.buttonsUsed |= input.held | input.pressed | input.released;
      facts.rawStick = facts.rawStick || input.rawStick;
      facts.setsSurface = facts.setsSurface || input.surface != Surface{};
    }
  };

  explicit Timeline(Summary summary) : summary_(std::move(summary)) {}

  [[nodiscard]] const Summary& summary() const { return summary_; }
  /// A step for each distinct time. A press or a release that the held buttons do not show becomes steps of no length.
  [[nodiscard]] std::unique_ptr<StepStream> steps() const;
  [[nodiscard]] TraceFacts facts() const override { return summary_.facts; }
  [[nodiscard]] std::unique_ptr<InputStream> play(std::optional<double> fps) const override;

 protected:
  Summary summary_;

 private:
  [[nodiscard]] virtual std::unique_ptr<MomentStream> moments() const = 0;
};

}  // namespace locosim
