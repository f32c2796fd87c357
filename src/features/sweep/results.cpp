#include "features/sweep/sweep.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "features/sweep/rows.hpp"
#include "io/stat_values.hpp"
#include "sim/measure/metrics.hpp"

namespace locosim::sweeping {
namespace {

struct EnoughRows : std::exception {};

bool passes(const RowChoice& choice, std::span<const double> row) {
  return std::all_of(choice.filters.begin(), choice.filters.end(), [&](const RowChoice::Filter& filter) {
    return filter.range.holds(asCompared(row[filter.column]));
  });
}

void writeBest(const SweepPlan& plan, const RowChoice& choice, const RowSink& sink) {
  TopRows best(*choice.top, *choice.sortColumn, choice.descending);
  sweep(plan, [&](const SweepBlock& block) -> Finish {
    return [&, block] {
      for (std::size_t i = 0; i < block.size(); ++i) {
        if (passes(choice, block.row(i))) best.offer(block.firstRow + i, block.row(i));
      }
      sink.advance(block.size());
    };
  });
  for (const TopRows::Row& row : std::move(best).sorted()) {
    std::string text;
    sink.format(row.values, text);
    sink.write(text);
  }
}

void writeInOrder(const SweepPlan& plan, const RowChoice& choice, const RowSink& sink) {
  std::uint64_t wanted = choice.top.value_or(plan.rows->size() + 1);
  sweep(plan, [&](const SweepBlock& block) -> Finish {
    std::string text;
    std::vector<std::size_t> rowEnds;
    for (std::size_t i = 0; i < block.size(); ++i) {
      if (!passes(choice, block.row(i))) continue;
      sink.format(block.row(i), text);
      rowEnds.push_back(text.size());
    }
    return [&, text = std::move(text), rowEnds = std::move(rowEnds), done = block.size()] {
      const bool enough = rowEnds.size() >= wanted;
      sink.write(std::string_view(text).substr(0, enough ? rowEnds[wanted - 1] : text.size()));
      if (enough) throw EnoughRows();
      wanted -= rowEnds.size();
      sink.advance(done);
    };
  });
}

}  // namespace

std::pair<double, std::uint64_t> TopRows::rank(std::uint64_t number, std::span<const double> values) const {
  // What is unlimited comes before what has no value at all.
  const double value = std::min(asCompared(values[column_]), std::numeric_limits<double>::max());
  return {isNever(value) ? std::numeric_limits<double>::infinity() : sign_ * value, number};
}

auto TopRows::betterFirst() const {
  return [this](const Row& a, const Row& b) { return rank(a.number, a.values) < rank(b.number, b.values); };
}

void TopRows::offer(std::uint64_t number, std::span<const double> values) {
  if (heap_.size() == count_) {
    if (rank(heap_.front().number, heap_.front().values) < rank(number, values)) return;
    std::pop_heap(heap_.begin(), heap_.end(), betterFirst());
    heap_.pop_back();
  }
  heap_.push_back({number, {values.begin(), values.end()}});
  std::push_heap(heap_.begin(), heap_.end(), betterFirst());
}

std::vector<TopRows::Row> TopRows::sorted() && {
  std::sort_heap(heap_.begin(), heap_.end(), betterFirst());
  return std::move(heap_);
}

void sweepChosenRows(const SweepPlan& plan, const RowChoice& choice, const RowSink& sink) {
  if (choice.sortColumn) return writeBest(plan, choice, sink);
  try {
    writeInOrder(plan, choice, sink);
  } catch (const EnoughRows&) {
    return;
  }
}

SweepFormatter::SweepFormatter(std::vector<Variable> variables, Metrics metrics, bool jsonLines,
                               std::optional<int> decimals)
    : variables_(std::move(variables)), metrics_(std::move(metrics)), jsonLines_(jsonLines), decimals_(decimals) {
  for (const Variable& variable : variables_) names_.emplace_back(variable.name());
  for (const Metric* metric : metrics_) names_.emplace_back(metric->name);
  for (const std::string& name : names_) {
    const char* opener = jsonLines ? "{" : "";
    leads_.push_back((leads_.empty() ? opener : ",") + (jsonLines ? jsonString(name) + ':' : ""));
  }
}

std::string SweepFormatter::header() const { return jsonLines_ ? "" : join(names_, ",") + '\n'; }

void SweepFormatter::appendRow(std::span<const double> row, std::string& text) const {
  std::size_t column = 0;
  for (const Variable& variable : variables_) {
    text += leads_[column];
    const double value = row[column++];
    text += jsonLines_ && variable.stat ? statJson(*variable.stat, static_cast<float>(value))
                                        : variableText(variable, value);
  }
  for (const Metric* metric : metrics_) {
    text += leads_[column];
    const double value = row[column++];
    text += jsonLines_ ? metricJson(*metric, value, decimals_) : metricText(*metric, value, decimals_);
  }
  text += jsonLines_ ? "}\n" : "\n";
}

}  // namespace locosim::sweeping
