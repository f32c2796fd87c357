// The objects of an asset, a prefab or a scene, with those that it inherits from other prefabs.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "io/asset/project.hpp"
#include "io/asset/yaml.hpp"

namespace locosim {

using FileId = std::int64_t;

struct UnityFile {
  std::string name;  ///< For messages.
  std::string_view text;
};

struct PlacedField {
  YamlField field;
  const UnityFile* file = nullptr;
};

/// How the outermost file refers to an object that it inherits.
struct PrefabLink {
  std::uint64_t line = 0;  ///< Of the instance.
  std::string_view guid;
  FileId target = 0;
  std::optional<YamlField> modifications;  ///< The head of the instance's list.
};

struct UnityObject {
  const UnityFile* file = nullptr;  ///< Where it is written in full.
  YamlDocument document;
  FileId id = 0;
  FileId owner = 0;                         ///< A component's GameObject, or a GameObject's parent; else 0.
  std::vector<PlacedField> overrides = {};  ///< Each key is a path. The outermost is last, and wins.
  std::optional<PrefabLink> link = {};

  [[nodiscard]] std::optional<PlacedField> overrideOf(std::string_view path) const;
  /// Of a field of its own, or of a member of its {map} as in m_Center.y, with overrides applied. Empty if it has none.
  [[nodiscard]] std::string valueOf(std::string_view path) const;
};

/// A Transform, a CharacterController, a rigid body or a collider.
bool isOfTheBody(const YamlDocument& document);

struct UnityObjects {
  std::vector<UnityObject> all;
  std::map<FileId, std::size_t> gameObjects;  ///< Places in `all`.

  /// Its GameObject, and then those above that.
  [[nodiscard]] std::vector<const UnityObject*> ownersOf(const UnityObject& object) const;
};

/// Reads each prefab once, and keeps the text that objects view.
class PrefabResolver {
 public:
  using Filter = std::function<bool(const YamlDocument&)>;

  /// `root.text` must outlive it.
  PrefabResolver(UnityFile root, PrefabFinder findPrefab)
      : root_(std::move(root)), findPrefab_(std::move(findPrefab)) {}

  /// The components that are `wanted`, the GameObjects above them, and the bodies of those. They last until the next
  /// call. Throws Error at a cycle or a limit.
  const UnityObjects& resolve(Filter wanted);
  [[nodiscard]] const UnityFile& root() const { return root_; }
  /// The prefabs that could not be read, each as its GUID and an instance's name, or its file and the cause. Most are
  /// scenery.
  [[nodiscard]] const std::set<std::string>& missing() const { return missing_; }

 private:
  struct Instance;
  struct Prefab {
    std::string text;
    UnityFile file;
    std::optional<UnityObjects> objects;
    bool isOpen = false;
  };

  UnityObjects objectsOf(const UnityFile& file, unsigned depth);
  const UnityObjects* sourceOf(const Instance& instance, const UnityFile& file, unsigned depth);
  void inherit(const Instance& instance, const UnityObjects& source, std::vector<UnityObject>& into);

  UnityFile root_;
  PrefabFinder findPrefab_;
  Filter wanted_;
  std::map<std::string_view, Prefab> prefabs_;  ///< By GUID.
  std::set<std::string> missing_;
  UnityObjects objects_;
  std::size_t inherited_ = 0;
};

}  // namespace locosim
