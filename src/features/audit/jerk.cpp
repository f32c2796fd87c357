// Speed that jumps with no move to explain it.
#include <algorithm>

#include "features/audit/probes.hpp"

namespace locosim::auditing {
namespace {

/// Seconds that are watched once the character is down again.
constexpr double kAftermath = 0.5;

struct Situation {
  std::string_view name;
  Buttons gait;  ///< Held on the way to top speed.
  std::vector<Step> steps;
  bool movesStick = false;  ///< That explains any change of speed, but for one on a later change of state.
  Buttons triedInAir = 0;   ///< Pressed halfway through a jump.
};

constexpr auto kPressesInAir = std::to_array<std::pair<Buttons, std::string_view>>({
    {button::crouch, "pressing crouch in the air"},
    {button::dash, "pressing dash in the air"},
    {button::glide, "pressing glide in the air"},
    {button::spin, "pressing spin in the air"},
    {button::dive, "pressing dive in the air"},
    {button::stomp, "pressing stomp in the air"},
});

/// `air` is secondsOfJump.
std::vector<Situation> situationsFor(const Stats& stats, Buttons fastest, double air) {
  using namespace button;
  const auto ahead = [](double seconds, Buttons held) { return Step::hold(seconds, 0, 1, held); };
  std::vector<Situation> situations;
  if (air > 0) {
    if (fastest != 0) {
      situations.push_back(
          {"letting go of run in the air", run, {ahead(air / 2, run | jump), ahead(air + kAftermath, jump)}});
      situations.push_back({"a running jump", run, {ahead(air + kAftermath, run | jump)}});
    }
    situations.push_back({"a walking jump", 0, {ahead(air + kAftermath, jump)}});
    for (const auto& [tried, name] : kPressesInAir) {
      if (!respondsTo(stats, tried)) continue;
      const Buttons jumping = fastest | jump;
      situations.push_back({name, fastest, {ahead(air / 2, jumping), ahead(air / 4, jumping | tried)}, false, tried});
    }
  }
  situations.push_back({"a drop from a ledge",
                        fastest,
                        {withFloor(ahead(0.5, fastest), false), withFloor(ahead(kAftermath, fastest), true)}});
  situations.push_back({"a stop", fastest, {Step::hold(2, 0, 0, fastest)}, true});
  situations.push_back({"a reversal", fastest, {Step::hold(2, 0, -1, fastest)}, true});
  for (Situation& situation : situations) situation.steps.insert(situation.steps.begin(), ahead(0.25, situation.gait));
  return situations;
}

/// Of the last of these frames. A landing may take a few to pass through its states.
std::string_view momentOf(std::span<const Frame> frames) {
  const Frame& frame = frames.back();
  if (!frame.grounded) return frames.last(2).front().grounded ? "on leaving the ground" : "in mid-air";
  const std::span<const Frame> lately = frames.last(std::min<std::size_t>(frames.size(), 4));
  if (std::ranges::any_of(lately, [](const Frame& one) { return !one.grounded; })) return "on landing";
  return frame.state != frame.previousState ? "on a change of state" : "on the ground";
}

/// Whether the button begins a move, such as a dash or a stomp: one that gains speed, or changes the rise or the fall.
bool beginsMove(const Stats& stats, StepTrace trace, Buttons tried, std::span<const Frame> frames) {
  trace.steps.back().held &= ~tried;
  return !std::ranges::equal(frames, framesOf(stats, trace), [](const Frame& with, const Frame& without) {
    return with.velY == without.velY && with.speed <= without.speed * kJustOverTop;
  });
}

/// The change of speed in one frame, beyond that in the frames either side, which is all that steady forces give.
Reading sharpestChangeIn(const Stats& stats, const ProbeSettings& settings, const Situation& situation) {
  Reading reading;
  reading.trace = traceAtSpeed(stats, situation.gait, settings, situation.steps);
  const double begins = extentOf(reading.trace.steps).seconds - extentOf(situation.steps).seconds;
  const std::vector<Frame> frames = framesOf(stats, reading.trace);
  if (situation.triedInAir != 0 && beginsMove(stats, reading.trace, situation.triedInAir, frames)) return reading;
  const auto changeAt = [&](std::size_t i) { return static_cast<double>(frames[i].speed - frames[i - 1].speed); };
  for (std::size_t i = 2; i + 1 < frames.size(); ++i) {
    const Frame& frame = frames[i];
    const bool stickMoved = frame.input.moveY != frames[i - 1].input.moveY;
    const bool isBoost = changeAt(i) > 0 && frame.input.pressed != 0;
    const bool explained = isBoost || (situation.movesStick && (stickMoved || frame.state == frame.previousState));
    const double size = std::fabs(changeAt(i)) - std::max(std::fabs(changeAt(i - 1)), std::fabs(changeAt(i + 1)));
    if (frame.input.endTime <= begins || explained || size <= reading.size) continue;
    reading.size = size;
    reading.cases = {momentOf(std::span(frames).first(i + 1))};
    reading.figures = {{"speed_before", frames[i - 1].speed, "m/s"},
                       {"speed_after", frame.speed},
                       {"frame", static_cast<double>(frame.number)}};
  }
  reading.words = {"After {0}, the speed goes from {speed_before} to {speed_after} in one frame, {1}.",
                   "Look at speed on frame {frame}."};
  return reading;
}

/// Jump is pressed again on the frame after landing. The size is the length lost over the time of a jump.
Reading secondJumpOf(const Stats& stats, const ProbeSettings& settings, Buttons gait, double air) {
  const double frame = 1 / settings.fps;
  Reading reading;
  if (air <= 2 * frame) return reading;
  const Buttons jumping = gait | button::jump;
  reading.trace = traceAtSpeed(stats, gait, settings,
                               {Step::hold(air - frame, 0, 1, jumping), Step::hold(frame, 0, 1, gait),
                                Step::hold(2 * air + kAftermath, 0, 1, jumping)});
  std::vector<double> lengths;
  Frame last;
  last.grounded = true;
  float tookOffAt = 0;
  for (const Frame& next : framesOf(stats, reading.trace)) {
    if (last.grounded) tookOffAt = last.posZ;
    if (next.grounded && !last.grounded) lengths.push_back(next.posZ - tookOffAt);
    last = next;
  }
  if (lengths.size() < 2) return reading;
  const double oneFrame = lengths[0] * frame / air;
  reading.size = std::max(lengths[0] - lengths[1] - oneFrame, 0.0) / air;
  reading.figures = {{"first_jump", lengths[0], "m"}, {"second_jump", lengths[1], "m"}};
  reading.words.inTrace = "Two jumps. Look at pos_{ahead} and grounded.";
  return reading;
}

}  // namespace

Reading probeJerk(const Stats& stats, const ProbeSettings& settings) {
  constexpr double kRounding = 1e-3;
  const Buttons fastest = respondsTo(stats, button::run) ? button::run : 0;
  const double air = secondsOfJump(stats, settings, fastest);
  Reading worst;
  const auto take = [&](std::string_view name, Reading reading) {
    if (reading.size <= worst.size + kRounding) return;
    worst = std::move(reading);
    worst.cases.insert(worst.cases.begin(), name);
  };
  for (const Situation& situation : situationsFor(stats, fastest, air))
    take(situation.name, sharpestChangeIn(stats, settings, situation));
  const Reading second = secondJumpOf(stats, settings, fastest, air);
  take("a second jump", second);
  if (isNever(worst.figure("first_jump")))
    worst.figures.insert(worst.figures.end(), second.figures.begin(), second.figures.end());
  if (worst.figure("second_jump") < 0.99 * worst.figure("first_jump")) {
    if (!worst.words.ofFault.empty()) worst.words.ofFault += ' ';
    worst.words.ofFault += "A second jump, made on landing, covers {second_jump}; the first covers {first_jump}.";
  }
  worst.words.inCode = "keep the speed through that moment, or bring it down over several frames";
  return worst;
}

}  // namespace locosim::auditing
