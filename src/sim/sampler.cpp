#include "sim/sampler.hpp"

#include <algorithm>

#include "base/compose.hpp"
#include "base/limits.hpp"

namespace locosim {

const Step* StepWalk::next() {
  while (!levels_.empty()) {
    Level& level = levels_.back();
    if (level.position < level.steps->size()) {
      const Step& step = (*level.steps)[level.position++];
      if (step.steps.empty()) return &step;
      levels_.push_back({&step.steps, 0, step.repeat});
    } else if (--level.passesLeft > 0) {
      level.position = 0;
    } else {
      levels_.pop_back();
    }
  }
  return nullptr;
}

void requireFrames(const std::string& label, double seconds, double fps) {
  if (seconds <= kSampleSlack) {
    fail("{}: it lasts {} s, too short for a frame; make it longer than {} s", label, seconds, kSampleSlack);
  }
  if (static_cast<double>(kMaxFrames) / fps + kSampleSlack < seconds) {
    fail("{}: {} s at {} fps is more than the limit of 100 million frames; shorten it or lower the rate", label,
         seconds, fps);
  }
}

bool Sampler::next(Input& input) {
  if (framesDone_ == 0) input = {};
  const double now = static_cast<double>(framesDone_) / fps_;
  input.pressed = input.released = 0;
  input.lock = 0;
  // Every step that began since the last frame leaves its mark, so a tap shorter than a frame still counts.
  while (step_ == nullptr || stepEnd_ <= now + kSampleSlack) {
    const Step* step = steps_->next();
    if (step == nullptr) return false;
    begin(*step, input);
  }
  const double progress = std::max(0.0, (now - stepStart_) / step_->seconds);
  readStickAt(progress, input);
  input.cameraYaw = reducedYaw(yaw_.at(progress));
  input.clock = static_cast<float>(now);
  input.dt = static_cast<float>(1 / fps_);
  input.endTime = static_cast<double>(++framesDone_) / fps_;
  return true;
}

void Sampler::begin(const Step& step, Input& input) {
  step_ = &step;
  stepStart_ = stepEnd_;
  stepEnd_ += step.seconds;
  input.pressed |= step.held & ~input.held;
  input.released |= input.held & ~step.held;
  input.held = step.held;
  input.rawStick = steps_->rawStick();
  if (step.lock > 0) input.lock = step.lock;
  input.surface = step.surface.value_or(input.surface);
  input.floor = step.floor.value_or(input.floor);
  yaw_.from = step.cameraYaw.value_or(yaw_.to);
  yaw_.to = step.cameraYawTo.value_or(yaw_.from);
}

void Sampler::readStickAt(double progress, Input& input) {
  if (!step_->stickAngle) {
    input.moveX = static_cast<float>(step_->moveX.at(progress));
    input.moveY = static_cast<float>(step_->moveY.at(progress));
    return;
  }
  if (const double angle = step_->stickAngle->at(progress); angle != knownAngle_) {
    knownAngle_ = angle;
    knownSinCos_ = sinCosDegrees(angle);
  }
  input.moveX = static_cast<float>(step_->tilt * knownSinCos_.sin);
  input.moveY = static_cast<float>(step_->tilt * knownSinCos_.cos);
}

}  // namespace locosim
