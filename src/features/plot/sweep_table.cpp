#include "features/plot/sweep_table.hpp"

#include <algorithm>
#include <set>

#include "base/format.hpp"
#include "base/numbers.hpp"
#include "base/words.hpp"
#include "command/command.hpp"
#include "io/conditions.hpp"
#include "io/table/table_reader.hpp"

namespace locosim::plotting {

/// A column before the metrics, and the stat that its cells suggest.
struct SeenStat {
  static constexpr std::size_t kMostChoices = 32;

  std::string name;
  std::optional<Variable> known;  ///< The one of just this name, while every number is one that it takes.
  std::vector<std::string> words = {};
  std::uint64_t numbers = 0;
  bool countsRows = true;
  bool numbersDiffer = false;
  double first = 0;
  std::vector<std::string_view> choices = {};
  StatInfo info = {};

  void add(std::string_view text) {
    const std::optional<double> number = parseNumber(text);
    if (!number) {
      if (words.size() <= kMostChoices && std::ranges::count(words, text) == 0) words.emplace_back(text);
      return;
    }
    if (numbers == 0) first = *number;
    countsRows = countsRows && (first == 0 || first == 1) && *number == first + static_cast<double>(numbers);
    numbersDiffer = numbersDiffer || *number != first;
    ++numbers;
    if (known && known->stat && !Range{(*known->stat)->bounds.low, (*known->stat)->bounds.high}.holds(*number))
      known.reset();
  }

  /// Such as a row's number or a remark, which someone has added.
  [[nodiscard]] bool labelsRows(std::uint64_t rowCount) const {
    return words.empty() ? countsRows
                         : words.size() == rowCount || words.size() > kMostChoices || std::ranges::count(words, "") > 0;
  }

