// The search for the stats that explain a log: coordinate descent, inside an iterated local search.
//
// The loss is in bits (see Objective). It is flat in most stats and has steps in many, so slopes alone would not find
// them. The descent therefore moves one stat at a time. It solves each unexplained frame for the stat, and takes the
// value on which most frames agree, as RANSAC does. Then it tries each switch, scans multiples of each amount, and ends
// with Gauss-Newton steps (polish.cpp).
//
// That stalls where two stats are wrong together, such as a move's switch and its force. A full search then kicks one
// stat to a value that may be worse, refits those that act with it, and keeps the result only if the loss has fallen.
#include <algorithm>
#include <span>

#include "base/bisection.hpp"
#include "features/calibrate/objective.hpp"

namespace locosim::calibration {
namespace {

/// Bits that a change must gain, so that rounding alone moves no stat.
constexpr double kWorthwhile = 1;
/// Bounds the time of each loop. Nearly all end sooner, by hasStalled.
constexpr int kMostRounds = 12;

/// Whether a round gained too little for another to be worth its time.
bool hasStalled(const Objective& objective, double lossBefore) {
  constexpr double kLeastBits = 4;
  constexpr double kLeastShare = 0.005;
  return lossBefore - objective.loss() < kLeastBits + kLeastShare * lossBefore;
}

/// The value that lowers the loss most, or the present one if none is worthwhile.
float bestOf(const Objective& objective, StatId stat, std::span<const float> values) {
  const std::vector<double> changes = objective.changes(stat, values);
  const auto best = std::ranges::min_element(changes);
  if (best == changes.end() || *best >= -kWorthwhile) return objective.stats()[stat];
  return values[static_cast<std::size_t>(best - changes.begin())];
}

bool takeBestOf(Objective& objective, StatId stat, std::span<const float> values) {
  const float best = bestOf(objective, stat, values);
  if (best == objective.stats()[stat]) return false;
  objective.adopt(stat, best);
  return true;
}

// Consensus: the values that single frames ask for.

/// The values of the stat at which some part of this frame's residual vanishes, by bisection toward each extreme.
std::vector<float> solveFrame(const Stats& original, const GameLog& log, const Mismatch& mismatch, StatId stat,
                              float tolerance) {
  constexpr double kPrecision = 0x1p-26;  // of the bracket, which is about all that a float holds
  const float present = original[stat];
  Stats stats = original;
  const auto predictAt = [&](double value) {
    stats[stat] = static_cast<float>(value);
    return predict(stats, mismatch.before, log, mismatch.row);
  };
  std::vector<float> solutions;
  const Residual here = predictAt(present).residual;
  for (const float extreme : extremesOf(stat, original)) {
    const Prediction farthest = predictAt(extreme);
    if (farthest.failure) continue;  // a script may raise an error at such a value
    for (const auto part : kResidualParts) {
      const float sign = here.*part < 0 ? -1 : 1;
      const float there = sign * farthest.residual.*part;
      if (sign * here.*part <= tolerance || there > tolerance) continue;
      // A limit explains a frame at every value beyond some edge. To find the edge, aim just above that flat stretch.
      const float aim = there < -tolerance ? 0 : std::fabs(there) + tolerance / 100;
      const auto missAt = [&](double value) { return sign * predictAt(value).residual.*part; };
      const double precision = kPrecision * std::fabs(static_cast<double>(extreme) - present);
      const auto root = bisect<double>(extreme, present, precision, [&](double value) { return missAt(value) <= aim; });
      // The residual may have jumped over 0.
      if (std::fabs(missAt(root)) <= 2 * tolerance) solutions.push_back(static_cast<float>(root));
    }
  }
  return solutions;
}

/// Removes the largest group that agrees from the sorted solutions, and returns its median.
float takeLargestCluster(std::vector<float>& solutions) {
  constexpr float kAgreement = 0.004F;  // as a share: wider than rounding, and within the 1% to which a fit is pinned
  auto bestFirst = solutions.begin();
  auto bestEnd = solutions.begin();
  for (auto first = solutions.begin(); first != solutions.end(); ++first) {
    const auto end = std::upper_bound(first, solutions.end(), *first + std::fabs(*first) * kAgreement);
    if (end - first <= bestEnd - bestFirst) continue;
    bestFirst = first;
    bestEnd = end;
  }
  const float median = bestFirst[(bestEnd - bestFirst) / 2];
  solutions.erase(bestFirst, bestEnd);
  return median;
}

/// Gives each amount the best of its candidates. All are solved for before any is taken, so that none is solved
/// from what a stat that only stands in for it has left.
void takeConsensus(Objective& objective, const std::vector<StatId>& free) {
  for (int round = 0; round < kMostRounds / 2; ++round) {
    const double before = objective.loss();
    std::vector<std::pair<StatId, std::vector<float>>> proposals;
    for (const StatId stat : free) {
      if (!isScaled(stat, objective.stats()[stat])) continue;
      std::vector<float> values = candidatesFor(objective, stat);
      if (bestOf(objective, stat, values) != objective.stats()[stat]) proposals.emplace_back(stat, std::move(values));
    }
    for (const auto& [stat, values] : proposals) takeBestOf(objective, stat, values);
    if (hasStalled(objective, before)) return;
  }
}

// Line searches, for a stat that no single frame gives.

/// Tries a step either way, with ever shorter steps: from half the gap between two of a scan's values down to 0.1%.
void compassSearch(Objective& objective, StatId stat) {
  constexpr int kMostMoves = 4;  // at one length, which covers two steps of the length before
  for (const float share : {0.06F, 0.03F, 0.015F, 0.007F, 0.003F, 0.001F}) {
    for (int moves = 0; moves < kMostMoves; ++moves) {
      const float value = objective.stats()[stat];
      const float step = std::max(share * scaleOf(stat, value), isContinuous(stat) ? 0.0F : 1.0F);
      if (!takeBestOf(objective, stat, std::array{value - step, value + step})) break;
    }
  }
}

bool showsInLog(const Objective& objective, StatId stat) {
  const std::array<float, 2> extremes = extremesOf(stat, objective.stats());
  return objective.change(stat, extremes[0]) != 0 || objective.change(stat, extremes[1]) != 0;
}

/// Whether it acts in steps, as a timer does. A script's stats have no traits, so there a nudge must change nothing.
bool isStepwise(const Objective& objective, StatId stat) {
  constexpr float kNudge = 0.002F;  // a small part of a frame, for a timer of a second
  if (stat->traits != 0 || !isContinuous(stat)) return stat->is(trait::timer);
  const float value = objective.stats()[stat];
  return objective.change(stat, value * (1 + kNudge), kWorthwhile) == 0 ||
         objective.change(stat, value * (1 - kNudge), kWorthwhile) == 0;
}

/// For a stat that shows only some frames after it acts, which gives the loss many narrow dips.
void gridSearch(Objective& objective, StatId stat) {
  constexpr float kReach = 3;  // times the default
  // Steps of 2% of the default. A stat with no traits gets fewer, since it may need none and a script is slow to play.
  const int points = stat->traits == 0 ? 48 : 160;
  if (!showsInLog(objective, stat)) return;
  std::vector<float> values;
  for (int point = 1; point <= points; ++point)
    values.push_back(kReach * nonZeroValue(stat, 0) * static_cast<float>(point) / static_cast<float>(points));
  if (takeBestOf(objective, stat, values)) compassSearch(objective, stat);
}

void scanMultiples(Objective& objective, StatId stat) {
  // The nearest come first, and so win a tie.
  constexpr std::array<float, 16> kFactors{0.9F, 1.1F, 0.8F, 1.25F, 0.7F,  1.4F, 0.6F, 1.7F,
                                           0.5F, 2,    0.4F, 2.5F,  0.25F, 4,    8,    0};
  if (!showsInLog(objective, stat)) return;
  const float value = objective.stats()[stat];
  std::vector<float> values{stat->defaultValue, -value};
  for (const float factor : kFactors) values.push_back(factor * nonZeroValue(stat, value));
  // Near its present value, polish() does better for a stat that has a slope.
  if (takeBestOf(objective, stat, values) || stat->is(trait::delayed | trait::threshold | trait::readsStick) ||
      isStepwise(objective, stat))
    compassSearch(objective, stat);
}

/// A dead zone and its remap bend every direction, and each can stand in for the other, so their usual values are
/// tried in every combination.
void tryStickRules(Objective& objective, const std::vector<StatId>& free) {
  std::vector<Stats> trials{objective.stats()};
  for (const StatId stat : free) {
    if (!stat->is(trait::readsStick) || !stat->above.empty()) continue;
    const std::vector<float> values = isNumeric(stat)
                                          ? std::vector<float>(stat->usualValues.begin(), stat->usualValues.end())
                                          : otherValuesOf(stat, objective.stats()[stat]);
    for (const Stats& trial : std::exchange(trials, {})) {
      trials.push_back(trial);
      for (const float value : values) trials.push_back(withStat(trial, stat, value));
    }
  }
  for (const Stats& trial : trials) {
    if (trial != objective.stats() && objective.change(trial) < -kWorthwhile) objective.adopt(trial);
  }
}

// Kicks, for a value that is no better until others are right too.

bool actTogether(StatId a, StatId b) { return a->group == b->group || (a->is(trait::steers) && b->is(trait::steers)); }

/// Sets one stat, refits those that act with it, and keeps them all if the loss has fallen.
void kickAndRefit(Objective& objective, StatId kicked, float value, std::vector<StatId> others) {
  // A stat that explains far more than is left unexplained is right as it is, so its kick is not worth the time.
  constexpr double kMostBits = 3000;
  constexpr double kMostTimesTheLoss = 4;
  if (objective.mismatches().empty()) return;
  const double cost = objective.change(kicked, value, kMostBits + kMostTimesTheLoss * objective.loss());
  if (cost == 0 || std::isinf(cost)) return;
  Objective trial = objective;
  trial.adopt(kicked, value);
  // A move that lasts too long hides whatever the game did next, and another version of the rules changes all.
  const bool affectsAll = kicked->is(trait::timer) || (kicked->kind == StatKind::choice && !kicked->is(trait::steers));
  std::erase_if(others, [&](StatId stat) { return stat == kicked || !(affectsAll || actTogether(stat, kicked)); });

  for (const StatId stat : others) {
    if (stat->kind == StatKind::choice || (stat->kind == StatKind::flag && (affectsAll || !isContinuous(kicked))))
      takeBestOf(trial, stat, otherValuesOf(stat, trial.stats()[stat]));
  }
  takeConsensus(trial, others);
  for (const StatId stat : others) {
    const bool timesSameMove = stat->is(trait::timer) && stat->group == kicked->group;
    if (timesSameMove || (affectsAll && stat->is(trait::threshold))) scanMultiples(trial, stat);
  }
  others.push_back(kicked);
  takeConsensus(trial, others);
  if (trial.loss() < objective.loss() - kWorthwhile) objective = trial;
}

/// Where to kick a stat: to its other words or usual values, to what some frames ask for, or back to its default,
/// which undoes its standing in for another.
std::vector<float> kicksFor(const Objective& objective, StatId stat) {
  // One frame may be a collision, but a timer often shows in no more than one.
  const std::size_t quorum = stat->is(trait::timer) ? 1 : 2;
  if (stat->kind == StatKind::choice && !stat->is(trait::readsStick))
    return otherValuesOf(stat, objective.stats()[stat]);
  if (!stat->above.empty()) return {stat->usualValues.begin(), stat->usualValues.end()};
  if (!isContinuous(stat)) return {stat->defaultValue};
  const std::vector<float> candidates = candidatesFor(objective, stat, quorum);
  if (candidates.empty()) return {stat->defaultValue};
  return {candidates.front(), stat->defaultValue};
}

// The two loops.

/// Tries the other values of each flag, choice and count. One that is off is kicked on, since its move may be wrong
/// too.
void trySwitches(Objective& objective, const std::vector<StatId>& free) {
  for (const StatId stat : free) {
    if (isContinuous(stat) || objective.mismatches().empty()) continue;
    const float value = objective.stats()[stat];
    std::vector<float> others = otherValuesOf(stat, value);
    if (stat->kind == StatKind::whole) {
      std::erase_if(others, [&](float other) { return !isCount(stat, value) || std::fabs(other - value) <= 1; });
      others.insert(others.begin(), {value - 1, value + 1});
    }
    const bool changed = takeBestOf(objective, stat, others);
    if (!changed && value == 0 && stat->kind != StatKind::choice) kickAndRefit(objective, stat, 1, free);
  }
}

void leaveLocalMinimum(Objective& objective, const std::vector<StatId>& free) {
  for (const StatId stat : free) {
    if (objective.mismatches().empty()) return;
    if (stat->is(trait::delayed) || isStepwise(objective, stat)) gridSearch(objective, stat);
    for (const float value : kicksFor(objective, stat)) kickAndRefit(objective, stat, value, free);
  }
}

}  // namespace

void descend(Objective& objective, const std::vector<StatId>& free) {
  for (int round = 0; round < kMostRounds && !objective.mismatches().empty(); ++round) {
    const double before = objective.loss();
    objective.shunZeros(round == 0);
    tryStickRules(objective, free);
    takeConsensus(objective, free);
    objective.refreshInitialStates();
    trySwitches(objective, free);
    for (const StatId stat : free) {
      if (isScaled(stat, objective.stats()[stat]) && !objective.mismatches().empty()) scanMultiples(objective, stat);
    }
    objective.shunZeros(false);
    polish(objective, free);
    objective.refreshInitialStates();
    if (hasStalled(objective, before)) return;
  }
}

void searchStats(Objective& objective, const std::vector<StatId>& free) {
  // Where the game has another rule, bending a stat always gains a little more, so later rounds must gain a tenth.
  constexpr double kMostLossLeft = 0.9;
  descend(objective, free);
  for (int round = 0; round < kMostRounds && !objective.mismatches().empty(); ++round) {
    const double before = objective.loss();
    leaveLocalMinimum(objective, free);
    if (hasStalled(objective, before)) return;
    descend(objective, free);
    if (round > 0 && objective.loss() > kMostLossLeft * before) return;
  }
}

std::vector<float> candidatesFor(const Objective& objective, StatId stat, std::size_t quorum) {
  constexpr std::size_t kClusters = 3;  // the largest may be of frames that another wrong stat spoils
  std::vector<float> solutions;
  for (const Mismatch& mismatch : objective.mismatches()) {
    for (const float value : solveFrame(objective.stats(), objective.log(), mismatch, stat, objective.tolerance()))
      solutions.push_back(value);
  }
  std::ranges::sort(solutions);
  std::vector<float> values;
  for (const std::size_t votes = solutions.size(); !solutions.empty() && values.size() < kClusters;) {
    values.push_back(takeLargestCluster(solutions));
    if (votes - solutions.size() < quorum) return {};
  }
  return values;
}

std::vector<float> valuesThatMend(const Stats& stats, const GameLog& log, const Mismatch& mismatch, StatId stat,
                                  float tolerance, int points) {
  const auto misses = [&](float value) {
    return !predict(withStat(stats, stat, value), mismatch.before, log, mismatch.row).matches(tolerance);
  };
  const bool scaled = isScaled(stat, stats[stat]);
  std::vector<float> values =
      scaled ? solveFrame(stats, log, mismatch, stat, tolerance) : otherValuesOf(stat, stats[stat]);
  std::erase_if(values, misses);
  if (values.empty() || !scaled) return values;
  const float edge = values.front();
  const float extreme = extremesOf(stat, stats)[edge > stats[stat] ? 1 : 0];
  if (misses(extreme)) return {edge};
  const float reach = 1.5F * scaleOf(stat, stats[stat]);  // the points are kept where a true value is likely
  const float step = std::clamp(extreme - edge, -reach, reach) / static_cast<float>(points);
  values = {edge};
  for (int point = 1; point <= points; ++point) values.push_back(edge + step * static_cast<float>(point));
  values.push_back(extreme);
  return values;
}

std::optional<StatId> changeStatToNeedFewerExcuses(Objective& objective, const std::vector<StatId>& free) {
  // Enough for two to a frame, over a timer of half a second.
  constexpr int kPoints = 96;
  // A wrong stat needs an excuse nearly whenever it shows, so a few of the frames that it could mend will do.
  constexpr int kMostFrames = 3;
  for (const StatId stat : free) {
    // A turning rate may move a launch as little as the engine's rounding does, so a turned launch proves nothing.
    if (stat->is(trait::delayed)) continue;
    int frames = 0;
    for (const Mismatch& excused : objective.baseline().excused()) {
      const std::vector<float> values =
          valuesThatMend(objective.stats(), objective.log(), excused, stat, objective.tolerance(), kPoints);
      if (takeBestOf(objective, stat, values)) return stat;
      if (!values.empty() && ++frames == kMostFrames) break;
    }
  }
  return std::nullopt;
}

}  // namespace locosim::calibration
