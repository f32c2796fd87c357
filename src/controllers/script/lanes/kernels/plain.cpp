// For SSE2 and NEON, the compiler's own vectors do.
#include <algorithm>

#include "controllers/script/lanes/interpreter.hpp"

namespace locosim::script::lanes {
namespace {

struct PlainChunks {
  template <Op op, class Plain>
  static unsigned compare(const Chunk<Plain>& a, const Chunk<Plain>& b) {
    unsigned bits = 0;
    for (std::size_t lane = 0; lane < kChunkLanes; ++lane) {
      const Plain x = a.lanes[lane];
      const Plain y = b.lanes[lane];
      bits |= static_cast<unsigned>(op == Op::less ? x < y : op == Op::equal ? x == y : x <= y) << lane;
    }
    return bits;
  }

  template <class Plain>
  static bool areWithin(const Chunk<Plain>* chunks, std::size_t count, Plain most) {
    const auto isWithin = [&](Plain value) { return std::fabs(value) <= most; };
    return std::all_of(chunks, chunks + count, [&](const Chunk<Plain>& chunk) { return std::ranges::all_of(chunk.lanes, isWithin); });
  }

  template <class Plain>
  static void blend(Chunk<Plain>& out, const Chunk<Plain>& a, const Chunk<Plain>& b, unsigned bits) {
    for (std::size_t lane = 0; lane < kChunkLanes; ++lane)
      out.lanes[lane] = ((bits >> lane & 1U) != 0 ? a : b).lanes[lane];
  }

  static void copy(Chunk<float>& to, const Chunk<float>& from) { std::memmove(&to, &from, sizeof to); }
};

}  // namespace

void interpretPlainly(Registers& registers, Id first) { Interpreter<PlainChunks>::run(registers, first); }

}  // namespace locosim::script::lanes
