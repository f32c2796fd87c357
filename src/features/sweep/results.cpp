#include "features/sweep/results.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "base/words.hpp"
#include "command/console.hpp"

namespace locosim::sweeping {
namespace {

/// Takes the chosen rows of a sweep.
struct RowSink {
  /// Appends a row's text. Called on any thread.
  std::function<void(std::span<const double>, std::string&)> format;
  /// Called in order, one at a time, as is `advance` with the number of rows just worked out.
  std::function<void(std::string_view)> write;
  std::function<void(std::uint64_t)> advance = [](std::uint64_t) {};
};

bool passes(const RowChoice& choice, std::span<const double> row) {
  return std::ranges::all_of(choice.filters, [&](const RowChoice::Filter& filter) {
    return filter.range.holds(asCompared(row[filter.column]));
  });
}

/// The lowest is the best. Never comes last, even after what is unlimited.
double rankOf(const RowChoice& choice, std::span<const double> row) {
  const double value = std::min(asCompared(row[*choice.sortColumn]), std::numeric_limits<double>::max());
  if (isNever(value)) return std::numeric_limits<double>::infinity();
  return choice.descending ? -value : value;
}

void writeBest(const SweepPlan& plan, const RowChoice& choice, const RowSink& sink) {
  struct Ranked {
    std::pair<double, std::uint64_t> place;  ///< Its rank and its number, so that of equal rows the earlier wins.
    std::vector<double> row;
  };
  std::vector<Ranked> best;  // a heap, with the worst on top
  const auto offer = [&](std::uint64_t number, std::span<const double> row) {
    const std::pair place(rankOf(choice, row), number);
    if (best.size() == choice.top) {
      if (best.front().place < place) return;
      std::ranges::pop_heap(best, {}, &Ranked::place);
      best.pop_back();
    }
    best.push_back({place, {row.begin(), row.end()}});
    std::ranges::push_heap(best, {}, &Ranked::place);
  };
  sweep(plan, [&](const SweepBlock& block) -> Finish {
    return [&, block] {
      for (std::size_t i = 0; i < block.size(); ++i) {
        if (passes(choice, block.row(i))) offer(block.firstRow + i, block.row(i));
      }
      sink.advance(block.size());
    };
  });
  std::ranges::sort_heap(best, {}, &Ranked::place);
  for (const Ranked& ranked : best) {
    std::string text;
    sink.format(ranked.row, text);
    sink.write(text);
  }
}

struct EnoughRows : std::exception {};

void writeInOrder(const SweepPlan& plan, const RowChoice& choice, const RowSink& sink) try {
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
} catch (const EnoughRows&) {
  return;
}

void writeChosenRows(const SweepPlan& plan, const RowChoice& choice, const RowSink& sink) {
  choice.sortColumn ? writeBest(plan, choice, sink) : writeInOrder(plan, choice, sink);
}

std::vector<std::string_view> headingsOf(const SweepPlan& plan, const RowChoice& choice) {
  std::vector<std::string_view> names;
  for (const Variable& variable : plan.rows->variables()) names.push_back(variable.name());
  for (const Metric* metric : choice.shown) names.push_back(metric->name);
  return names;
}

}  // namespace

void writeSweepData(const SweepPlan& plan, const RowChoice& choice, const Destination& to, std::optional<int> decimals,
                    bool header) {
  const bool json = to.format != Format::csv;
  std::vector<std::string> leads;  // what comes before each value
  for (const std::string_view name : headingsOf(plan, choice)) {
    const char* opener = json ? "{" : "";
    leads.push_back((leads.empty() ? opener : ",") + (json ? jsonString(name) + ':' : ""));
  }
  const auto format = [&](std::span<const double> row, std::string& text) {
    std::size_t column = 0;
    for (const Variable& variable : plan.rows->variables()) {
      text += leads[column];
      const double value = row[column++];
      text +=
          json && variable.stat ? statJson(*variable.stat, static_cast<float>(value)) : variableText(variable, value);
    }
    for (const Metric* metric : choice.shown) {
      text += leads[column];
      const double value = row[column++];
      text += json ? metricJson(*metric, value, decimals) : metricText(*metric, value, decimals);
    }
    text += json ? "}\n" : "\n";
  };
  Output output(to.path);
  if (header && !json && plan.shard.number == 1) output.write(join(headingsOf(plan, choice), ",") + '\n');
  {
    const bool rowsScrollPast = to.path == "-" && isTerminal(stdout) && !choice.sortColumn;
    Progress progress(plan.rowCount(), !rowsScrollPast);
    writeChosenRows(plan, choice,
                    {format, [&](std::string_view text) { output.write(text); },
                     [&](std::uint64_t count) { progress.advance(count); }});
  }
  output.commit();
}

std::string sweepText(const SweepPlan& plan, const RowChoice& choice, Paint paint) {
  constexpr std::size_t kMostRows = 10000;
  const std::vector<std::string_view> headings = headingsOf(plan, choice);
  TextTable table({headings.begin(), headings.end()}, "r");
  const Units units = Units::of(plan.base);
  const auto format = [&](std::span<const double> row, std::string& text) {
    auto value = row.begin();
    for (const Variable& variable : plan.rows->variables()) text += variableText(variable, *value++) + '\t';
    for (const Metric* metric : choice.shown) text += metricWordsInFull(*metric, *value++, units) + '\t';
    text.back() = '\n';
  };
  std::size_t count = 0;
  const auto add = [&](std::string_view lines) {
    for (const std::string& line : split(lines, '\n')) {
      if (line.empty()) continue;
      if (++count > kMostRows) fail("a table for people has at most {} rows; add --top, or write CSV", kMostRows);
      const std::vector<std::string> cells = split(line, '\t');
      table.add({cells.begin(), cells.end()});
    }
  };
  writeChosenRows(plan, choice, {format, add});
  return table.render(paint);
}

}  // namespace locosim::sweeping
