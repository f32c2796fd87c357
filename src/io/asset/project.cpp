#include "io/asset/project.hpp"

#include <algorithm>
#include <filesystem>
#include <map>
#include <vector>

#include "base/words.hpp"
#include "io/files/native_path.hpp"

namespace locosim {
namespace {

using PrefabPaths = std::map<std::string, std::string, std::less<>>;

/// Where two have one GUID, the first by name is kept, so that the order of a folder's entries does not matter.
void indexPrefabs(const fs::path& folder, bool deep, PrefabPaths& paths) {
  constexpr std::size_t kMetaHead = 512;
  std::vector<std::string> metas;
  std::error_code problem;
  fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, problem);
  for (; !problem && entry != fs::recursive_directory_iterator(); entry.increment(problem)) {
    const std::string name = pathText(entry->path().filename());
    if (!deep || name.starts_with('.') || name.ends_with('~')) entry.disable_recursion_pending();  // as Unity does
    if (name.ends_with(".prefab.meta")) metas.push_back(pathText(entry->path().lexically_normal()));
  }
  std::ranges::sort(metas);
  for (const std::string& meta : metas) {
    const std::string prefab = meta.substr(0, meta.rfind('.'));
    if (kindOfPath(meta) != PathKind::file || kindOfPath(prefab) != PathKind::file) continue;
    const std::string head = startOfFile(meta, kMetaHead);
    const std::size_t at = head.find("guid:");
    if (at != kNotFound) paths.emplace(trimmed(head.substr(at + 5, head.find_first_of("\r\n", at) - at - 5)), prefab);
  }
}

/// Packages often have a folder called Assets of their own, so the nearest need not be the project's.
PrefabPaths indexProject(const std::string& path) {
  std::error_code ignored;
  const fs::path start = fs::weakly_canonical(fs::absolute(nativePath(path), ignored), ignored).parent_path();
  const auto shown = [&](const fs::path& folder) {
    return nativePath(path).is_absolute() ? folder : fs::proximate(folder, ignored);
  };
  PrefabPaths paths;
  bool inProject = false;
  for (fs::path folder = start, from; folder != from; from = folder, folder = folder.parent_path()) {
    const bool leadsHere = from.filename() == "Assets" || from.filename() == "Packages";
    if (!fs::is_directory(folder / "Assets", ignored) || (inProject && !leadsHere)) continue;
    inProject = true;
    for (const char* part : {"Assets", "Packages"}) indexPrefabs(shown(folder / part), true, paths);
    if (fs::exists(folder / "ProjectSettings", ignored)) break;
  }
  indexPrefabs(shown(start), false, paths);
  return paths;
}

}  // namespace

PrefabFinder prefabsAround(const std::string& path) {
  return [path, paths = std::optional<PrefabPaths>()](std::string_view guid) mutable -> std::optional<Source> {
    if (!paths) paths = path.empty() ? PrefabPaths() : indexProject(path);
    const auto found = paths->find(guid);
    return found == paths->end() ? std::nullopt : std::optional(Source::open(found->second));
  };
}

}  // namespace locosim
