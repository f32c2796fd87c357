#include "sim/manoeuvre.hpp"

#include "sim/run.hpp"

namespace locosim {
namespace {

std::vector<Step> stepsOf(Manoeuvre manoeuvre) {
  constexpr double kRest = kPatience - kLeadIn;
  const Buttons run = manoeuvre.running ? button::run : 0;
  switch (manoeuvre.move) {
    case Move::start: return {Step::hold(kPatience, 0, 1, run)};
    case Move::stop: return {Step::hold(kPatience, 0, 0, run)};
    case Move::reverse: return {Step::hold(kPatience, 0, -1, run)};
    case Move::turn: return {Step::hold(kPatience, 1, 0, run)};
    case Move::jump: return {Step::hold(kPatience, 0, 1, run | button::jump)};
    case Move::hop: return {Step::hold(kLeadIn, 0, 0, button::jump), Step::hold(kRest, 0, 0)};
    case Move::release: return {Step::hold(kLeadIn, 0, 1, run), Step::hold(kPatience, 0, 1)};
    case Move::dash: return {Step::hold(kPatience, 0, 1, button::dash)};
    case Move::backflip:
      return {Step::hold(kLeadIn, 0, 0, button::crouch), Step::hold(kRest, 0, 0, button::crouch | button::jump)};
    case Move::glide: break;
  }
  Step offLedge = Step::hold(kPatience, 0, 1, button::glide);
  offLedge.floor = false;
  return {offLedge};
}

}  // namespace

StepTrace stepTraceOf(Manoeuvre manoeuvre) {
  StepTrace trace;
  trace.steps = stepsOf(manoeuvre);
  return trace;
}

bool Peak::take(float value, double seconds) {
  highest_ = std::max(highest_, value);
  if (value > lastGain_ * 1.0001F) std::tie(lastGain_, lastGainAt_) = std::pair(value, seconds);
  return seconds < lastGainAt_ + 0.5 - kSampleSlack;
}

float speedReached(const Stats& stats, bool running, double fps) {
  StepTrace trace = stepTraceOf({Move::start, running});
  trace.fps = fps;
  Peak peak;
  playWhile(stats, trace, [&](const Frame& frame) { return peak.take(frame.speed, frame.input.endTime); });
  return peak.highest();
}

RunUp runUp(const Stats& stats, bool running, double fps) {
  const Description& description = stats.description();
  const std::optional<StatId> top = running ? description.runTopSpeed : description.topSpeed;
  if (top && stats.controller().keepsStatedSpeeds(stats)) {
    const float speed = stats[*top] * stats.surfaceOver({}).topSpeed;
    RunUp placed{speed, stats.controller().spawn(stats, {{0, speed}})};
    if (description.limitSlot) placed.body.memory[*description.limitSlot] = speed;
    return placed;
  }
  RunUp result{speedReached(stats, running, fps), {}};
  const StepTrace trace = stepTraceOf({Move::start, running});
  Sampler sampler(trace, fps);
  Stepper stepper(stats);
  for (Input input; sampler.next(input) && stepper.step(input).speed < result.topSpeed * 0.999F;) {
  }
  result.body = stepper.body();
  result.body.position = {};
  result.clock = static_cast<float>(stepper.frame().input.endTime);
  return result;
}

bool walksFasterThanItRuns(const Stats& stats, double fps) try {
  return runUp(stats, false, fps).topSpeed > runUp(stats, true, fps).topSpeed && respondsTo(stats, button::run);
} catch (const StepFailure&) {
  return false;
}

bool applies(Manoeuvre manoeuvre, const Stats& stats) {
  if (manoeuvre.running && !respondsTo(stats, button::run)) return false;
  switch (manoeuvre.move) {
    case Move::jump:
    case Move::hop: return respondsTo(stats, button::jump);
    case Move::dash: return respondsTo(stats, button::dash);
    case Move::glide: return respondsTo(stats, button::glide);
    case Move::backflip: return stats.description().has(State::backflip);
    default: return true;
  }
}

}  // namespace locosim
