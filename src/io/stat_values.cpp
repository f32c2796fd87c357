#include "io/stat_values.hpp"

#include <algorithm>
#include <cmath>

#include "base/format.hpp"
#include "base/numbers.hpp"
#include "base/words.hpp"

namespace locosim {

namespace {

/// Names that designers use for the same thing, in any engine, and the metric that measures it.
struct Notion {
  std::string_view metric;
  std::string_view names;
};

constexpr auto kNotions = std::to_array<Notion>({
    {"top_speed", "topSpeed,moveSpeed,walkSpeed,maxWalkSpeed,maxSpeed,speed,movementSpeed,g_speed"},
    {"run_top_speed", "runningTopSpeed,runSpeed,sprintSpeed,maxRunSpeed,runningSpeed,maxSprintSpeed"},
    {"jump_height", "maxJumpHeight,jumpForce,jumpPower,jumpSpeed,jumpVelocity,jumpImpulse,jumpStrength,jumpZVelocity"},
    {"coyote_time", "coyoteJumpThreshold,coyoteTime,coyote,coyoteDuration,graceTime"},
    {"jump_buffer", "jumpBuffer,jumpBufferTime,inputBuffer"},
    {"multi_jump_height", "multiJumps,maxJumps,jumpCount,doubleJump,airJumps,extraJumps,jumpMaxCount"},
    {"fall_speed", "gravityTopSpeed,maxFallSpeed,terminalVelocity"},
    {"air_stop_time", "airAcceleration,airControl,airAccel,airAccelerate"},
    {"start_time", "acceleration,accel,maxAcceleration,groundAcceleration,accelerate"},
    {"face_about_time", "rotationSpeed,turnSpeed,rotationRate,turnRate"},
    {"crawl_speed", "crawlingTopSpeed,crouchSpeed,crawlSpeed,maxWalkSpeedCrouched"},
    {"dash_distance", "dashForce,dashSpeed,dashVelocity"},
    {"dash_interval", "groundDashCoolDown,dashCooldown"},
});

/// Such as " (m/s: Launch speed of a jump)".
std::string statWords(StatId stat) {
  if (stat->unit.empty() && stat->meaning.empty()) return "";
  return fmt::format(" ({}{}{})", stat->unit, stat->unit.empty() || stat->meaning.empty() ? "" : ": ", stat->meaning);
}

/// The controller's own stat for what `name` means.
std::optional<StatId> statMeantBy(const Stats& stats, std::string_view name) {
  for (const Notion& notion : kNotions) {
    const std::vector<std::string> names = split(notion.names, ',');
    const auto isName = [&](std::string_view one) { return sameName(one, name); };
    if (!isName(notion.metric) && std::ranges::none_of(names, isName)) continue;
    for (const std::string& other : names) {
      if (const std::optional<StatId> stat = stats.find(other)) return stat;
    }
  }
  return std::nullopt;
}

}  // namespace

std::string unknownStat(const Stats& stats, std::string_view name, std::vector<std::string_view> otherNames) {
  const std::optional<StatId> meant = statMeantBy(stats, name);
  if (const Metric* metric = findMetric(name)) {
    return fmt::format(
        "unknown stat {}: {} is a metric, which follows from the stats. To reach a value, use `locosim tune "
        "--target {}=VALUE`; to keep it while tuning, --hold {}.{}",
        inQuotes(name), metric->name, metric->name, metric->name,
        meant ? fmt::format(" The stat behind it is {}{}", (*meant)->name, statWords(*meant)) : "");
  }
  for (const StatId stat : stats.idsWithSurface()) otherNames.push_back(stat->name);
  const std::optional<StatId> ofSurface = stats.find("surface." + std::string(name));
  std::optional<std::string_view> near = meant ? (*meant)->name : nearestName(otherNames, name);
  if (!near && ofSurface) near = (*ofSurface)->name;
  if (!near || !lookalikeAdvice(name).empty())
    return unknownName("stat", name, {}, "`locosim list stats` shows them all");
  const std::optional<StatId> stat = stats.find(*near);
  return fmt::format("unknown stat {}; did you mean {}?{}", inQuotes(name), inQuotes(*near),
                     stat ? statWords(*stat) : "");
}

StatId statNamed(const Stats& stats, std::string_view name) {
  const std::optional<StatId> stat = stats.find(name);
  if (!stat) throw Error(unknownStat(stats, name));
  if (std::ranges::count(surfaceStats(), *stat) > 0) requireSurface(stats.description(), *stat);
  if (*stat == slopeStat()) requireWorld(stats.description(), World::slope);
  return *stat;
}

std::string acceptedValues(StatId stat) {
  if (stat->kind == StatKind::flag) return "true or false";
  return stat->kind == StatKind::choice ? "one of " + join(stat->choices) : stat->bounds.described();
}

float parseStat(StatId stat, std::string_view text) {
  if (stat->whenSet > 0 && (text.empty() || sameName(text, "unset") || sameName(text, "null"))) return kUnset;
  if (isNumeric(stat)) {
    const std::optional<double> number = parseNumber(text);
    const bool fitsFloat = number && std::abs(*number) <= 2 * kMaxMagnitude;
    if (fitsFloat && stat->bounds.contain(static_cast<float>(*number))) return static_cast<float>(*number) + 0.0F;
    numberWithin(stat->name, text, stat->bounds);
    throw Error(mustBe(stat->name, acceptedValues(stat), fmt::format("{}, which is 1 as a float", trimmed(text))));
  }
  if (stat->kind == StatKind::flag) {
    if (const std::optional<bool> flag = parseFlag(text)) return *flag ? 1 : 0;
  } else if (const std::optional<std::size_t> index = findName(stat->choices, text)) {
    return static_cast<float>(*index);
  }
  throw Error(mustBe(stat->name, acceptedValues(stat), inQuotes(text)));
}

std::string statText(StatId stat, float value) {
  if (isUnset(stat, value)) return "unset";
  if (stat->kind == StatKind::flag) return value != 0 ? "true" : "false";
  return isNumeric(stat) ? floatText(value) : std::string(stat->choices[static_cast<std::size_t>(value)]);
}

std::string statJson(StatId stat, float value) {
  if (isUnset(stat, value)) return "null";
  return stat->kind == StatKind::choice ? jsonString(statText(stat, value)) : statText(stat, value);
}

void writeSettings(JsonWriter& json, const Stats& stats, const Stats& base) {
  if (stats.fixedFps && stats.fixedFps != base.fixedFps) json.key("fixedFps").raw(doubleText(*stats.fixedFps));
  if (stats.tileSize && stats.tileSize != base.tileSize) json.key("tileSize").raw(floatText(*stats.tileSize));
}

void writeStats(JsonWriter& json, const Stats& stats, const std::vector<StatId>& which) {
  for (const StatId stat : which) json.key(stat->name).raw(statJson(stat, stats[stat]));
}

std::optional<Variable> findVariable(const Stats& stats, std::string_view name) {
  const std::optional<StatId> stat = stats.find(name);
  return stat || sameName(name, "fps") ? std::optional(Variable{stat}) : std::nullopt;
}

bool isCategory(Variable variable) { return variable.stat && !isNumeric(*variable.stat); }

double parseVariable(Variable variable, std::string_view text) {
  return variable.stat ? parseStat(*variable.stat, text) : numberWithin("fps", text, kFpsBounds);
}

std::string variableText(Variable variable, double value) {
  return variable.stat ? statText(*variable.stat, static_cast<float>(value)) : doubleText(value);
}

std::string metricText(const Metric& metric, double value, std::optional<int> decimals) {
  if (isNever(value)) return {};
  if (metric.kind == MetricKind::count) return doubleText(value);
  return decimals ? fixedText(value, *decimals) : floatText(static_cast<float>(value));
}

std::string metricJson(const Metric& metric, double value, std::optional<int> decimals) {
  return isNever(value) ? "null" : metricText(metric, value, decimals);
}

void writeMetrics(JsonWriter& json, const Metrics& metrics, std::span<const double> values,
                  std::optional<int> decimals) {
  for (std::size_t i = 0; i < metrics.size(); ++i) {
    json.key(metrics[i]->name).raw(metricJson(*metrics[i], values[i], decimals));
  }
}

Metrics metricsNamed(const std::vector<std::string>& names) {
  Metrics metrics;
  const auto add = [&](const Metrics& more) {
    for (const Metric* metric : more) {
      if (std::ranges::count(metrics, metric) == 0) metrics.push_back(metric);
    }
  };
  for (const std::string& name : names) {
    if (sameName(name, "all")) {
      add(defaultMetrics());
    } else if (sameName(name, "every")) {
      for (const Metric& metric : metricTable()) add({&metric});
    } else if (sameName(name, "trace")) {
      add(traceMetrics());
    } else {
      add(sameName(name, "feel") ? feelMetrics() : Metrics{&metricNamed(name)});
    }
  }
  return metrics;
}

}  // namespace locosim
