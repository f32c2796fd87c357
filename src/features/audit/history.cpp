// Faults in what a character remembers: a manoeuvre that depends on what came long before it, and a jump that is kept
// for ever after a ledge.
#include <algorithm>

#include "features/audit/probes.hpp"
#include "sim/play/player.hpp"

namespace locosim::auditing {
namespace {

/// Seconds of standing, after which a landing, a combo or a cooldown is no excuse.
constexpr double kSettling = 2;
constexpr double kLongFall = 10;  // metres
/// An upward speed, or a gain of it in one frame, that only a jump explains. In m/s.
constexpr float kLeastLift = 1;

/// A trace that is built step by step, some of which last until something happens. A copy goes its own way.
class Routine {
 public:
  Routine(const Stats& stats, double fps) : stats_(&stats), trace_(traceAtRest({.fps = fps}, {})) {}

  Routine& hold(const Hands& hands, int frames) {
    const Step step = Step::hold(frames / trace_.fps, hands.x, hands.y, hands.held);
    if (frames > 0) trace_.steps.push_back(withFloor(step, hands.floor));
    length_ += static_cast<std::size_t>(frames);
    return *this;
  }

  Routine& holdFor(const Hands& hands, double seconds) { return hold(hands, framesIn(seconds)); }

  /// False if it has not happened within `seconds`, for all of which the hands are then held.
  template <class Done>
  bool holdUntil(const Hands& hands, double seconds, Done done) {
    const Frame last = playWhile(*stats_, Routine(*this).holdFor(hands, seconds).trace_,
                                 [&](const Frame& frame) { return frame.number <= length_ || !done(frame); });
    hold(hands, static_cast<int>(last.number - length_));
    return done(last);
  }

  /// The frames after `start`, of which this is a longer copy, with the last frame of that before them.
  [[nodiscard]] std::vector<Frame> framesAfter(const Routine& start) const {
    std::vector<Frame> frames;
    playWhile(*stats_, trace_, [&](const Frame& frame) {
      if (frame.number >= start.length_) frames.push_back(frame);
      return true;
    });
    return frames;
  }

  /// Holds each of the hands in turn for so many seconds. Returns their frames, as framesAfter does.
  std::vector<Frame> perform(std::initializer_list<std::pair<Hands, double>> holds) {
    const Routine start = *this;
    for (const auto& [hands, seconds] : holds) holdFor(hands, seconds);
    return framesAfter(start);
  }

  [[nodiscard]] int framesIn(double seconds) const { return locosim::framesIn(seconds, trace_.fps); }
  [[nodiscard]] const StepTrace& trace() const { return trace_; }

