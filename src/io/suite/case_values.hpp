// The keys of a suite's case that are more than a number or a text. Each reader throws Error, naming the place.
#pragma once

#include "io/suite/suite_file.hpp"

namespace locosim {

std::vector<double> readRates(JsonValue fps);
std::vector<Expectation> readExpectations(JsonValue expect, bool hasTrace);
RunStyle readStyle(const JsonFields& fields);
DiffRules readRules(const JsonFields& fields);

}  // namespace locosim
