// Instructions are taken in order, each with a snapshot of the cells. A branch that is not constant splits the
// snapshot, and those that come to the same instruction are merged (if-conversion). An instruction that needs to know
// what an operand is splits it too, and is taken once for each case. A loop is unrolled while that settles its exit,
// and otherwise becomes a loop of the program; see loops.cpp.
#include "controllers/script/lanes/lowering.hpp"

#include <algorithm>

namespace locosim::script::lanes {
namespace {

constexpr int kDeepestCall = 24;
constexpr std::size_t kMostResults = 8;

/// Where an instruction jumps back to, if it does.
std::optional<std::size_t> backwardTarget(Bytecode instruction, std::size_t pc) {
  const Opcode opcode = instruction.opcode();
  if (opcode == Opcode::forLoop || opcode == Opcode::tforLoop) return pc + 1 - instruction.bx();
  if (opcode == Opcode::jmp && instruction.sj() < 0) return pc + 1 - static_cast<std::size_t>(-instruction.sj());
  return std::nullopt;
}

/// One call of a function of the script.
class Activation {
 public:
  Activation(Heap& heap, const Closure& closure, int depth)
      : heap_(heap), closure_(closure), function_(*closure.prototype), depth_(depth) {
    for (std::size_t pc = 0; pc < function_.code.size(); ++pc) {
      if (const std::optional<std::size_t> header = backwardTarget(function_.code[pc], pc)) loopEnds_[*header] = pc;
    }
    for (Cell& result : results_) result = heap.newCell();
    for (std::size_t i = 0; i < function_.registers; ++i) registers_.push_back(heap.newCell());
  }

  std::optional<std::vector<Value>> run(const std::vector<Value>& arguments) {
    const PathId whole = heap_.now.path;
    for (std::size_t i = 0; i < std::max(arguments.size(), function_.parameters); ++i) {
      const Value argument = i < arguments.size() ? arguments[i] : Value{Case{}};
      i < function_.parameters ? set(i, argument) : varargs_.push_back(argument);
    }
    Arrivals returns = walk(0, function_.code.size() - 1, heap_.now, false);
    if (returns.empty()) return std::nullopt;
    resumeAll(heap_, std::move(returns.begin()->second));
    builder().path = heap_.now.path = whole;  // the lanes that are lacking have failed
    std::vector<Value> results;
    for (const Cell cell : results_) {
      if (heap_.get(cell) != Value{Case{Sort::missing}}) results.push_back(heap_.get(cell));
      heap_.release(cell);
    }
    for (const Cell cell : registers_) {
      if (!captured_.contains(cell)) heap_.release(cell);
    }
    return results;
  }

 private:
  /// From `first` to `last`. Returns the snapshots that leave that range, or come back to the start of a loop's.
  Arrivals walk(std::size_t first, std::size_t last, Snapshot start, bool isLoop) {
    Arrivals pending{{first, {std::move(start)}}};
    Arrivals leaving;
    while (!pending.empty()) {
      auto arrival = pending.extract(pending.begin());
      const std::size_t pc = arrival.key();
      resumeAll(heap_, std::move(arrival.mapped()));
      const bool entersLoop = loopEnds_.contains(pc) && !(isLoop && pc == first);
      for (auto& [target, snapshots] : entersLoop ? enterLoop(pc) : take(pc)) {
        const bool stays = target >= first + (isLoop ? 1 : 0) && target <= last;
        std::ranges::move(snapshots, std::back_inserter((stays ? pending : leaving)[target]));
      }
    }
    return leaving;
  }

  Arrivals enterLoop(std::size_t header) {
    const std::size_t last = loopEnds_[header];
    const Bytecode closing = function_.code[last];
    const auto isConstant = [&](std::size_t offset) {
      const Value& value = get(closing.a() + offset);
      return value.size() == 1 && builder().constantOf(value[0].ids[1]);
    };
    const bool counts = closing.opcode() == Opcode::forLoop && isConstant(0) && isConstant(1) && isConstant(2);
    const LoopKind kind = closing.opcode() == Opcode::tforLoop ? LoopKind::walk
                          : counts                             ? LoopKind::count
                                                               : LoopKind::any;
    return lowerLoop(heap_, header, kind, [&] { return walk(header, last, heap_.now, true); });
  }

