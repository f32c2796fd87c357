#include "base/wide.hpp"
#include "controllers/platformer/batch.hpp"

namespace locosim::platformer {
namespace {

struct Avx512 {
  using Batch = xsimd::batch<float, xsimd::avx512dq>;
  using BatchMask = Batch::batch_bool_type;

  static LOCOSIM_INLINE std::uint64_t bitsOf(BatchMask a) { return a.data; }
  static LOCOSIM_INLINE std::uint64_t bitsOf(BatchMask a, BatchMask b, BatchMask c, BatchMask d) {
    return _cvtmask64_u64(_mm512_kunpackd(_mm512_kunpackw(d.data, c.data), _mm512_kunpackw(b.data, a.data)));
  }

  static LOCOSIM_INLINE BatchMask maskOf(std::uint64_t bits) { return static_cast<__mmask16>(bits); }

  // These are defined as a > b ? a : b and a < b ? a : b, for zeros and NaN too.
  static LOCOSIM_INLINE Batch larger(Batch a, Batch b) { return _mm512_max_ps(a, b); }
  static LOCOSIM_INLINE Batch smaller(Batch a, Batch b) { return _mm512_min_ps(a, b); }

  /// Whether each value is +0, or so far inside the range of floats that no step of quickRoot leaves it.
  template <std::size_t batches>
  static LOCOSIM_INLINE bool suitsQuickRoot(const std::array<Batch, batches>& values) {
    if (!hasSlowSquareRoot) return false;
    constexpr int kLeast = 0x10000000;  // the bits of 2^-95
    constexpr int kMost = 0x70000000;   // and of 2^97
    const __m512i one = _mm512_set1_epi32(1);
    __m512i highest = _mm512_castps_si512(values[0]);
    __m512i lowest = _mm512_sub_epi32(highest, one);  // zero wraps round, and drops out
    for (std::size_t i = 1; i < batches; ++i) {
      highest = _mm512_max_epu32(highest, _mm512_castps_si512(values[i]));
      lowest = _mm512_min_epu32(lowest, _mm512_sub_epi32(_mm512_castps_si512(values[i]), one));
    }
    return _mm512_mask_cmplt_epu32_mask(_mm512_cmpge_epu32_mask(lowest, _mm512_set1_epi32(kLeast)), highest,
                                        _mm512_set1_epi32(kMost)) == 0xFFFF;
  }

  /// The correctly rounded root, as the divider gives it, in a third of the time: an estimate of 14 bits, one step of
  /// Goldschmidt's iteration, and Markstein's final correction.
  static LOCOSIM_INLINE Batch quickRoot(Batch a) {
    const __m512 half = _mm512_set1_ps(0.5F);
    const __m512 estimate =
        _mm512_maskz_rsqrt14_ps(_mm512_test_epi32_mask(_mm512_castps_si512(a), _mm512_castps_si512(a)), a);
    __m512 root = _mm512_mul_ps(a, estimate);
    __m512 halfInverse = _mm512_mul_ps(half, estimate);
    const __m512 error = _mm512_fnmadd_ps(root, halfInverse, half);
    root = _mm512_fmadd_ps(root, error, root);
    halfInverse = _mm512_fmadd_ps(halfInverse, error, halfInverse);
    return _mm512_fmadd_ps(_mm512_fnmadd_ps(root, root, a), halfInverse, root);
  }
};

}  // namespace

void playAvx512(const BatchJob& job) { playJob<Wide<Avx512>>(job); }

}  // namespace locosim::platformer
