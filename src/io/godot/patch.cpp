#include "io/godot/patch.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "base/numbers.hpp"
#include "base/words.hpp"
#include "io/files/places.hpp"
#include "io/godot/preset.hpp"
#include "io/json/writer.hpp"

namespace locosim::godot {
namespace {

/// In the manner of what it replaces, since 5 and 5.0 are of different types.
std::string valueText(const GameStat& stat, float value) {
  if (stat.kind == StatKind::flag) return value != 0 ? "true" : "false";
  const std::string text = floatText(value);
  const bool hadPoint = stat.file.empty() || stat.parts[stat.part].find_first_of(".eE") != kNotFound;
  const bool needsPoint = stat.kind == StatKind::amount && hadPoint && text.find_first_of(".e") == kNotFound;
  return needsPoint ? text + ".0" : text;
}

/// The edits of one file.
class FileEditor {
 public:
  explicit FileEditor(std::string_view text) : text_(text), lineEnd_(text.find("\r\n") != kNotFound ? "\r\n" : "\n") {}

  void replace(const GameStat& stat, const std::string& value) {
    const std::string_view old = stat.parts[stat.part];
    edits_.push_back({offsetOf(old.data()), old.size(), value, {{stat.name, 0, std::string(old), value}}});
  }

  /// The parts of one vector share their line.
  void add(const Layer& layer, const GameStat& stat, const std::string& value) {
    Override& entry = overrides_.try_emplace({layer.section, layer.node, stat.key}, Override{layer}).first->second;
    if (entry.parts.empty()) entry.parts.assign(stat.parts.begin(), stat.parts.end());
    entry.parts.resize(std::max<std::size_t>(entry.parts.size(), 1));
    entry.parts[stat.part] = value;
    entry.changes.push_back({stat.name, 0, doubleText(stat.value), value, true});
  }

  FilePatch finish(const std::string& file) {
    for (const auto& [key, entry] : overrides_) addLine(std::get<2>(key), entry);
    for (const std::string& mark : marks_)
      edits_.push_back({text_.find_last_not_of(" \t\r\n") + 1, 0, lineEnd_ + lineEnd_ + mark, {}, true});
    // A line that ends a section comes before a heading that is added after it.
    std::ranges::stable_sort(edits_, {}, [](const Edit& edit) { return std::pair(edit.offset, edit.opensSection); });
    FilePatch patch{file, std::string(text_), {}, {}};
    std::size_t copied = 0;
    for (const Edit& edit : edits_) {
      patch.after += std::string(text_.substr(copied, edit.offset - copied)) + edit.text;
      copied = edit.offset + edit.size;
      for (const FieldChange& change : edit.changes)
        patch.changes.emplace_back(change).line = 1 + static_cast<std::uint64_t>(std::ranges::count(patch.after, '\n'));
    }
    patch.after += text_.substr(copied);
    return patch;
  }

 private:
  struct Edit {
    std::size_t offset;
    std::size_t size;
    std::string text;
    std::vector<FieldChange> changes;
    bool opensSection = false;
  };

  struct Override {
    Layer layer;
    std::vector<std::string> parts = {};
    std::vector<FieldChange> changes = {};
  };

  [[nodiscard]] std::size_t offsetOf(const char* place) const { return static_cast<std::size_t>(place - text_.data()); }
  [[nodiscard]] std::size_t endOf(const Section& section) const {
    return offsetOf(section.text.data()) + section.text.size();
  }

  void addLine(const std::string& key, const Override& entry) {
    const Layer& layer = entry.layer;
    const bool isSetting = layer.file->path == kSettingsPath;
    const std::string value =
        entry.parts.size() == 1 ? entry.parts[0] : fmt::format("Vector{}({})", entry.parts.size(), join(entry.parts));
    const std::string line = fmt::format("{}{}{}{}", lineEnd_, key, isSetting ? "=" : " = ", value);
    if (layer.section != nullptr) return edits_.push_back({endOf(*layer.section), 0, line, entry.changes});

    const std::vector<Section>& sections = layer.file->sections;
    const auto lastNode = std::ranges::find(sections.rbegin(), sections.rend(), "node", &Section::tag);
    const std::size_t offset = endOf(isSetting ? sections.back() : *lastNode);
    const bool isOpen = std::exchange(opened_, layer.node) == layer.node;
    const std::string heading = isSetting ? "[physics]" + lineEnd_ : headingOfNode(layer);
    edits_.push_back({offset, 0, (isOpen ? "" : lineEnd_ + lineEnd_ + heading) + line, entry.changes, true});
  }

