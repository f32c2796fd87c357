#include "io/godot/project.hpp"

#include <algorithm>

#include "base/format.hpp"
#include "base/intervals.hpp"
#include "base/words.hpp"
#include "io/files/native_path.hpp"
#include "io/files/places.hpp"
#include "io/files/source.hpp"

namespace locosim::godot {
namespace {

constexpr std::string_view kRoot = "res://";
constexpr std::size_t kMostFiles = 200'000;
constexpr std::size_t kMostNodes = 500'000;

std::string joinedPath(std::string_view parent, std::string_view child) {
  return parent == "." ? std::string(child) : child == "." ? std::string(parent) : fmt::format("{}/{}", parent, child);
}

/// `reference` as it is written inside the file at `from`.
std::string resolvedFrom(const std::string& from, const std::string& reference) {
  if (reference.find("://") != kNotFound) return reference;
  const fs::path folder = nativePath(from.substr(kRoot.size())).parent_path();
  return std::string(kRoot) + pathText((folder / nativePath(reference)).lexically_normal());
}

const Section* sectionWithId(const ResourceFile& file, std::string_view tag, const std::optional<std::string>& id) {
  const auto found = std::ranges::find_if(file.sections, [&](const Section& section) {
    return id && section.tag == tag && section.attribute("id") == *id;
  });
  return found == file.sections.end() ? nullptr : &*found;
}

}  // namespace

std::optional<Object::Setting> Object::setting(std::string_view key) const {
  for (auto layer = layers.rbegin(); layer != layers.rend(); ++layer) {
    const std::optional<std::string_view> value =
        layer->section != nullptr ? layer->section->property(key) : std::nullopt;
    if (value) return Setting{&*layer, *value};
  }
  return std::nullopt;
}

std::string pathOfNode(const Section& node) {
  const std::string parent = node.attribute("parent");
  return parent.empty() ? "." : joinedPath(parent, node.attribute("name"));
}

std::optional<Object> objectOf(const ResourceFile& resource) {
  const auto main = std::ranges::find(resource.sections, "resource", &Section::tag);
  return main == resource.sections.end() ? std::nullopt : std::optional(Object{.layers = {{&resource, &*main}}});
}

bool isWithin(std::string_view path, std::string_view ancestor) {
  return ancestor == "." || path == ancestor || (path.starts_with(ancestor) && path[ancestor.size()] == '/');
}

Project::Project(const std::string& file) : folder_(folderOf(file)) {
  const fs::path start = nativePath(resolvedPath(file)).parent_path();
  for (fs::path above = start;; above = above.parent_path()) {
    if (kindOfPath(pathText(above / "project.godot")) == PathKind::file) {
      // As the user would write it, for messages.
      const fs::path typed = (nativePath(folder_) / above.lexically_relative(start)).lexically_normal();
      folder_ = pathText(isSameFile(pathText(typed), pathText(above)) ? typed : above);
      break;
    }
    if (above == above.parent_path()) break;
  }
  if (folder_.empty()) folder_ = ".";
}

bool Project::has(std::string_view path) const { return kindOfPath(fileAt(path)) == PathKind::file; }

std::string Project::fileAt(std::string_view path) const {
  if (path.starts_with(kRoot)) path.remove_prefix(kRoot.size());
  return pathText((nativePath(folder_) / nativePath(std::string(path))).lexically_normal());
}

std::string Project::pathOf(const std::string& file) const {
  return std::string(kRoot) +
         pathText(nativePath(resolvedPath(file)).lexically_relative(nativePath(resolvedPath(folder_))));
}

const std::vector<std::string>& Project::paths() {
  if (paths_) return *paths_;
  std::vector<std::string> found;
  const fs::path root = nativePath(folder_);
  std::error_code problem;
  fs::recursive_directory_iterator entry(root, fs::directory_options::follow_directory_symlink, problem);
  for (std::size_t seen = 0; !problem && entry != fs::recursive_directory_iterator(); entry.increment(problem)) {
    const std::string name = pathText(entry->path().filename());
    std::error_code unreadable;
    if (name.starts_with('.') && name != ".gdignore") {
      entry.disable_recursion_pending();
    } else if (entry->is_regular_file(unreadable)) {
      found.push_back(std::string(kRoot) + pathText(entry->path().lexically_relative(root)));
    }
    if (++seen > kMostFiles)
      fail("{}: the project has more than the limit of {} files; move some out of it", printable(folder_), kMostFiles);
  }
  if (problem) fail("{}: the project cannot be read: {}", printable(folder_), problem.message());
  std::ranges::sort(found);
  return paths_.emplace(std::move(found));
}

const ResourceFile& Project::resource(const std::string& path) {
  if (const auto known = resources_.find(path); known != resources_.end()) return *known->second;
  auto file = std::make_unique<ResourceFile>(ResourceFile{path, Source::open(fileAt(path)).whole(), {}});
  file->sections = parseResourceFile(printable(fileAt(path)), file->text);
  return *(resources_[path] = std::move(file));
}

const ScriptFile& Project::script(const std::string& path) {
  if (!scripts_.contains(path)) scripts_.try_emplace(path, path, Source::open(fileAt(path)).whole());
  return scripts_.at(path);
}

std::vector<const ScriptFile*> Project::everyScript() {
  std::vector<const ScriptFile*> all;
  for (const std::string& path : paths()) {
    if (path.ends_with(".gd")) all.push_back(&script(path));
  }
  return all;
}

std::optional<std::string_view> Project::setting(std::string_view key) {
  if (!hasSettings()) return std::nullopt;
  const std::size_t slash = key.find('/');
  for (const Section& section : resource(std::string(kSettingsPath)).sections) {
    if (section.tag != (slash == kNotFound ? "" : key.substr(0, slash))) continue;
    if (const std::optional<std::string_view> value = section.property(key.substr(slash + 1))) return value;
  }
  return std::nullopt;
}

std::string Project::mainScene() {
  const std::string named = unquoted(setting("application/run/main_scene").value_or(""));
  std::string path = named.starts_with("uid://") ? pathOfUid(named) : named;
  if (path.empty()) fail("{}: it names no main scene; give a level's .tscn instead", printable(fileAt(kSettingsPath)));
  return path;
}

std::string Project::pathOfUid(const std::string& uid) {
  constexpr std::size_t kLongestHeading = 300;
  for (const std::string& path : paths()) {
    if (!path.ends_with(".tscn") && !path.ends_with(".tres") && !path.ends_with(".uid")) continue;
    const std::string head = startOfFile(fileAt(path), kLongestHeading);
    if (mentions(head.substr(0, head.find('\n')), uid)) return path.substr(0, path.rfind(".uid"));
  }
  return {};
}

std::string Project::externalPath(const ResourceFile& file, std::string_view value) {
  const Section* external = sectionWithId(file, "ext_resource", argumentOf("ExtResource", value));
  if (external == nullptr) return {};
  std::string path = resolvedFrom(file.path, external->attribute("path"));
  if (has(path) || external->attribute("uid").empty()) return path;
  // The file was moved since the scene was saved.
  const std::string moved = pathOfUid(external->attribute("uid"));
  return moved.empty() ? path : moved;
}

void Project::addNode(const ResourceFile& scene, const Section& section, std::vector<Object>& nodes) {
  const std::string path = pathOfNode(section);
  const std::string instanced = externalPath(scene, section.attribute("instance"));
  const std::size_t first = nodes.size();
  if (instanced.ends_with(".tscn") && has(instanced)) {
    for (Object node : nodesOf(instanced)) {
      node.path = joinedPath(path, node.path);
      node.layers.push_back({&scene, nullptr, node.path});
      nodes.push_back(std::move(node));
    }
  }
  // A section with neither a type nor an instance overrides a node that an instance brought.
  const bool isOverride = instanced.empty() && section.attribute("type").empty();
  auto own = std::ranges::find(nodes.begin() + static_cast<std::ptrdiff_t>(isOverride ? 0 : first), nodes.end(), path,
                               &Object::path);
  if (own == nodes.end()) own = nodes.insert(own, {path, section.attribute("type"), {{&scene, nullptr, path}}});
  own->layers.back().section = &section;
  if ((nodeCount_ += nodes.size() - first) > kMostNodes)
    fail("{}: it comes to more than the limit of {} nodes; give a smaller scene", printable(fileAt(scene.path)),
         kMostNodes);
}

const std::vector<Object>& Project::nodesOf(const std::string& scene) {
  if (const auto known = scenes_.find(scene); known != scenes_.end()) return known->second;
  if (std::ranges::count(opening_, scene) > 0 || opening_.size() > kMaxNesting) {
    opening_.clear();
    fail("{}: it is instanced inside itself, or too deep; take that instance out", printable(fileAt(scene)));
  }
  const ResourceFile& file = resource(scene);
  opening_.push_back(scene);
  std::vector<Object> nodes;
  for (const Section& section : file.sections) {
    if (section.tag == "node") addNode(file, section, nodes);
  }
  opening_.pop_back();
  return scenes_[scene] = std::move(nodes);
}

std::optional<Object> Project::resourceAt(const ResourceFile& file, std::string_view value) {
  if (const Section* inner = sectionWithId(file, "sub_resource", argumentOf("SubResource", value)))
    return Object{.type = inner->attribute("type"), .layers = {{&file, inner}}};
  const std::string path = externalPath(file, value);
  return path.ends_with(".tres") && has(path) ? objectOf(resource(path)) : std::nullopt;
}

const ScriptFile* Project::baseOf(const ScriptFile& script) {
  if (script.base.ends_with(".gd")) {
    const std::string path = resolvedFrom(script.path.empty() ? std::string(kRoot) : script.path, script.base);
    return has(path) ? &this->script(path) : nullptr;
  }
  for (const ScriptFile* other : everyScript()) {
    if (!script.base.empty() && other->className == script.base) return other;
  }
  return nullptr;
}

std::vector<const ScriptFile*> Project::scriptsOf(const Object& object) {
  const std::optional<Object::Setting> named = object.setting("script");
  if (!named) return {};
  const ResourceFile& file = *named->layer->file;
  const ScriptFile* own = nullptr;
  if (const std::string path = externalPath(file, named->value); !path.empty()) {
    if (path.ends_with(".gd") && has(path)) own = &script(path);
  } else if (const std::optional<Object> inner = resourceAt(file, named->value)) {
    const std::optional<Object::Setting> source = inner->setting("script/source");
    const std::string text = source ? unquoted(source->value) : "";
    own = &scripts_.try_emplace(file.path + std::string(named->value), "", text).first->second;
  }
  std::vector<const ScriptFile*> line;
  for (; own != nullptr && std::ranges::count(line, own) == 0; own = baseOf(*own)) line.push_back(own);
  return line;
}

}  // namespace locosim::godot
