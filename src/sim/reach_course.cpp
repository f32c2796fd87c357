#include "sim/reach_course.hpp"

#include <cmath>

#include "sim/manoeuvre.hpp"

namespace locosim {

Buttons Timing::heldOn(int frame) const {
  Buttons held = 0;
  for (const Press& press : *this) {
    const bool stays = (press.button & (button::jump | button::glide)) != 0;
    if (press.frame == frame || (stays && press.frame < frame)) held |= press.button;
    if (press.frame == frame + 1) held &= ~press.button;
  }
  return held;
}

Course::Course(const Stats& stats, double fps, bool running)
    : stats_(stats), fps_(fps), run_(running ? button::run : 0) {
  // A trace cannot set a controller's memory, so where the top speed takes a run-up, the trace holds that too.
  const RunUp atSpeed = runUp(stats, running && respondsTo(stats, button::run), fps);
  topSpeed_ = atSpeed.topSpeed;
  if (atSpeed.clock == 0) start_.velocity = atSpeed.body.velocity;
  floorFrames_ = framesIn(atSpeed.clock + kApproach) + 2;
  input_.dt = static_cast<float>(1 / fps);
  input_.moveY = 1;
  approach_ = {.body = stats.controller().spawn(stats, start_), .timing = {}, .frame = -floorFrames_};
  approach_ = runTo(-framesIn(kApproach) - 1);
  static_cast<void>(runTo(1));
}

int Course::framesIn(double seconds) const { return std::max(1, static_cast<int>(std::lround(seconds * fps_))); }

Flight Course::runTo(int frame) {
  Flight flight = approach_;
  while (flight.frame < frame) step(flight);
  return flight;
}

void Course::step(Flight& flight) {
  const int framesDone = floorFrames_ + flight.frame++;
  input_.clock = static_cast<float>(framesDone / fps_);
  input_.held = run_ | flight.timing.heldOn(flight.frame);
  input_.pressed = input_.held & ~flight.held;
  input_.released = flight.held & ~input_.held;
  input_.floor = flight.frame <= 0;
  flight.held = input_.held;
  prepareInput(prepared_, input_, stats_);
  stepFrame(stats_, prepared_, flight.body, static_cast<std::uint64_t>(framesDone) + 1);
  if (flight.frame <= 0) flight.edge = flight.body.position.z;
}

StepTrace Course::traceOf(const Timing& timing, int lastFrame) const {
  StepTrace trace;
  trace.fps = fps_;
  trace.start = start_;
  for (int first = 1 - floorFrames_, frame = first; frame <= lastFrame; ++frame) {
    if (frame != 0 && frame != lastFrame && timing.heldOn(frame + 1) == timing.heldOn(frame)) continue;
    trace.steps.push_back(Step::hold((frame + 1 - first) / fps_, 0, 1, run_ | timing.heldOn(frame)));
    if (first == 1) trace.steps.back().floor = false;
    first = frame + 1;
  }
  return trace;
}

}  // namespace locosim
