// It serves processors with AVX-512 too, where wider registers gain little: most of the time goes on loads and stores.
#include <immintrin.h>

#include "controllers/script/lanes/interpreter.hpp"

namespace locosim::script::lanes {
namespace {

struct Avx2Chunks {
  template <Op op>
  static constexpr int kPredicate = op == Op::less    ? _CMP_LT_OQ
                                    : op == Op::equal ? _CMP_EQ_OQ
                                                      : _CMP_LE_OQ;

  /// `test` is given the first lane of each register of a chunk.
  template <class Plain, class Test>
  static LOCOSIM_INLINE unsigned bitsOf(Test test) {
    unsigned bits = 0;
    for (std::size_t lane = 0; lane < kChunkLanes; lane += sizeof(__m256) / sizeof(Plain))
      bits |= static_cast<unsigned>(test(lane)) << lane;
    return bits;
  }

  template <Op op>
  static LOCOSIM_INLINE unsigned compare(const Chunk<float>& a, const Chunk<float>& b) {
    return bitsOf<float>([&](std::size_t lane) {
      return _mm256_movemask_ps(
          _mm256_cmp_ps(_mm256_load_ps(a.lanes + lane), _mm256_load_ps(b.lanes + lane), kPredicate<op>));
    });
  }

  template <Op op>
  static LOCOSIM_INLINE unsigned compare(const Chunk<double>& a, const Chunk<double>& b) {
    return bitsOf<double>([&](std::size_t lane) {
      return _mm256_movemask_pd(
          _mm256_cmp_pd(_mm256_load_pd(a.lanes + lane), _mm256_load_pd(b.lanes + lane), kPredicate<op>));
    });
  }

  /// Without their signs, floats are in the order of their bits, with NaN last; and so are the high halves of doubles.
  template <class Plain>
  static LOCOSIM_INLINE bool areWithin(const Chunk<Plain>* chunks, std::size_t count, Plain most) {
    constexpr bool kIsSingle = sizeof(Plain) == sizeof(float);
    const __m256i size = kIsSingle ? _mm256_set1_epi32(INT32_MAX) : _mm256_set1_epi64x(std::int64_t{INT32_MAX} << 32U);
    __m256i largest = _mm256_setzero_si256();
    for (const auto* part = reinterpret_cast<const __m256i*>(chunks); part != reinterpret_cast<const __m256i*>(chunks + count); part += 2)
      largest = _mm256_max_epi32(largest, _mm256_max_epi32(_mm256_and_si256(part[0], size), _mm256_and_si256(part[1], size)));
    std::int32_t limit = 0;
    std::memcpy(&limit, reinterpret_cast<const char*>(&most + 1) - sizeof limit, sizeof limit);
    return _mm256_movemask_epi8(_mm256_cmpgt_epi32(_mm256_set1_epi32(limit), largest)) == -1;
  }

  /// A blend reads only the sign, so each lane's bit is shifted there.
  static LOCOSIM_INLINE void blend(Chunk<float>& out, const Chunk<float>& a, const Chunk<float>& b, int bits) {
    for (int lane = 0; lane < static_cast<int>(kChunkLanes); lane += 8) {
      const __m256i shifts =
          _mm256_sub_epi32(_mm256_setr_epi32(31, 30, 29, 28, 27, 26, 25, 24), _mm256_set1_epi32(lane));
      const __m256 where = _mm256_castsi256_ps(_mm256_sllv_epi32(_mm256_set1_epi32(bits), shifts));
      _mm256_store_ps(out.lanes + lane,
                      _mm256_blendv_ps(_mm256_load_ps(b.lanes + lane), _mm256_load_ps(a.lanes + lane), where));
    }
  }

  static LOCOSIM_INLINE void blend(Chunk<double>& out, const Chunk<double>& a, const Chunk<double>& b, int bits) {
    for (int lane = 0; lane < static_cast<int>(kChunkLanes); lane += 4) {
      const __m256i shifts = _mm256_sub_epi64(_mm256_setr_epi64x(63, 62, 61, 60), _mm256_set1_epi64x(lane));
      const __m256d where = _mm256_castsi256_pd(_mm256_sllv_epi64(_mm256_set1_epi64x(bits), shifts));
      _mm256_store_pd(out.lanes + lane,
                      _mm256_blendv_pd(_mm256_load_pd(b.lanes + lane), _mm256_load_pd(a.lanes + lane), where));
    }
  }

  /// Left to itself, GCC copies in halves of a register, and the next whole load then stalls.
  static LOCOSIM_INLINE void copy(Chunk<float>& to, const Chunk<float>& from) {
    for (std::size_t lane = 0; lane < kChunkLanes; lane += 8)
      _mm256_store_ps(to.lanes + lane, _mm256_load_ps(from.lanes + lane));
  }
};

}  // namespace

void interpretWithAvx2(Registers& registers, Id first) { Interpreter<Avx2Chunks>::run(registers, first); }

}  // namespace locosim::script::lanes
