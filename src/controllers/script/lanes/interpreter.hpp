// Runs a program, one instruction at a time over all the lanes. A value that is the same in every lane is kept
// once, so what no varied stat reaches costs little. Flags are bits.
//
// It is compiled once for each instruction set, so like the platformer's kernels it must share no function with the
// rest.
#pragma once

#include <cstring>
#include <type_traits>

#include "base/lanes.hpp"
#include "controllers/script/lanes/ir.hpp"

namespace locosim::script::lanes {

// NOLINTBEGIN(modernize-avoid-c-arrays): the members of std::array are functions
template <class Plain>
struct alignas(64) Chunk {
  Plain lanes[kChunkLanes];
};

struct alignas(32) Bits {
  std::uint64_t words[kLanes / 64];
};
// NOLINTEND(modernize-avoid-c-arrays)

using ChunkBits = std::uint16_t;

/// Where a value is. It may be another instruction's, so that a `select` that all lanes agree on copies nothing.
struct View {
  /// The address of its chunks, plus 1 if it varies; or else only the first lane is set. One word is read back soonest.
  std::uintptr_t bits;

  static LOCOSIM_INLINE View of(const void* chunks, bool varies) {
    return {reinterpret_cast<std::uintptr_t>(chunks) + (varies ? 1 : 0)};
  }
  [[nodiscard]] LOCOSIM_INLINE bool varies() const { return (bits & 1U) != 0; }
  template <class Plain = float>
  [[nodiscard]] LOCOSIM_INLINE Plain at(std::size_t lane) const {
    return varies() ? chunks<Plain>()[lane / kChunkLanes].lanes[lane % kChunkLanes] : chunks<Plain>()->lanes[0];
  }
  template <class Plain = float>
  [[nodiscard]] LOCOSIM_INLINE const Chunk<Plain>* chunks() const {
    return reinterpret_cast<const Chunk<Plain>*>(bits & ~std::uintptr_t{1});  // NOLINT(performance-no-int-to-ptr)
  }
};

/// The arrays have an item for each instruction.
struct Registers {
  const Instruction* code;
  View* views;
  Bits* flags;
  /// A phi or a slot has room for two values, so that the next can be written while the last is read.
  Chunk<float>* fixedMemory;
  /// Frames take turns in these two, so what one leaves for the next need not be copied.
  Chunk<float>* memory;
  Chunk<float>* lastMemory;
  std::size_t frameRoom;
  std::size_t frameSize;
  const Id* cleared;
  View* nextViews;
  Bits* nextFlags;
  std::size_t chunkCount;
  Id changingEnd;  ///< Of the slots that a frame may change, which come first.
  const void* input;
  /// Does an instruction that works a lane at a time, for these lanes.
  void (*oneByOne)(Registers&, Id, const Bits&);
  void* machine;
};

/// From `first` to the next Op::end. The lanes that fail are cleared in flags[kLive].
void interpretPlainly(Registers& registers, Id first);
void interpretWithAvx2(Registers& registers, Id first);

// What an Isa's chunks can do besides arithmetic, for plain values. Compilers turn these into single instructions.
static LOCOSIM_INLINE float rootOf(float a) { return sqrtf(a); }
static LOCOSIM_INLINE double rootOf(double a) { return sqrt(a); }
static LOCOSIM_INLINE float sizeOf(float a) { return fabsf(a); }
static LOCOSIM_INLINE double sizeOf(double a) { return fabs(a); }
static LOCOSIM_INLINE float floorOf(float a) { return floorf(a); }
static LOCOSIM_INLINE double floorOf(double a) { return floor(a); }
static LOCOSIM_INLINE float largerOf(float a, float b) { return a > b ? a : b; }
static LOCOSIM_INLINE double largerOf(double a, double b) { return a > b ? a : b; }
static LOCOSIM_INLINE double wider(float a) { return a; }
static LOCOSIM_INLINE float narrower(double a) { return static_cast<float>(a); }

/// `Isa` has the types in which registers hold a chunk (`Held`) and a `Set` of lanes, and the operations on such sets.
template <class Isa>
class Interpreter {
 public:
  static LOCOSIM_FLATTEN void run(Registers& registers, std::size_t first) { Interpreter(registers).runFrom(first); }

