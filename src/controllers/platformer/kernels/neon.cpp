#include "base/wide.hpp"
#include "controllers/platformer/batch.hpp"

namespace locosim::platformer {
namespace {

struct Neon {
  using Batch = xsimd::batch<float, xsimd::neon64>;
  using BatchMask = Batch::batch_bool_type;

  static LOCOSIM_INLINE std::uint64_t bitsOf(BatchMask a) { return vaddvq_u32(vandq_u32(a, uint32x4_t{1, 2, 4, 8})); }
  static LOCOSIM_INLINE std::uint64_t bitsOf(BatchMask a, BatchMask b, BatchMask c, BatchMask d) {
    return bitsOf(a) | bitsOf(b) << 4U | bitsOf(c) << 8U | bitsOf(d) << 12U;
  }

  static LOCOSIM_INLINE BatchMask maskOf(std::uint64_t bits) {
    return vtstq_u32(vdupq_n_u32(static_cast<std::uint32_t>(bits)), uint32x4_t{1, 2, 4, 8});
  }

  // xsimd refines estimates for these two, even on 64-bit ARM, and is often a bit off.
  static LOCOSIM_INLINE Batch quotient(Batch a, Batch b) { return vdivq_f32(a, b); }
  static LOCOSIM_INLINE Batch root(Batch a) { return vsqrtq_f32(a); }
};

}  // namespace

void playNeon(const BatchJob& job) { playJob<Wide<Neon>>(job); }

}  // namespace locosim::platformer
