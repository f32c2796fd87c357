// Stats and metrics by name and as text: the one place where the values of stats are checked.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/intervals.hpp"
#include "io/json/writer.hpp"
#include "io/references.hpp"
#include "model/stats.hpp"
#include "sim/measure/metrics.hpp"

namespace locosim {

/// Throws Error, with a suggestion, if there is none; or if it is a surface's, and the controller has no surface.
StatId statNamed(const Stats& stats, std::string_view name);
/// Its message. It suggests by meaning before spelling, and among `otherNames` too.
std::string unknownStat(const Stats& stats, std::string_view name, std::vector<std::string_view> otherNames = {});

/// Such as "true or false".
std::string acceptedValues(StatId stat);

/// A number, a flag or a rule's word. Throws Error, naming the stat but not the place.
float parseStat(StatId stat, std::string_view text);
/// As parseStat reads it.
std::string statText(StatId stat, float value);
std::string statJson(StatId stat, float value);

/// Adds these stats to the object that is open.
void writeStats(JsonWriter& json, const Stats& stats, const std::vector<StatId>& which);

/// Adds "fixedFps" and "tileSize" to it, where they are not those of `base`.
void writeSettings(JsonWriter& json, const Stats& stats, const Stats& base);

/// What a column of a sweep varies.
struct Variable {
  std::optional<StatId> stat;  ///< None for the frame rate.

  [[nodiscard]] std::string_view name() const { return stat ? (*stat)->name : "fps"; }
  bool operator==(const Variable&) const = default;
};

/// A stat, a rule or "fps".
std::optional<Variable> findVariable(const Stats& stats, std::string_view name);
/// A flag or a rule, whose values have no order and nothing between them.
bool isCategory(Variable variable);
/// Throws Error, naming the variable but not the place.
double parseVariable(Variable variable, std::string_view text);
std::string variableText(Variable variable, double value);

/// Empty for never.
std::string metricText(const Metric& metric, double value, std::optional<int> decimals = {});
/// null for never.
std::string metricJson(const Metric& metric, double value, std::optional<int> decimals = {});
/// Adds each name and value to the object that is open.
void writeMetrics(JsonWriter& json, const Metrics& metrics, std::span<const double> values,
                  std::optional<int> decimals = {});

/// Names, among which "trace", "feel", "all" (those two) and "every" stand for several. Throws Error.
Metrics metricsNamed(const std::vector<std::string>& names);

}  // namespace locosim
