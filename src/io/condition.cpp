#include "io/condition.hpp"

#include "base/compose.hpp"
#include "base/words.hpp"
#include "io/bounds.hpp"

namespace locosim {
namespace {

double limitIn(std::string_view text) { return numberWithin("the value", text, {-1e30, 1e30}); }

}  // namespace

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
