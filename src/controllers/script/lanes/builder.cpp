#include "controllers/script/lanes/builder.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "controllers/script/sandbox.hpp"

namespace locosim::script::lanes {
namespace {

thread_local Builder* current = nullptr;

bool isComparison(Op op) { return op >= Op::less && op <= Op::equal; }

/// A single's result is this, rounded. For these operations, to round twice is to round once.
double folded(Op op, double a, double b) {
  switch (op) {
    case Op::add: return a + b;
    case Op::subtract: return a - b;
    case Op::multiply: return a * b;
    case Op::divide: return a / b;
    case Op::larger: return a > b ? a : b;
    case Op::root: return std::sqrt(a);
    case Op::magnitude: return std::fabs(a);
    case Op::floor: return std::floor(a) + 0.0;
    case Op::less: return a < b ? 1 : 0;
    case Op::lessOrEqual: return a <= b ? 1 : 0;
    case Op::equal: return a == b ? 1 : 0;
    default: return a;
  }
}

}  // namespace

Builder& builder() { return *current; }

Builder::Builder() {
  current = this;
  constant(Type::flag, 0);
  constant(Type::flag, 1);
  append({Op::live, Type::flag});
}

Type Builder::typeOf(Id value) const {
  return isComparison(code[value].op) || code[value].op == Op::bound ? Type::flag : code[value].type;
}

std::optional<double> Builder::constantOf(Id value) const {
  return code[value].op == Op::constant ? std::optional(code[value].value) : std::nullopt;
}

Id Builder::constant(Type type, double value) {
  return numbered({.op = Op::constant, .type = type, .value = type == Type::single ? narrowed(value) : value});
}

Id Builder::emit(Op op, Id a, Id b, Id c) {
  if (op == Op::select && (a == b || c <= kTrue)) return c == kTrue ? a : b;
  if (op == Op::select && code[c].op == Op::butNot && code[c].a == kTrue) return emit(op, b, a, code[c].b);
  if (typeOf(a) == Type::flag) {
    const std::optional<Id> simpler = simplifiedFlag(op, a, b, c);
    return simpler ? *simpler : numbered({op, Type::flag, a, b, c});
  }
  const Type type = op == Op::widen ? Type::number : op == Op::narrow ? Type::single : typeOf(a);
  if (constantOf(a) && constantOf(b) && op != Op::select)
    return constant(isComparison(op) ? Type::flag : type, folded(op, *constantOf(a), *constantOf(b)));
  const std::optional<Id> narrower = typeOf(a) == Type::number ? inSingles(op, a, b, c) : std::nullopt;
  return narrower ? *narrower : numbered({op, type, a, b, c});
}

std::optional<Id> Builder::simplifiedFlag(Op op, Id a, Id b, Id c) {
  if (op == Op::select) {
    if (b == kFalse) return emit(Op::both, c, a);
    if (a == kFalse) return emit(Op::butNot, b, c);
    return a == kTrue ? std::optional(emit(Op::either, c, b)) : std::nullopt;
  }
  if (op != Op::butNot && a > b) return emit(op, b, a);
  if (op != Op::butNot && (a <= kTrue || a == b)) return (op == Op::both) == (a == kTrue) ? b : a;
  if (op == Op::butNot && (a == kFalse || b == kTrue || a == b)) return kFalse;
  if (op == Op::butNot && b == kFalse) return a;
  const bool isNegated = code[b].op == Op::butNot && code[b].a == kTrue;
  if (isNegated && op != Op::either) return emit(op == Op::both ? Op::butNot : Op::both, a, code[b].b);
  return std::nullopt;
}

/// Twice as many singles fit in a register. Scripts that mimic a game's float32 round nearly every result.
std::optional<Id> Builder::inSingles(Op op, Id a, Id b, Id c) {
  if (op == Op::narrow) {
    if (const std::optional<Id> same = singleOf(a)) return same;
    const Instruction made = code[a];
    if ((made.op < Op::add || made.op > Op::divide) && made.op != Op::root) return std::nullopt;
    const std::optional<Id> left = singleOf(made.a);
    const std::optional<Id> right = singleOf(made.b);
    return left && right ? std::optional(emit(made.op, *left, *right)) : std::nullopt;
  }
  if (!isComparison(op) && op != Op::select && op != Op::magnitude && op != Op::floor) return std::nullopt;
  const std::optional<Id> left = singleOf(a);
  const std::optional<Id> right = singleOf(b);
  if (!left || !right) return std::nullopt;
  const Id result = emit(op, *left, *right, c);
  return isComparison(op) ? result : emit(Op::widen, result);
}

/// An operand that is not used stays as it is.
std::optional<Id> Builder::singleOf(Id number) {
  if (number == kFalse) return kFalse;
  if (code[number].op == Op::widen) return code[number].a;
  const std::optional<double> value = constantOf(number);
  return value && narrowed(*value) == *value ? std::optional(constant(Type::single, *value)) : std::nullopt;
}

Id Builder::call(double (*function)(double, double), Id a, Id b) {
  if (constantOf(a) && constantOf(b)) return constant(Type::number, function(*constantOf(a), *constantOf(b)));
  return numbered({.op = Op::call, .type = Type::number, .a = a, .b = b, .function = function});
}

Id Builder::withPlainZero(Id value) {
  const Definition made = code[value];
  if (made.hasPlainZero) return value;
  if (made.op == Op::multiply || made.op == Op::divide)
    return numbered({made.op == Op::multiply ? Op::scale : Op::shrink, made.type, made.a, made.b});
  if (made.op == Op::select) return emit(Op::select, withPlainZero(made.a), withPlainZero(made.b), made.c);
  return emit(Op::add, value, constant(made.type, 0));
}

bool Builder::givesPlainZero(const Instruction& instruction) const {
  const bool first = code.size() > kLive && code[instruction.a].hasPlainZero;
  const bool second = code.size() > kLive && code[instruction.b].hasPlainZero;
  switch (instruction.op) {
    case Op::constant: return instruction.value != 0 || !std::signbit(instruction.value);
    case Op::add: return first || second;
    case Op::select: return first && second;
    case Op::subtract:
    case Op::widen: return first;
    case Op::scale:
    case Op::shrink:
    case Op::magnitude:
    case Op::floor: return true;
    default: return false;
  }
}

void Builder::failWhere(Id condition) {
  if (condition != kFalse) numbered({Op::fail, Type::none, condition});
}

Id Builder::bound(Id value, double most, Id where) {
  if (where == kFalse || std::fabs(constantOf(value).value_or(most)) <= kModest) return kFalse;
  if (code[value].op == Op::widen) value = code[value].a;
  return numbered({.op = Op::bound, .type = typeOf(value), .a = value, .b = where, .value = most});
}

Id Builder::append(const Instruction& instruction) {
  const bool isPure = instruction.op >= Op::add && instruction.op <= Op::select;
  Definition made{instruction, path, instruction.op == Op::constant ? Pace::batch : Pace::frame,
                  givesPlainZero(instruction)};
  if (isPure) made.pace = std::max({code[made.a].pace, code[made.b].pace, code[made.c].pace});
  // A call is too slow to be made just in case.
  if (made.op == Op::call && made.pace == Pace::input && path != 0) made.pace = Pace::frame;
  if (made.pace != Pace::frame) made.path = 0;
  made.mask = made.pace == Pace::frame ? paths[made.path].mask : kTrue;
  made.line = line;
  code.push_back(made);
  return static_cast<Id>(code.size() - 1);
}

Builder::Key Builder::keyOf(const Instruction& instruction) {
  return {instruction.op,
          instruction.type,
          instruction.a,
          instruction.b,
          instruction.c,
          std::bit_cast<std::uint64_t>(instruction.value),
          std::bit_cast<std::uintptr_t>(instruction.function)};
}

Id Builder::numbered(const Instruction& instruction) {
  const auto [found, isNew] = known_.try_emplace(keyOf(instruction));
  Id& id = found->second;
  if (isNew || id >= code.size() || keyOf(code[id]) != found->first || !isWithin(path, code[id].path))
    id = append(instruction);
  return id;
}

bool Builder::isWithin(PathId inner, PathId outer) const {
  while (paths[inner].depth > paths[outer].depth) inner = paths[inner].parent;
  return inner == outer;
}

PathId Builder::fork(Id condition) {
  const Path whole = paths[path];
  paths.push_back({emit(Op::both, whole.mask, condition), path, whole.depth + 1, condition});
  paths.push_back({emit(Op::butNot, whole.mask, condition), path, whole.depth + 1});
  return static_cast<PathId>(paths.size() - 2);
}

/// The same lanes in as few paths as can be: the two sides of a fork make up its parent.
std::vector<PathId> Builder::collapsed(std::vector<PathId> parts) const {
  constexpr std::size_t kMostParts = 32;
  while (parts.size() > 1 && parts.size() < kMostParts) {
    std::ranges::sort(parts);
    const auto areSides = [&](PathId one, PathId next) { return paths[one].condition != kFalse && next == one + 1; };
    if (const auto sides = std::ranges::adjacent_find(parts, areSides); sides != parts.end()) {
      *sides = paths[*sides].parent;
      parts.erase(sides + 1);
      continue;
    }
    const auto joined = std::ranges::find_if(parts, [&](PathId part) { return !paths[part].parts.empty(); });
    if (joined == parts.end()) break;
    const std::vector<PathId>& inner = paths[*joined].parts;
    parts.erase(joined);
    parts.insert(parts.end(), inner.begin(), inner.end());
  }
  return parts;
}

Id Builder::join(PathId first, PathId second) {
  std::vector<PathId> parts = collapsed({first, second});
  path = parts.front();
  if (parts.size() > 1) {
    for (path = first; !isWithin(second, path);) path = paths[path].parent;
    const Id mask = emit(Op::either, paths[first].mask, paths[second].mask);
    paths.push_back({mask, path, paths[path].depth + 1, kFalse, std::move(parts)});
    path = static_cast<PathId>(paths.size() - 1);
  }
  // A fork's own condition may be invariant, which no mask is.
  const PathId lower = std::min(first, second);
  if (paths[lower].condition == kFalse || std::max(first, second) != lower + 1) return paths[first].mask;
  return first == lower ? paths[lower].condition : emit(Op::butNot, kTrue, paths[lower].condition);
}

}  // namespace locosim::script::lanes
