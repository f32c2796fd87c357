#include "features/calibrate/objective.hpp"

#include <algorithm>
#include <span>

namespace locosim::calibration {
namespace {

constexpr int kHalvings = 26;
constexpr int kClusters = 3;
/// Candidates within this share of each other agree.
constexpr float kAgreement = 0.004F;

/// An extreme with which the controller fails is drawn in, for the frames that follow too.
void addCandidates(Stats stats, const GameLog& log, const Mismatch& mismatch, StatId stat, float tolerance,
                   std::array<float, 2>& extremes, std::vector<float>& candidates) {
  const float present = stats[stat];
  const auto predictAt = [&](float value) {
    stats[stat] = value;
    return predict(stats, mismatch.before, log, mismatch.row);
  };
  const auto missAt = [&](float value) { return predictAt(value).residual; };
  const Residual here = missAt(present);
  for (float& extreme : extremes) {
    const Prediction farthest = predictAt(extreme);
    if (farthest.failure) {
      extreme += (present - extreme) / 4;
      continue;
    }
    const Residual& there = farthest.residual;
    for (const auto part : kResidualParts) {
      const float sign = here.*part < 0 ? -1 : 1;
      if (sign * here.*part <= tolerance || sign * there.*part > tolerance) continue;
      // A limit explains a frame at every value beyond some edge, and it is the edge that is wanted.
      const float level = sign * there.*part < -tolerance ? 0 : std::fabs(there.*part) + tolerance / 100;
      float wrong = present;
      float right = extreme;
      for (int halving = 0; halving < kHalvings; ++halving) {
        const float middle = (wrong + right) / 2;
        (sign * missAt(middle).*part > level ? wrong : right) = middle;
      }
      if (std::fabs(missAt(right).*part) <= 2 * tolerance) candidates.push_back(right);
    }
  }
}

/// Removes the largest group that agrees from the sorted candidates, and returns its middle.
float takeLargestCluster(std::vector<float>& candidates) {
  auto bestFirst = candidates.begin();
  auto bestEnd = candidates.begin();
  for (auto first = candidates.begin(); first != candidates.end(); ++first) {
    const auto end = std::upper_bound(first, candidates.end(), *first + std::fabs(*first) * kAgreement);
    if (end - first <= bestEnd - bestFirst) continue;
    bestFirst = first;
    bestEnd = end;
  }
  const float middle = bestFirst[(bestEnd - bestFirst) / 2];
  candidates.erase(bestFirst, bestEnd);
  return middle;
}

// A frame's prediction is flat in most stats and has steps in many, so slopes alone would not find them. Each round
// takes the values that single frames ask for, tries each rule and switch, scans what has no candidates, and polishes
// the whole.

constexpr int kMostRounds = 12;
constexpr int kMostCandidateRounds = 6;
/// Bits that a change must gain.
constexpr double kWorthwhile = 1;
/// A long shot may at first cost this many bits, and this many times the loss.
constexpr double kLongShotBits = 3000;
constexpr double kLongShotCost = 4;

constexpr std::array<float, 16> kFactors{0.9F, 1.1F, 0.8F, 1.25F, 0.7F,  1.4F, 0.6F, 1.7F,
                                         0.5F, 2,    0.4F, 2.5F,  0.25F, 4,    8,    0};

struct Offer {
  float value;
  double change;
};

Offer bestOf(const Objective& objective, StatId stat, std::span<const float> values) {
  Offer best{objective.stats()[stat], -kWorthwhile};
  const std::vector<double> changes = objective.changes(stat, values);
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (changes[i] < best.change) best = {values[i], changes[i]};
  }
  return best;
}

bool takeBestOf(Objective& objective, StatId stat, std::span<const float> values) {
  const Offer best = bestOf(objective, stat, values);
  if (best.value == objective.stats()[stat]) return false;
  objective.adopt(stat, best.value);
  return true;
}

bool gainedLittle(const Objective& objective, double before) {
  return before - objective.loss() < 4 * kWorthwhile + before / 200;
}

/// The largest gain goes first. Otherwise an acceleration of 0 could explain the frames at a wrong top speed.
void takeCandidates(Objective& objective, const std::vector<StatId>& free) {
  struct Proposal {
    StatId stat;
    std::vector<float> values;
    double change;
  };
  for (int round = 0; round < kMostCandidateRounds; ++round) {
    const double before = objective.loss();
    std::vector<Proposal> proposals;
    for (const StatId stat : free) {
      if (!isScaled(stat, objective.stats()[stat])) continue;
      std::vector<float> values = candidatesFor(objective, stat);
      const double change = bestOf(objective, stat, values).change;
      if (change < -kWorthwhile) proposals.push_back({stat, std::move(values), change});
    }
    std::stable_sort(proposals.begin(), proposals.end(),
                     [](const auto& a, const auto& b) { return a.change < b.change; });
    for (const Proposal& proposal : proposals) takeBestOf(objective, proposal.stat, proposal.values);
    if (gainedLittle(objective, before)) return;
  }
}

void closeIn(Objective& objective, StatId stat) {
  for (const float share : {0.06F, 0.03F, 0.015F, 0.007F, 0.003F, 0.001F}) {
    for (int moves = 0; moves < 4; ++moves) {
      const float value = objective.stats()[stat];
      const float step = std::max(share * scaleOf(stat, value), isContinuous(stat) ? 0.0F : 1.0F);
      if (!takeBestOf(objective, stat, std::array{value - step, value + step})) break;
    }
  }
}

bool matters(const Objective& objective, StatId stat) {
  const std::array<float, 2> extremes = extremesOf(stat, objective.stats());
  return objective.change(stat, extremes[0]) != 0 || objective.change(stat, extremes[1]) != 0;
}

/// Whether it acts in steps, as a timer does. Of a stat with no traits, that is found by trying.
bool isStepwise(const Objective& objective, StatId stat) {
  if (stat->traits != 0 || !isContinuous(stat)) return stat->is(trait::timer);
  const float value = objective.stats()[stat];
  return objective.change(stat, value * 1.002F, 1) == 0 || objective.change(stat, value * 0.998F, 1) == 0;
}

/// For a stat that shows only some frames after it acts, which gives the loss many narrow dips.
void gridSearch(Objective& objective, StatId stat) {
  // Of a stat with no traits it is only a guess that this is needed, and a script is slow to play.
  const int points = stat->traits == 0 ? 48 : 160;
  if (!matters(objective, stat)) return;
  std::vector<float> values;
  for (int point = 1; point <= points; ++point)
    values.push_back(3 * nonZeroValue(stat, 0) * static_cast<float>(point) / static_cast<float>(points));
  if (takeBestOf(objective, stat, values)) closeIn(objective, stat);
}

void scan(Objective& objective, StatId stat) {
  if (!matters(objective, stat)) return;
  const float value = objective.stats()[stat];
  std::vector<float> values{stat->defaultValue, -value};
  for (const float factor : kFactors) values.push_back(factor * nonZeroValue(stat, value));
  // Near its present value, polish() does better for a stat that has a slope.
  if (takeBestOf(objective, stat, values) || stat->is(trait::delayed | trait::threshold | trait::readsStick) ||
      isStepwise(objective, stat))
    closeIn(objective, stat);
}

std::vector<float> evenlyOver(const std::array<float, 2>& range) {
  constexpr int kParts = 24;
  std::vector<float> values;
  for (int i = 0; i <= kParts; ++i) values.push_back(range[0] + (range[1] - range[0]) * static_cast<float>(i) / kParts);
  return values;
}

/// A dead zone and its remap bend every direction, and each can stand in for the other, so they are tried in pairs.
void tryStickRules(Objective& objective, const std::vector<StatId>& free, bool unusual = false) {
  std::vector<Stats> trials{objective.stats()};
  for (const StatId stat : free) {
    if (!stat->is(trait::readsStick) || !stat->above.empty()) continue;
    std::vector<float> values = isNumeric(stat) ? std::vector<float>(stat->usualValues.begin(), stat->usualValues.end())
                                                : otherValuesOf(stat, objective.stats()[stat]);
    if (unusual && isContinuous(stat)) values = evenlyOver(extremesOf(stat, objective.stats()));
    for (const Stats& trial : std::exchange(trials, {})) {
      trials.push_back(trial);
      for (const float value : values) trials.emplace_back(trial)[stat] = value;
    }
  }
  for (const Stats& trial : trials) {
    if (trial != objective.stats() && objective.change(trial) < -kWorthwhile) objective.adopt(trial);
  }
}

bool actTogether(StatId a, StatId b) { return a->group == b->group || (a->is(trait::steers) && b->is(trait::steers)); }

/// For a value that is no better until others are right too: a move's switch and its stats, or a drop's force and the
/// hover before it.
void tryWithOthers(Objective& objective, StatId changed, float value, std::vector<StatId> free) {
  if (objective.mismatches().empty()) return;
  // A stat that explains far more than is left unexplained is not standing in for another.
  const double cost = objective.change(changed, value, kLongShotBits + kLongShotCost * objective.loss());
  if (cost == 0 || std::isinf(cost)) return;
  Objective trial = objective;
  trial.adopt(changed, value);
  // A move that lasts too long hides whatever the game did next, and another version of the rules changes all.
  const bool hidesAll = changed->is(trait::timer) || (changed->kind == StatKind::choice && !changed->is(trait::steers));
  std::erase_if(free, [&](StatId stat) { return stat == changed || !(hidesAll || actTogether(stat, changed)); });
  for (const StatId stat : free) {
    if (stat->kind == StatKind::choice || (stat->kind == StatKind::flag && (hidesAll || !isContinuous(changed))))
      takeBestOf(trial, stat, otherValuesOf(stat, trial.stats()[stat]));
  }
  takeCandidates(trial, free);
  for (const StatId stat : free) {
    if (stat->is(trait::timer) ? stat->group == changed->group : hidesAll && stat->is(trait::threshold))
      scan(trial, stat);
  }
  // While a move was switched off, or as good as, nothing could show its timers.
  const bool revived = objective.stats()[changed] < value / 10;
  for (const StatId stat : free) {
    if (revived && stat->is(trait::timer) && stat->group == changed->group) gridSearch(trial, stat);
  }
  free.push_back(changed);
  takeCandidates(trial, free);
  if (changed->is(trait::rule)) polish(trial, free);
  if (trial.loss() < objective.loss() - kWorthwhile) objective = trial;
}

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
    if (!changed && value == 0 && stat->kind != StatKind::choice) tryWithOthers(objective, stat, 1, free);
  }
}

