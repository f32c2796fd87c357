#include "base/wide.hpp"
#include "controllers/platformer/batch.hpp"

namespace locosim::platformer {
namespace {

struct Sse2 {
  using Batch = xsimd::batch<float, xsimd::sse2>;
  using BatchMask = Batch::batch_bool_type;

  static LOCOSIM_INLINE std::uint64_t bitsOf(BatchMask a) { return static_cast<unsigned>(_mm_movemask_ps(a)); }
  static LOCOSIM_INLINE std::uint64_t bitsOf(BatchMask a, BatchMask b, BatchMask c, BatchMask d) {
    const auto halve = [](__m128 x, __m128 y) { return _mm_packs_epi32(_mm_castps_si128(x), _mm_castps_si128(y)); };
    return static_cast<unsigned>(_mm_movemask_epi8(_mm_packs_epi16(halve(a, b), halve(c, d))));
  }

  static LOCOSIM_INLINE BatchMask maskOf(std::uint64_t bits) {
    const __m128i lanes = _mm_setr_epi32(1, 2, 4, 8);
    return _mm_castsi128_ps(_mm_cmpeq_epi32(_mm_and_si128(_mm_set1_epi32(static_cast<int>(bits)), lanes), lanes));
  }
};

}  // namespace

void playSse2(const BatchJob& job) { playJob<Wide<Sse2>>(job); }

}  // namespace locosim::platformer
