// Tuning problems that are known to have an answer.
#pragma once

#include "base/random.hpp"
#include "features/tune/problem.hpp"

namespace locosim::test {

/// From the defaults to three to five feel metrics of a preset whose amounts are from half to twice their defaults.
inline tuning::TuneRequest roundTrip(std::uint64_t seed) {
  Random random(seed);
  Stats hidden;
  for (const StatId stat : Stats().ids()) {
    if (isContinuous(stat) && !stat->is(trait::rule))
      hidden[stat] *= static_cast<float>(exponential(random.between(-0.693, 0.693)));
  }
  Metrics metrics = feelMetrics();
  tuning::TuneRequest request{.base = {}, .targets = {}, .seed = seed};
  for (const std::uint64_t count = 3 + random.below(3); request.targets.size() < count;) {
    const auto drawn = metrics.begin() + static_cast<std::ptrdiff_t>(random.below(metrics.size()));
    const double value = measure({{*drawn}}, hidden).front();
    if (!isNever(value)) request.targets.push_back({*drawn, {value, value}, true});
    metrics.erase(drawn);
  }
  return request;
}

/// Judged apart from the search: within 1%, or one frame at 60 fps for a time.
inline bool meetsTargets(const tuning::TuneRequest& request, const Stats& stats) {
  bool met = true;
  for (const tuning::Target& target : request.targets) {
    const double miss = std::abs(measure({{target.metric}}, stats).front() - target.range.low);
    met = met && (miss <= 0.01 * target.range.low || (target.metric->kind == MetricKind::time && miss < 1.001 / 60));
  }
  return met;
}

}  // namespace locosim::test
