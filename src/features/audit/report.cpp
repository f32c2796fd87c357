#include "features/audit/audit.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "base/numbers.hpp"
#include "base/words.hpp"
#include "io/stat_values.hpp"
#include "io/trace_json.hpp"

namespace locosim::auditing {
namespace {

constexpr std::string_view kIndent = "  ";
constexpr int kUsualDigits = 3;
constexpr std::array<std::string_view, 3> kSeverityNames{"high", "medium", "low"};

std::string_view nameOf(Severity severity) { return kSeverityNames.at(static_cast<std::size_t>(severity)); }

/// As many as show that a fault is above its threshold.
int digitsFor(const AuditResult& result) {
  int digits = kUsualDigits;
  while (result.isFault() && digits < kMaxDecimals &&
         roundedText(result.reading.size, digits) == roundedText(result.item.threshold, digits))
    ++digits;
  return digits;
}

std::string amountWords(double value, std::string_view unit, const Units& units, int digits = kUsualDigits) {
  const std::string number = roundedText(value, digits);
  if (unit == "%") return number + "%";
  if (unit == "1/s") return number + " a second";
  if (value == 1 && (unit == "situations" || unit == "frames" || unit == "jumps")) unit.remove_suffix(1);
  return fmt::format("{} {}", number, units.name(unit));
}

/// What one pair of braces in a Wording stands for.
std::string blankText(std::string_view name, const Reading& reading, const Stats& stats) {
  if (name == "ahead") return isSideOn(stats) ? "x" : "z";
  if (name == "failure") return reading.failure;
  if (const auto index = parseNumber(name)) return std::string(reading.cases.at(static_cast<std::size_t>(*index)));
  const double value = reading.figure(name);
  const std::string_view unit = isNever(value) ? "" : std::ranges::find(reading.figures, name, &Figure::name)->unit;
  return unit.empty() ? figureText(value) : fmt::format("{} {}", figureText(value), Units::of(stats).name(unit));
}

std::string filledIn(std::string_view wording, const Reading& reading, const Stats& stats) {
  std::string text;
  for (std::size_t open = wording.find('{'); open != kNotFound; open = wording.find('{')) {
    const std::size_t close = wording.find('}', open);
    text.append(wording.substr(0, open)).append(blankText(wording.substr(open + 1, close - open - 1), reading, stats));
    wording.remove_prefix(close + 1);
  }
  return text.append(wording);
}

std::string signedPercent(double percent) {
  return isNever(percent) ? "changes" : fmt::format("{}{}%", percent >= 0.05 ? "+" : "", fixedText(percent, 1));
}

std::string rateTable(const AuditResult& result, Paint paint) {
  TextTable table({"metric", "30 to 240 fps", "uneven frames", "100 ms hitch"}, "lr");
  for (const RateEffect& effect : result.reading.rateEffects) {
    if (effect.spread <= result.item.threshold) continue;
    table.add({effect.metric->name, fixedText(effect.spread, 1) + "%", signedPercent(effect.uneven),
               signedPercent(effect.hitch)});
  }
  return table.empty() ? "" : table.render(paint, "    ");
}

std::string movesWords(const std::vector<FeelShift>& moves, const Units& units) {
  constexpr std::size_t kMostSpelledOut = 3;
  std::vector<std::string> parts;
  std::vector<std::string> lost;
  std::vector<std::string> gained;
  for (const FeelShift& shift : moves) {
    const Metric& metric = *shift.metric;
    const std::string after = metricWords(metric, shift.after, units);
    if (doesNotApply(shift.after)) {
      lost.emplace_back(metric.name);
    } else if (doesNotApply(shift.before)) {
      gained.push_back(fmt::format("{} ({})", metric.name, after));
    } else if (parts.size() < kMostSpelledOut) {
      parts.push_back(fmt::format("{} from {} to {}", metric.name, metricWords(metric, shift.before, units), after));
    } else {
      parts.push_back(fmt::format("{} ({})", metric.name, changeWords(metric, shift.before, shift.after, units)));
    }
  }
  std::vector<std::string> sentences;
  if (!lost.empty()) sentences.push_back(fmt::format("It removes the movement measured by {}.", join(lost)));
  if (!gained.empty()) sentences.push_back(fmt::format("It adds the movement measured by {}.", join(gained)));
  if (!parts.empty()) sentences.push_back(fmt::format("It moves {}.", join(parts)));
  return sentences.empty() ? "It moves no feel metric." : join(sentences, " ");
}

std::string assumptionText(const AuditResult& result, const Stats& stats) {
  std::string text;
  for (const StatId rule : result.restsOn) {
    text += wrapped(
        fmt::format("Assumed: this rests on {0}={1}, which no asset holds, so your game may differ. {2} "
                    "Then state it, as in --set {0}={1}.",
                    rule->name, statText(rule, stats[rule]),
                    rule->inCode.empty() ? "`locosim verify` can tell." : fmt::format("Look at {}.", rule->inCode)),
        kIndent);
  }
  return text;
}

std::string changeOfStatsWords(const AuditResult& result, const AuditReport& report) {
  const Stats& stats = report.stats;
  const Remedy& remedy = result.remedy;
  const Units units = Units::of(stats);
  std::vector<std::string> changes;
  for (const StatId stat : statsThatDiffer(stats, *remedy.stats)) {
    changes.push_back(
        fmt::format("{}={} (now {})", stat->name, statText(stat, (*remedy.stats)[stat]), statText(stat, stats[stat])));
  }
  const std::vector<std::string_view> brings = namesIn(result.brings);
  return fmt::format("{}. Tried: it leaves {}{}. {}{}", join(changes),
                     amountWords(withoutRounding(remedy.size), result.item.check->unit, units),
                     brings.empty() ? "" : ", but brings " + join(brings, " and "), movesWords(remedy.moves, units),
                     report.notRun.empty() ? "" : " It was not tried against the checks that --only leaves out.");
}

std::string remedyWords(const AuditResult& result, const AuditReport& report) {
  const Wording& words = result.reading.words;
  const Remedy& remedy = result.remedy;
  // Stats can only shrink a dependence on the frame rate, so there the change of code comes first.
  if (result.item.check->probe == probeFrameRate ||
      (!remedy.stats && remedy.changesTried == 0 && !words.inCode.empty())) {
    return fmt::format("{}{} the code: {}.{}", words.question, words.question.empty() ? "Change" : " If not, change",
                       words.inCode, remedy.stats ? " Or set " + changeOfStatsWords(result, report) : "");
  }
  if (remedy.stats) return changeOfStatsWords(result, report);
  return fmt::format(
      "No stat or rule removes it, of {} tried, without moving another metric by over a third.{}",
      counted(remedy.changesTried, "change"),
      words.inCode.empty() ? "" : fmt::format(" It may take a change of code, such as to {}.", words.inCode));
}

std::string resultText(const AuditResult& result, const AuditReport& report, Paint paint) {
  const Stats& stats = report.stats;
  const FaultCheck& check = *result.item.check;
  const std::string name = paint(Tone::heading, std::string(check.name));
  if (result.standing == Standing::doesNotApply)
    return fmt::format("{} {}: {}\n", paint(Tone::quiet, "[does not apply]"), name, result.lack);
  const bool passed = result.standing == Standing::passed;
  std::string label = passed ? paint(Tone::good, "[passed]") : paint(Tone::quiet, "[allowed]");
  if (result.standing == Standing::found) label = paint(Tone::bad, fmt::format("[{}]", nameOf(check.severity)));
  const Units units = Units::of(stats);
  const double size = passed ? withoutRounding(result.reading.size) : result.reading.size;
  const int digits = digitsFor(result);
  const std::string pixels = units.inPixels(size, check.unit);
  std::string text =
      fmt::format("{} {}: {} ({}threshold {})\n", label, name, amountWords(size, check.unit, units, digits),
                  pixels.empty() ? "" : pixels + "; ", amountWords(result.item.threshold, check.unit, units, digits));
  if (result.standing == Standing::allowed) return text;
  if (const std::string summary = summaryOf(result, stats); !summary.empty()) text += wrapped(summary, kIndent);
  if (passed) return text;

  return text + rateTable(result, paint) + assumptionText(result, stats) +
         wrapped("Remedy: " + remedyWords(result, report), kIndent) + "\n";
}

void writeMeasured(JsonWriter& json, double value) { json.number(static_cast<float>(value)); }

void writeDetails(JsonWriter& json, const Reading& reading) {
  json.key("details").beginObject();
  for (const Figure& figure : reading.figures) writeMeasured(json.key(figure.name), figure.value);
  json.key("cases").texts(reading.cases);
  if (!reading.rateEffects.empty()) {
    json.key("metrics").beginArray();
    for (const RateEffect& effect : reading.rateEffects) {
      json.beginObject(Layout::oneLine).key("metric").text(effect.metric->name);
      writeMeasured(json.key("spread"), effect.spread);
      writeMeasured(json.key("uneven"), effect.uneven);
      writeMeasured(json.key("hitch"), effect.hitch);
      json.end();
    }
    json.end();
  }
  json.end();
}

void writeRemedy(JsonWriter& json, const AuditResult& result, const AuditReport& report) {
  const Stats& stats = report.stats;
  json.key("advice").text(remedyWords(result, report)).key("remedy");
  if (!result.remedy.stats) {
    json.null();
    return;
  }
  json.beginObject(Layout::oneLine).key("set").beginObject();
  writeStats(json, *result.remedy.stats, statsThatDiffer(stats, *result.remedy.stats));
  writeMeasured(json.end().key("size"), result.remedy.size);
  json.key("brings").texts(namesIn(result.brings)).key("moves").beginArray();
  for (const FeelShift& shift : result.remedy.moves) {
    json.beginObject().key("metric").text(shift.metric->name);
    json.key("before").raw(metricJson(*shift.metric, shift.before));
    json.key("after").raw(metricJson(*shift.metric, shift.after)).end();
  }
  json.end().end();
}

void writeAssumptions(JsonWriter& json, const AuditResult& result, const Stats& stats) {
  json.key("assumed").flag(!result.restsOn.empty()).key("rests_on").beginArray(Layout::oneLine);
  for (const StatId rule : result.restsOn) {
    json.beginObject().key("rule").text(rule->name).key("value").raw(statJson(rule, stats[rule]));
    json.key("in_code").text(rule->inCode).end();
  }
  json.end();
}

void writeResults(JsonWriter& json, const AuditReport& report, Standing standing) {
  json.beginArray();
  for (const AuditResult& result : report.results) {
    if (result.standing != standing) continue;
    const FaultCheck& check = *result.item.check;
    json.beginObject().key("id").text(check.name).key("severity").text(nameOf(check.severity));
    writeMeasured(json.key("size"), result.reading.size);
    json.key("unit").text(Units::of(report.stats).name(check.unit)).key("threshold").number(result.item.threshold);
    json.key("meaning").text(check.sizeMeaning).key("summary").text(summaryOf(result, report.stats));
    writeDetails(json, result.reading);
    if (result.isFault()) writeAssumptions(json, result, report.stats);
    if (result.isFault()) writeRemedy(json, result, report);
    json.end();
  }
  json.end();
}

}  // namespace

std::string summaryOf(const AuditResult& result, const Stats& stats) {
  const Wording& words = result.reading.words;
  return filledIn(result.isFault() ? words.ofFault : words.ofPass, result.reading, stats);
}

std::string auditText(const AuditReport& report, Paint paint) {
  std::string text = paint(
      Tone::heading, fmt::format("Audit of {} at {} fps", printable(report.title), doubleText(report.settings.fps)));
  text += fmt::format(": {}, {} allowed, {} passed", counted(report.count(Standing::found), "finding"),
                      report.count(Standing::allowed), report.count(Standing::passed));
  if (report.count(Standing::doesNotApply) > 0)
    text += fmt::format(", {} not applying", report.count(Standing::doesNotApply));
  text += "\n\n";
  for (const Standing standing : {Standing::found, Standing::allowed, Standing::passed, Standing::doesNotApply}) {
    for (const AuditResult& result : report.results) {
      if (result.standing == standing) text += resultText(result, report, paint);
    }
  }
  if (text.ends_with("\n\n")) text.pop_back();
  return text;
}

std::string auditJson(const AuditReport& report) {
  JsonWriter json;
  json.beginObject().key("version").count(kFormatVersion).key("preset").text(report.presetName);
  json.key("fps").number(report.settings.fps).key("seed").count(report.settings.seed);
  writeResults(json.key("findings"), report, Standing::found);
  writeResults(json.key("allowed"), report, Standing::allowed);
  writeResults(json.key("passed"), report, Standing::passed);
  json.key("does_not_apply").beginArray();
  for (const AuditResult& result : report.results) {
    if (result.standing != Standing::doesNotApply) continue;
    const FaultCheck& check = *result.item.check;
    json.beginObject(Layout::oneLine).key("id").text(check.name).key("reason").text(result.lack).end();
  }
  return json.end().key("not_run").texts(report.notRun).end().result();
}

std::string findingTraceJson(const AuditResult& result, const Stats& stats) {
  StepTrace trace = inOwnAxes(stats, result.reading.trace);
  trace.name = result.item.check->name;
  trace.description = filledIn(result.reading.words.inTrace, result.reading, stats);
  return traceJson(trace);
}

}  // namespace locosim::auditing
