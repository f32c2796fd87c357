// A vector that is used as a set, and keeps its order.
#pragma once

#include <algorithm>
#include <vector>

namespace locosim {

template <class Item>
void addOnce(std::vector<Item>& items, const Item& item) {
  if (std::ranges::count(items, item) == 0) items.push_back(item);
}

}  // namespace locosim
