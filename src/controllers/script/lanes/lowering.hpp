// Lowers a Lua function by executing its bytecode symbolically.
#pragma once

#include <span>

#include "controllers/script/lanes/values.hpp"

namespace locosim::script::lanes {

/// Writes what a call does to the builder, with all that it calls inlined. Returns its results, of which some may be
/// Sort::missing; or nothing, if every lane is left to Lua. Throws TooLarge.
std::optional<std::vector<Value>> lowerCall(Heap& heap, const Closure& function, const std::vector<Value>& arguments,
                                            int depth = 0);

// Lua's operators and the library's functions, from intrinsics.cpp. All throw Detour for what Lua must do itself.

/// `op` is one from Opcode::add to Opcode::idiv.
Case arithmetic(Heap& heap, Opcode op, const Case& a, const Case& b);
Case negated(const Case& value);
Case joined(Heap& heap, std::span<const Case> parts);
Flag truthOf(Heap& heap, const Value& value);
Flag areEqual(Heap& heap, const Value& a, const Value& b);
/// Its results. The function must not be the script's own.
std::vector<Value> callLibrary(Heap& heap, const Closure& function, std::span<const Case> arguments);

// A loop of the script, unrolled or as a loop of the program, from loops.cpp.

/// Snapshots, by the instruction that they go to.
using Arrivals = std::map<std::size_t, std::vector<Snapshot>>;

/// Goes on with the lanes of all of them. There must be one.
void resumeAll(Heap& heap, std::vector<Snapshot> snapshots);

enum class LoopKind {
  walk,   ///< Through a table.
  count,  ///< Between constants.
  any,
};

/// `iterate` lowers one pass from the heap's present snapshot, and returns where its lanes go. Those that go to
/// `header` make another. Returns where they all go in the end.
Arrivals lowerLoop(Heap& heap, std::size_t header, LoopKind kind, const std::function<Arrivals()>& iterate);

}  // namespace locosim::script::lanes
