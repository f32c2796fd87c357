// Runs a program, one instruction at a time over all the lanes. A value that is the same in every lane is kept as one
// chunk, so what no varied stat reaches costs little. Flags are bits.
//
// It is compiled once for each instruction set, so like the platformer's kernels it must share no function with the
// rest.
#pragma once

#include <cstring>

#include "base/lanes.hpp"
#include "controllers/script/lanes/ir.hpp"

namespace locosim::script::lanes {

// NOLINTBEGIN(modernize-avoid-c-arrays): the members of std::array are functions
template <class Plain>
struct alignas(64) Chunk {
  Plain lanes[kChunkLanes];
};

struct Bits {
  std::uint64_t words[kLanes / 64];
};
// NOLINTEND(modernize-avoid-c-arrays)

/// Where a value is. It may be another instruction's, so that a `select` that all lanes agree on copies nothing.
struct View {
  /// The address of its chunks, plus 1 unless all lanes are alike. One word is read back soonest.
  std::uintptr_t bits;

  static LOCOSIM_INLINE View of(const void* chunks, std::size_t stride) { return {reinterpret_cast<std::uintptr_t>(chunks) + stride}; }
  /// In chunks.
  [[nodiscard]] LOCOSIM_INLINE std::size_t stride() const { return bits & 1U; }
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
  Chunk<float>* memory;
  const Id* cleared;
  View* nextViews;
  Bits* nextFlags;
  std::size_t chunkCount;
  Id slotsEnd;
  const void* input;
  /// Does an instruction that works a lane at a time, for these lanes.
  void (*oneByOne)(Registers&, Id, const Bits&);
  void* machine;
};

/// From `first` to the next Op::end. The lanes that fail are cleared in flags[kLive].
void interpretPlainly(Registers& registers, Id first);
void interpretWithAvx2(Registers& registers, Id first);

#if defined(__GNUC__)
#define LOCOSIM_UNROLLED _Pragma("GCC unroll 16")
#else
#define LOCOSIM_UNROLLED
#endif

/// `Isa` compares the lanes of two chunks, and blends them.
template <class Isa>
class Interpreter {
 public:
  static void run(Registers& registers, Id first) { Interpreter(registers).runFrom(first); }

 private:
  /// Instructions that the loops of one frame may take. Lanes that need more are left to Lua, which has its own limit.
  static constexpr std::int64_t kFuel = 1'000'000;
  static constexpr std::size_t kWords = kLanes / 64;

  explicit Interpreter(Registers& registers)
      : registers_(registers), code_(registers.code), views_(registers.views), flags_(registers.flags), memory_(registers.memory), chunkCount_(registers.chunkCount) {}

  static constexpr int caseOf(Op op, Type type) { return static_cast<int>(op) * 4 + static_cast<int>(type); }

// Each of these is two cases, one for singles and one for numbers.
#define LOCOSIM_BOTH_TYPES(op, action, ...)                                 \
  case caseOf(Op::op, Type::single): action<float>(id, __VA_ARGS__); break; \
  case caseOf(Op::op, Type::number): action<double>(id, __VA_ARGS__); break

  void runFrom(Id id) {
    constexpr Type kFlag = Type::flag;
    constexpr Type kNone = Type::none;
    for (;; ++id) {
      const Instruction& now = code_[id];
      // clang-format off
      switch (caseOf(now.op, now.type)) {
        LOCOSIM_BOTH_TYPES(add, map, [](auto a, auto b) { return a + b; });
        LOCOSIM_BOTH_TYPES(subtract, map, [](auto a, auto b) { return a - b; });
        LOCOSIM_BOTH_TYPES(multiply, map, [](auto a, auto b) { return a * b; });
        LOCOSIM_BOTH_TYPES(divide, map, [](auto a, auto b) { return a / b; });
        LOCOSIM_BOTH_TYPES(scale, map, [](auto a, auto b) { return a * b + 0; });
        LOCOSIM_BOTH_TYPES(shrink, map, [](auto a, auto b) { return a / b + 0; });
        LOCOSIM_BOTH_TYPES(root, mapOne, [](auto a) { return rootOf(a); });
        LOCOSIM_BOTH_TYPES(magnitude, mapOne, [](auto a) { return sizeOf(a); });
        LOCOSIM_BOTH_TYPES(floor, mapOne, [](auto a) { return floorOf(a) + 0; });
        LOCOSIM_BOTH_TYPES(less, compare, Relation<Op::less>());
        LOCOSIM_BOTH_TYPES(lessOrEqual, compare, Relation<Op::lessOrEqual>());
        LOCOSIM_BOTH_TYPES(equal, compare, Relation<Op::equal>());
        LOCOSIM_BOTH_TYPES(select, select, now);
        LOCOSIM_BOTH_TYPES(bound, bound, now);
        LOCOSIM_BOTH_TYPES(constant, fill, now.value);
        case caseOf(Op::widen, Type::number): mapOne<float>(id, [](float a) { return static_cast<double>(a); }); break;
        case caseOf(Op::narrow, Type::single): mapOne<double>(id, [](double a) { return static_cast<float>(a); }); break;
        case caseOf(Op::both, kFlag): flags_[id] = both(flags_[now.a], flags_[now.b]); break;
        case caseOf(Op::butNot, kFlag): flags_[id] = butNot(flags_[now.a], flags_[now.b]); break;
        case caseOf(Op::either, kFlag): flags_[id] = either(flags_[now.a], flags_[now.b]); break;
        case caseOf(Op::select, kFlag):
          flags_[id] = either(both(flags_[now.a], flags_[now.c]), butNot(flags_[now.b], flags_[now.c]));
          break;
        case caseOf(Op::input, Type::single): fill<float>(id, inputAt<float>(static_cast<std::size_t>(now.value))); break;
        case caseOf(Op::input, kFlag): flags_[id] = flags_[inputBit(static_cast<std::size_t>(now.value))]; break;
        case caseOf(Op::fail, kNone): fail(both(flags_[now.a], flags_[now.mask])); break;
        case caseOf(Op::skip, kNone): id = skip(id, now); break;
        case caseOf(Op::phi, kFlag): flags_[id] = flags_[now.a]; break;
        case caseOf(Op::phi, Type::single):
        case caseOf(Op::phi, Type::number): views_[id] = views_[now.a]; break;
        case caseOf(Op::repeat, kNone): id = repeat(id, now); break;
        case caseOf(Op::commit, kNone): advance(kLive + 1, registers_.slotsEnd); break;
        case caseOf(Op::loop, kNone): break;
        case caseOf(Op::end, kNone): return;
        default: registers_.oneByOne(registers_, id, both(flags_[now.mask], flags_[kLive]));
      }
      // clang-format on
    }
  }
#undef LOCOSIM_BOTH_TYPES

