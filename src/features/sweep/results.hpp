// Which rows of a sweep are written, in what order, and in what form.
#pragma once

#include "command/output_options.hpp"
#include "features/sweep/sweep.hpp"

namespace locosim::sweeping {

/// Columns count a row's variables and then its metrics.
struct RowChoice {
  struct Filter {
    std::size_t column;
    Range range;
  };

  Metrics shown;  ///< The first of the plan's. The rest are only filtered or sorted on.
  std::vector<Filter> filters = {};
  std::optional<std::size_t> sortColumn = {};  ///< Needs `top`, which bounds memory.
  bool descending = false;
  std::optional<std::uint64_t> top = {};
};

/// Streams CSV or JSON Lines.
void writeSweepData(const SweepPlan& plan, const RowChoice& choice, const Destination& to, std::optional<int> decimals,
                    bool header);
/// Its columns are as wide as their widest cell, so it is held in memory.
std::string sweepText(const SweepPlan& plan, const RowChoice& choice, Paint paint);

}  // namespace locosim::sweeping
