// Finds the standard manoeuvres in a log by segmenting it into holds: runs of frames in which the hands stay the same.
// A first pass takes the top speeds from holds that end at a steady velocity. A second looks at each change of the
// hands. If the character was settled, at rest or at top speed, and the change is the one that begins a manoeuvre, the
// hold is followed to the end that manoeuvre.hpp gives. A metric is the median of what was found.
//
// A log does not show the level, so whatever looks like a wall, a slope or a cut scene is left out: no value is better
// than a wrong one.
#include "sim/log/feel.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "base/words.hpp"
#include "sim/log/motion.hpp"
#include "sim/measure/manoeuvre.hpp"
#include "sim/measure/rest.hpp"

namespace locosim {
namespace {

using Findings = std::map<std::string, std::vector<double>, std::less<>>;

struct Showing {
  std::string_view metrics;  ///< Between commas.
  std::string_view action;
  bool needsHeight = false;
};

constexpr auto kShowings = std::to_array<Showing>({
    {"top_speed,start_time", "from a standstill, hold one direction until the speed has been steady for a while"},
    {"stop_time,stop_distance", "at top speed, let go of the stick and wait for a standstill"},
    {"reverse_time", "at top speed, flick the stick straight back and hold it"},
    {"turn_time,turn_slide,turn_min_speed", "at top speed, flick the stick to one side and hold it"},
    {"jump_time,jump_height,jump_distance,apex_time,jump_delay",
     "at top speed on level ground, hold jump until you land, or charge it for 2 s", true},
    {"hop_height", "from a standstill, tap jump a few times, for about 0.1 s each", true},
    {"coyote_time", "run off a ledge and tap jump, a frame or two later each time, until it is too late", true},
    {"jump_buffer", "tap jump just before you land, a frame or two earlier each time, until it is too early", true},
    {"release_time", "reach top speed, then let go of run alone; also show the walking top speed"},
});

constexpr std::string_view kRunning = "run_";

const Showing* showingOf(const Metric& metric) {
  const std::string_view name = metric.name.substr(metric.name.starts_with(kRunning) ? kRunning.size() : 0);
  for (const Showing& showing : kShowings) {
    if (std::ranges::count(split(showing.metrics, ','), name) > 0) return &showing;
  }
  return nullptr;
}

/// The upper one, of an even count, so that it is a value that was seen.
double medianOf(std::vector<double> values) {
  std::ranges::sort(values);
  return values.empty() ? kNever : values[values.size() / 2];
}

/// Follows each change of the hands that begins a standard manoeuvre, for as long as they and the world stay the same.
class ManoeuvreFinder {
 public:
  ManoeuvreFinder(const LogMotion& log, Findings& found) : log_(log), found_(found) {
    for (std::size_t i = 1; i < log_.size(); i = log_.endOfHold(i)) findTopSpeed(i);
    for (const bool running : {false, true}) {
      std::vector<double>& speeds = found_[running ? "run_top_speed" : "top_speed"];
      std::erase_if(speeds, [&](double speed) { return speed <= lowGear_[running] * kOtherSpeed; });
      top_[running] = medianOf(speeds);
    }
    for (std::size_t i = 1; i < log_.size(); i = log_.endOfHold(i)) follow(i);
    settleHop();
  }

 private:
  struct Hop {
    double held;
    double height;
    double frame;  ///< The length of the last in which jump was held.
  };

  /// Times a speed, beyond which another is not the same.
  static constexpr double kOtherSpeed = 1.02;
  static constexpr double kLeastSteadySeconds = 0.2;
  static constexpr double kMostChange = 0.003;  ///< In a steady velocity: well within the 1% at which a manoeuvre ends.
  static constexpr double kStuck = 10 * kRestSpeed;  ///< The speed of a push into a wall.

  [[nodiscard]] float restSpeed(bool running) const {
    return std::min(kRestSpeed, Rest::kShare * static_cast<float>(top_[running]));
  }

  void add(bool running, std::string_view metric, double value) {
    found_[fmt::format("{}{}", running ? kRunning : "", metric)].push_back(static_cast<float>(value));
  }

