// What `locosim tune` prints.

#include "base/format.hpp"
#include "base/numbers.hpp"
#include "base/words.hpp"
#include "features/tune/tune.hpp"
#include "io/stat_values.hpp"
#include "text/table.hpp"

namespace locosim::tuning {
namespace {

std::string wantedWords(const Target& target) {
  const Range& range = target.range;
  std::string high = metricWords(*target.metric, std::isfinite(range.high) ? range.high : range.low);
  if (target.singleValue) return high;
  if (!std::isfinite(range.low)) return (range.excludesHigh ? "under " : "at most ") + high;
  if (!std::isfinite(range.high)) return (range.excludesLow ? "over " : "at least ") + high;
  return fmt::format("{} to {}", roundedText(range.low), high);
}

/// Across several rates, the mean and then the extremes.
std::string readingWords(const Metric& metric, const RateSpan& reading) {
  std::string words = metricWords(metric, reading.mean);
  if (reading.lowest < reading.highest)
    words += fmt::format(" ({} to {})", roundedText(reading.lowest), roundedText(reading.highest));
  return words;
}

std::string targetsText(const Tuning& tuning, Paint paint) {
  TextTable table({"target", "wanted", "before", "after", ""}, "l");
  for (const TargetResult& result : tuning.targets) {
    const Metric& metric = *result.target.metric;
    table.add({metric.name, wantedWords(result.target), readingWords(metric, result.change.before),
               readingWords(metric, result.change.after),
               result.met ? TextCell("met", Tone::good) : TextCell("missed", Tone::bad)});
  }
  return table.render(paint);
}

std::string statsText(const Tuning& tuning, const Stats& base, Paint paint) {
  TextTable table({tuning.met ? "stat changed" : "nearest result", "before", "after", ""}, "l");
  for (const StatId stat : statsThatDiffer(base, tuning.stats)) {
    table.add({stat->name, statText(stat, base[stat]), statText(stat, tuning.stats[stat]),
               TextCell(isNumeric(stat) ? changeWords(base[stat], tuning.stats[stat]) : "", Tone::changed)});
  }
  if (!table.empty()) return table.render(paint);
  return tuning.met ? "The preset meets the targets as it is.\n" : "No change brings it nearer.\n";
}

std::string sideEffectsText(const Tuning& tuning, Paint paint) {
  TextTable table({"also moved", "before", "after", ""}, "l");
  for (const MetricShift& change : tuning.sideEffects) {
    table.add({change.metric->name, metricWords(*change.metric, change.before.mean),
               metricWords(*change.metric, change.after.mean),
               TextCell(changeWords(change.before.mean, change.after.mean), Tone::changed)});
  }
  return table.empty() ? "No other metric moved.\n" : table.render(paint);
}

std::string conflictText(const Tuning& tuning, Paint paint) {
  std::vector<std::string> named;
  for (const TargetResult& result : tuning.targets) {
    if (result.inConflict)
      named.push_back(fmt::format("{} ({})", result.target.metric->name, wantedWords(result.target)));
  }
  const bool alone = named.size() == 1;
  std::string text =
      alone ? fmt::format("Out of reach: no setting was found that meets {}.", named.front())
            : fmt::format("In conflict: no setting was found that meets {} together.", join(named, " and "));
  const std::vector<std::string_view> heldBack = namesIn(tuning.heldBack);
  text += alone ? " Loosen it" : " Loosen one of them";
  text += heldBack.empty() ? "." : fmt::format(", or free a stat that was held back: {}.", join(heldBack));
  return paint(Tone::bad, wrapped(text));
}

void writeChange(JsonWriter& json, const MetricShift& change) {
  const Metric& metric = *change.metric;
  const auto number = [&](std::string_view key, double value) {
    const bool isMeanOfCounts = metric.kind == MetricKind::count && value != std::floor(value);
    json.key(key).raw(isMeanOfCounts && !isNever(value) ? doubleText(value) : metricJson(metric, value));
  };
  number("before", change.before.mean);
  number("after", change.after.mean);
  number("lowest", change.after.lowest);
  number("highest", change.after.highest);
}

}  // namespace

std::string tuningText(const Tuning& tuning, const Stats& base, Paint paint) {
  std::vector<std::string> parts{targetsText(tuning, paint), statsText(tuning, base, paint)};
  if (!(tuning.stats == base)) parts.push_back(sideEffectsText(tuning, paint));
  if (!tuning.met) parts.push_back(conflictText(tuning, paint));
  return join(parts, "\n");
}

std::string tuningJson(const Tuning& tuning, const Stats& base) {
  JsonWriter json;
  json.beginObject().key("met").flag(tuning.met).key("targets").beginArray();
  for (const TargetResult& result : tuning.targets) {
    const Range& range = result.target.range;
    json.beginObject(Layout::oneLine).key("metric").text(result.target.metric->name);
    if (result.target.singleValue) json.key("value").number(range.low);
    if (!result.target.singleValue) json.key("min").number(range.low).key("max").number(range.high);
    writeChange(json, result.change);
    json.key("met").flag(result.met).key("conflict").flag(result.inConflict).end();
  }
  json.end().key("changes").beginArray();
  for (const StatId stat : statsThatDiffer(base, tuning.stats)) {
    json.beginObject(Layout::oneLine).key("stat").text(stat->name);
    json.key("before").raw(statJson(stat, base[stat])).key("after").raw(statJson(stat, tuning.stats[stat])).end();
  }
  json.end().key("moved").beginArray();
  for (const MetricShift& change : tuning.sideEffects) {
    writeChange(json.beginObject(Layout::oneLine).key("metric").text(change.metric->name), change);
    json.end();
  }
  return json.end().key("held_back").texts(namesIn(tuning.heldBack)).end().result();
}

}  // namespace locosim::tuning
