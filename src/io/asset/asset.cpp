#include "io/asset/asset.hpp"

#include <algorithm>
#include <bit>
#include <charconv>

#include "base/format.hpp"
#include "base/numbers.hpp"
#include "base/words.hpp"
#include "io/asset/component.hpp"
#include "io/files/output.hpp"
#include "io/files/text.hpp"
#include "io/stat_values.hpp"

namespace locosim {
namespace {

/// The groups of which the asset has no field at all.
struct Absences {
  std::vector<std::string_view> switchedOff;
  std::vector<std::string_view> withoutSwitch;
};

Absences switchOffAbsentMoves(LoadedPreset& preset, const FieldNames& names) {
  Absences absent;
  const std::vector<StatId>& all = preset.stats.ids();
  for (auto first = all.begin(); first != all.end(); ++first) {
    const std::string_view group = (*first)->group;
    const auto inGroup = [&](StatId stat) { return stat->group == group; };
    const auto statedInGroup = [&](StatId stat) { return inGroup(stat) && preset.stated[stat.index()]; };
    if ((*first)->is(trait::rule) || names.isScripts(*first) || std::any_of(all.begin(), first, inGroup) ||
        std::any_of(first, all.end(), statedInGroup))
      continue;
    bool hasSwitch = false;
    for (const StatId stat : all) {
      if (!inGroup(stat) || !stat->is(trait::switchesMove)) continue;
      preset.stats[stat] = 0;
      hasSwitch = true;
    }
    (hasSwitch ? absent.switchedOff : absent.withoutSwitch).push_back(group);
  }
  return absent;
}

std::vector<std::string_view> statsLacking(const StatsComponent& component, const FieldNames& names) {
  std::vector<std::string_view> lacking;
  for (const StatId stat : names.description.stats) {
    if (!stat->is(trait::rule | trait::optional) && !component.fields[stat.index()]) lacking.push_back(stat->name);
  }
  return lacking;
}

/// A number or a curve of the game's own. A reference, a text or a list is unlikely to.
bool mayAffectMovement(const YamlField& field) {
  if (!field.scalar) return !field.nested && field.value.empty() && lowercase(field.key).find("curve") != kNotFound;
  // Unity packs a list of integers into eight hex digits each.
  const bool isPacked = field.value.size() % 8 == 0 && field.value.find_first_of(".-") == kNotFound;
  return !field.key.starts_with("m_") && !isPacked && parseNumber(yamlText(field.value));
}

/// The end of the note: fields that were not used, though they matter or may.
std::string remarksOnOtherFields(const StatsComponent& component, const FieldNames& names) {
  constexpr int kMostExamined = 1000;  // real assets have 300 at most, and comparing names is slow
  const std::vector<std::string_view> lacking = statsLacking(component, names);
  std::vector<std::string> unsimulated;
  std::vector<std::string> alike;
  YamlFields fields(component.object->document);
  for (int examined = 0; examined < kMostExamined;) {
    const std::optional<YamlField> field = fields.next();
    if (!field) break;
    if (field->nested && !component.nested) continue;
    ++examined;
    const std::optional<Spelling> spelling = field->scalar ? names.statSpelt(field->key) : std::nullopt;
    if (spelling) {
      const YamlField& used = component.fields[spelling->stat.index()]->written;
      if (used.line != field->line)
        alike.push_back(fmt::format("{} (like {})", inQuotes(field->key), printable(used.key)));
    } else if (names.isOutOfScope(field->key)) {
      if (names.isUnsimulated(field->key, field->value)) unsimulated.push_back(printable(field->key));
    } else if (const std::optional<std::string_view> near = nearestName(lacking, bareName(field->key))) {
      alike.push_back(fmt::format("{} (like {})", inQuotes(field->key), *near));
    } else if (mayAffectMovement(*field)) {
      unsimulated.push_back(printable(field->key));
    }
  }
  return (unsimulated.empty() ? "" : "; not simulated: " + join(unsimulated)) +
         (alike.empty() ? "" : "; not read: " + join(alike));
}

bool isOf(const AssetProfile::Edition& edition, const LoadedPreset& preset) {
  const auto isStated = [&](std::string_view name) { return preset.stated[preset.stats.find(name)->index()]; };
  return std::ranges::any_of(edition.has, isStated) && std::ranges::none_of(edition.lacks, isStated);
}

std::string noteOn(const StatsComponent& component, const FieldNames& names, const LoadedPreset& preset,
                   const Absences& absent) {
  std::string text = fmt::format("read {}, defaulted {}", counted(preset.stated.count(), "stat"),
                                 statsLacking(component, names).size());
  std::vector<std::string> defaulted;
  if (!absent.withoutSwitch.empty()) defaulted.push_back("all of " + join(absent.withoutSwitch));
  std::vector<std::string> overridden;
  for (const StatId stat : preset.stats.ids()) {
    const std::optional<StatField>& field = component.fields[stat.index()];
    if (!field && names.isScripts(stat) && !stat->is(trait::rule)) defaulted.emplace_back(stat->name);
    if (field && field->placed.file != field->object->file) overridden.emplace_back(stat->name);
  }
  if (!defaulted.empty()) text += fmt::format(" ({})", join(defaulted, absent.withoutSwitch.empty() ? ", " : "; "));
  if (component.object->link) text += fmt::format("; inherited from {}", component.object->file->name);
  if (!overridden.empty()) text += "; overridden: " + join(overridden);
  if (!absent.switchedOff.empty()) text += "; switched off, having no fields: " + join(absent.switchedOff);
  for (const StatId stat : preset.stats.ids()) {
    if (stat->is(trait::cap) && preset.stats[stat] == stat->bounds.high) {
      text += fmt::format("; {} has no cap, and is read as {}", stat->name, stat->bounds.high);
    }
  }
  for (const AssetProfile::Edition& edition : names.profile.editions) {
    if (isOf(edition, preset)) text += fmt::format("; {}", edition.remark);
  }
  return text;
}

}  // namespace

float statOfField(StatId stat, const YamlField& field) {
  const std::string text = yamlText(field.value);
  const bool unlimited = text == "Infinity" || parseNumber(text).value_or(0) > 1e38;
  if (unlimited && stat->is(trait::cap)) return static_cast<float>(stat->bounds.high);
  // Unity writes an enum as its index.
  for (std::size_t i = 0; i < stat->choices.size(); ++i) {
    if (text == std::to_string(i)) return static_cast<float>(i);
  }
  // Older editors may write a float's bits, as in 0x3f800000(1).
  constexpr std::size_t kBitsEnd = 10;
  const bool asBits = text.starts_with("0x") && std::min(text.find('('), text.size()) == kBitsEnd;
  std::uint32_t bits = 0;
  if (asBits && std::from_chars(text.data() + 2, text.data() + kBitsEnd, bits, 16).ptr == text.data() + kBitsEnd) {
    return parseStat(stat, fmt::format("{}", std::bit_cast<float>(bits)));
  }
  return parseStat(stat, text);
}

AssetReference::AssetReference(const std::string& reference, const std::string& folder) : path(reference) {
  for (std::size_t at = reference.find('#'); at != kNotFound; at = reference.find('#', at + 1)) {
    if (!hasUnityExtension(reference.substr(0, at)) && !hasGodotExtension(reference.substr(0, at))) continue;
    if (kindOfPath(resolveIn(folder, reference)) != PathKind::missing) return;
    path = reference.substr(0, at);
    character = reference.substr(at + 1);
    return;
  }
}

Located locatePreset(const std::string& reference, const Lookup& lookup) {
  const AssetReference asset(reference, lookup.folder);
  Located file = locate(Shelf::presets, asset.path, lookup);
  if (!asset.character.empty()) file.path += "#" + asset.character;
  return file;
}

AssetFile::AssetFile(Source bytes, const std::string& reference)
    : source(std::move(bytes)),
      character(AssetReference(reference).character),
      findPrefab(prefabsAround(AssetReference(reference).path)) {}

LoadedPreset readAssetPreset(const AssetFile& file, const Controller* controller, const Notes& notes) {
  const std::string text = readText(file.source);
  PrefabResolver files({file.source.name(), text}, file.findPrefab);
  const StatsComponent component = findStatsComponent(files, controller, file.character);
  const FieldNames names(component.controller->description());
  LoadedPreset preset;
  preset.stats = Stats(*component.controller);
  preset.name = component.name;
  preset.otherFields = otherFieldsOf(component, names);
  for (const StatId stat : preset.stats.ids()) {
    const std::optional<StatField>& field = component.fields[stat.index()];
    try {
      if (field) preset.set(stat, statOfField(stat, field->placed.field));
    } catch (const Error& error) {
      fail("{}:{}: {}", field->placed.file->name, field->placed.field.line, error.what());
    }
  }
  for (const AssetProfile::Edition& edition : names.profile.editions) {
    for (const auto& [rule, value] : edition.rules)
      preset.stats[rule] = isOf(edition, preset) ? value : preset.stats[rule];
  }
  std::string note = noteOn(component, names, preset, switchOffAbsentMoves(preset, names));
  if (names.isStarterAssets) note += readStarterRules(component, preset);
  if (controller == nullptr && names.isStarterAssets) note += "; the controller is starter-assets";
  if (names.isStarterAssets || names.description.assets)
    note += "; the rules are assumed unless set (`locosim verify` can tell)";
  notes(fmt::format("{}: {}{}", file.source.name(), note, remarksOnOtherFields(component, names)));
  return preset;
}

}  // namespace locosim
