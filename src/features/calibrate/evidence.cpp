// How much a log says about each stat, once the search is over.
#include <algorithm>
#include <functional>

#include "base/bisection.hpp"
#include "features/calibrate/fit.hpp"

namespace locosim::calibration {
namespace {

/// Bits of loss that count as evidence: half of what one unexplained velocity costs.
constexpr double kEvidence = 4;
constexpr double kNearlyTied = 60;
/// Bits that a rounder number may cost.
constexpr double kRoundingSlack = 0.5;
/// A change of this share of a number may cost this share of the loss too, since noise alone could.
constexpr double kNegligible = 1e-4;
constexpr double kNegligibleLoss = 0.01;
/// A number is pinned if a change of this share either way is ruled out.
constexpr float kPinned = 0.01F;
/// An edge is found to this share of the bracket around it.
constexpr double kEdgePrecision = 1.0 / 256;
constexpr double kOpen = std::numeric_limits<double>::infinity();

bool allowed(const Objective& objective, StatId stat, float value, double slack = kEvidence) {
  return objective.change(stat, value, slack) <= slack;
}

/// Where, on the way to `extreme`, the values that the log allows end: the present one if it is pinned, or an infinity.
double edgeToward(const Objective& objective, StatId stat, float extreme, float way) {
  const float value = objective.stats()[stat];
  float inside = value + way * std::max(kPinned * scaleOf(stat, value), isContinuous(stat) ? 0.0F : 1.0F);
  if (value == extreme || !allowed(objective, stat, inside)) return value;
  if (allowed(objective, stat, extreme)) return way * kOpen;
  float outside = extreme;
  for (float step = 4 * (inside - value); way * (outside - value - step) > 0; step *= 4)
    (allowed(objective, stat, value + step) ? inside : outside) = value + step;
  const auto isInside = [&](double at) { return allowed(objective, stat, static_cast<float>(at)); };
  const double precision = kEdgePrecision * std::fabs(static_cast<double>(outside) - inside);
  if (!isContinuous(stat)) return bisect<double>(inside, outside, precision, isInside);
  return static_cast<float>(bisect<double>(outside, inside, precision, std::not_fn(isInside)));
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
  const int least = static_cast<int>(std::max<double>(low - kMostTried, stat->bounds.low));
  while (low > least && fits(low - 1)) --low;
  while (high < most && fits(high + 1)) ++high;
  if (low == least && high == most) return {stat, Evidence::none};
  return {stat,
          low == high ? Evidence::pinned : Evidence::bounded,
          {static_cast<double>(low), high == most ? kOpen : static_cast<double>(high)}};
}

Estimate estimateOf(const Objective& objective, StatId stat) {
  const float value = objective.stats()[stat];
  if (isUnset(stat, value)) return {stat, allowed(objective, stat, stat->whenSet) ? Evidence::none : Evidence::pinned};
  if (isCount(stat, value)) return estimateOfCount(objective, stat);
  if (isNumeric(stat)) {
    Range range = rangeOf(objective, stat);
    // Where another timer is on a knife edge, all are run on together, which shifts the range of this one.
    if (stat->is(trait::timer) && range.low < range.high)
      range = {range.low > kTimerSlack ? range.low - kTimerSlack : range.low, range.high + kTimerSlack};
    const bool noFloor = std::isinf(range.low) || (value == 0 && stat->bounds.low == 0);
    if (noFloor && std::isinf(range.high)) return {stat, Evidence::none};
    return {stat, range.low == range.high ? Evidence::pinned : Evidence::bounded, range};
  }
  const int values = static_cast<int>(stat->bounds.high) + 1;
  int fitting = 0;
  for (int other = 0; other < values; ++other) fitting += allowed(objective, stat, static_cast<float>(other)) ? 1 : 0;
  return {stat, fitting == values ? Evidence::none : fitting == 1 ? Evidence::pinned : Evidence::bounded};
}

/// The stats that others can stand in for.
std::vector<TradeOff> tiesOf(const Objective& objective, const std::vector<StatId>& free) {
  std::vector<TradeOff> ties = tradeOffsOf(objective, free, kPinned);
  std::erase_if(ties, [&](const TradeOff& tie) {
    return std::none_of(tie.moved.begin(), tie.moved.end(), [&](const Stats& moved) {
      if (objective.change(moved, kEvidence) <= kEvidence) return true;
      // Stats that multiply trade off along a curve, which the straight step has left.
      if (std::isinf(objective.change(moved, kNearlyTied))) return false;
      Objective trial = objective;
      trial.adopt(moved);
      polish(trial, {tie.partner});
      return trial.loss() <= objective.loss() + kEvidence;
    });
  });
  return ties;
}

/// A timer shows only to within a frame or so. Any other number must be known about as well as a pinned one.
bool isNarrow(const Estimate& estimate, float value, const GameLog& log) {
  constexpr double kOfATimer = 0.12;
  if (estimate.evidence != Evidence::bounded || !isScaled(estimate.stat, value)) return false;
  const Range& range = estimate.range;
  const double frame = log.rows.back().input.endTime / static_cast<double>(log.rows.size());
  const bool timed = estimate.stat->is(trait::timer) && range.high - range.low <= 3 * frame;
  return std::max(range.high - value, value - range.low) <= (timed ? kOfATimer : 2 * kPinned) * std::fabs(value);
}

/// A stat with which `other`, though its `stat` is not as found, would explain the log as well. An acceleration may
/// seem to be 0 only because a top speed never let it act, or a force because a hover outlasted the move.
std::optional<StatId> rescuerOf(const Objective& objective, const Stats& other, StatId stat, const Mismatch& spoiled,
                                const std::vector<Estimate>& estimates) {
  constexpr int kPoints = 4;
  // Bits for a launch that goes a little astray, which values in between would put right.
  constexpr double kOneLaunch = 8;
  for (const Estimate& partner : estimates) {
    if (partner.stat == stat || (canMimic(partner.stat) && other[partner.stat] == partner.stat->defaultValue)) continue;
    std::vector<float> values =
        valuesThatMend(other, objective.log(), spoiled, partner.stat, objective.tolerance(), kPoints);
    // What decides on a move may do so well before the frame, and a timer may keep any other move going unseen.
    const bool looseTimer = partner.stat->is(trait::timer) && !partner.narrow;
    if (partner.evidence != Evidence::pinned && (looseTimer || partner.stat->group == stat->group)) {
      const std::array<float, 2> extremes = extremesOf(partner.stat, other);
      for (const double end : {partner.range.low, partner.range.high})
        values.push_back(static_cast<float>(std::clamp<double>(end, extremes[0], extremes[1])));
      for (const float factor : {0.5F, 0.7F, 1.0F, 1.4F, 2.0F}) {
        if (looseTimer) values.push_back(factor * partner.stat->defaultValue);
      }
    }
    for (const float value : values) {
      const Stats both = withStat(other, partner.stat, isContinuous(partner.stat) ? value : std::round(value));
      if (both == other || !objective.allows(both) || objective.firstSpoiledBy(both)) continue;
      if (objective.change(both, kEvidence + kOneLaunch) <= kEvidence + kOneLaunch) return partner.stat;
    }
  }
  return std::nullopt;
}

/// Whether `other` would explain the log as well, had the character been doing something else where the log begins.
bool isRescuedByStart(const Objective& objective, const Stats& other, std::size_t spoiledRow) {
  constexpr double kFewFrames = 200;  // bits
  const GameLog& log = objective.log();
  std::size_t first = spoiledRow;
  while (!log.resumesAt(first)) --first;
  if (log.rows[spoiledRow].input.endTime - log.rows[first].input.endTime > kStartHorizon ||
      std::isinf(objective.change(other, kFewFrames)))
    return false;
  Objective trial = objective;
  trial.adopt(other);
  trial.refreshInitialStates();
  return trial.loss() <= objective.loss() + kEvidence;
}

/// Looks for another account of the log, with the starting value, or one just outside the range on either side.
void challenge(Estimate& estimate, const Objective& objective, float start, const std::vector<Estimate>& estimates) {
  const StatId stat = estimate.stat;
  std::vector<float> values{start};
  if (isContinuous(stat) && !isUnset(stat, objective.stats()[stat])) {
    const double margin = 3 * kPinned * scaleOf(stat, objective.stats()[stat]);
    values.push_back(static_cast<float>(estimate.range.low - margin));
    values.push_back(static_cast<float>(estimate.range.high + margin));
  }
  for (const float value : values) {
    const Stats other = withStat(objective.stats(), stat, value);
    const std::optional<Mismatch> spoiled = objective.allows(other) ? objective.firstSpoiledBy(other) : std::nullopt;
    if (!spoiled) continue;
    if (const std::optional<StatId> partner = rescuerOf(objective, other, stat, *spoiled, estimates)) {
      estimate = {stat, Evidence::tied, {}, partner};
      return;
    }
    estimate.unfounded = isRescuedByStart(objective, other, spoiled->row);
    if (estimate.unfounded) return;
  }
}

/// Whether the frames on which the new value tells are too few, or more than a few are not explained by it.
bool isUnfounded(const Objective& objective, StatId stat, float start) {
  constexpr std::size_t kApart = 10;  // frames
  const Stats without = withStat(objective.stats(), stat, start);
  if (!objective.allows(without)) return false;
  // Along and across the stick, a frame that matches may be off by the diagonal of the tolerance.
  const float tolerance = 1.5F * objective.tolerance();
  const std::vector<Residual> with = objective.residualsOf(objective.stats());
  const std::vector<Residual> other = objective.residualsOf(without);
  std::size_t mended = 0;
  std::size_t against = 0;
  std::size_t occasions = 0;
  std::size_t latest = 0;
  bool inVelocity = false;
  for (std::size_t row = 1; row < with.size(); ++row) {
    bool tells = with[row].excused != other[row].excused;
    bool explained = objective.baseline()[row].matches;
    for (const auto part : kResidualParts) {
      if (std::fabs(with[row].*part - other[row].*part) <= objective.tolerance()) continue;
      tells = true;
      inVelocity = inVelocity || part != &Residual::facing;
      explained = explained && std::fabs(with[row].*part) <= tolerance;
    }
    if (!tells) continue;
    ++(explained ? mended : against);
    if (latest == 0 || row > latest + kApart) ++occasions;
    latest = row;
  }
  // That nothing happened may have any cause, such as another move that does not show.
  if (objective.stats()[stat] == 0 && stat->kind != StatKind::choice && occasions < 2) return true;
  // Some value fits any one frame. That is no proof where other frames have causes unknown, or where it shows only in
  // the way that a launch goes or in where the floor must be, on which several stats tell.
  const std::size_t enough = !inVelocity ? 3 : objective.mismatches().empty() ? 1 : 2;
  return 8 * against > mended || mended < enough;
}

/// Of two stats that show only together, the first keeps its starting value if the second can make up for that.
void untie(Objective& objective, const Stats& start, const std::vector<StatId>& free) {
  for (const TradeOff& tie : tiesOf(objective, free)) {
    if (objective.stats()[tie.stat] == start[tie.stat]) continue;
    if (tie.partner.index() < tie.stat.index() && objective.stats()[tie.partner] == start[tie.partner]) continue;
    Objective trial = objective;
    trial.adopt(tie.stat, start[tie.stat]);
    for (const float value : candidatesFor(trial, tie.partner)) {
      if (trial.change(tie.partner, value) < 0) trial.adopt(tie.partner, value);
    }
    polish(trial, {tie.partner});
    if (trial.loss() <= objective.loss() + kEvidence) objective = trial;
  }
}

}  // namespace

void restoreUnproven(Objective& objective, const Stats& start, const std::vector<StatId>& free) {
  // A move that never happens is better put down to its switch than to, say, an endless cool-down.
  for (const StatId stat : free) {
    if (stat->kind == StatKind::flag && allowed(objective, stat, 0, kRoundingSlack)) objective.adopt(stat, 0);
  }
  for (const StatId stat : free) {
    if (stat->is(trait::optional) && allowed(objective, stat, start[stat])) objective.adopt(stat, start[stat]);
  }
  // One stat that is back can free another, so all go round again.
  for (const bool flagsToo : {false, true, true}) {
    for (const StatId stat : free) {
      if (objective.stats()[stat] == start[stat] || (stat->kind == StatKind::flag && !flagsToo)) continue;
      if (allowed(objective, stat, start[stat])) objective.adopt(stat, start[stat]);
    }
  }
  untie(objective, start, free);
}

void roundOff(Objective& objective, StatId stat, float start) {
  const Range range = rangeOf(objective, stat);
  const bool open = std::isinf(range.low) || std::isinf(range.high);
  const double value = objective.stats()[stat];
  const bool narrow = range.low == value || range.high == value;
  const double aim = open ? std::clamp<double>(start, range.low, range.high) : (range.low + range.high) / 2;
  if (std::fabs(aim) < kPinned * scaleOf(stat, 0) && allowed(objective, stat, 0, kRoundingSlack))
    return objective.adopt(stat, 0);
  for (const double parts : {1.0, 2.0, 1e1, 2e1, 1e2, 1e3, 1e4, 1e5}) {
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

std::vector<Estimate> estimatesOf(const Objective& objective, const Stats& start, const std::vector<StatId>& free) {
  const std::vector<TradeOff> ties = tiesOf(objective, free);
  std::vector<Estimate> estimates;
  for (const StatId stat : free) {
    Estimate& estimate = estimates.emplace_back(estimateOf(objective, stat));
    const auto tie = std::ranges::find(ties, stat, &TradeOff::stat);
    if (estimate.evidence == Evidence::pinned && tie != ties.end()) estimate = {stat, Evidence::tied, {}, tie->partner};
    estimate.narrow = isNarrow(estimate, objective.stats()[stat], objective.log());
  }
  const std::vector<Estimate> alone = estimates;
  for (Estimate& estimate : estimates) {
    const StatId stat = estimate.stat;
    if (objective.stats()[stat] == start[stat]) continue;
    if (estimate.evidence != Evidence::pinned && !estimate.narrow) continue;
    estimate.unfounded = isUnfounded(objective, stat, start[stat]);
    if (!estimate.unfounded) challenge(estimate, objective, start[stat], alone);
  }
  return estimates;
}

}  // namespace locosim::calibration
