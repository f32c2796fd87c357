#include "io/bounds.hpp"

#include <cmath>

#include "base/compose.hpp"
#include "base/numbers.hpp"
#include "base/words.hpp"

namespace locosim {

bool Bounds::contain(double value) const {
  return (excludesLow ? value > low : value >= low) && (excludesHigh ? value < high : value <= high) &&
         (!whole || value == std::floor(value));
}

std::string Bounds::described() const {
  const std::string_view kind = whole ? "a whole number" : "a number";
  if (excludesLow) return compose("{} above {} and up to {}", kind, low, high);
  return compose("{} from {} to {}{}", kind, low, excludesHigh ? "below " : "", high);
}

std::string mustBe(std::string_view name, std::string_view expected, std::string_view found) {
  return compose("{} must be {}, but is {}", name, expected, found);
}

double numberWithin(std::string_view name, std::string_view text, const Bounds& bounds) {
  const std::optional<double> value = parseNumber(text);
  if (value && bounds.contain(*value)) return *value;
  const bool hasComma = text.find(',') != std::string_view::npos;
  throw Error(mustBe(name, bounds.described(), value ? std::string(trimmed(text)) : inQuotes(text)) +
              (hasComma ? "; write decimals with a point, and no thousands separator" : ""));
}

}  // namespace locosim
