#include "sim/play/abilities.hpp"

#include <map>
#include <mutex>

#include "base/bisection.hpp"
#include "base/format.hpp"
#include "base/maths.hpp"
#include "base/words.hpp"
#include "sim/play/jump_watch.hpp"
#include "sim/play/pace.hpp"
#include "sim/play/player.hpp"
#include "sim/play/run.hpp"
#include "sim/play/side_on.hpp"

namespace locosim {
namespace {

/// A button is tried by holding it after a lead-in and then letting go, beside a character that does not.
struct ButtonProbe {
  double leadInSeconds;
  Buttons leadInHeld;
  double seconds;
  bool floor = true;
};

/// Most buttons act at once, so a glance comes first. Then on the ground, in a jump, off a ledge, and after any
/// cooldown with which the character starts.
constexpr std::array<ButtonProbe, 5> kButtonProbes{
    {{0.25, 0, 0.05}, {0.25, 0, 3}, {0.2, button::jump, 1.5}, {0.25, 0, 0.5, false}, {3, 0, 0.05}}};

/// Seconds in which letting go must show.
constexpr double kAfterRelease = 0.3;

/// What a button must change to count.
using Stride = std::tuple<float, float, float, float, float, State>;

Stride strideOf(const Frame& frame) {
  return {frame.velX, frame.velY, frame.velZ, frame.posY, frame.posZ, frame.state};
}

struct RunUp {
  float seconds;
  std::unique_ptr<const Character> character;
};

/// Whether holding this for a while moves the character in the way that `moved` looks for.
template <class Moved>
bool movesWith(const Stats& stats, const Hands& hands, double seconds, Moved moved) {
  const std::unique_ptr<Character> character = beginCharacter(stats, stats.usualFps());
  const Frame before = character->frame();
  for (int left = framesIn(seconds, character->fps()); left > 0; --left) {
    if (moved(before, character->step(hands))) return true;
  }
  return false;
}

Axes findAxes(const Stats& stats) {
  const auto alongZ = [](const Frame& before, const Frame& now) { return now.posZ != before.posZ; };
  const auto alongX = [](const Frame& before, const Frame& now) { return now.posX != before.posX; };
  // Most set off at once. The longer look is for one that first has to wake up.
  for (const double seconds : {0.5, 5.0}) {
    if (movesWith(stats, {0, 1}, seconds, alongZ)) return Axes::plane;
    if (movesWith(stats, {1, 0}, seconds, alongX)) return Axes::sideOn;
  }
  const auto atAll = [&](const Frame& before, const Frame& now) {
    return alongX(before, now) || alongZ(before, now) || now.posY > before.posY;
  };
  // With no button, and then each alone.
  for (Buttons held = 0; held <= button::stomp; held = std::max(2 * held, button::run)) {
    if ((held & ~stats.description().buttons) != 0) continue;
    if (movesWith(stats, {0, 1, held}, 1, alongZ)) return Axes::plane;
    if (movesWith(stats, {1, 0, held}, 1, alongX)) return Axes::sideOn;
    for (const Hands& hands : {Hands{0, 1, held}, Hands{1, 0, held}, Hands{0, -1, held}, Hands{-1, 0, held}}) {
      if (movesWith(stats, hands, 1, atAll)) return Axes::plane;
    }
  }
  return Axes::none;
}

/// The frames before that of the take-off, if there is one within `seconds`.
std::optional<int> framesToTakeOff(Player& player, const Hands& hands, double seconds) {
  JumpWatch flight(player.now());
  for (int frames = 0; frames < player.framesIn(seconds); ++frames) {
    player.step(hands);
    if (flight.take(player.now())) return frames;
  }
  return std::nullopt;
}

/// Holds jump. If that does nothing, it lets go after holds that double until they gain no more.
std::optional<JumpTiming> findJumpTiming(const Player& cruising) {
  constexpr double kLongestWindUp = 3;  // seconds, as are the next two
  constexpr double kShortestCharge = 0.125;
  constexpr double kLongestCharge = 8;
  constexpr float kFull = 0.9999F;  // of the best height
  constexpr Hands kHolding{0, 1, button::jump};
  Player holding = cruising;
  if (const std::optional<int> delay = framesToTakeOff(holding, kHolding, kLongestWindUp)) return JumpTiming{0, *delay};

  const auto jumpAfter = [&](int charge) {
    Player player = cruising;
    player.hold(kHolding, charge);
    const std::optional<int> lag = framesToTakeOff(player, {0, 1}, kAfterRelease);
    if (lag) player.until({0, 1}, [&] { return !player.rising(); });
    return std::pair(lag ? player.highest - cruising.now().posY : 0, JumpTiming{charge, charge + lag.value_or(0)});
  };
  float best = 0;
  int enough = 0;
  for (double seconds = kShortestCharge; seconds <= kLongestCharge; seconds *= 2) {
    const float height = jumpAfter(cruising.framesIn(seconds)).first;
    // A charge may come in steps, so even a level stretch is followed for a while.
    if (height * kFull > best) std::tie(best, enough) = std::pair(height, cruising.framesIn(seconds));
    if (best > 0 && seconds >= 2 && enough < cruising.framesIn(seconds)) break;
  }
  if (best == 0) return std::nullopt;
  return jumpAfter(bisect(enough, 0, 1, [&](int charge) { return jumpAfter(charge).first >= best * kFull; })).second;
}

/// What has been found of one preset so far.
class Abilities {
 public:
  explicit Abilities(const Stats& preset) : stats(preset) {}

