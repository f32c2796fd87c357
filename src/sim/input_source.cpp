#include "sim/input_source.hpp"

#include "base/compose.hpp"

namespace locosim {

void requireRawStickRange(const Stats& stats) {
  if (stats["deadZoneMax"] > stats["deadZone"]) return;
  fail("a raw stick needs deadZoneMax ({}) above deadZone ({}); raise the one or lower the other", stats["deadZoneMax"],
       stats["deadZone"]);
}

}  // namespace locosim
