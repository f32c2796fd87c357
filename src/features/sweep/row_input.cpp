// What a sweep varies: --vary, or a table of rows.
#include <algorithm>

#include "base/format.hpp"
#include "base/numbers.hpp"
#include "base/words.hpp"
#include "features/sweep/rows.hpp"
#include "io/table/table_reader.hpp"

namespace locosim::sweeping {
namespace {

Variable variableNamed(const Stats& stats, std::string_view name) {
  return sameName(name, "fps") ? Variable{} : Variable{statNamed(stats, name)};
}

Axis steppedAxis(Variable variable, double from, double to, std::string_view stepText) {
  const bool whole = variable.stat && (*variable.stat)->kind == StatKind::whole;
  const double step = numberWithin("the step", stepText, {.low = 0, .whole = whole, .excludesLow = true});
  if ((to - from) / step > static_cast<double>(kMaxSweepRows)) {
    fail("it has more values than the limit of {} rows; take larger steps", kMaxSweepRows);
  }
  // The smallest power of ten that makes all three whole.
  constexpr double kLargestExactWhole = 9e15;
  const double largest = std::max({std::abs(from), std::abs(to), step});
  for (double scale = 1; scale <= 1e22 && largest * scale < kLargestExactWhole; scale *= 10) {
    const auto scaled = [&](double value) { return static_cast<std::int64_t>(std::nearbyint(value * scale)); };
    const auto exact = [&](double value) { return static_cast<double>(scaled(value)) / scale == value; };
    if (!exact(from) || !exact(to) || !exact(step)) continue;
    const auto count = static_cast<std::uint64_t>((scaled(to) - scaled(from)) / scaled(step)) + 1;
    return Axis::stepped(variable, scaled(from), scaled(step), count, scale);
  }
  fail("its numbers have too many digits to count in; round them to 15 or fewer");
}

class TableRows final : public SweepRows {
 public:
  TableRows(const Source& source, const Stats& base) {
    TableReader table(source, [&](std::string_view name) { return findVariable(base, name).has_value(); });
    const std::vector<std::size_t> columns = readHeader(table, base);
    std::vector<double> row(columns.size());
    while (table.next()) {
      if (++size_ > kMaxSweepRows)
        table.refuse(fmt::format("more rows than the limit of {}; split the table", kMaxSweepRows));
      for (std::size_t i = 0; i < row.size(); ++i) {
        const Variable variable = variables_[i];
        const std::string_view text = table.numberText(columns[i]);
        row[i] = text.empty() && variable.stat ? base[*variable.stat]
                                               : readAt(table, [&] { return parseVariable(variable, text); });
      }
      values_.append({reinterpret_cast<const char*>(row.data()), row.size() * sizeof(double)});
    }
    if (size_ == 0) table.refuse("the table has a header and no rows; add a row for each preset");
  }

  void read(std::uint64_t first, std::span<double> values) const override {
    values_.read(first * variables_.size() * sizeof(double),
                 {reinterpret_cast<char*>(values.data()), values.size_bytes()});
  }

 private:
  /// Passes over a data frame's unnamed index, and the metrics of an earlier sweep. Any other name may be a slip.
  std::vector<std::size_t> readHeader(const TableReader& table, const Stats& base) {
    // A name such as top_speed is both a metric and a spelling of a stat. It is the metric only where a sweep would
    // have written it so: beside another metric, or after that stat's own column.
    const bool hasMetrics = std::ranges::any_of(
        table.header(), [&](const std::string& name) { return findMetric(name) != nullptr && !base.find(name); });
    const auto isMetric = [&](const std::string& name) {
      const Metric* metric = findMetric(name);
      const std::optional<StatId> stat = base.find(name);
      if (metric == nullptr || !stat) return metric != nullptr;
      return metric->name == name &&
             ((hasMetrics && (*stat)->name != name) || std::ranges::count(variables_, Variable{stat}) > 0);
    };
    std::vector<std::size_t> columns;
    for (std::size_t column = 0; column < table.header().size(); ++column) {
      const std::string& name = table.header()[column];
      if (name.empty() || isMetric(name)) continue;
      const Variable variable = readAt(table, [&] { return variableNamed(base, name); });
      if (std::ranges::count(variables_, variable) > 0)
        table.refuse(fmt::format("there are two columns for {}; remove one", variable.name()));
      variables_.push_back(variable);
      columns.push_back(column);
    }
    if (columns.empty()) table.refuse("no column is a stat; name them as `locosim list stats` does");
    return columns;
  }

  Spool values_;
};

}  // namespace

Axis parseAxis(const Stats& base, std::string_view text) {
  const auto [name, spec] = splitAssignment(text, "acceleration=8:24:0.5 or turningDrag=14,28");
  const Variable variable = variableNamed(base, name);
  const std::vector<std::string> parts = split(spec, ':');
  if (parts.size() == 1) {
    std::vector<double> values;
    for (const std::string& item : split(spec, ',')) values.push_back(parseVariable(variable, item));
    return {variable, std::ranges::min(values), std::ranges::max(values), values.size(), values};
  }
  if (isCategory(variable)) {
    fail("{} is {}, so it has no range; list its values with commas", variable.name(), acceptedValues(*variable.stat));
  }
  if (parts.size() > 3) fail("a range is from:to:step, or low:high with --samples");
  parseVariable(variable, parts[0]);
  parseVariable(variable, parts[1]);
  const double from = *parseNumber(parts[0]);
  const double to = *parseNumber(parts[1]);
  if (from > to) fail("the range is reversed; write {}:{}", parts[1], parts[0]);
  if (parts.size() == 3) return steppedAxis(variable, from, to, parts[2]);
  if (!variable.stat) fail("presets are batched by rate, so list the rates, as in fps=30,60,144");
  return {variable, from, to};
}

std::unique_ptr<SweepRows> readSweepTable(const Source& source, const Stats& base) {
  return std::make_unique<TableRows>(source, base);
}

}  // namespace locosim::sweeping
