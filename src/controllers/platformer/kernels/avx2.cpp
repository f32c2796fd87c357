#include "base/wide.hpp"
#include "controllers/platformer/batch.hpp"

namespace locosim::platformer {
namespace {

struct Avx2 {
  using Batch = xsimd::batch<float, xsimd::avx2>;
  using BatchMask = Batch::batch_bool_type;

  static LOCOSIM_INLINE std::uint64_t bitsOf(BatchMask a) { return static_cast<unsigned>(_mm256_movemask_ps(a)); }
  static LOCOSIM_INLINE std::uint64_t bitsOf(BatchMask a, BatchMask b, BatchMask c, BatchMask d) {
    const auto halve = [](__m256 x, __m256 y) {
      return _mm256_packs_epi32(_mm256_castps_si256(x), _mm256_castps_si256(y));
    };
    return static_cast<unsigned>(_mm256_movemask_epi8(_mm256_packs_epi16(halve(a, b), halve(c, d))));
  }

  /// A blend reads only the sign, so each lane's bit is shifted there.
  static LOCOSIM_INLINE BatchMask maskOf(std::uint64_t bits) {
    const __m256i shifts = _mm256_setr_epi32(31, 30, 29, 28, 27, 26, 25, 24);
    return _mm256_castsi256_ps(_mm256_sllv_epi32(_mm256_set1_epi32(static_cast<int>(bits)), shifts));
  }
  /// Packing works within each half of a register, so each of four batches has four bits in each half of the mask.
  static LOCOSIM_INLINE BatchMask maskOf(std::uint64_t bits, std::size_t batch) {
    const int low = 31 - 4 * static_cast<int>(batch);
    const __m256i shifts = _mm256_setr_epi32(low, low - 1, low - 2, low - 3, low - 16, low - 17, low - 18, low - 19);
    return _mm256_castsi256_ps(_mm256_sllv_epi32(_mm256_set1_epi32(static_cast<int>(bits)), shifts));
  }

  // These are defined as a > b ? a : b and a < b ? a : b, for zeros and NaN too.
  static LOCOSIM_INLINE Batch larger(Batch a, Batch b) { return _mm256_max_ps(a, b); }
  static LOCOSIM_INLINE Batch smaller(Batch a, Batch b) { return _mm256_min_ps(a, b); }
};

}  // namespace

void playAvx2(const BatchJob& job) { playJob<Wide<Avx2>>(job); }

}  // namespace locosim::platformer
