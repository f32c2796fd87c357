#include "io/conditions.hpp"

#include "base/format.hpp"
#include "base/numbers.hpp"
#include "base/words.hpp"
#include "sim/measure/metrics.hpp"

namespace locosim {

Condition parseConditionIn(const Units& units, std::string_view text) {
  const std::size_t sign = text.find_first_of("<=>");
  const std::size_t values = text.find_first_not_of("<=>", sign);
  const Metric* metric = findMetric(trimmed(text.substr(0, sign)));
  if (metric == nullptr || values == kNotFound) return parseCondition(text);
  std::vector<std::string> ends = split(text.substr(values), ':');
  for (std::string& end : ends) {
    if (lowercase(end).find("px") != kNotFound) end = doubleText(units.read(metric->name, end, metric->unit));
  }
  return parseCondition(std::string(text.substr(0, values)) + join(ends, ":"));
}

}  // namespace locosim
