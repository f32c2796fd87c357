#include "io/suite/case_values.hpp"

#include <algorithm>

#include "base/compose.hpp"
#include "base/words.hpp"
#include "io/read_at.hpp"

namespace locosim {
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
  if (!fields.find("min") && !fields.find("max"))
    value.refuse(R"(this range checks nothing; give "min", "max" or both)");
  Range range;
  range.low = fields.number("min").value_or(range.low);
  range.high = fields.number("max").value_or(range.high);
  if (range.low > range.high) value.refuse(compose("min is {}, above the max of {}; swap them", range.low, range.high));
  return range;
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

std::vector<double> readRates(JsonValue fps) {
  if (fps.kind() != JsonKind::array) return {numberOf(fps, kFpsBounds)};
  std::vector<double> rates;
  for (const JsonValue item : fps.children()) {
    const double rate = numberOf(item, kFpsBounds);
    if (std::count(rates.begin(), rates.end(), rate) > 0) item.refuse(compose("{} is listed twice; remove one", rate));
    rates.push_back(rate);
  }
  if (rates.empty()) fps.refuse("\"fps\" is empty, so the case would never run; list a rate, or remove it");
  return rates;
}

std::vector<Expectation> readExpectations(JsonValue expect, bool hasTrace) {
  std::vector<Expectation> expectations;
  for (const JsonValue member : membersOf(expect, "\"expect\"")) {
    const Metric* metric = readAt(member, [&] { return &metricNamed(member.key()); });
    if (metric->needsTrace() && !hasTrace) {
      member.refuse(compose("{} describes a run, so the case needs a \"trace\", such as zigzag", metric->name));
    }
    const auto repeats = [&](const Expectation& earlier) { return earlier.metric == metric; };
    if (std::any_of(expectations.begin(), expectations.end(), repeats)) refuseRepeated(member, metric->name);
    expectations.push_back({metric, readRange(member)});
  }
  return expectations;
}

RunStyle readStyle(const JsonFields& fields) {
  RunStyle style;
  if (const std::optional<JsonValue> columns = fields.find("columns")) {
    const std::vector<std::string> names = readNames(*columns);
    if (names.empty()) columns->refuse("\"columns\" is empty; name some, or remove it");
    style.columns = readAt(*columns, [&] { return columnsNamed(names); });
  }
  if (const std::optional<double> decimals = fields.number("precision")) style.decimals = static_cast<int>(*decimals);
  return style;
}

DiffRules readRules(const JsonFields& fields) {
  DiffRules rules;
  rules.absolute = readAmounts(fields.find("tolerance"));
  rules.relative = readAmounts(fields.find("relativeTolerance"));
  if (const std::optional<JsonValue> ignore = fields.find("ignore")) {
    for (const std::string& name : readNames(*ignore)) readAt(*ignore, [&] { rules.ignore(name); });
  }
  return rules;
}

}  // namespace locosim
