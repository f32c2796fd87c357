#include "features/plot/sweep_outline.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "base/words.hpp"
#include "io/files/source.hpp"
#include "io/stat_values.hpp"
#include "io/table/table_reader.hpp"

namespace locosim::plotting {
namespace {

constexpr std::size_t kMostLinePoints = 600;
constexpr std::size_t kMostMapSide = 101;

/// The values of one variable, until there are too many to list.
struct Seen {
  std::vector<double> values;
  double low = std::numeric_limits<double>::infinity();
  double high = -std::numeric_limits<double>::infinity();

  void add(double value) {
    low = std::min(low, value);
    high = std::max(high, value);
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

constexpr Bounds kSweptMetricBounds{-1e30, 1e30};

bool isSweepColumn(std::string_view name) { return findVariable(Stats(), name) || findMetric(name) != nullptr; }

}  // namespace

void SweepCell::add(double value) {
  if (isNever(value)) {
    ++nevers;
    return;
  }
  low = count == 0 ? value : std::min(low, value);
  high = count == 0 ? value : std::max(high, value);
  sum += value;
  ++count;
}

SweepOutline outlineOfSweep(const std::vector<Variable>& variables, const Metrics& metrics,
                            const std::function<void(const SweepRowVisitor&)>& visitRows) {
  SweepOutline outline;
  outline.metrics = metrics;
  std::vector<Seen> seen(variables.size());
  visitRows([&](std::span<const double> row) {
    ++outline.rowCount;
    for (std::size_t i = 0; i < seen.size(); ++i) seen[i].add(row[i]);
  });
  if (outline.rowCount == 0) return outline;

  const bool anyVaries = std::any_of(seen.begin(), seen.end(), [](const Seen& one) { return one.low < one.high; });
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
  const bool isMap = varied.size() == 2;
  outline.cells.assign(metrics.size(), std::vector<SweepCell>(across.size() * (isMap ? up.size() : 1)));
  visitRows([&](std::span<const double> row) {
    const std::size_t cell =
        nearestIndex(across, row[varied.front()]) + (isMap ? across.size() * nearestIndex(up, row[varied.back()]) : 0);
    for (std::size_t i = 0; i < metrics.size(); ++i) outline.cells[i][cell].add(row[variables.size() + i]);
  });
  return outline;
}

std::optional<SweepTable> SweepTable::open(const Source& source) {
  const TableReader table(source, isSweepColumn);
  const auto tellsTime = [](const std::string& name) { return sameName(name, "dt") || sameName(name, "time"); };
  if (std::any_of(table.header().begin(), table.header().end(), tellsTime)) return std::nullopt;
  SweepTable sweep(source);
  std::vector<std::size_t> metricColumns;
  const auto addOnce = [&](auto& list, auto item, const std::string& name) {
    if (std::count(list.begin(), list.end(), item) > 0)
      table.refuse(fmt::format("{} is there twice; remove one", inQuotes(name)));
    list.push_back(item);
  };
  for (std::size_t column = 0; column < table.header().size(); ++column) {
    const std::string& name = table.header()[column];
    if (const std::optional<Variable> variable = findVariable(Stats(), name)) {
      addOnce(sweep.variables_, *variable, name);
      sweep.columns_.push_back(column);
    } else if (const Metric* metric = findMetric(name)) {
      addOnce(sweep.metrics_, metric, name);
      metricColumns.push_back(column);
    }
  }
  if (sweep.variables_.empty() || sweep.metrics_.empty()) return std::nullopt;
  sweep.columns_.insert(sweep.columns_.end(), metricColumns.begin(), metricColumns.end());
  return sweep;
}

std::size_t SweepTable::indexOf(std::string_view name) const {
  std::vector<std::string_view> names;
  for (const Variable& variable : variables_) names.push_back(variable.name());
  for (const Metric* metric : metrics_) names.push_back(metric->name);
  if (const std::optional<std::size_t> index = findName(names, name)) return *index;
  if (isSweepColumn(name)) fail("{} has no column {}; it has {}", source_.name(), inQuotes(name), join(names));
  throw Error(unknownName("column", name, names));
}

void SweepTable::visitRows(const SweepRowVisitor& visit) const {
  TableReader table(source_, isSweepColumn);
  std::vector<double> row(columns_.size());
  while (table.next()) {
    for (std::size_t i = 0; i < variables_.size(); ++i) {
      const std::string_view text = table.numberText(columns_[i]);
      row[i] = readAt(table, [&] { return parseVariable(variables_[i], text); });
    }
    for (std::size_t i = variables_.size(); i < row.size(); ++i) {
      row[i] = table.cell(columns_[i]).empty() ? kNever : table.number(columns_[i], kSweptMetricBounds);
    }
    visit(row);
  }
}

}  // namespace locosim::plotting
