#include "io/preset_file.hpp"

#include <algorithm>
#include <map>

#include "base/format.hpp"
#include "base/words.hpp"
#include "io/asset/asset.hpp"
#include "io/files/paths.hpp"
#include "io/files/source.hpp"
#include "io/files/text.hpp"
#include "io/godot/preset.hpp"
#include "io/stat_values.hpp"
#include "model/controller.hpp"

namespace locosim {
namespace {

float statOf(StatId stat, JsonValue value) {
  if (value.kind() == JsonKind::text) return readAt(value, [&] { return parseStat(stat, value.text()); });
  const bool fits = value.kind() == JsonKind::number || (value.kind() == JsonKind::null && stat->whenSet > 0) ||
                    (value.kind() == JsonKind::flag && stat->kind == StatKind::flag);
  if (!fits) value.refuse(mustBe(stat->name, acceptedValues(stat), value.described()));
  return readAt(value, [&] { return parseStat(stat, value.described()); });
}

[[noreturn]] void refuseUnknownStat(JsonValue member, const Stats& stats) {
  if (sameName(member.key(), "steps")) member.refuse("\"steps\" belongs in a trace; give this file as --trace");
  member.refuse(unknownStat(stats, member.key(), namesIn(kPresetKeys)));
}

void applyMembers(const std::vector<JsonValue>& members, LoadedPreset& preset) {
  std::bitset<kMostStats> seen;
  for (const JsonValue member : members) {
    const std::optional<StatId> stat = preset.stats.find(member.key());
    if (!stat) refuseUnknownStat(member, preset.stats);
    if (seen[stat->index()]) refuseRepeated(member, (*stat)->name);
    seen.set(stat->index());
    preset.set(*stat, statOf(*stat, member));
    if ((*stat)->group == "surface" && preset.stats[*stat] != (*stat)->defaultValue)
      readAt(member, [&] { return statNamed(preset.stats, (*stat)->name); });
  }
}

/// The members of an object that are among `keys`, by name. The rest are added to `statMembers`.
std::map<std::string_view, JsonValue> keysAmong(const std::vector<JsonValue>& members, std::span<const Key> keys,
                                                std::vector<JsonValue>& statMembers) {
  const std::vector<std::string_view> names = namesIn(keys);
  std::map<std::string_view, JsonValue> found;
  for (const JsonValue member : members) {
    const std::optional<std::size_t> index = findName(names, member.key());
    if (!index) statMembers.push_back(member);
    if (index && !found.emplace(names[*index], member).second) refuseRepeated(member, names[*index]);
  }
  return found;
}

/// A script's own stat of the same name comes first, so such a key is added to `statMembers` instead.
void applySettings(const std::map<std::string_view, JsonValue>& keys, std::vector<JsonValue>& statMembers,
                   Stats& stats) {
  const auto setting = [&](std::string_view name) -> std::optional<JsonValue> {
    if (!keys.contains(name)) return std::nullopt;
    if (!stats.find(name)) return keys.at(name);
    statMembers.push_back(keys.at(name));
    return std::nullopt;
  };
  if (const std::optional<JsonValue> rate = setting("fixedFps")) stats.fixedFps = numberOf(*rate, kFpsBounds);
  const std::optional<JsonValue> size = setting("tileSize");
  if (!size) return;
  if (!stats.description().takesTileSize) {
    size->refuse(fmt::format("{} works in metres, so it has no tiles; remove \"tileSize\"",
                             printable(stats.description().name)));
  }
  stats.tileSize = static_cast<float>(numberOf(*size, kTileSizeBounds));
}

const Controller& readScript(const Located& file) {
  requireKind(file.source, {FileKind::text, FileKind::json}, "a Lua script, which is read only as text");
  return loadScript(file.path, readText(file.source));
}

godot::NamedActions actionsIn(JsonValue object) {
  godot::NamedActions actions;
  const std::vector<std::string_view> inputs = godot::inputNames();
  for (const JsonValue member : membersOf(object, "\"actions\"")) {
    const bool isUp = sameName(member.key(), "up");
    const std::optional<std::size_t> input = findName(inputs, isUp                             ? "forward"
                                                              : sameName(member.key(), "down") ? "back"
                                                                                               : member.key());
    if (!input) member.refuse(unknownName("input", member.key(), inputs));
    if (std::ranges::count(actions, inputs[*input], &godot::NamedActions::value_type::first) > 0)
      refuseRepeated(member, inputs[*input]);
    actions.emplace_back(inputs[*input], textOf(member));
  }
  return actions;
}

const Controller& controllerNamed(JsonValue value, const Located& file, const godot::NamedActions& actions,
                                  const Notes& notes) {
  const std::string reference = textOf(value);
  if (godot::isGodotReference(reference))
    return godot::loadScene(readAt(value, [&] { return locatePreset(reference, {folderOf(file.path)}); }).path, actions,
                            notes);
  const std::vector<std::string_view> names = builtInControllers();
  if (const std::optional<std::size_t> index = findName(names, reference)) return *findController(names[*index]);
  if (extensionOf(reference) != "lua") {
    value.refuse(unknownName("controller", reference, names,
                             fmt::format("name a .lua or .tscn file, or one of {}", join(names))));
  }
  return readScript(readAt(value, [&] { return locate(Shelf::presets, reference, {folderOf(file.path)}); }));
}

/// Follows "extends" from file to file.
class PresetReader {
 public:
  explicit PresetReader(const Notes& notes) : notes_(notes) {}

