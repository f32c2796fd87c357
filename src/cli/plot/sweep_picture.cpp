// Reads the files of a plot of sweeps, and words its caption.
#include "base/compose.hpp"
#include "base/words.hpp"
#include "cli/metric_options.hpp"
#include "cli/plot/pictures.hpp"
#include "io/condition.hpp"
#include "io/metric_text.hpp"
#include "io/stat_values.hpp"
#include "io/sweep_input.hpp"
#include "report/plot/sweep_axis.hpp"

namespace locosim {
namespace {

struct Filter {
  std::size_t index;
  Range range;
};

/// A flag or a rule is given by its word, which a condition on numbers would refuse.
Filter filterFrom(const std::string& where, const SweepTable& table) {
  const std::size_t equals = where.find('=');
  const std::optional<Variable> variable = findVariable(where.substr(0, equals));
  if (variable && isCategory(*variable) && equals != std::string::npos) {
    const double value = parseVariable(*variable, splitAssignment(where, "overspeed=keep").second);
    return {table.indexOf(variable->name()), {value, value}};
  }
  const Condition condition = parseCondition(where);
  return {table.indexOf(condition.name), condition.range};
}

SweepOutline outlineOfTable(const Arguments& arguments, const SweepTable& table, const Metrics& metrics) {
  std::vector<Filter> filters;
  for (const std::string& where : arguments.all("--where")) {
    filters.push_back(readOption("--where", where, [&] { return filterFrom(where, table); }));
  }
  std::vector<std::size_t> kept;
  for (const Variable& variable : table.variables()) kept.push_back(table.indexOf(variable.name()));
  for (const Metric* metric : metrics) kept.push_back(table.indexOf(metric->name));
  std::vector<double> chosen(kept.size());
  return outlineOfSweep(table.variables(), metrics, [&](const SweepRowVisitor& visit) {
    table.visitRows([&](std::span<const double> row) {
      const auto holds = [&](const Filter& filter) { return filter.range.holds(row[filter.index]); };
      if (!std::all_of(filters.begin(), filters.end(), holds)) return;
      for (std::size_t i = 0; i < kept.size(); ++i) chosen[i] = row[kept[i]];
      visit(chosen);
    });
  });
}

std::string axisNames(const SweepOutline& sweep, std::string_view separator) {
  std::vector<std::string_view> names;
  for (const SweepAxis& axis : sweep.axes) names.push_back(axis.variable.name());
  return join(names, separator);
}

void requireDrawable(const Arguments& arguments, const SweepTable& table, const SweepOutline& sweep) {
  if (sweep.rowCount == 0) {
    fail("{}: {}", table.name(),
         arguments.has("--where") ? "no row meets every --where; loosen them" : "the sweep has no rows to plot");
  }
  if (sweep.axes.size() <= 2) return;
  const SweepAxis& last = sweep.axes.back();
  fail("{}: it varies {}, and a plot shows one or two; {}", table.name(), axisNames(sweep, ", "),
       last.binned ? "sweep fewer at once"
                   : compose("hold the others still, as in --where {}={}", last.variable.name(),
                             variableText(last.variable, last.values[0])));
}

Caption captionOf(const Arguments& arguments, const PlottedSweeps& sweeps) {
  const SweepOutline& first = sweeps[0].outline;
  std::vector<std::string> parts;
  if (sweeps.size() == 1) {
    parts.push_back(compose("{} of {}", counted(first.rowCount, "row"), sweeps[0].name));
    for (const SweepAxis& axis : first.fixed) {
      if (!arguments.has("--where"))
        parts.push_back(compose("{} {}", axis.variable.name(), valueLabel(axis.variable, axis.values[0])));
    }
  }
  if (arguments.has("--where")) parts.push_back("where " + join(arguments.all("--where")));
  const std::string_view what = first.metrics.size() == 1 ? first.metrics[0]->name : "Metrics";
  return {compose("{} by {}", what, axisNames(first, " and ")), join(parts, " · ")};
}

}  // namespace

SweepPicture sweepPictureFrom(const Arguments& arguments, const std::vector<SweepTable>& tables) {
  requireFewEnough(tables.size(), "sweeps");
  const Metrics metrics = metricsFrom(arguments, tables[0].metrics());
  std::vector<std::string> names;
  for (const SweepTable& table : tables) names.push_back(table.name());
  names = fileLabels(names);
  PlottedSweeps sweeps;
  for (std::size_t i = 0; i < tables.size(); ++i) {
    sweeps.push_back({names[i], outlineOfTable(arguments, tables[i], metrics)});
    const SweepOutline& sweep = sweeps.back().outline;
    requireDrawable(arguments, tables[i], sweep);
    if (tables.size() > 1 && (sweep.axes.size() > 1 || sweep.axes[0].variable != sweeps[0].outline.axes[0].variable)) {
      fail("{}: it varies {}, but sweeps overlay only if all vary the same one stat; plot it alone", tables[i].name(),
           axisNames(sweep, " and "));
    }
  }
  Caption caption = captionOf(arguments, sweeps);
  return {std::move(sweeps), std::move(caption)};
}

}  // namespace locosim
