#include "io/saved/cells.hpp"

#include <array>
#include <bit>
#include <cmath>

#include "base/compose.hpp"
#include "base/numbers.hpp"
#include "base/words.hpp"
#include "io/bounds.hpp"
#include "io/table/cell_words.hpp"
#include "model/names.hpp"

namespace locosim {
namespace {

/// Far beyond any run, and far enough within a float that sums and gaps stay finite.
constexpr double kLargestCell = 1e30;
constexpr double kLargestFrame = 1e15;

/// Up to 15 digits and a power of ten are both exact in a double, so their quotient is correctly rounded.
bool parsePlainDecimal(std::string_view text, double& value) {
  constexpr static std::array<double, 16> kTens{1,   1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
  const bool negative = text.starts_with('-');
  if (negative) text.remove_prefix(1);
  if (text.empty() || text.size() >= kTens.size()) return false;
  std::int64_t digits = 0;
  const auto takeDigits = [&](std::size_t i) {
    for (; i < text.size() && text[i] >= '0' && text[i] <= '9'; ++i) digits = digits * 10 + (text[i] - '0');
    return i;
  };
  const std::size_t point = takeDigits(0);
  const bool whole = point == text.size();
  if (!whole && (point == 0 || text[point] != '.' || takeDigits(point + 1) != text.size())) return false;
  value = static_cast<double>(negative ? -digits : digits);
  if (!whole) value /= kTens[text.size() - point - 1];
  return true;
}

bool parseDecimal(std::string_view text, double& value) {
  if (parsePlainDecimal(text, value)) return true;
  const std::optional<double> number = parseNumber(text);
  value = number.value_or(0);
  return number && std::abs(value) <= kLargestCell;
}

/// Rounding twice can go wrong where the double lies halfway between two floats, as it does for 7.038531e-26.
float floatMeantBy(double value) {
  constexpr std::uint64_t kHalfway = std::uint64_t{1} << 28U;
  const auto nearest = static_cast<float>(value);
  if (std::bit_cast<std::uint64_t>(value) % (2 * kHalfway) != kHalfway) return nearest;
  const auto other = static_cast<float>(value + (value - nearest));
  return asWritten(other) == value ? other : nearest;
}

std::optional<State> parseState(std::string_view text) {
  for (std::size_t i = 0; i < kStateCount; ++i) {
    if (kStateNames[i] == text) return static_cast<State>(i);
  }
  return stateIn(trimmed(text));
}

std::optional<double> parseTransition(std::string_view text) {
  if (text.empty()) return 0;
  const std::size_t arrow = text.find('>');
  if (arrow == std::string_view::npos) return std::nullopt;
  const std::optional<State> from = parseState(text.substr(0, arrow));
  const std::optional<State> to = parseState(text.substr(arrow + 1));
  if (!from || !to || from == to) return std::nullopt;
  return transitionCode(*from, *to);
}

std::optional<double> parseHeld(std::string_view text) {
  try {
    return buttonsIn(text);
  } catch (const Error&) {
    return std::nullopt;
  }
}

template <class Value>
bool keep(const std::optional<Value>& parsed, double& value) {
  if (parsed) value = static_cast<double>(*parsed);
  return parsed.has_value();
}

std::string acceptedIn(ColumnKind kind) {
  switch (kind) {
    case ColumnKind::count: return "a whole number";
    case ColumnKind::flag: return "1 or 0";
    case ColumnKind::state: return "one of " + join(kStateNames);
    case ColumnKind::transition: return "empty, or two states such as walk>brake";
    case ColumnKind::buttons: return "empty, or buttons such as run+jump";
    default: return compose("a number up to {} in size", kLargestCell);
  }
}

}  // namespace

bool parseCell(ColumnKind kind, std::string_view text, double& value) {
  if (kind == ColumnKind::number || kind == ColumnKind::angle) {
    if (!parseDecimal(text, value)) return false;
    value = floatMeantBy(value);
    return true;
  }
  switch (kind) {
    case ColumnKind::count:
      return parseDecimal(text, value) && value >= 0 && value <= kLargestFrame && value == std::floor(value);
    case ColumnKind::flag:
      return keep(text == "true" || text == "false" ? std::optional(text == "true") : parseFlag(text), value);
    case ColumnKind::state: return keep(parseState(text), value);
    case ColumnKind::transition: return keep(parseTransition(text), value);
    case ColumnKind::buttons: return keep(parseHeld(text), value);
    default: return parseDecimal(text, value);
  }
}

std::string cellProblem(const Column& column, std::string_view text) {
  return mustBe(column.name, acceptedIn(column.kind), text.empty() ? "empty" : inQuotes(text));
}

double valueAsSaved(ColumnKind kind, double value, std::optional<int> decimals) {
  const bool rounded =
      kind == ColumnKind::seconds || (decimals && (kind == ColumnKind::number || kind == ColumnKind::angle));
  if (!rounded) return value;
  std::array<char, kMaxNumberLength> text{};
  const char* end = decimals ? writeFixed(text.data(), value, *decimals) : writeSeconds(text.data(), value);
  parseCell(kind, {text.data(), end}, value);
  return value;
}

}  // namespace locosim