  /// One instruction, for each case of the operands that it looks at.
  Arrivals take(std::size_t pc) {
    constexpr std::size_t kWorkOfInstruction = 100;
    next_.clear();
    otherCases_ = {heap_.now};
    while (!otherCases_.empty()) {
      heap_.spend(kWorkOfInstruction + 2 * heap_.now.values.size());
      heap_.resume(std::move(otherCases_.back()));
      otherCases_.pop_back();
      builder().line = function_.lines[pc_ = pc];
      try {
        execute(function_.code[pc]);
      } catch (const Detour& detour) {
        builder().path = heap_.now.path;
        heap_.leaveToLua(Flag(true), detour);
      }
    }
    return std::move(next_);
  }

  void goTo(std::size_t pc) { next_[pc].push_back(heap_.now); }

  void branch(Flag condition, std::size_t yes, std::size_t no) {
    if (any(condition) && !all(condition)) next_[no].push_back(heap_.split(condition));
    goTo(any(condition) ? yes : no);
  }

  /// A call with many results may need more registers than its function has.
  Cell cellOf(std::size_t index) {
    while (index >= registers_.size()) registers_.push_back(heap_.newCell());
    return registers_[index];
  }
  const Value& get(std::size_t index) { return heap_.get(cellOf(index)); }
  template <class ValueOrCase>
  void set(std::size_t index, const ValueOrCase& value) {
    heap_.set(cellOf(index), value);
  }
  Case constantAt(std::size_t index) { return heap_.fromConstant(function_.constants[index]); }

  /// Goes on with the first case of a cell, and leaves the others for later. So it must come before any effect.
  Case definite(Cell cell) {
    Value others = heap_.get(cell);
    Case first = others.front();
    if (others.size() == 1) return first;
    others.erase(others.begin());
    if (others.size() == 1) others[0].ids[0] = kTrue;
    heap_.set(cell, others);
    if (!any(first.where())) return definite(cell);
    if (!all(first.where())) otherCases_.push_back(heap_.split(first.where()));
    first.ids[0] = kTrue;
    heap_.set(cell, first);
    return first;
  }
  Case at(std::size_t index) { return definite(cellOf(index)); }

  Case upvalueAt(std::size_t index) {
    const Closure::Upvalue& upvalue = closure_.upvalues[index];
    return upvalue.cell ? definite(*upvalue.cell) : heap_.upvalue(upvalue).front();
  }

  void execute(Bytecode now) {
    const Opcode opcode = now.opcode();
    if (opcode >= Opcode::jmp && opcode <= Opcode::testSet) return test(now);
    if (opcode >= Opcode::returnMany && opcode <= Opcode::tforLoop) return jump(now);
    if (opcode <= Opcode::setUpval) {
      load(now);
    } else if (opcode <= Opcode::self) {
      index(now);
    } else if (opcode <= Opcode::concat) {
      compute(now);
    } else {
      arrange(now);
    }
    goTo(pc_ + (opcode == Opcode::lFalseSkip ? 2 : 1));
  }

  void load(Bytecode now) {
    using enum Opcode;
    switch (now.opcode()) {
      case move: return set(now.a(), get(now.b()));
      case loadI: return set(now.a(), Case::integer(now.sbx()));
      case loadF: return set(now.a(), Case::of(Number(now.sbx())));
      case loadK: return set(now.a(), constantAt(now.bx()));
      case loadFalse:
      case lFalseSkip:
      case loadTrue: return set(now.a(), Case::of(Flag(now.opcode() == loadTrue)));
      case loadNil:
        for (std::size_t i = 0; i <= now.b(); ++i) set(now.a() + i, Case{});
        return;
      case getUpval: return set(now.a(), heap_.upvalue(closure_.upvalues[now.b()]));
      case setUpval:
        if (const std::optional<Cell> cell = closure_.upvalues[now.b()].cell) return heap_.set(*cell, get(now.a()));
        throw Detour{"an assignment to a file-level local"};
      default: throw TooLarge{};
    }
  }

