#include "io/sweep_table.hpp"

#include <algorithm>

#include "base/compose.hpp"
#include "base/words.hpp"
#include "io/read_at.hpp"
#include "io/sweep_input.hpp"
#include "io/table/table_reader.hpp"

namespace locosim {
namespace {

constexpr Bounds kSweptMetricBounds{-1e30, 1e30};

bool isSweepColumn(std::string_view name) { return findVariable(name) || findMetric(name) != nullptr; }

}  // namespace

std::optional<SweepTable> SweepTable::open(const Source& source) {
  const TableReader table(source, isSweepColumn);
  const auto tellsTime = [](const std::string& name) { return sameName(name, "dt") || sameName(name, "time"); };
  if (std::any_of(table.header().begin(), table.header().end(), tellsTime)) return std::nullopt;
  SweepTable sweep(source);
  std::vector<std::size_t> metricColumns;
  const auto addOnce = [&](auto& list, auto item, const std::string& name) {
    if (std::count(list.begin(), list.end(), item) > 0)
      table.refuse(compose("{} is there twice; remove one", inQuotes(name)));
    list.push_back(item);
  };
  for (std::size_t column = 0; column < table.header().size(); ++column) {
    const std::string& name = table.header()[column];
    if (const std::optional<Variable> variable = findVariable(name)) {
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

}  // namespace locosim
