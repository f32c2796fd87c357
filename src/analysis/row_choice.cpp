#include "analysis/row_choice.hpp"

#include <algorithm>

#include "analysis/top_rows.hpp"

namespace locosim {
namespace {

struct EnoughRows : std::exception {};

bool passes(const RowChoice& choice, std::span<const double> row) {
  return std::all_of(choice.filters.begin(), choice.filters.end(),
                     [&](const RowChoice::Filter& filter) { return filter.range.holds(row[filter.column]); });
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

void sweepChosenRows(const SweepPlan& plan, const RowChoice& choice, const RowSink& sink) {
  if (choice.sortColumn) return writeBest(plan, choice, sink);
  try {
    writeInOrder(plan, choice, sink);
  } catch (const EnoughRows&) {
    return;
  }
}

}  // namespace locosim
