#include "features/calibrate/fit.hpp"

#include <algorithm>

#include "features/calibrate/objective.hpp"
#include "sim/trace/trace.hpp"

namespace locosim::calibration {
namespace {

/// In bits.
constexpr double kDeadEnd = 8;
constexpr int kMostStatsBehindExcuses = 4;
/// In m/s. Misses beyond this are the model's or the stats' fault, not rounding's.
constexpr float kMostNoise = 0.1F;
constexpr float kMostContactNoise = 0.02F;

float toleranceForRounding(const GameLog& log) {
  return std::clamp(static_cast<float>(2 * log.rounding), kDefaultLogTolerance, kMostNoise);
}

/// Enough for the rounding of dt and the stick, and for an engine's contacts, which show only in the misses that are
/// left.
float toleranceFor(const Objective& fitted) {
  std::vector<float> sizes;
  for (const Residual& miss : fitted.residualsOf(fitted.stats())) {
    const float size = std::max({std::fabs(miss.along), std::fabs(miss.across), std::fabs(miss.vertical)});
    if (size > 0) sizes.push_back(size);
  }
  if (sizes.empty()) return kDefaultLogTolerance;
  std::sort(sizes.begin(), sizes.end());
  const auto within = [&](float size) { return std::upper_bound(sizes.begin(), sizes.end(), size) - sizes.begin(); };
  const float noise = 5 * sizes[sizes.size() / 2];
  // Misses that large in a log with all its digits are not noise.
  const double rounding = fitted.log().rounding;
  const float most = rounding == 0 ? kMostContactNoise : kMostNoise;
  // Round stats and steady frames give round velocities, which are exact.
  const bool exact = 20 * within(static_cast<float>(rounding / 50)) > 19 * within(fitted.tolerance());
  const float least = exact ? kDefaultLogTolerance : toleranceForRounding(fitted.log());
  // Noise comes in all small sizes and thins out as it grows. The misses of a wrong rule do neither.
  const bool noisy = 50 * (within(kDefaultLogTolerance) - within(kDefaultLogTolerance / 4)) > std::ssize(sizes);
  for (const float tidy : {0.001F, 0.002F, 0.005F, 0.01F, 0.02F, 0.05F, kMostNoise}) {
    const auto beyond = within(4 * tidy) - within(tidy);
    const bool justMissed = noisy && tidy < kMostContactNoise && beyond > within(16 * tidy) - within(4 * tidy);
    if (noise <= tidy && tidy <= most && !justMissed) return std::max(tidy, least);
  }
  return least;
}

/// Whether it acts on the vertical velocity alone. Of a stat with no traits, that is found by trying.
bool isVertical(StatId stat, const Stats& stats, const GameLog& log) {
  if (stat->traits != 0 || !isNumeric(stat)) return stat->is(trait::vertical);
  std::size_t vertical = 0;
  std::size_t lateral = 0;
  const float value = extremesOf(stat, stats)[1] > stats[stat] * 1.25F ? stats[stat] * 1.25F : stats[stat] * 0.8F;
  const Stats other = withStat(stats, stat, value);
  predictLog({stats, log, {.tolerance = kDefaultLogTolerance, .hasty = true}}, [&](std::size_t row, const Attempt& at) {
    const Body with = predict(stats, at.before, log, row).body;
    const Body without = predict(other, at.before, log, row).body;
    if (with.verticalVelocity != without.verticalVelocity) ++vertical;
    if (length(with.velocity - without.velocity) > 0) ++lateral;
    return true;
  });
  return vertical > 10 * lateral;
}

Objective judged(const GameLog& log, const Stats& found, const Stats& start, const std::vector<StatId>& free,
                 Leeway leeway, double* lossAsFound = nullptr) {
  Objective judge(log, found, leeway, Purpose::judging);
  polish(judge, free);
  for (int round = 0; round < kMostStatsBehindExcuses && changeStatToNeedFewerExcuses(judge, free);) ++round;
  if (lossAsFound != nullptr) *lossAsFound = judge.loss();
  restoreUnproven(judge, start, free);
  return judge;
}

void preferUsualStats(Objective& judge, const Stats& start, const std::vector<StatId>& free, Leeway leeway,
                      unsigned threads) {
  Stats plain = judge.stats();
  std::vector<StatId> usual;
  bool mimics = false;
  for (const StatId stat : free) {
    if (!canMimic(stat)) usual.push_back(stat);
    if (!canMimic(stat) || plain[stat] == stat->defaultValue) continue;
    mimics = mimics || plain[stat] != start[stat];
    if (plain[stat] != start[stat] || !isContinuous(stat)) plain[stat] = stat->defaultValue;
  }
  if (!mimics) return;
  Objective search(judge.log(), plain, leeway, Purpose::searching, threads);
  descend(search, usual);
  if (Objective other = judged(judge.log(), search.stats(), start, free, leeway); other.loss() < judge.loss() + 1)
    judge = std::move(other);
}

/// `dtFault` is that of the start at the default tolerance, since a wider one only hides it.
void diagnose(Fit& found, const GameLog& log, const Stats& start, const std::string& dtFault) {
  found.systematic = missesAreSystematic(found.after, log);
  if (found.systematic) found.pattern = patternOf(found.after, log);
  if (!found.after.stretches.empty()) found.logFault = faultOfLog(found.before, log, start);
  // Stats can make up for the rounding of a steady dt, but not of an uneven one, so a close fit bears that out.
  const bool isBorneOut = !log.isSteady() && !found.systematic && found.after.tolerance <= kDefaultLogTolerance;
  found.dtIsInDoubt = !dtFault.empty() && !isBorneOut && found.stats != start;
  if (found.dtIsInDoubt && found.logFault.empty()) found.logFault = dtFault;
}

}  // namespace

Fit fit(const GameLog& log, const Stats& start, const std::vector<StatId>& free, std::optional<float> tolerance,
        unsigned threads) {
  // What is wrong with the start is an error, not a miss.
  const std::string dtFault = faultOfDt(agreementOf(start, log, {kDefaultLogTolerance}), log);
  // Without the vertical velocity or the height, vertical stats show only together, in the time until a landing.
  std::vector<StatId> held;
  for (const StatId stat : free) {
    if (!log.showsHeight() && isVertical(stat, start, log)) held.push_back(stat);
  }
  const bool blind = !log.showsHeight() && held.size() != 1;
  std::vector<StatId> moving = free;
  std::erase_if(moving, [&](StatId stat) {
    return blind && (stat->is(trait::allowsJump) || std::count(held.begin(), held.end(), stat) > 0);
  });

  const bool flies = std::ranges::any_of(log.rows, [](const LogRow& row) { return !row.grounded || !row.input.floor; });
  Leeway leeway{tolerance.value_or(toleranceForRounding(log)), blind && !log.has.grounded && flies, true};
  // What only some editions have must not stand in for a stat that all have, so it joins in later.
  std::vector<StatId> usual = moving;
  std::erase_if(usual, [&](StatId stat) { return canMimic(stat) && start[stat] == stat->defaultValue; });
  Leeway hasty = leeway;
  hasty.hasty = true;
  Objective search(log, start, hasty, Purpose::searching, threads);
  descend(search, usual);
  if (!tolerance) leeway.tolerance = toleranceFor(search);
  search = Objective(log, search.stats(), leeway, Purpose::searching, threads);
  searchStats(search, moving);

  if (!tolerance) leeway.tolerance = toleranceFor(search);

  double lossAsFound = 0;
  Objective judge = judged(log, search.stats(), start, moving, leeway, &lossAsFound);
  // If taking back what was unproven helped, it had led the search into a dead end.
  // A stricter test, too, may show what the search could not see.
  const bool stricter = leeway.tolerance < search.tolerance();
  if (judge.loss() < lossAsFound - kDeadEnd || (stricter && judge.mismatches().size() > search.mismatches().size())) {
    search = Objective(log, judge.stats(), leeway, Purpose::searching, threads);
    searchStats(search, moving);
    if (Objective second = judged(log, search.stats(), start, moving, leeway); second.loss() < judge.loss())
      judge = std::move(second);
  }
  preferUsualStats(judge, start, moving, leeway, threads);
  for (const StatId stat : moving) {
    const float value = judge.stats()[stat];
    if (isScaled(stat, value) && value != start[stat] && !isUnset(stat, value)) roundOff(judge, stat, start[stat]);
  }
  leeway.anyFacing = false;
  Fit found{
      judge.stats(), {}, agreementOf(start, log, leeway), agreementOf(judge.stats(), log, leeway), leeway.anyGround};
  const std::vector<Estimate> estimates = estimatesOf(judge, start, moving);
  auto next = estimates.begin();
  for (const StatId stat : free) {
    found.estimates.push_back(next != estimates.end() && next->stat == stat ? *next++ : Estimate{stat, Evidence::none});
  }
  diagnose(found, log, start, dtFault);
  return found;
}

Patch patchOf(const Fit& fit, const Stats& start, bool named) {
  Patch patch;
  for (const Estimate& estimate : fit.estimates) {
    const StatId stat = estimate.stat;
    const bool pinned = estimate.evidence == Evidence::pinned;
    if (fit.stats[stat] == start[stat]) {
      // An asset that was not the start may differ in a stat that the log only confirms.
      if (pinned && !stat->is(trait::rule | trait::optional) && !fit.systematic) patch.stats.push_back(stat);
    } else {
      ((pinned || estimate.narrow) && !estimate.unfounded ? patch.stats : patch.withheld).push_back(stat);
    }
  }
  patch.refused = fit.after.isGroundless() || fit.dtIsInDoubt ||
                  (fit.systematic && (!named || !patch.withheld.empty() || patch.stats.empty()));
  if (patch.refused) patch.stats.clear();
  return patch;
}

}  // namespace locosim::calibration
