#include "features/measure/measure.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "base/numbers.hpp"
#include "base/words.hpp"
#include "io/stat_values.hpp"
#include "text/escaping.hpp"

namespace locosim::measuring {
namespace {

/// A row for each trial, and one with no metric for each stat that does nothing.
std::string sensitivityRows(const Metrics& metrics, const MeasuredPreset& preset, const Measurement& at,
                            std::optional<int> decimals) {
  const auto lead = [&](StatId stat) {
    return fmt::format("{},{},{},{}", csvCell(preset.name), at.fps, stat->name, statText(stat, preset.stats[stat]));
  };
  std::string text;
  for (const Effect& effect : at.sensitivity->effects) {
    const Metric& metric = *metrics[effect.metric];
    for (const Trial& trial : effect.trials) {
      text += fmt::format("{},{},{},{},{}\n", lead(effect.stat), statText(effect.stat, trial.statValue), metric.name,
                          metricText(metric, at.values[effect.metric], decimals),
                          metricText(metric, trial.metricValue, decimals));
    }
  }
  for (const StatId stat : at.sensitivity->idle) text += lead(stat) + ",,,,\n";
  return text;
}

void writeSensitivity(JsonWriter& json, const Metrics& metrics, const Stats& stats, const Measurement& at,
                      std::optional<int> decimals) {
  const Sensitivity& sensitivity = *at.sensitivity;
  json.key("sensitivity").beginArray();
  for (const Effect& effect : sensitivity.effects) {
    const Metric& metric = *metrics[effect.metric];
    for (const Trial& trial : effect.trials) {
      json.beginObject(Layout::oneLine).key("stat").text(effect.stat->name);
      json.key("stat_from").raw(statJson(effect.stat, stats[effect.stat]));
      json.key("stat_to").raw(statJson(effect.stat, trial.statValue));
      json.key("metric").text(metric.name);
      json.key("metric_from").raw(metricJson(metric, at.values[effect.metric], decimals));
      json.key("metric_to").raw(metricJson(metric, trial.metricValue, decimals)).end();
    }
  }
  json.end().key("no_effect").texts(namesIn(sensitivity.idle));
  json.key("no_effect_reasons").beginObject();
  for (std::size_t i = 0; i < sensitivity.idle.size(); ++i)
    json.key(sensitivity.idle[i]->name).text(sensitivity.reasons[i]);
  json.end();
}

/// For each feel metric of a log: its count and its spread, by name, with nothing where there is none.
std::vector<std::pair<std::string, std::string>> groundsOf(const Metrics& metrics, const Measurement& at,
                                                           std::optional<int> decimals) {
  std::vector<std::pair<std::string, std::string>> grounds;
  for (std::size_t i = 0; i < at.logged.size(); ++i) {
    if (metrics[i]->needsTrace()) continue;
    const double spread = at.logged[i].spread;
    std::string text;
    if (!isNever(spread)) text = decimals ? fixedText(spread, *decimals) : floatText(static_cast<float>(spread));
    grounds.emplace_back(fmt::format("{}_count", metrics[i]->name), std::to_string(at.logged[i].count));
    grounds.emplace_back(fmt::format("{}_spread", metrics[i]->name), text);
  }
  return grounds;
}

std::string groundsWords(const LoggedValue& logged) {
  if (logged.count < 2) return logged.count == 0 ? "" : "seen once";
  return fmt::format("median of {}, spread {}", logged.count,
                     isNever(logged.spread) ? "wide" : fixedText(100 * logged.spread, 1) + '%');
}

std::string valueWords(const Metric& metric, double value, double fps, const Units& units) {
  if (metric.kind != MetricKind::time || isNever(value)) return metricWordsInFull(metric, value, units);
  return fmt::format("{} ({})", metricWords(metric, value), counted(std::llround(value * fps), "frame"));
}

/// Text gathers in one line the metrics that apply to none of the presets.
bool hasRow(const Measurements& measured, std::size_t metric) {
  return measured.areChosen || std::ranges::any_of(measured.presets, [&](const MeasuredPreset& preset) {
           return !std::ranges::all_of(preset.rates,
                                       [&](const Measurement& at) { return doesNotApply(at.values[metric]); });
         });
}

std::string lineOfTheRest(const Measurements& measured) {
  const auto isRunning = [&](std::size_t metric) { return measured.metrics[metric]->name.starts_with("run_"); };
  bool runs = false;
  for (std::size_t metric = 0; metric < measured.metrics.size(); ++metric)
    runs = runs || (isRunning(metric) && hasRow(measured, metric));
  std::vector<std::string_view> names;
  for (std::size_t metric = 0; metric < measured.metrics.size(); ++metric) {
    const std::string_view name = isRunning(metric) && !runs ? "run_*" : measured.metrics[metric]->name;
    if (!hasRow(measured, metric) && std::ranges::count(names, name) == 0) names.push_back(name);
  }
  return names.empty() ? "" : fmt::format("What does not apply: {}\n", join(names));
}

/// From the first preset. What a log does not show has none.
std::string changeAt(const Measurements& measured, std::size_t preset, std::size_t rate, std::size_t metric) {
  const Measurement& first = measured.presets.front().rates[rate];
  if (!first.logged.empty() && isNever(first.values[metric])) return "";
  return changeWords(*measured.metrics[metric], first.values[metric],
                     measured.presets[preset].rates[rate].values[metric], measured.presets[preset].units);
}

bool marksAnyChange(const Measurements& measured) {
  for (std::size_t preset = 1; preset < measured.presets.size(); ++preset) {
    for (std::size_t rate = 0; rate < measured.presets[preset].rates.size(); ++rate) {
      for (std::size_t metric = 0; metric < measured.metrics.size(); ++metric) {
        if (!changeAt(measured, preset, rate, metric).empty()) return true;
      }
    }
  }
  return false;
}

/// A metric's value for a preset at a rate, followed by its change, or for a log by what it rests on.
void addValue(std::vector<TextCell>& row, const Measurements& measured, std::size_t preset, std::size_t rate,
              std::size_t metric) {
  const Measurement& at = measured.presets[preset].rates[rate];
  const bool isLog = !at.logged.empty();
  const double value = at.values[metric];
  row.emplace_back(isLog && isNever(value) && !doesNotApply(value)
                       ? "not seen"
                       : valueWords(*measured.metrics[metric], value, at.fps, measured.presets[preset].units));
  const std::string change = changeAt(measured, preset, rate, metric);
  row.push_back(isLog ? TextCell(groundsWords(at.logged[metric]), Tone::quiet)
                      : TextCell(change.empty() ? change : "* " + change, Tone::changed));
}

std::string presetsSideBySide(const Measurements& measured, Paint paint) {
  const bool alone = measured.presets.size() == 1;
  const auto rateOf = [](const MeasuredPreset& preset) {
    return fmt::format("at {} fps", roundedText(preset.rates.front().fps, 6));
  };
  const std::string firstRate = rateOf(measured.presets.front());
  const bool oneRate =
      std::ranges::all_of(measured.presets, [&](const MeasuredPreset& preset) { return rateOf(preset) == firstRate; });
  std::vector<TextCell> headings{oneRate ? firstRate : ""};
  for (const MeasuredPreset& preset : measured.presets)
    headings.insert(headings.end(), {oneRate ? preset.name : preset.name + ' ' + rateOf(preset), ""});
  TextTable table(headings, "l");
  for (std::size_t metric = 0; metric < measured.metrics.size(); ++metric) {
    if (!hasRow(measured, metric)) continue;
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
  for (const Measurement& at : rates) headings.insert(headings.end(), {fmt::format("{} fps", at.fps), ""});
  headings.emplace_back("spread");
  TextTable table(headings, "l");
  for (std::size_t metric = 0; metric < measured.metrics.size(); ++metric) {
    if (!hasRow(measured, metric)) continue;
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
    const std::string stat = fmt::format("{} {}", effect.stat->name, statText(effect.stat, preset.stats[effect.stat]));
    std::vector<TextCell> row{previous == effect.stat ? "" : stat, metric.name,
                              metricWords(metric, before, preset.units)};
    for (const Trial& trial : effect.trials) {
      const std::string change = changeWords(metric, before, trial.metricValue, preset.units);
      row.emplace_back(fmt::format(
          "{}: {}", isNumeric(effect.stat) ? roundedText(trial.statValue) : statText(effect.stat, trial.statValue),
          change.empty()        ? "same"
          : change == "changed" ? metricWords(metric, trial.metricValue, preset.units)
                                : change));
    }
    table.add(row);
    previous = effect.stat;
  }
  std::string idle = at.sensitivity->idle.empty() ? "  none\n" : "";
  for (const std::string& line : linesByText(namesIn(at.sensitivity->idle), at.sensitivity->reasons))
    idle += wrapped(line, "  ");
  return fmt::format("What moves {} at {} fps\n\n{}\nThese do nothing to these metrics:\n{}", printable(preset.name),
                     at.fps, table.render(paint), idle);
}

}  // namespace

std::vector<std::string> linesByText(const std::vector<std::string_view>& names,
                                     const std::vector<std::string>& texts) {
  std::vector<std::string> lines;
  for (auto text = texts.begin(); text != texts.end(); ++text) {
    if (std::find(texts.begin(), text, *text) != text) continue;
    std::vector<std::string_view> sharing;
    for (std::size_t i = 0; i < texts.size(); ++i) {
      if (texts[i] == *text) sharing.push_back(names[i]);
    }
    lines.push_back(fmt::format("{}: {}", join(sharing), *text));
  }
  return lines;
}

std::string measurementsCsv(const Measurements& measured, std::optional<int> decimals, bool header) {
  const bool ofSensitivity = measured.presets.front().rates.front().sensitivity.has_value();
  const auto grounds = groundsOf(measured.metrics, measured.presets.front().rates.front(), decimals);
  std::string text = fmt::format("preset,fps,{}", ofSensitivity ? "stat,stat_from,stat_to,metric,metric_from,metric_to"
                                                                : join(namesIn(measured.metrics), ","));
  for (const auto& [name, value] : grounds) text += ',' + name;
  text = header ? text + '\n' : "";
  for (const MeasuredPreset& preset : measured.presets) {
    for (const Measurement& at : preset.rates) {
      if (ofSensitivity) {
        text += sensitivityRows(measured.metrics, preset, at, decimals);
        continue;
      }
      text += fmt::format("{},{}", csvCell(preset.name), at.fps);
      for (std::size_t i = 0; i < at.values.size(); ++i)
        text += ',' + metricText(*measured.metrics[i], at.values[i], decimals);
      for (const auto& [name, value] : grounds) text += ',' + (at.logged.empty() ? "" : value);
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
      for (const auto& [name, value] : groundsOf(measured.metrics, at, decimals))
        json.key(name).raw(value.empty() ? "null" : value);
      if (at.sensitivity) writeSensitivity(json, measured.metrics, preset.stats, at, decimals);
      json.end();
    }
  }
  return json.end().result();
}

std::string measurementsText(const Measurements& measured, Paint paint) {
  const MeasuredPreset& first = measured.presets.front();
  std::vector<std::string> parts;
  if (first.rates.size() == 1) parts.push_back(presetsSideBySide(measured, paint));
  for (std::size_t preset = 0; first.rates.size() > 1 && preset < measured.presets.size(); ++preset) {
    parts.push_back(ratesSideBySide(measured, preset, paint));
  }
  if (const std::string rest = lineOfTheRest(measured); !rest.empty()) parts.push_back(rest);
  if (marksAnyChange(measured)) parts.push_back(fmt::format("* marks a change from {}.\n", printable(first.name)));
  for (const MeasuredPreset& preset : measured.presets) {
    for (const Measurement& at : preset.rates) {
      if (at.sensitivity) parts.push_back(sensitivityText(measured.metrics, preset, at, paint));
    }
  }
  return join(parts, "\n");
}

}  // namespace locosim::measuring
