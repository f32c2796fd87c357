// What `locosim tune` prints.

#include "base/format.hpp"
#include "base/numbers.hpp"
#include "base/words.hpp"
#include "features/tune/tune.hpp"
#include "io/stat_values.hpp"

namespace locosim::tuning {
namespace {

std::string wantedWords(const Target& target, const Units& units) {
  const Range& range = target.range;
  const auto words = [&](double value) { return metricWordsInFull(*target.metric, value, units); };
  if (target.singleValue) return (target.role == Role::held ? "held at " : "") + words(range.low);
  if (!std::isfinite(range.low)) return (range.excludesHigh ? "under " : "at most ") + words(range.high);
  if (!std::isfinite(range.high)) return (range.excludesLow ? "over " : "at least ") + words(range.low);
  const bool hasPixels = !units.inPixels(range.low, target.metric->unit).empty();
  return fmt::format("{} to {}", hasPixels ? words(range.low) : roundedText(range.low), words(range.high));
}

/// Across several rates, the mean and then the extremes, which take the room of any pixels.
std::string readingWords(const Metric& metric, const RateSpan& reading, const Units& units) {
  if (!(reading.lowest < reading.highest)) return metricWordsInFull(metric, reading.mean, units);
  return fmt::format("{} ({} to {})", metricWords(metric, reading.mean, units), roundedText(reading.lowest),
                     roundedText(reading.highest));
}

std::string targetsText(const Tuning& tuning, Paint paint) {
  const Units units = Units::of(tuning.stats);
  TextTable table({"target", "wanted", "before", "after", ""}, "l");
  for (const TargetResult& result : tuning.targets) {
    const Metric& metric = *result.target.metric;
    table.add({metric.name, wantedWords(result.target, units), readingWords(metric, result.change.before, units),
               readingWords(metric, result.change.after, units),
               result.met         ? TextCell("met", Tone::good)
               : result.applies() ? TextCell("missed", Tone::bad)
                                  : TextCell("cannot give", Tone::quiet)});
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
  const Units units = Units::of(tuning.stats);
  TextTable table({"also moved", "before", "after", ""}, "l");
  for (const MetricShift& change : tuning.sideEffects) {
    const Metric& metric = *change.metric;
    table.add({metric.name, metricWordsInFull(metric, change.before.mean, units),
               metricWordsInFull(metric, change.after.mean, units),
               TextCell(changeWords(metric, change.before.mean, change.after.mean, units), Tone::changed)});
  }
  return table.empty() ? "The rest of the feel is as it was.\n" : table.render(paint);
}

std::string conflictWords(const Tuning& tuning) {
  std::vector<std::string> named;
  const TargetResult* last = nullptr;
  for (const TargetResult& result : tuning.targets) {
    if (!result.inConflict) continue;
    named.push_back(
        fmt::format("{} ({})", result.target.metric->name, wantedWords(result.target, Units::of(tuning.stats))));
    last = &result;
  }
  if (last == nullptr) return "Name those that matter most with --metrics, the most important first";
  if (named.size() > 1) {
    return fmt::format("In conflict: no setting was found that meets {} together. Loosen one of them",
                       join(named, " and "));
  }
  if (!last->applies())
    return fmt::format("Out of reach: {} does not apply, as the character lacks that move. Leave it out", named[0]);
  if (last->isImmovable)
    return fmt::format("No stat moves this metric: {}. It takes a change to the game's code", named[0]);
  return fmt::format("Out of reach: no setting was found that meets {}. Loosen it", named[0]);
}

std::string adviceWords(const Tuning& tuning) {
  if (tuning.missesOncePatched) {
    return "The search met every target, but the patched files do not: the column \"after\" is what they gave when "
           "read back. They are left as they were.";
  }
  std::vector<StatId> heldBack = tuning.heldBack;
  for (const StatId stat : tuning.notInAsset) std::erase(heldBack, stat);
  std::string text = conflictWords(tuning);
  text += heldBack.empty() ? "." : fmt::format(", or free a stat that was held back: {}.", join(namesIn(heldBack)));
  if (tuning.notInAsset.empty()) return text;
  return text + fmt::format(" With --patch, only stats that the asset holds are free, and it has no field for {}.",
                            join(namesIn(tuning.notInAsset)));
}

/// What became of the borrowed targets.
struct Loans {
  std::vector<std::string_view> matched;
  std::vector<std::string_view> missed;
  std::vector<std::string_view> notApplying;

  explicit Loans(const Tuning& tuning) {
    for (const TargetResult& result : tuning.targets) {
      if (result.target.mayBeGivenUp())
        (result.met ? matched : result.applies() ? missed : notApplying).push_back(result.target.metric->name);
    }
  }
};

std::string loansText(const Tuning& tuning, const Lender& lender) {
  const Loans loans(tuning);
  const std::string name = printable(lender.name);
  std::string text = wrapped(
      fmt::format("Matched {} of {} of {}.", loans.matched.size(),
                  counted(loans.matched.size() + loans.missed.size() + loans.notApplying.size(), "metric"), name));
  const auto list = [&](const std::string& lead, const std::vector<std::string_view>& names) {
    if (!names.empty()) text += wrapped(fmt::format("{}: {}.", lead, join(names)));
  };
  list("This controller cannot give these as well, as far as the search found", loans.missed);
  list("It cannot give these at all, as it lacks the move", loans.notApplying);
  list("Left out, since this character lacks the move", namesIn(lender.lacked));
  list(fmt::format("Left out, since {} has no value for them", name), namesIn(lender.withoutValue));
  return text;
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

std::string tuningText(const Tuning& tuning, const Stats& base, const std::optional<Lender>& lender, Paint paint) {
  std::vector<std::string> parts{targetsText(tuning, paint), statsText(tuning, base, paint)};
  if (!(tuning.stats == base)) parts.push_back(sideEffectsText(tuning, paint));
  if (lender) parts.push_back(loansText(tuning, *lender));
  if (!tuning.met) parts.push_back(paint(Tone::bad, wrapped(adviceWords(tuning))));
  return join(parts, "\n");
}

std::string tuningJson(const Tuning& tuning, const Stats& base, const std::optional<Lender>& lender) {
  JsonWriter json;
  json.beginObject().key("met").flag(tuning.met).key("targets").beginArray();
  for (const TargetResult& result : tuning.targets) {
    const Range& range = result.target.range;
    json.beginObject(Layout::oneLine).key("metric").text(result.target.metric->name);
    if (result.target.singleValue) json.key("value").number(range.low);
    if (!result.target.singleValue) json.key("min").number(range.low).key("max").number(range.high);
    writeChange(json, result.change);
    json.key("met").flag(result.met).key("conflict").flag(result.inConflict);
    json.key("held").flag(result.target.role == Role::held).key("applies").flag(result.applies()).end();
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
  json.end().key("held_back").texts(namesIn(tuning.heldBack)).key("not_in_asset").texts(namesIn(tuning.notInAsset));
  if (lender) {
    Loans loans(tuning);
    for (const Metric* metric : lender->lacked) loans.notApplying.push_back(metric->name);
    json.key("like").beginObject().key("name").text(lender->name).key("matched").texts(loans.matched);
    json.key("missed").texts(loans.missed).key("does_not_apply").texts(loans.notApplying);
    json.key("without_value").texts(namesIn(lender->withoutValue)).end();
  }
  return json.end().result();
}

}  // namespace locosim::tuning
