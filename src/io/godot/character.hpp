// What a project's files say of a character: which node it may be, its scripts, and its stats.
#pragma once

#include "io/godot/project.hpp"
#include "model/stats.hpp"

namespace locosim::godot {

/// A number or a flag in a script of the character, of its children, or of a resource that they hold.
struct GameStat {
  std::string name;
  StatKind kind = StatKind::amount;
  double value = 0;

  std::string node;      ///< From the character, which is ".". Empty for a setting of the project.
  std::string property;  ///< From that node, as in "jump:height", or the setting's key.
  std::string key;       ///< The last name in `property`, as a scene writes it.
  std::size_t part = 0;  ///< Of a vector.
  /// The whole vector, or the one number, as it is written where it takes effect. Empty for a setting's default.
  std::vector<std::string_view> parts = {};
  std::string file = {};  ///< That place, from "res://"; empty for a default, and for a built-in script.

  bool isLiteral = false;          ///< That place is its declaration.
  bool isExported = false;         ///< So a scene can override it.
  bool sharesLiteral = false;      ///< With another stat, so that a change must go into a scene instead.
  std::vector<Layer> layers = {};  ///< Those that could override it, the least first.
};

/// The part of a declaration's literal, as the engine is told of it.
std::string literalKey(std::string_view script, std::string_view name, std::size_t part);
/// What `part` of its literal can hold.
StatKind kindOfPart(const Declaration& declaration, std::string_view part);
/// The constants of a script whose values can be changed as it runs, with those that are worked out from them. The
/// others are needed where only a constant will do, as in a pattern of `match`.
std::vector<const Declaration*> changeableConstants(Project& project, const ScriptFile& script);

struct GameCharacter {
  std::string scene;  ///< From "res://".
  Object body;
  std::vector<const ScriptFile*> scripts;  ///< The body's own first.
  std::vector<GameStat> stats;

  /// Whether the code of any script has this text.
  [[nodiscard]] bool says(std::string_view text) const;
  [[nodiscard]] bool is2D() const { return body.type.ends_with("2D"); }
};

/// The scene's bodies that have scripts. If some of them read input, only those. With `chosen`, the node of that name
/// or path. Throws Error if there is none.
std::vector<GameCharacter> charactersIn(Project& project, const std::string& scene, const std::string& chosen);
/// The one object of a .tres.
GameCharacter characterInResource(Project& project, const std::string& path);

/// A scene that instances another.
struct Holder {
  std::string scene;
  std::vector<std::string> overrides;  ///< The stats to which it gives other values.
};

/// Those that instance the character's scene directly.
std::vector<Holder> holdersOf(Project& project, const GameCharacter& character);

}  // namespace locosim::godot
