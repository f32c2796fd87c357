#include "features/calibrate/misses.hpp"

#include <algorithm>
#include <functional>

#include "base/format.hpp"
#include "base/maths.hpp"
#include "base/numbers.hpp"

namespace locosim::calibration {
namespace {

struct Circumstance {
  std::string words;
  std::function<bool(const ComparedRow&)> holds;
  double weight = 1;
};

Vec<float> stickOf(const LogRow& row) { return {row.input.moveX, row.input.moveY}; }

template <class Number>
Number medianOf(std::vector<Number> values) {
  std::sort(values.begin(), values.end());
  return values[values.size() / 2];
}

void addStickConditions(std::vector<Circumstance>& conditions, const GameLog& log) {
  constexpr float kLetGo = 0.125F;
  constexpr float kFull = 0.9F;
  const auto add = [&](const char* words, auto holds) {
    conditions.push_back({words, [&log, holds](const ComparedRow& frame) {
                            const LogRow& row = log.rows[frame.row];
                            const float tilt = length(stickOf(row));
                            return tilt > kLetGo && holds(stickOf(row) / tilt, tilt, row, log.rows[frame.row - 1]);
                          }});
  };
  using Heading = const Vec<float>&;
  add("with the stick on a diagonal", [](Heading way, auto&&...) { return std::fabs(way.x * way.z) > 0.25F; });
  add("with the stick pulled back", [](Heading way, auto&&...) { return way.z < -0.38F; });
  add("with the stick partly tilted", [](Heading, float tilt, auto&&...) { return tilt < kFull; });
  add("with the stick pushed", [](auto&&...) { return true; });
  // Of equals the first is named, and in a side-on game every push is to one side.
  add("with the stick to one side", [](Heading way, auto&&...) { return std::fabs(way.z) < 0.38F; });
  add("with the stick fully tilted", [](Heading, float tilt, auto&&...) { return tilt >= kFull; });
  for (const auto& [words, cosine] :
       {std::pair{"in a turn", 0.999F}, std::pair{"with the stick against the velocity", 0.0F}}) {
    add(words, [most = cosine](Heading way, float, const LogRow& row, const LogRow& before) {
      return dot(turn(way, row.camera), before.velocity) < most * length(before.velocity);
    });
  }
  const auto letGo = [&log](std::size_t row) { return length(stickOf(log.rows[row])) <= kLetGo; };
  conditions.push_back({"with the stick let go", [=](const ComparedRow& frame) { return letGo(frame.row); }});
  conditions.push_back({"moving with the stick let go", [=, &log](const ComparedRow& frame) {
                          return letGo(frame.row) && length(log.rows[frame.row - 1].velocity) > 0.01F;
                        }});
  conditions.push_back({"on which the stick is let go",
                        [=](const ComparedRow& frame) { return letGo(frame.row) && !letGo(frame.row - 1); }});
  conditions.push_back({"on which the stick is first pushed",
                        [=](const ComparedRow& frame) { return !letGo(frame.row) && letGo(frame.row - 1); }});
}

/// All but those of speed, which a collision changes too.
std::vector<Circumstance> conditionsOf(const Agreement& agreement, const GameLog& log) {
  std::vector<Circumstance> conditions;
  addStickConditions(conditions, log);
  std::vector<State> states;
  for (const ComparedRow& frame : agreement.outcomes) {
    if (std::count(states.begin(), states.end(), frame.stateBefore) == 0) states.push_back(frame.stateBefore);
  }
  for (const State state : states) {
    const auto in = [=](const ComparedRow& frame) { return frame.stateBefore == state; };
    conditions.push_back({fmt::format("that begin in the state {}", nameOf(state)), in});
    conditions.push_back(
        {fmt::format("that begin in the state {} with some speed", nameOf(state)), [=, &log](const ComparedRow& frame) {
           return in(frame) && length(log.rows[frame.row - 1].velocity) > 0.01F;
         }});
  }
  conditions.push_back({"in the air", [](const ComparedRow& frame) { return !frame.groundedBefore; }});
  for (Buttons button = button::run; button <= button::stomp; button *= 2) {
    for (const auto& [verb, set] : {std::pair{"held", &Input::held}, std::pair{"just pressed", &Input::pressed},
                                    std::pair{"just let go", &Input::released}}) {
      conditions.push_back(
          {fmt::format("with {} {}", buttonsText(button), verb), [&log, button, which = set](const ComparedRow& frame) {
             return (log.rows[frame.row].input.*which & button) != 0;
           }});
    }
  }
  return conditions;
}

void addSpeedConditions(std::vector<Circumstance>& conditions, const Agreement& agreement, const GameLog& log) {
  constexpr std::size_t kLimits = 12;
  // Any other cause changes the speed too, and there are many limits to choose from.
  constexpr double kWeight = 0.9;
  const auto speedOf = [&log](const ComparedRow& frame) { return length(log.rows[frame.row - 1].velocity); };
  std::vector<float> speeds;
  for (const ComparedRow& frame : agreement.outcomes) {
    if (!frame.matches) speeds.push_back(speedOf(frame));
  }
  std::sort(speeds.begin(), speeds.end());
  for (std::size_t i = 0; i <= kLimits; ++i) {
    const float speed = speeds[i * (speeds.size() - 1) / kLimits];
    const float low = std::floor(speed * 10) / 10;
    const float high = std::ceil(speed * 10) / 10;
    conditions.push_back({fmt::format("at {} {} or more", low, log.speedUnit),
                          [=](const ComparedRow& frame) { return speedOf(frame) >= low; }, kWeight});
    conditions.push_back({fmt::format("moving at {} {} or less", high, log.speedUnit),
                          [=](const ComparedRow& frame) { return speedOf(frame) > 0 && speedOf(frame) <= high; },
                          kWeight});
  }
}

MissPattern countOf(const Circumstance& condition, const Agreement& agreement) {
  MissPattern pattern{condition.words};
  for (const ComparedRow& frame : agreement.outcomes) {
    if (!condition.holds(frame)) continue;
    ++pattern.frames;
    if (!frame.matches) ++pattern.missed;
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

std::string effectOf(const Circumstance& condition, const Agreement& agreement, const GameLog& log) {
  std::vector<float> gains, shares, turns, across, rises, travels;
  for (const ComparedRow& frame : agreement.outcomes) {
    if (frame.matches || !condition.holds(frame)) continue;
    const LogRow& row = log.rows[frame.row];
    const float predicted = length(frame.velocity);
    travels.push_back(std::fabs(frame.travel));
    gains.push_back(length(row.velocity) - predicted);
    shares.push_back(predicted > 0 ? 100 * gains.back() / predicted : 0);
    across.push_back(length(row.velocity - frame.velocity) - std::fabs(gains.back()));
    turns.push_back(std::fabs(
        reducedFacing(headingOf(row.velocity.x, row.velocity.z) - headingOf(frame.velocity.x, frame.velocity.z))));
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
  std::vector<Circumstance> conditions = conditionsOf(agreement, log);
  addSpeedConditions(conditions, agreement, log);
  const Circumstance* best = nullptr;
  double strongest = 0.4;
  for (const Circumstance& condition : conditions) {
    const MissPattern pattern = countOf(condition, agreement);
    const double strength = correlationOf(pattern, agreement) * condition.weight;
    if (strength <= strongest || pattern.missed < 2) continue;
    strongest = strength;
    best = &condition;
  }
  if (best == nullptr) return std::nullopt;
  MissPattern pattern = countOf(*best, agreement);
  pattern.effect = effectOf(*best, agreement, log);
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
  if (never([](const LogRow& row) { return length(stickOf(row)) > 0; }) &&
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
  std::vector<ComparedRow> onsets;
  auto frame = agreement.outcomes.begin();
  for (const Stretch& stretch : agreement.stretches) {
    while (frame->row != stretch.firstRow) ++frame;
    onsets.push_back(*frame);
    (isCollision(stretch, *frame, log, agreement.tolerance) ? collisions : others) +=
        stretch.lastRow - stretch.firstRow + 1;
  }
  if (10 * collisions > agreement.compared + 10 || others > 1 + agreement.compared / 1000 + collisions / 5) return true;
  const std::vector<Circumstance> conditions = conditionsOf(agreement, log);
  return std::any_of(conditions.begin(), conditions.end(), [&](const Circumstance& condition) {
    if (std::count_if(onsets.begin(), onsets.end(), condition.holds) < 2) return false;
    const MissPattern pattern = countOf(condition, agreement);
    return 3 * pattern.missed > 2 * pattern.frames;
  });
}

bool roundingExplains(const Agreement& agreement, double rounding) {
  // Round stats and steady frames give round velocities too, but then so are the predictions.
  const auto isRound = [&](float value) { return std::fabs(value / rounding - std::round(value / rounding)) < 0.01; };
  const auto count = static_cast<std::size_t>(
      std::count_if(agreement.outcomes.begin(), agreement.outcomes.end(), [&](const ComparedRow& frame) {
        return !frame.matches && frame.error <= 10 * rounding &&
               !(isRound(frame.velocity.x) && isRound(frame.velocity.z));
      }));
  return 3 * count > agreement.compared - agreement.matched && 10 * count > agreement.moving;
}

}  // namespace locosim::calibration
