#include "io/preset_file.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "base/words.hpp"
#include "io/asset/asset.hpp"
#include "io/files/paths.hpp"
#include "io/files/source.hpp"
#include "io/files/text.hpp"
#include "io/stat_values.hpp"
#include "model/controller.hpp"

namespace locosim {
namespace {

float statOf(StatId stat, JsonValue value) {
  if (value.kind() == JsonKind::text) return readAt(value, [&] { return parseStat(stat, value.text()); });
  const bool fits =
      value.kind() == JsonKind::number || (value.kind() == JsonKind::flag && stat->kind == StatKind::flag);
  if (!fits) value.refuse(mustBe(stat->name, acceptedValues(stat), value.described()));
  return readAt(value, [&] { return parseStat(stat, value.described()); });
}

[[noreturn]] void refuseUnknownStat(JsonValue member, const Stats& stats) {
  if (sameName(member.key(), "steps")) member.refuse("\"steps\" belongs in a trace; give this file as --trace");
  std::vector<std::string_view> names = namesIn(stats.ids());
  for (const Key& key : kPresetKeys) names.push_back(key.name);
  member.refuse(unknownName("stat", member.key(), names, "`locosim list stats` shows them all"));
}

void applyMembers(const std::vector<JsonValue>& members, LoadedPreset& preset) {
  std::bitset<kMostStats> seen;
  for (const JsonValue member : members) {
    const std::optional<StatId> stat = preset.stats.find(member.key());
    if (!stat) refuseUnknownStat(member, preset.stats);
    if (seen[stat->index()]) refuseRepeated(member, (*stat)->name);
    seen.set(stat->index());
    preset.set(*stat, statOf(*stat, member));
  }
}

LoadedPreset readExtending(const Located& file, const Notes& notes, std::vector<std::string>& extenders);

PresetBase readBase(JsonValue extends, const Located& file, const Notes& notes, std::vector<std::string>& extenders,
                    bool& fromAsset) {
  const std::string reference = textOf(extends);
  const Located base = readAt(extends, [&] { return locate(Shelf::presets, reference, {folderOf(file.path)}); });
  extenders.push_back(file.path);
  const auto isBase = [&](const std::string& path) { return isSameFile(path, base.path); };
  if (std::any_of(extenders.begin(), extenders.end(), isBase)) {
    extends.refuse(fmt::format("extending {} leads round in a circle; remove one \"extends\"", inQuotes(reference)));
  }
  if (extenders.size() > kMaxNesting) {
    extends.refuse(fmt::format("\"extends\" is nested deeper than the limit of {}; merge some presets", kMaxNesting));
  }
  const LoadedPreset loaded = readExtending(base, notes, extenders);
  fromAsset = loaded.fromAsset;
  return {base.path, loaded.stats};
}

LoadedPreset readExtending(const Located& file, const Notes& notes, std::vector<std::string>& extenders) {
  const FileKind kind = requireKind(file.source, {FileKind::json, FileKind::text, FileKind::unityAsset}, "a preset");
  if (const std::string extension = extensionOf(file.path);
      kind == FileKind::text && (extension == "csv" || extension == "tsv")) {
    fail("{}: this is a table, not a preset; give it as --trace, or recover a preset from it with `locosim fit`",
         file.source.name());
  }
  // Other text is broken, and is best explained as what its name says it is.
  const bool brokenAsset = kind == FileKind::text && extensionOf(file.path) == "asset";
  if (kind == FileKind::unityAsset || brokenAsset) {
    LoadedPreset asset = readAssetPreset(file, defaultController(), notes);
    asset.base = {file.path, asset.stats, true};
    asset.fromAsset = true;
    return asset;
  }
  const JsonDocument document(file.source);
  requireKnownVersion(document.root());
  const std::vector<std::string_view> keyNames = namesIn(kPresetKeys);
  std::bitset<kPresetKeys.size()> seen;
  std::vector<JsonValue> statMembers;
  LoadedPreset preset;
  preset.name.clear();
  for (const JsonValue member : membersOf(document.root(), "a preset")) {
    const std::optional<std::size_t> index = findName(keyNames, member.key());
    if (!index) {
      statMembers.push_back(member);
      continue;
    }
    const std::string_view key = keyNames[*index];
    if (seen[*index]) refuseRepeated(member, key);
    seen.set(*index);
    if (key == "name") preset.name = textOf(member);
    if (key == "description") preset.description = textOf(member);
    if (key == "extends") preset.base = readBase(member, file, notes, extenders, preset.fromAsset);
  }
  preset.stats = preset.base.stats;
  applyMembers(statMembers, preset);
  if (preset.name.empty()) preset.name = file.label;
  return preset;
}

}  // namespace

LoadedPreset loadPreset(const std::string& reference, const Lookup& lookup) {
  return readPreset(locate(Shelf::presets, reference, lookup), lookup.notes);
}

LoadedPreset readPreset(const Located& file, const Notes& notes) {
  std::vector<std::string> extenders;
  return readExtending(file, notes, extenders);
}

void applyStats(JsonValue object, LoadedPreset& preset) { applyMembers(membersOf(object, "a set of stats"), preset); }

std::string presetJson(const LoadedPreset& preset, const std::optional<std::string>& linkedFrom) {
  const bool links = linkedFrom && !preset.base.path.empty();
  const PresetBase base = links ? preset.base : PresetBase{"", Stats(preset.stats.controller())};
  JsonWriter json;
  json.beginObject().key("version").count(kFormatVersion);
  if (!preset.name.empty()) json.key("name").text(preset.name);
  if (!preset.description.empty()) json.key("description").text(preset.description);
  if (links) json.key("extends").text(pathFrom(folderOf(*linkedFrom), base.path));
  std::vector<StatId> written;
  for (const StatId stat : preset.stats.ids()) {
    const bool isOwn = preset.stated[stat.index()] && !base.isItself;
    if (isOwn || preset.stats[stat] != base.stats[stat]) written.push_back(stat);
  }
  writeStats(json, preset.stats, written);
  return json.end().result();
}

}  // namespace locosim
