#include "controllers/godot/scene.hpp"

#include <algorithm>
#include <deque>

#include "base/format.hpp"
#include "base/numbers.hpp"
#include "base/words.hpp"
#include "controllers/godot/rewrite.hpp"
#include "controllers/godot/ticks.hpp"
#include "io/asset/asset.hpp"
#include "io/files/places.hpp"

namespace locosim::godot {
namespace {

/// As Godot's default gravity of 980 implies.
constexpr float kPixelsInMetre = 100;
constexpr int kFirstConfigOfGodot4 = 5;
constexpr Cost kEngineCost{.frame = 1e-4, .start = 30, .replaysForks = true};

void requireGodot4(const Referenced& source) {
  Project& project = *source.project;
  const std::string file = printable(source.file);
  const std::string asScript = fmt::format(
      R"(write its rules as a Lua script, as docs/scripts.md shows; a preset such as {{"controller": "hero.lua", "extends": "{}"}} then takes the stats from here)",
      file);
  if (extensionOf(source.file) == "tres") fail("{}: a resource cannot be played; give a scene, or {}", file, asScript);
  if (!project.hasSettings())
    fail("{}: there is no project.godot in its folder or above; give a scene inside its project", file);
  if (parseNumber(project.setting("config_version").value_or("")).value_or(kFirstConfigOfGodot4) < kFirstConfigOfGodot4)
    fail("{}: this is a project of Godot 3, which is not run; {}", file, asScript);
}

void requireEngine(const std::string& engine, const std::string& file) {
  if (engine.empty()) {
    fail(
        "{}: a scene is played by Godot itself, and the game's own code then runs on this machine; if you trust it, "
        "set GODOT to the path of Godot 4, or give --godot PATH",
        printable(file));
  }
  if (kindOfPath(engine) != PathKind::file)
    fail("the engine {} is not a file; give the whole path of Godot 4, since PATH is never searched", inQuotes(engine));
}

std::string leanPathOf(const std::string& text) { return fmt::format("{}level-{}.tscn", kHostFolder, digestOf(text)); }

/// The same unless the character's code differs in more than its comments, its spacing and the values of its stats.
std::string digestOfCode(const GameCharacter& character) {
  std::string all;
  for (const ScriptFile* script : character.scripts) {
    std::string code = script->code;
    for (const Declaration& declaration : script->declarations) {
      if (std::ranges::count(character.stats, declaration.name, &GameStat::key) == 0) continue;
      for (const std::string_view part : partsOfLiteral(declaration.initialiser))
        code.replace(static_cast<std::size_t>(part.data() - script->text.data()), part.size(), part.size(), ' ');
    }
    for (const std::string_view line : linesOfCode(code)) {
      std::string packed(trimmed(line));
      std::erase(packed, ' ');
      if (!packed.empty()) all += std::string(line.substr(0, line.find_first_not_of(" \t"))) + packed + '\n';
    }
  }
  return digestOf(all);
}

class Scene final : public EngineController {
 public:
  Scene(const std::string& reference, const NamedActions& actions, const std::string& engine, const Notes& notes)
      : source_(reference), project_(*source_.project), errors_(project_, notes) {
    requireGodot4(source_);
    requireEngine(engine, source_.file);
    fps_ = parseNumber(project_.setting("physics/common/physics_ticks_per_second").value_or("")).value_or(kDefaultFps);
    makeCopy(engine, notes);
    std::unique_ptr<Host> host = findCharacter(actions);
    errors_.beginNoting();
    describe(reference, actions, host->version());
    describeStats(notes);
    noteWhatIsMissed(notes);
    adopt(engineOn(std::move(host), found_, stats_), fps_);
  }

  [[nodiscard]] const Description& description() const override { return description_; }

 private:
  [[nodiscard]] std::unique_ptr<Engine> launch(double fps) const override {
    return engineOn(hostAt(fps), found_, stats_);
  }

  [[nodiscard]] std::unique_ptr<Host> hostAt(double fps) const {
    return std::make_unique<Host>(*copy_, fps, statics_,
                                  [this](const ScriptError& error) { errors_.hear(error, *character_); });
  }

