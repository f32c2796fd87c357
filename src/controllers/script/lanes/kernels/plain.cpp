// For SSE2 and NEON, the compiler's own vectors do.
#include <algorithm>
#include <functional>

#include "controllers/script/lanes/interpreter.hpp"

namespace locosim::script::lanes {
namespace {

template <class Plain>
struct Lanes {
  std::array<Plain, kChunkLanes> values;

  static Lanes made(auto valueAt) {
    Lanes all;
    for (std::size_t i = 0; i < kChunkLanes; ++i) all.values[i] = valueAt(i);
    return all;
  }
  static int bits(auto holdsAt) {
    int all = 0;
    for (std::size_t i = 0; i < kChunkLanes; ++i) all |= static_cast<int>(holdsAt(i)) << i;
    return all;
  }
  static Lanes load(const Plain* from) {
    return made([&](std::size_t i) { return from[i]; });
  }
  static Lanes broadcast(Plain value) {
    return made([&](std::size_t /*i*/) { return value; });
  }
  void store(Plain* to) const { std::memcpy(to, values.data(), sizeof values); }
  Plain operator[](std::size_t i) const { return values[i]; }

  friend Lanes operator+(const Lanes& a, const Lanes& b) {
    return made([&](std::size_t i) { return a[i] + b[i]; });
  }
  friend Lanes operator-(const Lanes& a, const Lanes& b) {
    return made([&](std::size_t i) { return a[i] - b[i]; });
  }
  friend Lanes operator*(const Lanes& a, const Lanes& b) {
    return made([&](std::size_t i) { return a[i] * b[i]; });
  }
  friend Lanes operator/(const Lanes& a, const Lanes& b) {
    return made([&](std::size_t i) { return a[i] / b[i]; });
  }
  friend int operator<(const Lanes& a, const Lanes& b) {
    return bits([&](std::size_t i) { return a[i] < b[i]; });
  }
  friend int operator<=(const Lanes& a, const Lanes& b) {
    return bits([&](std::size_t i) { return a[i] <= b[i]; });
  }
  friend int operator==(const Lanes& a, const Lanes& b) {
    return bits([&](std::size_t i) { return a[i] == b[i]; });
  }
  friend Lanes largerOf(const Lanes& a, const Lanes& b) {
    return made([&](std::size_t i) { return a[i] > b[i] ? a[i] : b[i]; });
  }
  friend Lanes rootOf(const Lanes& a) {
    return made([&](std::size_t i) { return std::sqrt(a[i]); });
  }
  friend Lanes sizeOf(const Lanes& a) {
    return made([&](std::size_t i) { return std::fabs(a[i]); });
  }
  friend Lanes floorOf(const Lanes& a) {
    return made([&](std::size_t i) { return std::floor(a[i]); });
  }
  friend Lanes blend(unsigned where, const Lanes& a, const Lanes& b) {
    return made([&](std::size_t i) { return (where >> i & 1U) != 0 ? a[i] : b[i]; });
  }
};

Lanes<double> wider(const Lanes<float>& a) {
  return Lanes<double>::made([&](std::size_t i) { return static_cast<double>(a[i]); });
}
Lanes<float> narrower(const Lanes<double>& a) {
  return Lanes<float>::made([&](std::size_t i) { return static_cast<float>(a[i]); });
}

struct PlainChunks {
  using Set = Bits;

  static const Set& load(const Bits& bits) { return bits; }
  static void store(Bits& to, const Set& lanes) { to = lanes; }
  static bool isEmpty(const Set& a) { return std::ranges::count(a.words, 0) == std::ssize(a.words); }

  template <class Operation>
  static Set combined(Set a, const Set& b, Operation operation) {
    std::ranges::transform(a.words, b.words, a.words, operation);
    return a;
  }
  static Set both(const Set& a, const Set& b) { return combined(a, b, std::bit_and()); }
  static Set either(const Set& a, const Set& b) { return combined(a, b, std::bit_or()); }
  static Set butNot(const Set& a, const Set& b) {
    return combined(a, b, [](auto x, auto y) { return x & ~y; });
  }

  template <class Plain>
  using Held = Lanes<Plain>;

  template <class Plain>
  static bool areWithin(const Chunk<Plain>* chunks, std::size_t count, Plain most) {
    const auto isWithin = [&](Plain value) { return std::fabs(value) <= most; };
    return std::all_of(chunks, chunks + count,
                       [&](const Chunk<Plain>& chunk) { return std::ranges::all_of(chunk.lanes, isWithin); });
  }
};

}  // namespace

void interpretPlainly(Registers& registers, Id first) { Interpreter<PlainChunks>::run(registers, first); }

}  // namespace locosim::script::lanes
