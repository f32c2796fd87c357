#include "sim/timeline.hpp"

#include <utility>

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

std::unique_ptr<StepStream> Timeline::steps() const { return std::make_unique<MomentSteps>(moments()); }

std::unique_ptr<InputStream> Timeline::play(std::optional<double> fps) const {
  const double rate = fps.value_or(outline_.facts.fps.value_or(kDefaultFps));
  requireFrames(outline_.label, outline_.seconds, rate);
  return std::make_unique<Sampler>(steps(), rate);
}

}  // namespace locosim