/// The values that might lead out of a dead end. The default undoes a stat that is standing in for another.
std::vector<float> longShotsFor(const Objective& objective, StatId stat) {
  constexpr std::size_t kQuorum = 2;
  if (stat->kind == StatKind::choice && !stat->is(trait::readsStick))
    return otherValuesOf(stat, objective.stats()[stat]);
  if (!stat->above.empty()) return {stat->usualValues.begin(), stat->usualValues.end()};
  if (!isContinuous(stat)) return {stat->defaultValue};
  std::vector<float> values = candidatesFor(objective, stat, stat->is(trait::timer) ? 1 : kQuorum);
  values.resize(std::min<std::size_t>(values.size(), 1));
  values.push_back(stat->defaultValue);
  return values;
}

/// A log may begin in a move whose stats are not yet known, and so cannot be recognised.
void tryStarts(Objective& objective, const std::vector<StatId>& free) {
  constexpr std::size_t kFirstRows = 8;
  const auto early = [](const Mismatch& mismatch) { return mismatch.row <= kFirstRows; };
  for (const State state : {State::backflip, State::glide, State::dive, State::crouch, State::crawl, State::brake}) {
    if (objective.log().has.state || std::none_of(objective.mismatches().begin(), objective.mismatches().end(), early))
      return;
    if (!objective.stats().description().has(state)) continue;
    Objective trial = objective;
    trial.assumeStartIn(state);
    takeCandidates(trial, free);
    trial.refreshInitialStates();
    if (trial.loss() < objective.loss() - kWorthwhile) objective = trial;
  }
}

