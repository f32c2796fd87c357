// Which names a script can read and assign, as its bytecode shows. What it cannot read need not be passed in, and what
// it cannot assign needs no guard and no reading back, which is where most of a frame's time would go.
#pragma once

#include <lua.h>

#include <set>
#include <string>
#include <string_view>

namespace locosim::script {

/// A name stands for a global, and for that field of any table. The answers err toward yes.
struct Usage {
  std::set<std::string, std::less<>> mentioned;
  std::set<std::string, std::less<>> assigned;  ///< Inside functions, since the file itself runs only once.
  bool readsAny = false;                        ///< As in x = t[name].
  bool assignsAny = false;
  bool assignsOuterLocals = false;  ///< Those declared outside the function that assigns them.

  bool callsMove = false;
  bool movesLast = true;  ///< Each call of `move` is the last thing that its function does.

  [[nodiscard]] bool assigns(std::string_view name) const { return assignsAny || assigned.contains(name); }
  [[nodiscard]] bool uses(std::string_view name) const { return readsAny || assignsAny || mentioned.contains(name); }
};

/// Of the chunk on top of the stack.
Usage usageOf(lua_State* lua);

}  // namespace locosim::script