 private:
  /// Instructions that the loops of one frame may take. Lanes that need more are left to Lua, which has its own limit.
  static constexpr std::int64_t kFuel = 1'000'000;
  using Set = typename Isa::Set;
  template <class Plain>
  using Held = typename Isa::template Held<Plain>;

  LOCOSIM_INLINE explicit Interpreter(Registers& registers)
      : registers_(registers),
        code_(registers.code),
        views_(registers.views),
        flags_(registers.flags),
        memory_(registers.memory),
        chunkCount_(registers.chunkCount) {}

  static constexpr int caseOf(Op op, Type type) { return static_cast<int>(op) * 4 + static_cast<int>(type); }

// Each of these is two cases, one for singles and one for numbers.
#define LOCOSIM_BOTH_TYPES(op, action, ...)                                 \
  case caseOf(Op::op, Type::single): action<float>(id, __VA_ARGS__); break; \
  case caseOf(Op::op, Type::number): action<double>(id, __VA_ARGS__); break

  LOCOSIM_INLINE void runFrom(std::size_t id) {
    constexpr Type kFlag = Type::flag;
    constexpr Type kNone = Type::none;
    for (;; ++id) {
      const Instruction& now = code_[id];
      // clang-format off
      switch (caseOf(now.op, now.type)) {
        LOCOSIM_BOTH_TYPES(add, map, [](auto a, auto b) { return a + b; }, now.a, now.b);
        LOCOSIM_BOTH_TYPES(subtract, map, [](auto a, auto b) { return a - b; }, now.a, now.b);
        LOCOSIM_BOTH_TYPES(multiply, map, [](auto a, auto b) { return a * b; }, now.a, now.b);
        LOCOSIM_BOTH_TYPES(divide, map, [](auto a, auto b) { return a / b; }, now.a, now.b);
        LOCOSIM_BOTH_TYPES(scale, map, [](auto a, auto b) { return a * b + decltype(a){}; }, now.a, now.b);
        LOCOSIM_BOTH_TYPES(shrink, map, [](auto a, auto b) { return a / b + decltype(a){}; }, now.a, now.b);
        LOCOSIM_BOTH_TYPES(multiplyAdd, map, [](auto a, auto b, auto c) { return a * b + c; }, now.a, now.b, now.c);
        LOCOSIM_BOTH_TYPES(multiplySubtract, map, [](auto a, auto b, auto c) { return a * b - c; }, now.a, now.b, now.c);
        LOCOSIM_BOTH_TYPES(subtractTwice, map, [](auto a, auto b, auto c) { return a - b - c; }, now.a, now.b, now.c);
        LOCOSIM_BOTH_TYPES(larger, map, [](auto a, auto b) { return largerOf(a, b); }, now.a, now.b);
        LOCOSIM_BOTH_TYPES(length, map, [](auto a, auto b) { return rootOf(a * a + b * b); }, now.a, now.b);
        LOCOSIM_BOTH_TYPES(root, map, [](auto a) { return rootOf(a); }, now.a);
        LOCOSIM_BOTH_TYPES(magnitude, map, [](auto a) { return sizeOf(a); }, now.a);
        LOCOSIM_BOTH_TYPES(floor, map, [](auto a) { return floorOf(a) + decltype(a){}; }, now.a);
        LOCOSIM_BOTH_TYPES(less, compare, [](auto a, auto b) { return a < b; }, now.a, now.b);
        LOCOSIM_BOTH_TYPES(lessOrEqual, compare, [](auto a, auto b) { return a <= b; }, now.a, now.b);
        LOCOSIM_BOTH_TYPES(equal, compare, [](auto a, auto b) { return a == b; }, now.a, now.b);
        LOCOSIM_BOTH_TYPES(select, select, now);
        LOCOSIM_BOTH_TYPES(bound, bound, now);
        case caseOf(Op::constant, Type::single): setUniform(id, static_cast<float>(now.value)); break;
        case caseOf(Op::constant, Type::number): setUniform(id, now.value); break;
        case caseOf(Op::widen, Type::number): map<float>(id, [](auto a) { return wider(a); }, now.a); break;
        case caseOf(Op::narrow, Type::single): map<double>(id, [](auto a) { return narrower(a); }, now.a); break;
        case caseOf(Op::both, kFlag): setFlag(id, Isa::both(flag(now.a), flag(now.b))); break;
        case caseOf(Op::butNot, kFlag): setFlag(id, Isa::butNot(flag(now.a), flag(now.b))); break;
        case caseOf(Op::either, kFlag): setFlag(id, Isa::either(flag(now.a), flag(now.b))); break;
        case caseOf(Op::select, kFlag):
          setFlag(id, Isa::either(Isa::both(flag(now.a), flag(now.c)), Isa::butNot(flag(now.b), flag(now.c))));
          break;
        case caseOf(Op::input, Type::single): setUniform(id, inputAt<float>(static_cast<std::size_t>(now.value))); break;
        case caseOf(Op::input, kFlag): setFlag(id, flag(inputBit(static_cast<std::size_t>(now.value)))); break;
        case caseOf(Op::fail, kNone): fail(onPath(now, now.a)); break;
        case caseOf(Op::skip, kNone): id = skip(id, now); break;
        case caseOf(Op::phi, kFlag): setFlag(id, flag(now.a)); break;
        case caseOf(Op::phi, Type::single):
        case caseOf(Op::phi, Type::number): views_[id] = views_[now.a]; break;
        case caseOf(Op::repeat, kNone): id = repeat(id, now); break;
        case caseOf(Op::commit, kNone): advance<true>(kLive + 1, registers_.changingEnd); break;
        case caseOf(Op::loop, kNone): break;
        case caseOf(Op::end, kNone): return;
        default:
          setFlag(id, onPath(now, kLive));
          registers_.oneByOne(registers_, static_cast<Id>(id), flags_[id]);
      }
      // clang-format on
    }
  }
#undef LOCOSIM_BOTH_TYPES

