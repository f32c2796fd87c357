// Faults in how speed is gained and lost: getting stuck, overspeed and the brake's cliff.
#include <algorithm>

#include "base/format.hpp"
#include "features/audit/probes.hpp"
#include "sim/measure/evaluator.hpp"

namespace locosim::auditing {
namespace {

// Stats that keep the character from ever moving, stopping or landing.

enum class Goal { move, stop, land };

/// The goal must be met during the last step.
struct Ordeal {
  std::string_view name;
  Goal goal;
  bool atSpeed;
  std::vector<Step> steps;
};

std::vector<Ordeal> ordeals() {
  using namespace button;
  const auto rest = [](Buttons held) { return Step::hold(kPatience, 0, 0, held); };
  const auto tap = [](Buttons held) { return Step::hold(kLeadIn, 0, 0, held); };
  return {
      {"walking", Goal::move, false, {Step::hold(kPatience, 0, 1)}},
      {"running", Goal::move, false, {Step::hold(kPatience, 0, 1, run)}},
      {"stopping", Goal::stop, true, {rest(0)}},
      {"braking", Goal::stop, true, {Step::hold(kLeadIn, 0, -1), rest(0)}},
      {"crouching", Goal::stop, true, {rest(crouch)}},
      {"crawling", Goal::stop, false, {tap(crouch), Step::hold(1, 0, 1, crouch), rest(crouch)}},
      {"jumping", Goal::land, false, {tap(jump), rest(jump)}},
      {"dashing", Goal::stop, true, {tap(dash), rest(0)}},
      {"backflipping", Goal::land, false, {tap(crouch), tap(crouch | jump), rest(0)}},
      {"gliding", Goal::land, false, {tap(jump), rest(glide)}},
      {"diving", Goal::stop, false, {tap(jump), tap(dive), rest(0)}},
      {"stomping", Goal::land, false, {tap(jump), tap(stomp), rest(0)}},
  };
}

bool meets(Goal goal, const Frame& frame, float restSpeed) {
  constexpr float kSomeWay = 0.1F;  // metres, for a character that is slow by design
  if (goal == Goal::move) return frame.speed > restSpeed || frame.posZ > kSomeWay;
  return goal == Goal::stop ? frame.speed <= restSpeed : frame.grounded && frame.state != State::stomp;
}

// A few degrees of turn that make the difference between a slide and a dead stop.

/// Degrees between the two turns that are compared.
constexpr double kFewDegrees = 3;
constexpr double kLongestTurn = 10;

/// The camera turns, not the stick, so that the dead zone does not bend the angle.
Step turnTo(double degrees, double seconds, Buttons held) {
  Step step = Step::hold(seconds, 0, 1, held);
  step.cameraYaw = degrees;
  return step;
}

struct Turn {
  float lowestSpeed;
  double seconds;  ///< Until back at top speed, rounded up.
};

Turn turnBy(const Stats& stats, const ProbeSettings& settings, double degrees, Buttons held) {
  const float top = topSpeedWith(stats, held, settings);
  const double begins = leadInSeconds(stats, held, settings);
  float lowest = top;
  const StepTrace trace = traceAtSpeed(stats, held, settings, {turnTo(degrees, kLongestTurn, held)});
  const Frame last = playWhile(stats, trace, [&](const Frame& frame) {
    if (frame.input.endTime <= begins + kSampleSlack) return true;
    lowest = std::min(lowest, frame.speed);
    return frame.turningSpeed > 0 || frame.forwardSpeed < top * 0.999F;
  });
  return {lowest, std::ceil((last.input.endTime - begins) * 2) / 2};
}

Reading cliffOf(const Stats& stats, const ProbeSettings& settings, Buttons held) {
  const auto brakes = [&](double degrees) {
    constexpr double kLongestDelay = 5;  // in frames, as a controller may wait to see that the stick stays reversed
    const StepTrace trace = traceAtSpeed(stats, held, settings, {turnTo(degrees, kLongestDelay / settings.fps, held)});
    return playWhile(stats, trace, [](const Frame& frame) { return frame.state != State::brake; }).state ==
           State::brake;
  };
  Reading reading;
  if (brakes(0) || !brakes(180)) return reading;
  const double cliff = boundaryOf(0, 180, brakes);
  const double gentler = std::max(std::round(cliff - kFewDegrees / 2), 0.0);
  const double sharper = std::min(gentler + kFewDegrees, 180.0);
  const Turn slide = turnBy(stats, settings, gentler, held);
  const Turn stop = turnBy(stats, settings, sharper, held);
  reading.size = std::max(slide.lowestSpeed - stop.lowestSpeed, 0.0F);
  reading.trace = traceAtSpeed(stats, held, settings,
                               {turnTo(gentler, slide.seconds, held), turnTo(gentler + sharper, stop.seconds, held)});
  reading.cases = {held != 0 ? "running" : "walking"};
  reading.figures = {{"angle", cliff, "deg"},
                     {"slide_angle", gentler, "deg"},
                     {"slide_lowest_speed", slide.lowestSpeed, "m/s"},
                     {"brake_angle", sharper, "deg"},
                     {"brake_lowest_speed", stop.lowestSpeed, "m/s"}};
  reading.words = {
      "When {0}, a turn becomes a brake at {angle}: the speed falls to {slide_lowest_speed} in a turn of "
      "{slide_angle}, and to {brake_lowest_speed} in one of {brake_angle}.",
      "The camera turns by {slide_angle}, then by {brake_angle}. Look at state and speed.",
      "blend the brake in over a range of angles"};
  return reading;
}

}  // namespace

Reading probeStuck(const Stats& stats, const ProbeSettings& settings) {
  Reading reading;
  for (const Ordeal& ordeal : ordeals()) {
    const StepTrace trace = ordeal.atSpeed ? traceAtSpeed(stats, fastestGait(stats, settings), settings, ordeal.steps)
                                           : traceAtRest(settings, ordeal.steps);
    const double lastStepBegins = extentOf(trace.steps).seconds - kPatience;
    const auto done = [&](const Frame& frame) {
      return frame.input.endTime > lastStepBegins && meets(ordeal.goal, frame, stats.description().restSpeed);
    };
    if (done(playWhile(stats, trace, [&](const Frame& frame) { return !done(frame); }))) continue;
    if (reading.cases.empty()) reading.trace = trace;
    reading.cases.push_back(ordeal.name);
  }
  reading.size = static_cast<double>(reading.cases.size());
  if (reading.cases.empty()) return reading;
  reading.words.ofFault = reading.words.ofPass =
      fmt::format("The character does not move, stop or land within {} s when {}.", kPatience, join(reading.cases));
  reading.words.inTrace = "Look at speed and grounded: {0} never gets anywhere.";
  return reading;
}

// Motion that grows without bound.

Reading probeDivergence(const Stats& stats, const ProbeSettings& settings) {
  Reading reading;
  for (Buttons held = 0; held <= button::stomp; held = std::max(2 * held, button::run)) {
    if ((held & ~stats.description().buttons) != 0) continue;
    // A start, a turn, a reversal and a stop, on the ground and then off a ledge. No run-up, since that may diverge.
    std::vector<Step> steps;
    for (const bool floor : {true, false}) {
      for (const Step& step : {Step::hold(1, 0, 1, held), Step::hold(0.5, isSideOn(stats) ? 0 : 1, 0, held),
                               Step::hold(0.5, 0, -1, held), Step::hold(0.5, 0, 1, held), Step::hold(0.5, 0, 0, held)})
        steps.push_back(withFloor(step, floor));
    }
    reading.trace = traceAtRest(settings, std::move(steps));
    try {
      lastFrameOf(stats, reading.trace);
    } catch (const Divergence& failure) {
      reading.size = 1;
      reading.failure = failure.what();
      break;
    }
  }
  reading.words = {
      "{failure}. Nothing can be measured of such motion.",
      "A start, a turn, a reversal and a stop, on the ground and in the air. Look at speed, vel_y and facing.",
      kSafeLerp};
  return reading;
}

// Speed that stays above the walking top speed after run is let go.

Reading probeOverspeed(const Stats& stats, const ProbeSettings& settings) {
  constexpr double kSlip = 0.02;  // seconds with the stick centred
  constexpr double kGrace = 2;    // seconds after letting go of run at which the speed is read

  const float walking = topSpeedWith(stats, 0, settings);
  const Step run = Step::hold(1, 0, 1, button::run);
  const Step walk = Step::hold(kGrace, 0, 1);

  Reading reading;
  reading.trace = traceAtSpeed(stats, button::run, settings, {run, walk});
  const float kept = lastFrameOf(stats, reading.trace).speed;
  reading.size = std::max(kept - walking, 0.0F);
  if (settings.sizeOnly) return reading;
  // A clamp that acts only at the release misses one that comes while the stick is centred.
  const StepTrace slipping = traceAtSpeed(stats, button::run, settings, {run, Step::hold(kSlip, 0, 0), walk});
  const Survey survey{{&metricNamed("run_release_time")}, nullptr, settings.fps};
  reading.figures = {{"kept_speed", kept, "m/s"},
                     {"walking_top_speed", walking, "m/s"},
                     {"time_to_slow", measure(survey, stats)[0], "s"},
                     {"kept_speed_if_stick_slips", lastFrameOf(stats, slipping).speed, "m/s"}};
  const std::string howLong = isNever(reading.figure("time_to_slow")) ? "for ever" : "and takes {time_to_slow} to fall";
  reading.words = {
      "After run is let go the speed stays at {kept_speed} " + howLong + "; walking tops out at {walking_top_speed}.",
      "Run is let go after 1 s. Look at speed after that."};
  if (reading.figure("kept_speed_if_stick_slips") > kept * 1.01) {
    reading.words.ofPass =
        "A release while the stick is centred for a moment escapes the clamp, and keeps {kept_speed_if_stick_slips}.";
  }
  return reading;
}

Reading probeBrakeCliff(const Stats& stats, const ProbeSettings& settings) {
  const Reading running = cliffOf(stats, settings, button::run);
  const Reading walking = cliffOf(stats, settings, 0);
  return walking.size >= running.size ? walking : running;
}

}  // namespace locosim::auditing
