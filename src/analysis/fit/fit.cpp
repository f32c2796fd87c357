#include "analysis/fit/fit.hpp"

#include <algorithm>

#include "analysis/fit/evidence.hpp"
#include "analysis/fit/polish.hpp"
#include "analysis/fit/search.hpp"
#include "sim/input_source.hpp"

namespace locosim {
namespace {

/// Without the vertical velocity, these show only together, in the time until a landing.
constexpr auto kVerticalStats = std::to_array<StatId>(
    {"gravity", "fallGravity", "gravityTopSpeed", "snapForce", "maxJumpHeight", "minJumpHeight", "backflipJumpHeight",
     "backflipGravity", "glidingGravity", "glidingMaxFallSpeed", "airSpinUpwardForce", "airDiveGroundLeapHeight",
     "stompDownwardForce", "stompGroundLeapHeight"});

bool isVertical(StatId stat) { return std::count(kVerticalStats.begin(), kVerticalStats.end(), stat) > 0; }

/// In bits.
constexpr double kDeadEnd = 8;
/// In m/s. Misses beyond this are the model's or the stats' fault, not rounding's.
constexpr float kMostNoise = 0.1F;

/// Enough for the rounding of dt and the stick too, which shows only in the misses that are left.
float toleranceFor(const Objective& fitted) {
  std::vector<float> sizes;
  for (const Miss& miss : fitted.missesOf(fitted.stats())) {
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

}  // namespace

Fit fit(const GameLog& log, const Stats& start, const std::vector<StatId>& free, std::optional<float> tolerance,
        unsigned threads) {
  if (log.rawStick) requireRawStickRange(start);
  const bool blind = !log.has.verticalVelocity && std::count_if(free.begin(), free.end(), isVertical) != 1;
  const auto isHeld = [&](StatId stat) {
    const bool allowsJump = stat == StatId("multiJumps") || stat == StatId("coyoteJumpThreshold");
    return blind && (isVertical(stat) || allowsJump);
  };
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

}  // namespace locosim