  void index(Bytecode now) {
    using enum Opcode;
    const Opcode opcode = now.opcode();
    if (opcode == newTable) return set(now.a(), heap_.newTable());
    const bool writes = opcode >= setTabUp && opcode <= setField;
    const auto [tableAt, keyAt] = writes ? std::pair(now.a(), now.b()) : std::pair(now.b(), now.c());
    const Case table = opcode == getTabUp || opcode == setTabUp ? upvalueAt(tableAt) : at(tableAt);
    const bool isInRegister = opcode == getTable || opcode == setTable || (opcode == self && !now.k());
    const Case key = isInRegister                       ? at(keyAt)
                     : opcode == getI || opcode == setI ? Case::integer(static_cast<double>(keyAt))
                                                        : constantAt(keyAt);
    if (writes) return heap_.setField(table, key, now.k() ? Value{constantAt(now.c())} : get(now.c()));
    set(now.a(), heap_.field(table, key));
    if (opcode == self) set(now.a() + 1, table);
  }

  void compute(Bytecode now) {
    using enum Opcode;
    const Opcode opcode = now.opcode();
    if (opcode >= mmBin && opcode <= mmBinK) return;  // Lua gets to these only if the one before could not be done
    if (opcode == logicalNot) return set(now.a(), Case::of(!truthOf(heap_, get(now.b()))));
    if (opcode == concat) return set(now.a(), joined(heap_, casesAt(now.a(), now.b())));
    const Case first = at(now.b());
    if (opcode == unm) return set(now.a(), negated(first));
    if (opcode == len) {
      const std::size_t size = first.sort == Sort::text ? heap_.wordsOf(first).size() : heap_.lengthOf(first);
      return set(now.a(), Case::integer(static_cast<double>(size)));
    }
    if (opcode == addI) return set(now.a(), arithmetic(heap_, add, first, Case::integer(now.sc())));
    if (opcode >= add && opcode <= idiv) return set(now.a(), arithmetic(heap_, opcode, first, at(now.c())));
    if (opcode > idivK) throw Detour{"a bitwise operator"};
    const auto plain = static_cast<Opcode>(static_cast<int>(opcode) - static_cast<int>(addK) + static_cast<int>(add));
    set(now.a(), arithmetic(heap_, plain, first, constantAt(now.c())));
  }

  /// Each test is followed by a jump, which is taken if its result is `k`.
  void test(Bytecode now) {
    if (now.opcode() == Opcode::jmp) return goTo(pc_ + 1 + static_cast<std::size_t>(now.sj()));
    const Flag result = resultOf(now);
    const Flag jumps = now.k() ? result : !result;
    if (any(jumps) && !all(jumps)) next_[pc_ + 2].push_back(heap_.split(jumps));
    if (any(jumps) && now.opcode() == Opcode::testSet) set(now.a(), narrowedTo(now.k(), get(now.b())));
    goTo(pc_ + (any(jumps) ? 1 : 2));
  }

  /// The value, given whether it counts as true.
  static Value narrowedTo(bool truth, Value value) {
    std::erase_if(value,
                  [&](const Case& one) { return one.sort != Sort::boolean && (one.sort == Sort::nil) == truth; });
    for (Case& one : value) one.ids[1] = one.sort == Sort::boolean ? Flag(truth).id : one.ids[1];
    if (value.size() == 1) value[0].ids[0] = kTrue;
    return value.empty() ? Value{Case{Sort::unknown}} : value;
  }

  Flag resultOf(Bytecode now) {
    using enum Opcode;
    const Opcode opcode = now.opcode();
    if (opcode == test || opcode == testSet) return truthOf(heap_, get(opcode == test ? now.a() : now.b()));
    if (opcode == eq) return areEqual(heap_, get(now.a()), get(now.b()));
    if (opcode == eqK) return areEqual(heap_, get(now.a()), {constantAt(now.b())});
    if (opcode == eqI) return areEqual(heap_, get(now.a()), {Case::integer(now.sb())});
    const Number a = at(now.a()).number();
    const Number b = opcode == lt || opcode == le ? at(now.b()).number() : Number(now.sb());
    return opcode == lt || opcode == ltI ? a < b : opcode == gtI ? a > b : opcode == geI ? a >= b : a <= b;
  }

