// One character, frame by frame.
#pragma once

#include <memory>
#include <optional>

#include "model/controller.hpp"
#include "sim/sampler.hpp"

namespace locosim {

/// Moves `prepared`, which was made for the same stats or is new, on to `input`. What has not changed is not worked out
/// again. Returns whether the stick or the camera moved.
bool prepareInput(PreparedInput& prepared, const Input& input, const Stats& stats);

/// Controller::step on the preset's surface, with the number of the frame in any StepFailure.
StepResult stepFrame(const Stats& stats, const PreparedInput& prepared, Body& body, std::uint64_t number);

/// A character that is handed its inputs. A copy goes its own way from there.
class Stepper {
 public:
  explicit Stepper(const Stats& stats, const Start& start = {});

  /// The frame is valid until the next call.
  const Frame& step(const Input& input);

  [[nodiscard]] const Frame& frame() const { return frame_; }
  [[nodiscard]] const Body& body() const { return body_; }
  /// To move the character between frames, as a collision does.
  Body& body() { return body_; }

 private:
  Stats stats_;
  Body body_;
  PreparedInput prepared_;
  Frame frame_;
};

/// Frames in order, simulated or read from a file.
class FrameStream {
 public:
  virtual ~FrameStream() = default;
  /// Null after the last. The frame is valid until the next call.
  virtual const Frame* next() = 0;
  /// The character at the end of that frame, if it was simulated.
  [[nodiscard]] virtual const Body* body() const { return nullptr; }
};

/// A preset playing a trace, which must outlive it. What is wrong with the pair is thrown before the first frame.
class Run final : public FrameStream {
 public:
  Run(const Stats& stats, const InputSource& trace, std::optional<double> fps = std::nullopt);
  const Frame* next() override;
  [[nodiscard]] const Body* body() const override { return &stepper_.body(); }

 private:
  std::unique_ptr<InputStream> inputs_;
  Input input_;
  Stepper stepper_;
};

/// Hands each frame to `observe`, until that returns false. Returns the last frame played.
template <class Observer>
Frame playWhile(const Stats& stats, const StepTrace& trace, Observer observe) {
  Sampler sampler(trace, trace.fps);
  Stepper stepper(stats, trace.start);
  for (Input input; sampler.next(input) && observe(stepper.step(input));) {
  }
  return stepper.frame();
}

/// Whether the button does anything, on the ground or in the air.
bool respondsTo(const Stats& stats, Buttons button);

/// Where the character heads from rest with the stick held in one place and the camera along +z; zero if it stays.
Vec<float> headingFromRest(const Stats& stats, double x, double y, bool rawStick = false);
/// Degrees clockwise from where the stick points to that heading; nothing in the dead zone.
std::optional<double> headingErrorAt(const Stats& stats, double x, double y, bool rawStick = false);

}  // namespace locosim