  Axes axes() {
    const std::lock_guard lock(mutex_);
    if (!axes_) axes_ = findAxes(stats);
    return *axes_;
  }

  bool respondsTo(Buttons button) {
    return kept(responses_, button, [&] {
      return std::ranges::any_of(kButtonProbes, [&](const ButtonProbe& probe) { return changesMotion(button, probe); });
    });
  }

  const Misreport& misreport(double fps) {
    return kept(misreports_, fps, [&] {
      try {
        const Axes found = stats.description().axes ? *stats.description().axes : axes();
        if (found == Axes::none) return Misreport{};
        return findMisreport(*beginCharacter(stats, fps), found == Axes::sideOn ? Hands{1, 0} : Hands{0, 1},
                             stats.description().buttons & button::dash);
      } catch (const StepFailure&) {
        return Misreport{};  // it is thrown again if these inputs are ever asked for
      }
    });
  }

  const std::optional<JumpTiming>& jumpTiming(double fps) {
    return kept(jumps_, fps, [&] { return findJumpTiming(Player::atTopSpeed(stats, fps)); });
  }

  const Peak& speed(bool running, double fps) {
    // Seconds. A speed that a stat states has no second gear, but down a slope each bound can add to it.
    constexpr double kSteadyIfStated = 0.5;
    running = running && (stats.description().buttons & button::run) != 0;
    return kept(speeds_, {running, fps}, [&] {
      Peak peak = stats.description().topSpeed && stats.slope() == 0 ? Peak(kSteadyIfStated) : Peak();
      playWhile(stats, forwardFromRest(running, fps), [&](const Frame& frame) {
        const bool slidesBack = stats.slope() != 0 && frame.posZ < 0;
        return peak.take(slidesBack ? 0 : frame.speed, frame.input.endTime);
      });
      return peak;
    });
  }

  const RunUp& runUp(bool running, double fps) {
    return kept(runUps_, {running, fps}, [&] {
      const float nearTop = speed(running, fps).highest() * 0.999F;
      const StepTrace trace = forwardFromRest(running, fps);
      Sampler sampler(trace, fps);
      std::unique_ptr<Character> character = beginAhead(stats, fps);
      for (Input input; sampler.next(input) && character->step(input).speed < nearTop;) {
      }
      const auto seconds = static_cast<float>(character->frame().input.endTime);
      character->countFromHere();
      character->countFromNow();
      return RunUp{seconds, std::move(character)};
    });
  }

  const Stats stats;

 private:
  template <class Key, class Value, class Find>
  const Value& kept(std::map<Key, Value>& known, const Key& key, Find find) {
    const std::lock_guard lock(mutex_);
    const auto found = known.find(key);
    return (found != known.end() ? found : known.emplace(key, find()).first)->second;
  }

  static StepTrace forwardFromRest(bool running, double fps) {
    StepTrace trace;
    trace.fps = fps;
    trace.steps = {Step::hold(kLongestRise, 0, 1, running ? button::run : 0)};
    return trace;
  }

