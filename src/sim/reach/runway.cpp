#include "sim/reach/runway.hpp"

#include <cmath>

#include "sim/measure/manoeuvre.hpp"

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

Runway::Runway(const Stats& stats, double fps, bool running)
    : stats_(stats),
      fps_(fps),
      run_(running ? button::run : 0),
      topSpeed_(topSpeedOf(stats, running && respondsTo(stats, button::run), fps)),
      runUp_(runUpSeconds(stats, running && respondsTo(stats, button::run), fps)),
      // A trace cannot set a controller's memory, so where the top speed takes a run-up, the trace holds that too.
      start_{{0, runUp_ == 0 ? topSpeed_ : 0}},
      floorFrames_(framesIn(runUp_ + kApproach) + 2),
      approach_{.player = {stats, fps, start_}, .timing = {}, .frame = -floorFrames_} {
  approach_ = runTo(-framesIn(kApproach) - 1);
  static_cast<void>(runTo(1));
}

int Runway::framesIn(double seconds) const { return std::max(1, static_cast<int>(std::lround(seconds * fps_))); }

Flight Runway::runTo(int frame) {
  Flight flight = approach_;
  while (flight.frame < frame) step(flight);
  return flight;
}

void Runway::step(Flight& flight) {
  ++flight.frame;
  flight.player.step({0, 1, run_ | flight.timing.heldOn(flight.frame), flight.frame <= 0});
  if (flight.frame <= 0) flight.edge = flight.player.now().posZ;
}

StepTrace Runway::traceOf(const Timing& timing, int lastFrame) const {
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
