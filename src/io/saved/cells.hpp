// The cells of a saved run, from text back to the values that Column::get gives.
#pragma once

#include <optional>

#include "io/columns.hpp"

namespace locosim {

/// False unless the text suits the kind. It is called for every cell of a file, so the usual forms take a short path.
bool parseCell(ColumnKind kind, std::string_view text, double& value);
/// Why parseCell refused the text, and what would be right.
std::string cellProblem(const Column& column, std::string_view text);
/// What parseCell reads from a value written with these decimals, or else exactly.
double valueAsSaved(ColumnKind kind, double value, std::optional<int> decimals);

}  // namespace locosim
