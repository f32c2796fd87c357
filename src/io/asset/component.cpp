#include "io/asset/component.hpp"

#include <algorithm>
#include <bitset>
#include <cmath>
#include <map>
#include <vector>

#include "base/format.hpp"
#include "base/numbers.hpp"
#include "base/words.hpp"
#include "io/asset/property_paths.hpp"
#include "io/stat_values.hpp"

namespace locosim {
namespace {

constexpr auto kOtherControllers = std::to_array<std::pair<std::string_view, std::string_view>>({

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
    return std::ranges::count_if(all, [&](StatId stat) { return stats[stat.index()] && findName(list, stat->name); });
  };
  const auto telltales = countAmong(names.profile.telltales);
  const auto unshared = telltales - countAmong(names.profile.shared);
  return (countAmong(names.profile.core) >= 2 && (enemyField ? unshared : telltales) >= 1) || unshared >= 3;
}

/// How well a document suits the controller. A player's suits it better than any that only shares some names.
struct Match {
  static constexpr std::size_t kGroupedPlayer = kMostStats + 1;
  static constexpr std::size_t kPlayer = kMostStats + 2;
  std::size_t rank = 0;
  bool nested = false;
};

Match matchOf(const Census& census, const FieldNames& names) {
  if (isPlayer(census.own, census.enemyField, names)) return {Match::kPlayer, false};
  if (isPlayer(census.atAnyDepth, census.enemyField, names)) return {Match::kGroupedPlayer, true};
  StatSet scripts;
  for (const StatId stat : names.description.stats) scripts[stat.index()] = names.isScripts(stat);
  const std::size_t own = (census.own & scripts).count();
  const std::size_t all = (census.atAnyDepth & scripts).count();
  return all > 2 * own ? Match{all, true} : Match{own, false};
}

struct Candidate {
  const UnityObject* object;
  Match match;
  std::string name;
};

std::string nameOf(const UnityObject& object, const UnityObjects& objects) {
  const std::string own = object.valueOf("m_Name");
  const auto owner = objects.gameObjects.find(object.owner);
  return own.empty() && owner != objects.gameObjects.end() ? objects.all[owner->second].valueOf("m_Name") : own;
}

std::uint64_t lineOf(const Candidate& candidate) {
  return candidate.object->link ? candidate.object->link->line : candidate.object->document.line;
}

struct Search {
  const UnityObjects* objects;
  std::vector<Candidate> candidates = {};  ///< In the file's order.
};

Search searchFor(const FieldNames& names, PrefabResolver& files, std::size_t leastRank) {
  std::map<const char*, Match> matches;  // by document, of which there may be many instances
  Search search{&files.resolve([&](const YamlDocument& document) {
    if (document.type != "MonoBehaviour") return names.isStarterAssets && document.type == "CharacterController";
    const Census census = censusOf(document, names);
    return census.atAnyDepth.any() && (matches[document.body.data()] = matchOf(census, names)).rank > 0;
  })};
  for (const UnityObject& object : search.objects->all) {
    const Match match = matches[object.document.body.data()];
    if (match.rank >= leastRank) search.candidates.push_back({&object, match, nameOf(object, *search.objects)});
  }
  std::ranges::stable_sort(search.candidates, {}, lineOf);
  return search;
}

std::vector<Candidate> bestOf(std::vector<Candidate> candidates) {
  std::size_t best = 0;
  for (const Candidate& candidate : candidates) best = std::max(best, candidate.match.rank);
  std::erase_if(candidates, [&](const Candidate& candidate) { return candidate.match.rank < best; });
  return candidates;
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

/// The way to use the numbers of any controller that is not built in.
std::string adviceToScript(const std::string& fileName) {
  return fmt::format(
      "translate its movement into a Lua script whose stats are named as its fields are (docs/scripts.md), and give "
      R"(the preset {{"controller": "hero.lua", "extends": {}}})",
      jsonString(fileName));
}

/// Why a field shows that the stats are not here, or nothing if it does not.
std::optional<std::string> verdictOf(const YamlField& field, const YamlDocument& document, const FieldNames& names,
                                     const std::string& fileName) {
  if (field.key == "SpeedChangeRate" && names.description.path.empty()) {
    return "it has only some of the fields of Unity's Starter Assets, so its script was rewritten; " +
           adviceToScript(fileName);
  }
  const std::optional<std::string_view> controller = controllerWith(field.key);
  if (controller && names.description.path.empty()) {
    return fmt::format("{} belongs to {}, whose maths differ, so its values do not carry over; {}", inQuotes(field.key),
                       *controller, adviceToScript(fileName));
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

constexpr std::size_t kMostInAList = 12;

std::string listed(std::vector<std::string> items, std::size_t count) {
  items.resize(std::min(count, kMostInAList));
  return join(items) + (count > kMostInAList ? fmt::format(" and {} more", count - kMostInAList) : "");
}

/// `finding` says what the file itself lacks.
void refuseIfPrefabsAreMissing(const PrefabResolver& files, const std::string& finding) {
  std::vector<std::string> missing(files.missing().begin(), files.missing().end());
  if (missing.empty()) return;
  // Most are scenery, and the list is cut short.
  std::stable_partition(missing.begin(), missing.end(),
                        [](const std::string& one) { return lowercase(one).find("player") != kNotFound; });
  fail(
      "{}: {}, unless in a prefab that was not found: {}; keep the file in its project, where the guid in each "
      ".prefab.meta under Assets leads to the prefab",
      files.root().name, finding, listed(missing, missing.size()));
}

/// The usual way to satisfy isPlayer, or for a script that has no profile, some of its stats.
std::string fieldsNeeded(const FieldNames& names) {
  if (!names.profile.core.empty()) {
    return fmt::format("enough of this controller's fields: it takes two of ({}) and one of ({})",
                       join(names.profile.core), join(names.profile.telltales));
  }
  std::vector<std::string_view> examples;
  for (const StatId stat : names.description.stats) {
    if (examples.size() < 3 && !stat->is(trait::rule)) examples.push_back(stat->name);
  }
  return "this controller's fields, such as " + join(examples);
}

[[noreturn]] void refuseNone(const PrefabResolver& files, const FieldNames& names) {
  const auto& [fileName, text] = files.root();
  std::uint64_t objects = 0;
  bool bare = false;
  std::optional<std::uint64_t> overrideLine;
  for (YamlDocuments documents(text, fileName); const std::optional<YamlDocument> document = documents.next();) {
    const bool script = document->type == "MonoBehaviour";
    bare = ++objects == 1 && script;
    for (YamlFields fields(*document); const std::optional<YamlField> field = fields.next();) {
      const std::optional<std::string> verdict = script ? verdictOf(*field, *document, names, fileName) : std::nullopt;
      if (verdict) fail("{}:{}: {}", fileName, field->line, *verdict);
      bare = bare && field->key.starts_with("m_") && !names.statSpelt(field->key);
      if (field->key == "propertyPath" && !overrideLine && names.statSpelt(field->value)) overrideLine = field->line;
    }
  }
  if (objects == 0)
    fail("{}:1: no Unity object begins with \"--- !u!\"; give a stats asset, or a preset in JSON", fileName);
  refuseIfPrefabsAreMissing(files, "no character is in it");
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
  fail("{}: nothing in it has {}; {}", fileName, fieldsNeeded(names),
       names.description.path.empty()
           ? "give the player's stats asset. If this is that, its values do not carry over, so " +
                 adviceToScript(fileName)
           : "give the player's stats asset, or name the script's stats as its fields are named");
}

bool isSwitchedOff(const Candidate& candidate, const UnityObjects& objects) {
  const auto isInactive = [](const UnityObject* owner) { return owner->valueOf("m_IsActive") == "0"; };
  return candidate.object->valueOf("m_Enabled") == "0" ||
         std::ranges::any_of(objects.ownersOf(*candidate.object), isInactive);
}

/// A name that several have cannot choose one, so those come with their fileIDs.
std::string listOf(const std::vector<Candidate>& candidates, const UnityObjects& objects) {
  std::vector<std::string> places;
  for (const Candidate& one : std::span(candidates).first(std::min(candidates.size(), kMostInAList))) {
    const bool isOff = isSwitchedOff(one, objects);
    const bool needsId = one.name.empty() || std::ranges::count(candidates, one.name, &Candidate::name) > 1;
    places.push_back(fmt::format("{} at line {}{}{}", inQuotes(one.name), lineOf(one),
                                 needsId ? fmt::format(" (#{})", one.object->id) : "", isOff ? " (switched off)" : ""));
  }
  return listed(places, candidates.size());
}

Candidate choose(const Search& search, const std::string& character, const PrefabResolver& files) {
  const std::string& fileName = files.root().name;
  std::vector<Candidate> found = search.candidates;
  std::erase_if(found, [&](const Candidate& one) {
    return !character.empty() && one.name != character && std::to_string(one.object->id) != character;
  });
  found = bestOf(std::move(found));
  if (found.empty()) {
    fail("{}: it has no character called {}; after the #, name one of {}", fileName, inQuotes(character),
         listOf(bestOf(search.candidates), *search.objects));
  }
  std::vector<Candidate> inPlay = found;
  if (character.empty())
    std::erase_if(inPlay, [&](const Candidate& one) { return isSwitchedOff(one, *search.objects); });
  if (inPlay.size() == 1) return inPlay[0];
  const std::string list = listOf(found, *search.objects);
  if (inPlay.empty()) refuseIfPrefabsAreMissing(files, fmt::format("it has {}, and no character in play", list));
  const Candidate& first = (inPlay.empty() ? found : inPlay).front();
  const bool byName = !first.name.empty() && std::ranges::count(found, first.name, &Candidate::name) == 1;
  fail("{0}: {1}: {2}; choose one, as in \"{0}#{3}\"", fileName,
       inPlay.empty() ? "no character in it is switched on" : "more than one object holds player stats", list,
       byName ? printable(first.name) : std::to_string(first.object->id));
}

using StatFields = std::array<std::optional<StatField>, kMostStats>;

StatFields fieldsOf(const UnityObject& object, bool nested, const FieldNames& names) {
  StatFields own;
  StatFields aliased;
  PropertyPaths paths;
  for (YamlFields fields(object.document); const std::optional<YamlField> field = fields.next();) {
    if (field->nested && !nested) continue;
    if (field->key.empty()) {
      fail("{}:{}: expected \"name: value\", but found {}; the file is damaged or cut short, so restore it",
           object.file->name, field->line, inQuotes(field->value));
    }
    const std::string path = paths.next(*field);
    const std::optional<Spelling> spelling = field->scalar ? names.statSpelt(field->key) : std::nullopt;
    if (!spelling) continue;
    std::optional<StatField>& slot = (spelling->alias ? aliased : own)[spelling->stat.index()];
    if (slot) {
      fail("{}:{}: {} gives {} again, after line {}; remove or rename one", object.file->name, field->line,
           inQuotes(field->key), spelling->stat->name, slot->written.line);
    }
    slot = {&object, path, *field, object.overrideOf(path).value_or(PlacedField{*field, object.file})};
  }
  for (std::size_t i = 0; i < kMostStats; ++i) own[i] = own[i] ? own[i] : aliased[i];
  // The script may have gained a field since its prefab was last saved, or an instance may have put another object
  // in a [SerializeReference] field.
  for (const PlacedField& placed : object.overrides) {
    const std::string_view path = placed.field.key;
    const bool isManaged = path.starts_with(kManagedPath);
    const std::optional<Spelling> spelling = names.statSpelt(isManaged ? path.substr(path.rfind('.') + 1) : path);
    if (!spelling) continue;
    std::optional<StatField>& slot = own[spelling->stat.index()];
    const bool replaces = slot && isManaged && slot->path.starts_with(kManagedPath);
    if (!slot || slot->path == path || replaces)
      slot = {&object, std::string(path), slot && slot->path == path ? slot->written : placed.field, placed};
  }
  return own;
}

std::array<double, 3> scaleOf(const UnityObject& object, const UnityObjects& objects) {
  std::array<double, 3> scale{1, 1, 1};
  const std::vector<const UnityObject*> owners = objects.ownersOf(object);
  for (const UnityObject& transform : objects.all) {
    if (transform.document.type != "Transform" || std::ranges::count(owners, transform.owner, &UnityObject::id) == 0)
      continue;
    for (std::size_t axis = 0; axis < scale.size(); ++axis)
      scale.at(axis) *= parseNumber(transform.valueOf(fmt::format("m_LocalScale.{}", "xyz"[axis]))).value_or(1);
  }
  return scale;
}

StatsComponent componentOf(const Candidate& chosen, const UnityObjects& objects, const Controller& controller,
                           const FieldNames& names) {
  StatsComponent component{&controller, chosen.object, chosen.name, chosen.match.nested};
  component.fields = fieldsOf(*chosen.object, component.nested, names);
  component.scale = scaleOf(*chosen.object, objects);
  const std::optional<Spelling> analog = names.isStarterAssets ? names.statSpelt("analogMovement") : std::nullopt;
  for (const UnityObject& other : objects.all) {
    if (other.owner != chosen.object->owner || other.owner == 0 || &other == chosen.object) continue;
    component.neighbours.push_back(&other);
    if (analog && !component.fields[analog->stat.index()] && ownField(other.document, "analogMovement"))
      component.fields[analog->stat.index()] = fieldsOf(other, false, names)[analog->stat.index()];
  }
  return component;
}

}  // namespace

StatsComponent findStatsComponent(PrefabResolver& files, const Controller* controller, const std::string& character) {
  const Controller* tried = controller != nullptr ? controller : &defaultController();
  const FieldNames first(tried->description());
  Search search = searchFor(first, files, 1);
  if (search.candidates.empty() && !first.isStarterAssets) {
    tried = findController("starter-assets");
    search = searchFor(FieldNames(tried->description()), files, Match::kGroupedPlayer);
    if (controller != nullptr && !search.candidates.empty()) {
      fail(
          "{}: it is for Unity's Starter Assets, whose values do not carry over to {}; give this file as the preset, "
          "with no other controller",
          files.root().name, printable(controller->description().name));
    }
  }
  if (search.candidates.empty()) refuseNone(files, first);
  return componentOf(choose(search, character, files), *search.objects, *tried, FieldNames(tried->description()));
}

std::string readStarterRules(const StatsComponent& component, LoadedPreset& preset) {
  std::string remark;
  const auto set = [&](std::string_view name, const std::string& value) {
    const std::optional<StatId> rule = preset.stats.find(name);
    if (!rule || !(*rule)->is(trait::rule)) return;
    try {
      preset.set(*rule, parseStat(*rule, value));
    } catch (const Error& error) {
      fail("{}:{}: {}", component.object->file->name, component.object->document.line, error.what());
    }
    remark += fmt::format("; {} is {}", name, value);
  };
  const YamlDocument& script = component.object->document;
  if (ownField(script, "RotationSmoothTime")) {
    set("view", "third");
  } else if (ownField(script, "RotationSpeed")) {
    set("view", "first");
  }
  for (const UnityObject* capsule : component.neighbours) {
    if (capsule->document.type != "CharacterController") continue;
    const auto metres = [&](std::string_view path) { return parseNumber(capsule->valueOf(path)).value_or(NAN); };
    // The capsule grows with its GameObject, and is never shorter than it is wide. Its skin and the sensor do not grow.
    const auto [x, y, z] = component.scale;
    const double radius = parseNumber(capsule->valueOf("m_Radius")).value_or(0) * std::max(std::abs(x), std::abs(z));
    const double height =
        metres("m_SkinWidth") + std::max(metres("m_Height") * std::abs(y) / 2, radius) - metres("m_Center.y") * y;
    if (!(std::abs(height) <= kMaxMagnitude)) break;
    set("restHeight", doubleText(std::round(height * 1e6) / 1e6 + 0.0));
    return remark;
  }
  return remark + "; it has no CharacterController to give restHeight, so its script may have been rewritten";
}

}  // namespace locosim
