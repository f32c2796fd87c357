#include "command/patching.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "base/words.hpp"
#include "command/console.hpp"
#include "io/asset/asset.hpp"
#include "io/files/output.hpp"
#include "io/godot/patch.hpp"
#include "io/godot/preset.hpp"
#include "io/stat_values.hpp"

namespace locosim {
namespace {

/// What a patch did.
struct Patched {
  std::vector<std::pair<std::string, std::string>> originals;  ///< The path and the bytes of each file that changed.
  std::string report;

  void undo() const {
    for (const auto& [path, bytes] : originals) writeWholeFile(path, bytes, Replace::assets);
  }
};

std::string assignmentsText(const std::vector<StatId>& stats, const LoadedPreset& preset) {
  std::vector<std::string> parts;
  for (const StatId stat : stats)
    parts.push_back(fmt::format("{} = {}", stat->name, statText(stat, preset.stats[stat])));
  return join(parts);
}

std::string changesText(const std::string& file, const std::vector<FieldChange>& changes) {
  std::string text =
      fmt::format("{}: {} changed", printable(file), changes.empty() ? "nothing" : counted(changes.size(), "field"));
  for (const FieldChange& change : changes) {
    text += fmt::format("\n  {}: {} -> {} (line {}{})", printable(change.key), printable(change.from), change.to,
                        change.line, change.isNewOverride ? ", a new override" : "");
  }
  return text;
}

/// The command's preset as its files now have it, without --set. Nothing if it came down a pipe, which cannot be read
/// again.
std::optional<LoadedPreset> reloadedPreset(const Arguments& arguments) {
  const std::string reference = arguments.text("input").value_or(presetReferences(arguments).front());
  if (reference == "-" || kindOfPath(reference) == PathKind::deviceOrPipe) return std::nullopt;
  return loadPreset(reference);
}

// A Unity asset, prefab or scene.

/// With the character that is meant.
std::string assetToPatch(const Arguments& arguments) {
  std::string reference = *arguments.text("--patch");
  if (!arguments.has("--preset") && !arguments.has("input")) return reference;
  return patchTarget(reference, reloadedPreset(arguments).value_or(LoadedPreset()));
}

/// Writes nothing.
AssetPatch draftOfAssetPatch(const Arguments& arguments, const LoadedPreset& preset) {
  const std::string reference = assetToPatch(arguments);
  return patchedAsset(AssetFile(Source::inspect(AssetReference(reference).path), reference), preset);
}

void requirePatchableAsset(const Arguments& arguments, std::optional<LoadedPreset> preset) {
  if (preset) {
    preset->stated.reset();
    draftOfAssetPatch(arguments, *preset);
  }
  requireReplaceable(AssetReference(*arguments.text("--patch")).path, Replace::assets);
}

std::vector<StatId> statsNotInAsset(const Arguments& arguments, LoadedPreset preset) {
  preset.stated.set();
  AssetPatch patch = draftOfAssetPatch(arguments, preset);
  patch.withoutField.insert(patch.withoutField.end(), patch.rules.begin(), patch.rules.end());
  return patch.withoutField;
}

Patched patchAsset(const Arguments& arguments, const LoadedPreset& preset) {
  const std::string reference = assetToPatch(arguments);
  const std::string path = AssetReference(reference).path;
  Patched patched;
  AssetPatch patch;
  editFile(path, Replace::assets, [&](const Source& asset) {
    patch = patchedAsset(AssetFile(asset, reference), preset);
    if (!patch.changes.empty()) patched.originals = {{path, asset.whole()}};
    return patch.bytes;
  });

  std::string& report = patched.report;
  report = changesText(reference, patch.changes);
  if (!patch.withoutField.empty()) report += "\n  It has no field for " + assignmentsText(patch.withoutField, preset);
  for (const StatId met : patch.rulesMet) std::erase(patch.rules, met);
  std::erase_if(patch.rules, [](StatId stat) { return stat->group == "surface"; });
  if (!patch.rules.empty())
    report += "\n  Rules are code changes, since no asset holds them: " + assignmentsText(patch.rules, preset);
  return patched;
}

/// The preset that the patch is meant to change. That is the command's own if it reads the asset, as a scene reads a
/// prefab, and otherwise the asset alone.
LoadedPreset presetOfPatchedAsset(const Arguments& arguments, const Controller& controller) {
  const std::string reference = assetToPatch(arguments);
  const AssetReference patched(reference);
  if (const std::optional<LoadedPreset> own = reloadedPreset(arguments); own && own->fromAsset) {
    const AssetReference read(own->base.path);
    const bool isAnotherCharacter = isSameFile(read.path, patched.path) && read.character != patched.character;
    if (wasOpenedAsInput(patched.path) && !isAnotherCharacter) return *own;
  }
  return loadAsset(reference, controller);
}

// A Godot project, or one of its files.

bool patchesGodot(const Arguments& arguments) { return godot::isPatchTarget(*arguments.text("--patch")); }

/// The scene or the resource that holds the character.
std::string sceneToPatch(const Arguments& arguments, const LoadedPreset& preset) {
  std::string target = *arguments.text("--patch");
  if (!preset.gameScene.empty()) return preset.gameScene;
  if (godot::isGodotReference(target) && !preset.stats.description().source.empty()) return target;
  refuseOption("--patch", target,
               "this can be patched only for a character of a Godot project; give its scene as --preset, or name a "
               "Unity asset's file");
}

/// Writes nothing.
godot::ProjectPatch draftOfProjectPatch(const Arguments& arguments, const LoadedPreset& preset) {
  return godot::patchOf(sceneToPatch(arguments, preset), *arguments.text("--patch"), preset);
}

Patched patchProject(const Arguments& arguments, const LoadedPreset& preset) {
  const godot::ProjectPatch patch = draftOfProjectPatch(arguments, preset);
  for (const godot::FilePatch& file : patch.files) requireReplaceable(file.file, Replace::assets);
  Patched patched;
  std::vector<std::string> reports;
  try {
    for (const godot::FilePatch& file : patch.files) {
      editFile(file.file, Replace::assets, [&](const Source& /*unchanged*/) { return file.after; });
      patched.originals.emplace_back(file.file, file.before);
      reports.push_back(changesText(file.file, file.changes));
    }
  } catch (const Error&) {
    patched.undo();
    throw;
  }
  patched.report = reports.empty() ? changesText(*arguments.text("--patch"), {}) : join(reports, "\n");
  if (!patch.withoutField.empty())
    patched.report += "\n  The project has no place for " + assignmentsText(patch.withoutField, preset);
  return patched;
}

LoadedPreset presetOfPatchedProject(const Arguments& arguments, const LoadedPreset& result) {
  const std::string scene = sceneToPatch(arguments, result);
  const Controller& controller = result.stats.controller();
  if (controller.rules() != nullptr) return godot::readStatsFor(controller, scene, Lookup().notes);
  LoadedPreset read;
  read.stats = read.base.stats = Stats(godot::loadScene(scene, controller.description().actions, Lookup().notes));
  return read;
}

// Any kind of target.

void requireTargetName(const std::string& target) {
  if (target == "-" || kindOfPath(target) == PathKind::deviceOrPipe)
    refuseOption("--patch", target, "it edits a file in place; name the asset's file");
  if (const std::string extension = extensionOf(AssetReference(target).path); extension == "lua" || extension == "json")
    refuseOption(
        "--patch", target,
        "this is not a Unity asset; save the stats in a JSON preset with -o, which edits the --preset in place");
}

Patched writePatch(const Arguments& arguments, const LoadedPreset& preset) {
  requirePatchable(arguments, &preset);
  return patchesGodot(arguments) ? patchProject(arguments, preset) : patchAsset(arguments, preset);
}

/// The character as the game will now play it. Only what no file of the game can hold is taken from `result`: its
/// stated rules and surface, its tick and its tiles. Stats pair by name, as changed files may make a new controller.
Stats readBack(const Arguments& arguments, const LoadedPreset& result) {
  const LoadedPreset read = patchesGodot(arguments) ? presetOfPatchedProject(arguments, result)
                                                    : presetOfPatchedAsset(arguments, result.stats.controller());
  const std::vector<StatId> notHeld = statsNotPatchable(arguments, result);
  Stats stats = read.stats;
  for (const StatId stat : result.stats.idsWithSurface()) {
    const std::optional<StatId> same = stats.find(stat->name);
    if (!same) continue;
    // A JSON preset's own value would hide the game's.
    if (std::ranges::count(notHeld, stat) == 0) {
      stats[*same] = read.base.stats[*same];
    } else if (stat->is(trait::rule) && result.stated[stat.index()]) {
      stats[*same] = result.stats[stat];
    }
  }
  stats.fixedFps = result.stats.fixedFps;
  stats.tileSize = result.stats.tileSize;
  return stats;
}

/// A patch carries only the stated stats, and an override may hide even those. Empty if nothing differs.
std::string remarkOnDifference(const Arguments& arguments, const Stats& read, const LoadedPreset& result) {
  std::vector<std::string_view> names;
  for (const StatId stat : result.stats.ids()) {
    const std::optional<StatId> same = read.find(stat->name);
    if (stat->is(trait::rule)) continue;  // no file holds it
    if (!same || read[*same] != result.stats[stat]) names.push_back(stat->name);
  }
  if (names.empty()) return {};
  return fmt::format(
      "read back, the character differs from this result in {}; give --patch the file that has the "
      "last word on those{}",
      join(names), arguments.has("--preset") ? ", or leave out --preset to start from that file's own stats" : "");
}

}  // namespace

Option patchOption() {
  return {"--patch", "PATH",
          "Write the stats into this Unity asset, or this Godot file or project folder, keeping every other byte"};
}

std::vector<std::string> presetReferences(const Arguments& arguments) {
  const std::optional<std::string> target = arguments.text("--patch");
  if (!target || arguments.has("--preset")) return arguments.all("--preset");
  requireTargetName(*target);
  return {kindOfPath(*target) == PathKind::folder ? resolveIn(*target, "project.godot") : *target};
}

void requirePatchable(const Arguments& arguments, const LoadedPreset* preset) {
  if (!arguments.has("--patch")) return;
  requireTargetName(*arguments.text("--patch"));
  const std::optional<LoadedPreset> meant = preset != nullptr ? *preset : reloadedPreset(arguments);
  if (!patchesGodot(arguments)) return requirePatchableAsset(arguments, meant);
  if (meant) draftOfProjectPatch(arguments, *meant);
}

std::vector<StatId> statsNotPatchable(const Arguments& arguments, const LoadedPreset& preset) {
  if (!arguments.has("--patch")) return {};
  if (!patchesGodot(arguments)) return statsNotInAsset(arguments, preset);
  return godot::statsWithoutPlace(sceneToPatch(arguments, preset), *arguments.text("--patch"), preset.stats);
}

void applyPatch(const Arguments& arguments, const LoadedPreset& preset) {
  if (arguments.has("--patch")) note(writePatch(arguments, preset).report);
}

void patchToMatch(const Arguments& arguments, const LoadedPreset& preset) {
  if (!arguments.has("--patch")) return;
  applyPatch(arguments, preset);
  if (const std::string words = remarkOnDifference(arguments, readBack(arguments, preset), preset); !words.empty())
    note(words);
}

std::string patchOnTrial(const Arguments& arguments, const LoadedPreset& preset,
                         const std::function<bool(const Stats&)>& accepts) {
  if (!arguments.has("--patch")) return {};
  const Patched patched = writePatch(arguments, preset);
  std::string difference;
  try {
    const Stats read = readBack(arguments, preset);
    difference = remarkOnDifference(arguments, read, preset);
    if (accepts(read)) return difference.empty() ? patched.report : patched.report + "\n  When " + difference;
  } catch (const Error&) {
    patched.undo();
    throw;
  }
  patched.undo();
  return "nothing was patched, since a target would be missed" + (difference.empty() ? "" : "\n  When " + difference);
}

}  // namespace locosim
