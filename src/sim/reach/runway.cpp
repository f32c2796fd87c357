#include "sim/reach/runway.hpp"

#include <algorithm>

namespace locosim {
namespace {

/// Seconds at top speed before the edge, within which the first press may come.
constexpr double kApproach = 3;
/// Seconds at top speed before the first press or the edge, where each flight must pay for its own approach.
constexpr double kShortApproach = 0.1;
/// Seconds. A dash or a dive can carry over the edge from this far back, however short the jump.
constexpr double kLeastLead = 0.5;

/// The last frame that a press leaves as it was. The next may have to let go of the button.
int frameUntouchedBy(const Press& press) { return press.frame - 2; }

}  // namespace

Buttons Timing::heldOn(int frame) const {
  Buttons held = 0;
  for (const Press& press : *this) {
    const bool stays = (press.button & (button::jump | button::glide)) != 0;
    if (press.frame == frame || (stays && press.frame < frame)) held |= press.button;
    if (press.frame == frame + 1) held &= ~press.button;
  }
  return held;
}

std::size_t Flight::frameAcross(float gap) const {
  const auto isAcross = [&](const Place& place) { return place.distance >= gap; };
  return static_cast<std::size_t>(std::ranges::find_if(path, isAcross) - path.begin());
}

Runway::Runway(const Stats& stats, double fps, Buttons alwaysHeld, const Chain& buttons)
    : stats_(stats),
      fps_(fps),
      alwaysHeld_(alwaysHeld),
      width_(stats.description().width / scaleOf(stats)),
      lead_(framesIn(kLeastLead)) {
  requireMotion(stats);
  const bool runs = (alwaysHeld & button::run) != 0 && respondsTo(stats, button::run);
  topSpeed_ = topSpeedOf(stats, runs, fps);
  runUp_ = runUpSeconds(stats, runs, fps);
  // A trace cannot set a controller's memory, so where the top speed takes a run-up, the trace holds that too.
  start_ = {{0, runUp_ == 0 ? topSpeed_ : 0}};
  for (Runner runner{{stats, fps, start_}, -floorFramesFor({})}; runner.frame < 1; step(runner, {})) {
    if (runner.frame >= frameUntouchedBy({earliestPress()}) && runner.frame < 0) approach_.push_back(runner);
  }
  for (Buttons button = button::jump; button <= button::stomp; button <<= 1U) {
    if (std::ranges::count(buttons, button) > 0) measureLift(button);
  }
}

int Runway::earliestPress() const { return 1 - framesIn(kApproach); }

void Runway::measureLift(Buttons button) {
  for (const int frame : {0, 2}) {  // on the ground, and in the air
    Timing timing;
    timing.add({frame, button});
    const std::vector<Place>& path = fly(timing, {.notBefore = framesIn(kApproach)}).path;
    const auto pressed = static_cast<std::size_t>(frame);
    for (std::size_t i = pressed; i < path.size() && i <= static_cast<std::size_t>(framesIn(kApproach)); ++i) {
      lift_ = std::max(lift_, path[i].height - (pressed > 0 ? path[pressed - 1].height : 0));
      if (button == button::jump && path[i].height > 0) lead_ = std::max(lead_, static_cast<int>(i) + 1);
    }
  }
}

int Runway::floorFramesFor(const Timing& timing) const {
  if (!stats_.description().cost.replaysForks) return framesIn(runUp_ + kApproach) + 2;
  return framesIn(runUp_ + kShortApproach) + (timing.count > 0 ? std::max(0, -timing.front().frame) : 0);
}

/// As far along as it can be had without playing.
Runway::Runner Runway::runnerFor(const Timing& timing) {
  if (const Cost& cost = stats_.description().cost; cost.replaysForks) {
    spent_ += cost.start;
    return {{stats_, fps_, start_}, -floorFramesFor(timing)};
  }
  const auto [own, other] = std::ranges::mismatch(timing, flight_.timing);
  const auto hasParted = [&, own = own, other = other](const Runner& fork) {
    return (own != timing.end() && fork.frame > frameUntouchedBy(*own)) ||
           (other != flight_.timing.end() && fork.frame > frameUntouchedBy(*other));
  };
  while (!forks_.empty() && hasParted(forks_.back())) forks_.pop_back();
  if (!forks_.empty()) return forks_.back();
  const int frame = timing.count > 0 ? std::min(-1, frameUntouchedBy(timing.front())) : -1;
  return approach_.at(static_cast<std::size_t>(frame - approach_.front().frame));
}

void Runway::step(Runner& runner, const Timing& timing) {
  ++spent_;
  ++runner.frame;
  runner.player.step({0, 1, alwaysHeld_ | timing.heldOn(runner.frame), runner.frame <= 0});
  if (runner.frame > 0) return;
  runner.edge = runner.player.now().posZ;
  if (runner.player.now().grounded) runner.lastOnFloor = runner.frame;
}

const Flight& Runway::fly(const Timing& timing, const FlightLimit& limit) {
  Runner runner = runnerFor(timing);
  flight_.timing = timing;
  flight_.shared = static_cast<std::size_t>(std::max(0, runner.frame + 1));
  flight_.path.resize(flight_.shared);
  const Press* next = timing.begin();
  try {
    for (const int patience = framesIn(kPatience); runner.frame < patience;) {
      step(runner, timing);
      while (next != timing.end() && next->frame <= runner.frame) ++next;
      if (next != timing.end() && runner.frame == frameUntouchedBy(*next)) forks_.push_back(runner);
      if (runner.frame < 0) continue;
      const Frame& now = runner.player.now();
      flight_.path.push_back({now.posZ - runner.edge + width_, now.posY});
      // A move may hang or sink a little before it lifts, so nothing above the floor is given up.
      const float pressesLeft = static_cast<float>(limit.presses) - static_cast<float>(next - timing.begin());
      const float hopeless = limit.lowest - lift_ * std::max(0.0F, pressesLeft);
      if (now.posY < hopeless && now.velY <= 0 && runner.frame >= limit.notBefore) break;
    }
  } catch (const StepFailure& problem) {
    if (failures_++ == 0) failure_ = problem.what();
  }
  flight_.lastFrame = runner.frame;
  flight_.lastOnFloor = runner.lastOnFloor;
  return flight_;
}

StepTrace Runway::traceOf(const Timing& timing, int lastFrame) const {
  StepTrace trace;
  trace.fps = fps_;
  trace.start = start_;
  for (int first = 1 - floorFramesFor(timing), frame = first; frame <= lastFrame; ++frame) {
    if (frame != 0 && frame != lastFrame && timing.heldOn(frame + 1) == timing.heldOn(frame)) continue;
    trace.steps.push_back(Step::hold((frame + 1 - first) / fps_, 0, 1, alwaysHeld_ | timing.heldOn(frame)));
    if (first == 1) trace.steps.back().floor = false;
    first = frame + 1;
  }
  return inOwnAxes(stats_, std::move(trace));
}

}  // namespace locosim
