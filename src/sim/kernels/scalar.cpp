#include "sim/kernels/play.hpp"

namespace locosim {

void playScalar(const BatchJob& job) { playJob<float>(job); }

}  // namespace locosim