  /// `wanted` is the controller that an extending preset names, if any.
  LoadedPreset read(const Located& file, const Controller* wanted) {
    const std::string extension = extensionOf(AssetReference(file.path).path);
    if (extension == "lua") {
      LoadedPreset script{file.label, "", Stats(readScript(file)), {}, {}};
      script.base.stats = script.stats;
      return script;
    }
    if (godot::isGodotReference(file.path)) return readGodot(file, wanted);
    const FileKind kind = requireKind(file.source, {FileKind::json, FileKind::text, FileKind::unityAsset}, "a preset");
    if (kind == FileKind::text && (extension == "csv" || extension == "tsv")) {
      fail("{}: this is a table, not a preset; give it as --trace, or recover a preset from it with `locosim fit`",
           file.source.name());
    }
    if (kind == FileKind::text && isGameCode(file.path)) {
      fail(
          "{}: a game's code is not read; translate its movement into a Lua script, as docs/scripts.md shows, or give "
          "a Godot scene or a Unity prefab",
          file.source.name());
    }
    // Other text is broken, and is best explained as what its name says it is.
    if (kind != FileKind::unityAsset && (kind != FileKind::text || extension != "asset")) return readJson(file, wanted);
    LoadedPreset asset = readAssetPreset({file.source, file.path}, wanted, notes_);
    if (asset.name.empty()) asset.name = file.label;
    asset.base = {file.path, asset.stats, true};
    asset.fromAsset = true;
    return asset;
  }

 private:
  LoadedPreset readGodot(const Located& file, const Controller* wanted) {
    if (wanted != nullptr && wanted->rules() != nullptr) return godot::readStatsFor(*wanted, file.path, notes_);
    const Stats stats(godot::loadScene(file.path, {}, notes_));
    return {.name = file.label,
            .description = {},
            .stats = stats,
            .stated = {},
            .base = {"", stats},
            .gameScene = stats.description().path};
  }

  LoadedPreset readJson(const Located& file, const Controller* wanted) {
    const JsonDocument document(file.source);
    requireKnownVersion(document.root());
    std::vector<JsonValue> statMembers;
    const auto keys = keysAmong(membersOf(document.root(), "a preset"), kPresetKeys, statMembers);
    LoadedPreset preset;
    const bool isOfScene = keys.contains("controller") && godot::isGodotReference(textOf(keys.at("controller")));
    const godot::NamedActions actions =
        isOfScene && keys.contains("actions") ? actionsIn(keys.at("actions")) : godot::NamedActions();
    if (keys.contains("controller")) wanted = &controllerNamed(keys.at("controller"), file, actions, notes_);
    if (isOfScene) preset.gameScene = wanted->description().path;
    if (wanted != nullptr) preset.base.stats = Stats(*wanted);
    if (keys.contains("extends")) extend(preset, keys.at("extends"), file, wanted);
    preset.stats = preset.base.stats;
    if (keys.contains("actions") && !isOfScene) {
      if (!preset.stats.find("actions"))
        keys.at("actions").refuse(R"("actions" goes with a "controller" that is a Godot scene; add one, or remove it)");
      statMembers.push_back(keys.at("actions"));
    }
    applySettings(keys, statMembers, preset.stats);
    applyMembers(statMembers, preset);
    preset.name = keys.contains("name") ? textOf(keys.at("name")) : "";
    if (keys.contains("description")) preset.description = textOf(keys.at("description"));
    if (preset.name.empty()) preset.name = file.label;
    return preset;
  }

