#include "base/maths.hpp"

#include <Eigen/Cholesky>

namespace locosim {

std::vector<double> solveSymmetric(std::span<const double> matrix, std::span<const double> right) {
  const auto size = static_cast<Eigen::Index>(right.size());
  std::vector<double> solution(right.begin(), right.end());
  Eigen::Map<Eigen::VectorXd> inPlace(solution.data(), size);
  Eigen::LDLT<Eigen::MatrixXd>(Eigen::Map<const Eigen::MatrixXd>(matrix.data(), size, size)).solveInPlace(inPlace);
  return solution;
}

}  // namespace locosim
