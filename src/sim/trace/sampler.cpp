#include "sim/trace/sampler.hpp"

#include <algorithm>
#include <utility>

#include "base/format.hpp"
#include "base/intervals.hpp"

namespace locosim {
namespace {

class MomentSteps final : public StepStream {
 public:
  explicit MomentSteps(std::unique_ptr<MomentStream> moments)
      : moments_(std::move(moments)), hasAhead_(moments_->next(ahead_)) {}

  const Step* next() override {
    if (stages_.empty() && !advance()) return nullptr;
    step_.held = stages_.back();
    stages_.pop_back();
    step_.seconds = stages_.empty() ? ahead_.time - now_.time : 0;
    step_.lock = stages_.empty() ? now_.input.lock : 0;
    return &step_;
  }

  [[nodiscard]] bool rawStick() const override { return now_.input.rawStick; }

 private:
  /// Of two moments at one time the later holds, but what the earlier pressed, released or locked still counts.
  void absorbAhead() {
    const Input earlier = std::exchange(now_, ahead_).input;
    Input& input = now_.input;
    input.pressed |= earlier.pressed | (earlier.held & ~step_.held) | (input.held & ~earlier.held);
    input.released |= earlier.released | (step_.held & ~earlier.held) | (earlier.held & ~input.held);
    if (input.lock == 0) input.lock = earlier.lock;
  }

  bool advance() {
    now_ = ahead_;
    hasAhead_ = hasAhead_ && moments_->next(ahead_);
    for (; hasAhead_ && ahead_.time == now_.time; hasAhead_ = moments_->next(ahead_)) absorbAhead();
    if (!hasAhead_) return false;
    const Input& input = now_.input;
    step_.moveX = Ramp::flat(input.moveX);
    step_.moveY = Ramp::flat(input.moveY);
    step_.cameraYaw = input.cameraYaw;
    step_.surface = input.surface;
    step_.floor = input.floor;

    const Buttons before = step_.held;
    const Buttons tapped = (input.pressed & ~(input.held & ~before)) | (input.released & ~(before & ~input.held));
    stages_.push_back(input.held);
    if ((tapped & (before ^ input.held)) != 0) stages_.push_back(before);
    if (tapped != 0) stages_.push_back(before ^ tapped);
    return true;
  }

  std::unique_ptr<MomentStream> moments_;
  Moment now_;
  Moment ahead_;
  bool hasAhead_;
  std::vector<Buttons> stages_;  ///< What is held in each step still to come from `now_`, the last first.
  Step step_;
};

}  // namespace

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

std::unique_ptr<StepStream> Timeline::steps() const { return std::make_unique<MomentSteps>(moments()); }

std::unique_ptr<InputStream> Timeline::play(std::optional<double> fps) const {
  const double rate = fps.value_or(summary_.facts.fps.value_or(kDefaultFps));
  requireFrames(summary_.label, summary_.seconds, rate);
  return std::make_unique<Sampler>(steps(), rate);
}

}  // namespace locosim
