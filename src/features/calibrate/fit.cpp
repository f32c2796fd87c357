#include "features/calibrate/fit.hpp"

#include <algorithm>

#include "features/calibrate/objective.hpp"
#include "sim/trace.hpp"

namespace locosim::calibration {
namespace {

/// Without the vertical velocity, these show only together, in the time until a landing.
bool isVertical(StatId stat) { return stat->is(trait::vertical); }

/// In bits.
constexpr double kDeadEnd = 8;
/// In m/s. Misses beyond this are the model's or the stats' fault, not rounding's.
constexpr float kMostNoise = 0.1F;

/// Enough for the rounding of dt and the stick too, which shows only in the misses that are left.
float toleranceFor(const Objective& fitted) {
  std::vector<float> sizes;
  for (const Residual& miss : fitted.residualsOf(fitted.stats())) {
    const float size = std::max({std::fabs(miss.along), std::fabs(miss.across), std::fabs(miss.vertical)});
    if (size > 0) sizes.push_back(size);
  }
  if (sizes.empty()) return fitted.tolerance();
  std::sort(sizes.begin(), sizes.end());
  const float noise = 5 * sizes[sizes.size() / 2];
  // Misses that large in a log with all its digits are not noise.
  if (noise > 10 * kDefaultLogTolerance && roundingOf(fitted.log()) == 0) return fitted.tolerance();
  for (const float tidy : {0.001F, 0.002F, 0.005F, 0.01F, 0.02F, 0.05F, kMostNoise}) {
    if (noise <= tidy) return std::max(tidy, fitted.tolerance());
  }
  return fitted.tolerance();
}

/// Bits of loss that count as evidence: half of what one unexplained velocity costs.
constexpr double kEvidence = 4;
/// Bits that a rounder number may cost.
constexpr double kRoundingSlack = 0.5;
/// A change of this share of a number may cost this share of the loss too, since noise alone could.
constexpr double kNegligible = 1e-4;
constexpr double kNegligibleLoss = 0.01;
/// A number is pinned if a change of this share either way is ruled out.
constexpr float kPinned = 0.01F;
constexpr double kOpen = std::numeric_limits<double>::infinity();

bool allowed(const Objective& objective, StatId stat, float value, double slack = kEvidence) {
  return objective.change(stat, value, slack) <= slack;
}

/// The last value on the way to `extreme` that the log allows: the present one if it is pinned, or an infinity.
double edgeToward(const Objective& objective, StatId stat, float extreme, float way) {
  const float value = objective.stats()[stat];
  float inside = value + way * kPinned * scaleOf(stat, value);
  if (value == extreme || !allowed(objective, stat, inside)) return value;
  if (allowed(objective, stat, extreme)) return way * kOpen;
  float outside = extreme;
  for (int halving = 0; halving < 14; ++halving) {
    const float middle = (inside + outside) / 2;
    (allowed(objective, stat, middle) ? inside : outside) = middle;
  }
  return inside;
}

Range rangeOf(const Objective& objective, StatId stat) {
  const std::array<float, 2> extremes = extremesOf(stat, objective.stats());
  return {edgeToward(objective, stat, extremes[0], -1), edgeToward(objective, stat, extremes[1], 1)};
}

Estimate estimateOfCount(const Objective& objective, StatId stat) {
  constexpr int kMostTried = 10;
  const auto fits = [&](int count) { return allowed(objective, stat, static_cast<float>(count)); };
  int low = static_cast<int>(objective.stats()[stat]);
  int high = low;
  const int most = high + kMostTried;
  const int least = std::max(low - kMostTried, 0);
  while (low > least && fits(low - 1)) --low;
  while (high < most && fits(high + 1)) ++high;
  if (low == least && high == most) return {stat, Evidence::none};
  return {stat,
          low == high ? Evidence::pinned : Evidence::bounded,
          {static_cast<double>(low), high == most ? kOpen : static_cast<double>(high)}};
}

}  // namespace

Fit fit(const GameLog& log, const Stats& start, const std::vector<StatId>& free, std::optional<float> tolerance,
        unsigned threads) {
  if (log.rawStick) requireRawStickRange(start);
  const bool blind = !log.has.verticalVelocity && std::count_if(free.begin(), free.end(), isVertical) != 1;
  const auto isHeld = [&](StatId stat) { return blind && stat->is(trait::vertical | trait::allowsJump); };
  std::vector<StatId> moving = free;
  std::erase_if(moving, isHeld);

  const float rounding = std::min(static_cast<float>(2 * roundingOf(log)), kMostNoise);
  Leeway leeway{tolerance.value_or(std::max(kDefaultLogTolerance, rounding)), blind && !log.has.grounded, true};
  Objective search(log, start, leeway, Purpose::searching, threads);
  searchStats(search, moving);

  if (!tolerance) leeway.tolerance = toleranceFor(search);
  Objective judge(log, search.stats(), leeway, Purpose::judging);
  polish(judge, moving);
  const double lossAsFound = judge.loss();
  restoreUnproven(judge, start, moving);
  // If taking back what was unproven helped, it had led the search into a dead end.
  if (judge.loss() < lossAsFound - kDeadEnd) {
    search.adopt(judge.stats());
    searchStats(search, moving);
    Objective second(log, search.stats(), leeway, Purpose::judging);
    polish(second, moving);
    restoreUnproven(second, start, moving);
    if (second.loss() < judge.loss()) judge = second;
  }
  for (const StatId stat : moving) {
    if (isContinuous(stat) && judge.stats()[stat] != start[stat]) roundOff(judge, stat, start[stat]);
  }
  std::vector<Estimate> estimates;
  for (const StatId stat : free)
    estimates.push_back(isHeld(stat) ? Estimate{stat, Evidence::none} : estimateOf(judge, stat));
  leeway.anyFacing = false;
  return {judge.stats(), estimates, agreementOf(start, log, leeway), agreementOf(judge.stats(), log, leeway),
          leeway.anyGround};
}

void restoreUnproven(Objective& objective, const Stats& start, const std::vector<StatId>& free) {
  // A move that never happens is better put down to its switch than to, say, an endless cool-down.
  for (const StatId stat : free) {
    if (stat->kind == StatKind::flag && allowed(objective, stat, 0, kRoundingSlack)) objective.adopt(stat, 0);
  }
  // One stat that is back can free another, so all go round again.
  for (const bool flagsToo : {false, true, true}) {
    for (const StatId stat : free) {
      if (objective.stats()[stat] == start[stat] || (stat->kind == StatKind::flag && !flagsToo)) continue;
      if (allowed(objective, stat, start[stat])) objective.adopt(stat, start[stat]);
    }
  }
}

void roundOff(Objective& objective, StatId stat, float start) {
  const Range range = rangeOf(objective, stat);
  const bool open = std::isinf(range.low) || std::isinf(range.high);
  const double value = objective.stats()[stat];
  const bool narrow = range.low == value || range.high == value;
  const double aim = open ? std::clamp<double>(start, range.low, range.high) : (range.low + range.high) / 2;
  if (std::fabs(aim) < kPinned * scaleOf(stat, 0) && allowed(objective, stat, 0, kRoundingSlack))
    return objective.adopt(stat, 0);
  for (const double parts : {1.0, 1e1, 1e2, 1e3, 1e4, 1e5}) {
    const double nearest = std::round(aim * parts);
    const double other = nearest + (nearest < aim * parts ? 1 : -1);
    for (const double steps : {nearest, other, narrow ? std::round(value * parts) : nearest}) {
      const auto rounded = static_cast<float>(steps / parts);
      const bool near = std::fabs(rounded - aim) <= std::fabs(aim) / 4;
      const bool negligible =
          std::fabs(rounded - value) <= std::min(std::fabs(value) * kNegligible, objective.tolerance() / 4.0);
      const double slack = negligible ? kRoundingSlack + objective.loss() * kNegligibleLoss : kRoundingSlack;
      if (near && allowed(objective, stat, rounded, slack)) return objective.adopt(stat, rounded);
    }
  }
}

Estimate estimateOf(const Objective& objective, StatId stat) {
  const float value = objective.stats()[stat];
  if (stat->kind == StatKind::whole) return estimateOfCount(objective, stat);
  if (isContinuous(stat)) {
    const Range range = rangeOf(objective, stat);
    const bool noFloor = std::isinf(range.low) || (value == 0 && stat->bounds.low == 0);
    if (noFloor && std::isinf(range.high)) return {stat, Evidence::none};
    return {stat, range.low == range.high ? Evidence::pinned : Evidence::bounded, range};
  }
  const int values = static_cast<int>(stat->bounds.high) + 1;
  int fitting = 0;
  for (int other = 0; other < values; ++other) fitting += allowed(objective, stat, static_cast<float>(other)) ? 1 : 0;
  return {stat, fitting == values ? Evidence::none : fitting == 1 ? Evidence::pinned : Evidence::bounded};
}

}  // namespace locosim::calibration
