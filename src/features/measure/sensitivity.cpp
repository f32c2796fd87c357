#include "features/measure/measure.hpp"

#include <algorithm>

#include "base/intervals.hpp"

namespace locosim::measuring {
namespace {

using Factors = std::array<double, 2>;

std::vector<float> valuesToTry(StatId stat, const Stats& stats, Factors factors) {
  const float now = stats[stat];
  std::vector<float> values = stat->kind == StatKind::whole ? std::vector{now - 1, now + 1} : std::vector<float>();
  if (!isNumeric(stat)) values = otherValuesOf(stat, now);
  for (const double factor : factors) {
    if (isContinuous(stat)) values.push_back(static_cast<float>(now + nonZeroValue(stat, now) * (factor - 1)));
  }
  std::erase_if(values, [&](float value) {
    Stats tried = stats;
    tried[stat] = value;
    return value == now || !stat->bounds.contain(value) ||
           (stat->is(trait::readsStick) && isContinuous(stat) && !canReadRawStick(tried));
  });
  return values;
}

std::vector<Effect> effectsOf(StatId stat, const std::vector<float>& values, const Stats& stats,
                              const Evaluator& evaluator, const std::vector<double>& baseline) {
  std::vector<Stats> presets(values.size(), stats);
  for (std::size_t i = 0; i < values.size(); ++i) presets[i][stat] = values[i];
  const std::vector<double> results = evaluator.evaluate(presets);
  std::vector<Effect> effects;
  for (std::size_t metric = 0; metric < baseline.size(); ++metric) {
    Effect effect{stat, metric, {}};
    for (std::size_t i = 0; i < values.size(); ++i)
      effect.trials.push_back({values[i], results[i * baseline.size() + metric]});
    const auto moved = [&](const Trial& trial) { return movedNoticeably(baseline[metric], trial.metricValue); };
    if (std::any_of(effect.trials.begin(), effect.trials.end(), moved)) effects.push_back(effect);
  }
  return effects;
}

}  // namespace

Sensitivity sensitivityOf(const Survey& survey, const Stats& stats) {
  const Evaluator evaluator(survey, stats);
  Sensitivity result{evaluator.evaluate({&stats, 1}), {}, {}};
  for (const StatId stat : stats.ids()) {
    std::vector<Effect> effects;
    for (const Factors factors : {Factors{0.9, 1.1}, Factors{0.5, 2}, Factors{0, 3}}) {
      if (effects.empty())
        effects = effectsOf(stat, valuesToTry(stat, stats, factors), stats, evaluator, result.baseline);
    }
    if (effects.empty()) result.idle.push_back(stat);
    result.effects.insert(result.effects.end(), effects.begin(), effects.end());
  }
  return result;
}

}  // namespace locosim::measuring
