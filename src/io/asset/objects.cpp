#include "io/asset/objects.hpp"

#include <algorithm>
#include <charconv>
#include <limits>
#include <utility>

#include "base/format.hpp"
#include "base/intervals.hpp"
#include "base/words.hpp"
#include "io/files/text.hpp"

namespace locosim {
namespace {

/// Instances of instances multiply, so a few small files could otherwise fill the memory.
constexpr std::size_t kMostInherited = 200'000;

FileId fileIdOf(std::string_view text) {
  FileId id = 0;
  std::from_chars(text.data(), text.data() + text.size(), id);
  return id;
}

FileId referenceIn(const YamlDocument& document, std::string_view key) {
  const std::optional<YamlField> field = ownField(document, key);
  return field ? fileIdOf(mapMember(document, field->value, "fileID")) : 0;
}

/// Unity's rule. The number is seldom written in the prefab, yet outer files target it.
FileId inheritedId(FileId instance, FileId inSource) {
  return (instance ^ inSource) & std::numeric_limits<FileId>::max();
}

/// The GameObjects and Transforms that one file writes.
class Hierarchy {
 public:
  void add(const YamlDocument& document) {
    if (document.type == "GameObject") gameObjects_.emplace(fileIdOf(document.fileId), document);
    if (document.type == "Transform") transforms_.emplace(fileIdOf(document.fileId), document);
  }

  /// A stub stands for an inherited object, and in a scene has an unrelated id.
  [[nodiscard]] FileId idMeantBy(FileId id) const {
    const auto found = gameObjects_.find(id);
    if (found == gameObjects_.end() || !found->second.stripped) return id;
    return inheritedId(referenceIn(found->second, "m_PrefabInstance"),
                       referenceIn(found->second, "m_CorrespondingSourceObject"));
  }

  [[nodiscard]] FileId gameObjectOf(FileId transform) const {
    const auto found = transforms_.find(transform);
    return found == transforms_.end() ? 0 : referenceIn(found->second, "m_GameObject");
  }

  [[nodiscard]] std::vector<UnityObject> gameObjects(const UnityFile& file) const {
    std::map<FileId, FileId> parents;
    for (const auto& [id, transform] : transforms_)
      parents[referenceIn(transform, "m_GameObject")] = gameObjectOf(referenceIn(transform, "m_Father"));
    std::vector<UnityObject> objects;
    objects.reserve(gameObjects_.size());
    for (const auto& [id, document] : gameObjects_) objects.push_back({&file, document, idMeantBy(id), parents[id]});
    return objects;
  }

 private:
  std::map<FileId, YamlDocument> gameObjects_;
  std::map<FileId, YamlDocument> transforms_;
};

/// Without the GameObjects that have no wanted component beneath them, and their bodies. Of two with one id, the first
/// counts.
UnityObjects withOwnersOnly(std::vector<UnityObject> objects, const PrefabResolver::Filter& wanted) {
  std::map<FileId, UnityObject*> spare;
  std::vector<UnityObject*> bodies;
  UnityObjects kept;
  for (UnityObject& object : objects) {
    if (object.document.type == "GameObject") {
      spare.emplace(object.id, &object);
    } else if (isOfTheBody(object.document) && !wanted(object.document)) {
      bodies.push_back(&object);
    } else {
      kept.all.push_back(std::move(object));
    }
  }
  for (std::size_t i = 0; i < kept.all.size(); ++i) {
    const auto owner = spare.extract(kept.all[i].owner);
    if (!owner || owner.key() == 0) continue;
    kept.gameObjects.emplace(owner.key(), kept.all.size());
    kept.all.push_back(std::move(*owner.mapped()));
  }
  for (UnityObject* body : bodies) {
    if (kept.gameObjects.contains(body->owner)) kept.all.push_back(std::move(*body));
  }
  return kept;
}

}  // namespace

bool isOfTheBody(const YamlDocument& document) {
  const std::string_view type = document.type;
  return type == "Transform" || type == "CharacterController" || type.starts_with("Rigidbody") ||
         type.ends_with("Collider") || type.ends_with("Collider2D");
}

struct PrefabResolver::Instance {
  Instance(const YamlDocument& document, const UnityFile& file) : id(fileIdOf(document.fileId)) {
    link.line = document.line;
    FileId target = 0;
    std::string_view path;
    for (YamlFields fields(document); std::optional<YamlField> field = fields.next();) {
      const std::string_view key = field->key;
      if (key == "m_SourcePrefab") link.guid = mapMember(document, field->value, "guid");
      if (key == "m_TransformParent") parent = fileIdOf(mapMember(document, field->value, "fileID"));
      if (key == "m_Modifications") link.modifications = field;
      if (key == "m_RemovedComponents" || key == "m_RemovedGameObjects") readRemoved(document, *field, fields);
      if (key == "target") target = fileIdOf(mapMember(document, field->value, "fileID"));
      if (key == "propertyPath") path = field->value;
      if (key != "value") continue;
      field->key = path.starts_with('\'') ? path.substr(1, path.size() - 2) : path;
      if (field->key == "m_Name" && name.empty()) name = yamlText(field->value);
      overrides[std::exchange(target, 0)].push_back({*field, &file});
      path = {};
    }
  }

