#include "io/godot/character.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "base/words.hpp"
#include "io/files/source.hpp"

namespace locosim::godot {
namespace {

constexpr std::array<std::string_view, 7> kBodyTypes{"CharacterBody2D", "CharacterBody3D", "RigidBody2D", "RigidBody3D",
                                                     "KinematicBody2D", "KinematicBody",   "RigidBody"};
constexpr std::array<std::string_view, 3> kPartNames{"x", "y", "z"};
/// Of a resource in a resource.
constexpr int kDeepestResource = 4;

/// What an exported variable of this type holds before anything sets it.
std::string_view zeroOf(std::string_view type) {
  return type == "float" ? "0.0" : type == "int" ? "0" : type == "bool" ? "false" : "";
}

bool holdsNumbers(const Declaration& declaration) {
  const std::string_view type = declaration.type;
  return type.empty() || !zeroOf(type).empty() || type == "Vector2" || type == "Vector3";
}

/// Whether a line of code needs the names in it to be constants.
bool needsConstants(std::string_view line, bool fileHasMatch) {
  line = trimmed(line);
  const std::size_t lead = line.find_first_of(" (=");
  const bool isPattern = fileHasMatch && (line.find_first_of(":,") < lead || line.starts_with('['));
  return isPattern || line.starts_with("const ") || line.starts_with("enum ") || line.starts_with("@export_range");
}

/// Whether `user` needs this constant of `script` to stay one.
bool needsAsConstant(const ScriptFile& user, const ScriptFile& script, std::string_view name) {
  const bool isOwn = &user == &script;
  if (!mentions(user.code, name)) return false;
  if (!isOwn && std::ranges::count(user.declarations, name, &Declaration::name) > 0) return false;
  const bool hasMatch = mentions(user.code, "match");
  bool inInnerClass = false;
  for (std::string_view line : linesOfCode(user.code)) {
    if (line.find_first_not_of(" \t\r") == 0) inInnerClass = isOwn && line.starts_with("class ");
    if (line.starts_with('@')) line = line.substr(0, line.find(" var "));
    if (isOwn && line.starts_with("const ")) continue;
    if (mentions(line, name) && (inInnerClass || needsConstants(line, hasMatch))) return true;
  }
  return false;
}

class StatFinder {
 public:
  StatFinder(Project& project, GameCharacter& character) : project_(project), character_(character) {}

  void addObject(const Object& object, const std::string& node, const std::string& within = "", int depth = 0) {
    const std::vector<const ScriptFile*> scripts = project_.scriptsOf(object);
    for (const ScriptFile* script : scripts) {
      if (std::ranges::count(character_.scripts, script) == 0) character_.scripts.push_back(script);
      const std::vector<const Declaration*> constants = changeableConstants(project_, *script);
      for (const Declaration& declaration : script->declarations) {
        if (declaration.isStatic || (declaration.isConstant() && std::ranges::count(constants, &declaration) == 0))
          continue;
        const auto assigns = [&](const ScriptFile* other) { return other->assigns(declaration.name, false); };
        if (!declaration.isExported && std::ranges::any_of(scripts, assigns)) continue;
        const std::string property = within + std::string(declaration.name);
        const auto setting = declaration.isExported ? object.setting(declaration.name) : std::nullopt;
        const auto held = setting ? project_.resourceAt(*setting->layer->file, setting->value) : std::nullopt;
        if (held && depth < kDeepestResource) addObject(*held, node, property + ':', depth + 1);
        if (!held && holdsNumbers(declaration))
          addVariable(object, *script, declaration, {.name = {}, .node = node, .property = property, .key = {}});
      }
    }
  }

  /// Call it once every object is added.
  void finish() {
    std::vector<GameStat>& stats = character_.stats;
    std::erase_if(stats, [&](const GameStat& stat) {
      const auto assigns = [&](const ScriptFile* script) { return script->assigns(stat.key, true); };
      return !kAnyNumber.contain(stat.value) || (!stat.isExported && std::ranges::any_of(character_.scripts, assigns));
    });
    std::vector<GameStat> kept;
    for (GameStat& stat : stats) {
      const auto same = std::ranges::find_if(kept, [&](const GameStat& other) {
        return stat.isLiteral && other.isLiteral && stat.parts[stat.part].data() == other.parts[other.part].data();
      });
      if (same != kept.end() && !stat.isExported) continue;
      if (same != kept.end()) stat.sharesLiteral = same->sharesLiteral = true;
      kept.push_back(stat);
    }
    stats = std::move(kept);
  }