  Variable variable() {
    if (known && !known->stat) return *known;
    choices.assign(words.begin(), words.end());
    const bool isFlag =
        std::ranges::all_of(words, [](const std::string& word) { return word == "true" || word == "false"; });
    const StatKind kind = numbers > 0 || words.empty() ? StatKind::amount : isFlag ? StatKind::flag : StatKind::choice;
    constexpr double kLargest = std::numeric_limits<float>::max();
    info = placedAt(0, {.name = name,
                        .group = {},
                        .kind = kind,
                        .choices = choices,
                        .bounds = {kind == StatKind::amount ? -kLargest : 0, kLargest}});
    return {StatId(info)};
  }
};

namespace {

constexpr Bounds kSweptMetricBounds{-1e30, 1e30};

bool isSweepColumn(std::string_view name) { return findVariable(Stats(), name) || findMetric(name) != nullptr; }

bool spellsMetric(const std::string& name) { return findMetric(name) != nullptr && findMetric(name)->name == name; }

/// A sweep writes its stats first, and a script may call one by the name of a metric.
std::size_t columnsBeforeMetrics(const std::vector<std::string>& header, const Stats& stats) {
  const auto isStat = [&](const std::string& name) { return !spellsMetric(name) && findVariable(stats, name); };
  if (spellsMetric(header[0]) && std::ranges::any_of(header, isStat) && !spellsMetric(header.back())) return 0;
  for (auto name = header.begin() + 1; name != header.end(); ++name) {
    if (spellsMetric(*name) && std::count(name, header.end(), *name) == 1)
      return static_cast<std::size_t>(name - header.begin());
  }
  return 0;
}

/// One for each column before the metrics, or null where that is no stat. None if they are all among `stats`.
std::vector<std::shared_ptr<SeenStat>> statsSeenIn(TableReader& table, const Stats& stats) {
  std::vector<std::shared_ptr<SeenStat>> seen(columnsBeforeMetrics(table.header(), stats));
  for (std::size_t i = 0; i < seen.size(); ++i) {
    std::optional<Variable> known = findVariable(stats, table.header()[i]);
    if (known && known->stat && known->name() != table.header()[i]) known.reset();
    seen[i] = std::make_shared<SeenStat>(SeenStat{table.header()[i], known});
  }
  std::uint64_t rowCount = 0;
  for (; !seen.empty() && table.next(); ++rowCount) {
    for (std::size_t i = 0; i < seen.size(); ++i) seen[i]->add(table.numberText(i));
  }
  const bool knownVaries = std::ranges::any_of(
      seen, [](const auto& stat) { return stat->known && (stat->numbersDiffer || stat->words.size() > 1); });
  bool allKnown = true;
  for (auto& stat : seen) {
    // One row of nothing but metrics is a run's summary.
    const bool isSummary = rowCount < 2 && spellsMetric(stat->name);
    if (!stat->known && (stat->name.empty() || isSummary || (knownVaries && stat->labelsRows(rowCount)))) stat.reset();
    allKnown = allKnown && (!stat || stat->known);
  }
  if (allKnown) seen.clear();
  return seen;
}

/// Streams them, each with the variables and then the metrics.
void visitRows(const SweepTable& sweep, const SweepRowVisitor& visit) {
  TableReader table(sweep.source, isSweepColumn);
  std::vector<double> row(sweep.columns.size());
  while (table.next()) {
    for (std::size_t i = 0; i < sweep.variables.size(); ++i) {
      const std::string_view text = table.numberText(sweep.columns[i]);
      row[i] = readAt(table, [&] { return parseVariable(sweep.variables[i], text); });
    }
    for (std::size_t i = sweep.variables.size(); i < row.size(); ++i) {
      row[i] = table.cell(sweep.columns[i]).empty() ? kNever : table.number(sweep.columns[i], kSweptMetricBounds);
    }
    visit(row);
  }
}

std::vector<std::string_view> columnNames(const SweepTable& table) {
  std::vector<std::string_view> names;
  for (const Variable& variable : table.variables) names.push_back(variable.name());
  for (const Metric* metric : table.metrics) names.push_back(metric->name);
  return names;
}

[[noreturn]] void refuseColumn(const SweepTable& table, std::string_view name) {
  fail("{} has no column {}; it has {}", table.name(), inQuotes(name), join(columnNames(table)));
}

/// Where a variable or a metric is in a row.
std::size_t indexOf(const SweepTable& table, std::string_view name) {
  const std::vector<std::string_view> names = columnNames(table);
  if (const auto same = std::ranges::find(names, name); same != names.end())
    return static_cast<std::size_t>(same - names.begin());
  if (const std::optional<std::size_t> index = findName(names, name)) return *index;
  if (isSweepColumn(name)) refuseColumn(table, name);
  throw Error(unknownName("column", name, names));
}

struct Filter {
  std::size_t index;
  Range range;
};

/// A flag or a rule is given by its word, which a condition on numbers would refuse.
Filter filterFrom(const std::string& where, const SweepTable& table) {
  const std::size_t equals = where.find('=');
  for (std::size_t i = 0; i < table.variables.size() && equals != std::string::npos; ++i) {
    const Variable variable = table.variables[i];
    if (!isCategory(variable) || !sameName(variable.name(), where.substr(0, equals))) continue;
    const double value = parseVariable(variable, splitAssignment(where, "overspeed=keep").second);
    return {i, {value, value}};
  }
  const Condition condition = parseConditionIn(table.units, where);
  return {indexOf(table, condition.name), condition.range};
}

/// Such as "fps is 30, 60", or for many values "friction is 2 to 30".
std::string valuesWords(const SweepTable& table, std::size_t index) {
  constexpr std::size_t kMostListed = 12;
  std::set<double> values;
  visitRows(table, [&](std::span<const double> row) {
    if (!isNever(row[index])) values.insert(row[index]);
    if (values.size() > kMostListed + 1) values.erase(std::next(values.begin()));
  });
  const std::size_t stats = table.variables.size();
  std::vector<std::string> words;
  for (const double value : values)
    words.push_back(index < stats ? variableText(table.variables[index], value) : doubleText(value));
  const std::string_view name = columnNames(table)[index];
  if (words.size() > kMostListed) return fmt::format("{} is {} to {}", name, words.front(), words.back());
  return fmt::format("{} is {}", name, words.empty() ? "empty" : join(words));
}

}  // namespace

std::optional<SweepTable> openSweep(const Source& source, const Stats& stats) {
  const TableReader table(source, isSweepColumn);
  const auto tellsTime = [](const std::string& name) { return sameName(name, "dt") || sameName(name, "time"); };
  if (table.header().empty() || std::ranges::any_of(table.header(), tellsTime)) return std::nullopt;
  TableReader rows(source, isSweepColumn);
  SweepTable sweep{source, Units::of(stats), statsSeenIn(rows, stats)};
  const std::size_t leading = columnsBeforeMetrics(table.header(), stats);
  std::vector<std::size_t> metricColumns;
  const auto addOnce = [&](auto& list, auto item, const std::string& name) {
    if (std::ranges::count(list, item) > 0) table.refuse(fmt::format("{} is there twice; remove one", inQuotes(name)));
    list.push_back(item);
  };
  for (std::size_t column = 0; column < table.header().size(); ++column) {
    const std::string& name = table.header()[column];
    std::optional<Variable> variable =
        column >= leading && spellsMetric(name) ? std::nullopt : findVariable(stats, name);
    if (column < sweep.seen.size() && sweep.seen[column]) variable = sweep.seen[column]->variable();
    if (variable) {
      addOnce(sweep.variables, *variable, name);
      sweep.columns.push_back(column);
    } else if (const Metric* metric = findMetric(name)) {
      addOnce(sweep.metrics, metric, name);
      metricColumns.push_back(column);
    }
  }
  if (sweep.variables.empty() || sweep.metrics.empty()) return std::nullopt;
  sweep.columns.insert(sweep.columns.end(), metricColumns.begin(), metricColumns.end());
  return sweep;
}

SweepOutline outlineOfTable(const SweepTable& table, const std::vector<std::string>& conditions,
                            const Metrics& metrics) {
  std::vector<Filter> filters;
  for (const std::string& where : conditions) {
    filters.push_back(readOption("--where", where, [&] { return filterFrom(where, table); }));
  }
  std::vector<std::size_t> kept;
  for (std::size_t i = 0; i < table.variables.size(); ++i) kept.push_back(i);
  for (const Metric* metric : metrics) {
    const auto found = std::ranges::find(table.metrics, metric);  // not by its name, which a script's stat may share
    if (found == table.metrics.end()) refuseColumn(table, metric->name);
    kept.push_back(table.variables.size() + static_cast<std::size_t>(found - table.metrics.begin()));
  }
  std::vector<double> chosen(kept.size());
  SweepOutline outline = outlineOfSweep(table.variables, metrics, [&](const SweepRowVisitor& visit) {
    visitRows(table, [&](std::span<const double> row) {
      const auto holds = [&](const Filter& filter) { return filter.range.holds(row[filter.index]); };
      if (!std::ranges::all_of(filters, holds)) return;
      for (std::size_t i = 0; i < kept.size(); ++i) chosen[i] = row[kept[i]];
      visit(chosen);
    });
  });
  outline.units = table.units;
  if (outline.rowCount > 0) return outline;
  if (filters.empty()) fail("{}: the sweep has no rows to plot", table.name());
  std::vector<std::string> present;
  for (const Filter& filter : filters) present.push_back(valuesWords(table, filter.index));
  fail("{}: no row meets every --where, so loosen them; there, {}", table.name(), printable(join(present, "; ")));
}

}  // namespace locosim::plotting
