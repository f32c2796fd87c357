// The steps of a trace in little memory, and a walk through them whose cost does not depend on how blocks nest.
#pragma once

#include <deque>

#include "sim/trace/sampler.hpp"

namespace locosim {

/// A step takes a word, and more only for what it sets. A block is its steps and then a jump back, or no jump if it
/// plays once.
class PackedSteps {
 public:
  /// How far packing has come, with repeats written out. Counts are doubles because they can be astronomical.
  struct Mark {
    std::size_t words = 0;
    double seconds = 0;
    double frames = 0;
    double steps = 0;
  };

  /// Not a block. With `inFrames`, its `seconds` counts frames at a rate that may not be known yet.
  void add(const Step& step, bool inFrames = false);
  void add(const std::vector<Step>& steps);
  /// Makes a block of all that was added since `start`.
  void repeatFrom(const Mark& start, std::uint64_t times);
  [[nodiscard]] const Mark& mark() const { return end_; }

  // `fps` is the trace's own.
  [[nodiscard]] Extent extent(double fps) const {
    return {end_.seconds + end_.frames / fps, end_.steps, buttons_, setsSurface_};
  }
  [[nodiscard]] std::vector<Step> unpacked(double fps) const;
  /// This must outlive it.
  [[nodiscard]] std::unique_ptr<StepStream> walk(double fps, bool rawStick) const;

 private:
  class Walk;
  /// Returns the word after.
  std::size_t readStep(std::size_t at, double fps, Step& step) const;

  std::deque<std::uint64_t> words_;
  Mark end_;
  Buttons buttons_ = 0;
  bool setsSurface_ = false;
};

}  // namespace locosim
