// A lane type made of xsimd batches, as a rule four. Stepping them together hides the latency of division and square
// roots, and spreads the cost of each branch in the rules over more presets.
//
// An `Isa` names a `Batch`, how the masks of one or of four turn into bits, and how the bits turn back into the mask of
// one. It brings its own `quotient` and `root` where xsimd's are not exact, and may bring quicker ways to the same
// bits.
#pragma once

#include <cstdint>
#include <xsimd/xsimd.hpp>

#include "base/lanes.hpp"

namespace locosim {

inline constexpr std::size_t kBatches = 4;

/// One bit for each lane, so that asking whether any lane is in a state costs one integer test.
template <class Isa, std::size_t batches>
class WideMask {
 public:
  static constexpr std::uint64_t kAll = ~std::uint64_t{0} >> (64 - batches * Isa::Batch::size);

  WideMask() = default;
  LOCOSIM_INLINE explicit WideMask(bool everyLane) : bits(everyLane ? kAll : 0) {}

  static LOCOSIM_INLINE WideMask of(std::uint64_t laneBits) {
    WideMask mask;
    mask.bits = laneBits;
    return mask;
  }

  friend LOCOSIM_INLINE WideMask operator&&(WideMask a, WideMask b) { return of(a.bits & b.bits); }
  friend LOCOSIM_INLINE WideMask operator||(WideMask a, WideMask b) { return of(a.bits | b.bits); }
  friend LOCOSIM_INLINE WideMask operator!(WideMask a) { return of(a.bits ^ kAll); }
  friend LOCOSIM_INLINE bool any(WideMask a) { return a.bits != 0; }
  friend LOCOSIM_INLINE bool all(WideMask a) { return a.bits == kAll; }

  std::uint64_t bits = 0;
};

// Loops over the batches must be unrolled before the compiler decides what lives in registers.
#if defined(__GNUC__)
#define LOCOSIM_EACH_BATCH _Pragma("GCC unroll 16") for (std::size_t i = 0; i < batches; ++i)
#else
#define LOCOSIM_EACH_BATCH for (std::size_t i = 0; i < batches; ++i)
#endif

template <class Isa, std::size_t batches = kBatches>
class Wide {
  using Batch = typename Isa::Batch;
  using BatchMask = typename Batch::batch_bool_type;
  using Lanes = WideMask<Isa, batches>;
  using Values = std::array<float, batches * Batch::size>;

  /// The result of a comparison, which a `select` can use without the trip through an integer.
  struct Comparison : Lanes {
    std::array<BatchMask, batches> masks;
  };

 public:
  /// One of the batches, as a lane type of its own.
  using Part = Wide<Isa, 1>;

  Wide() = default;
  ~Wide() = default;
  // Left to itself, GCC copies in halves of a register, and the next whole load then stalls.
  LOCOSIM_INLINE Wide(const Wide& other) { LOCOSIM_EACH_BATCH batches_[i].data = other.batches_[i].data; }
  LOCOSIM_INLINE Wide& operator=(const Wide& other) {  // NOLINT(bugprone-unhandled-self-assignment, cert-oop54-cpp)
    LOCOSIM_EACH_BATCH batches_[i].data = other.batches_[i].data;
    return *this;
  }
  LOCOSIM_INLINE Wide(float value) {  // NOLINT(google-explicit-constructor): the rules mix floats with lanes
    LOCOSIM_EACH_BATCH batches_[i] = Batch(value);
  }

  friend LOCOSIM_INLINE Wide operator+(const Wide& a, const Wide& b) { return combine(a, b, std::plus<Batch>()); }
  friend LOCOSIM_INLINE Wide operator-(const Wide& a, const Wide& b) { return combine(a, b, std::minus<Batch>()); }
  friend LOCOSIM_INLINE Wide operator*(const Wide& a, const Wide& b) { return combine(a, b, std::multiplies<Batch>()); }
  friend LOCOSIM_INLINE Wide operator/(const Wide& a, const Wide& b) {
    return combine(a, b, [](Batch x, Batch y) { return quotient(x, y); });
  }
  /// xsimd's own negation of 0 gives +0 on AVX-512 and -0 elsewhere.
  friend LOCOSIM_INLINE Wide operator-(const Wide& a) { return a * -1.0F; }

  friend LOCOSIM_INLINE Comparison operator<(const Wide& a, const Wide& b) { return compare(a, b, std::less<>()); }
  friend LOCOSIM_INLINE Comparison operator<=(const Wide& a, const Wide& b) {
    return compare(a, b, std::less_equal<>());
  }
  friend LOCOSIM_INLINE Comparison operator==(const Wide& a, const Wide& b) { return compare(a, b, std::equal_to<>()); }
  friend LOCOSIM_INLINE Comparison operator>(const Wide& a, const Wide& b) { return b < a; }
  friend LOCOSIM_INLINE Comparison operator>=(const Wide& a, const Wide& b) { return b <= a; }

