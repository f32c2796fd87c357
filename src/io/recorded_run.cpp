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
  derivesSpeed_ = hasVelocity && !holds("speed");
  sumsPath_ = hasVelocity && !(holds("pos_x") && holds("pos_z"));
  sumsHeight_ = holds("vel_y") && holds("grounded") && !holds("pos_y");

  std::vector<std::string_view> derived{"frame", "time", "dt"};
  if (derivesSpeed_) derived.emplace_back("speed");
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
  frame_ = *read;
  if (saved_) followTime(before);
  if (logged_ && otherState_.empty()) otherState_ = logged_->otherState();
  if (derivesSpeed_) frame_.speed = length(Vec<float>{frame_.velX, frame_.velZ});

  const double dt = frame_.input.dt;
  if (sumsPath_) {
    frame_.posX = static_cast<float>(position_[0] += frame_.velX * dt);
    frame_.posZ = static_cast<float>(position_[2] += frame_.velZ * dt);
  }
  if (sumsHeight_) {
    position_[1] = frame_.grounded ? 0 : position_[1] + frame_.velY * dt;
    frame_.posY = static_cast<float>(position_[1]);
  }
  for (const float value : {frame_.speed, frame_.posX, frame_.posY, frame_.posZ}) {
    if (!std::isfinite(value)) fail("{}: frame {} is too fast to plot; check its velocity", name_, frame_.number);
  }
  return &frame_;
}

void RecordedRun::followTime(double before) {
  constexpr double kLatest = 1e12;
  Input& input = frame_.input;
  if (!saved_->has("time")) input.endTime = before + input.dt;
  if (!(input.endTime >= before && input.endTime <= kLatest && input.dt >= 0)) {
    fail("{}: at frame {}, time goes from {} to {}; put the frames in order", name_, frame_.number, before,
         input.endTime);
  }
  if (!saved_->has("dt")) input.dt = static_cast<float>(input.endTime - before);
}

std::vector<std::string> RecordedRun::caveats() const {
  std::vector<std::string> caveats;
  if (sumsPath_) caveats.emplace_back("the path is summed from the velocity");
  if (sumsHeight_) caveats.emplace_back("the height is summed from the velocity since the last frame on the ground");
  if (!otherState_.empty()) {
    caveats.push_back(
        compose("states that the model lacks, such as {}, show as the state before", inQuotes(otherState_)));
  }
  return caveats;
}

}  // namespace locosim