  /// The first frame of the hold that begins at `first` for which `ended` is true, if all was plain until then.
  template <class Ended>
  [[nodiscard]] std::optional<std::size_t> until(std::size_t first, Ended ended) const {
    for (std::size_t i = first; i < log_.size() && log_.continues(first, i) && log_[i].isPlain(); ++i) {
      if (ended(i)) return i;
    }
    return std::nullopt;
  }

  [[nodiscard]] std::size_t plainEnd(std::size_t first) const {
    const auto isLast = [&](std::size_t i) { return !log_.continues(first, i + 1) || !log_[i + 1].isPlain(); };
    return until(first, isLast).value_or(first);
  }

  /// A push may keep one speed and then go straight on at another, as a sprint that tires or a second gear does. The
  /// lower is then no top speed, wherever else it is seen. Returns whether the push tired.
  bool findGears(std::size_t first) {
    constexpr double kLeastKept = 0.2;  // of the speed: less is a wall
    const MotionFrame& end = log_[plainEnd(first)];
    // From a standstill, a sprint may tire before it has levelled off.
    const auto passesEnd = [&](std::size_t i) {
      return dot(log_[i].velocity, end.velocity) > kOtherSpeed * end.speed() * end.speed();
    };
    if (end.running() && log_[first - 1].speed() <= kRestSpeed && until(first, passesEnd))
      lowGear_[1] = std::max<double>(lowGear_[1], end.speed());
    const auto plateau = until(first, [&](std::size_t i) {
      const std::size_t from = log_.before(i, kLeastSteadySeconds);
      return from >= first && log_[i].speed() > kStuck && dot(log_[i].velocity, end.velocity) > 0 &&
             log_.isSteady(from, i, kMostChange);
    });
    if (!plateau) return false;
    const MotionFrame& early = log_[*plateau];
    const bool isFromBelow = 2 * dot(log_[first - 1].velocity, early.velocity) <= early.speed() * early.speed();
    const bool goesStraight = dot(early.velocity, end.velocity) > kSameWayCosine * early.speed() * end.speed();
    const double low = std::min(early.speed(), end.speed());
    const double high = std::max(early.speed(), end.speed());
    if (!isFromBelow || !goesStraight || high < low * kOtherSpeed * kOtherSpeed || low < kLeastKept * high)
      return false;
    lowGear_[end.running()] = std::max(lowGear_[end.running()], low);
    if (early.speed() > end.speed()) add(end.running(), "top_speed", high);
    return early.speed() > end.speed();
  }

  /// The last plain frame of a hold, if the velocity has settled by then. A quarter of the hold must show that, so that
  /// a slow creep is not taken for it.
  [[nodiscard]] std::optional<std::size_t> steadyEnd(std::size_t first) const {
    const std::size_t last = plainEnd(first);
    const std::size_t from = log_.before(last, std::max(kLeastSteadySeconds, log_.seconds(first, last) / 4));
    return from >= first && log_.isSteady(from, last, kMostChange) ? std::optional(last) : std::nullopt;
  }

  void findTopSpeed(std::size_t first) {
    // Shares of the steady speed:
    constexpr double kMostAtFirst = 0.5;    // a push from higher may only be keeping the speed of a run
    constexpr double kMostSideways = 0.05;  // with no drag, that stays and adds to the speed
    constexpr double kMostOnTheWay = 1.02;  // if it was faster before, it is now sliding along a wall
    constexpr double kLastSeconds = 0.05;   // their median takes out noise
    if (!log_[first].pushes() || (log_[first].held & button::jump) != 0 || findGears(first)) return;
    const std::size_t last = steadyEnd(first).value_or(0);
    const double speed = log_[last].speed();
    if (last == 0 || speed < kStuck) return;
    const auto shareAt = [&](std::size_t i) { return dot(log_[i].velocity, log_[last].velocity) / (speed * speed); };
    if (shareAt(first - 1) > kMostAtFirst) return;
    const Vec<float> old = log_[first - 1].velocity;
    const LogMotion::Course way = log_.courseBefore(last + 1);
    if (!way.isExact && std::abs(old.x * way.direction.z - old.z * way.direction.x) > kMostSideways * speed) return;
    for (std::size_t i = first + 1; i < last; ++i) {
      if (shareAt(i) > kMostOnTheWay) return;
    }
    std::vector<double> speeds;
    for (std::size_t i = log_.before(last, kLastSeconds); i <= last; ++i) speeds.push_back(log_[i].speed());
    add(log_[first].running(), "top_speed", medianOf(speeds));
  }

