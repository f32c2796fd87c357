#include "base/wide.hpp"
#include "controllers/platformer/batch.hpp"

namespace locosim::platformer {
namespace {

struct Avx512 {
  using Batch = xsimd::batch<float, xsimd::avx512dq>;
  using BatchMask = Batch::batch_bool_type;

  static LOCOSIM_INLINE std::uint64_t bitsOf(BatchMask a, BatchMask b, BatchMask c, BatchMask d) {
    return _cvtmask64_u64(_mm512_kunpackd(_mm512_kunpackw(d.data, c.data), _mm512_kunpackw(b.data, a.data)));
  }

  static LOCOSIM_INLINE BatchMask maskOf(std::uint64_t bits) { return static_cast<__mmask16>(bits); }
};

}  // namespace

void playAvx512(const BatchJob& job) { playJob<Wide<Avx512>>(job); }

}  // namespace locosim::platformer
