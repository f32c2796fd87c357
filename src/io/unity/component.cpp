#include "io/unity/component.hpp"

#include <algorithm>
#include <bitset>
#include <vector>

#include "base/compose.hpp"
#include "base/words.hpp"
#include "io/unity/spellings.hpp"

namespace locosim {
namespace {

using StatSet = std::bitset<kStatCount>;

/// The stats that a document names.
struct Census {
  StatSet own;
  StatSet atAnyDepth;
  bool enemyField = false;
};

Census censusOf(const YamlDocument& document) {
  Census census;
  for (YamlFields fields(document); const std::optional<YamlField> field = fields.next();) {
    const std::optional<Spelling> spelling = field->scalar ? statSpelt(field->key) : std::nullopt;
    if (spelling) census.atAnyDepth.set(spelling->stat.index());
    if (spelling && !field->nested) census.own.set(spelling->stat.index());
    census.enemyField = census.enemyField || isEnemyField(field->key);
  }
  return census;
}

/// Acceleration and top speed alone could be any car's, and an enemy shares the turning drag and the snap.
bool isPlayer(const StatSet& stats, bool enemyField) {
  if (stats.count() < 2) return false;
  const auto has = [&](StatId stat) { return stats[stat.index()] ? 1 : 0; };
  int telltales = 0;
  for (const StatId stat : kAllStats) telltales += isTelltale(stat) ? has(stat) : 0;
  const int unshared = telltales - has("turningDrag") - has("snapForce");
  const bool hasCore = has("acceleration") + has("topSpeed") + has("turningDrag") >= 2;
  return (hasCore && (enemyField ? unshared : telltales) >= 1) || unshared >= 3;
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
    if (other->type == "GameObject" && owner == compose("{{fileID: {}}}", other->fileId)) {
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
std::optional<std::string> verdictOf(const YamlField& field, const YamlDocument& document) {
  if (const std::optional<std::string_view> controller = controllerWith(field.key)) {
    return compose(
        "{} belongs to {}, whose maths differ, so its values do not carry over; log some play and use "
        "`locosim measure --log` or `locosim fit`",
        inQuotes(field.key), *controller);
  }
  if (const std::optional<std::string_view> guid = guidAfter(field, document)) {
    return compose(
        "it only refers to stats, in the asset whose .meta file has the guid {}; give the player's stats asset",
        printable(*guid));
  }
  if (isEnemyField(field.key)) {
    return compose("these are an enemy's stats, as {} shows; give the player's stats asset", inQuotes(field.key));
  }
  return std::nullopt;
}

[[noreturn]] void refuseNone(std::string_view text, const std::string& fileName) {
  std::uint64_t objects = 0;
  bool bare = false;
  std::optional<std::uint64_t> overrideLine;
  for (YamlDocuments documents(text, fileName); const std::optional<YamlDocument> document = documents.next();) {
    const bool script = document->type == "MonoBehaviour";
    bare = ++objects == 1 && script;
    for (YamlFields fields(*document); const std::optional<YamlField> field = fields.next();) {
      const std::optional<std::string> verdict = script ? verdictOf(*field, *document) : std::nullopt;
      if (verdict) fail("{}:{}: {}", fileName, field->line, *verdict);
      bare = bare && field->key.starts_with("m_") && !statSpelt(field->key);
      if (field->key == "propertyPath" && !overrideLine && statSpelt(field->value)) overrideLine = field->line;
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
      "{}: nothing in it has this controller's fields, such as acceleration, topSpeed and turningDrag; give the "
      "player's stats asset. Another controller's values do not carry over",
      fileName);
}

[[noreturn]] void refuseSeveral(const std::vector<YamlDocument>& found, std::string_view text,
                                const std::string& fileName) {
  std::vector<std::string> places;
  for (const YamlDocument& document : found)
    places.push_back(compose("{} at line {}", inQuotes(nameOf(document, text)), document.line));
  fail(
      "{}: more than one object holds player stats, among them {}; save the one that you mean as a prefab or an "
      "asset of its own",
      fileName, join(places));
}

void collectFields(StatsComponent& component, const std::string& fileName) {
  std::array<std::array<std::optional<YamlField>, 2>, kStatCount> met;  // by its own name, and by an alias
  for (YamlFields fields(component.document); const std::optional<YamlField> field = fields.next();) {
    if (field->nested && !component.nested) continue;
    if (field->key.empty()) {
      fail("{}:{}: expected \"name: value\", but found {}; the file is damaged or cut short, so restore it", fileName,
           field->line, inQuotes(field->value));
    }
    const std::optional<Spelling> spelling = field->scalar ? statSpelt(field->key) : std::nullopt;
    if (!spelling) continue;
    std::optional<YamlField>& slot = met[spelling->stat.index()][spelling->alias ? 1 : 0];
    if (slot) {
      fail("{}:{}: {} gives {} again, after line {}; remove or rename one", fileName, field->line, inQuotes(field->key),
           spelling->stat->name, slot->line);
    }
    slot = field;
  }
  for (std::size_t i = 0; i < kStatCount; ++i) component.fields[i] = met[i][0] ? met[i][0] : met[i][1];
}

}  // namespace

StatsComponent findStatsComponent(std::string_view text, const std::string& fileName) {
  constexpr std::size_t kMostNamed = 4;
  std::vector<YamlDocument> flat;
  std::vector<YamlDocument> grouped;
  for (YamlDocuments documents(text, fileName); const std::optional<YamlDocument> document = documents.next();) {
    if (document->type != "MonoBehaviour") continue;
    const Census census = censusOf(*document);
    std::vector<YamlDocument>& list = isPlayer(census.own, census.enemyField) ? flat : grouped;
    if (isPlayer(census.atAnyDepth, census.enemyField) && list.size() < kMostNamed) list.push_back(*document);
  }
  const std::vector<YamlDocument>& found = flat.empty() ? grouped : flat;
  if (found.empty()) refuseNone(text, fileName);
  if (found.size() > 1) refuseSeveral(found, text, fileName);
  StatsComponent component{found[0], nameOf(found[0], text), flat.empty(), {}};
  collectFields(component, fileName);
  return component;
}

}  // namespace locosim