  /// Tells which manoeuvre the hold begins, if any.
  void follow(std::size_t first) {
    constexpr double kSettledSeconds = 0.1;  // several frames, since one may pass through any speed
    constexpr double kAtTop = 0.005;         // half of the 1% at which a manoeuvre ends
    constexpr double kSquare = 1e-5;         // the cosine of a right angle, but for rounding
    const MotionFrame& now = log_[first];
    const MotionFrame& before = log_[first - 1];
    const std::size_t from = log_.before(first - 1, kSettledSeconds);
    bool resting = true;
    bool pushing = true;
    for (std::size_t i = from; i < first; ++i) {
      if (!log_[i].isPlain() && i > 0) return;
      resting = resting && log_[i].isNeutral() && log_[i].speed() <= kRestSpeed;
      pushing = pushing && log_[i].pushes() && !log_[i].braking && log_[i].running() == before.running() &&
                log_[i].sameWay(before);
    }
    const bool jumps = (now.held & ~before.held & button::jump) != 0;
    if (resting && jumps && now.isNeutral() && !now.running()) return followHop(first);
    if (resting && now.pushes() && !jumps) return followStart(first);
    const bool atTop = std::abs(before.speed() / top_[before.running()] - 1) <= kAtTop;
    if (!pushing || !atTop || !log_.isSteady(from, first - 1, kAtTop)) return;

    const bool goesOn = now.pushes() && now.sameWay(before);
    if (now.running() != before.running()) {
      if (goesOn && before.running()) followRelease(first);
    } else if (jumps) {
      if (goesOn) followJump(first);
    } else if (now.isNeutral()) {
      followStop(first);
    } else if (now.pushes()) {
      const double cosine = dot(now.wish, before.wish);
      if (cosine < -kSameWayCosine) followReverse(first);
      if (std::abs(cosine) < kSameWaySine) followTurn(first, std::abs(cosine) < kSquare);
    }
  }

  /// Adds the time until the shortfall is made up, if it is.
  void addTime(std::size_t first, bool running, std::string_view metric, const LogMotion::Shortfall& shortfall) {
    const auto last = until(first, [&](std::size_t i) { return shortfall(i) <= 0; });
    if (last) add(running, metric, log_.steadySeconds(first, *last, shortfall));
  }

  void followStart(std::size_t first) {
    constexpr double kPromptSeconds = 0.1;  // a stick that is ignored for longer, as in a cut scene, makes no start
    const bool running = log_[first].running();
    const auto moves = until(first, [&](std::size_t i) { return log_[i].speed() > kRestSpeed; });
    if (!moves || (*moves > first + log_.lagFrames() && log_.seconds(first, *moves) > kPromptSeconds)) return;
    addTime(first, running, "start_time", [&](std::size_t i) { return kNearlyTop * top_[running] - log_[i].speed(); });
  }

  void followStop(std::size_t first) {
    constexpr double kImpact = 3;  // times the hardest braking so far: it has hit something
    const auto shortfall = [&](std::size_t i) { return log_[i].speed() - restSpeed(log_[first].running()); };
    const auto last = until(first, [&](std::size_t i) { return shortfall(i) <= 0; });
    if (!last) return;
    double hardest = 0;
    for (std::size_t i = first; i <= *last; ++i) {
      const double braking = (log_[i - 1].speed() - log_[i].speed()) / log_.dt(i);
      if (i > first + log_.lagFrames() && braking > kImpact * hardest) return;
      hardest = std::max(hardest, braking);
    }
    add(log_[first].running(), "stop_time", log_.steadySeconds(first, *last, shortfall));
    add(log_[first].running(), "stop_distance", log_.travel(first, *last));
  }

