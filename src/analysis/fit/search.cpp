// A frame's prediction is flat in most stats and has steps in many, so slopes alone would not find them. Each round
// takes the values that frames vote for, tries each rule and switch, scans what has no votes, and polishes the whole.
#include "analysis/fit/search.hpp"

#include <algorithm>
#include <span>

#include "analysis/fit/polish.hpp"
#include "analysis/fit/votes.hpp"

namespace locosim {
namespace {

constexpr int kMostRounds = 12;
constexpr int kMostBallots = 6;
/// Bits that a change must gain.
constexpr double kWorthwhile = 1;
/// A long shot may at first cost this many bits, and this many times the loss.
constexpr double kLongShotBits = 3000;
constexpr double kLongShotCost = 4;
constexpr float kMostOfACount = 8;

constexpr std::array<float, 16> kFactors{0.9F, 1.1F, 0.8F, 1.25F, 0.7F,  1.4F, 0.6F, 1.7F,
                                         0.5F, 2,    0.4F, 2.5F,  0.25F, 4,    8,    0};
constexpr std::array<float, 9> kDeadZones{0, 0.05F, 0.1F, 0.125F, 0.15F, 0.2F, 0.25F, 0.3F, 0.4F};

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
  return before - objective.loss() < 4 * kWorthwhile + before / 500;
}

/// The largest gain goes first. Otherwise an acceleration of 0 could explain the frames at a wrong top speed.
void takeVotes(Objective& objective, const std::vector<StatId>& free) {
  struct Ballot {
    StatId stat;
    std::vector<float> values;
    double change;
  };
  for (int round = 0; round < kMostBallots; ++round) {
    const double before = objective.loss();
    std::vector<Ballot> ballots;
    for (const StatId stat : free) {
      if (!isContinuous(stat)) continue;
      std::vector<float> values = valuesVotedFor(objective, stat);
      const double change = bestOf(objective, stat, values).change;
      if (change < -kWorthwhile) ballots.push_back({stat, std::move(values), change});
    }
    std::stable_sort(ballots.begin(), ballots.end(), [](const auto& a, const auto& b) { return a.change < b.change; });
    for (const Ballot& ballot : ballots) takeBestOf(objective, ballot.stat, ballot.values);
    if (gainedLittle(objective, before)) return;
  }
}

void closeIn(Objective& objective, StatId stat) {
  for (const float share : {0.06F, 0.03F, 0.015F, 0.007F, 0.003F, 0.001F}) {
    for (int moves = 0; moves < 4; ++moves) {
      const float value = objective.stats()[stat];
      const float step = share * scaleOf(stat, value);
      if (!takeBestOf(objective, stat, std::array{value - step, value + step})) break;
    }
  }
}

bool matters(const Objective& objective, StatId stat) {
  const std::array<float, 2> extremes = extremesOf(stat, objective.stats()[stat]);
  return objective.change(stat, extremes[0]) != 0 || objective.change(stat, extremes[1]) != 0;
}

/// For a stat that shows only some frames after it acts, which gives the loss many narrow dips.
void comb(Objective& objective, StatId stat) {
  constexpr int kTeeth = 160;
  if (!matters(objective, stat)) return;
  std::vector<float> values;
  for (int tooth = 1; tooth <= kTeeth; ++tooth)
    values.push_back(3 * stat->defaultValue * static_cast<float>(tooth) / kTeeth);
  if (takeBestOf(objective, stat, values)) closeIn(objective, stat);
}

void scan(Objective& objective, StatId stat) {
  if (!matters(objective, stat)) return;
  const float value = objective.stats()[stat];
  std::vector<float> values{stat->defaultValue, -value};
  for (const float factor : kFactors) values.push_back(factor * (value != 0 ? value : stat->defaultValue));
  takeBestOf(objective, stat, values);
  closeIn(objective, stat);
}

/// The dead zone and its remap bend every direction, and each can stand in for the other, so they are tried in pairs.
void tryStickRules(Objective& objective, const std::vector<StatId>& free) {
  const auto isFree = [&](StatId stat) { return std::count(free.begin(), free.end(), stat) > 0; };
  std::vector<float> zones{objective.stats()["deadZone"]};
  if (isFree("deadZone")) zones.insert(zones.end(), kDeadZones.begin(), kDeadZones.end());
  for (const float zone : zones) {
    for (const float rule : {remap::subtract, remap::bySign, remap::outward}) {
      Stats other = objective.stats();
      other["deadZone"] = zone;
      if (isFree("deadZoneRemap")) other["deadZoneRemap"] = rule;
      if (other != objective.stats() && objective.change(other) < -kWorthwhile) objective.adopt(other);
    }
  }
}

std::vector<float> otherValuesOf(StatId stat, float value) {
  const float most = stat->kind == StatKind::flag ? 1 : stat->kind == StatKind::choice ? 2 : kMostOfACount;
  std::vector<float> values;
  for (int other = 0; other <= static_cast<int>(most); ++other) {
    if (static_cast<float>(other) != value) values.push_back(static_cast<float>(other));
  }
  return values;
}

bool actTogether(StatId a, StatId b) {
  const auto steers = [](StatId stat) {
    return stat->group == StatGroup::ground || stat->group == StatGroup::running || stat == StatId("airAcceleration") ||
           stat == StatId("overspeed");
  };
  return a->group == b->group || (steers(a) && steers(b));
}

/// For a value that is no better until others are right too: a move's switch and its stats, or a drop's force and the
/// hover before it.
void tryWithOthers(Objective& objective, StatId changed, float value, std::vector<StatId> free) {
  if (objective.puzzles().empty()) return;
  // A stat that explains far more than is left unexplained is not standing in for another.
  const double cost = objective.change(changed, value, kLongShotBits + kLongShotCost * objective.loss());
  if (cost == 0 || std::isinf(cost)) return;
  Objective trial = objective;
  trial.adopt(changed, value);
  // A move that lasts too long hides whatever the game did next.
  const bool hidesAll = changed->unit == "s";
  std::erase_if(free, [&](StatId stat) { return stat == changed || !(hidesAll || actTogether(stat, changed)); });
  for (const StatId stat : free) {
    if (stat->kind == StatKind::choice || (stat->kind == StatKind::flag && (hidesAll || !isContinuous(changed))))
      takeBestOf(trial, stat, otherValuesOf(stat, trial.stats()[stat]));
  }
  takeVotes(trial, free);
  for (const StatId stat : free) {
    if (stat->unit == "s" ? stat->group == changed->group : hidesAll && stat == StatId("brakeThreshold"))
      scan(trial, stat);
  }
  // While a move was switched off, or as good as, nothing could show its timers.
  const bool revived = objective.stats()[changed] < value / 10;
  for (const StatId stat : free) {
    if (revived && stat->unit == "s" && stat->group == changed->group) comb(trial, stat);
  }
  free.push_back(changed);
  takeVotes(trial, free);
  if (changed->group == StatGroup::rule) polish(trial, free);
  if (trial.loss() < objective.loss() - kWorthwhile) objective = trial;
}

void trySwitches(Objective& objective, const std::vector<StatId>& free) {
  for (const StatId stat : free) {
    if (isContinuous(stat) || objective.puzzles().empty()) continue;
    const float value = objective.stats()[stat];
    const bool changed = takeBestOf(objective, stat, otherValuesOf(stat, value));
    if (!changed && value == 0 && stat->kind != StatKind::choice) tryWithOthers(objective, stat, 1, free);
  }
}

/// The values that might lead out of a dead end. The default undoes a stat that is standing in for another.
std::vector<float> longShotsFor(const Objective& objective, StatId stat) {
  constexpr std::size_t kQuorum = 2;
  if (stat == StatId("overspeed")) return otherValuesOf(stat, objective.stats()[stat]);
  if (stat == StatId("deadZoneMax")) return {0.8F, 0.9F, 1, 1.15F, 1.3F, 1.5F};
  if (!isContinuous(stat)) return {stat->defaultValue};
  std::vector<float> values = valuesVotedFor(objective, stat, stat->unit == "s" ? 1 : kQuorum);
  values.resize(std::min<std::size_t>(values.size(), 1));
  values.push_back(stat->defaultValue);
  return values;
}

/// A log may begin in a move whose stats are not yet known, and so cannot be recognised.
void tryStarts(Objective& objective, const std::vector<StatId>& free) {
  constexpr std::size_t kFirstRows = 8;
  const auto early = [](const Puzzle& puzzle) { return puzzle.row <= kFirstRows; };
  for (const State state : {State::backflip, State::glide, State::dive, State::crouch, State::crawl, State::brake}) {
    if (objective.log().has.state || std::none_of(objective.puzzles().begin(), objective.puzzles().end(), early))
      return;
    Objective trial = objective;
    trial.assumeStartIn(state);
    takeVotes(trial, free);
    trial.refreshFootings();
    if (trial.loss() < objective.loss() - kWorthwhile) objective = trial;
  }
}

void tryLongShots(Objective& objective, const std::vector<StatId>& free) {
  tryStarts(objective, free);
  for (const StatId stat : free) {
    if (objective.puzzles().empty()) return;
    if (stat->unit == "s" || stat->unit == "deg/s") comb(objective, stat);
    for (const float value : longShotsFor(objective, stat)) tryWithOthers(objective, stat, value, free);
  }
}

}  // namespace

void searchStats(Objective& objective, const std::vector<StatId>& free) {
  for (int round = 0; round < kMostRounds && !objective.puzzles().empty(); ++round) {
    const double before = objective.loss();
    tryStickRules(objective, free);
    takeVotes(objective, free);
    objective.refreshFootings();
    trySwitches(objective, free);
    for (const StatId stat : free) {
      if (isContinuous(stat) && !objective.puzzles().empty()) scan(objective, stat);
    }
    polish(objective, free);
    objective.refreshFootings();
    if (gainedLittle(objective, before)) tryLongShots(objective, free);
    if (gainedLittle(objective, before)) return;
  }
}

}  // namespace locosim
