// Feel metrics that change with the length of frames.
#include <algorithm>

#include "base/format.hpp"
#include "base/numbers.hpp"
#include "base/random.hpp"
#include "features/audit/probes.hpp"
#include "sim/measure/evaluator.hpp"

namespace locosim::auditing {
namespace {

/// Frame lengths are whole ticks.
constexpr double kTicksPerSecond = 1200;

/// The ticks in each frame, counted from 0.
using Pacing = std::function<unsigned(std::uint64_t frame)>;

class PacedStream final : public InputStream {
 public:
  PacedStream(std::unique_ptr<InputStream> ticks, const Pacing& pacing) : ticks_(std::move(ticks)), pacing_(pacing) {}

  /// A frame reads the tick at which it begins, with the presses and releases of those since the last frame began.
  bool next(Input& input) override {
    Buttons pressed = 0;
    Buttons released = 0;
    for (unsigned tick = 0; tick < ticksToNext_; ++tick) {
      if (!ticks_->next(tick_)) return false;
      pressed |= tick_.pressed;
      released |= tick_.released;
    }
    ticksToNext_ = pacing_(frame_++);
    input = tick_;
    input.pressed = pressed;
    input.released = released;
    input.dt = static_cast<float>(ticksToNext_ / kTicksPerSecond);
    input.endTime += (ticksToNext_ - 1) / kTicksPerSecond;
    return true;
  }

 private:
  std::unique_ptr<InputStream> ticks_;
  const Pacing& pacing_;
  Input tick_;
  unsigned ticksToNext_ = 1;
  std::uint64_t frame_ = 0;
};

/// A trace played with frames of differing lengths, whatever rate is asked for.
class PacedSource final : public InputSource {
 public:
  PacedSource(const StepTrace& trace, Pacing pacing) : ticks_(trace), pacing_(std::move(pacing)) {}

  [[nodiscard]] TraceFacts facts() const override { return ticks_.facts(); }
  [[nodiscard]] std::unique_ptr<InputStream> play(std::optional<double> /*fps*/) const override {
    return std::make_unique<PacedStream>(ticks_.play(kTicksPerSecond), pacing_);
  }