  bool changesMotion(Buttons button, const ButtonProbe& probe) {
    if (button == probe.leadInHeld) return false;
    const auto traceWith = [&](Buttons held) {
      StepTrace trace;
      trace.fps = stats.usualFps();
      trace.steps = {Step::hold(probe.leadInSeconds, 0, 1, probe.leadInHeld),
                     Step::hold(probe.seconds, 0, 1, probe.leadInHeld | held),
                     Step::hold(kAfterRelease, 0, 1, probe.leadInHeld)};
      for (Step& step : trace.steps) step.floor = probe.floor;
      return trace;
    };
    const std::vector<Stride>& plain = kept(plainRuns_, &probe, [&] {
      std::vector<Stride> strides;
      playWhile(stats, traceWith(0), [&](const Frame& frame) {
        strides.push_back(strideOf(frame));
        return true;
      });
      return strides;
    });
    const auto isPlain = [&](const Frame& frame) { return strideOf(frame) == plain[frame.number - 1]; };
    return !isPlain(playWhile(stats, traceWith(button), isPlain));
  }

  std::recursive_mutex mutex_;
  std::optional<Axes> axes_;
  std::map<Buttons, bool> responses_;
  std::map<const ButtonProbe*, std::vector<Stride>> plainRuns_;
  std::map<double, Misreport> misreports_;  ///< By rate, as is the next.
  std::map<double, std::optional<JumpTiming>> jumps_;
  std::map<std::pair<bool, double>, Peak> speeds_;  ///< By gait and rate, as is the next.
  std::map<std::pair<bool, double>, RunUp> runUps_;
};

/// A direct-mapped cache, so that memory stays flat over a sweep. What is pushed out is only found again.
std::shared_ptr<Abilities> abilitiesOf(const Stats& stats) {
  struct Slot {
    std::mutex mutex;
    std::shared_ptr<Abilities> abilities;
  };
  static std::array<Slot, 509> slots;
  const auto hashOf = [&](std::size_t first, std::size_t count) {
    return std::hash<std::string_view>()(
        {reinterpret_cast<const char*>(stats.values() + first), count * sizeof(float)});
  };
  Slot& slot =
      slots.at((hashOf(0, stats.ids().size()) ^ hashOf(kMostOwnStats, kMostStats - kMostOwnStats)) % slots.size());
  const std::lock_guard lock(slot.mutex);
  if (!slot.abilities || !slot.abilities->stats.isSameAs(stats)) slot.abilities = std::make_shared<Abilities>(stats);
  return slot.abilities;
}

/// What a character reads, and how it reports its motion, are best seen on a level floor.
std::shared_ptr<Abilities> levelAbilitiesOf(const Stats& stats) {
  return stats.slope() == 0 ? abilitiesOf(stats) : abilitiesOf(stats.onSlope(0));
}

std::optional<float> statedSpeed(const Stats& stats, bool running) {
  const std::optional<StatId> top = running ? stats.description().runTopSpeed : stats.description().topSpeed;
  // Set down on a slope at full speed, a character would leave the ground, so there it takes a run-up.
  if (!top || stats.slope() != 0 || !stats.controller().keepsStatedSpeeds(stats)) return std::nullopt;
  return stats[*top] * stats.surfaceOver({}).topSpeed;
}

}  // namespace

bool Peak::take(float value, double seconds) {
  highest_ = std::max(highest_, value);
  if (value > lastGain_ * 1.0001F) std::tie(lastGain_, lastGainAt_) = std::pair(value, seconds);
  isSteady_ = seconds >= lastGainAt_ + steadySeconds_ - kSampleSlack;
  return !isSteady_ && seconds < kLongestRise - kSampleSlack;
}

Axes axesOf(const Stats& stats) {
  const std::optional<Axes> known = stats.description().axes;
  return known ? *known : levelAbilitiesOf(stats)->axes();
}

void requireMotion(const Stats& stats) {
  if (axesOf(stats) != Axes::none) return;
  fail(
      "no input moves {}, so it has no feel to judge; see that `step` reads `input`, sets `body.velocity` and calls "
      "move(body), and that no speed is 0",
      printable(stats.description().name));
}

bool misreportsItsMotion(const Stats& stats, double fps) {
  // A controller that states its speeds moves by them.
  if (stats.description().topSpeed) return false;
  const Misreport misreport = levelAbilitiesOf(stats)->misreport(fps);
  return misreport.alongGround || misreport.vertical;
}

std::unique_ptr<Character> beginMeasured(const Stats& stats, double fps, const Start& start) {
  if (!misreportsItsMotion(stats, fps)) return beginCharacter(stats, fps, start);
  const Misreport misreport = levelAbilitiesOf(stats)->misreport(fps);
  return goingByItsMotion(beginCharacter(stats, fps, start), misreport);
}

std::unique_ptr<Character> beginAhead(const Stats& stats, double fps, const Start& start) {
  const bool sideOn = isSideOn(stats);
  Start judged = sideOn ? Start{.velocity = {}, .slope = start.slope, .course = start.course} : start;
  judged.judged = true;
  std::unique_ptr<Character> character = beginMeasured(stats, fps, judged);
  return sideOn ? turnedToGoForward(std::move(character)) : std::move(character);
}

StepTrace inOwnAxes(const Stats& stats, StepTrace trace) {
  if (isSideOn(stats)) trace.steps = turnedToGoRight(std::move(trace.steps));
  return trace;
}

bool respondsTo(const Stats& stats, Buttons button) {
  if (const std::optional<Buttons> read = stats.controller().buttonsRead(stats)) return (*read & button) != 0;
  return (stats.description().buttons & button) != 0 && levelAbilitiesOf(stats)->respondsTo(button);
}

std::optional<JumpTiming> jumpTimingOf(const Stats& stats, double fps) {
  return respondsTo(stats, button::jump) ? abilitiesOf(stats)->jumpTiming(fps) : std::nullopt;
}

float speedReached(const Stats& stats, bool running, double fps) {
  return abilitiesOf(stats)->speed(running, fps).highest();
}

bool hasTopSpeed(const Stats& stats, bool running, double fps) {
  return abilitiesOf(stats)->speed(running, fps).isSteady();
}

float topSpeedOf(const Stats& stats, bool running, double fps) {
  const std::optional<float> stated = statedSpeed(stats, running);
  return stated ? *stated : speedReached(stats, running, fps);
}

float runUpSeconds(const Stats& stats, bool running, double fps) {
  return statedSpeed(stats, running) ? 0 : abilitiesOf(stats)->runUp(running, fps).seconds;
}

std::unique_ptr<Character> beginAtTopSpeed(const Stats& stats, bool running, double fps) {
  if (const std::optional<float> stated = statedSpeed(stats, running))
    return beginCharacter(stats, fps, {.velocity = {0, *stated}, .cruising = true});
  return abilitiesOf(stats)->runUp(running, fps).character->fork();
}

bool walksFasterThanItRuns(const Stats& stats, double fps) try {
  return topSpeedOf(stats, false, fps) > topSpeedOf(stats, true, fps) && respondsTo(stats, button::run);
} catch (const StepFailure&) {
  return false;
}

Vec<float> headingFromRest(const Stats& stats, double x, double y, bool rawStick) {
  constexpr int kMostFrames = 12;
  Input input{.dt = static_cast<float>(1 / stats.usualFps()),
              .moveX = static_cast<float>(x),
              .moveY = static_cast<float>(y),
              .surface = {},
              .rawStick = rawStick};
  if (stats.description().followsIntent) return stats.controller().readStick(stats, input, {}).direction;
  const std::unique_ptr<Character> character = beginAhead(stats, stats.usualFps());
  for (int frame = 0; frame < kMostFrames && character->step(input).speed == 0; ++frame) input.clock += input.dt;
  const Frame& moving = character->frame();
  return moving.speed > 0 ? Vec<float>{moving.velX, moving.velZ} / moving.speed : Vec<float>{};
}

std::optional<double> headingErrorAt(const Stats& stats, double x, double y, bool rawStick) {
  const Vec<float> heading = headingFromRest(stats, x, y, rawStick);
  if (length(heading) == 0) return std::nullopt;
  const double pointed = headingOf(static_cast<float>(x), static_cast<float>(y));
  return reducedFacing(headingOf(heading.x, heading.z) - pointed);
}

}  // namespace locosim
