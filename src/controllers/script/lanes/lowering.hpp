// Lowers a Lua function by executing its bytecode symbolically.
#pragma once

#include "controllers/script/lanes/intrinsics.hpp"

namespace locosim::script::lanes {

/// Writes what a call does to the builder, with all that it calls inlined. Returns its results, of which some may be
/// Sort::missing; or nothing, if every lane is left to Lua. Throws TooLarge.
std::optional<std::vector<Value>> lowerCall(Heap& heap, FrameHost& host, const Closure& function,
                                            const std::vector<Value>& arguments, int depth = 0);

}  // namespace locosim::script::lanes
