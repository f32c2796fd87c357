#include "io/asset/asset.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <map>

#include "base/format.hpp"
#include "base/numbers.hpp"
#include "base/words.hpp"
#include "io/asset/component.hpp"
#include "io/files/text.hpp"
#include "io/stat_values.hpp"

namespace locosim {
namespace {

/// The groups of which the asset has no field at all.
struct Absences {
  std::vector<std::string_view> switchedOff;
  std::vector<std::string_view> withoutSwitch;
};

Absences switchOffAbsentMoves(LoadedPreset& preset) {
  Absences absent;
  const std::vector<StatId>& all = preset.stats.ids();
  for (auto first = all.begin(); first != all.end(); ++first) {
    const std::string_view group = (*first)->group;
    const auto inGroup = [&](StatId stat) { return stat->group == group; };
    const auto statedInGroup = [&](StatId stat) { return inGroup(stat) && preset.stated[stat.index()]; };
    if ((*first)->is(trait::rule) || std::any_of(all.begin(), first, inGroup) ||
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

/// The end of the note: fields that were not used, though they matter or may.
std::string remarksOnOtherFields(const StatsComponent& component, const FieldNames& names) {
  constexpr int kMostExamined = 1000;  // real assets have 300 at most, and comparing names is slow
  const std::vector<std::string_view> lacking = statsLacking(component, names);
  std::vector<std::string> unsimulated;
  std::vector<std::string> alike;
  bool slopes = false;
  YamlFields fields(component.document);
  for (int examined = 0; examined < kMostExamined;) {
    const std::optional<YamlField> field = fields.next();
    if (!field) break;
    if (field->nested && !component.nested) continue;
    ++examined;
    const std::optional<Spelling> spelling = field->scalar ? names.statSpelt(field->key) : std::nullopt;
    if (spelling) {
      const YamlField& used = *component.fields[spelling->stat.index()];
      if (used.line != field->line)
        alike.push_back(fmt::format("{} (like {})", inQuotes(field->key), printable(used.key)));
    } else if (names.isUnsimulated(field->key, field->value)) {
      unsimulated.push_back(printable(field->key));
    } else if (names.isOutOfScope(field->key)) {
      slopes = slopes || bareName(field->key).starts_with("slop");
    } else if (const std::optional<std::string_view> near = nearestName(lacking, bareName(field->key))) {
      alike.push_back(fmt::format("{} (like {})", inQuotes(field->key), *near));
    } else if (!field->key.starts_with("m_") && field->scalar && parseNumber(yamlText(field->value))) {
      unsimulated.push_back(printable(field->key));
    }
  }
  if (slopes) unsimulated.emplace_back("the slope fields");
  return (unsimulated.empty() ? "" : "; not simulated: " + join(unsimulated)) +
         (alike.empty() ? "" : "; not read: " + join(alike));
}

bool isOf(const AssetProfile::Edition& edition, const LoadedPreset& preset) {
  const auto isStated = [&](std::string_view name) { return preset.stated[preset.stats.find(name)->index()]; };
  return std::any_of(edition.has.begin(), edition.has.end(), isStated) &&
         std::none_of(edition.lacks.begin(), edition.lacks.end(), isStated);
}

std::string noteOn(const StatsComponent& component, const FieldNames& names, const LoadedPreset& preset,
                   const Absences& absent) {
  std::string text = fmt::format("read {}, defaulted {}", counted(preset.stated.count(), "stat"),
                                 statsLacking(component, names).size());
  if (!absent.withoutSwitch.empty()) text += fmt::format(" (all of {})", join(absent.withoutSwitch));
  if (!absent.switchedOff.empty()) text += "; switched off, having no fields: " + join(absent.switchedOff);
  for (const StatId stat : preset.stats.ids()) {
    if (stat->is(trait::cap) && preset.stats[stat] == stat->bounds.high) {
      text += fmt::format("; {} has no cap, and is read as {}", stat->name, stat->bounds.high);
    }
  }
  for (const AssetProfile::Edition& edition : names.profile.editions) {
    if (isOf(edition, preset)) text += fmt::format("; {}", edition.remark);
  }
  return text + "; the rules are assumed unless set (`locosim verify` can tell)" +
         remarksOnOtherFields(component, names);
}

bool holds(const YamlField& field, StatId stat, float value) {
  try {
    return statOfField(stat, field) == value;
  } catch (const Error&) {
    return false;  // a patch may be what repairs it
  }
}

}  // namespace

float statOfField(StatId stat, const YamlField& field) {
  const std::string text = yamlText(field.value);
  const bool unlimited = text == "Infinity" || parseNumber(text).value_or(0) > 1e38;
  if (unlimited && stat->is(trait::cap)) return static_cast<float>(stat->bounds.high);
  // Older editors may write a float's bits, as in 0x3f800000(1).
  constexpr std::size_t kBitsEnd = 10;
  const bool asBits = text.starts_with("0x") && std::min(text.find('('), text.size()) == kBitsEnd;
  std::uint32_t bits = 0;
  if (asBits && std::from_chars(text.data() + 2, text.data() + kBitsEnd, bits, 16).ptr == text.data() + kBitsEnd) {
    return parseStat(stat, fmt::format("{}", std::bit_cast<float>(bits)));
  }
  return parseStat(stat, text);
}

LoadedPreset readAssetPreset(const Located& file, const Controller& controller, const Notes& notes) {
  const std::string text = readText(file.source);
  const FieldNames names(controller.description());
  const StatsComponent component = findStatsComponent(text, file.source.name(), names);
  LoadedPreset preset;
  preset.stats = Stats(controller);
  preset.name = component.name.empty() ? file.label : component.name;
  for (const StatId stat : preset.stats.ids()) {
    const std::optional<YamlField>& field = component.fields[stat.index()];
    try {
      if (field) preset.set(stat, statOfField(stat, *field));
    } catch (const Error& error) {
      fail("{}:{}: {}", file.source.name(), field->line, error.what());
    }
  }
  for (const AssetProfile::Edition& edition : names.profile.editions) {
    for (const auto& [rule, value] : edition.rules)
      preset.stats[rule] = isOf(edition, preset) ? value : preset.stats[rule];
  }
  const Absences absent = switchOffAbsentMoves(preset);
  notes(fmt::format("{}: {}", file.source.name(), noteOn(component, names, preset, absent)));
  return preset;
}

AssetPatch patchedAsset(const Source& asset, const LoadedPreset& preset) {
  requireKind(asset, {FileKind::unityAsset}, "a Unity asset");
  if (asset.head(4).find('\0') != std::string::npos) {
    fail("{}: it is saved as UTF-16, which Unity does not write; save it as UTF-8 first", asset.name());
  }
  const std::string original = asset.whole();
  std::string_view text = original;
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  const StatsComponent component = findStatsComponent(text, asset.name(), FieldNames(preset.stats.description()));

  AssetPatch patch;
  std::map<std::uint64_t, StatId> byLine;
  for (const StatId stat : preset.stats.ids()) {
    const std::optional<YamlField>& field = component.fields[stat.index()];
    if (!preset.stated[stat.index()]) continue;
    if (!field) {
      (stat->is(trait::rule) ? patch.rules : patch.withoutField).push_back(stat);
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
