// Where the stick does nothing, and where the character heads another way than it points.
#pragma once

#include <string>

#include "model/stats.hpp"

namespace locosim {

// Both are svg elements for a page.
std::string stickMap(const Stats& stats, bool rawStick);
std::string stickMapKey();

}  // namespace locosim
