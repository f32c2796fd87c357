#include "io/godot/preset.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "base/numbers.hpp"
#include "base/words.hpp"
#include "io/asset/asset.hpp"
#include "io/files/output.hpp"
#include "io/stat_values.hpp"
#include "model/controller.hpp"

namespace locosim::godot {

std::vector<std::string_view> inputNames() {
  std::vector<std::string_view> names{"left", "right", "forward", "back"};
  names.insert(names.end(), kButtonNames.begin(), kButtonNames.end());
  return names;
}

bool isGodotReference(const std::string& reference) { return hasGodotExtension(AssetReference(reference).path); }

Referenced::Referenced(const std::string& reference) {
  const AssetReference parts(reference);
  file = parts.path;
  project = std::make_unique<Project>(file);
  const std::string extension = extensionOf(file);
  if (extension == "tres") {
    characters = {characterInResource(*project, project->pathOf(file))};
  } else {
    characters =
        charactersIn(*project, extension == "godot" ? project->mainScene() : project->pathOf(file), parts.character);
  }
}

const GameCharacter& Referenced::only() const {
  if (characters.size() == 1) return characters.front();
  std::vector<const GameCharacter*> all;
  for (const GameCharacter& character : characters) all.push_back(&character);
  refuseSeveral(all);
}

void Referenced::refuseSeveral(const std::vector<const GameCharacter*>& some) const {
  std::vector<std::string> names;
  for (const GameCharacter* character : some) names.push_back(printable(file + '#' + character->body.path));
  fail("{}: it has {} that may be the player; choose one of {}", printable(file), counted(some.size(), "character"),
       join(names));
}

const GameStat* statMeantBy(const GameCharacter& character, std::string_view name) {
  std::vector<const GameStat*> endingSo;
  for (const GameStat& stat : character.stats) {
    // A name in a script has no dot or slash.
    std::string flat = stat.name;
    std::ranges::replace_if(
        flat, [](char c) { return c == '.' || c == '/'; }, '_');
    if (stat.name == name || sameName(flat, name)) return &stat;
    for (std::size_t at = 0; (at = stat.name.find_first_of("./", at)) != kNotFound;) {
      if (sameName(flat.substr(++at), name)) endingSo.push_back(&stat);
    }
  }
  return endingSo.size() == 1 ? endingSo.front() : nullptr;
}

LoadedPreset readStatsFor(const Controller& script, const std::string& reference, const Notes& notes) {
  const Referenced source(reference);
  const GameCharacter& character = source.only();
  LoadedPreset preset{stemOf(source.file), "", Stats(script), {}, {}};
  std::vector<std::string_view> lacking;
  for (const StatId stat : preset.stats.ids()) {
    const GameStat* found = stat->is(trait::rule) ? nullptr : statMeantBy(character, stat->name);
    if (found == nullptr && !stat->is(trait::rule)) lacking.push_back(stat->name);
    if (found == nullptr) continue;
    try {
      preset.set(stat, parseStat(stat, doubleText(found->value)));
    } catch (const Error& error) {
      fail("{}: {}; give the script's stat the same sign and range",
           printable(found->file.empty() ? source.file : source.project->fileAt(found->file)), error.what());
    }
  }
  const std::string name = printable(script.description().name);
  if (preset.stated.none()) {
    fail("{}: it has none of the stats of {}; name the script's after the game's, which are {}", printable(reference),
         name, printable(join(namesIn(character.stats))));
  }
  if (!lacking.empty())
    notes(fmt::format("{} has no {}, so {} keeps its own", printable(reference), join(lacking), name));
  preset.base = {reference, preset.stats, true};
  preset.gameScene = reference;
  return preset;
}

}  // namespace locosim::godot
