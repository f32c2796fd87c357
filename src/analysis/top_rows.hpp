#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace locosim {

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

}  // namespace locosim
