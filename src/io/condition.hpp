// Conditions on a named value, as --where and --target take them.
#pragma once

#include <string>

#include "analysis/range.hpp"

namespace locosim {

struct Condition {
  std::string name;
  Range range;
  bool singleValue = false;  ///< Written NAME=value, as against NAME=value:value.
};

/// NAME=value, NAME=low:high with either end open, or NAME with <, <=, > or >= and a value. Throws Error.
Condition parseCondition(std::string_view text);

}  // namespace locosim
