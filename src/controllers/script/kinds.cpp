#include "controllers/script/kinds.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "base/numbers.hpp"
#include "base/words.hpp"

namespace locosim::script {
namespace {

constexpr Kinds kNumberOrVec = kind::number | kind::vec;

// clang-format off
constexpr auto kSignatures = std::to_array<Signature>({
  {"move", "body", kind::nil}, {"super", "body, input, changes", kind::nil},
  {"vec", "x, z", kind::vec}, {"unit", "v", kind::vec}, {"cap", "v, most", kind::vec},
  {"turn", "v, degrees", kind::vec}, {"dead_zone", "v, low, high", kind::vec},
  {"length", "v", kind::reading}, {"dot", "a, b", kind::reading}, {"heading", "v", kind::reading},
  {"lerp", "a, b, t", kNumberOrVec}, {"move_toward", "a, b, most", kNumberOrVec},
  {"clamp", "x, low, high", kind::number}, {"float32", "x", kind::number},
  {"math.abs", "x", kind::number}, {"math.ceil", "x", kind::number}, {"math.floor", "x", kind::number},
  {"math.sqrt", "x", kind::number}, {"math.exp", "x", kind::number}, {"math.log", "x, base", kind::number},
  {"math.sin", "x", kind::number}, {"math.cos", "x", kind::number}, {"math.tan", "x", kind::number},
  {"math.asin", "x", kind::number}, {"math.acos", "x", kind::number}, {"math.atan", "y, x", kind::number},
  {"math.deg", "x", kind::number}, {"math.rad", "x", kind::number}, {"math.fmod", "x, y", kind::number},
  {"math.min", "", kind::number}, {"math.max", "", kind::number},
});
// clang-format on

Kinds kindsOfField(std::span<const Field> fields, std::string_view name) {
  constexpr std::array kByKind{kind::reading, kind::flag, kind::vec, kind::flag, kind::state};
  const auto found = std::ranges::find(fields, name, &Field::name);
  return found != fields.end() ? kByKind.at(static_cast<std::size_t>(found->kind)) : kind::any;
}

/// Short enough for a message.
std::string_view shown(const Expression& expression) {
  constexpr std::size_t kLongest = 60;
  const bool fits = expression.spelling.size() <= kLongest && expression.spelling.find('\n') == kNotFound;
  return fits ? expression.spelling : "(...)";
}

/// Empty unless they are of one of the plain kinds.
std::string_view wordsForKinds(Kinds kinds) {
  if (areAll(kinds, kind::numeric)) return "a number";
  if (areAll(kinds, kind::text | kind::state)) return "a word";
  return kinds == kind::vec ? "a vec" : kinds == kind::flag ? "true or false" : "";
}

std::string slipAgainstLiteral(const Expression& value, const Expression& literal, const Description& description) {
  const std::string_view spelling = literal.spelling;
  if (literal.kinds == kind::number) {
    const double number = parseNumber(spelling).value_or(0);
    if (!value.stat || !isContinuous(*value.stat) || narrowed(number) == number) return {};
    return fmt::format("`{}` is a float32, so it never equals {}; write float32({})", shown(value), spelling, spelling);
  }
  if (literal.kinds != kind::text || spelling.find_first_of("[\\") != kNotFound) return {};
  const std::string_view word = spelling.substr(1, spelling.size() - 2);
  std::vector<std::string_view> words;
  if (value.stat) words.assign((*value.stat)->choices.begin(), (*value.stat)->choices.end());
  if (value.kinds == kind::state) {
    for (const State state : description.states) words.push_back(nameOf(state));
  }
  if (words.empty() || std::ranges::count(words, word) > 0) return {};
  return fmt::format("`{}` never equals this: {}", shown(value),
                     unknownName(value.stat ? "choice" : "state", word, words, "it is one of " + join(words)));
}

}  // namespace

const Signature* signatureOf(std::string_view name) {
  const std::span<const Signature> all = kSignatures;
  const auto found = std::ranges::find(all, name, &Signature::name);
  return found != all.end() ? &*found : nullptr;
}

Expression fieldOf(Kinds owner, std::string_view name, const Declarations& script) {
  owner &= ~kind::nil;
  if (owner == 0) return {0};
  if (owner == kind::buttons) return {kind::flag};
  if (areAll(owner, kind::surface | kind::vec | kind::numeric)) return {kind::reading};
  if (owner == kind::body) return {kindsOfField(script.fields, name)};
  if (owner == kind::input) {
    const bool isOfButtons = std::ranges::any_of(kButtonTables, [&](const auto& table) { return table.first == name; });
    return {isOfButtons ? kind::buttons : name == "surface" ? kind::surface : kindsOfField(kInputFields, name)};
  }
  for (const StatId stat : script.description.stats) {
    if (owner != kind::stats || stat->name != name) continue;
    return {.kinds = isNumeric(stat)                ? kind::number
                     : stat->kind == StatKind::flag ? kind::flag
                                                    : kind::text,
            .stat = stat};
  }
  return {};
}

std::string slipInTest(const Expression& tested) {
  const auto always = [&](std::string_view what, const std::string& fix) {
    return fmt::format("as a test, `{}` is always true, since it is {}; {}", shown(tested), what, fix);
  };
  if (tested.kinds == kind::vec)
    return always("a vec, which counts as true even when it is zero",
                  fmt::format("test length({}) > 0", shown(tested)));
  if (areAll(tested.kinds, kind::numeric))
    return always("a number, which counts as true even when it is 0", fmt::format("test {} ~= 0", shown(tested)));
  if (areAll(tested.kinds, kind::numeric | kind::vec))
    return always("a number or a vec", "compare it, or its length, with 0");
  if (areAll(tested.kinds, kind::text | kind::state)) return always("a word", "write each test whole, with its own ==");
  if (tested.kinds == kind::buttons)
    return always("a table", fmt::format("name a button, as in {}.jump", shown(tested)));
  return tested.kinds == kind::function ? always("a function", "call it, with brackets") : "";
}

std::string slipInComparison(const Expression& one, const Expression& other, const Description& description) {
  const std::string_view first = wordsForKinds(one.kinds);
  const std::string_view second = wordsForKinds(other.kinds);
  if (first.empty() || second.empty()) return {};
  if (first == second) {
    if (one.isLiteral == other.isLiteral) return {};
    return one.isLiteral ? slipAgainstLiteral(other, one, description) : slipAgainstLiteral(one, other, description);
  }
  const Expression& named = one.isLiteral ? other : one;
  const std::string fix = named.kinds == kind::vec
                              ? fmt::format("compare length({}), or compare it with vec(0, 0)", shown(named))
                          : named.kinds == kind::flag ? fmt::format("test it alone, as in `if {} then`", shown(named))
                                                      : fmt::format("compare it with {}", wordsForKinds(named.kinds));
  return fmt::format("`{}` is {} and `{}` is {}, so they are never equal; {}", shown(one), first, shown(other), second,
                     fix);
}

std::string slipInCall(const Signature& called, std::size_t arguments, bool isUsed) {
  const auto parameters = static_cast<std::size_t>(std::ranges::count(called.parameters, ',')) + 1;
  if (!called.parameters.empty() && arguments > parameters) {
    return fmt::format("{}({}) takes {}, and would ignore the rest{}", called.name, called.parameters,
                       counted(parameters, "argument"),
                       called.name == "move" ? "; set body.velocity and body.vel_y, and then call move(body)" : "");
  }
  if (isUsed || called.result == kind::nil) return {};
  return fmt::format("{0} changes nothing, and its result is thrown away; assign it, as in x = {0}(...)", called.name);
}

}  // namespace locosim::script
