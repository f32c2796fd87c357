#include "cli/preset_output.hpp"

#include "base/compose.hpp"
#include "base/words.hpp"
#include "cli/console.hpp"
#include "io/files/output.hpp"
#include "io/stat_values.hpp"

namespace locosim {
namespace {

/// A preset may give way to its own new version, but no other input may.
Replace replaceFor(const Arguments& arguments, const std::string& path) {
  return isSameFile(path, arguments.text("--preset").value_or("")) ? Replace::inputs : Replace::others;
}

/// A patch carries only some stats, so an asset that began unlike the preset will not feel as the report says.
void noteWhatStillDiffers(const std::string& asset, const LoadedPreset& preset) {
  std::vector<std::string_view> names;
  for (const StatId stat : statsThatDiffer(loadPreset(asset).stats, preset.stats)) {
    if (stat->group != StatGroup::rule) names.push_back(stat->name);
  }
  if (names.empty()) return;
  note(compose("{} still differs from this result in {}; to start from its own stats, give it as --preset too",
               printable(asset), join(names)));
}

}  // namespace

Option presetOutputOption() { return {"-o,--output", "FILE", "Write the result to this JSON preset"}; }

void requirePresetOutputs(const Arguments& arguments) {
  if (const std::optional<std::string> path = arguments.text("--output")) {
    requireReplaceable(*path, replaceFor(arguments, *path));
    if (hasUnityExtension(*path) || extensionOf(*path) == "csv") {
      refuseOption("-o", *path, "a preset is JSON; name a .json file, or edit an asset with --patch");
    }
  }
  requirePatchable(arguments);
}

void writeReportBesidePreset(const Arguments& arguments, const std::string& report) {
  if (arguments.text("--output") == "-") return writeToStandardError(report);
  writeWholeFile("-", report);
}

void savePreset(const Arguments& arguments, const LoadedPreset& preset) {
  if (const std::optional<std::string> path = arguments.text("--output")) {
    const bool hasPlace = *path != "-" && kindOfPath(*path) != PathKind::deviceOrPipe;
    writeWholeFile(*path, presetJson(preset, hasPlace ? path : std::nullopt), replaceFor(arguments, *path));
    if (*path != "-") note(compose("wrote {}", printable(*path)));
  }
}

void patchToMatch(const Arguments& arguments, const LoadedPreset& preset) {
  applyPatch(arguments, preset);
  if (const std::optional<std::string> asset = arguments.text("--patch")) noteWhatStillDiffers(*asset, preset);
}

}  // namespace locosim