  void jump(Bytecode now) {
    using enum Opcode;
    const std::size_t a = now.a();
    switch (now.opcode()) {
      case forPrep:
      case forLoop: return count(now);
      case tforPrep:
        if (any(truthOf(heap_, get(a + 3)))) throw Detour{"a value that is to be closed"};
        return goTo(pc_ + 1 + now.bx());
      case tforCall: callAt(a, 2, a + 4, now.c()); return goTo(pc_ + 1);
      case tforLoop: {
        const Flag goesOn = !areEqual(heap_, get(a + 4), {Case{}});
        Value key = get(a + 4);
        if (any(goesOn)) std::erase_if(key, [](const Case& one) { return one.sort == Sort::nil; });
        if (key.size() == 1) key[0].ids[0] = kTrue;
        for (const std::size_t offset : {2U, 4U}) set(a + offset, key);
        return branch(goesOn, pc_ + 1 - now.bx(), pc_ + 1);
      }
      default:
        const std::size_t count = now.opcode() == returnMany ? countFrom(a, now.b()) : now.opcode() == return1 ? 1 : 0;
        if (count > kMostResults) throw Detour{"so many results"};
        for (std::size_t i = 0; i < kMostResults; ++i)
          heap_.set(results_.at(i), i < count ? get(a + i) : Value{Case{Sort::missing}});
        goTo(function_.code.size());
    }
  }

  /// A numeric `for`, whose registers are its index, its limit, its step and the index as the script sees it.
  void count(Bytecode now) {
    const std::vector<Case> parts = casesAt(now.a(), 3);
    const Number limit = parts[1].number();
    const Number step = parts[2].number();
    const bool begins = now.opcode() == Opcode::forPrep;
    const Case index = begins ? Case::of(parts[0].number(), parts[0].isInteger() && parts[2].isInteger())
                              : arithmetic(heap_, Opcode::add, parts[0], parts[2]);
    const Flag rising = index.number() <= limit;
    const Flag falling = index.number() >= limit;
    // A step of zero is an error, and Lua has rules of its own for NaN.
    if (begins) heap_.leaveToLua(!((rising || falling) && (step > 0.0 || step < 0.0)), {});
    for (const std::size_t offset : {0U, 3U}) set(now.a() + offset, index);
    const Flag goesOn = select(step > 0.0, rising, falling);
    begins ? branch(goesOn, pc_ + 1, pc_ + 2 + now.bx()) : branch(goesOn, pc_ + 1 - now.bx(), pc_ + 1);
  }

  /// Calls, lists and closures.
  void arrange(Bytecode now) {
    using enum Opcode;
    const std::size_t a = now.a();
    const std::optional<std::size_t> wanted = now.c() > 0 ? std::optional(now.c() - 1) : std::nullopt;
    switch (now.opcode()) {
      case call: return callAt(a, countFrom(a + 1, now.b()), a, wanted);
      case tailCall: return callAt(a, countFrom(a + 1, now.b()), a, std::nullopt);
      case vararg: return spread(varargs_, a, wanted);
      case setList:
        if (now.k()) throw Detour{"so long a list"};
        for (std::size_t i = now.b() > 0 ? now.b() : countFrom(a + 1, 0); i > 0; --i)
          heap_.setField(at(a), Case::integer(static_cast<double>(now.c() + i)), get(a + i));
        return;
      case closure: return set(a, closureOf(function_.inner[now.bx()]));
      case close: return closeFrom(a);
      case tbc: throw Detour{"a value that is to be closed"};
      default: return;
    }
  }