  [[nodiscard]] LOCOSIM_INLINE Set flag(std::size_t id) const { return Isa::load(flags_[id]); }
  LOCOSIM_INLINE void setFlag(std::size_t id, Set lanes) { Isa::store(flags_[id], lanes); }
  [[nodiscard]] LOCOSIM_INLINE Set onPath(const Instruction& now, std::size_t condition) const {
    return Isa::both(flag(now.mask), flag(condition));
  }

  template <class Plain>
  [[nodiscard]] LOCOSIM_INLINE Plain inputAt(std::size_t offset) const {
    Plain value;
    std::memcpy(&value, static_cast<const char*>(registers_.input) + offset, sizeof value);
    return value;
  }
  [[nodiscard]] LOCOSIM_INLINE Id inputBit(std::size_t bit) const {
    return (inputAt<std::uint8_t>(bit / 8) >> bit % 8) & 1U;
  }

  template <class Plain>
  [[nodiscard]] LOCOSIM_INLINE Chunk<Plain>* roomOf(std::size_t id) const {
    return reinterpret_cast<Chunk<Plain>*>((code_[id].takesTurns ? memory_ : registers_.fixedMemory) + code_[id].room);
  }

  template <class Plain>
  [[nodiscard]] LOCOSIM_INLINE Plain firstOf(std::size_t id) const {
    return views_[id].template chunks<Plain>()->lanes[0];
  }

