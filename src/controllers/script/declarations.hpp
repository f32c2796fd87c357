// What a script's globals `stats`, `memory`, `states` and `inherits` say.
#pragma once

#include <deque>

#include "controllers/script/sandbox.hpp"
#include "model/rules.hpp"

namespace locosim::script {

enum class FieldKind { number, flag, vec };

/// A name in `memory`.
struct MemoryField {
  std::string_view name;
  FieldKind kind;
  std::size_t slot;  ///< A vec has the next too.
};

/// A stat that the file read as it ran, when only the default was known.
struct EarlyRead {
  StatId stat;
  int line;
};

/// The description views the rest, so it never moves.
class Declarations {
 public:
  /// Of a script that has run and is not yet sealed. Throws Error.
  Declarations(Sandbox& sandbox, const std::string& name, const std::string& path, std::string_view source);
  Declarations(const Declarations&) = delete;
  Declarations& operator=(const Declarations&) = delete;
  ~Declarations() = default;

  Description description;
  std::vector<MemoryField> memory;
  std::vector<EarlyRead> earlyReads;
  std::size_t unlockSlot = 0;  ///< Holds the clock at which a lock ends.
  bool setsState = false;      ///< Or else the state follows from each frame's result.
  bool hasStart = false;

 private:
  class Reader;
  std::deque<std::string> words_;
  std::deque<std::vector<std::string_view>> choices_;
  std::deque<StatInfo> stats_;
};

/// The fields of `body` that every script has.
inline constexpr std::array<std::string_view, 8> kBodyFields{"velocity", "position", "vel_y",    "pos_y",
                                                             "floor_y",  "facing",   "grounded", "state"};

}  // namespace locosim::script
