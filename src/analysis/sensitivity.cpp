#include "analysis/sensitivity.hpp"

#include <algorithm>

#include "base/limits.hpp"

namespace locosim {
namespace {

using Factors = std::array<double, 2>;

std::vector<float> valuesToTry(StatId stat, const Stats& stats, Factors factors) {
  const float now = stats[stat];
  const double size = now != 0 ? now : stat->defaultValue;
  std::vector<float> values;
  switch (stat->kind) {
    case StatKind::flag: values = {0, 1}; break;
    case StatKind::choice: values = {0, 1, 2}; break;
    case StatKind::whole: values = {now - 1, now + 1}; break;
    default:
      for (const double factor : factors) values.push_back(static_cast<float>(now + size * (factor - 1)));
  }
  std::erase_if(values, [&](float value) {
    const bool closesStick = (stat == StatId("deadZone") && value >= std::min(1.0F, stats["deadZoneMax"])) ||
                             (stat == StatId("deadZoneMax") && value <= stats["deadZone"]);
    return value == now || closesStick || std::abs(value) > kMaxMagnitude ||
           (value < 0 && stat->kind != StatKind::signedAmount);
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

bool movedNoticeably(double before, double after) {
  constexpr double kRounding = 1e-5;
  return !sameValue(before, after) && !(std::abs(after - before) <= kRounding * std::max(std::abs(before), 0.1));
}

Sensitivity sensitivityOf(const Survey& survey, const Stats& stats) {
  const Evaluator evaluator(survey, stats);
  Sensitivity result{evaluator.evaluate({&stats, 1}), {}, {}};
  for (const StatId stat : kAllStats) {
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

}  // namespace locosim
