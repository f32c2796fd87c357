#include "features/calibrate/misses.hpp"

#include <algorithm>
#include <functional>
#include <set>

#include "base/format.hpp"
#include "base/maths.hpp"
#include "base/numbers.hpp"

namespace locosim::calibration {
namespace {

/// Tilts of the stick.
constexpr float kLetGo = 0.125F;
constexpr float kFull = 0.9F;

float tiltIn(const LogRow& row) { return length(Vec<float>{row.input.moveX, row.input.moveY}); }

/// A compared frame, with what the log has of it.
struct Seen {
  const ComparedRow& predicted;
  const LogRow& row;
  const LogRow& before;
  float tilt = tiltIn(row);
  bool isPushed = tilt > kLetGo;
  Vec<float> way = isPushed ? Vec<float>{row.input.moveX, row.input.moveY} / tilt : Vec<float>();
  float speed = length(before.velocity);  ///< With the next, as the frame began.
  float speedAlongStick = dot(turn(way, row.camera), before.velocity);

  [[nodiscard]] bool wasPushed() const { return tiltIn(before) > kLetGo; }
  [[nodiscard]] bool wasMoving() const { return speed > 0.01F; }
};

std::vector<Seen> framesOf(const Agreement& agreement, const GameLog& log) {
  std::vector<Seen> frames;
  for (const ComparedRow& frame : agreement.outcomes)
    frames.push_back({frame, log.rows[frame.row], log.rows[frame.row - 1]});
  return frames;
}

struct Circumstance {
  std::string words;
  std::function<bool(const Seen&)> holds;
  double weight = 1;
};

float medianOf(std::vector<float> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

/// All but those of speed, which a collision changes too.
std::vector<Circumstance> conditionsOf(const std::vector<Seen>& frames) {
  std::vector<Circumstance> conditions{
      {"with the stick on a diagonal", [](const Seen& at) { return std::fabs(at.way.x * at.way.z) > 0.25F; }},
      {"with the stick pulled back", [](const Seen& at) { return at.way.z < -0.38F; }},
      {"with the stick partly tilted", [](const Seen& at) { return at.isPushed && at.tilt < kFull; }},
      {"with the stick pushed", [](const Seen& at) { return at.isPushed; }},
      // Of equals the first is named, and in a side-on game every push is to one side.
      {"with the stick to one side", [](const Seen& at) { return at.isPushed && std::fabs(at.way.z) < 0.38F; }},
      {"with the stick fully tilted", [](const Seen& at) { return at.tilt >= kFull; }},
      {"in a turn", [](const Seen& at) { return at.isPushed && at.speedAlongStick < 0.999F * at.speed; }},
      {"with the stick against the velocity", [](const Seen& at) { return at.speedAlongStick < 0; }},
      {"with the stick let go", [](const Seen& at) { return !at.isPushed; }},
      {"moving with the stick let go", [](const Seen& at) { return !at.isPushed && at.wasMoving(); }},
      {"on which the stick is let go", [](const Seen& at) { return !at.isPushed && at.wasPushed(); }},
      {"on which the stick is first pushed", [](const Seen& at) { return at.isPushed && !at.wasPushed(); }},
  };
  std::set<State> states;
  for (const Seen& frame : frames) {
    const State state = frame.predicted.stateBefore;
    if (!states.insert(state).second) continue;
    const std::string words = fmt::format("that begin in the state {}", nameOf(state));
    const auto in = [=](const Seen& at) { return at.predicted.stateBefore == state; };
    conditions.push_back({words, in});
    conditions.push_back({words + " with some speed", [=](const Seen& at) { return in(at) && at.wasMoving(); }});
  }
  conditions.push_back({"in the air", [](const Seen& at) { return !at.predicted.groundedBefore; }});
  for (Buttons button = button::run; button <= button::stomp; button *= 2) {
    for (const auto& [verb, set] : {std::pair{"held", &Input::held}, std::pair{"just pressed", &Input::pressed},
                                    std::pair{"just let go", &Input::released}}) {
      conditions.push_back({fmt::format("with {} {}", buttonsText(button), verb),
                            [button, which = set](const Seen& at) { return (at.row.input.*which & button) != 0; }});
    }
  }
  return conditions;
}

void addSpeedConditions(std::vector<Circumstance>& conditions, const std::vector<Seen>& frames, std::string_view unit) {
  constexpr std::size_t kLimits = 12;
  // Any other cause changes the speed too, and there are many limits to choose from.
  constexpr double kWeight = 0.9;
  std::vector<float> speeds;
  for (const Seen& frame : frames) {
    if (!frame.predicted.matches) speeds.push_back(frame.speed);
  }
  std::ranges::sort(speeds);
  for (std::size_t i = 0; i <= kLimits; ++i) {
    const float speed = speeds[i * (speeds.size() - 1) / kLimits];
    const float low = std::floor(speed * 10) / 10;
    const float high = std::ceil(speed * 10) / 10;
    const auto isFaster = [=](const Seen& at) { return at.speed >= low; };
    const auto isSlower = [=](const Seen& at) { return at.speed > 0 && at.speed <= high; };
    conditions.push_back({fmt::format("at {} {} or more", low, unit), isFaster, kWeight});
    conditions.push_back({fmt::format("moving at {} {} or less", high, unit), isSlower, kWeight});
  }
}

MissPattern countOf(const Circumstance& condition, const std::vector<Seen>& frames) {
  MissPattern pattern{condition.words};
  for (const Seen& frame : frames) {
    if (!condition.holds(frame)) continue;
    ++pattern.frames;
    if (!frame.predicted.matches) ++pattern.missed;
  }
  return pattern;
}

/// Between meeting the condition and missing, from -1 to 1.
double correlationOf(const MissPattern& pattern, const Agreement& agreement) {
  const auto all = static_cast<double>(agreement.compared);
  const auto missed = static_cast<double>(agreement.compared - agreement.matched);
  const auto meeting = static_cast<double>(pattern.frames);
  const double spread = missed * (all - missed) * meeting * (all - meeting);
  return spread == 0 ? 0 : (all * static_cast<double>(pattern.missed) - missed * meeting) / std::sqrt(spread);
}

std::string effectOf(const Circumstance& condition, const std::vector<Seen>& frames, const Agreement& agreement,
                     const GameLog& log) {
  std::vector<float> gains, shares, turns, across, rises, travels;
  for (const Seen& seen : frames) {
    const ComparedRow& frame = seen.predicted;
    const LogRow& row = seen.row;
    if (frame.matches || !condition.holds(seen)) continue;
    const float predicted = length(frame.velocity);
    travels.push_back(std::fabs(frame.travel));
    gains.push_back(length(row.velocity) - predicted);
    shares.push_back(predicted > 0 ? 100 * gains.back() / predicted : 0);
    across.push_back(length(row.velocity - frame.velocity) - std::fabs(gains.back()));
    // What stands still has no heading. It adds nothing to `across` either, so that is never the most without a turn.
    if (predicted > 0 && length(row.velocity) > 0) {
      turns.push_back(std::fabs(
          reducedFacing(headingOf(row.velocity.x, row.velocity.z) - headingOf(frame.velocity.x, frame.velocity.z))));
    }
    rises.push_back(log.has.verticalVelocity ? row.verticalVelocity - frame.verticalVelocity : 0);
  }
  const float gain = medianOf(gains);
  const float rise = medianOf(rises);
  const float most = std::max({std::fabs(gain), std::fabs(rise), medianOf(across)});
  const auto size = [](float value) { return roundedText(std::fabs(value), std::fabs(value) < 100 ? 2 : 4); };
  if (most <= agreement.tolerance / 2)
    return medianOf(travels) > agreement.tolerance ? "changes its position by another amount" : "";
  if (most == std::fabs(rise)) {
    return fmt::format("has a vel_y {} {} {} than predicted", size(rise), log.speedUnit, rise > 0 ? "higher" : "lower");
  }
  if (most != std::fabs(gain)) return fmt::format("heads {} degrees away from the prediction", size(medianOf(turns)));
  const float share = medianOf(shares);
  return fmt::format("is {} {} than predicted",
                     share * gain > 0 ? size(share) + "%" : fmt::format("{} {}", size(gain), log.speedUnit),
                     gain > 0 ? "faster" : "slower");
}

/// A wall takes speed away at a stroke, and a spring or a ceiling changes the vertical velocity for one frame.
bool isCollision(const Stretch& stretch, const ComparedRow& first, const GameLog& log, float tolerance) {
  constexpr float kStroke = 0.6F;  // m/s
  const LogRow& row = log.rows[first.row];
  const float lost = length(first.velocity) - length(row.velocity);
  const bool brief = stretch.firstRow == stretch.lastRow;
  // A glancing wall takes less, and takes it square to what is left.
  const Vec<float> taken = first.velocity - row.velocity;
  const bool square = dot(taken, row.velocity) <= length(taken) * (length(row.velocity) / 5 + tolerance);
  if (lost > kStroke || (lost > tolerance && brief) || (lost > length(first.velocity) / 10 && square)) return true;
  return brief && log.has.verticalVelocity && std::fabs(row.verticalVelocity - first.verticalVelocity) > 2 * kStroke;
}

}  // namespace

std::optional<MissPattern> patternOf(const Agreement& agreement, const GameLog& log) {
  if (agreement.compared - agreement.matched < 2) return std::nullopt;
  const std::vector<Seen> frames = framesOf(agreement, log);
  std::vector<Circumstance> conditions = conditionsOf(frames);
  addSpeedConditions(conditions, frames, log.speedUnit);
  const Circumstance* best = nullptr;
  double strongest = 0.4;
  for (const Circumstance& condition : conditions) {
    const MissPattern pattern = countOf(condition, frames);
    const double strength = correlationOf(pattern, agreement) * condition.weight;
    if (strength <= strongest || pattern.missed < 2) continue;
    strongest = strength;
    best = &condition;
  }
  if (best == nullptr) return std::nullopt;
  MissPattern pattern = countOf(*best, frames);
  pattern.effect = effectOf(*best, frames, agreement, log);
  return pattern;
}

std::string faultOfDt(const Agreement& agreement, const GameLog& log) {
  std::size_t changing = 0;
  std::size_t blurred = 0;
  std::size_t missed = 0;
  for (const ComparedRow& frame : agreement.outcomes) {
    const LogRow& from = log.rows[frame.row - 1];
    const LogRow& to = log.rows[frame.row];
    const float change =
        std::max(length(to.velocity - from.velocity), std::fabs(to.verticalVelocity - from.verticalVelocity));
    if (change > agreement.tolerance) ++changing;
    if (change / to.input.dt * log.dtRounding / 2 <= agreement.tolerance) continue;
    ++blurred;
    if (!frame.matches) ++missed;
  }
  // A few large changes are jumps and landings, which do not depend on dt.
  if (10 * blurred <= changing || 2 * missed <= blurred) return "";
  return fmt::format(
      "The log's dt looks rounded to {} s, too coarse for this tolerance: it can put every acceleration {}% off. Log "
      "dt in full, or if the game's rate is steady, give that, as in --map dt= --map time= --fps 60.",
      roundedText(log.dtRounding), roundedText(50 * log.dtRounding / log.rows.back().input.dt, 2));
}

std::string faultOfLog(const Agreement& agreement, const GameLog& log, const Stats& stats) {
  constexpr float kBrisk = 1;  // m/s: more than noise, or a creep down a slope
  if (agreement.stretches.empty()) return "";
  const auto never = [&](auto holds) { return std::ranges::none_of(log.rows, holds); };
  const auto missesWhere = [&](auto holds) {
    return static_cast<std::size_t>(std::ranges::count_if(agreement.outcomes, [&](const ComparedRow& frame) {
      return !frame.matches && holds(frame, log.rows[frame.row]);
    }));
  };
  const auto takesOff = [&](const ComparedRow& frame, const LogRow&) {
    return frame.groundedBefore && log.riseIn(frame.row) > std::max(frame.verticalVelocity, 0.0F) + kBrisk;
  };
  if (never([](const LogRow& row) { return ((row.input.held | row.input.pressed) & button::jump) != 0; }) &&
      missesWhere(takesOff) > 0)
    return "The character jumps though jump is never pressed. Check the name of that action in the recorder.";
  if (never([](const LogRow& row) { return tiltIn(row) > 0; }) &&
      missesWhere([](const ComparedRow& frame, const LogRow& row) {
        return length(row.velocity) > length(frame.velocity) + kBrisk / 100;
      }) > kSoon)
    return "The character moves though the stick is never pushed. Check the names of those actions in the recorder.";
  const auto isMotion = [&](const ComparedRow& frame) {
    const LogRow& row = log.rows[frame.row];
    return std::fabs(row.height - log.rows[frame.row - 1].height - row.verticalVelocity * row.input.dt) < 0.002F;
  };
  const auto isStopped = [&](const ComparedRow& frame, const LogRow& row) {
    return std::fabs(row.verticalVelocity) <= agreement.tolerance && frame.verticalVelocity < -agreement.tolerance;
  };
  if (log.has.verticalVelocity && (!log.has.height || std::ranges::all_of(agreement.outcomes, isMotion)) &&
      2 * missesWhere(isStopped) > agreement.compared - agreement.matched) {
    return "vel_y looks like the CharacterController's and not the script's: it is 0 on the ground, where the preset "
           "presses down. Log the script's own vertical velocity.";
  }
  const double fps = static_cast<double>(log.rows.size()) / log.rows.back().input.endTime;
  if (!stats.fixedFps || std::fabs(fps / *stats.fixedFps - 1) < 0.02 + fps * log.dtRounding / 2)
    return faultOfDt(agreement, log);
  return fmt::format("The preset ticks at {} fps, but the log has {} rows a second. Write a row in each physics tick.",
                     roundedText(*stats.fixedFps), roundedText(fps, 3));
}

bool missesAreSystematic(const Agreement& agreement, const GameLog& log) {
  // Collisions may spoil a tenth of the frames, and by tipping a state, one more for every five of them.
  std::size_t collisions = 0;
  std::size_t others = 0;
  const std::vector<Seen> frames = framesOf(agreement, log);
  std::vector<Seen> onsets;
  auto frame = frames.begin();
  for (const Stretch& stretch : agreement.stretches) {
    while (frame->predicted.row != stretch.firstRow) ++frame;
    onsets.push_back(*frame);
    (isCollision(stretch, frame->predicted, log, agreement.tolerance) ? collisions : others) +=
        stretch.lastRow - stretch.firstRow + 1;
  }
  if (10 * collisions > agreement.compared + 10 || others > 1 + agreement.compared / 1000 + collisions / 5) return true;
  return std::ranges::any_of(conditionsOf(frames), [&](const Circumstance& condition) {
    if (std::count_if(onsets.begin(), onsets.end(), condition.holds) < 2) return false;
    const MissPattern pattern = countOf(condition, frames);
    return 3 * pattern.missed > 2 * pattern.frames;
  });
}

bool roundingExplains(const Agreement& agreement, double rounding) {
  // Round stats and steady frames give round velocities too, but then so are the predictions.
  const auto isRound = [&](float value) { return std::fabs(value / rounding - std::round(value / rounding)) < 0.01; };
  const auto count = static_cast<std::size_t>(std::ranges::count_if(agreement.outcomes, [&](const ComparedRow& frame) {
    return !frame.matches && frame.error <= 10 * rounding && !(isRound(frame.velocity.x) && isRound(frame.velocity.z));
  }));
  return 3 * count > agreement.compared - agreement.matched && 10 * count > agreement.moving;
}

}  // namespace locosim::calibration
