#include "io/recorded_run.hpp"

#include "base/compose.hpp"
#include "base/words.hpp"
#include "io/file_kind.hpp"
#include "model/names.hpp"

namespace locosim {

RecordedRun::RecordedRun(const Source& source, const TableOptions& options, const Notes& notes) : name_(source.name()) {
  if (requireKind(source, {FileKind::json, FileKind::text}, "a saved run or a log") == FileKind::json) {
    saved_ = std::make_unique<SavedRun>(source);
    if (!holds("time") && !holds("dt")) fail("{}: its frames have no time; save the run with the time column", name_);
  } else {
    log_ = FrameLog::open(source, options, notes);
    logged_ = log_->read();
  }
  const bool hasVelocity = holds("vel_x") && holds("vel_z");
  const bool hasPosition = holds("pos_x") && holds("pos_z");
  speedFromVelocity_ = !holds("speed") && hasVelocity;
  speedFromPath_ = !holds("speed") && !hasVelocity && hasPosition;
  sumsPath_ = hasVelocity && !hasPosition;
  sumsHeight_ = holds("vel_y") && holds("grounded") && !holds("pos_y");

  std::vector<std::string_view> derived{"frame", "time", "dt"};
  if (speedFromVelocity_ || speedFromPath_) derived.emplace_back("speed");
  if (sumsPath_) derived.insert(derived.end(), {"pos_x", "pos_z"});
  if (sumsHeight_) derived.emplace_back("pos_y");
  if (holds("state")) derived.emplace_back("transition");
  for (const std::string_view button : kButtonNames) {
    if (holds(button)) derived.emplace_back("buttons");
  }
  for (const Column& column : columnTable()) {
    if (holds(column.name) || findName(derived, column.name)) columns_.push_back(&column);
  }
}

bool RecordedRun::holds(std::string_view column) const { return saved_ ? saved_->has(column) : log_->has(column); }

const Frame* RecordedRun::next() {
  const Frame* read = saved_ ? saved_->next() : logged_->next();
  if (read == nullptr) return nullptr;
  const double before = frame_.input.endTime;
  const Vec<float> moved =
      frame_.number == 0 ? Vec<float>{} : Vec<float>{read->posX - frame_.posX, read->posZ - frame_.posZ};
  frame_ = *read;
  saved_ ? followSavedTime(before) : followLoggedTime(before);
  if (logged_ && otherState_.empty()) otherState_ = logged_->otherState();
  if (speedFromVelocity_) frame_.speed = length(Vec<float>{frame_.velX, frame_.velZ});
  if (speedFromPath_ && frame_.input.dt > 0) frame_.speed = length(moved) / frame_.input.dt;

  const double dt = frame_.input.dt;
  if (sumsPath_) {
    frame_.posX = static_cast<float>(position_[0] += frame_.velX * dt);
    frame_.posZ = static_cast<float>(position_[2] += frame_.velZ * dt);
  }
  if (sumsHeight_) {
    position_[1] = frame_.grounded ? 0 : position_[1] + frame_.velY * dt;
    frame_.posY = static_cast<float>(position_[1]);
  }
  constexpr float kLargest = 1e15F;  // keeps the sums of the metrics finite
  for (const float value : {frame_.speed, frame_.posX, frame_.posY, frame_.posZ}) {
    if (!(std::abs(value) <= kLargest))
      fail("{}: frame {} is too fast or too far away to plot; check its numbers", name_, frame_.number);
  }
  return &frame_;
}

void RecordedRun::followLoggedTime(double before) {
  Input& input = frame_.input;
  const double time = logged_->rows().time();
  if (frame_.number == 1) {
    trustsTime_ = log_->has("time") && log_->pausedRows() == 0 && std::abs(time - input.dt) < input.dt / 2;
  }
  if (!trustsTime_ || time == input.endTime) return;
  input.endTime = time;
  input.dt = static_cast<float>(time - before);
}

void RecordedRun::followSavedTime(double before) {
  constexpr double kLatest = 1e12;
  Input& input = frame_.input;
  if (!saved_->has("time")) input.endTime = before + input.dt;
  if (!(input.endTime >= before && input.endTime <= kLatest && input.dt >= 0 && input.dt <= kLatest)) {
    fail("{}: at frame {}, time goes from {} to {}; put the frames in order", name_, frame_.number, before,
         input.endTime);
  }
  if (!saved_->has("dt")) input.dt = static_cast<float>(input.endTime - before);
}

std::vector<std::string> RecordedRun::caveats() const {
  std::vector<std::string> caveats;
  if (speedFromPath_) caveats.emplace_back("the speed is taken from the change of position");
  if (sumsPath_) caveats.emplace_back("the path is summed from the velocity");
  if (sumsHeight_) caveats.emplace_back("the height is summed from the velocity since the last frame on the ground");
  if (!otherState_.empty()) {
    caveats.push_back(
        compose("states that the model lacks, such as {}, show as the state before", inQuotes(otherState_)));
  }
  return caveats;
}

}  // namespace locosim