 private:
  const Stats* stats_;
  StepTrace trace_;
  std::size_t length_ = 0;  ///< In frames.
};

// The parts of a past. Each returns false if the character cannot do it.

bool stand(Routine& routine, double seconds) {
  routine.holdFor({}, seconds);
  return true;
}

bool settle(Routine& routine) { return stand(routine, kSettling); }

/// Some jump on the press, and some on the release.
bool takeOff(Routine& routine) {
  const auto rises = [](const Frame& frame) { return !frame.grounded && frame.velY > 0; };
  return routine.holdUntil({0, 0, button::jump}, 0.5, rises) || routine.holdUntil({}, 0.5, rises);
}

bool fallFar(Routine& routine) {
  std::optional<float> from;
  return routine.holdUntil(overAir(0, 0), kPatience / 3, [&](const Frame& frame) {
    from = from.value_or(frame.posY);
    return frame.posY <= *from - kLongFall;
  });
}

/// And settles, after any bounces.
bool land(Routine& routine) {
  int framesDown = 0;
  return routine.holdUntil({}, kPatience, [&](const Frame& frame) {
    framesDown = frame.grounded ? framesDown + 1 : 0;
    return framesDown >= routine.framesIn(kSettling);
  });
}

/// Presses jump over nothing, and lets go. Returns the frames either side of any lift that it gives.
std::optional<std::pair<Frame, Frame>> pressInAir(Routine& routine) {
  const std::vector<Frame> frames = routine.perform({{overAir(0, 0, button::jump), 0.25}, {overAir(0, 0), 0.25}});
  const auto before = std::ranges::adjacent_find(
      frames, [](const Frame& one, const Frame& next) { return next.velY > one.velY + kLeastLift; });
  return before != frames.end() ? std::optional(std::pair(before[0], before[1])) : std::nullopt;
}

/// So that a later press can only be buffered.
bool spendAirJumps(Routine& routine) {
  constexpr int kMostJumps = 6;
  for (int jumps = 0; jumps < kMostJumps; ++jumps) {
    Routine pressing = routine;
    if (!pressInAir(pressing)) return true;
    routine = pressing;
  }
  return false;
}

struct Past {
  std::string_view name;
  bool (*live)(Routine&);
};

/// The others are compared with the first, in this list and the next.
constexpr auto kPastsOnGround = std::to_array<Past>({
    {"at first", settle},
    {"after 30 s of standing", [](Routine& it) { return stand(it, kPatience); }},
    {"after a jump", [](Routine& it) { return settle(it) && takeOff(it) && land(it); }},
    {"after a long fall", [](Routine& it) { return settle(it) && fallFar(it) && land(it); }},
});

bool fallWithoutJumps(Routine& routine) { return fallFar(routine) && spendAirJumps(routine); }

constexpr auto kPastsInAir = std::to_array<Past>({
    {"after a jump", [](Routine& it) { return settle(it) && takeOff(it) && fallWithoutJumps(it); }},
    {"after a ledge", [](Routine& it) { return settle(it) && fallWithoutJumps(it); }},
});

// The manoeuvres. Each adds itself to a routine, and returns its result.

double speedOffLedge(Routine& routine) {
  const std::vector<Frame> frames = routine.perform({{overAir(0, 0), 0.25}});
  const auto falling = std::ranges::find_if(frames, [](const Frame& frame) { return !frame.grounded; });
  return falling != frames.end() ? std::max(-falling->velY, 0.0F) : 0;
}

double heightOfJump(Routine& routine) {
  const std::vector<Frame> frames = routine.perform({{Hands{0, 0, button::jump}, 0.5}, {Hands{}, 1}});
  return std::ranges::max(frames, {}, &Frame::posY).posY - frames.front().posY;
}

template <Buttons Held>
double wayInASecond(Routine& routine) {
  const std::vector<Frame> frames = routine.perform({{Hands{0, 1}, 0.25}, {Hands{0, 1, Held}, 0.75}});
  return std::fabs(frames.back().posZ - frames.front().posZ);
}

/// The most frames of `waiting`, up to half a second, after which `then` makes the character rise. That attempt is
/// added.
double longestWait(Routine& routine, const Hands& waiting, const Hands& then) {
  const int frames = bisect(0, routine.framesIn(0.5) + 1, 1, [&](int wait) {
    return std::ranges::any_of(Routine(routine).hold(waiting, wait).holdFor(then, 0.25).framesAfter(routine),
                               [](const Frame& frame) { return frame.velY > kLeastLift; });
  });
  routine.hold(waiting, frames).holdFor(then, 0.25);
  return secondsOfFrames(frames, routine.trace().fps);
}

double coyoteTimeOf(Routine& routine) { return longestWait(routine, overAir(0, 0), overAir(0, 0, button::jump)); }
double jumpBufferOf(Routine& routine) {
  return longestWait(routine, overAir(0, 0, button::jump), {0, 0, button::jump});
}

struct Exercise {
  std::string_view name;
  std::string_view unit;
  double slack;   ///< A difference that the timing of frames can make.
  Buttons needs;  ///< None, or one.
  double (*result)(Routine&);
  std::span<const Past> pasts = kPastsOnGround;
};

constexpr auto kExercises = std::to_array<Exercise>({
    {"downward speed on leaving a ledge", "m/s", 2, 0, speedOffLedge},
    {"way walked in a second", "m", 0.05, 0, wayInASecond<0>},
    {"way run in a second", "m", 0.05, button::run, wayInASecond<button::run>},
    {"way covered with a dash", "m", 0.05, button::dash, wayInASecond<button::dash>},
    {"height of a jump", "m", 0.05, button::jump, heightOfJump},
    {"coyote time", "s", 0.035, button::jump, coyoteTimeOf},
    {"jump buffer", "s", 0.035, button::jump, jumpBufferOf, kPastsInAir},
});

/// The results of an exercise after one past. A game with a tick of its own gives several, by the frame on which the
/// exercise begins.
class Results {
 public:
  Results(const Exercise& exercise, Routine past) : exercise_(exercise), past_(std::move(past)) { tryAfter(0); }

  /// Until it has been begun on `frames` + 1 frames in a row.
  void tryAfter(int frames) {
    for (; std::ssize(values_) <= frames; past_.hold({0, 0, 0, *past_.trace().steps.back().floor}, 1)) {
      Routine routine = past_;
      values_.push_back(exercise_.result(routine));
      const std::vector<Step>& all = routine.trace().steps;
      if (values_.size() == 1) steps_.assign(all.begin() + std::ssize(past_.trace().steps), all.end());
    }
  }

