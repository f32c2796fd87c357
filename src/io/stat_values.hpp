// Stats by name and as text: the one place where their values are checked.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/bounds.hpp"
#include "io/json/writer.hpp"
#include "model/stats.hpp"

namespace locosim {

/// Case and word separators do not matter.
std::optional<StatId> findStat(std::string_view name);
/// Throws Error, with a suggestion, if there is none.
StatId statNamed(std::string_view name);

inline bool isNumeric(StatId stat) { return stat->kind != StatKind::flag && stat->kind != StatKind::choice; }
/// Of a numeric stat. They apply once the value is rounded to a float.
Bounds boundsOf(StatId stat);
/// Such as "true or false".
std::string acceptedValues(StatId stat);
std::string_view nameOf(StatGroup group);

/// A number, a flag or a rule's word. Throws Error, naming the stat but not the place.
float parseStat(StatId stat, std::string_view text);
/// As parseStat reads it.
std::string statText(StatId stat, float value);
std::string statJson(StatId stat, float value);

std::vector<StatId> statsThatDiffer(const Stats& a, const Stats& b);
/// Adds these stats to the object that is open.
void writeStats(JsonWriter& json, const Stats& stats, const std::vector<StatId>& which);

}  // namespace locosim
