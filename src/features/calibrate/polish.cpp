// Robust least squares, for stats that are nearly right.

#include "base/maths.hpp"
#include "features/calibrate/objective.hpp"

namespace locosim::calibration {
namespace {

constexpr int kMostSteps = 8;
/// The share by which a stat is moved to find its slope.
constexpr float kProbe = 2e-3F;

/// How one stat moves the misses, per unit of its scale. Most entries are zero and left out.
struct Slopes {
  StatId stat;
  std::vector<std::pair<std::size_t, double>> entries;
};

/// Every part of every row's residual, in one list.
std::vector<double> missesOf(const Objective& objective, const Stats& stats) {
  std::vector<double> misses;
  misses.reserve(objective.log().rows.size() * kResidualParts.size());
  for (const Residual& residual : objective.residualsOf(stats)) {
    for (const auto part : kResidualParts) misses.push_back(residual.*part);
  }
  return misses;
}

Slopes slopesOf(const Objective& objective, StatId stat, const std::vector<double>& here) {
  const float value = objective.stats()[stat];
  const Stats lower = withStat(objective.stats(), stat, value - kProbe * scaleOf(stat, value));
  const Stats higher = withStat(objective.stats(), stat, value + kProbe * scaleOf(stat, value));
  Slopes slopes{stat, {}};
  if (!objective.allows(lower) || !objective.allows(higher)) return slopes;
  const std::vector<double> above = missesOf(objective, higher);
  const std::vector<double> below = missesOf(objective, lower);
  for (std::size_t i = 0; i < here.size(); ++i) {
    const double up = above[i] - here[i];
    const double down = here[i] - below[i];
    // Where the two sides differ there is a limit or a change of state, which has no slope.
    const bool smooth = std::fabs(up - down) < std::fabs(up + down) / 4;
    if (smooth && std::fabs(up) > 1e-5) slopes.entries.emplace_back(i, (up + down) / (2 * kProbe));
  }
  return slopes;
}

struct NormalEquations {
  std::vector<double> matrix;
  std::vector<double> pull;
};

/// The weights are those of the loss.
NormalEquations equationsOf(const std::vector<Slopes>& columns, const std::vector<double>& misses, double noise) {
  const std::size_t count = columns.size();
  std::vector<double> weighted(misses.size());
  std::vector<double> normal(count * count);
  std::vector<double> pull(count);
  for (std::size_t i = 0; i < count; ++i) {
    for (const auto& [at, slope] : columns[i].entries) {
      weighted[at] = slope / (noise * noise + misses[at] * misses[at]);
      pull[i] -= weighted[at] * misses[at];
    }
    for (std::size_t j = 0; j <= i; ++j) {
      for (const auto& [at, slope] : columns[j].entries) normal[i * count + j] += weighted[at] * slope;
      normal[j * count + i] = normal[i * count + j];
    }
    normal[i * count + i] += 1;  // holds a stat that the log hardly shows
    for (const auto& entry : columns[i].entries) weighted[entry.first] = 0;
  }
  return {normal, pull};
}

/// The weights are renewed a few times on the linear model before the log is played again.
std::vector<double> solve(const std::vector<Slopes>& columns, std::vector<double> misses, double noise) {
  std::vector<double> total(columns.size());
  for (int round = 0; round < 6; ++round) {
    const NormalEquations equations = equationsOf(columns, misses, noise);
    const std::vector<double> step = solveSymmetric(equations.matrix, equations.pull);
    for (std::size_t i = 0; i < columns.size(); ++i) {
      for (const auto& [at, slope] : columns[i].entries) misses[at] += slope * step[i];
      total[i] += step[i];
    }
  }
  return total;
}

std::vector<Slopes> columnsOf(const Objective& objective, const std::vector<StatId>& stats,
                              const std::vector<double>& here) {
  std::vector<Slopes> columns;
  for (const StatId stat : stats) {
    if (!isContinuous(stat) || stat->is(trait::timer) || isUnset(stat, objective.stats()[stat])) continue;
    if (Slopes slopes = slopesOf(objective, stat, here); !slopes.entries.empty()) columns.push_back(std::move(slopes));
  }
  return columns;
}

void takeStep(Objective& objective, const std::vector<Slopes>& columns, const std::vector<double>& step) {
  const auto moved = [&](Stats stats, std::size_t column) {
    float& value = stats[columns[column].stat];
    value += static_cast<float>(step[column]) * scaleOf(columns[column].stat, value);
    return stats;
  };
  Stats all = objective.stats();
  for (std::size_t column = 0; column < columns.size(); ++column) all = moved(all, column);
  if (objective.change(all) < 0) return objective.adopt(all);
  // One stat that crosses a limit can spoil the step for all.
  for (std::size_t column = 0; column < columns.size(); ++column) {
    if (const Stats one = moved(objective.stats(), column); objective.change(one) < 0) objective.adopt(one);
  }
}

}  // namespace

void polish(Objective& objective, const std::vector<StatId>& free) {
  std::vector<StatId> moving = free;

  for (int step = 0; step < kMostSteps; ++step) {
    const std::vector<double> here = missesOf(objective, objective.stats());
    const std::vector<Slopes> columns = columnsOf(objective, moving, here);
    moving.clear();
    for (const Slopes& column : columns) moving.push_back(column.stat);
    if (columns.empty()) return;
    const double before = objective.loss();
    takeStep(objective, columns, solve(columns, here, objective.noise()));
    if (before - objective.loss() < 1 + objective.loss() / 200) return;
  }
}

std::vector<TradeOff> tradeOffsOf(const Objective& objective, const std::vector<StatId>& free, float share) {
  // A partner must move by at least this part of what the stat does.
  constexpr double kLeastPart = 0.02;
  const std::vector<double> here = missesOf(objective, objective.stats());
  const std::vector<Slopes> columns = columnsOf(objective, free, here);
  const std::vector<double> normal = equationsOf(columns, here, objective.noise()).matrix;
  std::vector<TradeOff> tradeOffs;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    std::vector<double> unit(columns.size());
    unit[i] = 1;
    const std::vector<double> way = solveSymmetric(normal, unit);
    TradeOff tradeOff{columns[i].stat, columns[i].stat, {objective.stats(), objective.stats()}};
    double most = kLeastPart;
    for (std::size_t j = 0; j < columns.size() && way[i] > 0; ++j) {
      const StatId stat = columns[j].stat;
      const double part = way[j] / way[i];
      const float step = static_cast<float>(part) * share * scaleOf(stat, objective.stats()[stat]);
      tradeOff.moved[0][stat] -= step;
      tradeOff.moved[1][stat] += step;
      if (j == i || std::fabs(part) <= most) continue;
      most = std::fabs(part);
      tradeOff.partner = stat;
    }
    if (tradeOff.partner != tradeOff.stat) tradeOffs.push_back(tradeOff);
  }
  return tradeOffs;
}

}  // namespace locosim::calibration
