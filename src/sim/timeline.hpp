// A trace as inputs at moments in time, as tables and recordings hold them.
#pragma once

#include "sim/sampler.hpp"

namespace locosim {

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
  struct Outline {
    std::string label;  ///< Names the trace in errors.
    TraceFacts facts{.start = {}, .fps = kDefaultFps, .buttonsUsed = 0};
    double seconds = 0;

    void take(const Input& input) {
      facts.buttonsUsed |= input.held | input.pressed | input.released;
      facts.rawStick = facts.rawStick || input.rawStick;
    }
  };

  explicit Timeline(Outline outline) : outline_(std::move(outline)) {}

  [[nodiscard]] const Outline& outline() const { return outline_; }
  /// A step for each distinct time. A press or a release that the held buttons do not show becomes steps of no length.
  [[nodiscard]] std::unique_ptr<StepStream> steps() const;
  [[nodiscard]] TraceFacts facts() const override { return outline_.facts; }
  [[nodiscard]] std::unique_ptr<InputStream> play(std::optional<double> fps) const override;

 private:
  [[nodiscard]] virtual std::unique_ptr<MomentStream> moments() const = 0;

  Outline outline_;
};

}  // namespace locosim
