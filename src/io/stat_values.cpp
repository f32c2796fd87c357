#include "io/stat_values.hpp"

#include <cmath>

#include "base/compose.hpp"
#include "base/numbers.hpp"
#include "base/words.hpp"

namespace locosim {

std::optional<StatId> findStat(std::string_view name) {
  // So many games have this slip that it is accepted outside assets too.
  if (sameName(name, "runningTurnningDrag")) return StatId("runningTurningDrag");
  for (const StatId stat : kAllStats) {
    if (sameName(stat->name, name)) return stat;
  }
  return std::nullopt;
}

StatId statNamed(std::string_view name) {
  if (const std::optional<StatId> stat = findStat(name)) return *stat;
  throw Error(unknownName("stat", name, namesIn(kStatTable), "`locosim list stats` shows them all"));
}

Bounds boundsOf(StatId stat) {
  switch (stat->kind) {
    case StatKind::signedAmount: return kAnyNumber;
    case StatKind::fraction: return {.low = 0, .high = 1, .excludesHigh = true};
    case StatKind::whole: return {.low = 0, .whole = true};
    default: return kNotNegative;
  }
}

std::string acceptedValues(StatId stat) {
  if (stat->kind == StatKind::flag) return "true or false";
  return stat->kind == StatKind::choice ? "one of " + join(stat->choices) : boundsOf(stat).described();
}

std::string_view nameOf(StatGroup group) {
  constexpr std::array<std::string_view, 12> kNames{"ground",   "running", "air",  "jump", "crouch", "dash",
                                                    "backflip", "glide",   "spin", "dive", "stomp",  "rule"};
  return kNames.at(static_cast<std::size_t>(group));
}

float parseStat(StatId stat, std::string_view text) {
  if (isNumeric(stat)) {
    const std::optional<double> number = parseNumber(text);
    const bool fitsFloat = number && std::abs(*number) <= 2 * kMaxMagnitude;
    if (fitsFloat && boundsOf(stat).contain(static_cast<float>(*number))) return static_cast<float>(*number) + 0.0F;
    numberWithin(stat->name, text, boundsOf(stat));
    throw Error(mustBe(stat->name, acceptedValues(stat), compose("{}, which is 1 as a float", trimmed(text))));
  }
  if (stat->kind == StatKind::flag) {
    if (const std::optional<bool> flag = parseFlag(text)) return *flag ? 1 : 0;
  } else if (const std::optional<std::size_t> index = findName(stat->choices, text)) {
    return static_cast<float>(*index);
  }
  throw Error(mustBe(stat->name, acceptedValues(stat), inQuotes(text)));
}

std::string statText(StatId stat, float value) {
  if (stat->kind == StatKind::flag) return value != 0 ? "true" : "false";
  return isNumeric(stat) ? floatText(value) : std::string(stat->choices.at(static_cast<std::size_t>(value)));
}

std::string statJson(StatId stat, float value) {
  return stat->kind == StatKind::choice ? jsonString(statText(stat, value)) : statText(stat, value);
}

std::vector<StatId> statsThatDiffer(const Stats& a, const Stats& b) {
  std::vector<StatId> differing;
  for (const StatId stat : kAllStats) {
    if (a[stat] != b[stat]) differing.push_back(stat);
  }
  return differing;
}

void writeStats(JsonWriter& json, const Stats& stats, const std::vector<StatId>& which) {
  for (const StatId stat : which) json.key(stat->name).raw(statJson(stat, stats[stat]));
}

}  // namespace locosim