  void followReverse(std::size_t first) {
    const bool running = log_[first].running();
    const Vec<float> way = log_.courseBefore(first).direction;
    addTime(first, running, "reverse_time",
            [&](std::size_t i) { return dot(log_[i].velocity, way) + kNearlyTop * top_[running]; });
  }

  void followTurn(std::size_t first, bool isSquare) {
    // Shares of the top speed:
    constexpr double kMostDrift = 0.1;  // what may stay of the old velocity, in a turn that is otherwise over
    constexpr double kSharpEnd = 0.25;  // what the last frames' pace would take off over the whole turn
    const bool running = log_[first].running();
    const LogMotion::Course way = log_.courseBefore(first);
    const auto along = [&](std::size_t i) -> double { return dot(log_[i].velocity, way.direction); };
    float lowest = log_[first].speed();
    const auto last = until(first, [&](std::size_t i) {
      lowest = std::min(lowest, log_[i].speed());
      return along(i) <= restSpeed(running);
    });
    // Some of the old velocity may stay for good, and the lowest speed is then known all the same.
    if (const auto end = steadyEnd(first);
        !last && end && log_[*end].speed() > kNearlyTop * top_[running] && along(*end) < kMostDrift * top_[running])
      add(running, "turn_min_speed", lowest);
    if (!last) return;
    // Where the old velocity fades away, the least error in the angle decides when it is gone.
    const std::size_t late = std::max(first, *last - 1);
    const bool endsSharply =
        (along(late - 1) - along(late)) / log_.dt(late) * log_.seconds(first, *last) > kSharpEnd * top_[running];
    if (!endsSharply && !(isSquare && way.isExact)) return;
    // And whether a right angle is a brake may hang on rounding, unless it is between the world's axes.
    if (lowest <= kRestSpeed && way.direction.x != 0 && way.direction.z != 0) return;
    add(running, "turn_time",
        log_.steadySeconds(first, *last, [&](std::size_t i) { return along(i) - restSpeed(running); }));
    add(running, "turn_slide", log_.travel(first, *last));
    add(running, "turn_min_speed", lowest);
  }

  void followRelease(std::size_t first) {
    addTime(first, true, "release_time", [&](std::size_t i) { return log_[i].speed() - kJustOverTop * top_[0]; });
  }

  void followJump(std::size_t first) {
    constexpr double kFullCharge = 2;  // seconds
    const std::optional<LogMotion::Flight> flight = log_.flightFrom(first);
    const bool running = log_[first].running();
    if (!flight) return;
    // Letting go may end the rise at once, so jump must still be held in the frame after the apex. A jump that comes
    // only after letting go may not have been fully charged.
    const bool isCharged = flight->released <= flight->takeOff;
    if (isCharged ? log_.seconds(first, flight->released - 1) < kFullCharge : flight->released <= flight->apex + 1)
      return;
    if (!running && !isCharged) add(false, "jump_delay", log_.wholeFrames(log_.seconds(first, flight->takeOff - 1)));
    if (!running) add(false, "jump_height", flight->height);
    // Of two frames at one height, a simulation counts the later.
    const std::size_t apex = flight->apex + (log_[flight->apex + 1].height == log_[flight->apex].height ? 1 : 0);
    if (!running) add(false, "apex_time", log_.wholeFrames(log_.seconds(flight->takeOff, apex)));
    if (!flight->landing || (!isCharged && !log_.fallsAsIfHeld(*flight))) return;
    const std::size_t last = *flight->landing;
    const double seconds = log_.steadySeconds(*flight);
    if (!running) add(false, "jump_time", seconds);
    // The distance is that of the time, which is corrected for uneven frames.
    add(running, "jump_distance", log_.travel(flight->takeOff, last) * (seconds / log_.seconds(flight->takeOff, last)));
  }

  void followHop(std::size_t first) {
    const std::optional<LogMotion::Flight> flight = log_.flightFrom(first);
    if (!flight || flight->released == first) return;
    const std::size_t lastHeld = flight->released - 1;
    hops_.push_back({log_.seconds(first, lastHeld), flight->height, log_.dt(lastHeld)});
  }

