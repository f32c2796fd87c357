// Reads through a script's text before it is played, for what it says and Lua would not do.
#pragma once

#include <set>

#include "controllers/script/declarations.hpp"

namespace locosim::script {

struct Review {
  std::string slip;  ///< The first, with its fix; or nothing.
  int line = 0;
  // These err toward yes.
  bool readsSurface = false;
  bool readsWholeSurface = false;                 ///< By a name that it works out, or through `super`.
  std::set<std::string_view> surfaceFields = {};  ///< Those that it names.
};

/// Of a script that Lua has compiled.
Review reviewOf(const Declarations& script);

}  // namespace locosim::script
