// What `locosim fit` prints.
#pragma once

#include "analysis/fit/fit.hpp"
#include "report/text_table.hpp"

namespace locosim {

std::string fitText(const Fit& fit, const Stats& start, Paint paint);
std::string fitJson(const Fit& fit, const Stats& start);

}  // namespace locosim
