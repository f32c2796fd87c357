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

double partAt(const std::vector<Residual>& misses, std::size_t index) {
  return misses[index / kResidualParts.size()].*kResidualParts[index % kResidualParts.size()];
}

Slopes slopesOf(const Objective& objective, StatId stat, const std::vector<Residual>& here) {
  Stats lower = objective.stats();
  Stats higher = lower;
  const float probe = kProbe * scaleOf(stat, lower[stat]);
  lower[stat] -= probe;
  higher[stat] += probe;
  Slopes slopes{stat, {}};
  if (!objective.allows(lower) || !objective.allows(higher)) return slopes;
  const std::vector<Residual> above = objective.residualsOf(higher);
  const std::vector<Residual> below = objective.residualsOf(lower);
  for (std::size_t i = 0; i < here.size() * kResidualParts.size(); ++i) {
    const double up = partAt(above, i) - partAt(here, i);
    const double down = partAt(here, i) - partAt(below, i);
    // Where the two sides differ there is a limit or a change of state, which has no slope.
    const bool smooth = std::fabs(up - down) < std::fabs(up + down) / 4;
    if (smooth && std::fabs(up) > 1e-5) slopes.entries.emplace_back(i, (up + down) / (2 * kProbe));
  }
  return slopes;
}

/// Weights are those of the loss, renewed a few times on the linear model before the log is played again.
std::vector<double> solve(const std::vector<Slopes>& columns, const std::vector<Residual>& here, double noise) {
  const std::size_t count = columns.size();
  std::vector<double> misses(here.size() * kResidualParts.size());
  for (std::size_t i = 0; i < misses.size(); ++i) misses[i] = partAt(here, i);
  std::vector<double> weighted(misses.size());
  std::vector<double> total(count);
  for (int round = 0; round < 6; ++round) {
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
    const std::vector<double> step = solveSymmetric(normal, pull);
    for (std::size_t i = 0; i < count; ++i) {
      for (const auto& [at, slope] : columns[i].entries) misses[at] += slope * step[i];
      total[i] += step[i];
    }
  }
  return total;
}

/// Says how many bits the step gained.
double takeStep(Objective& objective, const std::vector<Slopes>& columns, const std::vector<double>& step) {
  const auto moved = [&](Stats stats, std::size_t column) {
    float& value = stats[columns[column].stat];
    value += static_cast<float>(step[column]) * scaleOf(columns[column].stat, value);
    return stats;
  };
  const double before = objective.loss();
  Stats all = objective.stats();
  for (std::size_t column = 0; column < columns.size(); ++column) all = moved(all, column);
  if (objective.change(all) < 0) {
    objective.adopt(all);
    return before - objective.loss();
  }
  // One stat that crosses a limit can spoil the step for all.
  for (std::size_t column = 0; column < columns.size(); ++column) {
    if (const Stats one = moved(objective.stats(), column); objective.change(one) < 0) objective.adopt(one);
  }
  return before - objective.loss();
}

}  // namespace

void polish(Objective& objective, const std::vector<StatId>& free) {
  std::vector<StatId> moving = free;
  std::erase_if(moving, [](StatId stat) { return !isContinuous(stat) || stat->is(trait::timer); });
  for (int step = 0; step < kMostSteps; ++step) {
    const std::vector<Residual> here = objective.residualsOf(objective.stats());
    std::vector<Slopes> columns;
    for (const StatId stat : std::exchange(moving, {})) {
      Slopes slopes = slopesOf(objective, stat, here);
      if (slopes.entries.empty()) continue;
      moving.push_back(stat);
      columns.push_back(std::move(slopes));
    }
    if (columns.empty()) return;
    const double gain = takeStep(objective, columns, solve(columns, here, objective.noise()));
    if (gain < 1 + objective.loss() / 200) return;
  }
}

}  // namespace locosim::calibration
