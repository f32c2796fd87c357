#include "sim/measure/leeway.hpp"

#include <algorithm>

#include "base/maths.hpp"
#include "sim/measure/batch.hpp"

namespace locosim {

std::size_t presetsAtOnce(const Stats& stats) {
  const Cost& cost = stats.description().cost;
  const std::optional<LanesReport> lanes = stats.controller().lanes();
  return cost.batchedFrame < cost.frame || (lanes && lanes->runsOnLanes) ? kWidestBatch : 1;
}

bool isAmount(StatId stat) {
  constexpr float kLargestCount = 20;
  return isContinuous(stat) || (isNumeric(stat) && std::abs(stat->defaultValue) > kLargestCount);
}

bool gameHas(const Stats& stats, StatId stat) {
  if (stat->is(trait::onSlopes)) return stats.slope() != 0;
  if (!stat->is(trait::optional) || stats[stat] != stat->defaultValue) return true;
  const std::optional<AssetProfile>& assets = stats.description().assets;
  // An edition's first rule is its revision.
  return assets && std::ranges::any_of(assets->editions, [&](const auto& edition) {
           return !edition.rules.empty() && stats[edition.rules.front().first] == edition.rules.front().second;
         });
}

Metrics topSpeeds() { return {&metricNamed("top_speed"), &metricNamed("run_top_speed")}; }

Metrics feelAndTopSpeeds() {
  Metrics metrics = feelMetrics();
  for (const Metric* speed : topSpeeds()) metrics.push_back(speed);
  return metrics;
}

double logRatioOf(double before, double after) {
  constexpr double kNearZero = 0.02;  // about a frame, or two centimetres: a ratio of less than that is not felt
  constexpr double kComesOrGoes = 3;  // as a factor of 20
  if (sameValue(before, after)) return 0;
  if (isNever(before) || isNever(after)) return kComesOrGoes;
  return std::abs(naturalLog((std::abs(after) + kNearZero) / (std::abs(before) + kNearZero)));
}

double disturbance(const Metric& metric, double before, double after) {
  constexpr double kOfTopSpeed = 8;  // levels are built round the top speeds
  const bool isTopSpeed = metric.name == "top_speed" || metric.name == "run_top_speed";
  return (isTopSpeed ? kOfTopSpeed : 1) * logRatioOf(before, after);
}

}  // namespace locosim
