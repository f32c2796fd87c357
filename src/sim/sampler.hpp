#pragma once

#include "sim/script.hpp"

namespace locosim {

/// Seconds by which a step may begin after a frame and still be read by it, to absorb rounding in sums of lengths.
inline constexpr double kSampleSlack = 1e-6;

/// Walks the steps of a script in order, unrolling blocks as it goes.
class StepWalk {
 public:
  explicit StepWalk(const std::vector<Step>& steps) : levels_{{&steps, 0, 1}} {}
  /// Null after the last.
  const Step* next();

 private:
  struct Level {
    const std::vector<Step>* steps;
    std::size_t position;
    std::uint64_t passesLeft;
  };
  std::vector<Level> levels_;
};

/// Turns a script into frames. All is in double until the last moment.
class Sampler final : public InputStream {
 public:
  Sampler(const Script& script, double fps) : walk_(script.steps), fps_(fps), rawStick_(script.rawStick) {}
  bool next(Input& input) override;

 private:
  void begin(const Step& step, Input& input);
  void readStickAt(double progress, Input& input);

  StepWalk walk_;
  double fps_;
  bool rawStick_;
  std::uint64_t framesDone_ = 0;
  const Step* step_ = nullptr;
  double stepStart_ = 0;
  double stepEnd_ = 0;
  Ramp yaw_;
  double knownAngle_ = 0;
  SinCos knownSinCos_{0, 1};
};

}  // namespace locosim