  void addGravity() {
    const bool is2D = character_.is2D();
    const std::string key = is2D ? "2d/default_gravity" : "3d/default_gravity";
    const auto reads = [](const ScriptFile* script) {
      return script->text.find("default_gravity") != kNotFound || script->code.find("get_gravity(") != kNotFound;
    };
    if (!character_.body.type.starts_with("Rigid") && std::ranges::none_of(character_.scripts, reads)) return;
    if (!project_.hasSettings()) return;
    const ResourceFile& settings = project_.resource(std::string(kSettingsPath));
    const auto physics = std::ranges::find(settings.sections, "physics", &Section::tag);
    GameStat stat{
        .name = "project.gravity", .value = is2D ? 980 : 9.8, .node = {}, .property = "physics/" + key, .key = key};
    stat.layers = {{&settings, physics == settings.sections.end() ? nullptr : &*physics}};
    stat.parts = partsOfLiteral(project_.setting(stat.property).value_or(""));
    if (!stat.parts.empty()) std::tie(stat.value, stat.file) = std::pair(valueOfPart(stat.parts[0]), settings.path);
    character_.stats.push_back(stat);
  }

 private:
  void addVariable(const Object& object, const ScriptFile& script, const Declaration& declaration, GameStat stat) {
    stat.key = declaration.name;
    stat.isExported = declaration.isExported;
    const std::vector<std::string_view> declared = partsOfLiteral(
        declaration.initialiser.empty() && stat.isExported ? zeroOf(declaration.type) : declaration.initialiser);
    if (stat.isExported) std::tie(stat.layers, stat.parts) = std::pair(object.layers, declared);
    if (const auto setting = stat.isExported ? object.setting(declaration.name) : std::nullopt) {
      stat.parts = partsOfLiteral(setting->value);
      stat.file = setting->layer->file->path;
      stat.layers.erase(stat.layers.begin(), stat.layers.begin() + (setting->layer - object.layers.data()) + 1);
    } else if (!declaration.initialiser.empty() && !script.path.empty()) {
      std::tie(stat.parts, stat.file, stat.isLiteral) = std::tuple(declared, script.path, true);
    }
    std::string name = stat.node == "." ? stat.property : stat.node + '.' + stat.property;
    std::ranges::replace(name, ':', '.');
    for (std::size_t part = 0; part < stat.parts.size(); ++part) {
      GameStat& one = character_.stats.emplace_back(stat);
      one.part = part;
      one.value = valueOfPart(stat.parts[part]);
      one.kind = kindOfPart(declaration, part < declared.size() ? declared[part] : stat.parts[part]);
      one.name = stat.parts.size() == 1 ? name : fmt::format("{}.{}", name, kPartNames.at(part));
      if (stat.parts.size() > 1) one.property += fmt::format(":{}", kPartNames.at(part));
    }
  }

