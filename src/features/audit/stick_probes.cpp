// Faults in how the stick is read: skew, dead zones, snapback, flicker and a body that turns against it.
#include <algorithm>
#include <map>
#include <numbers>
#include <utility>

#include "base/random.hpp"
#include "features/audit/probes.hpp"

namespace locosim::auditing {
namespace {

// Left and right behaving differently.

/// Stick positions from the centre to the rim.
constexpr int kGrid = 100;
/// Each axis with two keys held.
constexpr double kKeyDiagonal = 0.7071;

double angleOfStick(double x, double y) {
  return x == 0 && y == 0 ? kNever : headingOf(static_cast<float>(x), static_cast<float>(y));
}

/// Where the character comes to head, which takes some frames if it moves along a facing that turns.
double headingFor(const Stats& stats, double x, double y) {
  constexpr double kTimeToTurn = 1.5;  // seconds
  constexpr double kSettled = 0.05;
  const Vec<float> first = headingFromRest(stats, x, y);
  if (length(first) == 0) return kNever;
  double heading = headingOf(first.x, first.z);
  if (stats.description().followsIntent || degreesBetween(heading, angleOfStick(x, y)) < kSettled) return heading;
  double before = kNever;
  playWhile(stats, traceAtRest({.fps = stats.usualFps()}, {Step::hold(kTimeToTurn, x, y)}), [&](const Frame& frame) {
    if (frame.speed == 0) return true;
    heading = headingOf(frame.velX, frame.velZ);
    return !(std::fabs(std::exchange(before, heading) - heading) < kSettled);
  });
  return heading;
}

/// 0 where the stick moves nothing.
double gapBetween(double a, double b) { return isNever(a) || isNever(b) ? 0 : degreesBetween(a, b); }

double skewAt(const Stats& stats, double x, double y) {
  return gapBetween(headingFor(stats, x, y), -headingFor(stats, -x, y));
}

double errorAt(const Stats& stats, double x, double y) {
  return gapBetween(headingFor(stats, x, y), angleOfStick(x, y));
}

struct StickPlace {
  double size = 0;
  Vec<double> at{kKeyDiagonal, kKeyDiagonal};
};

/// How many places on the stick a scan tries. Where the character heads just as it reads the stick, nothing is played,
/// so it tries as many as there are.
int placesToTry(const Stats& stats, double all) {
  constexpr double kSeconds = 0.1;
  constexpr double kFramesEach = 2;
  constexpr double kLeast = 36;
  constexpr double kMost = 630;  // the climb finds what lies between them
  const Description& controller = stats.description();
  return static_cast<int>(
      std::min(all, controller.followsIntent ? all : controller.cost.playsIn(kSeconds, kFramesEach, kLeast, kMost)));
}

/// Where on the right half of the stick `sizeAt` is largest: a scan of a grid, then a climb from its worst place in
/// ever smaller steps.
template <class SizeAt>
StickPlace worstOnStick(const Stats& stats, SizeAt sizeAt) {
  constexpr double kPlaces = std::numbers::pi * kGrid * kGrid / 2;
  constexpr double kRounding = 0.01;  // degrees, which are not worth a climb
  StickPlace worst;
  const auto scan = [&](Vec<int> centre, int reach, int stride) {
    for (int column = centre.x - reach; column <= centre.x + reach; column += stride) {
      for (int row = centre.z - reach; row <= centre.z + reach; row += stride) {
        if (column <= 0 || column * column + row * row > kGrid * kGrid) continue;
        const Vec<double> at{static_cast<double>(column) / kGrid, static_cast<double>(row) / kGrid};
        if (const double size = sizeAt(at.x, at.z); size > worst.size) worst = {size, at};
      }
    }
  };
  int stride = static_cast<int>(std::lround(std::sqrt(kPlaces / placesToTry(stats, kPlaces))));
  scan({0, 0}, kGrid / stride * stride, stride);
  while (stride > 1 && worst.size > kRounding) {
    stride = (stride + 1) / 2;
    for (double before = 0; worst.size > before + kRounding;) {
      before = worst.size;
      scan({static_cast<int>(std::lround(worst.at.x * kGrid)), static_cast<int>(std::lround(worst.at.z * kGrid))},
           stride, stride);
    }
  }
  return worst;
}

/// On either half of the stick, from this tilt out.
StickPlace worstErrorOf(const Stats& stats, double leastTilt) {
  StickPlace worst = worstOnStick(stats, [&](double x, double y) {
    return x * x + y * y < leastTilt * leastTilt ? 0 : std::max(errorAt(stats, x, y), errorAt(stats, -x, y));
  });
  if (errorAt(stats, worst.at.x, worst.at.z) < worst.size) worst.at.x = -worst.at.x;
  return worst;
}

double worstErrorAtFullTilt(const Stats& stats) {
  double worst = 0;
  const int places = placesToTry(stats, 3600);
  for (int place = 0; place < places; ++place) {
    const SinCos stick = sinCosDegrees(360.0 * place / places);
    worst = std::max(worst, errorAt(stats, stick.sin, stick.cos));
  }
  return worst;
}

void addMirroredPushes(std::vector<Step>& steps, double x, double y) {
  for (const double side : {x, -x}) {
    steps.push_back(Step::hold(0.5, side, y));
    steps.push_back(Step::hold(1, 0, 0));
  }
}

// A released stick that springs past centre and causes a brake or a turn.

/// Seconds past centre: two frames at 60 fps, and one at 30.
constexpr double kBounce = 0.033;
/// Degrees of facing that a player would see.
constexpr double kVisibleTurn = 10;

struct Push {
  std::string_view name;
  Buttons held;
  bool atSpeed;
  double seconds;
};

constexpr std::array<Push, 3> kPushes{
    {{"running", button::run, true, 0.5}, {"walking", 0, true, 0.5}, {"tapping", 0, false, 0.1}}};

StepTrace releaseOf(const Stats& stats, const ProbeSettings& settings, const Push& push, double angle,
                    double overshoot) {
  Step bounce = Step::holdAngle(kBounce, angle - 180, push.held);
  bounce.tilt = overshoot;
  const Step hold = Step::holdAngle(push.seconds, angle, push.held);
  StepTrace trace = traceAtSpeed(stats, push.held, settings, {hold, bounce, Step::hold(0.5, 0, 0, push.held)}, angle);
  trace.rawStick = canReadRawStick(stats);
  if (push.atSpeed) return trace;
  // It keeps only the facing, so after any run-up it comes to rest.
  trace.start.velocity = {};
  if (leadInSeconds(stats, push.held, settings) > 0) trace.steps.insert(trace.steps.begin() + 1, Step::hold(1, 0, 0));
  return trace;
}

/// Compared with a stick that stops dead at centre.
struct Harm {
  bool braked;
  double turned;