  void makeCopy(const std::string& engine, const Notes& notes) {
    std::vector<const ScriptFile*> scripts;
    std::map<std::string, std::string> levels;
    for (const GameCharacter& character : source_.characters) {
      scripts.insert(scripts.end(), character.scripts.begin(), character.scripts.end());
      const std::string text = character.body.path == "." ? "" : leanLevel(project_, character);
      leanScenes_.push_back(text.empty() ? "" : leanPathOf(text));
      if (!text.empty()) levels.emplace(leanScenes_.back(), text);
    }
    std::ranges::sort(scripts, {}, &ScriptFile::path);
    scripts.erase(std::unique(scripts.begin(), scripts.end()), scripts.end());
    for (const ScriptFile* script : project_.everyScript()) {
      if (std::ranges::any_of(script->declarations, &Declaration::isStatic)) statics_.push_back(script->path);
    }
    copy_.emplace(engine, project_, scripts, levels, notes);
  }

  /// The one that answers to the actions. Returns the engine that it was found with.
  std::unique_ptr<Host> findCharacter(const NamedActions& actions) {
    constexpr std::size_t kMostTried = 8;
    if (source_.characters.size() > kMostTried) static_cast<void>(source_.only());
    character_ = &source_.characters.front();
    std::unique_ptr<Host> host;
    std::vector<const GameCharacter*> answering;
    std::string problem;
    for (std::size_t i = 0; i < source_.characters.size(); ++i) {
      character_ = &source_.characters[i];
      try {
        if (!host) host = hostAt(fps_);
        std::optional<Findings> found = survey(*host, project_, *character_, actions, leanScenes_[i]);
        if (!found) continue;
        found_ = std::move(*found);
        answering.push_back(character_);
      } catch (const StepFailure& failure) {
        problem = failure.what();
      }
    }
    if (answering.size() > 1) source_.refuseSeveral(answering);
    if (answering.empty()) refuseStill(problem);
    character_ = answering.front();
    return host;
  }

  [[noreturn]] void refuseStill(const std::string& problem) const {
    const std::vector<Holder> holders = holdersOf(project_, *character_);
    const std::string advice =
        !holders.empty() ? fmt::format("it may need its level, so give that, as in --preset {}",
                                       printable(project_.fileAt(holders[0].scene)))
        : !problem.empty()
            ? "see that the scene plays by itself in Godot"
            : fmt::format(
                  R"(name its actions in a preset, as in {{"controller": "{}", "actions": {{"left": "go_left", "right": "go_right", "jump": "hop"}}}})",
                  printable(source_.file));
    fail("{}: {}; {}", printable(source_.file),
         problem.empty() ? "no action that was tried moves the character" : problem, advice);
  }

  void describe(const std::string& reference, const NamedActions& actions, const std::string& version) {
    const Object& body = character_->body;
    const bool is2D = character_->is2D();
    const bool mustChoose = source_.characters.size() > 1 && AssetReference(reference).character.empty();
    description_.path = mustChoose ? source_.file + '#' + body.path : reference;
    description_.name = description_.path.substr(source_.file.find_last_of("/\\") + 1);
    description_.summary = "A Godot scene, played by the engine";
    description_.states = {State::idle, State::walk, State::fall};
    for (const std::string& variable : found_.look.variables)
      description_.memory.push_back({.name = variable, .isColumn = true});
    description_.readsSurface = false;
    description_.readsTilt = found_.readsTilt;
    description_.axes = found_.axes;
    description_.world = found_.setup.isTopDown ? World::level : World::course;
    description_.isJudgedOnGround = true;
    description_.fixedFps = fps_;
    description_.takesTileSize = is2D;
    description_.pixelsInMetre = is2D ? kPixelsInMetre : 0;
    if (is2D && found_.look.tileSize > 0) description_.tileSize = found_.look.tileSize;
    description_.width = static_cast<float>(found_.look.width);
    description_.height = static_cast<float>(found_.look.height);
    description_.cost = kEngineCost;
    description_.actions = actions;
    description_.buttons = 0;
    std::vector<std::string> bound;
    for (std::size_t input = 0; input < found_.setup.actions.size(); ++input) {
      if (found_.setup.actions[input].empty()) continue;
      bound.push_back(fmt::format("{} = {}", inputNames()[input], found_.setup.actions[input]));
      if (const std::optional<std::size_t> bit = findName(kButtonNames, inputNames()[input]))
        description_.buttons |= 1U << *bit;
    }
    description_.found = {{"engine", "Godot " + version},
                          {"character", fmt::format("{}, a {} in {}", body.path == "." ? "the root" : body.path,
                                                    body.type, project_.fileAt(character_->scene))},
                          {"view", !is2D                    ? "3D"
                                   : found_.setup.isTopDown ? "2D, from above"
                                                            : "2D, from the side"},
                          {"actions", join(bound)},
                          {"code", digestOfCode(*character_)},
                          {"ready after", counted(found_.setup.settle, "tick")}};
  }

