#include "io/unity/asset_patch.hpp"

#include <map>

#include "base/compose.hpp"
#include "base/numbers.hpp"
#include "io/file_kind.hpp"
#include "io/unity/asset_preset.hpp"
#include "io/unity/component.hpp"

namespace locosim {
namespace {

bool holds(const YamlField& field, StatId stat, float value) {
  try {
    return statOfField(stat, field) == value;
  } catch (const Error&) {
    return false;  // a patch may be what repairs it
  }
}

}  // namespace

AssetPatch patchedAsset(const Source& asset, const LoadedPreset& preset) {
  requireKind(asset, {FileKind::unityAsset}, "a Unity asset");
  if (asset.head(4).find('\0') != std::string::npos) {
    fail("{}: it is saved as UTF-16, which Unity does not write; save it as UTF-8 first", asset.name());
  }
  const std::string original = asset.whole();
  std::string_view text = original;
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  const StatsComponent component = findStatsComponent(text, asset.name());

  AssetPatch patch;
  std::map<std::uint64_t, StatId> byLine;
  for (const StatId stat : kAllStats) {
    const std::optional<YamlField>& field = component.fields[stat.index()];
    if (!preset.stated[stat.index()]) continue;
    if (!field) {
      (stat->group == StatGroup::rule ? patch.rules : patch.withoutField).push_back(stat);
    } else if (!holds(*field, stat, preset.stats[stat])) {
      byLine.emplace(field->line, stat);
    }
  }
  patch.bytes.reserve(original.size() + byLine.size() * kMaxNumberLength);
  const char* kept = original.data();
  for (const auto& [line, stat] : byLine) {
    const YamlField& field = *component.fields[stat.index()];
    patch.changes.push_back({std::string(field.key), line, std::string(field.value), floatText(preset.stats[stat])});
    patch.bytes.append(kept, field.value.data());
    if (patch.bytes.ends_with(':')) patch.bytes += ' ';
    patch.bytes += patch.changes.back().to;
    kept = field.value.data() + field.value.size();
  }
  patch.bytes.append(kept, original.data() + original.size());
  return patch;
}

}  // namespace locosim
