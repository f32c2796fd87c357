#include "analysis/log/game_log.hpp"

#include <algorithm>

namespace locosim {

double roundingOf(const GameLog& log) {
  for (const double parts : {1e1, 1e2, 1e3, 1e4, 1e5}) {
    const auto onGrid = [&](float value) { return static_cast<float>(std::round(value * parts) / parts) == value; };
    const auto rounded = [&](const LogRow& row) { return onGrid(row.velocity.x) && onGrid(row.velocity.z); };
    if (std::all_of(log.rows.begin(), log.rows.end(), rounded)) return 1 / parts;
  }
  return 0;
}

}  // namespace locosim
