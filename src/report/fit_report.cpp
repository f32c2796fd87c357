#include "report/fit_report.hpp"

#include "base/compose.hpp"
#include "base/numbers.hpp"
#include "io/json/fields.hpp"
#include "io/stat_values.hpp"
#include "report/verify_report.hpp"

namespace locosim {
namespace {

std::string evidenceWords(const Estimate& estimate) {
  if (estimate.evidence == Evidence::pinned) return "";
  if (!isNumeric(estimate.stat)) return "one other value would do too";
  const Range& range = estimate.range;
  if (std::isinf(range.high)) return compose("at least {}", roundedText(range.low, 3));
  if (std::isinf(range.low)) return compose("at most {}", roundedText(range.high, 3));
  return compose("from {} to {}", roundedText(range.low, 3), roundedText(range.high, 3));
}

std::string errorText(const Fit& fit) {
  const Agreement& after = fit.after;
  std::string text = compose("{} now match within {}; before, {} did.\n", matchWords(after.matched, after.compared),
                             errorWords(after.tolerance), fit.before.matched);
  text += compose("Error left: {} RMS and {} at worst", errorWords(after.rmsError), errorWords(after.worstError));
  if (after.stretches.empty()) return text + ".\n" + leftOutWords(after);
  text += compose("; {} RMS on the frames that match.\n", errorWords(after.rmsErrorOfMatches));
  return text + leftOutWords(after) +
         wrapped(fit.isPoor() ? "This is a poor fit, so do not trust these values. Check the columns' meanings and "
                                "units, the camera, --raw-stick, and any stats that were not free; `locosim verify` "
                                "shows the frames that are left."
                              : "`locosim verify` shows the frames that are left, such as collisions.");
}

std::string listText(const std::string& heading, const std::vector<std::string>& items, Paint paint) {
  if (items.empty()) return "";
  return compose("\n{}\n{}", paint(Tone::heading, heading), wrapped(join(items), "  "));
}

}  // namespace

std::string fitText(const Fit& fit, const Stats& start, Paint paint) {
  TextTable changed({"changed", "from", "to", "", ""}, "lrrll");
  TextTable bounded({"left alone", "value", "the log allows"}, "lrl");
  std::vector<std::string> confirmed;
  std::vector<std::string> unexercised;
  for (const Estimate& estimate : fit.estimates) {
    const StatId stat = estimate.stat;
    const std::string value = statText(stat, fit.stats[stat]);
    if (fit.stats[stat] != start[stat]) {
      changed.add(
          {stat->name, statText(stat, start[stat]), {value, Tone::changed}, stat->unit, evidenceWords(estimate)});
    } else if (estimate.evidence == Evidence::pinned) {
      confirmed.push_back(compose("{}={}", stat->name, value));
    } else if (estimate.evidence == Evidence::bounded) {
      bounded.add({stat->name, value, evidenceWords(estimate)});
    } else {
      unexercised.emplace_back(stat->name);
    }
  }
  const std::string caveat =
      !fit.guessedGround ? ""
                         : wrapped(
                               "The log has neither vel_y nor grounded, so landings were put wherever they fit. "
                               "`locosim verify` takes them from the jump stats, which such a log cannot tell.");
  return errorText(fit) + caveat + "\n" + (changed.empty() ? "Nothing was changed.\n" : changed.render(paint)) +
         listText("Confirmed by the log", confirmed, paint) + (bounded.empty() ? "" : "\n" + bounded.render(paint)) +
         listText("Never exercised, and left alone", unexercised, paint);
}

std::string fitJson(const Fit& fit, const Stats& start) {
  JsonWriter json;
  json.beginObject().key("version").count(kFormatVersion);
  writeAgreement(json, fit.after);
  json.key("matched_before").count(fit.before.matched).key("changed").beginObject();
  writeStats(json, fit.stats, statsThatDiffer(start, fit.stats));
  json.end().key("stats").beginArray();
  for (const Estimate& estimate : fit.estimates) {
    const StatId stat = estimate.stat;
    if (estimate.evidence == Evidence::none) continue;
    json.beginObject(Layout::oneLine).key("name").text(stat->name).key("from").raw(statJson(stat, start[stat]));
    json.key("to").raw(statJson(stat, fit.stats[stat])).key("pinned").flag(estimate.evidence == Evidence::pinned);
    if (estimate.evidence == Evidence::bounded && isNumeric(stat)) {
      json.key("low").number(static_cast<float>(estimate.range.low));
      json.key("high").number(static_cast<float>(estimate.range.high));
    }
    json.end();
  }
  json.end().key("unexercised").beginArray(Layout::oneLine);
  for (const Estimate& estimate : fit.estimates) {
    if (estimate.evidence == Evidence::none) json.text(estimate.stat->name);
  }
  return json.end().end().result();
}

}  // namespace locosim
