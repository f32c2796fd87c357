// What a script's globals `stats`, `memory`, `states`, `collider` and `inherits` say.
#pragma once

#include <deque>

#include "controllers/script/sandbox.hpp"
#include "controllers/script/slide.hpp"
#include "model/rules.hpp"

namespace locosim::script {

enum class FieldKind { number, flag, vec };

/// A name in `memory`.
struct MemoryField {
  std::string_view name;
  FieldKind kind;
  std::size_t slot;  ///< A vec has the next too.
};

/// What `move` last touched. A name in `memory` hides one of these.
inline constexpr std::array<MemoryField, 4> kContactFields{{{"on_wall", FieldKind::flag, contact::onWall},
                                                            {"on_ceiling", FieldKind::flag, contact::onCeiling},
                                                            {"slope", FieldKind::number, contact::slope},
                                                            {"wall_normal", FieldKind::vec, contact::wallNormalX}}};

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
  std::vector<MemoryField> memory;  ///< And then those of kContactFields that the script reads.
  std::vector<EarlyRead> earlyReads;
  Collider collider;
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
