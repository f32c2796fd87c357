#include "analysis/top_rows.hpp"

#include <algorithm>

#include "sim/metrics.hpp"

namespace locosim {

std::pair<double, std::uint64_t> TopRows::rank(std::uint64_t number, std::span<const double> values) const {
  return {isNever(values[column_]) ? std::numeric_limits<double>::infinity() : sign_ * values[column_], number};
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

}  // namespace locosim