  void extend(LoadedPreset& preset, JsonValue extends, const Located& file, const Controller* wanted) {
    const std::string reference = textOf(extends);
    const Located base = readAt(extends, [&] { return locatePreset(reference, {folderOf(file.path)}); });
    extenders_.push_back(file.path);
    const auto isBase = [&](const std::string& path) { return isSameFile(path, base.path); };
    if (std::ranges::any_of(extenders_, isBase)) {
      extends.refuse(fmt::format("extending {} leads round in a circle; remove one \"extends\"", inQuotes(reference)));
    }
    if (extenders_.size() > kMaxNesting) {
      extends.refuse(fmt::format("\"extends\" is nested deeper than the limit of {}; merge some presets", kMaxNesting));
    }
    const LoadedPreset loaded = read(base, wanted);
    preset.fromAsset = loaded.fromAsset;
    preset.otherFields = loaded.otherFields;
    if (preset.gameScene.empty()) preset.gameScene = loaded.gameScene;
    const bool isController = extensionOf(base.path) == "lua" || (loaded.stats.description().path == loaded.gameScene &&
                                                                  godot::isGodotReference(base.path));
    preset.base.path = isController ? "" : base.path;
    if (wanted == nullptr || &loaded.stats.controller() == wanted) {
      preset.base.stats = loaded.stats;
      return;
    }
    // As when a shipped script was copied to be edited, or a script inherits.
    if (loaded.stats.fixedFps) preset.base.stats.fixedFps = loaded.stats.fixedFps;
    if (loaded.stats.tileSize && wanted->description().takesTileSize)
      preset.base.stats.tileSize = loaded.stats.tileSize;
    for (const StatId changed : statsThatDiffer(loaded.stats, Stats(loaded.stats.controller()))) {
      const std::optional<StatId> stat = preset.base.stats.find(changed->name);
      if (!stat) {
        extends.refuse(fmt::format("{} is a preset of {}, and sets {}, which {} lacks; extend another",
                                   inQuotes(reference), loaded.stats.description().name, changed->name,
                                   printable(wanted->description().name)));
      }
      preset.base.stats[*stat] =
          readAt(extends, [&] { return parseStat(*stat, statText(changed, loaded.stats[changed])); });
    }
    if (preset.base.stats.hasSurface()) readAt(extends, [&] { requireSurface(wanted->description()); });
  }

  const Notes& notes_;
  std::vector<std::string> extenders_;
};

}  // namespace

bool isGameCode(const std::string& path) {
  constexpr auto kExtensions =
      std::to_array<std::string_view>({"gd", "cs", "c", "cpp", "h", "gml", "js", "ts", "py", "rs"});
  return findName(kExtensions, extensionOf(path)).has_value();
}

LoadedPreset loadPreset(const std::string& reference, const Lookup& lookup) {
  return readPreset(locatePreset(reference, lookup), lookup.notes);
}

LoadedPreset readPreset(const Located& file, const Notes& notes) { return PresetReader(notes).read(file, nullptr); }

LoadedPreset loadAsset(const std::string& path, const Controller& controller) {
  return PresetReader(Lookup().notes).read({Source::open(AssetReference(path).path), path, stemOf(path)}, &controller);
}

void applyStats(JsonValue object, LoadedPreset& preset) {
  std::vector<JsonValue> statMembers;
  const auto keys = keysAmong(membersOf(object, "a set of stats"), kSettingKeys, statMembers);
  applySettings(keys, statMembers, preset.stats);
  applyMembers(statMembers, preset);
}

std::string presetJson(const LoadedPreset& preset, const std::optional<std::string>& linkedFrom) {
  const bool links = linkedFrom && !preset.base.path.empty();
  const PresetBase base = links ? preset.base : PresetBase{"", Stats(preset.stats.controller())};
  JsonWriter json;
  json.beginObject().key("version").count(kFormatVersion);
  if (!preset.name.empty()) json.key("name").text(preset.name);
  if (!preset.description.empty()) json.key("description").text(preset.description);
  if (const Description& controller = preset.stats.description(); &preset.stats.controller() != &defaultController()) {
    json.key("controller")
        .text(controller.path.empty() ? controller.name : pathFrom(folderOf(linkedFrom.value_or("")), controller.path));
  }
  if (const auto& actions = preset.stats.description().actions; !actions.empty()) {
    json.key("actions").beginObject(Layout::oneLine);
    for (const auto& [input, action] : actions) action.empty() ? json.key(input).null() : json.key(input).text(action);
    json.end();
  }
  if (links) json.key("extends").text(pathFrom(folderOf(*linkedFrom), base.path));
  writeSettings(json, preset.stats, base.stats);
  std::vector<StatId> written;
  for (const StatId stat : preset.stats.idsWithSurface()) {
    const bool isOwn = preset.stated[stat.index()] && !base.isItself;
    if (isOwn || preset.stats[stat] != base.stats[stat]) written.push_back(stat);
  }
  writeStats(json, preset.stats, written);
  return json.end().result();
}

}  // namespace locosim
