// What a sweep varies: --vary, or a table of rows.
#pragma once

#include <memory>

#include "io/files/source.hpp"
#include "sim/sweep_rows.hpp"

namespace locosim {

/// A stat, a rule or "fps".
std::optional<Variable> findVariable(std::string_view name);
/// A flag or a rule, whose values have no order and nothing between them.
bool isCategory(Variable variable);
/// Throws Error, naming the variable but not the place.
double parseVariable(Variable variable, std::string_view text);
std::string variableText(Variable variable, double value);

/// NAME=a,b,c, NAME=from:to:step or NAME=low:high. Throws Error.
Axis parseAxis(std::string_view text);

/// A column for each variable and a row for each preset; an empty cell keeps the value in `base`. All rows are checked
/// now, and kept on disk. Throws Error.
std::unique_ptr<SweepRows> readSweepTable(const Source& source, const Stats& base);

}  // namespace locosim
