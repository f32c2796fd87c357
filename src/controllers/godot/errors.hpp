// Which of a game's script errors spoil the character's movement.
#pragma once

#include <mutex>

#include "controllers/godot/host.hpp"

namespace locosim::godot {

/// Any number of threads may use it at once.
class ErrorJudge {
 public:
  ErrorJudge(const Project& project, Notes notes) : project_(project), notes_(std::move(notes)) {}

  /// An error ends the function that it is in. Throws StepFailure, with the file and the line, if that is in one of the
  /// character's scripts and what is left of it bears on movement. Of all other errors, the first is a note.
  void hear(const ScriptError& error, const GameCharacter& character);
  /// Until this is called, that note is held back, since the command may yet fail with a better message.
  void beginNoting();

 private:
  const Project& project_;
  Notes notes_;
  std::mutex mutex_;
  std::string held_;
  bool isNoting_ = false;
};

}  // namespace locosim::godot
