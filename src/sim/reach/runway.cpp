#include "sim/reach/runway.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "base/words.hpp"
#include "model/course.hpp"
#include "sim/reach/free_play.hpp"

namespace locosim {
namespace {

/// Seconds at top speed before the edge, within which the first press may come.
constexpr double kApproach = 3;
/// Seconds at top speed before the first press or the edge, where each flight must pay for its own approach.
constexpr double kShortApproach = 0.1;
/// Seconds. A dash or a dive can carry over the edge from this far back, however short the jump.
constexpr double kLeastLead = 0.5;
/// Seconds. No coyote time is as long.
constexpr double kLongestGrounded = 3;
/// A character that ends the approach with less than this share of its top speed has tired.
constexpr float kTired = 0.95F;

/// The last frame that a press leaves as it was. The next may have to let go of the button.
int frameUntouchedBy(const Press& press) { return press.frame - 2; }

}  // namespace

Buttons Timing::heldOn(int frame) const {
  Buttons held = 0;
  for (const Press& press : *this) {
    if (press.frame == frame || (press.staysHeld() && press.frame < frame)) held |= press.button;
    if (press.frame == frame + 1) held &= ~press.button;
  }
  return held;
}

std::size_t Flight::frameAcross(float gap) const {
  const auto isAcross = [&](const Place& place) { return place.distance >= gap; };
  return static_cast<std::size_t>(std::ranges::find_if(path, isAcross) - path.begin());
}

std::optional<std::size_t> Flight::frameOnto(const Place& ledge) const {
  for (std::size_t frame = frameAcross(ledge.distance); frame < path.size(); ++frame) {
    if (path[frame].distance >= ledge.distance && path[frame].height >= ledge.height) return frame;
    if (!slidesUp) break;
  }
  return std::nullopt;
}

float clearanceOf(const Flight& flight, const Place& ledge) {
  const std::size_t across = flight.slidesUp ? flight.path.size() : flight.frameAcross(ledge.distance);
  float best = std::numeric_limits<float>::lowest();
  for (const Place& place : std::span(flight.path).first(std::min(across + 1, flight.path.size())))
    best = std::max(best, std::min(place.distance - ledge.distance, place.height - ledge.height));
  return best;
}

void failInSearch(const StepFailure& problem, Buttons held, bool floor) {
  throw StepFailure(fmt::format("{}, {} with {} held", problem.what(), floor ? "over the floor" : "past an edge",
                                held != 0 ? buttonsText(held) : "no button"));
}

Runway::Runway(const Stats& stats, double fps, Buttons alwaysHeld, const Chain& buttons)
    : stats_(stats),
      fps_(fps),
      alwaysHeld_(alwaysHeld),
      width_(bodyWidthOf(stats)),
      gradient_(static_cast<float>(planeAt(stats.slope()).gradient)),
      lead_(framesIn(kLeastLead)),
      longestGrounded_(framesIn(kLongestGrounded)),
      startsAfresh_(stats.description().cost.replaysForks) {
  requireMotion(stats);
  const bool runs = (alwaysHeld & button::run) != 0 && respondsTo(stats, button::run);
  topSpeed_ = topSpeedOf(stats, runs, fps);
  runUp_ = runUpSeconds(stats, runs, fps);
  // A trace cannot set a controller's memory, so where the top speed takes a run-up, the trace holds that too.
  start_ = {{0, runUp_ == 0 ? topSpeed_ : 0}};
  for (Runner runner{{stats, fps, start_}, -floorFramesFor({})}; runner.frame < 1; step(runner, {})) {
    if (runner.frame >= frameUntouchedBy({earliestPress()}) && runner.frame < 0) approach_.push_back(runner);
  }
  if (runUp_ > 0 && approach_.back().player.now().speed < topSpeed_ * kTired) startsAfresh_ = true;
  for (Buttons button = button::jump; button <= button::stomp; button <<= 1U) {
    if (std::ranges::count(buttons, button) > 0) measureLift(button);
  }
}

int Runway::framesToTopSpeed() const { return framesIn(runUp_ > 0 ? runUp_ : kApproach); }

int Runway::earliestPress() const { return 1 - framesIn(kApproach); }

void Runway::measureLift(Buttons button) {
  for (const int frame : {0, 2}) {  // on the ground, and in the air
    const std::vector<Place>& path = fly(onePress(frame, button), {.notBefore = framesIn(kApproach)}).path;
    const auto pressed = static_cast<std::size_t>(frame);
    const auto climbs = [](const Place& before, const Place& after) { return after.height > before.height; };
    if (const auto low = std::ranges::adjacent_find(path, climbs); low != path.end() && low->height < 0)
      windUp_ = std::max(windUp_, static_cast<int>(low - path.begin()) + 1 - frame);
    for (std::size_t i = pressed; i < path.size() && i <= static_cast<std::size_t>(framesIn(kApproach)); ++i) {
      lift_ = std::max(lift_, path[i].height - (pressed > 0 ? path[pressed - 1].height : 0));
      if (button == button::jump && path[i].height > 0) lead_ = std::max(lead_, static_cast<int>(i) + 1);
    }
  }
}

int Runway::floorFramesFor(const Timing& timing) const {
  if (!startsAfresh_) return framesIn(runUp_ + kApproach) + 2;
  return framesIn(runUp_ + kShortApproach) + (timing.count > 0 ? std::max(0, -timing.front().frame) : 0);
}

/// As far along as it can be had without playing.
Runway::Runner Runway::runnerFor(const Timing& timing) {
  if (startsAfresh_) {
    forks_.clear();
    spent_ += stats_.description().cost.start;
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
  stepInSearch(runner.player, Hands{0, 1, alwaysHeld_ | timing.heldOn(runner.frame), runner.frame <= 0});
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
  for (const int patience = framesIn(kPatience); runner.frame < patience;) {
    step(runner, timing);
    while (next != timing.end() && next->frame <= runner.frame) ++next;
    if (next != timing.end() && runner.frame == frameUntouchedBy(*next)) forks_.push_back(runner);
    if (runner.frame < 0) continue;
    const Frame& now = runner.player.now();
    extend(flight_, now, runner.edge);
    // A move may hang or sink a little before it lifts, so nothing above the floor is given up.
    const float pressesLeft = static_cast<float>(limit.presses) - static_cast<float>(next - timing.begin());
    const float hopeless = limit.lowest - lift_ * std::max(0.0F, pressesLeft);
    const bool windsUp = next != timing.begin() && runner.frame < std::prev(next)->frame + windUp_;
    if (flight_.path.back().height < hopeless && now.velY <= 0 && !windsUp && runner.frame >= limit.notBefore) break;
  }
  flight_.lastFrame = runner.frame;
  flight_.lastOnFloor = runner.lastOnFloor;
  return flight_;
}

void Runway::extend(Flight& flight, const Frame& now, float edge) const {
  std::vector<Place>& path = flight.path;
  path.push_back({now.posZ - edge + width_, now.posY - gradient_ * edge});
  flight.slidesUp = width_ > 0;
  const auto frame = static_cast<int>(path.size()) - 1;
  if (frame < longestGrounded_) return;
  const auto isLevel = [](const Place& place) { return place.height == 0; };
  if (frame == longestGrounded_ && std::ranges::all_of(path, isLevel) && !respondsTo(stats_, button::jump)) {
    fail("{} neither jumps nor falls from an edge, like a character seen from above, so it has no gaps to judge",
         printable(stats_.description().name));
  }
  // One that keeps its own account of being grounded shows it by coming down from a jump, to stay at just that height.
  const bool hasLanded = frame % longestGrounded_ == 0 &&
                         std::all_of(path.end() - longestGrounded_ / 3 - 1, path.end(), isLevel) &&
                         !std::ranges::all_of(path, isLevel);
  if (!now.grounded && !hasLanded) return;
  fail(
      "{} stays on the ground where there is no floor, so it would cross any gap; let move(body) land it, or land it "
      "only if input.floor is true",
      printable(stats_.description().name));
}

StepTrace Runway::traceOf(const FreePlay& play, int lastFrame) const {
  StepTrace trace;
  trace.fps = fps_;
  FreePlaySteps steps(play, fps_, lastFrame);
  const auto hands = [](const Step& step) { return std::tie(step.held, step.moveX, step.moveY); };
  while (const Step* step = steps.next()) {
    if (trace.steps.empty() || step->floor || step->cameraYaw || hands(*step) != hands(trace.steps.back())) {
      trace.steps.push_back(*step);
    } else {
      trace.steps.back().seconds = framesIn(trace.steps.back().seconds + step->seconds) / fps_;
    }
  }
  return trace;
}

StepTrace Runway::traceOf(const Timing& timing, int lastFrame) const {
  StepTrace trace = traceOf(freePlayOf(timing, floorFramesFor(timing), alwaysHeld_), lastFrame);
  trace.start = start_;
  return trace;
}

}  // namespace locosim
