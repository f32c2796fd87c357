// Faults on slopes, under ceilings and against walls. Each probe brings its own ground.
#include <algorithm>

#include "features/audit/probes.hpp"
#include "model/course.hpp"
#include "sim/measure/evaluator.hpp"
#include "sim/play/player.hpp"

namespace locosim::auditing {
namespace {

/// Degrees. Games often take a slope to begin at 20, and may push hardest just past that.
constexpr std::array<float, 6> kSlopesTried{5, 10, 15, 21, 25, 30};

/// The worst of the slopes, all of which fall ahead, with the gentlest on which the size is above `least`.
template <class SizeOf>
Reading worstSlope(const Stats& stats, const ProbeSettings& settings, const Step& step, double least, SizeOf sizeOf) {
  const auto traceAt = [&](float degrees) {
    return traceAtRest(settings, {step}, {.velocity = {}, .slope = -degrees});
  };
  const auto sizeAt = [&](float degrees) { return sizeOf(framesOf(stats, traceAt(degrees))); };
  Reading reading;
  float sound = 0;
  std::optional<float> faulty;
  for (const float degrees : kSlopesTried) {
    if (degrees >= stats.description().steepestSlope) break;
    const double size = sizeAt(degrees);
    if (size > least && !faulty) faulty = degrees;
    if (!faulty) sound = degrees;
    if (size <= reading.size) continue;
    reading.size = size;
    reading.trace = traceAt(degrees);
  }
  if (reading.size > 0) reading.figures = {{"worst_slope", -reading.trace.start.slope, "deg"}};
  if (!faulty || settings.sizeOnly) return reading;
  const float from = bisect(*faulty, sound, 0.05F, [&](float degrees) { return sizeAt(degrees) > least; });
  const double edge = roundedTo(from, 10);
  const bool edgeIsSound = edge == 0 || sizeAt(static_cast<float>(edge)) <= least;
  reading.figures.insert(reading.figures.begin(), {{"from_slope", edge, "deg"},
                                                   {"steepest_sound_slope", edgeIsSound ? edge : edge - 0.1, "deg"}});
  return reading;
}

/// A fault that is too slight to have a gentlest slope is still a finding under a lower threshold.
std::string faultySlopesIn(const Reading& reading) {
  return isNever(reading.figure("from_slope")) ? "a slope of {worst_slope}." : "slopes of over {steepest_sound_slope}.";
}

/// The steps of a full jump, and of the fall after it.
std::vector<Step> jumpSteps(const Stats& stats, const ProbeSettings& settings, double push, double seconds) {
  const int charge = jumpTimingOf(stats, settings.fps).value_or(JumpTiming{}).charge;
  if (charge == 0) return {Step::hold(seconds, 0, push, button::jump)};
  return {Step::hold(charge / settings.fps, 0, push, button::jump), Step::hold(seconds, 0, push)};
}

double jumpHeightOf(const Stats& stats, const ProbeSettings& settings) {
  return measure({{&metricNamed("jump_height")}, nullptr, settings.fps}, stats).front();
}

/// From the first frame near the top of a jump, until it is `drop` below that top.
double secondsAtTop(const std::vector<Frame>& frames, float drop) {
  const float top = std::ranges::max(frames, {}, &Frame::posY).posY;
  const auto arrives = std::ranges::find_if(frames, [&](const Frame& frame) { return frame.posY >= top - drop / 100; });
  const auto leaves =
      std::find_if(arrives, frames.end() - 1, [&](const Frame& frame) { return frame.posY < top - drop; });
  return leaves->input.endTime - arrives->input.endTime;
}

/// The most by which the two differ in their velocity ahead, from `first` on. Either may be a little late, as a change
/// of state can make it.
float speedApart(const std::vector<Frame>& one, const std::vector<Frame>& other, std::size_t first) {
  constexpr std::size_t kLate = 2;
  float most = 0;
  for (std::size_t i = first + kLate; i + kLate < one.size(); ++i) {
    const auto [slowest, fastest] =
        std::ranges::minmax(std::span(other).subspan(i - kLate, 2 * kLate + 1), {}, &Frame::velZ);
    most = std::max({most, one[i].velZ - fastest.velZ, slowest.velZ - one[i].velZ});
  }
  return most;
}

/// Just clear of it, even for a capsule, whose flank is further out than its feet.
Start startAtFace(const Stats& stats, double height) {
  return startOn({Piece::floorOf(roundedTo(0.75 * bodyWidthOf(stats) + 0.1, 100)), Piece::riseOf(height)});
}

/// One character pushes against a face, and its twin rests there. Both then get away from it, and should do so alike.
Reading chargeAgainst(const Stats& stats, const ProbeSettings& settings, double face, const std::vector<Step>& away) {
  constexpr double kSeconds = 3;
  const Start ground = startAtFace(stats, face);
  const auto traceWith = [&](double push) {
    StepTrace trace = traceAtRest(settings, {Step::hold(1, 0, 1), Step::hold(kSeconds, 0, push)}, ground);
    trace.steps.insert(trace.steps.end(), away.begin(), away.end());
    return trace;
  };
  Reading reading;
  reading.trace = traceWith(1);
  const std::vector<Frame> pushing = framesOf(stats, reading.trace);
  const auto freed = static_cast<std::size_t>(framesIn(1 + kSeconds, settings.fps));
  if (pushing[freed - 1].posY > face / 2) return {};  // it walked over
  const float apart = speedApart(pushing, framesOf(stats, traceWith(0)), freed);
  reading.size = 100 * apart / topSpeedWith(stats, 0, settings);
  reading.figures = {{"speed_apart", apart, "m/s"}, {"push_time", kSeconds, "s"}};
  reading.words = {
      "After {push_time} of pushing against a wall, the speed on {0} is up to {speed_apart} from that after a rest "
      "there.",
      "The stick is held against a face, before {0}. Look at vel_{ahead} then.",
      "take the speed from the velocity that the move leaves, and keep none of your own"};
  return reading;
}

/// With the stick partly into a wall, against the same stick in the open.
Reading gainAlong(const Stats& stats, const ProbeSettings& settings) {
  const Start wall = startAtFace(stats, 100);
  Reading reading;
  for (const double degrees : {15, 30, 45, 60, 75}) {
    const Step push = Step::holdAngle(3, degrees);
    const auto fastest = [&](const Start& ground) {
      return std::ranges::max(framesOf(stats, traceAtRest(settings, {push}, ground)), {}, &Frame::speed).speed;
    };
    const float open = fastest({});
    const float along = fastest(wall);
    if (open == 0 || 100 * (along / open - 1) <= reading.size) continue;
    reading.size = 100 * (along / open - 1);
    reading.trace = traceAtRest(settings, {push}, wall);
    reading.figures = {{"stick_angle", degrees, "deg"}, {"speed_along", along, "m/s"}, {"speed_in_open", open, "m/s"}};
  }
  reading.words = {
      "With the stick {stick_angle} off straight at a wall, the character goes along it at {speed_along}, and at "
      "{speed_in_open} in the open.",
      "The stick is held partly into a wall. Look at speed.",
      "cap the whole speed, and not only its part along the stick"};
  return reading;
}

}  // namespace

Reading probeSlopeHop(const Stats& stats, const ProbeSettings& settings) {
  const Stats level = stats.onSlope(0);
  const auto shareInAir = [](const std::vector<Frame>& frames) {
    return 100 * static_cast<double>(std::ranges::count(frames, false, &Frame::grounded)) /
           static_cast<double>(frames.size());
  };
  const Buttons gait = respondsTo(level, button::run) ? fastestGait(level, settings) : 0;
  const Step down = Step::hold(3 + leadInSeconds(level, gait, settings), 0, 1, gait);
  Reading reading = worstSlope(level, settings, down, 1, shareInAir);
  reading.cases = {gait != 0 ? "running" : "walking"};
  reading.words = {"When {0} downhill, the character leaves the ground on " + faultySlopesIn(reading),
                   "A slope that falls by {worst_slope}. Look at grounded.",
                   "snap the character down to the floor, by as much as a frame at top speed drops"};
  return reading;
}

Reading probeSlopeCreep(const Stats& stats, const ProbeSettings& settings) {
  constexpr double kSeconds = 2;
  // A body may take a moment to settle. At the lowest rates, that must still leave a frame to watch.
  const int all = framesIn(kSeconds, settings.fps);
  const auto settled = static_cast<std::size_t>(std::min(all / 2, all - 2));
  const auto lateSpeed = [&](const std::vector<Frame>& frames) {
    const Frame& from = frames[settled];
    return std::abs(frames.back().posZ - from.posZ) / (frames.back().input.endTime - from.input.endTime);
  };
  Reading reading = worstSlope(stats.onSlope(0), settings, Step::hold(kSeconds, 0, 0), 0.01, lateSpeed);
  reading.figures.push_back({"from_frame", static_cast<double>(settled + 1)});
  reading.words = {"With the stick let go, the character slides down " + faultySlopesIn(reading),
                   "A slope that falls by {worst_slope}. The size is the mean speed from frame {from_frame} to the "
                   "end: the change in pos_{ahead} over that in time.",
                   "stop the character on a slope while it has no speed of its own"};
  return reading;
}

Reading probeCeilingStick(const Stats& stats, const ProbeSettings& settings) {
  const Stats level = stats.onSlope(0);
  const double height = jumpHeightOf(level, settings);
  if (!(height > 0.1)) return {};
  const double ceiling = roundedTo(bodyHeightOf(level) + height / 3, 100);
  // It first walks in under the ceiling.
  std::vector<Step> steps = jumpSteps(level, settings, 0, 3);
  steps.insert(steps.begin(), {Step::hold(0.5, 0, 1), Step::hold(0.5, 0, 0)});
  const auto drop = static_cast<float>(height / 10);
  Reading reading;
  reading.trace = traceAtRest(settings, steps, startOn({{Piece::Kind::floor, 200, 0, ceiling}}));
  const double under = secondsAtTop(framesOf(level, reading.trace), drop);
  const double open = secondsAtTop(framesOf(level, traceAtRest(settings, steps)), drop);
  reading.size = std::max(under - open, 0.0);
  reading.figures = {{"ceiling", ceiling, "m"}};
  reading.words = {"A jump under a ceiling of {ceiling} goes on pushing up, and hangs there.",
                   "A full jump under a ceiling. Look at pos_y.",
                   "end the jump, and its upward speed, when the head touches a ceiling"};
  return reading;
}

Reading probeWallCharge(const Stats& stats, const ProbeSettings& settings) {
  const Stats level = stats.onSlope(0);
  Reading worst;
  const auto take = [&](std::string_view name, Reading reading) {
    reading.cases = {name};
    if (reading.size > worst.size) worst = std::move(reading);
  };
  if (const double height = jumpHeightOf(level, settings); height > 0.1)
    take("jumping over it",
         chargeAgainst(level, settings, roundedTo(height / 4, 100), jumpSteps(level, settings, 1, 0.5)));
  take("turning back", chargeAgainst(level, settings, 100, {Step::hold(0.5, 0, -1)}));
  if (!keepsToOneLine(level)) take("along", gainAlong(level, settings));
  return worst;
}

}  // namespace locosim::auditing
