// Lua's operators and the library's functions, as instructions. All throw Detour for what Lua must do itself.
#pragma once

#include <span>

#include "controllers/script/lanes/values.hpp"

namespace locosim::script::lanes {

/// `op` is one from Opcode::add to Opcode::idiv.
Case arithmetic(Heap& heap, Opcode op, const Case& a, const Case& b);
Case negated(const Case& value);
Case joined(Heap& heap, std::span<const Case> parts);
Flag truthOf(Heap& heap, const Value& value);
Flag areEqual(Heap& heap, const Value& a, const Value& b);

/// What a function of the library needs of the frame.
class FrameHost {
 public:
  virtual ~FrameHost() = default;
  virtual void move(const Case& body) = 0;
  /// The character is being measured, so a lerp that may diverge has to be looked into.
  virtual Flag isJudged() = 0;
};

/// Its results. The function must not be the script's own.
std::vector<Value> callLibrary(Heap& heap, FrameHost& host, const Closure& function, std::span<const Case> arguments);

}  // namespace locosim::script::lanes
