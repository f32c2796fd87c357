#include "io/frames/frame_log.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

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
  if (log.isSideOn() && (column.name == "vel_z" || column.name == "pos_z")) return true;
  const auto derivation = std::ranges::find(derivations(), column.name, &Derivation::column);
  const auto hasAll = [&](const std::vector<std::string_view>& names) {
    return std::ranges::all_of(names, [&](std::string_view name) { return log.has(name); });
  };
  return derivation != derivations().end() && std::ranges::any_of(derivation->from, hasAll);
}

}  // namespace

CompletedLog::CompletedLog(const FrameLog& log, Completion how)
    : log_(log),
      reader_(log.read()),
      how_(how),
      x_{log.has("pos_x"), log.has("vel_x") && !log.findings().velocityIsIdle},
      y_{log.has("pos_y"), log.has("vel_y")},
      z_{log.has("pos_z"), log.has("vel_z") && !log.findings().velocityIsIdle},
      hasSpeed_(log.has("speed") && !log.findings().speedIsOther),
      hasTurningSpeed_(log.has("turning_speed")),
      hasGrounded_(log.has("grounded")) {
  if (how.fromStart && !log.findings().contradiction.empty()) fail("{}: {}", log.name(), log.findings().contradiction);
  for (const Column& column : columnTable()) {
    if (log.has(column.name) || follows(column, log)) columns_.push_back(&column);
  }
}

const Frame* CompletedLog::next() {
  const Frame* logged = reader_->next();
  if (logged == nullptr) return nullptr;
  const Frame before = frame_;
  frame_ = *logged;
  if (how_.fromStart && log_.findings().steadyDt > 0) frame_.input.dt = log_.findings().steadyDt;
  if (how_.prefersTime) followTime(before.input.endTime);
  if (frame_.number == 1) begin();
  complete(x_, frame_.posX, frame_.velX, false);
  complete(y_, frame_.posY, frame_.velY, hasGrounded_ && frame_.grounded);
  complete(z_, frame_.posZ, frame_.velZ, false);
  if (frame_.number > 1) watchForTeleport(before);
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
  position = static_cast<float>(position - axis.origin);
  if (const double tick = log_.findings().tick; !axis.hasVelocity && (frame_.number > 1 || isRun_)) {
    // Bounded like a logged velocity, since a dt may be next to nothing.
    velocity = tick > 0 ? axis.pace.take(static_cast<float>(axis.last), position, dt, tick)
                        : static_cast<float>(std::clamp((position - axis.last) / dt, -1e12, 1e12));
  }
  axis.last = position;
}

void CompletedLog::begin() {
  if (!how_.fromStart) return;
  float& dt = frame_.input.dt;
  const double time = reader_->rows().time();
  const bool mayBeRun = !log_.has("time") || std::abs(time - dt) < dt / 2;
  // A run starts at the origin, and may be pressed below it by a velocity that it no longer has as the frame ends.
  isRun_ = mayBeRun && log_.has("time") && log_.has("brake_dot");
  if (isRun_) return;
  constexpr float kHardestPress = 50;
  const bool resting = hasGrounded_ && frame_.grounded;
  const bool pressedDown = mayBeRun && !resting && frame_.posY < 0 && frame_.posY >= -kHardestPress * dt;

  const bool onlyPositions = !hasSpeed_ && !x_.hasVelocity && !z_.hasVelocity && (x_.hasPosition || z_.hasPosition);
  if (onlyPositions ? frame_.grounded || !log_.has("dt") : !log_.has("dt") && log_.has("time") && time == 0) dt = 0;
  x_.origin = frame_.posX - frame_.velX * dt;
  y_.origin = pressedDown ? 0 : frame_.posY - (resting ? 0 : frame_.velY * dt);
  z_.origin = frame_.posZ - frame_.velZ * dt;
}

void CompletedLog::watchForTeleport(const Frame& before) {
  constexpr double kFastestRun = 50;
  constexpr double kLeap = 10;  // times the pace on either side
  const double dx = x_.hasPosition ? frame_.posX - before.posX : 0;
  const double dy = y_.hasPosition ? frame_.posY - before.posY : 0;
  const double dz = z_.hasPosition ? frame_.posZ - before.posZ : 0;
  const double pace = std::sqrt(dx * dx + dy * dy + dz * dz) / frame_.input.dt;
  const double paceBefore = std::exchange(lastPace_, pace);
  if (!how_.maxSpeed && pace * kLeap > paceBefore) teleports_ = beforeSuspect_;
  beforeSuspect_ = teleports_;
  if (how_.maxSpeed ? pace <= *how_.maxSpeed : pace < kFastestRun || pace < kLeap * std::min(paceBefore, kFastestRun))
    return;
  const bool first = teleports_.count == 0;
  teleports_ = {teleports_.count + 1, first ? reader_->line() : teleports_.firstLine,
                first ? pace : std::min(pace, teleports_.slowest)};
  if (!how_.maxSpeed) return;
  frame_.input.dt = 0;
  const auto stay = [&](Axis& axis, float Frame::*position, float Frame::*velocity) {
    if (axis.hasPosition) axis.origin += frame_.*position - before.*position;
    axis.last = frame_.*position = before.*position;
    frame_.*velocity = before.*velocity;
  };
  stay(x_, &Frame::posX, &Frame::velX);
  stay(y_, &Frame::posY, &Frame::velY);
  stay(z_, &Frame::posZ, &Frame::velZ);
  frame_.speed = before.speed;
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
  if (x_.hasVelocity && (z_.hasVelocity || isSideOn()) && !x_.hasPosition)
    caveats.emplace_back("the path is summed from the velocity");
  if (y_.hasVelocity && hasGrounded_ && !y_.hasPosition) {
    caveats.emplace_back("the height is summed from the velocity since the last frame on the ground");
  }
  return caveats;
}

std::string_view sourcesOf(const Column& column) {
  const auto derivation = std::ranges::find(derivations(), column.name, &Derivation::column);
  return derivation != derivations().end() ? derivation->inWords : column.name;
}

}  // namespace locosim