  [[nodiscard]] bool shows() const { return braked || turned > kVisibleTurn; }
};

Harm harmOf(const Stats& stats, const ProbeSettings& settings, const Push& push, double angle, double overshoot) {
  const auto play = [&](double tilt) {
    int brakes = 0;
    const Frame last = playWhile(stats, releaseOf(stats, settings, push, angle, tilt), [&](const Frame& frame) {
      if (frame.state == State::brake && frame.previousState != State::brake) ++brakes;
      return true;
    });
    return std::pair(brakes, last.facing);
  };
  const auto clean = play(0);
  const auto sprung = play(overshoot);
  return {sprung.first > clean.first, degreesBetween(sprung.second, clean.second)};
}

// States that change back and forth under stick noise.

constexpr int kSamples = 60;
constexpr double kSamplesPerSecond = 30;
/// A state that comes back within this many seconds has flickered.
constexpr double kBlink = 0.25;

StepTrace noisyHold(const Stats& stats, const ProbeSettings& settings, double angle, double tilt, Buttons held,
                    bool oneLine, Random& random) {
  const SinCos along = sinCosDegrees(angle);
  StepTrace trace = traceAtRest(settings, {});
  trace.rawStick = canReadRawStick(stats);
  for (int sample = 0; sample < kSamples; ++sample) {
    const double x = roundedTo(tilt * along.sin + random.between(-settings.noise, settings.noise), 1e4);
    const double y = roundedTo(tilt * along.cos + random.between(-settings.noise, settings.noise), 1e4);
    trace.steps.push_back(Step::hold(1 / kSamplesPerSecond, oneLine ? 0 : x, y, held));
  }
  return trace;
}

struct Flicker {
  double perSecond = 0;
  State from = State::idle;  ///< With `to`, the latest such change.
  State to = State::idle;
};

Flicker flickerOf(const Stats& stats, const StepTrace& trace) {
  std::map<State, double> leftAt;
  Flicker flicker;
  playWhile(stats, trace, [&](const Frame& frame) {
    if (frame.state == frame.previousState) return true;
    if (leftAt.contains(frame.state) && frame.input.endTime - leftAt[frame.state] <= kBlink) {
      flicker = {flicker.perSecond + kSamplesPerSecond / kSamples, frame.previousState, frame.state};
    }
    leftAt[frame.previousState] = frame.input.endTime;
    return true;
  });
  return flicker;
}

}  // namespace

Reading probeStickSkew(const Stats& stats, const ProbeSettings& settings) {
  Reading reading;
  const auto [skew, worst] = worstOnStick(stats, [&](double x, double y) { return skewAt(stats, x, y); });
  reading.size = skew;
  reading.trace = traceAtRest(settings, {});
  addMirroredPushes(reading.trace.steps, worst.x, worst.z);
  addMirroredPushes(reading.trace.steps, kKeyDiagonal, kKeyDiagonal);
  if (settings.sizeOnly) return reading;
  const double errorAtFullTilt = worstErrorAtFullTilt(stats);
  const double worstError = std::max(errorAtFullTilt, worstErrorOf(stats, 0).size);
  const bool raw = canReadRawStick(stats);
  reading.figures = {{"stick_x", worst.x},
                     {"stick_y", worst.z},
                     {"keyboard_skew", skewAt(stats, kKeyDiagonal, kKeyDiagonal), "deg"},
                     {"worst_angle_error", worstError, "deg"},
                     {"worst_angle_error_at_full_tilt", errorAtFullTilt, "deg"},
                     {"raw_dead_zone", raw ? leastTiltThatMoves(stats, 0) : kNever},
                     {"raw_dead_zone_on_diagonal", raw ? leastTiltThatMoves(stats, 45) : kNever}};
  std::string errors =
      "The direction is up to {worst_angle_error} off the stick's, and {worst_angle_error_at_full_tilt} at full tilt.";
  if (!isNever(reading.figure("raw_dead_zone")))
    errors +=
        " A raw stick starts to move the character at {raw_dead_zone}, or {raw_dead_zone_on_diagonal} on a diagonal.";
  reading.words = {.ofFault =
                       "W+A is {keyboard_skew} off the mirror image of W+D; the worst place is the stick at "
                       "[{stick_x}, {stick_y}]. " +
                       errors,
                   .inTrace = "The worst push and its mirror image, then W+D and W+A. Compare dir_x and dir_z.",
                   .ofPass = errors};
  return reading;
}

Reading probeDeadZone(const Stats& stats, const ProbeSettings& settings) {
  // Nobody aims with less tilt than this.
  constexpr double kLeastAimed = 0.1;
  const StickPlace snap = worstErrorOf(stats, kLeastAimed);
  const double dead = leastTiltThatMoves(stats, 0);
  // A tilt is the sine of the stick's lean, so travel that is ignored is an angle too. `stuck` has one that is all
  // dead.
  const double lean = isNever(dead) ? 0 : angleOfStick(dead, std::sqrt(1 - dead * dead));
  Reading reading;
  reading.size = std::max(snap.size, lean);
  reading.cases = {snap.size >= lean ? "snap" : "dead travel"};
  if (snap.size >= lean) {
    reading.trace = traceAtRest(settings, {Step::hold(1.5, snap.at.x, snap.at.z)});
    reading.words.inTrace = "The stick is held where it is read worst. Compare move_x and move_y with vel_x and vel_z.";
  } else {
    reading.trace = traceAtRest(settings, {Step::hold(1, 0, std::ceil(dead * 100 - 1.5) / 100), Step::hold(1, 0, 1)});
    reading.trace.rawStick = canReadRawStick(stats);
    reading.words.inTrace = "The stick is held just inside its dead travel, and then at full tilt. Look at speed.";
  }
  reading.figures = {{"worst_angle_error", snap.size, "deg"},
                     {"stick_x", snap.at.x},
                     {"stick_y", snap.at.z},
                     {"raw_dead_zone", dead},
                     {"ignored_lean", lean, "deg"}};
  const std::string error = "The direction is up to {worst_angle_error} off the stick's";
  const char* travel =
      dead >= 0.01 ? ", and nothing moves below a tilt of {raw_dead_zone}, a lean of {ignored_lean}." : ".";
  reading.words.ofFault = error + (snap.size >= lean ? ", at [{stick_x}, {stick_y}]" : "") + travel;
  reading.words.ofPass = error + travel;
  reading.words.inCode = "apply one round dead zone, and only once";
  return reading;
}

Reading probeSpinFlip(const Stats& stats, const ProbeSettings& settings) {
  constexpr double kTurnsPerSecond = 2;
  constexpr double kSeconds = 2;
  // Degrees a second, below which a turn is rounding.
  constexpr double kSlowestTurn = 10;
  Reading reading;
  for (const double way : {1, -1}) {
    Step circle = Step::holdAngle(kSeconds, 0);
    circle.stickAngle->to = way * 360 * kTurnsPerSecond * kSeconds;
    StepTrace trace = traceAtRest(settings, {Step::hold(1, 0, 1), circle});
    double frames = 0;
    double against = 0;
    double worst = 0;
    float facing = 0;
    playWhile(stats, trace, [&](const Frame& frame) {
      const double back = -way * reducedFacing(frame.facing - facing);
      facing = frame.facing;
      if (frame.input.endTime <= 1 + kSampleSlack) return true;
      ++frames;
      against += back > kSlowestTurn / settings.fps ? 1 : 0;
      worst = std::max(worst, back);
      return true;
    });
    if (against <= reading.size && !reading.cases.empty()) continue;
    reading.size = against;
    reading.trace = std::move(trace);
    reading.cases = {way > 0 ? "clockwise" : "anticlockwise"};
    reading.figures = {{"frames", frames}, {"turns_a_second", kTurnsPerSecond}, {"worst_turn", worst, "deg"}};
  }
  reading.words = {"With the stick circling {0} at {turns_a_second} turns a second, the body turns the other way on " +
                       figureText(reading.size) + " frames of {frames}, by up to {worst_turn} in one.",
                   "A second of walking forward, and then the stick circles. Look at facing.",
                   "keep turning the way that the stick goes, and not the short way, while it circles"};
  return reading;
}

Reading probeSnapback(const Stats& stats, const ProbeSettings& settings) {
  Reading reading;
  double brakes = 0;
  double turns = 0;
  double worstTurn = 0;
  double leastOvershoot = kNever;
  const int directions = keepsToOneLine(stats) ? 2 : 8;
  for (const Push& push : kPushes) {
    for (int direction = 0; direction < directions; ++direction) {
      const double angle = 360.0 * direction / directions;
      const Harm harm = harmOf(stats, settings, push, angle, settings.overshoot);
      if (!harm.shows()) continue;
      if (reading.cases.empty()) {
        reading.trace = releaseOf(stats, settings, push, angle, settings.overshoot);
        const auto harms = [&](double tilt) { return harmOf(stats, settings, push, angle, tilt).shows(); };
        if (!settings.sizeOnly) leastOvershoot = roundedTo(boundaryOf(0, settings.overshoot, harms), 1e4);
      }
      if (reading.cases.empty() || reading.cases.back() != push.name) reading.cases.push_back(push.name);
      ++(harm.braked ? brakes : turns);
      worstTurn = std::max(worstTurn, harm.turned);
    }
  }
  const double releases = static_cast<double>(kPushes.size()) * directions;
  reading.size = 100 * (brakes + turns) / releases;
  reading.figures = {{"overshoot", settings.overshoot},
                     {"least_overshoot", leastOvershoot},
                     {"releases", releases},
                     {"brakes", brakes},
                     {"turns", turns},
                     {"worst_turn", worstTurn, "deg"}};
  if (reading.cases.empty()) return reading;
  std::string summary =
      "Of {releases} releases in which the stick springs {overshoot} past centre, {brakes} end in a brake and {turns} "
      "in a turn";
  if (turns > 0) summary += " of up to {worst_turn}";
  summary += leastOvershoot > 0 ? ". A spring of {least_overshoot} is enough." : ". Any spring is enough.";
  reading.words = {summary, "The stick is let go and springs past centre. Look at state and facing.",
                   "ignore a reversed stick for the first few frames after a release", summary};
  return reading;
}

Reading probeStateFlicker(const Stats& stats, const ProbeSettings& settings) {
  Reading reading;
  Random random(settings.seed);
  const bool oneLine = keepsToOneLine(stats);
  for (const double angle : {0, 45, 180, 270}) {
    if (oneLine && angle != 0 && angle != 180) continue;
    const double edge = leastTiltThatMoves(stats, angle);
    for (const double tilt : {0.0, edge - settings.noise / 2, edge, edge + settings.noise / 2, 1.0}) {
      if (!(tilt >= 0)) continue;
      for (const Buttons held : {Buttons{0}, button::run, button::crouch}) {
        StepTrace trace = noisyHold(stats, settings, angle, tilt, held, oneLine, random);
        if ((held & ~stats.description().buttons) != 0) continue;
        const Flicker flicker = flickerOf(stats, trace);
        if (flicker.perSecond <= reading.size) continue;
        reading.size = flicker.perSecond;
        reading.trace = std::move(trace);
        reading.cases = {nameOf(std::min(flicker.from, flicker.to)), nameOf(std::max(flicker.from, flicker.to))};
        reading.figures = {{"tilt", tilt}, {"stick_angle", angle, "deg"}};
      }
    }
  }
  reading.figures.push_back({"noise", settings.noise});
  reading.words = {
      "With the stick held at a tilt of {tilt} and wandering by {noise}, the state flickers between {0} and {1}.",
      "The stick is held still but for noise. Look at transition.",
      "use a larger dead zone for starting than for stopping"};
  return reading;
}

std::vector<double> screenStateFlicker(std::span<const Stats> presets, const Reading& witness) {
  std::vector<double> sizes;
  for (const Stats& stats : presets) sizes.push_back(flickerOf(stats, witness.trace).perSecond);
  return sizes;
}

}  // namespace locosim::auditing
