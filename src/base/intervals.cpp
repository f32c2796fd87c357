#include "base/intervals.hpp"

#include <cmath>

#include "base/format.hpp"
#include "base/numbers.hpp"
#include "base/words.hpp"

namespace locosim {
namespace {

double limitIn(std::string_view text) { return numberWithin("the value", text, {-1e30, 1e30}); }

}  // namespace

bool Bounds::contain(double value) const {
  return (excludesLow ? value > low : value >= low) && (excludesHigh ? value < high : value <= high) &&
         (!whole || value == std::floor(value));
}

std::string Bounds::described() const {
  const std::string_view kind = whole ? "a whole number" : "a number";
  // The bounds of a stat are floats.
  const auto written = [](double end) {
    return std::fabs(end) <= kMaxMagnitude && static_cast<float>(end) == end ? asWritten(static_cast<float>(end)) : end;
  };
  if (excludesLow) return fmt::format("{} above {} and up to {}", kind, written(low), written(high));
  return fmt::format("{} from {} to {}{}", kind, written(low), excludesHigh ? "below " : "", written(high));
}

std::string mustBe(std::string_view name, std::string_view expected, std::string_view found) {
  return fmt::format("{} must be {}, but is {}{}", name, expected, found, lookalikeAdvice(found));
}

double numberWithin(std::string_view name, std::string_view text, const Bounds& bounds) {
  const std::optional<double> value = parseNumber(text);
  if (value && bounds.contain(*value)) return *value;
  const bool hasComma = text.find(',') != std::string_view::npos;
  throw Error(mustBe(name, bounds.described(), value ? std::string(trimmed(text)) : inQuotes(text)) +
              (hasComma ? "; write decimals with a point, and no thousands separator" : ""));
}

Condition parseCondition(std::string_view text) {
  const std::size_t sign = text.find_first_of("<=>");
  if (sign == std::string_view::npos || sign == 0 || text[sign - 1] == '!') {
    fail("this is not a condition; write NAME=value, NAME=low:high (either end may be open) or \"NAME<=value\"");
  }
  Condition condition{std::string(trimmed(text.substr(0, sign))), {}};
  Range& range = condition.range;
  const bool orEqual = text.substr(sign + 1).starts_with('=');
  const std::string_view rest = text.substr(sign + (orEqual ? 2 : 1));
  if (text[sign] == '<') {
    range = {.high = limitIn(rest), .excludesHigh = !orEqual};
  } else if (text[sign] == '>') {
    range = {.low = limitIn(rest), .excludesLow = !orEqual};
  } else if (const std::vector<std::string> ends = split(rest, ':'); ends.size() == 1) {
    range.low = range.high = limitIn(rest);
    condition.singleValue = true;
  } else {
    if (ends.size() > 2 || (ends[0].empty() && ends[1].empty())) fail("a range is low:high, low: or :high");
    if (!ends[0].empty()) range.low = limitIn(ends[0]);
    if (!ends[1].empty()) range.high = limitIn(ends[1]);
    if (range.low > range.high) fail("the range is reversed; write {}:{}", ends[1], ends[0]);
  }
  return condition;
}

}  // namespace locosim
