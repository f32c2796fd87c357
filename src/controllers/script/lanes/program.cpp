#include "controllers/script/lanes/program.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/format.hpp"

namespace locosim::script::lanes {
namespace {

bool hasEffect(Op op) {
  return (op >= Op::fail && op <= Op::repeat && op != Op::phi) || op == Op::pass || op == Op::slide;
}

/// Whether each lane of its operands is read before that lane of its value is written.
bool worksInPlace(Op op) { return op >= Op::add && op <= Op::select && op != Op::call; }

std::vector<bool> liveIn(const Builder& built, const std::vector<Slot>& slots) {
  std::vector<Id> needed{kFalse, kTrue, kLive};
  for (const Slot& slot : slots) {
    if (slot.isWanted) needed.push_back(slot.id);
  }
  for (Id id = 0; id < built.code.size(); ++id) {
    if (hasEffect(built.code[id].op)) needed.push_back(id);
  }
  std::vector<bool> live(built.code.size());
  while (!needed.empty()) {
    const Id id = needed.back();
    needed.pop_back();
    if (live[id]) continue;
    live[id] = true;
    const Definition& made = built.code[id];
    needed.insert(needed.end(), {made.a, made.b, made.c, made.mask, built.paths[built.paths[made.path].parent].mask});
  }
  return live;
}

/// Most of the time goes on loads and stores, so a product or a difference that is used once is not stored. It is left
/// dead.
void fuse(std::vector<Definition>& code, const std::vector<bool>& live) {
  std::vector<int> uses(code.size());
  for (Id id = 0; id < code.size(); ++id) {
    for (const Id operand : {code[id].a, code[id].b, code[id].c}) uses[operand] += live[id] ? 1 : 0;
  }
  for (Definition& made : code) {
    const auto feedsIt = [&](Id id, Op op) {
      return code[id].op == op && uses[id] == 1 && code[id].pace == made.pace && code[id].path == made.path;
    };
    const auto become = [&](Op op, Id a, Id b, Id c) {
      std::tie(made.op, made.a, made.b, made.c) = std::tuple(op, a, b, c);
    };
    if (made.op == Op::add && feedsIt(made.b, Op::multiply)) std::swap(made.a, made.b);
    const Instruction first = code[made.a];
    if (made.op == Op::add && feedsIt(made.a, Op::multiply)) become(Op::multiplyAdd, first.a, first.b, made.b);
    if (made.op == Op::subtract && (feedsIt(made.a, Op::multiply) || feedsIt(made.a, Op::subtract)))
      become(first.op == Op::multiply ? Op::multiplySubtract : Op::subtractTwice, first.a, first.b, made.b);
    if (made.op == Op::root && feedsIt(made.a, Op::multiplyAdd) && first.a == first.b &&
        feedsIt(first.c, Op::multiply) && code[first.c].a == code[first.c].b)
      become(Op::length, first.a, code[first.c].a, kFalse);
  }
}

class Scheduler {
 public:
  Scheduler(const Builder& built, std::vector<bool> live)
      : built_(built), live_(std::move(live)), places_(live_.size()) {}

  Program run(std::vector<Slot> slots) {
    placeEach([](const Definition& made, Id id) { return id <= kLive || (made.op == Op::slot && made.b != id); });
    program_.changingEnd = here();
    placeEach([](const Definition& made, Id /*id*/) { return made.op == Op::slot; });
    placeEach([](const Definition& made, Id /*id*/) { return made.pace == Pace::batch; });
    program_.code.push_back({Op::end});
    program_.onInput = here();
    placeEach([](const Definition& made, Id /*id*/) { return made.pace == Pace::input; });
    program_.frame = here();
    placeEach([](const Definition& /*made*/, Id /*id*/) { return true; });
    enter(0);
    program_.code.insert(program_.code.end(), {{Op::commit}, {Op::end}});
    for (Instruction& instruction : program_.code) {
      for (Id* operand : {&instruction.a, &instruction.c, &instruction.mask}) *operand = places_[*operand];
      if (instruction.op != Op::skip) instruction.b = places_[instruction.b];
    }
    std::erase_if(slots, [&](const Slot& slot) { return places_[slot.id] == kFalse; });
    for (Slot& slot : slots) slot.id = places_[slot.id];
    program_.slots = std::move(slots);
    return std::move(program_);
  }

