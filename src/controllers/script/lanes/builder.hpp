// Makes instructions, with constant folding, a few algebraic identities, and value numbering.
#pragma once

#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "controllers/script/lanes/ir.hpp"

namespace locosim::script::lanes {

/// Paths form a tree, whose root is the whole frame. A value may be used again on any path below its own.
using PathId = std::uint32_t;

struct Path {
  Id mask = kLive;
  PathId parent = 0;
  int depth = 0;
  Id condition = kFalse;           ///< Of the first of the two sides of a fork. The second is the next path.
  std::vector<PathId> parts = {};  ///< Of a join that is not the whole of its parent.
};

/// How often a value has to be worked out.
enum class Pace {
  batch,  ///< It depends on stats alone.
  input,  ///< And on what the player does, which mostly stays the same for many frames.
  frame,
};

struct Definition : Instruction {
  PathId path = 0;
  Pace pace = Pace::frame;
  bool hasPlainZero = false;  ///< It is never -0.
};

/// While it lives, it is the one that traced values on its thread write to.
class Builder {
 public:
  Builder();
  Builder(const Builder&) = delete;
  Builder& operator=(const Builder&) = delete;
  ~Builder() = default;

  Id constant(Type type, double value);
  /// An operation with no effect but its value.
  Id emit(Op op, Id a, Id b = kFalse, Id c = kFalse);
  Id call(double (*function)(double, double), Id a, Id b);
  /// As it is, on the present path.
  Id append(const Instruction& instruction);
  /// The same, unless this path has its value already.
  Id numbered(const Instruction& instruction);
  /// The same value, with -0 made 0.
  Id withPlainZero(Id value);
  void failWhere(Id condition);
  Id bound(Id value, double most, Id where = kTrue);

  /// The two sides of the present path: the one where the condition holds, and the next.
  PathId fork(Id condition);
  /// Makes the union of two paths the present one. Returns a flag that holds in the first and not in the second.
  Id join(PathId first, PathId second);
  [[nodiscard]] bool isWithin(PathId inner, PathId outer) const;

  [[nodiscard]] Type typeOf(Id value) const;
  [[nodiscard]] std::optional<double> constantOf(Id value) const;

  /// It may be cut short, to take back what was tried.
  std::vector<Definition> code;
  std::vector<Path> paths{1};
  PathId path = 0;
  int line = 0;

 private:
  using Key = std::tuple<Op, Type, Id, Id, Id, std::uint64_t, std::uintptr_t>;

  static Key keyOf(const Instruction& instruction);
  std::optional<Id> simplifiedFlag(Op op, Id a, Id b, Id c);
  std::optional<Id> inSingles(Op op, Id a, Id b, Id c);
  std::optional<Id> singleOf(Id number);
  [[nodiscard]] bool givesPlainZero(const Instruction& instruction) const;
  [[nodiscard]] std::vector<PathId> collapsed(std::vector<PathId> parts) const;

  std::map<Key, Id> known_;
};

Builder& builder();

}  // namespace locosim::script::lanes