  friend LOCOSIM_INLINE Wide select(Lanes lanes, const Wide& yes, const Wide& no) {
    Wide result;
    LOCOSIM_EACH_BATCH result.batches_[i] = xsimd::select(maskOf(lanes, i), yes.batches_[i], no.batches_[i]);
    return result;
  }
  friend LOCOSIM_INLINE Wide select(const Comparison& lanes, const Wide& yes, const Wide& no) {
    Wide result;
    LOCOSIM_EACH_BATCH result.batches_[i] = xsimd::select(lanes.masks[i], yes.batches_[i], no.batches_[i]);
    return result;
  }

  friend LOCOSIM_INLINE Wide larger(const Wide& a, const Wide& b) {
    if constexpr (requires(Batch x) { Isa::larger(x, x); }) {
      return combine(a, b, [](Batch x, Batch y) { return Isa::larger(x, y); });
    } else {
      return select(a > b, a, b);
    }
  }
  friend LOCOSIM_INLINE Wide smaller(const Wide& a, const Wide& b) {
    if constexpr (requires(Batch x) { Isa::smaller(x, x); }) {
      return combine(a, b, [](Batch x, Batch y) { return Isa::smaller(x, y); });
    } else {
      return select(a < b, a, b);
    }
  }

  friend LOCOSIM_INLINE Wide squareRoot(const Wide& a) {
    Wide result;
    if constexpr (requires { Isa::quickRoot(a.batches_[0]); }) {
      if (Isa::suitsQuickRoot(a.batches_)) {
        LOCOSIM_EACH_BATCH result.batches_[i] = Isa::quickRoot(a.batches_[i]);
        return result;
      }
    }
    LOCOSIM_EACH_BATCH result.batches_[i] = root(a.batches_[i]);
    return result;
  }

  friend LOCOSIM_INLINE Values unpack(const Wide& a) {
    Values values;
    LOCOSIM_EACH_BATCH a.batches_[i].store_unaligned(&values[i * Batch::size]);
    return values;
  }

  friend LOCOSIM_INLINE void pack(const Values& values, Wide& into) {
    LOCOSIM_EACH_BATCH into.batches_[i] = Batch::load_unaligned(&values[i * Batch::size]);
  }

  [[nodiscard]] LOCOSIM_INLINE Part part(std::size_t index) const {
    Part result;
    result.batches_[0].data = batches_[index].data;
    return result;
  }
  LOCOSIM_INLINE void setPart(std::size_t index, const Part& values) { batches_[index].data = values.batches_[0].data; }

 private:
  template <class, std::size_t>
  friend class Wide;

  static LOCOSIM_INLINE BatchMask maskOf(Lanes lanes, std::size_t batch) {
    if constexpr (batches > 1 && requires { Isa::maskOf(lanes.bits, batch); }) {
      return Isa::maskOf(lanes.bits, batch);
    } else {
      return Isa::maskOf(lanes.bits >> (batch * Batch::size));
    }
  }

  static LOCOSIM_INLINE Batch quotient(Batch a, Batch b) {
    if constexpr (requires { Isa::quotient(a, b); }) {
      return Isa::quotient(a, b);
    } else {
      return a / b;
    }
  }

  static LOCOSIM_INLINE Batch root(Batch a) {
    if constexpr (requires { Isa::root(a); }) {
      return Isa::root(a);
    } else {
      return xsimd::sqrt(a);
    }
  }

  template <class Operation>
  static LOCOSIM_INLINE Wide combine(const Wide& a, const Wide& b, Operation operation) {
    Wide result;
    LOCOSIM_EACH_BATCH result.batches_[i] = operation(a.batches_[i], b.batches_[i]);
    return result;
  }

  template <class Relation>
  static LOCOSIM_INLINE Comparison compare(const Wide& a, const Wide& b, Relation relation) {
    Comparison result;
    LOCOSIM_EACH_BATCH result.masks[i] = relation(a.batches_[i], b.batches_[i]);
    if constexpr (batches == 1) {
      result.bits = Isa::bitsOf(result.masks[0]);
    } else {
      result.bits = Isa::bitsOf(result.masks[0], result.masks[1], result.masks[2], result.masks[3]);
    }
    return result;
  }

  std::array<Batch, batches> batches_;
};

}  // namespace locosim
