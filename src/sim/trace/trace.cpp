#include "sim/trace/trace.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "base/intervals.hpp"
#include "base/words.hpp"
#include "sim/trace/packed_steps.hpp"

namespace locosim {

namespace {

PackedSteps packed(const std::vector<Step>& steps) {
  PackedSteps result;
  result.add(steps);
  return result;
}

}  // namespace

Step Step::hold(double seconds, double moveX, double moveY, Buttons held) {
  Step step;
  step.seconds = seconds;
  step.moveX = Ramp::flat(moveX);
  step.moveY = Ramp::flat(moveY);
  step.held = held;
  return step;
}

Step Step::holdAngle(double seconds, double degrees, Buttons held) {
  Step step = hold(seconds, 0, 0, held);
  step.stickAngle = Ramp::flat(degrees);
  return step;
}

void requireSurface(const Description& controller) {
  if (controller.readsSurface) return;
  fail("{} has no such surface, since it never reads input.surface; leave the surface out, and set its own stats",
       printable(controller.name));
}

void requireSurface(const Description& controller, StatId multiplier) {
  requireSurface(controller);
  if (std::ranges::count(controller.unreadSurface, multiplier) == 0) return;
  fail("{} has no such surface, since it never reads input.{}; leave that out, and set its own stats",
       printable(controller.name), multiplier->name);
}

void requireSurface(const Description& controller, const Surface& ground) {
  const std::array values{ground.acceleration, ground.topSpeed, ground.turningDrag, ground.deceleration,
                          ground.gravity};
  std::optional<StatId> unread;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (values.at(i) == 1) continue;
    if (controller.readsSurface && std::ranges::count(controller.unreadSurface, surfaceStats()[i]) == 0) return;
    unread = surfaceStats()[i];
  }
  if (unread) requireSurface(controller, *unread);
}

Extent extentOf(const std::vector<Step>& steps) {
  Extent total;
  for (const Step& step : steps) {
    const Extent once = step.steps.empty()
                            ? Extent{step.seconds, 1, step.held, step.surface.value_or(Surface{}) != Surface{}}
                            : extentOf(step.steps);
    total.seconds += once.seconds * static_cast<double>(step.repeat);
    total.steps += once.steps * static_cast<double>(step.repeat);
    total.buttonsUsed |= once.buttonsUsed;
    total.setsSurface = total.setsSurface || once.setsSurface;
  }
  return total;
}

StepSource::StepSource(const StepTrace& trace, std::string label)
    : StepSource(trace, packed(trace.steps), std::move(label)) {}

StepSource::StepSource(StepTrace trace, PackedSteps steps, std::string label)
    : trace_(std::move(trace)),
      steps_(std::make_shared<PackedSteps>(std::move(steps))),
      label_(std::move(label)),
      extent_(steps_->extent(trace_.fps)) {
  if (!(extent_.steps <= static_cast<double>(kMaxFrames))) {
    fail("{}: its repeats expand to more than the limit of 100 million steps; lower a \"repeat\"", label_);
  }
}

StepTrace StepSource::unpacked() const {
  StepTrace whole = trace_;
  whole.steps = steps_->unpacked(trace_.fps);
  return whole;
}

std::unique_ptr<StepStream> StepSource::steps() const { return steps_->walk(trace_.fps, trace_.rawStick); }

TraceFacts StepSource::facts() const {
  return {trace_.start, trace_.fps, extent_.buttonsUsed, trace_.rawStick, false, extent_.setsSurface};
}

std::unique_ptr<InputStream> StepSource::play(std::optional<double> fps) const {
  const double rate = fps.value_or(trace_.fps);
  requireFrames(label_, extent_.seconds, rate);
  return std::make_unique<Sampler>(steps(), rate);
}

}  // namespace locosim
