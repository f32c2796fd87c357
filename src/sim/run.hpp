// One character, frame by frame.
#pragma once

#include "model/character.hpp"
#include "sim/cue.hpp"
#include "sim/input_source.hpp"

namespace locosim {

/// A character that is handed its inputs. A copy goes its own way from there.
class Stepper {
 public:
  explicit Stepper(const Stats& stats, const Start& start = {});

  /// The frame is valid until the next call.
  const Frame& step(const Input& input);

  [[nodiscard]] const Frame& frame() const { return frame_; }
  [[nodiscard]] const Character<float>& body() const { return body_; }
  /// To put the character where a log says that it was.
  Character<float>& body() { return body_; }

 private:
  Stats stats_;
  Character<float> body_;
  Cue cue_;
  Frame frame_;
};

/// Frames in order, simulated or read from a file.
class FrameStream {
 public:
  virtual ~FrameStream() = default;
  /// Null after the last. The frame is valid until the next call.
  virtual const Frame* next() = 0;
};

/// A preset playing a trace, which must outlive it. What is wrong with the pair is thrown before the first frame.
class Run final : public FrameStream {
 public:
  Run(const Stats& stats, const InputSource& trace, std::optional<double> fps = std::nullopt);
  const Frame* next() override;

 private:
  std::unique_ptr<InputStream> inputs_;
  Input input_;
  Stepper stepper_;
};

}  // namespace locosim
