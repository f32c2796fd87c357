#include "controllers/godot/rewrite.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "base/words.hpp"
#include "io/files/native_path.hpp"
#include "io/json/writer.hpp"

namespace locosim::godot {
namespace {

constexpr auto kClockCalls = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"Time.get_ticks_msec", "LocosimHost.get_ticks_msec"},
    {"Time.get_ticks_usec", "LocosimHost.get_ticks_usec"},
    {"Time.get_unix_time_from_system", "LocosimHost.get_unix_time_from_system"},
    {"Engine.get_physics_frames", "LocosimHost.get_frames"},
    {"Engine.get_process_frames", "LocosimHost.get_frames"},
    {"Engine.get_frames_drawn", "LocosimHost.get_frames"},
    {"RandomNumberGenerator.new", "LocosimHost.generator"},
});

/// Text with some of its stretches replaced, which may be given in any order.
class Splicer {
 public:
  explicit Splicer(std::string_view text) : text_(text) {}

  /// `part` views the text.
  void replace(std::string_view part, std::string with) {
    splices_.emplace(static_cast<std::size_t>(part.data() - text_.data()), std::pair(part.size(), std::move(with)));
  }

  [[nodiscard]] std::string result() const {
    std::string text;
    std::size_t copied = 0;
    for (const auto& [at, splice] : splices_) {
      text += std::string(text_.substr(copied, at - copied)) + splice.second;
      copied = at + splice.first;
    }
    return text + std::string(text_.substr(copied));
  }

 private:
  std::string_view text_;
  std::map<std::size_t, std::pair<std::size_t, std::string>> splices_;
};

std::string changeableInitialiser(const ScriptFile& script, const Declaration& declaration) {
  Splicer initialiser(declaration.initialiser);
  const std::vector<std::string_view> parts = partsOfLiteral(declaration.initialiser);
  const bool isLoose = declaration.type.empty() && declaration.assignment == "=" && !declaration.isConstant() &&
                       !declaration.isExported && parts.size() == 1;
  for (std::size_t part = 0; part < parts.size(); ++part) {
    const StatKind kind = kindOfPart(declaration, parts[part]);
    const char* reader = kind == StatKind::flag    ? "flag"
                         : kind == StatKind::whole ? "whole"
                         : isLoose                 ? "loose"
                                                   : "amount";
    initialiser.replace(parts[part],
                        fmt::format("LocosimHost.{}({}, {})", reader,
                                    jsonString(literalKey(script.path, declaration.name, part)), parts[part]));
  }
  return initialiser.result();
}

/// The nodes that this one's properties point to.
std::vector<std::string> referencesOf(const Object& node) {
  std::vector<std::string> paths;
  for (const Layer& layer : node.layers) {
    if (layer.section == nullptr) continue;
    const std::string_view text = layer.section->text;
    for (const std::size_t at : usesOf("NodePath", text)) {
      const std::string target = argumentOf("NodePath", text.substr(at, text.find(')', at) + 1 - at)).value_or("");
      const std::string path =
          pathText((nativePath(node.path) / nativePath(target.substr(0, target.find(':')))).lexically_normal());
      paths.push_back(path.ends_with('/') ? path.substr(0, path.size() - 1) : path);
    }
  }
  return paths;
}

}  // namespace

std::string withSimulatedClock(const std::string& text) {
  Splicer splicer(text);
  const std::string_view view = text;
  for (const auto& [call, simulated] : kClockCalls) {
    for (const std::size_t at : usesOf(call, text))
      splicer.replace(view.substr(at, call.size()), std::string(simulated));
  }
  constexpr std::string_view kReseed = "randomize()";
  for (const std::size_t at : usesOf(kReseed, text)) {
    const std::string_view before = view.substr(0, at);
    if (!trimmed(before).ends_with("func") && !mentions(view, "func randomize"))
      splicer.replace(view.substr(at, kReseed.size()), before.ends_with('.') ? "set_seed(randi())" : "randi()");
  }
  return splicer.result();
}

std::string withChangeableLiterals(Project& project, const ScriptFile& script) {
  const std::vector<const Declaration*> constants = changeableConstants(project, script);
  Splicer splicer(script.text);
  std::string getters;
  for (const Declaration& declaration : script.declarations) {
    if (declaration.initialiser.empty() || declaration.isStatic) continue;
    const std::string initialiser = changeableInitialiser(script, declaration);
    const bool isOfEnum = !declaration.type.empty() && declaration.type != "float" && declaration.type != "int" &&
                          declaration.type != "bool" && !declaration.type.starts_with("Vector");
    if (!declaration.isConstant() && !isOfEnum) splicer.replace(declaration.initialiser, initialiser);
    if (std::ranges::count(constants, &declaration) == 0) continue;
    // The compiler would fold a constant into its users. A getter is asked every time.
    splicer.replace(declaration.keyword, "static var");
    if (declaration.type.empty()) splicer.replace(declaration.assignment, ":=");
    splicer.replace(declaration.initialiser,
                    fmt::format("{}: get = _locosim_{}", declaration.initialiser, declaration.name));
    getters += fmt::format("\nstatic func _locosim_{}(): return {}", declaration.name, initialiser);
  }
  return splicer.result() + getters + '\n';
}

std::string leanLevel(Project& project, const GameCharacter& character) {
  const std::vector<Object>& nodes = project.nodesOf(character.scene);
  std::vector<std::string> kept{character.body.path};
  const auto isKept = [&](const std::string& path) {
    return std::ranges::any_of(kept, [&](const std::string& root) { return isWithin(path, root); });
  };
  for (std::size_t before = 0; before != kept.size();) {
    before = kept.size();
    for (const Object& node : nodes) {
      for (const std::string& path : isKept(node.path) ? referencesOf(node) : std::vector<std::string>()) {
        if (!isKept(path) && !isWithin(character.body.path, path)) kept.push_back(path);
      }
    }
  }
  std::string text = "[gd_scene format=3]\n";
  for (const Section& section : project.resource(character.scene).sections) {
    const std::string path = pathOfNode(section);
    const bool isAbove = std::ranges::any_of(kept, [&](const std::string& root) { return isWithin(root, path); });
    const bool joinsKept =
        section.tag == "connection" && isKept(section.attribute("from")) && isKept(section.attribute("to"));
    if (section.tag.ends_with("_resource") || joinsKept || (section.tag == "node" && isKept(path))) {
      text += std::string(section.text) + '\n';
    } else if (section.tag == "node" && isAbove) {
      Splicer bare(section.text);
      if (const std::optional<std::string_view> script = section.property("script")) bare.replace(*script, "null");
      text += bare.result() + '\n';
    }
  }
  return withSimulatedClock(text);
}

}  // namespace locosim::godot
