// A trace as steps in time, which can be sampled at any frame rate.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "sim/input_source.hpp"

namespace locosim {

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

struct Script {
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
};

Extent extentOf(const std::vector<Step>& steps);

class ScriptSource final : public InputSource {
 public:
  /// `label` names the trace in errors. Throws Error if it has too many steps.
  explicit ScriptSource(Script script, std::string label = "the trace");

  [[nodiscard]] const Script& script() const { return script_; }
  [[nodiscard]] TraceFacts facts() const override;
  [[nodiscard]] std::unique_ptr<InputStream> play(std::optional<double> fps) const override;

 private:
  Script script_;
  std::string label_;
  Extent extent_;
};

}  // namespace locosim