  Case closureOf(const Prototype& inner) {
    Closure made{&inner};
    for (const auto& [isRegister, index] : inner.captures) {
      made.upvalues.push_back(isRegister ? Closure::Upvalue{cellOf(index)} : closure_.upvalues[index]);
      if (isRegister) captured_.insert(cellOf(index));
    }
    return heap_.newClosure(made);
  }

  /// The registers will serve other locals, so a closure that has one of them is of no more use.
  void closeFrom(std::size_t first) {
    const auto isClosed = [&](const Closure::Upvalue& upvalue) {
      return upvalue.cell &&
             std::count(registers_.begin() + static_cast<std::ptrdiff_t>(std::min(first, registers_.size())),
                        registers_.end(), *upvalue.cell) > 0;
    };
    heap_.spend(heap_.closures.size() + heap_.now.values.size());
    for (Cell cell = 0; cell < heap_.now.values.size(); ++cell) {
      const auto isStale = [&](const Case& one) {
        return one.sort == Sort::function && std::ranges::any_of(heap_.closures[one.which].upvalues, isClosed);
      };
      if (std::ranges::any_of(heap_.get(cell), isStale)) heap_.set(cell, Case{Sort::unknown});
    }
  }

  /// An operand that is one more than a count, or 0 for all up to the top.
  std::size_t countFrom(std::size_t first, std::size_t operand) {
    if (operand == 0 && !heap_.now.top) throw Detour{"a varying number of results"};
    return operand > 0 ? operand - 1 : *heap_.now.top - first;
  }

  std::vector<Case> casesAt(std::size_t first, std::size_t count) {
    std::vector<Case> cases;
    for (std::size_t i = 0; i < count; ++i) cases.push_back(at(first + i));
    return cases;
  }

  void callAt(std::size_t function, std::size_t count, std::size_t into, std::optional<std::size_t> wanted) {
    const Case callee = at(function);
    if (callee.sort != Sort::function) throw Detour{callee.sort > Sort::text ? "this call" : ""};
    const Closure& closure = heap_.closures[callee.which];
    if (closure.prototype == nullptr)
      return spread(callLibrary(heap_, closure, casesAt(function + 1, count)), into, wanted);
    if (depth_ == kDeepestCall) throw Detour{"calls that are nested so deep"};
    std::vector<Value> arguments;
    for (std::size_t i = 1; i <= count; ++i) arguments.push_back(get(function + i));
    const Snapshot before = heap_.now;
    const std::optional<std::vector<Value>> results = lowerCall(heap_, closure, arguments, depth_ + 1);
    builder().line = function_.lines[pc_];
    if (results) return spread(*results, into, wanted);
    heap_.resume(before);
    throw Detour{};
  }

  /// Without a number that is wanted, a missing result would move the end of the list, and so is not known.
  void spread(const std::vector<Value>& values, std::size_t first, std::optional<std::size_t> wanted) {
    for (std::size_t i = 0; i < wanted.value_or(values.size()); ++i) {
      Value value = i < values.size() ? values[i] : Value{Case{}};
      const auto missing = std::ranges::find(value, Sort::missing, &Case::sort);
      if (missing != value.end()) {
        const Flag isMissing = missing->where();
        value.erase(missing);
        if (!wanted) heap_.leaveToLua(isMissing, {"a varying number of results"});
        value = selected(isMissing, {Case{}}, value);
      }
      set(first + i, value);
    }
    heap_.now.top = first + values.size();
  }

  Heap& heap_;
  const Closure& closure_;
  const Prototype& function_;
  int depth_;
  std::map<std::size_t, std::size_t> loopEnds_;  ///< The last jump back to each header.
  std::vector<Cell> registers_;
  std::array<Cell, kMostResults> results_{};
  std::set<Cell> captured_;
  std::vector<Value> varargs_;
  // Of the instruction in hand.
  std::size_t pc_ = 0;
  Arrivals next_;
  std::vector<Snapshot> otherCases_;
};

}  // namespace

std::optional<std::vector<Value>> lowerCall(Heap& heap, const Closure& function, const std::vector<Value>& arguments,
                                            int depth) {
  return Activation(heap, function, depth).run(arguments);
}

}  // namespace locosim::script::lanes