  /// Calls `use` with a function for each of the values, which gives its chunks by their index. So there is a loop for
  /// each way in which they can vary, and one that does not stays in a register.
  template <class Plain, class Use, class... Others>
  LOCOSIM_INLINE void withChunks(Use use, Id first, Others... others) const {
    const auto with = [&](auto chunkAt) {
      if constexpr (sizeof...(others) == 0) {
        use(chunkAt);
      } else {
        withChunks<Plain>([&](auto... rest) { use(chunkAt, rest...); }, others...);
      }
    };
    const Chunk<Plain>* const chunks = views_[first].template chunks<Plain>();
    if (views_[first].varies())
      return with([chunks](std::size_t index) { return Held<Plain>::load(chunks[index].lanes); });
    with([alike = Held<Plain>::broadcast(chunks->lanes[0])](std::size_t /*index*/) { return alike; });
  }

  template <class... Ids>
  [[nodiscard]] LOCOSIM_INLINE bool varies(Ids... ids) const {
    return ((views_[ids].bits | ...) & 1U) != 0;
  }

  /// `function` takes plain values, or chunks as the Isa holds them.
  template <class In, class Function, class... Ids>
  LOCOSIM_INLINE void map(std::size_t id, Function function, Ids... operands) {
    using Out = decltype(function(firstOf<In>(operands)...));
    Chunk<Out>* const out = roomOf<Out>(id);
    if (!varies(operands...)) return setUniform(id, function(firstOf<In>(operands)...));
    const auto loop = [&](auto... chunkAt) {
      for (std::size_t i = 0; i < chunkCount_; ++i) function(chunkAt(i)...).store(out[i].lanes);
    };
    withChunks<In>(loop, operands...);
    views_[id] = View::of(out, true);
  }

  template <class Plain>
  LOCOSIM_INLINE void setUniform(std::size_t id, Plain value) {
    roomOf<Plain>(id)->lanes[0] = value;
    views_[id] = View::of(roomOf<Plain>(id), false);
  }

  template <class Plain, class Relation>
  LOCOSIM_INLINE void compare(std::size_t id, Relation relation, Id a, Id b) {
    if (!varies(a, b)) {
      // The hints here and in `select` keep these as branches, which the processor can run ahead of.
      if (relation(firstOf<Plain>(a), firstOf<Plain>(b))) [[likely]]
        return setFlag(id, flag(kTrue));
      return setFlag(id, flag(kFalse));
    }
    auto* const bits = reinterpret_cast<char*>(flags_ + id);
    const auto loop = [&](auto left, auto right) {
      for (std::size_t i = 0; i < chunkCount_; ++i) {
        const auto some = static_cast<ChunkBits>(relation(left(i), right(i)));
        std::memcpy(bits + i * sizeof some, &some, sizeof some);
      }
    };
    withChunks<Plain>(loop, a, b);
  }

  template <class Plain>
  LOCOSIM_INLINE void bound(std::size_t id, const Instruction& now) {
    const auto modest = static_cast<Plain>(kModest);
    const Chunk<Plain>* const chunks = views_[now.a].template chunks<Plain>();
    if (varies(now.a) ? Isa::areWithin(chunks, chunkCount_, modest) : sizeOf(chunks->lanes[0]) <= modest) [[likely]]
      return setFlag(id, flag(kFalse));
    setFlag(id, flag(kTrue));
    const auto most = static_cast<Plain>(now.value);
    if (varies(now.a) ? Isa::areWithin(chunks, chunkCount_, most) : sizeOf(chunks->lanes[0]) <= most) return;
    Bits beyond{};
    for (std::size_t lane = 0; lane < chunkCount_ * kChunkLanes; ++lane) {
      if (!(sizeOf(views_[now.a].template at<Plain>(lane)) <= most))
        beyond.words[lane / 64] |= std::uint64_t{1} << lane % 64;
    }
    fail(Isa::both(onPath(now, now.b), Isa::load(beyond)));
  }

