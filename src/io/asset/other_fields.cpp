// The numbers of a character that are no stats. The rules do not read them, but the game may.
#include <algorithm>

#include "base/format.hpp"
#include "base/numbers.hpp"
#include "base/words.hpp"
#include "io/asset/component.hpp"
#include "io/asset/property_paths.hpp"

namespace locosim {
namespace {

/// What Unity writes for its own use.
constexpr auto kBookkeeping = std::to_array<std::string_view>(
    {"m_ObjectHideFlags", "m_EditorHideFlags", "m_Name", "m_EditorClassIdentifier", "serializedVersion", "rid"});
/// Parts of names that have nothing to do with movement.
constexpr auto kUnrelatedTopics =
    std::to_array<std::string_view>({"audio", "sound", "color", "damage", "camera", "topclamp", "bottomclamp"});

bool mayBearOnMovement(std::string_view path) {
  const std::string lower = lowercase(path);
  const auto isInName = [&](std::string_view topic) { return lower.find(topic) != kNotFound; };
  return !findName(kBookkeeping, path.substr(path.rfind('.') + 1)) && !path.starts_with("references.") &&
         std::ranges::none_of(kUnrelatedTopics, isInName);
}

/// So that 20 and 20.0 are alike. Nothing for a text or a reference.
std::optional<std::string> numberAsWritten(std::string_view value) {
  const std::string text = yamlText(value);
  // Unity packs a list of integers into eight hex digits each, and a float would not hold those.
  const bool isPacked = text.size() >= 8 && text.find_first_not_of("0123456789abcdef") == kNotFound;
  if (isPacked || text.ends_with("Infinity")) return text;
  const std::optional<double> number = parseNumber(text);
  return number ? std::optional(doubleText(*number)) : std::nullopt;
}

/// By path, with overrides applied. Those past the first thousands have one checksum, which keeps memory flat.
std::map<std::string, std::string> numbersOf(const UnityObject& object) {
  constexpr std::size_t kMostNamed = 10'000;
  std::map<std::string, std::string> numbers;
  std::uint64_t checksum = 0;
  const auto add = [&](const std::string& path, std::string_view value) {
    const std::optional<std::string> number = numberAsWritten(value);
    if (!number || !mayBearOnMovement(path)) return;
    if (numbers.size() < kMostNamed || numbers.contains(path)) {
      numbers[path] = *number;
      return;
    }
    for (const char letter : path + '=' + *number) checksum = checksum * 1'000'003 + static_cast<unsigned char>(letter);
  };
  PropertyPaths paths;
  for (YamlFields fields(object.document); const std::optional<YamlField> field = fields.next();) {
    const std::string path = paths.next(*field);
    if (field->scalar) {
      add(path, field->value);
      continue;
    }
    for (const std::string axis : {"x", "y", "z", "w"})
      add(fmt::format("{}.{}", path, axis), mapMember(object.document, field->value, axis));
  }
  for (const PlacedField& placed : object.overrides) add(std::string(placed.field.key), placed.field.value);
  if (checksum != 0) numbers["(checksum of further fields)"] = fmt::format("{:016x}", checksum);
  return numbers;
}

}  // namespace

std::map<std::string, std::string> otherFieldsOf(const StatsComponent& component, const FieldNames& names) {
  std::map<std::string, std::string> numbers = numbersOf(*component.object);
  for (const StatId stat : names.description.stats) {
    if (const std::optional<StatField>& field = component.fields[stat.index()]) numbers.erase(field->path);
  }
  numbers.erase("m_Enabled");
  for (const UnityObject* part : component.neighbours) {
    // Where a character stands does not change how it moves.
    if (!isOfTheBody(part->document) || part->document.type == "Transform") continue;
    for (const auto& [path, number] : numbersOf(*part))
      numbers[fmt::format("{}.{}", part->document.type, path)] = number;
  }
  const auto [x, y, z] = component.scale;
  numbers["m_LocalScale"] = fmt::format("{:.6g}, {:.6g}, {:.6g}", x, y, z);
  return numbers;
}

}  // namespace locosim
