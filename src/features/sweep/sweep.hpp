// Metrics for every row of a sweep, on all cores and in order.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "base/intervals.hpp"
#include "base/parallel.hpp"
#include "features/sweep/rows.hpp"
#include "sim/measure/evaluator.hpp"
#include "sim/measure/metrics.hpp"

namespace locosim::sweeping {

/// Part `number`, from 1, of `count` contiguous parts.
struct Shard {
  std::uint64_t number = 1;
  std::uint64_t count = 1;

  [[nodiscard]] std::uint64_t firstOf(std::uint64_t rows) const { return rows * (number - 1) / count; }
  [[nodiscard]] std::uint64_t endOf(std::uint64_t rows) const { return rows * number / count; }
};

struct SweepPlan {
  Stats base;
  const SweepRows* rows = nullptr;
  Survey survey;
  Shard shard = {};
  unsigned threads = 1;
};

/// Consecutive rows. Each holds its variables and then its metrics.
struct SweepBlock {
  std::uint64_t firstRow;
  std::size_t width;
  std::vector<double> values;

  [[nodiscard]] std::size_t size() const { return values.size() / width; }
  [[nodiscard]] std::span<const double> row(std::size_t index) const { return {values.data() + index * width, width}; }
};

/// Throws Error if any row could not be played, so that a sweep is refused before it starts.
void requirePlayable(const SweepPlan& plan);

/// `digest` gets each block on one of the threads; what it returns runs in the order of the rows.
void sweep(const SweepPlan& plan, const std::function<Finish(const SweepBlock&)>& digest);

// Which rows of a sweep are written, in what order, and in what form.

/// Keeps the best rows of a sweep by one column. Never comes last, and of equal rows the earlier wins.
class TopRows {
 public:
  struct Row {
    std::uint64_t number;
    std::vector<double> values;
  };

  TopRows(std::size_t count, std::size_t column, bool descending)
      : count_(count), column_(column), sign_(descending ? -1 : 1) {}

  void offer(std::uint64_t number, std::span<const double> values);
  /// The best first.
  [[nodiscard]] std::vector<Row> sorted() &&;

 private:
  [[nodiscard]] std::pair<double, std::uint64_t> rank(std::uint64_t number, std::span<const double> values) const;
  [[nodiscard]] auto betterFirst() const;

  std::size_t count_;
  std::size_t column_;
  double sign_;
  std::vector<Row> heap_;  ///< The worst on top.
};

// Which rows of a sweep are wanted, and in what order.

/// Columns count a row's variables and then its metrics.
struct RowChoice {
  struct Filter {
    std::size_t column;
    Range range;
  };

  std::vector<Filter> filters;
  std::optional<std::size_t> sortColumn;  ///< Needs `top`, which bounds memory.
  bool descending = false;
  std::optional<std::uint64_t> top;
};

/// Takes the chosen rows of a sweep.
struct RowSink {
  /// Appends a row's text. Called on any thread.
  std::function<void(std::span<const double>, std::string&)> format;
  /// Called in order, one at a time, as is `advance` with the number of rows just worked out.
  std::function<void(std::string_view)> write;
  std::function<void(std::uint64_t)> advance;
};

void sweepChosenRows(const SweepPlan& plan, const RowChoice& choice, const RowSink& sink);

// The rows of a sweep as CSV or JSON Lines.

class SweepFormatter {
 public:
  SweepFormatter(std::vector<Variable> variables, Metrics metrics, bool jsonLines, std::optional<int> decimals);

  /// Empty for JSON Lines.
  [[nodiscard]] std::string header() const;
  /// `row` holds the variables and then the metrics. Any values after those are left out.
  void appendRow(std::span<const double> row, std::string& text) const;

 private:
  std::vector<Variable> variables_;
  Metrics metrics_;
  bool jsonLines_;
  std::optional<int> decimals_;
  std::vector<std::string> names_;
  std::vector<std::string> leads_;  ///< What comes before each value.
};

}  // namespace locosim::sweeping
