#include "base/wide.hpp"
#include "controllers/platformer/batch.hpp"

namespace locosim::platformer {
namespace {

struct Avx2 {
  using Batch = xsimd::batch<float, xsimd::avx2>;
  using BatchMask = Batch::batch_bool_type;

  static LOCOSIM_INLINE std::uint64_t bitsOf(BatchMask a, BatchMask b, BatchMask c, BatchMask d) {
    const auto halve = [](__m256 x, __m256 y) {
      return _mm256_packs_epi32(_mm256_castps_si256(x), _mm256_castps_si256(y));
    };
    // Packing works within each half of a register, which leaves the groups of four lanes to be put back in order.
    const __m256i order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
    const __m256i bytes = _mm256_permutevar8x32_epi32(_mm256_packs_epi16(halve(a, b), halve(c, d)), order);
    return static_cast<unsigned>(_mm256_movemask_epi8(bytes));
  }

  static LOCOSIM_INLINE BatchMask maskOf(std::uint64_t bits) {
    const __m256i lanes = _mm256_setr_epi32(1, 2, 4, 8, 16, 32, 64, 128);
    return _mm256_castsi256_ps(
        _mm256_cmpeq_epi32(_mm256_and_si256(_mm256_set1_epi32(static_cast<int>(bits)), lanes), lanes));
  }
};

}  // namespace

void playAvx2(const BatchJob& job) { playJob<Wide<Avx2>>(job); }

}  // namespace locosim::platformer