void tryLongShots(Objective& objective, const std::vector<StatId>& free) {
  tryStarts(objective, free);
  if (!objective.mismatches().empty()) tryStickRules(objective, free, true);
  for (const StatId stat : free) {
    if (objective.mismatches().empty()) return;
    if (stat->is(trait::delayed) || isStepwise(objective, stat)) gridSearch(objective, stat);
    for (const float value : longShotsFor(objective, stat)) tryWithOthers(objective, stat, value, free);
  }
}

void descend(Objective& objective, const std::vector<StatId>& free) {
  for (int round = 0; round < kMostRounds && !objective.mismatches().empty(); ++round) {
    const double before = objective.loss();
    objective.shunZeros(round == 0);
    tryStickRules(objective, free);
    takeCandidates(objective, free);
    objective.refreshInitialStates();
    trySwitches(objective, free);
    for (const StatId stat : free) {
      if (isScaled(stat, objective.stats()[stat]) && !objective.mismatches().empty()) scan(objective, stat);
    }
    objective.shunZeros(false);
    polish(objective, free);
    objective.refreshInitialStates();
    if (gainedLittle(objective, before)) return;
  }
}

}  // namespace

std::vector<float> candidatesFor(const Objective& objective, StatId stat, std::size_t quorum) {
  std::array<float, 2> extremes = extremesOf(stat, objective.stats());
  std::vector<float> candidates;
  for (const Mismatch& mismatch : objective.mismatches())
    addCandidates(objective.stats(), objective.log(), mismatch, stat, objective.tolerance(), extremes, candidates);
  std::sort(candidates.begin(), candidates.end());
  std::vector<float> values;
  for (const std::size_t cast = candidates.size(); !candidates.empty() && values.size() < kClusters;) {
    values.push_back(takeLargestCluster(candidates));
    if (cast - candidates.size() < quorum) return {};
  }
  if (!candidates.empty()) values.push_back(candidates.front());
  if (candidates.size() > 1) values.push_back(candidates.back());
  return values;
}

