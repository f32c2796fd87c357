#include "io/asset/component.hpp"

#include <algorithm>
#include <bitset>
#include <map>
#include <vector>

#include "base/format.hpp"
#include "base/words.hpp"

namespace locosim {
namespace {

constexpr auto kOtherControllers = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"SpeedChangeRate", "Unity's Starter Assets controller"},
    {"FallAcceleration", "Tarodev's 2D controller"},
    {"runAccelAmount", "Dawnosaur's 2D controller"},
    {"LightDecelerationForce", "Wafflus's controller"},
});

/// The other controller that this field gives away, or nothing.
std::optional<std::string_view> controllerWith(std::string_view key) {
  for (const auto& [field, controller] : kOtherControllers) {
    if (sameName(field, bareName(key))) return controller;
  }
  return std::nullopt;
}

std::string withoutCaseOrUnderscores(std::string_view name) {
  std::string letters = lowercase(name);
  std::erase(letters, '_');
  return letters;
}

using StatSet = std::bitset<kMostStats>;

/// The stats that a document names.
struct Census {
  StatSet own;
  StatSet atAnyDepth;
  bool enemyField = false;
};

Census censusOf(const YamlDocument& document, const FieldNames& names) {
  Census census;
  for (YamlFields fields(document); const std::optional<YamlField> field = fields.next();) {
    const std::optional<Spelling> spelling = field->scalar ? names.statSpelt(field->key) : std::nullopt;
    if (spelling) census.atAnyDepth.set(spelling->stat.index());
    if (spelling && !field->nested) census.own.set(spelling->stat.index());
    census.enemyField = census.enemyField || names.isEnemyField(field->key);
  }
  return census;
}

/// Acceleration and top speed alone could be any car's, and an enemy shares some of the rest.
bool isPlayer(const StatSet& stats, bool enemyField, const FieldNames& names) {
  if (stats.count() < 2) return false;
  const auto countAmong = [&](AssetProfile::Names list) {
    const std::vector<StatId>& all = names.description.stats;
    return std::count_if(all.begin(), all.end(),
                         [&](StatId stat) { return stats[stat.index()] && findName(list, stat->name); });
  };
  const auto telltales = countAmong(names.profile.telltales);
  const auto unshared = telltales - countAmong(names.profile.shared);
  return (countAmong(names.profile.core) >= 2 && (enemyField ? unshared : telltales) >= 1) || unshared >= 3;
}

std::string_view ownValue(const YamlDocument& document, std::string_view key) {
  for (YamlFields fields(document); const std::optional<YamlField> field = fields.next();) {
    if (!field->nested && field->key == key) return field->value;
  }
  return {};
}

std::string nameOf(const YamlDocument& document, std::string_view text) {
  if (const std::string_view own = ownValue(document, "m_Name"); !own.empty()) return yamlText(own);
  const std::string_view owner = ownValue(document, "m_GameObject");
  for (YamlDocuments documents(text, ""); const std::optional<YamlDocument> other = documents.next();) {
    if (other->type == "GameObject" && owner == fmt::format("{{fileID: {}}}", other->fileId)) {
      return yamlText(ownValue(*other, "m_Name"));
    }
  }
  return {};
}

/// The first GUID that follows a field called stats, which is how a player's prefab points to its asset.
std::optional<std::string_view> guidAfter(const YamlField& field, const YamlDocument& document) {
  constexpr std::size_t kReach = 120;
  if (field.scalar || !sameName(bareName(field.key), "stats")) return std::nullopt;
  const std::string_view after =
      document.body.substr(static_cast<std::size_t>(field.key.data() - document.body.data()), kReach);
  const std::size_t guid = after.find("guid: ");
  return guid == std::string_view::npos ? std::nullopt : std::optional(after.substr(guid + 6, 32));
}

/// Why a field shows that the stats are not here, or nothing if it does not.
std::optional<std::string> verdictOf(const YamlField& field, const YamlDocument& document, const FieldNames& names) {
  if (const std::optional<std::string_view> controller = controllerWith(field.key)) {
    return fmt::format(
        "{} belongs to {}, whose maths differ, so its values do not carry over; log some play and use "
        "`locosim measure --log` or `locosim fit`",
        inQuotes(field.key), *controller);
  }
  if (const std::optional<std::string_view> guid = guidAfter(field, document)) {
    return fmt::format(
        "it only refers to stats, in the asset whose .meta file has the guid {}; give the player's stats asset",
        printable(*guid));
  }
  if (names.isEnemyField(field.key)) {
    return fmt::format("these are an enemy's stats, as {} shows; give the player's stats asset", inQuotes(field.key));
  }
  return std::nullopt;
}