  template <Op op>
  struct Relation {};

  // The C library's, which compilers turn into one instruction.
  static LOCOSIM_INLINE float rootOf(float a) { return sqrtf(a); }
  static LOCOSIM_INLINE double rootOf(double a) { return sqrt(a); }
  static LOCOSIM_INLINE float sizeOf(float a) { return fabsf(a); }
  static LOCOSIM_INLINE double sizeOf(double a) { return fabs(a); }
  static LOCOSIM_INLINE float floorOf(float a) { return floorf(a); }
  static LOCOSIM_INLINE double floorOf(double a) { return floor(a); }

  static LOCOSIM_INLINE Bits both(Bits a, const Bits& b) {
    for (std::size_t i = 0; i < kWords; ++i) a.words[i] &= b.words[i];
    return a;
  }
  static LOCOSIM_INLINE Bits either(Bits a, const Bits& b) {
    for (std::size_t i = 0; i < kWords; ++i) a.words[i] |= b.words[i];
    return a;
  }
  static LOCOSIM_INLINE Bits butNot(Bits a, const Bits& b) {
    for (std::size_t i = 0; i < kWords; ++i) a.words[i] &= ~b.words[i];
    return a;
  }
  static LOCOSIM_INLINE bool isEmpty(const Bits& a) {
    std::uint64_t all = 0;
    for (const std::uint64_t word : a.words) all |= word;
    return all == 0;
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
  [[nodiscard]] LOCOSIM_INLINE Chunk<Plain>* roomOf(Id id) const {
    return reinterpret_cast<Chunk<Plain>*>(memory_ + code_[id].room);
  }

  /// Calls `visit` with each chunk of the two values, of which one at least varies.
  template <class Plain, class Visit>
  LOCOSIM_INLINE void eachChunk(const View a, const View b, Visit visit) const {
    const Chunk<Plain>* left = a.chunks<Plain>();
    const Chunk<Plain>* right = b.chunks<Plain>();
    LOCOSIM_UNROLLED for (std::size_t i = 0; i < kChunks; ++i, left += a.stride(), right += b.stride()) {
      if (i == chunkCount_) break;
      visit(i, *left, *right);
    }
  }

  template <class Out, class In, class Function>
  static LOCOSIM_INLINE void eachLane(Out* __restrict out, const In* __restrict a, const In* __restrict b,
                                      Function function) {
    for (std::size_t lane = 0; lane < kChunkLanes; ++lane) out[lane] = function(a[lane], b[lane]);
  }

  template <class In, class Function>
  LOCOSIM_INLINE void map(Id id, Function function, bool isUnary = false) {
    using Out = decltype(function(In{}, In{}));
    const View a = views_[code_[id].a];
    const View b = isUnary ? a : views_[code_[id].b];
    Chunk<Out>* const out = roomOf<Out>(id);
    const auto one = [&](std::size_t i, const Chunk<In>& x, const Chunk<In>& y) { eachLane(out[i].lanes, x.lanes, y.lanes, function); };
    const std::size_t stride = a.stride() | b.stride();
    stride == 0 ? one(0, *a.chunks<In>(), *b.chunks<In>()) : eachChunk<In>(a, b, one);
    views_[id] = View::of(out, stride);
  }

  template <class In, class Function>
  LOCOSIM_INLINE void mapOne(Id id, Function function) {
    map<In>(
        id, [&](In a, In /*same*/) { return function(a); }, true);
  }

  template <class Plain, class Given>
  LOCOSIM_INLINE void fill(Id id, Given value) {
    Chunk<Plain>* const out = roomOf<Plain>(id);
    for (Plain& lane : out->lanes) lane = static_cast<Plain>(value);
    views_[id] = View::of(out, 0);
  }

  /// `test` gives a bit for each lane of two chunks.
  template <class Plain, class Test>
  [[nodiscard]] LOCOSIM_INLINE Bits bitsWhere(const View a, const View b, Test test) const {
    if ((a.stride() | b.stride()) == 0) return flags_[test(*a.chunks<Plain>(), *b.chunks<Plain>()) & 1U];
    Bits bits{};
    eachChunk<Plain>(a, b, [&](std::size_t i, const Chunk<Plain>& x, const Chunk<Plain>& y) {
      bits.words[i * kChunkLanes / 64] |= std::uint64_t{test(x, y)} << i * kChunkLanes % 64;
    });
    return bits;
  }

  template <class Plain, Op op>
  LOCOSIM_INLINE void compare(Id id, Relation<op> /*relation*/) {
    const auto test = [](const Chunk<Plain>& a, const Chunk<Plain>& b) { return Isa::template compare<op>(a, b); };
    flags_[id] = bitsWhere<Plain>(views_[code_[id].a], views_[code_[id].b], test);
  }

  template <class Plain>
  LOCOSIM_INLINE void bound(Id /*id*/, const Instruction& now) {
    const auto most = static_cast<Plain>(now.value);
    const View view = views_[now.a];
    if (Isa::areWithin(view.chunks<Plain>(), view.stride() != 0 ? chunkCount_ : 1, most)) [[likely]] return;
    Bits beyond{};
    for (std::size_t lane = 0; lane < chunkCount_ * kChunkLanes; ++lane) {
      const Plain value = view.chunks<Plain>()[lane / kChunkLanes * view.stride()].lanes[lane % kChunkLanes];
      if (!(sizeOf(value) <= most)) beyond.words[lane / 64] |= std::uint64_t{1} << lane % 64;
    }
    fail(both(both(flags_[now.b], flags_[now.mask]), beyond));
  }

  template <class Plain>
  LOCOSIM_INLINE void select(Id id, const Instruction& now) {
    const Bits where = flags_[now.c];
    if (isEmpty(butNot(flags_[now.mask], where))) {
      views_[id] = views_[now.a];
    } else if (isEmpty(both(flags_[now.mask], where))) {
      views_[id] = views_[now.b];
    } else {
      Chunk<Plain>* const out = roomOf<Plain>(id);
      eachChunk<Plain>(views_[now.a], views_[now.b], [&](std::size_t i, const Chunk<Plain>& a, const Chunk<Plain>& b) {
        Isa::blend(out[i], a, b, static_cast<std::uint16_t>(where.words[i * kChunkLanes / 64] >> i * kChunkLanes % 64));
      });
      views_[id] = View::of(out, 1);
    }
  }

  LOCOSIM_INLINE void fail(const Bits& lanes) { flags_[kLive] = butNot(flags_[kLive], lanes); }

  /// Returns the instruction before the next.
  LOCOSIM_INLINE Id skip(Id id, const Instruction& now) {
    if (!isEmpty(flags_[now.mask])) return id;
    for (Id i = now.a; i < now.c; ++i) flags_[registers_.cleared[i]] = {};
    return now.b - 1;
  }

  /// Returns the instruction before the next.
  Id repeat(Id id, const Instruction& now) {
    const Bits going = both(both(flags_[now.a], flags_[now.mask]), flags_[kLive]);
    if (isEmpty(going)) return id;
    if ((fuel_ -= id - now.b) < 0) {
      fail(going);
      return id;
    }
    Id end = now.b + 1;
    while (code_[end].op == Op::phi) ++end;
    advance(now.b + 1, end);
    return end - 1;
  }

  /// Each of these phis or slots takes its next value, all at once.
  void advance(Id first, Id end) {
    for (Id id = first; id < end; ++id) {
      const Instruction& phi = code_[id];
      const View next = registers_.nextViews[id] = views_[phi.b];
      if (phi.type == Type::flag) registers_.nextFlags[id] = flags_[phi.b];
      if (phi.type == Type::flag || next.bits == views_[id].bits) continue;
      const std::size_t width = phi.type == Type::number ? 2 : 1;
      Chunk<float>* to = roomOf<float>(id);
      if (to == views_[id].chunks()) to += width * kChunks;
      const std::size_t count = width * (next.stride() != 0 ? chunkCount_ : 1);
      for (std::size_t i = 0; i < count; ++i) Isa::copy(to[i], next.chunks()[i]);
      registers_.nextViews[id] = View::of(to, next.stride());
    }
    for (Id id = first; id < end; ++id) {
      views_[id] = registers_.nextViews[id];
      if (code_[id].type == Type::flag) flags_[id] = registers_.nextFlags[id];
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
