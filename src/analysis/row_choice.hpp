// Which rows of a sweep are wanted, and in what order.
#pragma once

#include <string>

#include "analysis/range.hpp"
#include "sim/sweep.hpp"

namespace locosim {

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

}  // namespace locosim