  /// In percent, between the nearest of the two sets; 100 if one is 0.
  [[nodiscard]] double spreadFrom(const Results& other) const {
    const double low = std::min(std::ranges::max(values_), std::ranges::max(other.values_));
    const double high = std::max(std::ranges::min(values_), std::ranges::min(other.values_));
    return high - low <= exercise_.slack ? 0 : low > 0 ? 100 * (high / low - 1) : 100;
  }

  [[nodiscard]] double first() const { return values_.front(); }
  /// Of the exercise alone.
  [[nodiscard]] const std::vector<Step>& steps() const { return steps_; }

 private:
  const Exercise& exercise_;
  Routine past_;
  std::vector<double> values_;
  std::vector<Step> steps_;
};

/// The same exercise after one past and then after the other. Of a window, it is the one that is the longer.
StepTrace traceOfBoth(const Routine& first, const Routine& second, const std::vector<Step>& exercise) {
  const Step rest = withFloor(Step::hold(kSettling, 0, 0), true);
  StepTrace trace = first.trace();
  for (const std::vector<Step>& steps : {exercise, {rest}, second.trace().steps, exercise})
    trace.steps.insert(trace.steps.end(), steps.begin(), steps.end());
  return trace;
}

std::string_view cureFor(const Exercise& exercise) {
  if (exercise.result == speedOffLedge) return "set the vertical speed to 0 on every frame on the ground";
  if (exercise.result == jumpBufferOf) return "remember a press in the air however the character left the ground";
  return "set what this move depends on in every frame on the ground, not only on a jump or a landing";
}

/// The worst of its pasts.
Reading historyOf(const Exercise& exercise, const Stats& stats, double fps) {
  constexpr double kLongestTick = 0.025;
  Reading reading;
  Routine usualPast(stats, fps);
  if (!exercise.pasts.front().live(usualPast)) return reading;
  Results usual(exercise, usualPast);
  for (const Past& other : exercise.pasts.subspan(1)) {
    Routine past(stats, fps);
    if (!other.live(past)) continue;
    Results results(exercise, past);
    if (results.spreadFrom(usual) <= reading.size) continue;
    usual.tryAfter(past.framesIn(kLongestTick));
    results.tryAfter(past.framesIn(kLongestTick));
    if (results.spreadFrom(usual) <= reading.size) continue;
    reading.size = results.spreadFrom(usual);
    reading.trace = traceOfBoth(usualPast, past, (usual.first() > results.first() ? usual : results).steps());
    reading.cases = {exercise.name, exercise.pasts.front().name, other.name};
    reading.figures = {{"first", usual.first(), exercise.unit}, {"second", results.first(), exercise.unit}};
  }
  reading.words = {"The {0} is {first} {1}, and {second} {2}.",
                   "The {0} is tried {1}, and again {2}. Look at vel_y, speed and grounded.", cureFor(exercise)};
  return reading;
}

constexpr double kLateJump = 5;  // seconds

}  // namespace

Reading probeHistory(const Stats& stats, const ProbeSettings& settings) {
  Reading worst;
  for (const Exercise& exercise : kExercises) {
    if (exercise.needs != 0 && !respondsTo(stats, exercise.needs)) continue;
    if (Reading reading = historyOf(exercise, stats, settings.fps); reading.size > worst.size)
      worst = std::move(reading);
  }
  return worst;
}

bool jumpsInTheAir(const Stats& stats) {
  Routine jumped(stats, stats.usualFps());
  if (!settle(jumped) || !takeOff(jumped)) return false;
  return std::ranges::any_of(std::array{0.3, 0.6, kLateJump}, [&](double seconds) {
    return pressInAir(Routine(jumped).holdFor(overAir(0, 0), seconds)).has_value();
  });
}

Reading probeLateJump(const Stats& stats, const ProbeSettings& settings) {
  Routine routine(stats, settings.fps);
  const auto lift = pressInAir(routine.holdFor({}, kSettling).holdFor(overAir(0, 0), kLateJump));
  Reading reading;
  if (!lift || lift->first.velY >= 0) return reading;
  reading.size = 1;
  reading.trace = routine.trace();
  reading.figures = {{"fall_time", kLateJump, "s"},
                     {"vel_y_before", lift->first.velY, "m/s"},
                     {"vel_y_after", lift->second.velY, "m/s"}};
  reading.words = {
      "The character has no jump in the air, but after {fall_time} of falling from a ledge, jump takes its upward "
      "speed from {vel_y_before} to {vel_y_after}.",
      "Jump is pressed {fall_time} after the floor goes. Look at vel_y.", "use up the jump when coyote time ends"};
  return reading;
}

}  // namespace locosim::auditing