[[noreturn]] void refuseNone(std::string_view text, const std::string& fileName, const FieldNames& names) {
  std::uint64_t objects = 0;
  bool bare = false;
  std::optional<std::uint64_t> overrideLine;
  for (YamlDocuments documents(text, fileName); const std::optional<YamlDocument> document = documents.next();) {
    const bool script = document->type == "MonoBehaviour";
    bare = ++objects == 1 && script;
    for (YamlFields fields(*document); const std::optional<YamlField> field = fields.next();) {
      const std::optional<std::string> verdict = script ? verdictOf(*field, *document, names) : std::nullopt;
      if (verdict) fail("{}:{}: {}", fileName, field->line, *verdict);
      bare = bare && field->key.starts_with("m_") && !names.statSpelt(field->key);
      if (field->key == "propertyPath" && !overrideLine && names.statSpelt(field->value)) overrideLine = field->line;
    }
  }
  if (objects == 0)
    fail("{}:1: no Unity object begins with \"--- !u!\"; give a stats asset, or a preset in JSON", fileName);
  if (overrideLine) {
    fail("{}:{}: this only overrides a stat of a prefab; give that prefab, and the override with --set", fileName,
         *overrideLine);
  }
  if (bare) {
    fail(
        "{}: it has no fields of its own, so Unity takes every value from the C# class; if it is the player's stats, "
        "change one in the Inspector and save, which writes them all",
        fileName);
  }
  fail(
      "{}: nothing in it has this controller's fields, such as {}; give the "
      "player's stats asset. Another controller's values do not carry over",
      fileName, join(names.profile.core));
}

[[noreturn]] void refuseSeveral(const std::vector<YamlDocument>& found, std::string_view text,
                                const std::string& fileName) {
  std::vector<std::string> places;
  for (const YamlDocument& document : found)
    places.push_back(fmt::format("{} at line {}", inQuotes(nameOf(document, text)), document.line));
  fail(
      "{}: more than one object holds player stats, among them {}; save the one that you mean as a prefab or an "
      "asset of its own",
      fileName, join(places));
}

void collectFields(StatsComponent& component, const std::string& fileName, const FieldNames& names) {
  std::array<std::array<std::optional<YamlField>, 2>, kMostStats> met;  // by its own name, and by an alias
  for (YamlFields fields(component.document); const std::optional<YamlField> field = fields.next();) {
    if (field->nested && !component.nested) continue;
    if (field->key.empty()) {
      fail("{}:{}: expected \"name: value\", but found {}; the file is damaged or cut short, so restore it", fileName,
           field->line, inQuotes(field->value));
    }
    const std::optional<Spelling> spelling = field->scalar ? names.statSpelt(field->key) : std::nullopt;
    if (!spelling) continue;
    std::optional<YamlField>& slot = met[spelling->stat.index()][spelling->alias ? 1 : 0];
    if (slot) {
      fail("{}:{}: {} gives {} again, after line {}; remove or rename one", fileName, field->line, inQuotes(field->key),
           spelling->stat->name, slot->line);
    }
    slot = field;
  }
  for (std::size_t i = 0; i < kMostStats; ++i) component.fields[i] = met[i][0] ? met[i][0] : met[i][1];
}

}  // namespace

std::string_view bareName(std::string_view key) {
  constexpr std::string_view kBacking = ">k__BackingField";
  if (key.starts_with('<') && key.ends_with(kBacking)) return key.substr(1, key.size() - kBacking.size() - 1);
  return key.starts_with("m_") ? key.substr(2) : key;
}

FieldNames::FieldNames(const Description& of) : description(of), profile(of.assets.value_or(AssetProfile{})) {
  for (const StatId stat : of.stats) {
    if (stat->is(trait::rule)) continue;
    spellings_.emplace(withoutCaseOrUnderscores(bareName(stat->name)), Spelling{stat, false});
    for (const std::string& alias : split(stat->assetSpellings, ',')) {
      if (!alias.empty()) spellings_.emplace(withoutCaseOrUnderscores(alias), Spelling{stat, true});
    }
  }
}

std::optional<Spelling> FieldNames::statSpelt(std::string_view key) const {
  const auto found = spellings_.find(withoutCaseOrUnderscores(bareName(key)));
  return found == spellings_.end() ? std::nullopt : std::optional(found->second);
}

bool FieldNames::isUnsimulated(std::string_view key, std::string_view value) const {
  return value != "0" && findName(profile.unsimulated, bareName(key));
}

bool FieldNames::isOutOfScope(std::string_view key) const {
  if (findName(profile.harmless, bareName(key)) || findName(profile.unsimulated, bareName(key))) return true;
  const std::string name = lowercase(key);
  return std::any_of(profile.otherTopics.begin(), profile.otherTopics.end(),
                     [&](std::string_view topic) { return name.find(topic) != std::string::npos; });
}

bool FieldNames::isEnemyField(std::string_view key) const {
  return findName(profile.enemies, bareName(key)).has_value();
}

StatsComponent findStatsComponent(std::string_view text, const std::string& fileName, const FieldNames& names) {
  constexpr std::size_t kMostNamed = 4;
  std::vector<YamlDocument> flat;
  std::vector<YamlDocument> grouped;
  for (YamlDocuments documents(text, fileName); const std::optional<YamlDocument> document = documents.next();) {
    if (document->type != "MonoBehaviour") continue;
    const Census census = censusOf(*document, names);
    std::vector<YamlDocument>& list = isPlayer(census.own, census.enemyField, names) ? flat : grouped;
    if (isPlayer(census.atAnyDepth, census.enemyField, names) && list.size() < kMostNamed) list.push_back(*document);
  }
  const std::vector<YamlDocument>& found = flat.empty() ? grouped : flat;
  if (found.empty()) refuseNone(text, fileName, names);
  if (found.size() > 1) refuseSeveral(found, text, fileName);
  StatsComponent component{found[0], nameOf(found[0], text), flat.empty(), {}};
  collectFields(component, fileName, names);
  return component;
}

}  // namespace locosim
