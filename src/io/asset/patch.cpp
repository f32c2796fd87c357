#include <algorithm>

#include "base/format.hpp"
#include "base/numbers.hpp"
#include "base/words.hpp"
#include "io/asset/asset.hpp"
#include "io/asset/component.hpp"
#include "io/files/text.hpp"

namespace locosim {
namespace {

bool holds(const YamlField& field, StatId stat, float value) {
  try {
    return statOfField(stat, field) == value;
  } catch (const Error&) {
    return false;  // a patch may be what repairs it
  }
}

struct AssetEdit {
  std::string_view replaced;
  std::string text;
  FieldChange change;
};

constexpr std::uint64_t kLinesOfOverride = 4;

/// At the head of the instance's list; Unity sorts that when it next saves.
AssetEdit newOverride(const StatField& field, const UnityFile& file, FieldChange change) {
  const PrefabLink& link = *field.object->link;
  if (!link.modifications || (!link.modifications->value.empty() && link.modifications->value != "[]")) {
    fail("{}:{}: this instance has no list of m_Modifications to add to; open and save it in Unity", file.name,
         link.line);
  }
  const YamlField& head = *link.modifications;
  const char* colon = std::find(head.key.data(), head.value.data(), ':');
  const std::string_view rest = file.text.substr(static_cast<std::size_t>(colon + 1 - file.text.data()));
  YamlLines lines(rest);
  const std::string_view tail = lines.next().value_or(rest);
  const std::string_view ending(tail.data() + tail.size(), lines.rest().data());
  const std::string_view first = lines.next().value_or("");
  const std::size_t indent = trimmed(first).starts_with("- ") ? first.find('-') : head.indent;
  change.line = head.line + kLinesOfOverride - 1;
  change.isNewOverride = true;
  const std::string text = fmt::format(
      "{0}- target: {{fileID: {1}, guid: {2}, type: 3}}{0}  propertyPath: {3}{0}  value: {4}{0}  objectReference: "
      "{{fileID: 0}}",
      std::string(ending.empty() ? "\n" : ending) + std::string(indent, ' '), link.target, link.guid, field.path,
      change.to);
  return {head.value.empty() ? tail.substr(tail.size()) : tail, text, std::move(change)};
}

AssetEdit editOf(const StatField& field, float value, const UnityFile& file) {
  const YamlField& old = field.placed.field;
  const FieldChange change{std::string(field.written.key), old.line, std::string(old.value), floatText(value)};
  if (field.placed.file != &file) return newOverride(field, file, change);
  const bool needsSpace = *(old.value.data() - 1) == ':';
  return {old.value, (needsSpace ? " " : "") + change.to, change};
}

}  // namespace

std::string patchTarget(const std::string& reference, const LoadedPreset& preset) {
  const AssetReference read(preset.base.path);
  const bool follows = !read.character.empty() && isSameFile(reference, read.path);
  return follows ? reference + "#" + read.character : reference;
}

AssetPatch patchedAsset(const AssetFile& asset, const LoadedPreset& preset) {
  const Source& source = asset.source;
  requireKind(source, {FileKind::unityAsset}, "a Unity asset");
  if (source.head(4).find('\0') != std::string::npos) {
    fail("{}: it is saved as UTF-16, which Unity does not write; save it as UTF-8 first", source.name());
  }
  const std::string original = source.whole();
  std::string_view text = original;
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  PrefabResolver files({source.name(), text}, asset.findPrefab);
  const StatsComponent component = findStatsComponent(files, &preset.stats.controller(), asset.character);

  LoadedPreset shown;
  shown.stats = Stats(preset.stats.controller());
  if (FieldNames(preset.stats.description()).isStarterAssets) readStarterRules(component, shown);

  AssetPatch patch;
  std::vector<AssetEdit> edits;
  for (const StatId stat : preset.stats.idsWithSurface()) {
    const std::optional<StatField>& field = component.fields[stat.index()];
    if (!preset.stated[stat.index()]) continue;
    if (!field) {
      (stat->is(trait::rule) ? patch.rules : patch.withoutField).push_back(stat);
      if (shown.stated[stat.index()] && shown.stats[stat] == preset.stats[stat]) patch.rulesMet.push_back(stat);
    } else if (!holds(field->placed.field, stat, preset.stats[stat])) {
      edits.push_back(editOf(*field, preset.stats[stat], files.root()));
    }
  }
  std::ranges::stable_sort(edits, {}, [](const AssetEdit& edit) { return edit.replaced.data(); });
  const char* kept = original.data();
  std::uint64_t linesAdded = 0;
  for (AssetEdit& edit : edits) {
    // Several new overrides may take the place of one empty list.
    patch.bytes.append(kept, std::max(kept, edit.replaced.data())).append(edit.text);
    kept = edit.replaced.data() + edit.replaced.size();
    edit.change.line += linesAdded;
    linesAdded += edit.change.isNewOverride ? kLinesOfOverride : 0;
    patch.changes.push_back(std::move(edit.change));
  }
  patch.bytes.append(kept, original.data() + original.size());
  return patch;
}

}  // namespace locosim
