#include "io/frames/frame_log.hpp"

#include <algorithm>
#include <cmath>

#include "base/format.hpp"

namespace locosim {
namespace {

/// A column that a log has if it has all of any one set of others.
struct Derivation {
  std::string_view column;
  std::string_view inWords;
  std::vector<std::vector<std::string_view>> from;
};

const std::vector<Derivation>& derivations() {
  static const std::vector<Derivation> table{
      {"frame", "", {{}}},
      {"time", "", {{}}},
      {"dt", "", {{}}},
      {"state", "state", {{"transition"}}},
      {"transition", "state", {{"state"}}},
      {"speed", "vel_x and vel_z", {{"vel_x"}, {"vel_z"}, {"pos_x"}, {"pos_z"}}},
      {"turning_speed", "turning_speed", {{"turning_x", "turning_z"}}},
      {"vel_x", "vel_x or pos_x", {{"pos_x"}}},
      {"vel_z", "vel_z or pos_z", {{"pos_z"}}},
      {"pos_x", "pos_x or vel_x", {{"vel_x"}}},
      {"pos_y", "pos_y, or vel_y and grounded", {{"vel_y", "grounded"}}},
      {"pos_z", "pos_z or vel_z", {{"vel_z"}}},
  };
  return table;
}

bool follows(const Column& column, const FrameLog& log) {
  for (const Derivation& derivation : derivations()) {
    for (const std::vector<std::string_view>& all : derivation.from) {
      const auto has = [&](std::string_view name) { return log.has(name); };
      if (derivation.column == column.name && std::all_of(all.begin(), all.end(), has)) return true;
    }
  }
  return false;
}

}  // namespace

CompletedLog::CompletedLog(const FrameLog& log, Completion how)
    : log_(log),
      reader_(log.read()),
      how_(how),
      x_{log.has("pos_x"), log.has("vel_x")},
      y_{log.has("pos_y"), log.has("vel_y")},
      z_{log.has("pos_z"), log.has("vel_z")},
      hasSpeed_(log.has("speed")),
      hasTurningSpeed_(log.has("turning_speed")),
      hasGrounded_(log.has("grounded")) {
  for (const Column& column : columnTable()) {
    if (log.has(column.name) || follows(column, log)) columns_.push_back(&column);
  }
}

const Frame* CompletedLog::next() {
  const Frame* logged = reader_->next();
  if (logged == nullptr) return nullptr;
  const double before = frame_.input.endTime;
  frame_ = *logged;
  if (how_.prefersTime) followTime(before);
  complete(x_, frame_.posX, frame_.velX, false);
  complete(y_, frame_.posY, frame_.velY, hasGrounded_ && frame_.grounded);
  complete(z_, frame_.posZ, frame_.velZ, false);
  if (!hasSpeed_) frame_.speed = length(Vec<float>{frame_.velX, frame_.velZ});
  if (!hasTurningSpeed_) frame_.turningSpeed = length(Vec<float>{frame_.turningX, frame_.turningZ});
  return &frame_;
}

/// On the ground, vertical velocity is only what holds the character down: it is `resting`.
void CompletedLog::complete(Axis& axis, float& position, float& velocity, bool resting) const {
  const float dt = frame_.input.dt;
  if (!axis.hasPosition) {
    axis.last = resting ? 0 : axis.last + static_cast<double>(velocity) * dt;
    position = static_cast<float>(axis.last);
    return;
  }
  if (frame_.number == 1) {
    const float start = resting ? position : position - velocity * dt;
    axis.origin = how_.fromStart ? start : 0;
    axis.last = start - axis.origin;
  }
  position -= axis.origin;
  // Bounded like a logged velocity, since a dt may be next to nothing.
  if (!axis.hasVelocity) velocity = static_cast<float>(std::clamp((position - axis.last) / dt, -1e12, 1e12));
  axis.last = position;
}

void CompletedLog::followTime(double before) {
  Input& input = frame_.input;
  const double time = reader_->rows().time();
  if (frame_.number == 1)
    how_.prefersTime = log_.has("time") && log_.pausedRows() == 0 && std::abs(time - input.dt) < input.dt / 2;
  if (!how_.prefersTime || time == input.endTime || time <= before) return;
  input.endTime = time;
  input.dt = static_cast<float>(time - before);
}

std::vector<std::string> CompletedLog::caveats() const {
  std::vector<std::string> caveats;
  if (!hasSpeed_ && x_.hasPosition && !x_.hasVelocity)
    caveats.emplace_back("the speed is taken from the change of position");
  if (x_.hasVelocity && z_.hasVelocity && !x_.hasPosition) caveats.emplace_back("the path is summed from the velocity");
  if (y_.hasVelocity && hasGrounded_ && !y_.hasPosition) {
    caveats.emplace_back("the height is summed from the velocity since the last frame on the ground");
  }
  return caveats;
}

std::string_view sourcesOf(const Column& column) {
  for (const Derivation& derivation : derivations()) {
    if (derivation.column == column.name) return derivation.inWords;
  }
  return column.name;
}

}  // namespace locosim
