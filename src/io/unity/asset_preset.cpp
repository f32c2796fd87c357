#include "io/unity/asset_preset.hpp"

#include <algorithm>
#include <bit>
#include <charconv>

#include "base/compose.hpp"
#include "base/words.hpp"
#include "io/files/text_reader.hpp"
#include "io/stat_values.hpp"
#include "io/unity/component.hpp"
#include "io/unity/spellings.hpp"

namespace locosim {
namespace {

/// The groups of which the asset has no field at all.
struct Absences {
  std::vector<std::string_view> switchedOff;
  std::vector<std::string_view> withoutSwitch;
};

Absences switchOffAbsentMoves(LoadedPreset& preset) {
  Absences absent;
  for (const StatGroup group :
       {StatGroup::running, StatGroup::jump, StatGroup::crouch, StatGroup::dash, StatGroup::backflip, StatGroup::glide,
        StatGroup::spin, StatGroup::dive, StatGroup::stomp}) {
    const auto statedInGroup = [&](StatId stat) { return stat->group == group && preset.stated[stat.index()]; };
    if (std::any_of(kAllStats.begin(), kAllStats.end(), statedInGroup)) continue;
    bool hasSwitch = false;
    for (const StatId stat : kAllStats) {
      if (stat->group != group || !stat->name.starts_with("can")) continue;
      preset.stats[stat] = 0;
      hasSwitch = true;
    }
    (hasSwitch ? absent.switchedOff : absent.withoutSwitch).push_back(nameOf(group));
  }
  return absent;
}

std::vector<std::string_view> statsLacking(const StatsComponent& component) {
  std::vector<std::string_view> names;
  for (const StatId stat : kAllStats) {
    if (stat->group != StatGroup::rule && !component.fields[stat.index()]) names.push_back(stat->name);
  }
  return names;
}

/// The end of the note: fields that were not used, though they matter or may.
std::string remarksOnOtherFields(const StatsComponent& component) {
  constexpr int kMostExamined = 1000;  // real assets have 300 at most, and comparing names is slow
  const std::vector<std::string_view> lacking = statsLacking(component);
  std::vector<std::string> unsimulated;
  std::vector<std::string> alike;
  bool slopes = false;
  YamlFields fields(component.document);
  for (int examined = 0; examined < kMostExamined;) {
    const std::optional<YamlField> field = fields.next();
    if (!field) break;
    if (field->nested && !component.nested) continue;
    ++examined;
    const std::optional<Spelling> spelling = field->scalar ? statSpelt(field->key) : std::nullopt;
    if (spelling) {
      const YamlField& used = *component.fields[spelling->stat.index()];
      if (used.line != field->line) alike.push_back(compose("{} (like {})", inQuotes(field->key), printable(used.key)));
    } else if (isUnsimulated(field->key, field->value)) {
      unsimulated.push_back(printable(field->key));
    } else if (isOutOfScope(field->key)) {
      slopes = slopes || bareName(field->key).starts_with("slop");
    } else if (const std::optional<std::string_view> near = nearestName(lacking, bareName(field->key))) {
      alike.push_back(compose("{} (like {})", inQuotes(field->key), *near));
    }
  }
  if (slopes) unsimulated.emplace_back("the slope fields");
  return (unsimulated.empty() ? "" : "; not simulated: " + join(unsimulated)) +
         (alike.empty() ? "" : "; not read: " + join(alike));
}

std::string noteOn(const StatsComponent& component, const LoadedPreset& preset, const Absences& absent) {
  std::string text =
      compose("read {}, defaulted {}", counted(preset.stated.count(), "stat"), statsLacking(component).size());
  if (!absent.withoutSwitch.empty()) text += compose(" (all of {})", join(absent.withoutSwitch));
  if (!absent.switchedOff.empty()) text += "; switched off, having no fields: " + join(absent.switchedOff);
  return text + "; the rules are assumed unless set (`locosim verify` can tell)" + remarksOnOtherFields(component);
}

}  // namespace

float statOfField(StatId stat, const YamlField& field) {
  const std::string text = yamlText(field.value);
  // Older editors may write a float's bits, as in 0x3f800000(1).
  constexpr std::size_t kBitsEnd = 10;
  const bool asBits = text.starts_with("0x") && std::min(text.find('('), text.size()) == kBitsEnd;
  std::uint32_t bits = 0;
  if (asBits && std::from_chars(text.data() + 2, text.data() + kBitsEnd, bits, 16).ptr == text.data() + kBitsEnd) {
    return parseStat(stat, compose("{}", std::bit_cast<float>(bits)));
  }
  return parseStat(stat, text);
}

LoadedPreset readAssetPreset(const Located& file, const Notes& notes) {
  const std::string text = readText(file.source);
  const StatsComponent component = findStatsComponent(text, file.source.name());
  LoadedPreset preset;
  preset.name = component.name.empty() ? file.label : component.name;
  for (const StatId stat : kAllStats) {
    const std::optional<YamlField>& field = component.fields[stat.index()];
    try {
      if (field) preset.set(stat, statOfField(stat, *field));
    } catch (const Error& error) {
      fail("{}:{}: {}", file.source.name(), field->line, error.what());
    }
  }
  const Absences absent = switchOffAbsentMoves(preset);
  notes(compose("{}: {}", file.source.name(), noteOn(component, preset, absent)));
  return preset;
}

}  // namespace locosim
