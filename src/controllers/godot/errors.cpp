#include "controllers/godot/errors.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "base/words.hpp"
#include "model/controller.hpp"

namespace locosim::godot {
namespace {

/// Parts of the names by which code moves a body, reads the player's hands, or changes a state machine.
constexpr auto kMovingWords = std::to_array<std::string_view>(
    {"velocity", "move_and_", "apply_", "Input.", "is_action", "state", "State", "position", "gravity"});

/// From this line, counted from 1, to the end of its function. For an `@onready`, the rest of those are lost too.
std::string restOfFunction(const ScriptFile& script, std::size_t number) {
  const std::vector<std::string_view> lines = linesOfCode(script.code);
  const auto isTopLevel = [](std::string_view line) { return line.find_first_not_of(" \t\r)") == 0; };
  if (number == 0 || number > lines.size()) return script.code;
  const bool isInitialiser = lines[number - 1].starts_with("@onready") || lines[number - 1].starts_with("var ");
  std::string rest(lines[number - 1]);
  for (const std::string_view line : std::span(lines).subspan(number)) {
    if (!isInitialiser && isTopLevel(line)) break;
    if (!isInitialiser || line.starts_with("@onready") || line.starts_with("var ")) (rest += '\n') += line;
  }
  return rest;
}

/// Itself, or through any function of the character that it calls.
bool bearsOnMovement(std::string code, const GameCharacter& character) {
  std::vector<std::pair<std::string, std::string>> uncalled;  // names and bodies
  for (const ScriptFile* script : character.scripts) {
    for (const std::size_t at : usesOf("func", script->code)) {
      const std::string_view rest = std::string_view(script->code).substr(at + 4);
      uncalled.emplace_back(trimmed(rest.substr(0, rest.find('('))),
                            restOfFunction(*script, lineOf(script->code, rest)));
    }
  }
  const auto takeIfCalled = [&](const auto& function) {
    const bool isCalled = mentions(code, function.first);
    if (isCalled) code += function.second;
    return isCalled;
  };
  while (std::erase_if(uncalled, takeIfCalled) > 0) {
  }
  return std::ranges::any_of(kMovingWords, [&](std::string_view word) { return code.find(word) != kNotFound; }) ||
         std::ranges::any_of(character.stats,
                             [&](const GameStat& stat) { return stat.node == "." && mentions(code, stat.key); });
}

}  // namespace

void ErrorJudge::hear(const ScriptError& error, const GameCharacter& character) {
  const std::lock_guard lock(mutex_);
  const std::string words = fmt::format("{}:{}: {}", printable(project_.fileAt(error.path)), error.line,
                                        printable(error.message.substr(0, error.message.find_last_not_of('.') + 1)));
  if (error.path.starts_with(kHostFolder)) fail("this version of Godot cannot run locosim's own script: {}", words);
  const bool isBuiltIn = error.path.find("::") != kNotFound;
  for (const ScriptFile* script : character.scripts) {
    if (isBuiltIn ? !script->path.empty() : script->path != error.path) continue;
    const bool isWholeFile = error.message.starts_with("Parse Error") || error.message.starts_with("Compile Error");
    if (bearsOnMovement(isWholeFile ? script->code : restOfFunction(*script, error.line), character))
      throw StepFailure(words);
  }
  if (!held_.empty()) return;
  held_ = "the game has a script error, which is passed over since it is not in the character's movement: " + words;
  if (isNoting_) notes_(held_);
}

void ErrorJudge::beginNoting() {
  isNoting_ = true;
  if (!held_.empty()) notes_(held_);
}

}  // namespace locosim::godot
