// As much of a GDScript file as stats need: what it declares at its top level, and which names its code uses.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace locosim::godot {

/// A `var` or a `const`. Its parts view the script's text.
struct Declaration {
  std::string_view keyword;
  std::string_view name;
  std::string_view type;         ///< Empty unless it is written out.
  std::string_view assignment;   ///< "=" or ":=", if there is an initialiser.
  std::string_view initialiser;  ///< Empty if there is none.
  bool isExported = false;
  bool isStatic = false;

  [[nodiscard]] bool isConstant() const { return keyword == "const"; }
};

class ScriptFile {
 public:
  /// Any text gives some result: it is for the engine to say what is not GDScript.
  ScriptFile(std::string resourcePath, std::string source);
  ScriptFile(const ScriptFile&) = delete;
  ScriptFile& operator=(const ScriptFile&) = delete;
  ~ScriptFile() = default;

  /// The same stretch of `code`, for a part of `text`; and the reverse.
  [[nodiscard]] std::string_view codeOf(std::string_view part) const;
  [[nodiscard]] std::string_view textOf(std::string_view part) const;
  /// Whether any code assigns it, other than where it is declared. With `asMember`, only as in `other.name = 1`.
  [[nodiscard]] bool assigns(std::string_view name, bool asMember) const;

  const std::string path;  ///< From "res://". Empty for one that is built into a scene.
  const std::string text;
  const std::string code;  ///< The text, with spaces in the place of its comments and of what its strings hold.
  std::string className;
  std::string base;  ///< What it extends: a class's name, or a path.
  std::vector<Declaration> declarations;
};

/// The numbers in a literal: one for a number, `true` or `false`, and one for each part of a vector. None if it is
/// anything else. Scenes write theirs alike.
std::vector<std::string_view> partsOfLiteral(std::string_view literal);
/// Of one such part.
double valueOfPart(std::string_view part);

/// The places in `code` where this is a whole word.
std::vector<std::size_t> usesOf(std::string_view word, std::string_view code);
inline bool mentions(std::string_view code, std::string_view word) { return !usesOf(word, code).empty(); }
/// They view `code`.
std::vector<std::string_view> linesOfCode(std::string_view code);

}  // namespace locosim::godot