  Project& project_;
  GameCharacter& character_;
};

GameCharacter characterAt(Project& project, const std::string& scene, const Object& body) {
  GameCharacter character{scene, body, {}, {}};
  StatFinder finder(project, character);
  for (const Object& node : project.nodesOf(scene)) {
    if (!isWithin(node.path, body.path)) continue;
    finder.addObject(node, node.path == body.path ? "."
                           : body.path == "."     ? node.path
                                                  : node.path.substr(body.path.size() + 1));
  }
  finder.finish();
  finder.addGravity();
  return character;
}

bool isBody(const Object& node) { return std::ranges::count(kBodyTypes, node.type) > 0; }

/// Whether a script on it, or under it, does.
bool readsInput(Project& project, const std::vector<Object>& nodes, const Object& body) {
  return std::ranges::any_of(nodes, [&](const Object& node) {
    return isWithin(node.path, body.path) && std::ranges::any_of(project.scriptsOf(node), [](const ScriptFile* script) {
             return mentions(script->code, "Input") || script->code.find("is_action") != kNotFound;
           });
  });
}

/// Where the user might look instead.
std::string scenesWithPlayers(Project& project) {
  constexpr std::size_t kMostNamed = 5;
  std::vector<std::string> found;
  for (const std::string& path : project.paths()) {
    if (!path.ends_with(".tscn") || found.size() == kMostNamed) continue;
    try {
      const std::vector<Object>& nodes = project.nodesOf(path);
      const auto isPlayer = [&](const Object& node) { return isBody(node) && readsInput(project, nodes, node); };
      if (std::ranges::any_of(nodes, isPlayer)) found.push_back(printable(project.fileAt(path)));
    } catch (const Error&) {
      continue;  // a broken scene is no advice
    }
  }
  return found.empty() ? "translate its movement into a Lua script" : "give one that has, such as " + join(found);
}

std::string nameOfNode(const Object& node) {
  return node.path == "." ? node.layers.back().section->attribute("name") : node.path.substr(node.path.rfind('/') + 1);
}

}  // namespace

std::string literalKey(std::string_view script, std::string_view name, std::size_t part) {
  return fmt::format("{}:{}:{}", script, name, part);
}

StatKind kindOfPart(const Declaration& declaration, std::string_view part) {
  if (part == "true" || part == "false") return StatKind::flag;
  if (!declaration.type.empty()) return declaration.type == "int" ? StatKind::whole : StatKind::amount;
  const bool takesItsType = declaration.isConstant() || declaration.isExported || declaration.assignment == ":=";
  const bool looksWhole = part.find_first_of(".eE") == kNotFound && !declaration.initialiser.starts_with("Vector");
  return takesItsType && looksWhole ? StatKind::whole : StatKind::amount;
}

std::vector<const Declaration*> changeableConstants(Project& project, const ScriptFile& script) {
  std::vector<const Declaration*> changeable;
  for (const Declaration& root : script.declarations) {
    if (!root.isConstant() || !holdsNumbers(root) || partsOfLiteral(root.initialiser).empty()) continue;
    std::vector<const Declaration*> family{&root};
    for (std::size_t i = 0; i < family.size(); ++i) {
      for (const Declaration& other : script.declarations) {
        if (other.isConstant() && mentions(script.codeOf(other.initialiser), family[i]->name) &&
            std::ranges::count(family, &other) == 0)
          family.push_back(&other);
      }
    }
    const auto isNeeded = [&](const Declaration* member) {
      return std::ranges::any_of(project.everyScript(),
                                 [&](const ScriptFile* user) { return needsAsConstant(*user, script, member->name); });
    };
    if (script.path.empty() || std::ranges::any_of(family, isNeeded)) continue;
    for (const Declaration* member : family) {
      if (std::ranges::count(changeable, member) == 0) changeable.push_back(member);
    }
  }
  return changeable;
}

bool GameCharacter::says(std::string_view text) const {
  return std::ranges::any_of(scripts, [&](const ScriptFile* script) { return script->code.find(text) != kNotFound; });
}

std::vector<GameCharacter> charactersIn(Project& project, const std::string& scene, const std::string& chosen) {
  const std::vector<Object>& nodes = project.nodesOf(scene);
  const std::string file = printable(project.fileAt(scene));
  std::vector<const Object*> bodies;
  std::vector<std::string> names;
  for (const Object& node : nodes) {
    if (!isBody(node)) continue;
    names.push_back(nameOfNode(node));
    if (chosen.empty() || chosen == node.path || chosen == names.back()) bodies.push_back(&node);
  }
  if (bodies.empty() && !names.empty())
    fail("{}: {}", file, unknownName("body", chosen, std::vector<std::string_view>(names.begin(), names.end())));
  const auto isPlayer = [&](const Object* body) { return readsInput(project, nodes, *body); };
  if (std::ranges::any_of(bodies, isPlayer)) std::erase_if(bodies, std::not_fn(isPlayer));
  std::vector<GameCharacter> characters;
  for (const Object* body : bodies) {
    const std::optional<Object::Setting> script = body->setting("script");
    if (script && project.externalPath(*script->layer->file, script->value).ends_with(".cs"))
      fail("{}: {} is written in C#, which is not run; translate its movement into a Lua script", file,
           inQuotes(nameOfNode(*body)));
    if (GameCharacter character = characterAt(project, scene, *body); !character.scripts.empty())
      characters.push_back(std::move(character));
  }
  if (characters.empty())
    fail("{}: this scene has no CharacterBody or RigidBody with a script; {}", file, scenesWithPlayers(project));
  return characters;
}

GameCharacter characterInResource(Project& project, const std::string& path) {
  const std::optional<Object> main = objectOf(project.resource(path));
  if (!main) fail("{}: it has no [resource] section; save it again in Godot", printable(project.fileAt(path)));
  GameCharacter character{path, *main, {}, {}};
  StatFinder finder(project, character);
  finder.addObject(character.body, ".");
  finder.finish();
  return character;
}

std::vector<Holder> holdersOf(Project& project, const GameCharacter& character) {
  std::vector<Holder> holders;
  for (const std::string& path : project.paths()) {
    if (!path.ends_with(".tscn") ||
        Source::inspect(project.fileAt(path)).whole().find('"' + character.scene + '"') == kNotFound)
      continue;
    try {
      const ResourceFile& file = project.resource(path);
      for (const Section& section : file.sections) {
        if (section.tag != "node" || project.externalPath(file, section.attribute("instance")) != character.scene)
          continue;
        Holder& holder = holders.emplace_back(Holder{path, {}});
        for (const GameStat& stat : character.stats) {
          if (stat.node == "." && section.property(stat.property.substr(0, stat.property.find(':'))))
            holder.overrides.push_back(stat.name);
        }
        break;
      }
    } catch (const Error&) {
      continue;  // a broken scene holds nothing
    }
  }
  return holders;
}

}  // namespace locosim::godot
