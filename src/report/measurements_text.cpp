#include "base/compose.hpp"
#include "base/numbers.hpp"
#include "base/words.hpp"
#include "io/stat_values.hpp"
#include "report/measurements.hpp"
#include "report/metric_words.hpp"

namespace locosim {
namespace {

std::string valueWords(const Metric& metric, double value, double fps) {
  if (metric.kind != MetricKind::time || isNever(value)) return metricWords(metric, value);
  return compose("{} ({})", metricWords(metric, value), counted(std::llround(value * fps), "frame"));
}

/// A metric's value for a preset at a rate, followed by its change from the first preset.
void addValue(std::vector<TextCell>& row, const Measurements& measured, std::size_t preset, std::size_t rate,
              std::size_t metric) {
  const Measurement& at = measured.presets[preset].rates[rate];
  const std::string change = changeWords(measured.presets.front().rates[rate].values[metric], at.values[metric]);
  row.emplace_back(valueWords(*measured.metrics[metric], at.values[metric], at.fps));
  row.emplace_back(change.empty() ? change : "* " + change, Tone::changed);
}

std::string presetsSideBySide(const Measurements& measured, Paint paint) {
  const bool alone = measured.presets.size() == 1;
  std::vector<TextCell> headings{compose("at {} fps", roundedText(measured.presets.front().rates.front().fps, 6))};
  for (const MeasuredPreset& preset : measured.presets) headings.insert(headings.end(), {preset.name, ""});
  TextTable table(headings, "l");
  for (std::size_t metric = 0; metric < measured.metrics.size(); ++metric) {
    std::vector<TextCell> row{measured.metrics[metric]->name};
    for (std::size_t preset = 0; preset < measured.presets.size(); ++preset) addValue(row, measured, preset, 0, metric);
    if (alone) row.emplace_back(std::string(measured.metrics[metric]->meaning), Tone::quiet);
    table.add(row);
  }
  return table.render(paint);
}

std::string ratesSideBySide(const Measurements& measured, std::size_t preset, Paint paint) {
  const std::vector<Measurement>& rates = measured.presets[preset].rates;
  std::vector<TextCell> headings{measured.presets[preset].name};
  for (const Measurement& at : rates) headings.insert(headings.end(), {compose("{} fps", at.fps), ""});
  headings.emplace_back("spread");
  TextTable table(headings, "l");
  for (std::size_t metric = 0; metric < measured.metrics.size(); ++metric) {
    std::vector<TextCell> row{measured.metrics[metric]->name};
    std::vector<double> values;
    for (std::size_t rate = 0; rate < rates.size(); ++rate) {
      addValue(row, measured, preset, rate, metric);
      values.push_back(rates[rate].values[metric]);
    }
    const double spread = spreadOf(values);
    row.emplace_back(isNever(spread) ? "varies" : fixedText(100 * spread, 1) + '%');
    table.add(row);
  }
  return table.render(paint);
}

std::string sensitivityText(const Metrics& metrics, const MeasuredPreset& preset, const Measurement& at, Paint paint) {
  TextTable table({"stat", "moves", "from", "when the stat is"}, "l");
  std::optional<StatId> previous;
  for (const Effect& effect : at.sensitivity->effects) {
    const Metric& metric = *metrics[effect.metric];
    const double before = at.values[effect.metric];
    const std::string stat = compose("{} {}", effect.stat->name, statText(effect.stat, preset.stats[effect.stat]));
    std::vector<TextCell> row{previous == effect.stat ? "" : stat, metric.name, metricWords(metric, before)};
    for (const Trial& trial : effect.trials) {
      const std::string change = changeWords(before, trial.metricValue);
      row.emplace_back(compose(
          "{}: {}", isNumeric(effect.stat) ? roundedText(trial.statValue) : statText(effect.stat, trial.statValue),
          change.empty()        ? "same"
          : change == "changed" ? metricWords(metric, trial.metricValue)
                                : change));
    }
    table.add(row);
    previous = effect.stat;
  }
  return compose("What moves {} at {} fps\n\n{}\nThese do nothing to these metrics:\n{}", printable(preset.name),
                 at.fps, table.render(paint), wrapped(join(namesIn(at.sensitivity->idle)), "  "));
}

}  // namespace

std::string measurementsText(const Measurements& measured, Paint paint) {
  const MeasuredPreset& first = measured.presets.front();
  std::vector<std::string> parts;
  if (first.rates.size() == 1) parts.push_back(presetsSideBySide(measured, paint));
  for (std::size_t preset = 0; first.rates.size() > 1 && preset < measured.presets.size(); ++preset) {
    parts.push_back(ratesSideBySide(measured, preset, paint));
  }
  if (measured.presets.size() > 1) parts.push_back(compose("* marks a change from {}.\n", printable(first.name)));
  for (const MeasuredPreset& preset : measured.presets) {
    for (const Measurement& at : preset.rates) {
      if (at.sensitivity) parts.push_back(sensitivityText(measured.metrics, preset, at, paint));
    }
  }
  return join(parts, "\n");
}

}  // namespace locosim
