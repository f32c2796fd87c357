#include "sim/kernels/play.hpp"
#include "sim/kernels/wide.hpp"

namespace locosim {
namespace {

struct Avx2 {
  using Batch = xsimd::batch<float, xsimd::avx2>;
  using BatchMask = Batch::batch_bool_type;
  static constexpr std::size_t kBatches = 4;

  static LOCOSIM_INLINE std::uint64_t bitsOf(BatchMask mask) { return static_cast<unsigned>(_mm256_movemask_ps(mask)); }

  static LOCOSIM_INLINE BatchMask maskOf(std::uint64_t bits) {
    const __m256i lanes = _mm256_setr_epi32(1, 2, 4, 8, 16, 32, 64, 128);
    return _mm256_castsi256_ps(
        _mm256_cmpeq_epi32(_mm256_and_si256(_mm256_set1_epi32(static_cast<int>(bits)), lanes), lanes));
  }
};

}  // namespace

void playAvx2(const BatchJob& job) { playJob<Wide<Avx2>>(job); }

}  // namespace locosim
