// Reads the keys of a case that are more than a number or a text.
#include <algorithm>

#include "base/format.hpp"
#include "base/words.hpp"
#include "features/regression/suite.hpp"
#include "io/files/source.hpp"

namespace locosim::regression {
namespace {

/// A list, or one text with commas in it as on the command line.
std::vector<std::string> readNames(JsonValue names) {
  if (names.kind() == JsonKind::text) return split(names.text(), ',');
  std::vector<std::string> texts;
  for (const JsonValue item : itemsOf(names)) texts.push_back(textOf(item));
  return texts;
}

Range readRange(JsonValue value) {
  if (value.kind() == JsonKind::array) value.refuse(R"(write a range as {"min": 1, "max": 2})");
  if (value.kind() != JsonKind::object) {
    const double exact = numberOf(value, kMetricBounds);
    return {exact, exact};
  }
  const JsonFields fields(value, kRangeKeys, "a range");
  const bool hasEnds = fields.find("min") || fields.find("max");
  if (const std::optional<double> middle = fields.number("value")) {
    if (hasEnds) value.refuse(R"(give either "value" and "percent", or "min" and "max")");
    const double margin = std::abs(*middle) * fields.number("percent").value_or(0) / 100;
    const auto tidy = [](double end) { return parseNumber(fmt::format("{:.12g}", end)).value_or(end); };
    return margin == 0 ? Range{*middle, *middle} : Range{tidy(*middle - margin), tidy(*middle + margin)};
  }
  if (fields.find("percent"))
    value.refuse(R"("percent" is a margin round a "value"; add that, as in {"value": 4, "percent": 5})");
  if (!hasEnds) value.refuse(R"(this range checks nothing; give "min", "max" or both, or a "value")");
  Range range;
  range.low = fields.number("min").value_or(range.low);
  range.high = fields.number("max").value_or(range.high);
  if (range.low > range.high)
    value.refuse(fmt::format("min is {}, above the max of {}; swap them", range.low, range.high));
  return range;
}

Expectation readExpectation(const Metric& metric, JsonValue value) {
  if (value.kind() != JsonKind::text || parseNumber(value.text())) return {&metric, readRange(value)};
  for (const double absence : kAbsences) {
    if (sameName(value.text(), metricWords(metric, absence))) return {&metric, {}, absence};
  }
  value.refuse(
      mustBe(metric.name, R"(a number, a range, "does not apply", "never" or "unlimited")", value.described()));
}

PerColumn readAmounts(const std::optional<JsonValue>& value) {
  PerColumn amounts;
  if (!value) return amounts;
  if (value->kind() != JsonKind::object) amounts.set("*", numberOf(*value, kToleranceBounds));
  for (const JsonValue member : value->children()) {
    const double amount = numberOf(member, kToleranceBounds);
    readAt(member, [&] { amounts.set(member.key(), amount); });
  }
  return amounts;
}

}  // namespace

std::vector<JsonValue> CaseFields::findBoth(std::string_view name) const {
  std::vector<JsonValue> values;
  for (const std::optional<JsonValue>& value : {defaults ? defaults->find(name) : std::nullopt, own.find(name)}) {
    if (value) values.push_back(*value);
  }
  return values;
}

std::vector<double> readRates(JsonValue fps) {
  if (fps.kind() != JsonKind::array) return {numberOf(fps, kFpsBounds)};
  std::vector<double> rates;
  for (const JsonValue item : fps.children()) {
    const double rate = numberOf(item, kFpsBounds);
    if (std::ranges::count(rates, rate) > 0) item.refuse(fmt::format("{} is listed twice; remove one", rate));
    rates.push_back(rate);
  }
  if (rates.empty()) fps.refuse("\"fps\" is empty, so the case would never run; list a rate, or remove it");
  return rates;
}

void addExpectations(JsonValue expect, bool hasTrace, std::vector<Expectation>& expectations) {
  std::set<const Metric*> seen;
  for (const JsonValue member : membersOf(expect, "\"expect\"")) {
    const Metric* metric = readAt(member, [&] { return &metricNamed(member.key()); });
    if (metric->needsTrace() && !hasTrace) {
      member.refuse(fmt::format("{} describes a run, so the case needs a \"trace\", such as zigzag", metric->name));
    }
    if (!seen.insert(metric).second) refuseRepeated(member, metric->name);
    std::erase_if(expectations, [&](const Expectation& earlier) { return earlier.metric == metric; });
    expectations.push_back(readExpectation(*metric, member));
  }
}

ReachDemand readReach(JsonValue reach) {
  const JsonFields fields(reach, kReachKeys, "\"reach\"");
  if (!fields.find("gap")) reach.refuse(R"("reach" needs a "gap" in metres, as in {"gap": 6, "rise": 1.5})");
  ReachDemand demand{
      fields.number("gap").value_or(0),     fields.number("rise").value_or(0),   {},
      !fields.flag("walk").value_or(false), fields.number("window").value_or(0), fields.flag("clears").value_or(true)};
  if (!demand.clears && fields.find("window")) {
    reach.refuse(R"(a gap that cannot be crossed has no "window"; remove that, or "clears": false)");
  }
  if (const std::optional<JsonValue> moves = fields.find("moves")) {
    const std::string text = join(readNames(*moves), ",");
    demand.chain = readAt(*moves, [&] { return chainNamed(text); });
  }
  return demand;
}

RunStyle readStyle(const CaseFields& fields) {
  RunStyle style;
  if (const std::optional<JsonValue> columns = fields.find("columns")) {
    const std::vector<std::string> names = readNames(*columns);
    if (names.empty()) columns->refuse("\"columns\" is empty; name some, or remove it");
    style.columns = readAt(*columns, [&] { return columnsNamed(names); });
  }
  if (const std::optional<JsonValue> decimals = fields.find("precision")) {
    style.decimals = static_cast<int>(numberOf(*decimals, kDecimalsBounds));
  }
  return style;
}

DiffRules readRules(const CaseFields& fields) {
  DiffRules rules;
  rules.absolute = readAmounts(fields.find("tolerance"));
  rules.relative = readAmounts(fields.find("relativeTolerance"));
  if (const std::optional<JsonValue> ignore = fields.find("ignore")) {
    for (const std::string& name : readNames(*ignore)) readAt(*ignore, [&] { rules.ignore(name); });
  }
  return rules;
}

}  // namespace locosim::regression
