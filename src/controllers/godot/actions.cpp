#include "controllers/godot/actions.hpp"

#include <algorithm>

#include "base/lists.hpp"
#include "base/words.hpp"

namespace locosim::godot {
namespace {

/// Lists between commas. Keys say more than names, which may be in any language.
struct Signs {
  std::string_view bindings;
  std::string_view words;
};

/// In the order of inputNames.
constexpr auto kSigns = std::to_array<Signs>({
    {"A,Left,axis 0-", "left"},
    {"D,Right,axis 0+", "right"},
    {"W,Up,axis 1-", "forward,up,front"},
    {"S,Down,axis 1+", "back,down"},
    {"Shift", "run,sprint"},
    {"Space,button 0,Up,W,Z,C", "jump"},
    {"Ctrl", "crouch,duck,sneak,crawl,slide"},
    {"", "dash,dodge,roll"},
    {"", "glide"},
    {"", "spin"},
    {"", "dive"},
    {"", "stomp,pound,slam"},
});

/// They have directions in their names too.
constexpr std::string_view kOtherPurposes = "cam,look,aim,zoom,menu,scroll,lean";

bool hasAnyOf(std::string_view words, const std::string& name) {
  return std::ranges::any_of(split(words, ','),
                             [&](const std::string& word) { return lowercase(name).find(word) != kNotFound; });
}

void addReadBy(const std::vector<const ScriptFile*>& scripts, const Look& look, std::vector<std::string>& read) {
  for (const ScriptFile* script : scripts) {
    for (const auto& [action, bindings] : look.actions) {
      for (const char quote : {'"', '\''}) {
        if (script->text.find(quote + action + quote) != kNotFound) addOnce(read, action);
      }
    }
    for (const std::string key : {"A", "D", "W", "S", "LEFT", "RIGHT", "UP", "DOWN", "SPACE", "SHIFT", "CTRL"}) {
      if (mentions(script->code, "KEY_" + key)) addOnce(read, "KEY_" + key);
    }
  }
}

int scoreOf(const std::string& action, std::size_t role, const Look& look) {
  const auto known = look.actions.find(action);
  const std::vector<std::string> bindings = known != look.actions.end() ? known->second : std::vector{action.substr(4)};
  const std::vector<std::string> usual = split(kSigns.at(role).bindings, ',');
  const auto first = std::ranges::find_first_of(usual, bindings, sameName);
  const bool isNamed = known != look.actions.end() && hasAnyOf(kSigns.at(role).words, action);
  if (hasAnyOf(kOtherPurposes, action) || (!isNamed && first == usual.end())) return 0;
  // Shift may as well be a dash, so for a button a name that means another one decides.
  for (std::size_t other = input::run; role >= input::run && !isNamed && other < kSigns.size(); ++other) {
    if (hasAnyOf(kSigns.at(other).words, action)) return 0;
  }
  const int byName = role >= input::run ? 30 : 10;
  return (isNamed ? byName : 0) + (first == usual.end() ? 0 : 20 - static_cast<int>(first - usual.begin()));
}

}  // namespace

std::vector<std::string> actionsRead(Project& project, const GameCharacter& character, const Look& look) {
  std::vector<std::string> read;
  addReadBy(character.scripts, look, read);
  if (!candidatesFor(input::right, read, look).empty() || !candidatesFor(input::forward, read, look).empty())
    return read;
  addReadBy(project.everyScript(), look, read);
  // The names may be in a scene, or be put together, as in "jump" + suffix.
  for (const auto& [action, bindings] : look.actions) {
    if (!action.starts_with("ui_")) addOnce(read, action);
  }
  return read;
}

std::vector<std::string> candidatesFor(std::size_t input, const std::vector<std::string>& read, const Look& look) {
  constexpr std::size_t kMostTried = 4;
  std::vector<std::string> candidates = read;
  std::erase_if(candidates, [&](const std::string& action) { return scoreOf(action, input, look) == 0; });
  std::ranges::stable_sort(candidates, std::greater(),
                           [&](const std::string& action) { return scoreOf(action, input, look); });
  candidates.resize(std::min(candidates.size(), kMostTried));
  return candidates;
}

}  // namespace locosim::godot