  /// The items are not fields, so they are all that lies before the next one.
  void readRemoved(const YamlDocument& document, const YamlField& head, YamlFields ahead) {
    const std::optional<YamlField> next = ahead.next();
    const char* end = !next               ? document.body.data() + document.body.size()
                      : next->key.empty() ? next->value.data()
                                          : next->key.data();
    const std::string_view list(head.key.data(), end);
    for (std::size_t at = list.find('{'); at != kNotFound; at = list.find('{', at + 1))
      removed.insert(fileIdOf(mapMember(document, list.substr(at), "fileID")));
  }

  FileId id;
  FileId parent = 0;
  std::string name;  ///< Unity saves it as an override.
  PrefabLink link;
  std::map<FileId, std::vector<PlacedField>> overrides;
  std::set<FileId> removed;
};

std::optional<PlacedField> UnityObject::overrideOf(std::string_view path) const {
  const auto found = std::find_if(overrides.rbegin(), overrides.rend(),
                                  [&](const PlacedField& placed) { return placed.field.key == path; });
  return found == overrides.rend() ? std::nullopt : std::optional(*found);
}

std::string UnityObject::valueOf(std::string_view path) const {
  if (const std::optional<PlacedField> placed = overrideOf(path)) return yamlText(placed->field.value);
  const std::size_t dot = path.find('.');
  const std::optional<YamlField> field = ownField(document, path.substr(0, dot));
  if (!field) return {};
  return yamlText(dot == kNotFound ? field->value : mapMember(document, field->value, path.substr(dot + 1)));
}

std::vector<const UnityObject*> UnityObjects::ownersOf(const UnityObject& object) const {
  std::vector<const UnityObject*> owners;
  for (auto found = gameObjects.find(object.owner); found != gameObjects.end() && owners.size() < kMaxNesting;
       found = gameObjects.find(owners.back()->owner))
    owners.push_back(&all[found->second]);
  return owners;
}

const UnityObjects& PrefabResolver::resolve(Filter wanted) {
  wanted_ = std::move(wanted);
  inherited_ = 0;
  for (auto& [guid, prefab] : prefabs_) prefab.objects.reset();
  return objects_ = objectsOf(root_, 0);
}

UnityObjects PrefabResolver::objectsOf(const UnityFile& file, unsigned depth) {
  std::vector<UnityObject> objects;
  std::vector<YamlDocument> instances;
  std::vector<YamlDocument> bodies;
  Hierarchy hierarchy;
  const auto componentOf = [&](const YamlDocument& document) {
    return UnityObject{&file, document, fileIdOf(document.fileId), referenceIn(document, "m_GameObject")};
  };
  for (YamlDocuments documents(file.text, file.name); const std::optional<YamlDocument> document = documents.next();) {
    hierarchy.add(*document);
    if (document->type == "PrefabInstance") instances.push_back(*document);
    if (document->stripped) continue;
    if (wanted_(*document)) {
      objects.push_back(componentOf(*document));
    } else if (isOfTheBody(*document)) {
      bodies.push_back(*document);
    }
  }
  for (UnityObject& object : objects) object.owner = hierarchy.idMeantBy(object.owner);
  // For stubs whose source is not at hand, as when a script was added to a model.
  std::map<FileId, std::vector<PlacedField>> overrides;
  for (const YamlDocument& document : instances) {
    Instance instance(document, file);
    instance.parent = hierarchy.gameObjectOf(instance.parent);
    if (const UnityObjects* source = sourceOf(instance, file, depth)) inherit(instance, *source, objects);
    for (auto& [target, list] : instance.overrides) overrides[inheritedId(instance.id, target)] = std::move(list);
  }
  if (objects.empty()) return {};
  for (UnityObject& object : hierarchy.gameObjects(file)) {
    if (object.document.stripped) object.overrides = std::move(overrides[object.id]);
    objects.push_back(std::move(object));
  }
  for (const YamlDocument& document : bodies) {
    UnityObject& body = objects.emplace_back(componentOf(document));
    body.owner = hierarchy.idMeantBy(body.owner);
  }
  return withOwnersOnly(std::move(objects), wanted_);
}

const UnityObjects* PrefabResolver::sourceOf(const Instance& instance, const UnityFile& file, unsigned depth) {
  const std::string_view guid = instance.link.guid;
  if (guid.empty()) return nullptr;
  const auto [entry, isNew] = prefabs_.try_emplace(guid);
  Prefab& prefab = entry->second;
  if (isNew) {
    const std::optional<Source> source = findPrefab_(guid);
    if (!source) {
      missing_.insert(printable(guid) + (instance.name.empty() ? "" : fmt::format(" ({})", inQuotes(instance.name))));
    } else if (const FileKind kind = kindOfFile(*source); kind != FileKind::unityAsset) {
      missing_.insert(fmt::format("{} ({})", source->name(),
                                  kind == FileKind::lfsPointer ? "run `git lfs pull`" : "not saved as Unity's text"));
    } else {
      prefab.text = readText(*source);
      prefab.file = {source->name(), prefab.text};
    }
  }
  if (prefab.isOpen) {
    fail(
        "{}:{}: this instance of {} leads round in a circle, as no prefab may hold itself; remove it, or mend the "
        "guid in a .meta file that was copied",
        file.name, instance.link.line, prefab.file.name);
  }
  if (!prefab.objects) {
    if (depth == kMaxNesting) {
      fail("{}:{}: prefabs are nested deeper than the limit of {}; unpack some", file.name, instance.link.line,
           kMaxNesting);
    }
    prefab.isOpen = true;
    prefab.objects = objectsOf(prefab.file, depth + 1);
    prefab.isOpen = false;
  }
  return &*prefab.objects;
}

void PrefabResolver::inherit(const Instance& instance, const UnityObjects& source, std::vector<UnityObject>& into) {
  const auto isRemoved = [&](const UnityObject* object) { return instance.removed.contains(object->id); };
  for (const UnityObject& original : source.all) {
    inherited_ += 1 + original.overrides.size();
    if (inherited_ > kMostInherited) {
      fail("{}: it inherits more than the limit of {} objects and overrides; give the character's own prefab",
           root_.name, kMostInherited);
    }
    if (!instance.removed.empty() &&
        (isRemoved(&original) || std::ranges::any_of(source.ownersOf(original), isRemoved)))
      continue;
    UnityObject& object = into.emplace_back(original);
    object.id = inheritedId(instance.id, original.id);
    object.owner = original.owner == 0 ? instance.parent : inheritedId(instance.id, original.owner);
    object.link = instance.link;
    object.link->target = original.id;
    if (const auto found = instance.overrides.find(original.id); found != instance.overrides.end())
      object.overrides.insert(object.overrides.end(), found->second.begin(), found->second.end());
  }
}

}  // namespace locosim
