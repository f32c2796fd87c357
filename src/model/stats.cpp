#include "model/stats.hpp"

#include <algorithm>
#include <cmath>

#include "base/format.hpp"
#include "base/words.hpp"
#include "model/controller.hpp"
#include "model/course.hpp"

namespace locosim {

const std::vector<StatId>& surfaceStats() {
  constexpr auto row = [](std::size_t place, std::string_view name, std::string_view meaning) {
    return placedAt(kMostOwnStats + place, {name, "surface", StatKind::amount, 1, "", meaning, trait::rule});
  };
  static constexpr std::array kTable{
      row(0, "surface.acceleration", "Multiplies every acceleration, as mud or ice does"),
      row(1, "surface.topSpeed", "Multiplies every top speed"),
      row(2, "surface.turningDrag", "Multiplies every turning drag"),
      row(3, "surface.deceleration", "Multiplies friction and braking"),
      row(4, "surface.gravity", "Multiplies gravity")};
  static const std::vector<StatId> ids(kTable.begin(), kTable.end());
  return ids;
}

StatId slopeStat() {
  static constexpr StatInfo kSlope =
      placedAt(kSlopeIndex, {.name = "surface.slope",
                             .group = "surface",
                             .unit = "deg",
                             .meaning = "The floor rises by this much along the character's forward",
                             .traits = trait::rule,
                             .bounds = {-kSteepestSlope, kSteepestSlope}});
  return StatId(kSlope);
}

Stats Stats::onSlope(float degrees) const {
  Stats tilted = *this;
  tilted.values_[kSlopeIndex] = degrees;
  return tilted;
}

Surface Stats::surfaceOver(const Surface& ground) const {
  const float* own = values() + kMostOwnStats;
  return {ground.acceleration * own[0], ground.topSpeed * own[1], ground.turningDrag * own[2],
          ground.deceleration * own[3], ground.gravity * own[4]};
}

std::vector<StatId> Stats::idsWithSurface() const {
  std::vector<StatId> all = ids();
  all.insert(all.end(), surfaceStats().begin(), surfaceStats().end());
  all.push_back(slopeStat());
  return all;
}

Stats::Stats() : Stats(defaultController()) {}

Stats::Stats(const Controller& controller)
    : fixedFps(controller.description().fixedFps),
      tileSize(controller.description().tileSize),
      controller_(&controller) {
  for (const StatId stat : ids()) (*this)[stat] = stat->defaultValue;
  std::fill(values_.begin() + kMostOwnStats, values_.begin() + kSlopeIndex, 1.0F);
}

double Stats::usualFps() const { return fixedFps.value_or(kDefaultFps); }

const Description& Stats::description() const { return controller_->description(); }

const std::vector<StatId>& Stats::ids() const { return description().stats; }

std::optional<StatId> Stats::find(std::string_view name) const {
  // A script may have two names that differ only in case.
  for (const bool exactly : {true, false}) {
    for (const StatId stat : ids()) {
      if (exactly ? stat->name == name : sameName(stat->name, name)) return stat;
    }
  }
  for (const StatId stat : surfaceStats()) {
    if (sameName(stat->name, name)) return stat;
  }
  if (sameName(slopeStat()->name, name)) return slopeStat();
  for (const auto& [spelling, meant] : description().presetSpellings) {
    if (sameName(spelling, name)) return find(meant);
  }
  return std::nullopt;
}

std::vector<StatId> statsThatDiffer(const Stats& a, const Stats& b) {
  std::vector<StatId> differing;
  for (const StatId stat : a.idsWithSurface()) {
    if (&a.controller() == &b.controller() && a[stat] != b[stat]) differing.push_back(stat);
  }
  return differing;
}

float nonZeroValue(StatId stat, float value) {
  if (isUnset(stat, value) || (value == 0 && stat->whenSet > 0)) return stat->whenSet;
  if (value != 0 || stat->defaultValue != 0) return value != 0 ? value : stat->defaultValue;
  return stat->bounds.high > 0 ? 1 : -1;
}

std::array<float, 2> searchRange(StatId stat, const Stats& stats, float reach) {
  const float value = stats[stat];
  const Bounds& bounds = stat->bounds;
  const float far = isNumeric(stat)
                        ? reach * std::max(std::fabs(nonZeroValue(stat, value)), std::fabs(stat->defaultValue))
                        : static_cast<float>(bounds.high);
  float low = std::max(static_cast<float>(bounds.low), -far);
  float high = std::min({static_cast<float>(bounds.high), far, stat->mostSearched});
  if (!stat->above.empty()) low = std::max(low, std::nextafter(stats[*stats.find(stat->above)], far));
  for (const StatId upper : stats.ids()) {
    if (upper->above == stat->name) high = std::min(high, std::nextafter(stats[upper], low));
  }
  return {std::min(low, value), std::max(high, value)};
}

std::vector<float> otherValuesOf(StatId stat, float value) {
  constexpr int kMostOfACount = 8;
  const auto first = static_cast<int>(std::ceil(std::max(stat->bounds.low, std::min(0.0, stat->bounds.high))));
  const auto last = static_cast<int>(isNumeric(stat) ? std::min<double>(stat->bounds.high, first + kMostOfACount)
                                                     : stat->bounds.high);
  std::vector<float> values;
  for (int other = first; other <= last; ++other) {
    if (static_cast<float>(other) != value) values.push_back(static_cast<float>(other));
  }
  return values;
}

namespace {

std::optional<StatId> firstOutOfOrder(const Stats& stats) {
  for (const StatId stat : stats.ids()) {
    if (!stat->above.empty() && stats[stat] <= stats[*stats.find(stat->above)]) return stat;
  }
  return std::nullopt;
}

}  // namespace

bool canReadRawStick(const Stats& stats) { return !firstOutOfOrder(stats); }

void requireRawStickRange(const Stats& stats) {
  const std::optional<StatId> upper = firstOutOfOrder(stats);
  if (!upper) return;
  const StatId lower = *stats.find((*upper)->above);
  fail("a raw stick needs {} ({}) above {} ({}); raise the one or lower the other", (*upper)->name, stats[*upper],
       lower->name, stats[lower]);
}

}  // namespace locosim
