#include "io/log_metrics.hpp"

#include <algorithm>
#include <utility>

namespace locosim {
namespace {

/// One coordinate of the motion, completed from whichever of position and velocity is logged.
class LogAxis {
 public:
  LogAxis(const FrameLog& log, std::string_view position, std::string_view velocity)
      : hasPosition_(log.has(position)), hasVelocity_(log.has(velocity)) {}

  /// On the ground, vertical velocity is only what holds the character down: it is `resting`.
  void complete(float& position, float& velocity, float dt, bool resting) {
    if (!hasPosition_) {
      last_ = resting ? 0 : last_ + static_cast<double>(velocity) * dt;
      position = static_cast<float>(last_);
      return;
    }
    if (!std::exchange(started_, true)) origin_ = resting ? position : position - velocity * dt;
    position -= origin_;
    // Bounded like a logged velocity, since a dt may be next to nothing.
    if (!hasVelocity_) velocity = static_cast<float>(std::clamp((position - last_) / dt, -1e12, 1e12));
    last_ = position;
  }

 private:
  bool hasPosition_;
  bool hasVelocity_;
  bool started_ = false;
  float origin_ = 0;
  double last_ = 0;
};

bool hasAny(const FrameLog& log, std::initializer_list<std::string_view> columns) {
  return std::any_of(columns.begin(), columns.end(), [&](std::string_view column) { return log.has(column); });
}

Tally<float> tallyOfLog(const FrameLog& log) {
  LogAxis x(log, "pos_x", "vel_x");
  LogAxis y(log, "pos_y", "vel_y");
  LogAxis z(log, "pos_z", "vel_z");
  const bool hasSpeed = log.has("speed");
  const bool hasTurningSpeed = log.has("turning_speed");
  const bool hasGrounded = log.has("grounded");
  Tally<float> tally;
  const std::unique_ptr<FrameLogReader> frames = log.read();
  while (const Frame* logged = frames->next()) {
    Frame frame = *logged;
    x.complete(frame.posX, frame.velX, frame.input.dt, false);
    y.complete(frame.posY, frame.velY, frame.input.dt, hasGrounded && frame.grounded);
    z.complete(frame.posZ, frame.velZ, frame.input.dt, false);
    if (!hasSpeed) frame.speed = length(Vec<float>{frame.velX, frame.velZ});
    if (!hasTurningSpeed) frame.turningSpeed = length(Vec<float>{frame.turningX, frame.turningZ});
    // Counted apart, since a game has states that a Frame cannot hold.
    frame.previousState = frame.state;
    addFrame(tally, frame);
    tally.addChange(frames->changedState(), frame.state == State::brake && frames->otherState().empty());
  }
  return tally;
}

}  // namespace

std::optional<std::string_view> columnsLacking(const FrameLog& log, const Metric& metric) {
  const auto unless = [](bool enough, std::string_view columns) {
    return enough ? std::nullopt : std::optional(columns);
  };
  if (metric.name == "final_x") return unless(hasAny(log, {"pos_x", "vel_x"}), "pos_x or vel_x");
  if (metric.name == "final_z") return unless(hasAny(log, {"pos_z", "vel_z"}), "pos_z or vel_z");
  if (metric.name == "air_time") return unless(log.has("grounded"), "grounded");
  if (metric.need == &TallyNeeds::height) {
    return unless(log.has("pos_y") || (log.has("vel_y") && log.has("grounded")), "pos_y, or vel_y and grounded");
  }
  if (metric.need == &TallyNeeds::turning) {
    return unless(log.has("turning_speed") || (log.has("turning_x") && log.has("turning_z")), "turning_speed");
  }
  if (metric.need == &TallyNeeds::changes) return unless(hasAny(log, {"state", "transition"}), "state");
  return unless(hasAny(log, {"speed", "vel_x", "vel_z", "pos_x", "pos_z"}), "vel_x and vel_z");
}

void requireResults(const FrameLog& log) {
  const auto lacks = [&](const Metric* metric) { return columnsLacking(log, *metric).has_value(); };
  if (const Metrics all = traceMetrics(); std::all_of(all.begin(), all.end(), lacks)) log.require("vel_x");
}

std::vector<double> measureLog(const FrameLog& log, const Metrics& metrics) {
  const Tally<float> tally = tallyOfLog(log);
  std::vector<double> values;
  for (const Metric* metric : metrics) values.push_back(columnsLacking(log, *metric) ? kNever : metric->ofRun(tally));
  return values;
}

}  // namespace locosim
