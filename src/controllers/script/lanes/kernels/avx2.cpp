// It serves processors with AVX-512 too, where wider registers gain little: most of the time goes on loads and stores.
#include <immintrin.h>

#include "controllers/script/lanes/interpreter.hpp"

namespace locosim::script::lanes {
namespace {

/// Two registers as one of twice the size. Comparing two of them gives a bit for each lane.
template <class Half>
struct Pair {
  static constexpr int kCount = 2 * Half::kCount;
  Half low;
  Half high;

  static Pair load(const auto* from) { return {Half::load(from), Half::load(from + Half::kCount)}; }
  static Pair broadcast(auto value) { return {Half::broadcast(value), Half::broadcast(value)}; }
  void store(auto* to) const {
    low.store(to);
    high.store(to + Half::kCount);
  }
  friend Pair operator+(Pair a, Pair b) { return {a.low + b.low, a.high + b.high}; }
  friend Pair operator-(Pair a, Pair b) { return {a.low - b.low, a.high - b.high}; }
  friend Pair operator*(Pair a, Pair b) { return {a.low * b.low, a.high * b.high}; }
  friend Pair operator/(Pair a, Pair b) { return {a.low / b.low, a.high / b.high}; }
  friend int operator<(Pair a, Pair b) { return (a.low < b.low) | (a.high < b.high) << Half::kCount; }
  friend int operator<=(Pair a, Pair b) { return (a.low <= b.low) | (a.high <= b.high) << Half::kCount; }
  friend int operator==(Pair a, Pair b) { return (a.low == b.low) | (a.high == b.high) << Half::kCount; }
  friend Pair largerOf(Pair a, Pair b) { return {largerOf(a.low, b.low), largerOf(a.high, b.high)}; }
  friend Pair rootOf(Pair a) { return {rootOf(a.low), rootOf(a.high)}; }
  friend Pair sizeOf(Pair a) { return {sizeOf(a.low), sizeOf(a.high)}; }
  friend Pair floorOf(Pair a) { return {floorOf(a.low), floorOf(a.high)}; }
  friend Pair blend(int bits, Pair a, Pair b) {
    return {blend(bits, a.low, b.low), blend(bits >> Half::kCount, a.high, b.high)};
  }
};

template <class Half>
auto wider(Pair<Half> a) -> Pair<decltype(wider(a.low))> {
  return {wider(a.low), wider(a.high)};
}

template <class Half>
auto narrower(Pair<Pair<Half>> a) -> Pair<decltype(narrower(a.low))> {
  return {narrower(a.low), narrower(a.high)};
}

// Each operation is written for a register of either type, and Pair doubles it up to a chunk.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types
#define LOCOSIM_REGISTER(Name, Plain, Native, suffix, lanes)                                         \
  struct Name {                                                                                      \
    static constexpr int kCount = lanes;                                                             \
    Native v;                                                                                        \
    static Name load(const Plain* from) { return {_mm256_load_##suffix(from)}; }                     \
    static Name broadcast(Plain value) { return {_mm256_set1_##suffix(value)}; }                     \
    void store(Plain* to) const { _mm256_store_##suffix(to, v); }                                    \
    friend Name operator+(Name a, Name b) { return {_mm256_add_##suffix(a.v, b.v)}; }                \
    friend Name operator-(Name a, Name b) { return {_mm256_sub_##suffix(a.v, b.v)}; }                \
    friend Name operator*(Name a, Name b) { return {_mm256_mul_##suffix(a.v, b.v)}; }                \
    friend Name operator/(Name a, Name b) { return {_mm256_div_##suffix(a.v, b.v)}; }                \
    friend int operator<(Name a, Name b) {                                                           \
      return _mm256_movemask_##suffix(_mm256_cmp_##suffix(a.v, b.v, _CMP_LT_OQ));                    \
    }                                                                                                \
    friend int operator<=(Name a, Name b) {                                                          \
      return _mm256_movemask_##suffix(_mm256_cmp_##suffix(a.v, b.v, _CMP_LE_OQ));                    \
    }                                                                                                \
    friend int operator==(Name a, Name b) {                                                          \
      return _mm256_movemask_##suffix(_mm256_cmp_##suffix(a.v, b.v, _CMP_EQ_OQ));                    \
    }                                                                                                \
    friend Name largerOf(Name a, Name b) { return {_mm256_max_##suffix(a.v, b.v)}; }                 \
    friend Name rootOf(Name a) { return {_mm256_sqrt_##suffix(a.v)}; }                               \
    friend Name sizeOf(Name a) { return {_mm256_andnot_##suffix(_mm256_set1_##suffix(-0.0), a.v)}; } \
    friend Name floorOf(Name a) { return {_mm256_floor_##suffix(a.v)}; }                             \
  }
// NOLINTEND(bugprone-macro-parentheses)
LOCOSIM_REGISTER(Singles, float, __m256, ps, 8);
LOCOSIM_REGISTER(Doubles, double, __m256d, pd, 4);
#undef LOCOSIM_REGISTER

// A blend reads only the sign, so each lane's bit is shifted there.
Singles blend(int bits, Singles a, Singles b) {
  const __m256i signs = _mm256_sllv_epi32(_mm256_set1_epi32(bits), _mm256_setr_epi32(31, 30, 29, 28, 27, 26, 25, 24));
  return {_mm256_blendv_ps(b.v, a.v, _mm256_castsi256_ps(signs))};
}

Doubles blend(int bits, Doubles a, Doubles b) {
  const __m256i signs = _mm256_sllv_epi64(_mm256_set1_epi64x(bits), _mm256_setr_epi64x(63, 62, 61, 60));
  return {_mm256_blendv_pd(b.v, a.v, _mm256_castsi256_pd(signs))};
}

Pair<Doubles> wider(Singles a) {
  return {{_mm256_cvtps_pd(_mm256_castps256_ps128(a.v))}, {_mm256_cvtps_pd(_mm256_extractf128_ps(a.v, 1))}};
}

Singles narrower(Pair<Doubles> a) { return {_mm256_set_m128(_mm256_cvtpd_ps(a.high.v), _mm256_cvtpd_ps(a.low.v))}; }

struct Avx2Chunks {
  struct Set {
    __m256i low;
    __m256i high;
  };
  static_assert(sizeof(Set) == sizeof(Bits));

  static Set load(const Bits& bits) {
    return {reinterpret_cast<const __m256i*>(&bits)[0], reinterpret_cast<const __m256i*>(&bits)[1]};
  }
  static void store(Bits& to, Set lanes) {
    reinterpret_cast<__m256i*>(&to)[0] = lanes.low;
    reinterpret_cast<__m256i*>(&to)[1] = lanes.high;
  }
  static bool isEmpty(Set a) {
    return _mm256_testz_si256(a.low, a.low) != 0 && _mm256_testz_si256(a.high, a.high) != 0;
  }
  static Set both(Set a, Set b) { return {_mm256_and_si256(a.low, b.low), _mm256_and_si256(a.high, b.high)}; }
  static Set either(Set a, Set b) { return {_mm256_or_si256(a.low, b.low), _mm256_or_si256(a.high, b.high)}; }
  static Set butNot(Set a, Set b) { return {_mm256_andnot_si256(b.low, a.low), _mm256_andnot_si256(b.high, a.high)}; }

  template <class Plain>
  using Held = std::conditional_t<sizeof(Plain) == sizeof(float), Pair<Singles>, Pair<Pair<Doubles>>>;

  /// Without their signs, floats are in the order of their bits, with NaN last; and so are the high halves of doubles.
  template <class Plain>
  static bool areWithin(const Chunk<Plain>* chunks, std::size_t count, Plain most) {
    constexpr bool kIsSingle = sizeof(Plain) == sizeof(float);
    const __m256i size = kIsSingle ? _mm256_set1_epi32(INT32_MAX) : _mm256_set1_epi64x(std::int64_t{INT32_MAX} << 32U);
    __m256i largest = _mm256_setzero_si256();
    const auto* const end = reinterpret_cast<const __m256i*>(chunks + count);
    for (const auto* part = reinterpret_cast<const __m256i*>(chunks); part != end; part += 2)
      largest =
          _mm256_max_epi32(largest, _mm256_max_epi32(_mm256_and_si256(part[0], size), _mm256_and_si256(part[1], size)));
    std::int32_t limit = 0;
    std::memcpy(&limit, reinterpret_cast<const char*>(&most + 1) - sizeof limit, sizeof limit);
    return _mm256_movemask_epi8(_mm256_cmpgt_epi32(_mm256_set1_epi32(limit), largest)) == -1;
  }
};

}  // namespace

void interpretWithAvx2(Registers& registers, Id first) { Interpreter<Avx2Chunks>::run(registers, first); }

}  // namespace locosim::script::lanes
