#include "sim/measure/leeway.hpp"

#include <algorithm>

#include "sim/measure/batch.hpp"

namespace locosim {

bool playsInBatches(const Stats& stats) {
  return stats.controller().playBatch(
      {&stats, 1, nullptr, {}, nullptr, nullptr, 0, kDefaultFps, InstructionSet::scalar});
}

bool isAmount(StatId stat) {
  constexpr float kLargestCount = 20;
  return isContinuous(stat) || (isNumeric(stat) && std::abs(stat->defaultValue) > kLargestCount);
}

bool gameHas(const Stats& stats, StatId stat) {
  if (!stat->is(trait::optional) || stats[stat] != stat->defaultValue) return true;
  const std::optional<AssetProfile>& assets = stats.description().assets;
  // An edition's first rule is its revision.
  return assets && std::ranges::any_of(assets->editions, [&](const auto& edition) {
           return !edition.rules.empty() && stats[edition.rules.front().first] == edition.rules.front().second;
         });
}

Metrics topSpeeds() { return {&metricNamed("top_speed"), &metricNamed("run_top_speed")}; }

double weightInFeel(const Metric& metric) {
  constexpr double kOfTopSpeed = 8;  // levels are built round the top speeds
  return metric.name == "top_speed" || metric.name == "run_top_speed" ? kOfTopSpeed : 1;
}

}  // namespace locosim
