#pragma once

#include "analysis/tune/tune.hpp"
#include "report/text_table.hpp"

namespace locosim {

/// `base` is the preset that was tuned.
std::string tuningText(const Tuning& tuning, const Stats& base, Paint paint);
std::string tuningJson(const Tuning& tuning, const Stats& base);

}  // namespace locosim
