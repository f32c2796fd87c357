// A Godot scene as a preset: played by the engine, or read for the stats of a script.
#pragma once

#include "io/godot/character.hpp"
#include "io/preset_file.hpp"

namespace locosim::godot {

/// For each input that the preset names, its action; empty for none.
using NamedActions = std::vector<std::pair<std::string, std::string>>;

/// The stick's four ways, and then the buttons.
std::vector<std::string_view> inputNames();

/// Whether a reference such as "level.tscn#Player" is to a scene, a resource or a project.godot.
bool isGodotReference(const std::string& reference);

/// The file of such a reference, and the characters in it that it may mean.
struct Referenced {
  explicit Referenced(const std::string& reference);
  /// Throws Error if there are several.
  [[nodiscard]] const GameCharacter& only() const;
  [[noreturn]] void refuseSeveral(const std::vector<const GameCharacter*>& some) const;

  std::string file;
  std::unique_ptr<Project> project;
  std::vector<GameCharacter> characters;
};

/// By its whole name, or by its last parts if only one ends so. Null if there is none.
const GameStat* statMeantBy(const GameCharacter& character, std::string_view name);

/// The stats of a script, from those of the same names in the file. No engine runs. Throws Error.
LoadedPreset readStatsFor(const Controller& script, const std::string& reference, const Notes& notes);

// These are defined by controllers/list.cpp.

/// The engine to run. Otherwise it is $GODOT or $GODOT_BIN, and nothing else is ever tried.
void nameEngine(std::string path);
/// Runs the engine to find the character. The same files give the same controller. Throws Error.
const Controller& loadScene(const std::string& reference, const NamedActions& actions, const Notes& notes);

}  // namespace locosim::godot
