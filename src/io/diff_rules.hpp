// What counts as a difference between two runs, by column name, as `diff` and suites state it.
#pragma once

#include <map>
#include <optional>
#include <set>

#include "analysis/diff/tolerance.hpp"
#include "io/bounds.hpp"
#include "io/columns.hpp"

namespace locosim {

// A diff knows a column by its index in columnTable(). One more follows those: the entry in JSON's "transitions".

std::size_t cellOf(const Column& column);
std::size_t reasonCell();
std::string_view cellName(std::size_t cell);
Scale scaleOf(std::size_t cell);

/// An amount for each column, with one for the rest.
class PerColumn {
 public:
  /// `column` is "*" for the rest. Throws Error if it is unknown, holds no amounts, or is set already.
  void set(std::string_view column, double amount);
  [[nodiscard]] double of(std::size_t cell) const;

 private:
  std::optional<double> rest_;
  std::map<std::size_t, double> named_;
};

inline constexpr Bounds kToleranceBounds = kNotNegative;

/// Exact unless changed.
struct DiffRules {
  PerColumn absolute;
  PerColumn relative;
  std::set<std::size_t> ignored;

  /// Throws Error if there is no such column. A transition takes its reason with it.
  void ignore(std::string_view column);
};

}  // namespace locosim
