#include "sim/measure/metrics.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "base/words.hpp"
#include "sim/measure/trials.hpp"
#include "sim/measure/world_trials.hpp"
#include "sim/play/run.hpp"

namespace locosim {
namespace {

using RunTotals = const Totals<float>&;

double asFloat(double value) { return static_cast<float>(value); }
double valueOf(const Sum<float>& sum) { return static_cast<double>(sum.total) - static_cast<double>(sum.excess); }
double meanSpeedOf(RunTotals run) { return run.seconds > 0 ? asFloat(valueOf(run.distance) / run.seconds) : 0; }

bool ended(const Feel& feel) { return feel.outcome.frames > 0; }
double distanceThen(const Feel& feel) { return ended(feel) ? feel.outcome.distance : kNever; }
double lowestSpeed(const Feel& feel) { return feel.outcome.lowestSpeed; }
double highestPoint(const Feel& feel) { return feel.outcome.highestPoint; }

double timeTaken(const Feel& feel) { return ended(feel) ? secondsOfFrames(feel.outcome.frames, feel.fps) : kNever; }

double glideRatio(const Feel& feel) {
  constexpr float kSlowestSink = 1e-6F;  // keeps the ratio finite
  const float sink = -feel.outcome.verticalVelocity;
  return ended(feel) && sink >= kSlowestSink ? feel.outcome.speed / sink : kNever;
}

double topSpeed(const Feel& feel, bool running) {
  return hasTopSpeed(feel.stats, running, feel.fps) ? speedReached(feel.stats, running, feel.fps) : kNever;
}

/// Where the part of the top speed along the stick falls to the brake threshold.
double brakeAngle(const Feel& feel, bool running) {
  const std::optional<StatId> stat = feel.stats.description().brakeThreshold;
  if (!stat || !applies({Move::turn, running}, feel.stats)) return kDoesNotApply;
  const float speed = topSpeedOf(feel.stats, running, feel.fps);
  const float threshold = feel.stats[*stat];
  if (threshold <= -speed) return kNever;
  if (threshold >= speed) return 0;
  const float cos = threshold / speed;
  return headingOf(squareRoot((1 - cos) * (1 + cos)), cos);
}

constexpr Metric trace(std::string_view name, std::string_view unit, std::string_view meaning, std::string_view columns,
                       bool TotalsNeeded::*need, double (*read)(RunTotals)) {
  return {name, unit, unit.empty() ? MetricKind::count : MetricKind::amount, meaning, read, need, columns};
}

constexpr Metric feel(std::string_view name, std::string_view unit, std::string_view meaning,
                      std::optional<Manoeuvre> manoeuvre, double (*read)(const Feel&)) {
  return {name, unit,     unit == "s" ? MetricKind::time : MetricKind::amount, meaning, nullptr, nullptr, "",
          read, manoeuvre};
}

constexpr Metric trial(std::string_view name, std::string_view unit, std::string_view meaning,
                       double (*play)(const Feel&)) {
  return feel(name, unit, meaning, std::nullopt, play);
}

constexpr Manoeuvre plain(Move move) { return {move, false}; }
constexpr Manoeuvre running(Move move) { return {move, true}; }

// The table begins with the two default sets, which are frozen. New metrics go after them.
constexpr std::size_t kDefaultTraceMetricCount = 11;
constexpr std::size_t kDefaultFeelMetricCount = 25;

// clang-format off
constexpr auto kMetricTable = std::to_array<Metric>({
  trace("peak_speed", "m/s", "Highest speed", "speed", &TotalsNeeded::speed,
        [](RunTotals run) -> double { return run.peakSpeed; }),
  trace("final_speed", "m/s", "Speed at the end", "speed", nullptr,
        [](RunTotals run) -> double { return run.finalSpeed; }),
  trace("mean_speed", "m/s", "Distance over time", "speed,dt", &TotalsNeeded::speed, meanSpeedOf),
  trace("distance", "m", "Length of the path, seen from above", "speed,dt", &TotalsNeeded::speed,
        [](RunTotals run) { return asFloat(valueOf(run.distance)); }),
  trace("peak_turning_speed", "m/s", "Highest turning speed", "turning_speed", &TotalsNeeded::turning,
        [](RunTotals run) -> double { return run.peakTurningSpeed; }),
  trace("peak_height", "m", "Highest point, counted from the height at the start", "pos_y", &TotalsNeeded::height,
        [](RunTotals run) -> double { return run.peakHeight; }),
  trace("air_time", "s", "Time off the ground", "grounded,dt", &TotalsNeeded::height,
        [](RunTotals run) { return asFloat(valueOf(run.airTime)); }),
  trace("final_x", "m", "pos_x at the end", "pos_x", nullptr,
        [](RunTotals run) -> double { return run.finalPosition.x; }),
  trace("final_z", "m", "pos_z at the end", "pos_z", nullptr,
        [](RunTotals run) -> double { return run.finalPosition.z; }),
  trace("brake_count", "", "Transitions into brake", "transition", &TotalsNeeded::changes,
        [](RunTotals run) { return valueOf(run.brakes); }),
  trace("transition_count", "", "Frames that end in another state than they began in", "transition", &TotalsNeeded::changes,
        [](RunTotals run) { return valueOf(run.transitions); }),

  feel("start_time", "s", "From rest to 99% of top speed", plain(Move::start), timeTaken),
  feel("stop_time", "s", "From top speed to rest, with the stick let go", plain(Move::stop), timeTaken),
  feel("stop_distance", "m", "Distance covered in a stop from top speed", plain(Move::stop), distanceThen),
  feel("reverse_time", "s", "From top speed to 99% of it the other way", plain(Move::reverse), timeTaken),
  feel("turn_time", "s", "Until the old velocity is gone in a right-angle turn", plain(Move::turn), timeTaken),
  feel("turn_slide", "m", "Distance slid the old way in a right-angle turn", plain(Move::turn), distanceThen),
  feel("turn_min_speed", "m/s", "Lowest speed in a right-angle turn", plain(Move::turn), lowestSpeed),
  feel("brake_angle", "deg", "Change of direction at top speed beyond which a turn is a brake", std::nullopt,
       [](const Feel& of) { return brakeAngle(of, false); }),
  feel("jump_time", "s", "From take-off to landing, with jump held", plain(Move::jump), timeTaken),
  feel("jump_height", "m", "Highest point of a full jump", plain(Move::jump), highestPoint),
  feel("jump_distance", "m", "Length of a full jump, at top speed", plain(Move::jump), distanceThen),
  feel("hop_height", "m", "Highest point with jump held for 0.1 s", plain(Move::hop), highestPoint),

  feel("run_start_time", "s", "From rest to 99% of top speed, with run held",
       running(Move::start), timeTaken),
  feel("run_stop_time", "s", "From top speed to rest, with the stick let go and run held",
       running(Move::stop), timeTaken),
  feel("run_stop_distance", "m", "Distance covered in a stop from top speed, with run held",
       running(Move::stop), distanceThen),
  feel("run_reverse_time", "s", "From top speed to 99% of it the other way, with run held",
       running(Move::reverse), timeTaken),
  feel("run_turn_time", "s", "Until the old velocity is gone in a right-angle turn, with run held",
       running(Move::turn), timeTaken),
  feel("run_turn_slide", "m", "Distance slid the old way in a right-angle turn, with run held",
       running(Move::turn), distanceThen),
  feel("run_turn_min_speed", "m/s", "Lowest speed in a right-angle turn, with run held",
       running(Move::turn), lowestSpeed),
  feel("run_brake_angle", "deg", "Change of direction at top speed beyond which a turn is a brake, with run held",
       std::nullopt, [](const Feel& of) { return brakeAngle(of, true); }),
  feel("run_jump_distance", "m", "Length of a full jump, at top speed with run held",
       running(Move::jump), distanceThen),
  feel("run_release_time", "s", "From letting go of run until within 1% of the walking top speed",
       running(Move::release), timeTaken),

  feel("dash_distance", "m", "Length of a dash on the ground", plain(Move::dash), distanceThen),
  feel("backflip_height", "m", "Highest point of a backflip from a crouch", plain(Move::backflip), highestPoint),
  feel("glide_ratio", "m/m", "Metres forward per metre down, 3 s into a glide", plain(Move::glide), glideRatio),

  feel("top_speed", "m/s", "Highest speed reached from rest with the stick held forward", std::nullopt,
       [](const Feel& of) { return topSpeed(of, false); }),
  feel("run_top_speed", "m/s", "Highest speed reached from rest with the stick forward and run held", std::nullopt,
       [](const Feel& of) { return respondsTo(of.stats, button::run) ? topSpeed(of, true) : kDoesNotApply; }),

  trial("apex_time", "s", "From take-off to the highest point, with jump held", trials::apexTime),
  trial("multi_jump_height", "m", "Highest point of all the jumps between landings, at the best timing",
        trials::multiJumpHeight),
  trial("multi_jump_distance", "m", "Length of all the jumps between landings, at top speed and the best timing",
        trials::multiJumpDistance),
  trial("coyote_time", "s", "How long after a ledge a press of jump still counts as from the ground",
        trials::coyoteTime),
  trial("jump_buffer", "s", "How long before a jump is possible a tap of jump is remembered", trials::jumpBuffer),
  trial("fall_speed", "m/s", "Fastest fall", trials::fallSpeed),
  trial("air_turn_time", "s", "In the air, until top speed is gone in a right-angle turn", trials::airTurnTime),
  trial("air_stop_time", "s", "In the air, until top speed is gone with the stick pulled back", trials::airStopTime),
  trial("air_stop_distance", "m", "Distance covered in the air until top speed is gone with the stick pulled back",
        trials::airStopDistance),
  trial("face_about_time", "s", "From rest, until the body faces the other way", trials::faceAboutTime),
  trial("half_tilt_speed", "m/s", "Highest speed with the stick half way forward", trials::halfTiltSpeed),
  trial("least_tilt", "of full", "Least forward tilt of a raw stick that moves the character", trials::leastTilt),
  trial("diagonal_error", "deg", "Between the stick, held forward and left, and the way that the character goes",
        trials::diagonalError),
  trial("crouch_slide_distance", "m", "From top speed to rest, with crouch held and the stick let go",
        trials::crouchSlideDistance),
  trial("crawl_speed", "m/s", "Highest speed with crouch held", trials::crawlSpeed),
  trial("crawl_start_time", "s", "From a crouch to 99% of the crawling speed", trials::crawlStartTime),
  trial("crawl_stop_time", "s", "From the crawling speed to rest, with the stick let go", trials::crawlStopTime),
  trial("crawl_turn_time", "s", "Until the crawling speed is gone in a right-angle turn", trials::crawlTurnTime),
  trial("dash_interval", "s", "From the start of a dash on the ground to the soonest start of the next",
        trials::dashInterval),
  trial("air_dash_distance", "m", "Length of all the dashes between landings, one after another",
        trials::airDashDistance),
  trial("backflip_distance", "m", "Length of a backflip from a crouch, with the stick pulled back",
        trials::backflipDistance),
  trial("backflip_side_distance", "m", "Length of a backflip from a crouch, with the stick held to one side",
        trials::backflipSideDistance),
  trial("brake_flip_distance", "m", "Length of a backflip from a brake, with the stick let go",
        trials::brakeFlipDistance),
  trial("glide_drop", "m", "Height lost in the first second of a glide", trials::glideDrop),
  trial("glide_turn_time", "s", "In a glide, until the old velocity is gone in a right-angle turn",
        trials::glideTurnTime),
  trial("spin_time", "s", "Length of a spin on the ground", trials::spinTime),
  trial("spin_jump_height", "m", "Highest point of a jump and all its air spins, at the best timing",
        trials::spinJumpHeight),
  trial("dive_distance", "m", "Length of a dive from the top of a jump, with its slide", trials::diveDistance),
  trial("dive_turn_angle", "deg", "How far the stick, held to one side, bends a dive's slide", trials::diveTurnAngle),
  trial("dive_hop_height", "m", "Highest point of the hop that ends a dive", trials::diveHopHeight),
  trial("stomp_time", "s", "From a stomp at the top of a jump until it is over", trials::stompTime),
  trial("stomp_hop_height", "m", "Highest point of the hop that ends a stomp", trials::stompHopHeight),
  trial("jump_delay", "s", "From the press of jump to the take-off of a full jump", trials::jumpDelay),
  trial("max_slope", "deg", "Every slope up to this one is walked up from rest; in whole degrees", trials::maxSlope),
  trial("max_step", "m", "Tallest face that the character walks over", trials::maxStep),
  trial("wall_slide_speed", "m/s", "Fastest fall along a wall, with the stick toward it, if that slows the fall",
        trials::wallSlideSpeed),
  trial("wall_jump_height", "m", "Height gained by a jump from a wall", trials::wallJumpHeight),
  trial("wall_climb", "m", "Height gained with each jump on a single wall, at the best timing", trials::wallClimb),
});
// clang-format on

Metrics rowsOfTable(std::size_t first, std::size_t count) {
  Metrics metrics;
  for (const Metric& metric : metricTable().subspan(first, count)) metrics.push_back(&metric);
  return metrics;
}

}  // namespace

std::span<const Metric> metricTable() { return kMetricTable; }

Metrics traceMetrics() { return rowsOfTable(0, kDefaultTraceMetricCount); }

Metrics feelMetrics() { return rowsOfTable(kDefaultTraceMetricCount, kDefaultFeelMetricCount); }

Metrics everyFeelMetric() {
  return rowsOfTable(kDefaultTraceMetricCount, kMetricTable.size() - kDefaultTraceMetricCount);
}

double secondsOfFrames(double frames, double fps) { return asFloat(std::nearbyint(frames / fps * 1e6) / 1e6); }

Metrics defaultMetrics() { return rowsOfTable(0, kDefaultTraceMetricCount + kDefaultFeelMetricCount); }

const Metric* findMetric(std::string_view name) {
  const std::optional<std::size_t> index = findName(namesIn(kMetricTable), name);
  return index ? &kMetricTable[*index] : nullptr;
}

const Metric& metricNamed(std::string_view name) {
  if (const Metric* metric = findMetric(name)) return *metric;
  throw Error(unknownName("metric", name, namesIn(kMetricTable), "`locosim list metrics` shows them all"));
}

void addFrame(Totals<float>& totals, const Frame& frame) {
  totals.addSpeed(frame.speed, frame.input.dt);
  totals.addTurning(true, frame.turningSpeed);
  totals.addHeight(frame.posY, frame.grounded, frame.input.dt);
  totals.addChange(frame.state != frame.previousState, frame.state == State::brake);
  totals.finalSpeed = frame.speed;
  totals.finalPosition = {frame.posX, frame.posZ};
}

Totals<float> totalsOfRun(FrameStream& frames) {
  Totals<float> totals;
  while (const Frame* frame = frames.next()) addFrame(totals, *frame);
  return totals;
}

double spreadOf(std::span<const double> values) {
  if (std::all_of(values.begin(), values.end(), [&](double value) { return sameValue(value, values[0]); })) return 0;
  if (std::any_of(values.begin(), values.end(), isNever)) return kNever;
  const auto [low, high] = std::minmax_element(values.begin(), values.end());
  return *low > 0 ? *high / *low - 1 : *high < 0 ? *low / *high - 1 : kNever;
}

bool movedNoticeably(double before, double after) {
  constexpr double kRounding = 1e-5;
  return !sameValue(before, after) && !(std::abs(after - before) <= kRounding * std::max(std::abs(before), 0.1));
}

}  // namespace locosim