  /// No thumb holds a button for just kLeadIn, so the nearest hops on either side are interpolated.
  void settleHop() {
    constexpr double kWidestGap = 0.07;  // in seconds: over more than about four frames, the height is no straight line
    constexpr double kSameHeight = 0.02;  // unless the two are within this share, and the hold makes no difference
    const Hop* shorter = nullptr;
    const Hop* longer = nullptr;
    for (const Hop& hop : hops_) {
      if (std::abs(hop.held - kLeadIn) < hop.frame / 2) add(false, "hop_height", hop.height);
      if (hop.held < kLeadIn && (shorter == nullptr || hop.held > shorter->held)) shorter = &hop;
      if (hop.held > kLeadIn && (longer == nullptr || hop.held < longer->held)) longer = &hop;
    }
    if (!found_["hop_height"].empty() || shorter == nullptr || longer == nullptr) return;
    const double gain = longer->height - shorter->height;
    if (longer->held - shorter->held > kWidestGap && std::abs(gain) > kSameHeight * longer->height) return;
    add(false, "hop_height", shorter->height + gain * (kLeadIn - shorter->held) / (longer->held - shorter->held));
  }

  const LogMotion& log_;
  Findings& found_;
  std::array<double, 2> top_{};      ///< Without and with run.
  std::array<double, 2> lowGear_{};  ///< Likewise: the highest speed that a push showed not to be its top.
  std::vector<Hop> hops_;
};

}  // namespace

LogFeel::LogFeel(FrameStream& frames, const Columns& columns, bool isSideOn) : isSideOn_(isSideOn) {
  const auto has = [&](std::string_view name) { return std::ranges::count(columns, findColumn(name)) > 0; };
  hasStick_ = has("move_x") || has("move_y");
  hasMotion_ = has("vel_x") || has("vel_z");
  hasHeight_ = has("pos_y") && has("buttons");
  if (!hasStick_ || !hasMotion_) return;
  const LogMotion motion(frames, has("pos_y"), has("grounded"), isSideOn);
  const ManoeuvreFinder finder(motion, found_);
  if (const auto seconds = hasHeight_ ? coyoteTimeIn(motion) : std::nullopt) found_["coyote_time"] = {*seconds};
  if (const auto seconds = hasHeight_ ? jumpBufferIn(motion) : std::nullopt) found_["jump_buffer"] = {*seconds};
}

LoggedValue LogFeel::of(const Metric& metric) const {
  if (isSideOn_ && metric.manoeuvre && metric.manoeuvre->move == Move::turn) return {kDoesNotApply};
  const auto found = found_.find(metric.name);
  if (found == found_.end() || found->second.empty()) return {};
  return {medianOf(found->second), found->second.size(), spreadOf(found->second)};
}

std::string LogFeel::howToShow(const Metric& metric) const {
  const Showing* showing = showingOf(metric);
  if (showing == nullptr) return "this does not come from logs; measure a preset";
  if (doesNotApply(of(metric).value)) return "this does not apply to a side-on game";
  if (!hasStick_) return "log the stick, as move_x and move_y";
  if (!hasMotion_) return "log vel_x and vel_z, or pos_x and pos_z";
  if (showing->needsHeight && !hasHeight_) return "log the jump button, and pos_y, or vel_y and grounded";
  return fmt::format("{}{}", metric.name.starts_with(kRunning) ? "with run held, " : "", showing->action);
}

bool comesFromLogs(const Metric& metric) { return showingOf(metric) != nullptr; }

const Metrics& logFeelMetrics() {
  static const Metrics metrics = [] {
    Metrics all;
    for (const Metric& metric : metricTable()) {
      if (comesFromLogs(metric)) all.push_back(&metric);
    }
    std::stable_partition(all.begin(), all.end(),
                          [](const Metric* metric) { return metric->name.ends_with("top_speed"); });
    return all;
  }();
  return metrics;
}

}  // namespace locosim