std::vector<float> valuesThatMend(const Stats& stats, const GameLog& log, const Mismatch& mismatch, StatId stat,
                                  float tolerance, int points) {
  Stats other = stats;
  const auto misses = [&](float value) {
    other[stat] = value;
    return !predict(other, mismatch.before, log, mismatch.row).matches(tolerance);
  };
  std::vector<float> values;
  std::array<float, 2> extremes = extremesOf(stat, stats);
  if (isScaled(stat, stats[stat])) {
    addCandidates(stats, log, mismatch, stat, tolerance, extremes, values);
  } else {
    values = otherValuesOf(stat, stats[stat]);
  }
  std::erase_if(values, misses);
  if (values.empty() || !isScaled(stat, stats[stat])) return values;
  const float edge = values.front();
  const float extreme = extremes[edge > stats[stat] ? 1 : 0];
  if (misses(extreme)) return {edge};
  const float reach = 1.5F * scaleOf(stat, stats[stat]);
  const float step = std::clamp(extreme - edge, -reach, reach) / static_cast<float>(points);
  values = {edge};
  for (int point = 1; point <= points; ++point) values.push_back(edge + step * static_cast<float>(point));
  values.push_back(extreme);
  return values;
}

std::optional<StatId> spareExcuses(Objective& objective, const std::vector<StatId>& free) {
  // Enough for two to a frame, over a timer of half a second.
  constexpr int kPoints = 96;
  // A wrong stat needs an excuse nearly whenever it shows, so a few of the frames that it could mend will do.
  constexpr int kMostFrames = 3;
  for (const StatId stat : free) {
    // It may account for as little of a launch's direction as the engine's rounding does.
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

void searchStats(Objective& objective, const std::vector<StatId>& free, Effort effort) {
  if (effort == Effort::quick) return descend(objective, free);
  for (int round = 0; round < kMostRounds && !objective.mismatches().empty(); ++round) {
    const double before = objective.loss();
    tryLongShots(objective, free);
    if (gainedLittle(objective, before)) return;
    descend(objective, free);
    // Where the game has another rule, there is always a little more to gain by bending a stat.
    if (round > 0 && objective.loss() > before * 0.9) return;
  }
}

}  // namespace locosim::calibration
