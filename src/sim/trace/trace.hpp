// Where a run gets its inputs: steps in time that are sampled at some rate, or a log with frames of its own.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/vector.hpp"
#include "locosim/frame.hpp"
#include "model/controller.hpp"

namespace locosim {

/// One pass over a trace.
class InputStream {
 public:
  virtual ~InputStream() = default;
  /// False after the last frame. `input` must be the same object, unchanged, on every call.
  virtual bool next(Input& input) = 0;
};

/// What is known of a trace before it is played.
struct TraceFacts {
  Start start;
  std::optional<double> fps;  ///< None where each frame has its own dt.
  Buttons buttonsUsed = ~Buttons{0};
  bool rawStick = false;
  bool isLog = false;  ///< It has frames of its own, which a fixed tick does not replace.
  bool setsSurface = false;
};

/// For one who gives it a surface, by a stat or in a trace. Throws Error if the controller takes no notice of that.
void requireSurface(const Description& controller);
/// The same for one of surfaceStats().
void requireSurface(const Description& controller, StatId multiplier);
/// The same for ground, of which it must read at least one multiplier that is not 1, if there is any.
void requireSurface(const Description& controller, const Surface& ground);

/// A trace, which any number of threads may play at once.
class InputSource {
 public:
  virtual ~InputSource() = default;
  [[nodiscard]] virtual TraceFacts facts() const = 0;
  /// At `fps`, or else at its own rate. Throws Error if that gives no frame or too many. The source must outlive the
  /// stream.
  [[nodiscard]] virtual std::unique_ptr<InputStream> play(std::optional<double> fps) const = 0;
};

// A trace as steps in time, which can be sampled at any frame rate.

/// A value that moves in a straight line over a step.
struct Ramp {
  double from = 0;
  double to = 0;

  static Ramp flat(double value) { return {value, value}; }
  [[nodiscard]] double at(double progress) const { return from + (to - from) * progress; }
  bool operator==(const Ramp&) const = default;
};

/// A stretch of input, or a block of further steps if `steps` is not empty.
struct Step {
  double seconds = 0;

  // The hands, which are neutral unless set.
  Ramp moveX;
  Ramp moveY;
  std::optional<Ramp> stickAngle;  ///< With `tilt`, takes the place of moveX and moveY.
  double tilt = 1;
  Buttons held = 0;
  float lock = 0;

  // The world, which stays as it was unless set.
  std::optional<double> cameraYaw;
  std::optional<double> cameraYawTo;
  std::optional<Surface> surface;
  std::optional<bool> floor;

  std::uint64_t repeat = 1;
  std::vector<Step> steps;

  static Step hold(double seconds, double moveX, double moveY, Buttons held = 0);
  static Step holdAngle(double seconds, double degrees, Buttons held = 0);
};

struct StepTrace {
  std::string name;
  std::string description;
  double fps = kDefaultFps;
  bool rawStick = false;
  Start start;
  std::vector<Step> steps;
};

/// Of steps with their repeats written out. The count is a double because it can be astronomical.
struct Extent {
  double seconds = 0;
  double steps = 0;
  Buttons buttonsUsed = 0;
  bool setsSurface = false;
};

Extent extentOf(const std::vector<Step>& steps);

class PackedSteps;
class StepStream;

class StepSource final : public InputSource {
 public:
  /// `label` names the trace in errors. Throws Error if it has too many steps.
  explicit StepSource(const StepTrace& trace, std::string label = "the trace");
  /// With its steps given apart.
  StepSource(StepTrace trace, PackedSteps steps, std::string label);

  /// Blocks that play once are gone.
  [[nodiscard]] StepTrace unpacked() const;
  /// This must outlive them.
  [[nodiscard]] std::unique_ptr<StepStream> steps() const;
  [[nodiscard]] TraceFacts facts() const override;
  [[nodiscard]] std::unique_ptr<InputStream> play(std::optional<double> fps) const override;

 private:
  StepTrace trace_;
  std::shared_ptr<const PackedSteps> steps_;
  std::string label_;
  Extent extent_;
};

}  // namespace locosim
