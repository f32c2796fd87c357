#include "cli/patch_option.hpp"

#include "base/compose.hpp"
#include "base/words.hpp"
#include "cli/console.hpp"
#include "io/files/output.hpp"
#include "io/stat_values.hpp"
#include "io/unity/asset_patch.hpp"

namespace locosim {
namespace {

/// The file is closed again on return, as Windows needs before it can be replaced.
AssetPatch patchOf(const std::string& path, const LoadedPreset& preset) {
  if (path == "-" || kindOfPath(path) == PathKind::deviceOrPipe) {
    refuseOption("--patch", path, "it edits a file in place; name the asset's file");
  }
  return patchedAsset(Source::open(path), preset);
}

std::string statsText(const std::vector<StatId>& stats, const LoadedPreset& preset) {
  std::vector<std::string> parts;
  for (const StatId stat : stats) parts.push_back(compose("{} = {}", stat->name, statText(stat, preset.stats[stat])));
  return join(parts);
}

}  // namespace

Option patchOption() { return {"--patch", "ASSET", "Write the stats into this Unity asset, keeping every other byte"}; }

void requirePatchable(const Arguments& arguments) {
  const std::optional<std::string> path = arguments.text("--patch");
  if (!path) return;
  patchOf(*path, {});
  requireReplaceable(*path, Replace::assets);
}

void applyPatch(const Arguments& arguments, const LoadedPreset& preset) {
  const std::optional<std::string> path = arguments.text("--patch");
  if (!path) return;
  const AssetPatch patch = patchOf(*path, preset);
  if (!patch.changes.empty()) writeWholeFile(*path, patch.bytes, Replace::assets);

  std::string report = compose("{}: {} changed", printable(*path),
                               patch.changes.empty() ? "nothing" : counted(patch.changes.size(), "field"));
  for (const FieldChange& change : patch.changes) {
    report +=
        compose("\n  {}: {} -> {} (line {})", printable(change.key), printable(change.from), change.to, change.line);
  }
  if (!patch.withoutField.empty()) report += "\n  It has no field for " + statsText(patch.withoutField, preset);
  if (!patch.rules.empty())
    report += "\n  Rules are code changes, since no asset holds them: " + statsText(patch.rules, preset);
  note(report);
}

}  // namespace locosim
