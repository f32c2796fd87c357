// Metrics for every row of a sweep, on all cores and in order.
#pragma once

#include "base/parallel.hpp"
#include "features/sweep/rows.hpp"
#include "sim/measure/evaluator.hpp"

namespace locosim::sweeping {

/// Part `number`, from 1, of `count` contiguous parts.
struct Shard {
  std::uint64_t number = 1;
  std::uint64_t count = 1;
};

struct SweepPlan {
  Stats base;
  const SweepRows* rows = nullptr;
  Survey survey;
  Shard shard = {};
  unsigned threads = 1;

  // Of the shard.
  [[nodiscard]] std::uint64_t firstRow() const { return rows->size() * (shard.number - 1) / shard.count; }
  [[nodiscard]] std::uint64_t rowCount() const { return rows->size() * shard.number / shard.count - firstRow(); }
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

}  // namespace locosim::sweeping