 private:
  StepSource ticks_;
  Pacing pacing_;
};

constexpr std::array<double, 5> kRates{30, 60, 120, 144, 240};
constexpr std::size_t kUsualRate = 1;

constexpr std::string_view kMissingDt = "multiply by dt whatever is added on every frame";

// In ticks.
constexpr unsigned kUsualFrame = 20;
constexpr unsigned kHitch = 120;

/// Those with a manoeuvre that applies. What happens when run is let go has a probe of its own.
Metrics watchedMetrics(const Stats& stats) {
  Metrics metrics = feelMetrics();
  const bool runs = respondsTo(stats, button::run);
  const bool turns = !keepsToOneLine(stats);
  std::erase_if(metrics, [&](const Metric* of) {
    const std::optional<Manoeuvre>& how = of->manoeuvre;
    if (how && how->move == Move::turn && !turns) return true;
    return !how || how->move == Move::release || (how->running && !runs) || !applies(*how, stats);
  });
  return metrics;
}

/// In percent; 100 where a ratio means nothing. A time may differ by one frame, and a length by a centimetre, for free.
double spreadPercent(const Metric& metric, std::span<const double> values) {
  const double slack = metric.kind == MetricKind::time ? 1.001 / kRates.front() : 0.01;
  const auto [low, high] = std::minmax_element(values.begin(), values.end());
  if (std::ranges::none_of(values, isNever) && *high - *low <= slack) return 0;
  const double spread = spreadOf(values);
  return isNever(spread) ? 100 : 100 * spread;
}

double changePercent(double before, double after) {
  if (!movedNoticeably(before, after)) return 0;
  return before == 0 ? kNever : 100 * (after / before - 1);
}

/// For each preset and then each metric, its value at each rate.
std::vector<std::vector<double>> measureAt(const Metrics& metrics, std::span<const double> rates,
                                           std::span<const Stats> presets) {
  std::vector<std::vector<double>> series(presets.size() * metrics.size());
  for (const double fps : rates) {
    const Survey survey{.metrics = metrics, .fps = fps, .keptSeconds = kKeptForFewUses};
    std::vector<double> values(series.size(), kNever);
    try {
      values = Evaluator(survey, presets.front()).evaluate(presets);
    } catch (const Divergence&) {
      // To diverge at one rate is this fault, and no reason to stop.
      if (presets.size() > 1) throw;
    }
    for (std::size_t i = 0; i < values.size(); ++i) series[i].push_back(values[i]);
  }
  return series;
}

Outcome<float> outcomeOf(const Stats& stats, Manoeuvre manoeuvre, const InputSource& inputs) {
  const InputCache cache(inputs, std::nullopt, stats, 1);
  Outcome<float> outcome;
  const ManoeuvreJob job{manoeuvre, &cache, &outcome};
  try {
    playBatch(
        {&stats, 1, nullptr, {}, nullptr, &job, 1, inputs.facts().fps.value_or(kDefaultFps), InstructionSet::scalar});
  } catch (const Divergence&) {
    return {};
  }
  return outcome;
}

/// A time is known only to within the frame that ends it, and a long frame is not a slow move. So it is `usual` if
/// their last frames overlap, and a later one counts no more of its last frame than the usual rate would.
double comparableTime(double time, double lastFrame, double usual) {
  constexpr double kFrame = kUsualFrame / kTicksPerSecond;
  constexpr double kRounding = 1e-5;
  if (time < usual - kFrame + kRounding) return time;
  return time - lastFrame < usual - kRounding ? usual : std::min(time, time - lastFrame + kFrame);
}

double measurePaced(const Stats& stats, const Metric& metric, double usual, const Pacing& pacing) {
  const Manoeuvre manoeuvre = *metric.manoeuvre;
  const Outcome<float> outcome = outcomeOf(stats, manoeuvre, PacedSource(stepTraceOf(manoeuvre), pacing));
  const auto frames = static_cast<std::uint64_t>(outcome.frames);
  if (frames == 0) return metric.ofFeel({stats, kDefaultFps, outcome});
  double ticks = 0;
  for (std::uint64_t frame = 0; frame < frames; ++frame) ticks += pacing(frame);
  const double value = metric.ofFeel({stats, outcome.frames / (ticks / kTicksPerSecond), outcome});
  return metric.kind == MetricKind::time ? comparableTime(value, pacing(frames - 1) / kTicksPerSecond, usual) : value;
}

/// The largest change that any of the pacings makes. `ticks` is given the number of the pacing and of the frame.
template <class Ticks>
double worstChange(const Stats& stats, const Metric& metric, double usual, std::uint64_t pacings, Ticks ticks) {
  double worst = 0;
  for (std::uint64_t pacing = 0; pacing < pacings && !isNever(worst); ++pacing) {
    const double value = measurePaced(stats, metric, usual, [&](std::uint64_t frame) { return ticks(pacing, frame); });
    if (const double change = changePercent(usual, value); !(std::fabs(change) <= std::fabs(worst))) worst = change;
  }
  return worst;
}

RateEffect effectOn(const Stats& stats, const Metric& metric, std::span<const double> values, std::uint64_t seed) {
  const auto uneven = [seed](std::uint64_t pacing, std::uint64_t frame) {  // from 8 to 25 ms
    return kUsualFrame / 2 + static_cast<unsigned>(Random(seed + (pacing << 32U) + frame).below(kUsualFrame + 1));
  };
  const auto hitch = [](std::uint64_t pacing, std::uint64_t frame) {  // on the first, second, fifth or tenth frame
    return frame == pacing * pacing ? kHitch : kUsualFrame;
  };
  const double usual = values[kUsualRate];
  return {&metric, spreadPercent(metric, values), worstChange(stats, metric, usual, 2, uneven),
          worstChange(stats, metric, usual, 4, hitch)};
}

/// The manoeuvre, cut short once it has ended at every rate.
StepTrace traceOf(const Stats& stats, Manoeuvre manoeuvre) {
  StepTrace trace = stepTraceOf(manoeuvre);
  double needed = 0;
  for (const double fps : kRates) {
    trace.fps = fps;
    const float frames = outcomeOf(stats, manoeuvre, StepSource(trace)).frames;
    needed = std::max(needed, frames > 0 ? frames / fps : kPatience);
  }
  trace.steps.back().seconds = std::ceil(needed * 2) / 2;
  if (!startsAtRest(manoeuvre.move)) trace = traceAtSpeed(stats, manoeuvre.running ? button::run : 0, {}, trace.steps);
  trace.fps = kRates.front();
  return trace;
}

// A value that is eased by a weight of rate times dt shoots past its goal once a frame is long enough.

struct Easing {
  std::string_view name;
  Step step;
  bool atSpeed;
  double (*progress)(const Frame&, double topSpeed);  ///< From 0 at the start to 1 at the goal.
};

std::vector<Easing> easingsOf(const Stats& stats) {
  constexpr double kSeconds = 3;
  std::vector<Easing> easings{
      {"stop", Step::hold(kSeconds, 0, 0), true, [](const Frame& at, double top) { return 1 - at.velZ / top; }},
      {"start", Step::hold(kSeconds, 0, 1), false, [](const Frame& at, double top) { return at.velZ / top; }},
      {"turn", Step::hold(kSeconds, 1, 0), false, [](const Frame& at, double) { return at.facing / 90.0; }}};
  if (keepsToOneLine(stats)) easings.pop_back();
  return easings;
}

/// From here on it overshoots by more on each frame.
constexpr double kDivergingWeight = 2;

/// The furthest that it gets in its first frames, of which the first has a length of its own.
double furthestIn(const Stats& stats, const Easing& easing, unsigned firstTicks, unsigned ticks, std::uint64_t frames) {
  const PacedSource inputs(traceAtRest({}, {easing.step}),
                           [&](std::uint64_t frame) { return frame == 0 ? firstTicks : ticks; });
  const std::unique_ptr<InputStream> stream = inputs.play(std::nullopt);
  const float top = topSpeedOf(stats, false, kRates.back());
  double furthest = 1;
  try {
    const std::unique_ptr<Character> character =
        easing.atSpeed ? beginAtTopSpeed(stats, false, kRates.back()) : beginAhead(stats, kRates.back());
    for (Input input; character->frame().number < frames && stream->next(input);)
      furthest = std::max(furthest, easing.progress(character->step(input), top));
  } catch (const Divergence&) {
    return std::max(furthest, kDivergingWeight);
  }
  return furthest;
}

/// In percent of the way, beyond what the highest rate gives too, as a spring is meant to.
struct Overshoot {
  double slow = 0;
  double hitch = 0;
  std::optional<Easing> easing;  ///< The worst at the lowest rate, or else in a hitch.
};

Overshoot overshootOf(const Stats& stats) {
  constexpr auto kSlowFrame = static_cast<unsigned>(kTicksPerSecond / kRates.front());
  constexpr auto kFastFrame = static_cast<unsigned>(kTicksPerSecond / kRates.back());
  constexpr std::uint64_t kFewFrames = 4;
  constexpr double kLeastSeen = 2;
  Overshoot worst;
  if (topSpeedOf(stats, false, kRates.back()) <= stats.description().restSpeed) return worst;
  for (const Easing& easing : easingsOf(stats)) {
    const double meant = furthestIn(stats, easing, kFastFrame, kFastFrame, kMaxFrames);
    const auto beyond = [&](unsigned first, unsigned rest) {
      const double percent = 100 * (furthestIn(stats, easing, first, rest, kFewFrames) - meant);
      return percent < kLeastSeen ? 0 : std::min(percent, kMaxMagnitude);
    };
    const Overshoot one{beyond(kSlowFrame, kSlowFrame), beyond(kHitch, kUsualFrame), easing};
    if (std::pair(one.slow, one.hitch) > std::pair(worst.slow, worst.hitch)) worst = one;
  }
  return worst;
}

// Two causes that no spread of a metric tells from the rest. Each gives no case if it is not there.

/// Over the last second of the trace; kNever if it has not settled by then.
double settledSpeed(const Stats& stats, const StepTrace& trace) try {
  const std::vector<Frame> frames = framesOf(stats, trace);
  const auto [low, high] =
      std::ranges::minmax(std::span(frames).last(static_cast<std::size_t>(trace.fps)), {}, &Frame::speed);
  return low.speed >= high.speed * kNearlyTop ? high.speed : kNever;
} catch (const Divergence&) {
  return kNever;
}

Reading changeOfTopSpeed(const Stats& stats) {
  constexpr double kLeastTold = 0.05;
  constexpr double kLikeDt = 4;  // of the 8 by which the frames differ
  const std::vector<Step> steps{Step::hold(5, 0, 1)};
  Reading reading;
  reading.trace = traceAtRest({.fps = kRates.front()}, steps);
  const std::array speeds{settledSpeed(stats, reading.trace),
                          settledSpeed(stats, traceAtRest({.fps = kRates.back()}, steps))};
  if (!(spreadOf(speeds) > kLeastTold)) return reading;
  reading.size = 100 * spreadOf(speeds);
  reading.cases = {"top speed"};
  reading.figures = {{"top_speed_at_30_fps", speeds[0], "m/s"}, {"top_speed_at_240_fps", speeds[1], "m/s"}};
  const double ratio = speeds[0] / speeds[1];
  reading.words = {
      "The top speed depends on the rate: {top_speed_at_30_fps} at 30 fps and {top_speed_at_240_fps} at 240.",
      "The stick is held forward. Play it with --fps 30 and with --fps 240; look at speed in the last second.",
      ratio < 1 / kLikeDt ? kMissingDt : "move the character on a fixed time step"};
  if (ratio > kLikeDt) {
    reading.words.ofFault += " The goal is multiplied by dt, or else a drag is not.";
    reading.words.inCode = "leave dt out of the goal speed, and multiply by exp(-rate * dt) for a drag";
  }
  return reading;
}

constexpr std::string_view kLostPresses = "lost presses";

/// A fixed tick that reads the presses of one drawn frame misses those of the frames in which it does not run.
Reading lostPresses(const Stats& stats, const ProbeSettings& settings) try {
  constexpr double kDrift = 0.007;  // seconds, so that the presses fall on every part of a tick
  constexpr double kFewPresses = 10;
  Reading reading;
  if ((stats.description().buttons & button::jump) == 0) return reading;
  const double air = std::max(secondsOfJump(stats, {.fps = kRates.front()}, 0), 1.0);
  const auto jumpsOf = [&](double presses, double fps) {
    Step press;
    press.steps = {Step::hold(std::ceil(air) + kDrift, 0, 0), Step::hold(std::ceil(air), 0, 0, button::jump)};
    press.repeat = static_cast<std::uint64_t>(presses);
    reading.trace = traceAtRest({.fps = fps}, {press});
    double jumps = 0;
    bool awaited = false;
    playWhile(stats, reading.trace, [&](const Frame& frame) {
      awaited = awaited || (frame.input.pressed & button::jump) != 0;
      if (!frame.grounded && frame.velY > 0 && std::exchange(awaited, false)) ++jumps;
      return true;
    });
    return jumps;
  };
  // A jump that has to recover loses presses at every rate.
  const double usual = jumpsOf(kFewPresses, kRates.front());
  for (const double fps : std::span(kRates).last(2)) {
    if (jumpsOf(kFewPresses, fps) >= (usual == kFewPresses ? usual : usual / 2)) continue;
    const double presses = settings.sizeOnly ? kFewPresses : 100;
    const double jumps = jumpsOf(presses, fps);
    reading.size = 100 * (1 - jumps / presses);
    reading.cases = {kLostPresses};
    reading.figures = {{"presses", presses}, {"presses_that_jump", jumps}, {"presses_fps", fps}};
    reading.words = {"Presses are lost: {presses_that_jump} of {presses} jump at {presses_fps} fps.",
                     "Jump is pressed again and again. Look at buttons and vel_y, and play it with --fps 30 too.",
                     "remember each press until a tick has read it"};
    break;
  }
  return reading;
} catch (const Divergence&) {
  return {};
}

// How to read a manoeuvre's metric from the columns of its replay.

std::string columnWords(const Metric& metric) {
  if (metric.kind == MetricKind::time) return "the change in time";
  if (metric.name.ends_with("height")) return "the highest pos_y";
  if (metric.name.ends_with("min_speed")) return "the lowest speed";
  return metric.name == "glide_ratio" ? "the last speed over -vel_y" : "the change in pos_{ahead}";
}

std::string endWords(Move move) {
  switch (move) {
    case Move::start: return "speed is 99% of its top";
    case Move::stop: return "the character is at rest";
    case Move::reverse: return "vel_{ahead} is 99% of its top the other way";
    case Move::turn: return "vel_z is gone";
    case Move::dash: return "state leaves dash";
    case Move::glide: return fmt::format("it has glided for {} s", kGlideSettles);
    default: return "it lands";
  }
}

/// Of the metric that a hitch changes most; or nothing, if none was tried.
std::string hitchWords(const std::vector<RateEffect>& effects) {
  if (effects.empty()) return {};
  const RateEffect* shaken = &effects.front();
  for (const RateEffect& effect : effects) {
    if (isNever(shaken->hitch) || std::fabs(effect.hitch) > std::fabs(shaken->hitch)) shaken = &effect;
  }
  return fmt::format(" One 100 ms hitch changes {}{}.", shaken->metric->name,
                     isNever(shaken->hitch) ? "" : fmt::format(" by {}%", roundedText(shaken->hitch, 3)));
}

/// The metric that spreads the most across the rates.
Reading worstSpreadOf(const Stats& stats, const ProbeSettings& settings) {
  constexpr double kLikeMissingDt = 200;  // percent
  const Metrics metrics = watchedMetrics(stats);
  const std::vector<std::vector<double>> series = measureAt(metrics, kRates, {&stats, 1});
  Reading reading;
  std::size_t worst = 0;
  for (std::size_t i = 0; i < metrics.size(); ++i) {
    if (!settings.sizeOnly) reading.rateEffects.push_back(effectOn(stats, *metrics[i], series[i], settings.seed));
    const double spread = spreadPercent(*metrics[i], series[i]);
    if (spread > reading.size) std::tie(reading.size, worst) = std::pair(spread, i);
  }
  const std::vector<double>& values = series[worst];
  const std::string_view unit = metrics[worst]->unit;
  const auto [low, high] = std::minmax_element(values.begin(), values.end(),
                                               [](double a, double b) { return isNever(b) ? !isNever(a) : a < b; });
  const auto slower = static_cast<std::size_t>(std::min(low, high) - values.begin());
  const auto faster = static_cast<std::size_t>(std::max(low, high) - values.begin());
  const Manoeuvre manoeuvre = *metrics[worst]->manoeuvre;
  const double leadIn =
      startsAtRest(manoeuvre.move) ? 0 : leadInSeconds(stats, manoeuvre.running ? button::run : 0, {});
  reading.trace = traceOf(stats, manoeuvre);
  reading.cases = {metrics[worst]->name};
  reading.figures = {{"at_30_fps", values.front(), unit},
                     {"at_240_fps", values.back(), unit},
                     {"slower_fps", kRates.at(slower)},
                     {"at_slower_fps", values[slower], unit},
                     {"faster_fps", kRates.at(faster)},
                     {"at_faster_fps", values[faster], unit},
                     {"spread", reading.size},
                     {"lead_in", leadIn, "s"}};
  std::ranges::stable_sort(reading.rateEffects, std::greater(), &RateEffect::spread);
  reading.words = {"{0} is {at_slower_fps} at {slower_fps} fps and {at_faster_fps} at {faster_fps}." +
                       hitchWords(reading.rateEffects),
                   "Play it with --fps {slower_fps} and with --fps {faster_fps}. {0} is " +
                       columnWords(*metrics[worst]) + ", from {lead_in} until " + endWords(manoeuvre.move) + ".",
                   reading.size > kLikeMissingDt ? kMissingDt
                                                 : "move the character on a fixed time step, or by the mean of its "
                                                   "velocities at the start and the end of each frame"};
  return reading;
}

/// Adds it to the reading of the spread.
void addOvershoot(Reading& reading, const Overshoot& overshoot, const Stats& stats) {
  reading.figures.insert(reading.figures.end() - 1,
                         {{"overshoot_at_30_fps", overshoot.slow}, {"overshoot_in_hitch", overshoot.hitch}});
  if (!overshoot.easing) return;
  reading.cases.push_back(overshoot.easing->name);
  reading.words.ofFault += overshoot.slow > 0 ? " A {1} overshoots by {overshoot_at_30_fps}% at 30 fps"
                                              : " A {1} overshoots by {overshoot_in_hitch}% in a hitch";
  reading.words.ofFault += ", as a lerp does when its weight passes 1.";
  reading.words.inCode = kSafeLerp;
  if (overshoot.slow <= reading.size) return;
  reading.size = overshoot.slow;
  const std::vector<Step> steps{overshoot.easing->step};
  reading.trace = overshoot.easing->atSpeed ? traceAtSpeed(stats, 0, {}, steps) : traceAtRest({}, steps);
  reading.trace.fps = kRates.front();
  reading.words.inTrace =
      "A {1}. Play it with --fps 30 and with --fps 240; look at vel_{ahead} and facing in the four frames after any "
      "run-up.";
}

}  // namespace

Reading probeFrameRate(const Stats& stats, const ProbeSettings& settings) {
  Reading reading = worstSpreadOf(stats, settings);
  const Reading topSpeed = changeOfTopSpeed(stats);
  // A goal that changes with the length of the frame only looks like an overshoot.
  addOvershoot(reading, topSpeed.cases.empty() ? overshootOf(stats) : Overshoot{}, stats);
  for (const Reading& cause : {topSpeed, lostPresses(stats, settings)}) {
    if (cause.cases.empty()) continue;
    reading.size = std::max(reading.size, cause.size);
    reading.trace = cause.trace;
    reading.cases.push_back(cause.cases.front());
    reading.figures.insert(reading.figures.end(), cause.figures.begin(), cause.figures.end());
    reading.words = cause.words;
  }
  reading.words.ofPass = reading.words.ofFault;
  if (reading.cases.back() == kLostPresses) return reading;  // such a game has a tick already
  reading.words.question = stats.description().source.empty()
                               ? "Does the game move on a fixed tick, as in FixedUpdate? Then state it in the preset, "
                                 "as in \"fixedFps\": 50, and this check does not apply."
                               : "Does the game move on a fixed tick, as in FixedUpdate or _physics_process? Then "
                                 "state it, as in fixed_fps = 50, and this check does not apply.";
  return reading;
}

std::vector<double> screenFrameRate(std::span<const Stats> presets, const Reading& witness) {
  const Metric& metric = metricNamed(witness.cases.front());
  const std::array rates{witness.figure("slower_fps"), witness.figure("faster_fps")};
  std::vector<double> sizes;
  for (const std::vector<double>& values : measureAt({&metric}, rates, presets))
    sizes.push_back(spreadPercent(metric, values));
  return sizes;
}

}  // namespace locosim::auditing