 private:
  [[nodiscard]] Id here() const { return static_cast<Id>(program_.code.size()); }

  template <class Belongs>
  void placeEach(Belongs belongs) {
    for (Id id = 0; id < built_.code.size(); ++id) {
      const Definition& made = built_.code[id];
      if (!live_[id] || !belongs(made, id)) continue;
      live_[id] = false;
      enter(made.path);
      places_[id] = here();
      program_.code.push_back(made);
    }
  }

  /// Ends the skips of the paths that this one is not within, and begins its own.
  void enter(PathId path) {
    for (; !open_.empty() && !built_.isWithin(path, open_.back().first); open_.pop_back())
      program_.code[open_.back().second].b = here();
    if (path == (open_.empty() ? 0 : open_.back().first)) return;
    enter(built_.paths[path].parent);
    open_.emplace_back(path, here());
    program_.code.push_back({.op = Op::skip, .mask = built_.paths[path].mask});
  }

  const Builder& built_;
  std::vector<bool> live_;  ///< And not yet placed.
  std::vector<Id> places_;
  std::vector<std::pair<PathId, Id>> open_;
  Program program_;
};

/// The last instruction that may read each value, perhaps as that of a select or a phi, which need not copy it.
std::vector<Id> lastUsesIn(const Program& program) {
  const auto size = static_cast<Id>(program.code.size());
  std::vector<Id> last(size);
  for (const Slot& slot : program.slots) last[program.code[slot.id].b] = size;
  std::vector<std::pair<Id, Id>> loops;  // around the instruction in hand, the outermost first
  for (Id id = size; id-- > 0;) {
    const Instruction& now = program.code[id];
    while (!loops.empty() && loops.back().first > id) loops.pop_back();
    if (now.op == Op::repeat) {
      loops.emplace_back(now.b, id);
      for (Id phi = now.b + 1; program.code[phi].op == Op::phi; ++phi)
        last[program.code[phi].b] = std::max(last[program.code[phi].b], id);
    }
    const auto use = [&](Id value, Id until) {
      const auto around = std::ranges::find_if(loops, [&](const auto& loop) { return loop.first > value; });
      last[value] = std::max({last[value], until, around != loops.end() ? around->second : 0});
    };
    const bool passesOn = (now.op == Op::select || now.op == Op::phi) && now.type != Type::flag;
    for (const Id value : {now.a, now.op == Op::skip ? kFalse : now.b})
      use(value, passesOn ? std::max(id, last[id]) : id);
    for (const Id value : {now.c, now.mask}) use(value, id);
  }
  return last;
}

/// The mask of a path that was skipped is still read where that joins another.
void listClearedFlags(Program& program, const std::vector<Id>& lastUses) {
  for (Id id = 0; id < program.code.size(); ++id) {
    Instruction& skip = program.code[id];
    if (skip.op != Op::skip) continue;
    skip.a = static_cast<Id>(program.cleared.size());
    for (Id inner = id + 1; inner < skip.b; ++inner) {
      if (program.code[inner].type == Type::flag && lastUses[inner] >= skip.b) program.cleared.push_back(inner);
    }
    skip.c = static_cast<Id>(program.cleared.size());
  }
}

/// In chunks of singles.
std::uint32_t roomFor(const Instruction& instruction) {
  const bool givesNone = (instruction.op >= Op::less && instruction.op <= Op::equal) || instruction.op == Op::bound ||
                         instruction.op == Op::pass;
  if (givesNone || instruction.type < Type::single) return 0;
  const bool isUniform = instruction.op == Op::constant || instruction.op == Op::input;
  const bool isKept = instruction.op == Op::phi || instruction.op == Op::slot;
  return (instruction.type == Type::number ? 2 : 1) * (isKept ? 2 : 1) * (isUniform ? 1 : kChunks);
}

/// A slot's next value is written over the last, if nothing reads that any more.
std::map<Id, Id> slotsUpdatedInPlace(const Program& program, const std::vector<Id>& lastUses) {
  std::map<Id, Id> slotOf;
  for (const Slot& slot : program.slots) {
    const Id next = program.code[slot.id].b;
    if (next >= program.frame && worksInPlace(program.code[next].op) && lastUses[slot.id] <= next)
      slotOf.emplace(next, slot.id);
  }
  return slotOf;
}

/// By a linear scan, so that a frame's values stay in the first-level cache. Phis and what is hoisted keep their own.
void allocate(Program& program, const std::vector<Id>& lastUses) {
  const std::map<Id, Id> slotOf = slotsUpdatedInPlace(program, lastUses);
  std::map<std::uint32_t, std::vector<std::uint32_t>> unused;  // by size
  std::multimap<Id, Id> inUse;                                 // by last use
  for (Id id = 0; id < program.code.size(); ++id) {
    Instruction& now = program.code[id];
    const Id firstNeeded = worksInPlace(now.op) ? id + 1 : id;
    for (; !inUse.empty() && inUse.begin()->first < firstNeeded; inUse.erase(inUse.begin())) {
      const Instruction& over = program.code[inUse.begin()->second];
      unused[roomFor(over)].push_back(over.room);
    }
    if (id == program.frame) program.frameRoom = program.room;
    if (slotOf.contains(id)) {
      now.room = program.code[slotOf.at(id)].room;
      continue;
    }
    now.takesTurns = id >= program.frame && (now.op == Op::phi || lastUses[id] == program.code.size());
    const bool shares = id >= program.frame && !now.takesTurns;
    std::vector<std::uint32_t>& rooms = unused[roomFor(now)];
    if (!shares || rooms.empty()) rooms.push_back(std::exchange(program.room, program.room + roomFor(now)));
    now.room = rooms.back();
    rooms.pop_back();
    if (shares) inUse.emplace(lastUses[id], id);
  }
}

std::string operandsOf(const Instruction& instruction) {
  switch (instruction.op) {
    case Op::constant:
    case Op::input:
    case Op::take: return fmt::format("{}", instruction.value);
    case Op::skip: return fmt::format("to {} if no %{}", instruction.b, instruction.mask);
    case Op::bound: return fmt::format("%{} by {:g} where %{}", instruction.a, instruction.value, instruction.b);
    case Op::select: return fmt::format("%{} ? %{} : %{}", instruction.c, instruction.a, instruction.b);
    default: break;
  }
  std::string words;
  for (const Id operand : {instruction.a, instruction.b, instruction.c})
    words += operand != kFalse ? fmt::format("%{} ", operand) : "";
  return words;
}

}  // namespace

Program scheduled(Builder& built, std::vector<Slot> slots) {
  fuse(built.code, liveIn(built, slots));
  Scheduler scheduler(built, liveIn(built, slots));
  Program program = scheduler.run(std::move(slots));
  const std::vector<Id> lastUses = lastUsesIn(program);
  listClearedFlags(program, lastUses);
  allocate(program, lastUses);
  return program;
}

std::string listingOf(const Program& program) {
  constexpr std::array kTypes{"", "flag", "f32", "f64"};
  constexpr std::array<std::string_view, static_cast<std::size_t>(Op::end) + 1> kOps{
      "constant",       "live",   "slot",    "input",  "add",           "subtract",
      "multiply",       "divide", "scale",   "shrink", "root",          "magnitude",
      "floor",          "widen",  "narrow",  "larger", "multiply-add",  "multiply-subtract",
      "subtract-twice", "length", "call",    "less",   "less-or-equal", "equal",
      "both",           "either", "but-not", "select", "fail",          "bound",
      "loop",           "phi",    "repeat",  "skip",   "pass",          "slide",
      "take",           "commit", "end"};
  std::string text;
  for (Id id = 0; id < program.code.size(); ++id) {
    const Instruction& instruction = program.code[id];
    const auto slot = std::ranges::find(program.slots, id, &Slot::id);
    const std::string remark = slot != program.slots.end() ? slot->name
                               : instruction.line > 0      ? fmt::format("line {}", instruction.line)
                                                           : "";
    text += id == 0                 ? "once:\n"
            : id == program.frame   ? "each frame:\n"
            : id == program.onInput ? "when the input changes:\n"
                                    : "";
    text += fmt::format("{:5}  {:4} {:17} {:31} {}", id, kTypes.at(static_cast<std::size_t>(instruction.type)),
                        kOps.at(static_cast<std::size_t>(instruction.op)), operandsOf(instruction), remark);
    text.erase(text.find_last_not_of(' ') + 1).push_back('\n');
  }
  return text;
}

}  // namespace locosim::script::lanes