  template <class Plain>
  LOCOSIM_INLINE void select(std::size_t id, const Instruction& now) {
    if (Isa::isEmpty(Isa::butNot(flag(now.mask), flag(now.c)))) [[likely]] {
      views_[id] = views_[now.a];
    } else if (Isa::isEmpty(onPath(now, now.c))) [[likely]] {
      views_[id] = views_[now.b];
    } else {
      Chunk<Plain>* const out = roomOf<Plain>(id);
      const auto* const bits = reinterpret_cast<const char*>(flags_ + now.c);
      const auto loop = [&](auto yes, auto no) {
        for (std::size_t i = 0; i < chunkCount_; ++i) {
          ChunkBits some = 0;
          std::memcpy(&some, bits + i * sizeof some, sizeof some);
          blend(some, yes(i), no(i)).store(out[i].lanes);
        }
      };
      withChunks<Plain>(loop, now.a, now.b);
      views_[id] = View::of(out, true);
    }
  }

  LOCOSIM_INLINE void fail(Set lanes) { setFlag(kLive, Isa::butNot(flag(kLive), lanes)); }

  /// Returns the instruction before the next.
  LOCOSIM_INLINE std::size_t skip(std::size_t id, const Instruction& now) {
    if (!Isa::isEmpty(flag(now.mask))) return id;
    for (Id i = now.a; i < now.c; ++i) setFlag(registers_.cleared[i], flag(kFalse));
    return now.b - 1;
  }

  /// Returns the instruction before the next.
  LOCOSIM_INLINE std::size_t repeat(std::size_t id, const Instruction& now) {
    const Set going = Isa::both(onPath(now, now.a), flag(kLive));
    if (Isa::isEmpty(going)) return id;
    if ((fuel_ -= static_cast<std::int64_t>(id - now.b)) < 0) {
      fail(going);
      return id;
    }
    std::size_t end = now.b + 1;
    while (code_[end].op == Op::phi) ++end;
    advance<false>(now.b + 1, end);
    return end - 1;
  }

  /// Each of these phis or slots takes its next value, all at once.
  template <bool endsFrame>
  LOCOSIM_INLINE void advance(std::size_t first, std::size_t end) {
    for (std::size_t id = first; id < end; ++id) {
      const Instruction& phi = code_[id];
      const View next = registers_.nextViews[id] = views_[phi.b];
      if (phi.type == Type::flag) Isa::store(registers_.nextFlags[id], flag(phi.b));
      const auto isInFrame = [&](const Chunk<float>* half) {
        return next.bits - View::of(half + registers_.frameRoom, false).bits <
               registers_.frameSize * sizeof(Chunk<float>);
      };
      const bool stays = endsFrame && isInFrame(registers_.lastMemory)
                             ? false
                             : next.bits == views_[id].bits || (endsFrame && isInFrame(memory_));
      if (phi.type == Type::flag || stays) continue;
      const std::size_t width = phi.type == Type::number ? 2 : 1;
      Chunk<float>* to = endsFrame ? registers_.fixedMemory + phi.room : roomOf<float>(id);
      if (to == views_[id].chunks()) to += width * kChunks;
      if (!next.varies() && width == 1) to->lanes[0] = next.at(0);
      if (!next.varies() && width == 2) std::memmove(to, next.chunks(), sizeof(double));
      for (std::size_t i = 0; next.varies() && i < width * chunkCount_; ++i)
        Held<float>::load(next.chunks()[i].lanes).store(to[i].lanes);
      registers_.nextViews[id] = View::of(to, next.varies());
    }
    for (std::size_t id = first; id < end; ++id) {
      views_[id] = registers_.nextViews[id];
      if (code_[id].type == Type::flag) setFlag(id, Isa::load(registers_.nextFlags[id]));
    }
  }

  Registers& registers_;
  const Instruction* code_;
  View* views_;
  Bits* flags_;
  Chunk<float>* memory_;
  std::size_t chunkCount_;
  std::int64_t fuel_ = kFuel;
};

}  // namespace locosim::script::lanes
