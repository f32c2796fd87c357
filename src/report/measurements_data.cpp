#include "base/compose.hpp"
#include "base/numbers.hpp"
#include "base/words.hpp"
#include "io/csv_text.hpp"
#include "io/metric_text.hpp"
#include "io/stat_values.hpp"
#include "report/measurements.hpp"

namespace locosim {
namespace {

/// A row for each trial, and one with no metric for each stat that does nothing.
std::string sensitivityRows(const Metrics& metrics, const MeasuredPreset& preset, const Measurement& at,
                            std::optional<int> decimals) {
  const auto lead = [&](StatId stat) {
    return compose("{},{},{},{}", csvCell(preset.name), at.fps, stat->name, statText(stat, preset.stats[stat]));
  };
  std::string text;
  for (const Effect& effect : at.sensitivity->effects) {
    const Metric& metric = *metrics[effect.metric];
    for (const Trial& trial : effect.trials) {
      text += compose("{},{},{},{},{}\n", lead(effect.stat), statText(effect.stat, trial.statValue), metric.name,
                      metricText(metric, at.values[effect.metric], decimals),
                      metricText(metric, trial.metricValue, decimals));
    }
  }
  for (const StatId stat : at.sensitivity->idle) text += lead(stat) + ",,,,\n";
  return text;
}

void writeSensitivity(JsonWriter& json, const Metrics& metrics, const Stats& stats, const Sensitivity& sensitivity,
                      std::optional<int> decimals) {
  json.key("sensitivity").beginArray();
  for (const Effect& effect : sensitivity.effects) {
    const Metric& metric = *metrics[effect.metric];
    for (const Trial& trial : effect.trials) {
      json.beginObject(Layout::oneLine).key("stat").text(effect.stat->name);
      json.key("stat_from").raw(statJson(effect.stat, stats[effect.stat]));
      json.key("stat_to").raw(statJson(effect.stat, trial.statValue));
      json.key("metric").text(metric.name);
      json.key("metric_from").raw(metricJson(metric, sensitivity.baseline[effect.metric], decimals));
      json.key("metric_to").raw(metricJson(metric, trial.metricValue, decimals)).end();
    }
  }
  json.end().key("no_effect").texts(namesIn(sensitivity.idle));
}

}  // namespace

std::string measurementsCsv(const Measurements& measured, std::optional<int> decimals) {
  const bool ofSensitivity = measured.presets.front().rates.front().sensitivity.has_value();
  std::string text = compose("preset,fps,{}\n", ofSensitivity ? "stat,stat_from,stat_to,metric,metric_from,metric_to"
                                                              : join(namesIn(measured.metrics), ","));
  for (const MeasuredPreset& preset : measured.presets) {
    for (const Measurement& at : preset.rates) {
      if (ofSensitivity) {
        text += sensitivityRows(measured.metrics, preset, at, decimals);
        continue;
      }
      text += compose("{},{}", csvCell(preset.name), at.fps);
      for (std::size_t i = 0; i < at.values.size(); ++i)
        text += ',' + metricText(*measured.metrics[i], at.values[i], decimals);
      text += '\n';
    }
  }
  return text;
}

std::string measurementsJson(const Measurements& measured, std::optional<int> decimals) {
  JsonWriter json;
  json.beginArray();
  for (const MeasuredPreset& preset : measured.presets) {
    for (const Measurement& at : preset.rates) {
      json.beginObject().key("preset").text(preset.name).key("fps").number(at.fps);
      writeMetrics(json, measured.metrics, at.values, decimals);
      if (at.sensitivity) writeSensitivity(json, measured.metrics, preset.stats, *at.sensitivity, decimals);
      json.end();
    }
  }
  return json.end().result();
}

}  // namespace locosim
