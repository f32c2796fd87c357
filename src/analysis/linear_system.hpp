#pragma once

#include <span>
#include <vector>

namespace locosim {

/// The x for which `matrix` x = `right`. The matrix must be symmetric, with no negative eigenvalue.
std::vector<double> solveSymmetric(std::span<const double> matrix, std::span<const double> right);

}  // namespace locosim
