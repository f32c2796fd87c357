// A Godot project's own files, read as they are needed, and the nodes that a scene comes to with all that it instances.
#pragma once

#include <map>
#include <memory>

#include "io/godot/resource_file.hpp"
#include "io/godot/script_file.hpp"

namespace locosim::godot {

inline constexpr std::string_view kSettingsPath = "res://project.godot";

struct ResourceFile {
  std::string path;  ///< From "res://".
  std::string text;
  std::vector<Section> sections;
};

/// A file's say about one object.
struct Layer {
  const ResourceFile* file;
  const Section* section;  ///< Null if it says nothing yet.
  std::string node = {};   ///< The object's path in that scene, if it is a node.
};

/// A node or a resource.
struct Object {
  std::string path = {};  ///< Of a node, from the scene's root, which is ".".
  std::string type = {};
  std::vector<Layer> layers = {};  ///< The last has the last word.

  struct Setting {
    const Layer* layer;
    std::string_view value;
  };
  [[nodiscard]] std::optional<Setting> setting(std::string_view key) const;
};

/// As Object::path, of the node that this section is about.
std::string pathOfNode(const Section& node);
/// The one that a .tres holds, if it has a [resource] section.
std::optional<Object> objectOf(const ResourceFile& resource);
/// Whether the node at `path` is that at `ancestor`, or under it.
bool isWithin(std::string_view path, std::string_view ancestor);

class Project {
 public:
  /// The one that holds this file. Without a project.godot above it, that is the file's own folder.
  explicit Project(const std::string& file);

  [[nodiscard]] const std::string& folder() const { return folder_; }
  [[nodiscard]] bool has(std::string_view path) const;
  [[nodiscard]] bool hasSettings() const { return has(kSettingsPath); }
  /// From "res://" to a path that can be opened, and back.
  [[nodiscard]] std::string fileAt(std::string_view path) const;
  [[nodiscard]] std::string pathOf(const std::string& file) const;

  // All that follow throw Error.

  /// Every file but the hidden ones, from "res://", in order.
  const std::vector<std::string>& paths();
  const ResourceFile& resource(const std::string& path);
  const ScriptFile& script(const std::string& path);
  std::vector<const ScriptFile*> everyScript();
  /// As written in project.godot, for such as "physics/common/physics_ticks_per_second".
  std::optional<std::string_view> setting(std::string_view key);
  std::string mainScene();

  /// Parents come before their children. What an imported model holds is not known.
  const std::vector<Object>& nodesOf(const std::string& scene);
  /// The resource that a value such as `SubResource("a")` in this file means, if it is one that is kept as text.
  std::optional<Object> resourceAt(const ResourceFile& file, std::string_view value);
  /// The object's script and those that it extends, the furthest last.
  std::vector<const ScriptFile*> scriptsOf(const Object& object);
  /// The path in an `ExtResource` of this file; empty if the value is none.
  std::string externalPath(const ResourceFile& file, std::string_view value);

 private:
  std::string pathOfUid(const std::string& uid);
  const ScriptFile* baseOf(const ScriptFile& script);
  void addNode(const ResourceFile& scene, const Section& section, std::vector<Object>& nodes);

  std::string folder_;
  std::optional<std::vector<std::string>> paths_;
  std::map<std::string, std::unique_ptr<ResourceFile>> resources_;
  std::map<std::string, ScriptFile> scripts_;
  std::map<std::string, std::vector<Object>> scenes_;
  std::vector<std::string> opening_;  ///< The scenes whose nodes are being read, to catch one that instances itself.
  std::size_t nodeCount_ = 0;
};

}  // namespace locosim::godot
