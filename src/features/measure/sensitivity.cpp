#include "features/measure/measure.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "command/console.hpp"
#include "io/stat_values.hpp"
#include "sim/measure/leeway.hpp"

namespace locosim::measuring {
namespace {

using Factors = std::array<double, 2>;
constexpr std::array kChanges{Factors{0.9, 1.1}, Factors{0.5, 2}, Factors{0, 3}};

std::vector<float> valuesToTry(StatId stat, const Stats& stats, Factors factors) {
  const float now = stats[stat];
  std::vector<float> values = stat->kind == StatKind::whole ? std::vector{now - 1, now + 1} : std::vector<float>();
  if (!isNumeric(stat)) values = otherValuesOf(stat, now);
  for (const double factor : factors) {
    if (isContinuous(stat)) values.push_back(static_cast<float>(now + nonZeroValue(stat, now) * (factor - 1)));
  }
  if (isUnset(stat, now)) values = {stat->whenSet * static_cast<float>(factors[1])};
  std::erase_if(values, [&](float value) {
    Stats tried = stats;
    tried[stat] = value;
    return value == now || !stat->bounds.contain(value) ||
           (stat->is(trait::readsStick) && isContinuous(stat) && !canReadRawStick(tried));
  });
  return values;
}

/// `results` has the metrics for each of the values in turn.
std::vector<Effect> effectsOf(StatId stat, const std::vector<float>& values, const double* results,
                              const std::vector<double>& baseline) {
  std::vector<Effect> effects;
  for (std::size_t metric = 0; metric < baseline.size(); ++metric) {
    Effect effect{stat, metric, {}};
    for (std::size_t i = 0; i < values.size(); ++i)
      effect.trials.push_back({values[i], results[i * baseline.size() + metric]});
    const auto moved = [&](const Trial& trial) { return movedNoticeably(baseline[metric], trial.metricValue); };
    if (std::ranges::any_of(effect.trials, moved)) effects.push_back(effect);
  }
  return effects;
}

/// The survey's metrics around one preset.
struct Neighbourhood {
  Neighbourhood(const Survey& survey, const Stats& centre)
      : stats(centre), evaluator(survey, centre), baseline(evaluator.evaluate({&centre, 1})) {}

  /// For each stat, those of the smallest change that has any. All the stats are played together.
  [[nodiscard]] std::vector<std::vector<Effect>> effects(std::span<const StatId> some,
                                                         std::span<const Factors> changes = kChanges) const {
    std::vector<std::vector<Effect>> found(some.size());
    for (const Factors& factors : changes) {
      std::vector<std::vector<float>> values(some.size());
      std::vector<Stats> presets;
      for (std::size_t i = 0; i < some.size(); ++i) {
        if (found[i].empty() && (isContinuous(some[i]) || &factors == changes.data()))
          values[i] = valuesToTry(some[i], stats, factors);
        for (const float value : values[i]) presets.emplace_back(stats)[some[i]] = value;
      }
      const std::vector<double> results = evaluator.evaluate(presets);
      for (std::size_t i = 0, row = 0; i < some.size(); row += values[i++].size()) {
        if (!values[i].empty()) found[i] = effectsOf(some[i], values[i], &results[row * baseline.size()], baseline);
      }
    }
    return found;
  }

  Stats stats;
  Evaluator evaluator;
  std::vector<double> baseline;
};

/// Looks for a metric that was not asked for, then for a flag or a choice that keeps the stat from acting.
std::vector<std::string> reasonsFor(const std::vector<StatId>& idle, Survey survey, const Stats& stats) {
  std::vector<std::string> reasons(idle.size());
  survey.metrics = everyFeelMetric();
  const auto explain = [&](const Stats& centre, const auto& words) {
    if (std::ranges::none_of(reasons, &std::string::empty)) return;
    std::vector<StatId> open;
    for (std::size_t i = 0; i < idle.size(); ++i) {
      if (reasons[i].empty() && centre[idle[i]] == stats[idle[i]]) open.push_back(idle[i]);
    }
    for (const std::vector<Effect>& effects :
         Neighbourhood(survey, centre).effects(open, std::span(kChanges).last(1))) {
      if (effects.empty()) continue;
      const auto i = static_cast<std::size_t>(std::ranges::find(idle, effects.front().stat) - idle.begin());
      reasons[i] = words(survey.metrics[effects.front().metric]->name);
    }
  };
  explain(stats, [](std::string_view metric) { return fmt::format("it moves {}, which was not asked for", metric); });
  for (const StatId gate : stats.ids()) {
    if (isNumeric(gate) || (gate->kind == StatKind::flag && stats[gate] != 0)) continue;
    for (const float value : otherValuesOf(gate, stats[gate])) {
      Stats opened = stats;
      opened[gate] = value;
      explain(opened,
              [&](std::string_view) { return fmt::format("it acts with {}={}", gate->name, statText(gate, value)); });
    }
  }
  for (std::size_t i = 0; i < idle.size(); ++i) {
    if (reasons[i].empty())
      reasons[i] = idle[i]->whyIdle.empty() ? "no manoeuvre here brings it into play" : idle[i]->whyIdle;
  }
  return reasons;
}

}  // namespace

Sensitivity sensitivityOf(Survey survey, const Stats& stats) {
  Sensitivity result;
  survey.passesOverFailures = true;
  const Neighbourhood around(survey, stats);
  Progress progress(stats.ids().size(), true, "stats");
  const std::size_t atOnce = presetsAtOnce(stats);
  for (std::size_t first = 0; first < stats.ids().size(); first += atOnce) {
    const auto some = std::span(stats.ids()).subspan(first, std::min(atOnce, stats.ids().size() - first));
    const std::vector<std::vector<Effect>> effects = around.effects(some);
    for (std::size_t i = 0; i < some.size(); ++i) {
      if (effects[i].empty()) result.idle.push_back(some[i]);
      result.effects.insert(result.effects.end(), effects[i].begin(), effects[i].end());
    }
    progress.advance(some.size());
  }
  result.reasons = reasonsFor(result.idle, survey, stats);
  return result;
}

}  // namespace locosim::measuring
