#include "features/plot/sweep_table.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "base/numbers.hpp"
#include "base/words.hpp"
#include "io/table/table_reader.hpp"

namespace locosim::plotting {

/// A column before the metrics, and the stat that its cells suggest.
struct SweepTable::SeenStat {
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
std::vector<std::shared_ptr<SweepTable::SeenStat>> statsSeenIn(TableReader& table, const Stats& stats) {
  std::vector<std::shared_ptr<SweepTable::SeenStat>> seen(columnsBeforeMetrics(table.header(), stats));

  for (std::size_t i = 0; i < seen.size(); ++i) {
    std::optional<Variable> known = findVariable(stats, table.header()[i]);
    if (known && known->stat && known->name() != table.header()[i]) known.reset();

    seen[i] = std::make_shared<SweepTable::SeenStat>(SweepTable::SeenStat{table.header()[i], known});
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

}  // namespace

std::optional<SweepTable> SweepTable::open(const Source& source, const Stats& stats) {
  const TableReader table(source, isSweepColumn);
  const auto tellsTime = [](const std::string& name) { return sameName(name, "dt") || sameName(name, "time"); };
  if (table.header().empty() || std::ranges::any_of(table.header(), tellsTime)) return std::nullopt;
  SweepTable sweep(source);
  sweep.units_ = Units::of(stats);
  TableReader rows(source, isSweepColumn);
  sweep.seen_ = statsSeenIn(rows, stats);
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
    if (column < sweep.seen_.size() && sweep.seen_[column]) variable = sweep.seen_[column]->variable();
    if (variable) {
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
  std::vector<std::string_view> names = variableNames();
  for (const Metric* metric : metrics_) names.push_back(metric->name);
  if (const auto same = std::ranges::find(names, name); same != names.end())
    return static_cast<std::size_t>(same - names.begin());
  if (const std::optional<std::size_t> index = findName(names, name)) return *index;
  if (isSweepColumn(name)) fail("{} has no column {}; it has {}", source_.name(), inQuotes(name), join(names));
  throw Error(unknownName("column", name, names));
}

std::size_t SweepTable::indexOf(const Metric& metric) const {
  const auto found = std::ranges::find(metrics_, &metric);
  if (found == metrics_.end())
    fail("{} has no column {}; it has {}, {}", name(), inQuotes(metric.name), join(variableNames()),
         join(namesIn(metrics_)));
  return variables_.size() + static_cast<std::size_t>(found - metrics_.begin());
}

std::vector<std::string_view> SweepTable::variableNames() const {
  std::vector<std::string_view> names;
  for (const Variable& variable : variables_) names.push_back(variable.name());
  return names;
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
