#include "cli/preset_options.hpp"

#include <algorithm>

#include "base/words.hpp"
#include "cli/console.hpp"
#include "io/stat_values.hpp"

namespace locosim {

Option presetOption() {
  return {"--preset", "PRESET", "A built-in name, a JSON file or a Unity asset; the default stats unless given"};
}

Option setOption() { return repeatable({"--set", "NAME=VALUE", "Change a stat or a rule"}); }

Lookup notingLookup() { return {.notes = note}; }

void applySetOptions(const Arguments& arguments, LoadedPreset& preset, const std::string& option) {
  for (const std::string& assignment : arguments.all(option)) {
    readOption(option, assignment, [&] {
      const auto [name, value] = splitAssignment(assignment, "topSpeed=7.5");
      const StatId stat = statNamed(name);
      preset.set(stat, parseStat(stat, value));
    });
  }
}

LoadedPreset presetFrom(const Arguments& arguments, const Lookup& lookup) {
  return presetsFrom(arguments, lookup).front();
}

std::vector<LoadedPreset> presetsFrom(const Arguments& arguments, const Lookup& lookup) {
  const std::vector<std::string> references = arguments.all("--preset");
  std::vector<LoadedPreset> presets;
  std::vector<std::string> names;
  for (const std::string& reference : references)
    names.push_back(presets.emplace_back(loadPreset(reference, lookup)).name);
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (std::count(names.begin(), names.end(), names[i]) > 1) presets[i].name = references[i];
  }
  if (presets.empty()) presets.emplace_back();
  for (LoadedPreset& preset : presets) applySetOptions(arguments, preset);
  return presets;
}

std::vector<StatId> statsNamedBy(const Arguments& arguments, const std::string& option) {
  std::vector<StatId> stats;
  for (const std::string& name : arguments.list(option))
    stats.push_back(readOption(option, name, [&] { return statNamed(name); }));
  return stats;
}

}  // namespace locosim
