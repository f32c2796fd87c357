#include "sim/kernels/play.hpp"
#include "sim/kernels/wide.hpp"

namespace locosim {
namespace {

struct Avx512 {
  using Batch = xsimd::batch<float, xsimd::avx512dq>;
  using BatchMask = Batch::batch_bool_type;
  static constexpr std::size_t kBatches = 4;

  static LOCOSIM_INLINE std::uint64_t bitsOf(BatchMask mask) { return mask.data; }

  static LOCOSIM_INLINE BatchMask maskOf(std::uint64_t bits) { return static_cast<__mmask16>(bits); }
};

}  // namespace

void playAvx512(const BatchJob& job) { playJob<Wide<Avx512>>(job); }

}  // namespace locosim