  /// For a node inside an instance. The editor keeps such an override only if the instance's children are editable.
  std::string headingOfNode(const Layer& layer) {
    for (const Section& section : layer.file->sections) {
      const std::string path = pathOfNode(section);
      if (section.attribute("instance").empty() || path == "." || !isWithin(layer.node, path)) continue;
      const std::string mark = fmt::format("[editable path={}]", jsonString(path));
      if (text_.find(mark) == kNotFound && std::ranges::count(marks_, mark) == 0) marks_.push_back(mark);
    }
    const std::size_t slash = layer.node.rfind('/');
    return fmt::format("[node name={} parent={}]", jsonString(layer.node.substr(slash + 1)),
                       jsonString(slash == kNotFound ? "." : layer.node.substr(0, slash)));
  }

  std::string_view text_;
  std::string lineEnd_;
  std::vector<Edit> edits_;
  std::map<std::tuple<const Section*, std::string, std::string>, Override> overrides_;  ///< By node and key too.
  std::optional<std::string> opened_;  ///< The node whose heading was added last.
  std::vector<std::string> marks_;     ///< Lines that make children editable, for the end of the file.
};

/// Where in a project the stats of a character are written.
class Places {
 public:
  Places(const std::string& reference, const std::string& target) : source(reference), project(*source.project) {
    const std::string file = AssetReference(target).path;
    const bool isFolder = kindOfPath(file) == PathKind::folder;
    if (kindOfPath(file) == PathKind::missing)
      fail("{}: there is no such file; name one of the project's", printable(file));
    if (isFolder ? !isSamePlace(file, project.folder()) : project.pathOf(file).starts_with("res://..")) {
      fail("{}: this is not the project of {}; give its folder, as in --patch {}", printable(file),
           printable(source.file), printable(project.folder()));
    }
    if (!isFolder) only_ = project.pathOf(file);
  }

  /// Null if the game has no such stat.
  [[nodiscard]] const GameStat* find(StatId stat) const {
    return stat->is(trait::rule) ? nullptr : statMeantBy(source.only(), stat->name);
  }

  [[nodiscard]] bool isInPlace(const GameStat& stat) const {
    return !stat.file.empty() && !stat.sharesLiteral && (only_.empty() || only_ == stat.file);
  }

  /// Otherwise, where it can be overridden; null if nowhere.
  [[nodiscard]] const Layer* layerFor(const GameStat& stat) const {
    const auto layer =
        std::ranges::find_if(stat.layers, [&](const Layer& one) { return only_.empty() || one.file->path == only_; });
    return layer == stat.layers.end() ? nullptr : &*layer;
  }

  [[noreturn]] void refuse(const GameStat& stat) const {
    const std::string& setter = stat.file.empty() || stat.sharesLiteral ? stat.layers.front().file->path : stat.file;
    fail("{}: {} is set in {}, so it would have no effect here; give the project's folder, as in --patch {}",
         printable(project.fileAt(only_)), printable(stat.name), printable(project.fileAt(setter)),
         printable(project.folder()));
  }

  Referenced source;
  Project& project;

 private:
  std::string only_;  ///< The one file to write, from "res://"; or empty.
};

}  // namespace

bool isPatchTarget(const std::string& target) {
  return kindOfPath(target) == PathKind::folder || isGodotReference(target) || extensionOf(target) == "gd";
}

ProjectPatch patchOf(const std::string& reference, const std::string& target, const LoadedPreset& preset) {
  const Places places(reference, target);
  Project& project = places.project;
  std::map<std::string, FileEditor> editors;
  const auto editorOf = [&](const std::string& path) -> FileEditor& {
    const std::string& text = path.ends_with(".gd") ? project.script(path).text : project.resource(path).text;
    return editors.try_emplace(path, text).first->second;
  };
  ProjectPatch patch;
  for (const StatId stat : preset.stats.idsWithSurface()) {
    const GameStat* found = places.find(stat);
    const float value = preset.stats[stat];
    const bool isStated = preset.stated[stat.index()];
    if (found == nullptr && isStated) patch.withoutField.push_back(stat);
    if (found == nullptr || static_cast<float>(found->value) == value || (preset.gameScene.empty() && !isStated))
      continue;
    if (found->kind == StatKind::whole && value != std::floor(value)) {
      fail("{}: {} is an integer in the game, so it cannot be {}; give the script's stat `whole = true`",
           printable(places.source.file), printable(found->name), value);
    }
    if (places.isInPlace(*found)) {
      editorOf(found->file).replace(*found, valueText(*found, value));
    } else if (const Layer* layer = places.layerFor(*found)) {
      editorOf(layer->file->path).add(*layer, *found, valueText(*found, value));
    } else {
      places.refuse(*found);
    }
  }
  for (auto& [path, editor] : editors) patch.files.push_back(editor.finish(project.fileAt(path)));
  return patch;
}

std::vector<StatId> statsWithoutPlace(const std::string& reference, const std::string& target, const Stats& stats) {
  const Places places(reference, target);
  std::vector<StatId> without = stats.idsWithSurface();
  std::erase_if(without, [&](StatId stat) {
    const GameStat* found = places.find(stat);
    return found != nullptr && (places.isInPlace(*found) || places.layerFor(*found) != nullptr);
  });
  return without;
}

}  // namespace locosim::godot
