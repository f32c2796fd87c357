// What a script's globals `stats`, `memory`, `states`, `collider` and `inherits` say.
#pragma once

#include <deque>

#include "controllers/script/fields.hpp"
#include "controllers/script/sandbox.hpp"
#include "controllers/script/slide.hpp"

namespace locosim::script {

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
  /// Of `body`. After these come those in `memory`, and then those of kContactFields that the script reads.
  std::vector<Field> fields{kBodyFields.begin(), kBodyFields.end()};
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

}  // namespace locosim::script
