#include "features/plot/sweep_outline.hpp"

#include <algorithm>

namespace locosim::plotting {
namespace {

constexpr std::size_t kMostLinePoints = 600;
constexpr std::size_t kMostMapSide = 101;

/// The values of one variable, until there are too many to list.
struct Seen : Interval {
  std::vector<double> values;

  void add(double value) {
    include(value);
    if (values.size() > kMostLinePoints) return;
    const auto place = std::lower_bound(values.begin(), values.end(), value);
    if (place == values.end() || *place != value) values.insert(place, value);
  }

  [[nodiscard]] SweepAxis axis(Variable variable, std::size_t mostValues) const {
    if (values.size() <= mostValues) return {variable, values};
    SweepAxis bins{variable, {}, true};
    for (std::size_t bin = 0; bin < mostValues; ++bin) {
      bins.values.push_back(low + (high - low) * (static_cast<double>(bin) + 0.5) / static_cast<double>(mostValues));
    }
    return bins;
  }
};

std::size_t nearestIndex(const std::vector<double>& values, double value) {
  const auto above = static_cast<std::size_t>(std::lower_bound(values.begin(), values.end(), value) - values.begin());
  if (above == values.size()) return above - 1;
  return above > 0 && value - values[above - 1] < values[above] - value ? above - 1 : above;
}

/// Scattered rows, as from --samples, would leave a fine grid nearly empty, so they get a few rows to a cell.
std::size_t sideOfMap(const Seen& across, const Seen& up, std::uint64_t rowCount) {
  const bool fillsGrid = 2 * rowCount >= across.values.size() * up.values.size();
  if (fillsGrid || std::min(across.values.size(), up.values.size()) * kMostMapSide <= rowCount) return kMostMapSide;
  const auto side = static_cast<std::size_t>(std::sqrt(static_cast<double>(rowCount) / 5));
  return std::clamp<std::size_t>(side, 4, kMostMapSide);
}

}  // namespace

void SweepCell::add(double value) {
  if (isNever(value)) {
    ++nevers;
    return;
  }
  include(value);
  sum += value;
  ++count;
}

SweepOutline outlineOfSweep(const std::vector<Variable>& variables, const Metrics& metrics,
                            const std::function<void(const SweepRowVisitor&)>& visitRows) {
  SweepOutline outline;
  for (const Metric* metric : metrics) outline.metrics.push_back(*metric);
  std::vector<Seen> seen(variables.size());
  visitRows([&](std::span<const double> row) {
    ++outline.rowCount;
    for (std::size_t i = 0; i < seen.size(); ++i) seen[i].add(row[i]);
  });
  if (outline.rowCount == 0) return outline;

  const bool anyVaries = std::ranges::any_of(seen, [](const Seen& one) { return one.low < one.high; });
  std::vector<std::size_t> varied;
  for (std::size_t i = 0; i < seen.size(); ++i) {
    if (anyVaries ? seen[i].low < seen[i].high : i == 0) {
      varied.push_back(i);
    } else {
      outline.fixed.push_back(seen[i].axis(variables[i], 1));
    }
  }
  const std::size_t most =
      varied.size() == 2 ? sideOfMap(seen[varied[0]], seen[varied[1]], outline.rowCount) : kMostLinePoints;
  for (const std::size_t i : varied) outline.axes.push_back(seen[i].axis(variables[i], most));
  if (varied.size() > 2) return outline;

  const std::vector<double>& across = outline.axes.front().values;
  const std::vector<double>& up = outline.axes.back().values;
  outline.cells.assign(metrics.size(), std::vector<SweepCell>(across.size() * (outline.isMap() ? up.size() : 1)));
  visitRows([&](std::span<const double> row) {
    const std::size_t cell = nearestIndex(across, row[varied.front()]) +
                             (outline.isMap() ? across.size() * nearestIndex(up, row[varied.back()]) : 0);
    for (std::size_t i = 0; i < metrics.size(); ++i) outline.cells[i][cell].add(row[variables.size() + i]);
  });
  return outline;
}

}  // namespace locosim::plotting