  void describeStats(const Notes& notes) {
    stats_ = character_->stats;
    if (stats_.size() > kMostOwnStats) {
      notes(fmt::format("the character has {} stats, and only the first {} can be changed", stats_.size(),
                        kMostOwnStats));
      stats_.erase(stats_.begin() + kMostOwnStats - 1, stats_.end() - 1);
    }
    for (const GameStat& stat : stats_) {
      StatInfo info{stat.name, "scene", stat.kind, static_cast<float>(stat.value)};
      if (stat.value < 0) info.bounds = {.high = 0};
      info.setIn = words_.emplace_back(stat.file.empty() ? "its default" : project_.fileAt(stat.file));
      description_.stats.emplace_back(table_.emplace_back(placedAt(table_.size(), info)));
      for (std::size_t at = 0; (at = stat.name.find_first_of("./", at)) != kNotFound;) {
        const std::string_view ending = std::string_view(stat.name).substr(++at);
        const GameStat* meant = statMeantBy(*character_, ending);
        if (meant != nullptr && meant->name == stat.name) description_.presetSpellings.emplace_back(ending, stat.name);
      }
    }
  }

  void noteWhatIsMissed(const Notes& notes) const {
    for (const Holder& holder :
         character_->body.path == "." ? holdersOf(project_, *character_) : std::vector<Holder>()) {
      if (holder.overrides.empty()) continue;
      notes(fmt::format("{} gives this character another {}; to play it so, give that scene as the preset",
                        printable(project_.fileAt(holder.scene)), printable(join(holder.overrides))));
    }
    if (found_.unbound.empty()) return;
    notes(fmt::format(
        R"(the action {} takes the character further or higher, and is never pressed; give it a button in a preset, as in "actions": {{"dash": "{}"}})",
        printable(join(found_.unbound, " or ")), printable(found_.unbound.front())));
  }

  Referenced source_;
  Project& project_;
  mutable ErrorJudge errors_;
  double fps_ = kDefaultFps;
  std::optional<ProjectCopy> copy_;
  std::vector<std::string> statics_;     ///< The scripts that have static variables.
  std::vector<std::string> leanScenes_;  ///< For each of the source's characters.
  const GameCharacter* character_ = nullptr;
  Findings found_;
  std::vector<GameStat> stats_;
  std::deque<StatInfo> table_;
  std::deque<std::string> words_;
  Description description_;
};

}  // namespace

std::string editionOfScene(const std::string& reference, const NamedActions& actions) {
  Project project(AssetReference(reference).path);
  std::string all = reference;
  for (const auto& [input, action] : actions) all += fmt::format("\n{}={}", input, action);
  for (const std::string& path : project.hasSettings() ? project.paths() : std::vector<std::string>())
    all += '\n' + path + editionOf(project.fileAt(path));
  return digestOf(all);
}

std::unique_ptr<Controller> load(const std::string& reference, const NamedActions& actions, const std::string& engine,
                                 const Notes& notes) {
  return std::make_unique<Scene>(reference, actions, engine, notes);
}

}  // namespace locosim::godot
