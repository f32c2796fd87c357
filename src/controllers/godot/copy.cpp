#include "controllers/godot/copy.hpp"

#include <atomic>
#include <random>

#include "base/embedded.hpp"
#include "base/format.hpp"
#include "base/words.hpp"
#include "controllers/godot/rewrite.hpp"
#include "io/files/native_path.hpp"
#include "io/files/output.hpp"

namespace locosim::godot {
namespace {

constexpr std::chrono::minutes kLongestImport{20};
constexpr std::string_view kEmbeddedHost = "src/controllers/godot/host/";

/// One tick to a frame, on one thread, with no log, and no warning that the rewriting of a script might bring.
constexpr std::string_view kOverrides = R"(
[application]
run/flush_stdout_on_print=true
run/disable_stdout=false
run/disable_stderr=false
run/low_processor_mode=false
[debug]
file_logging/enable_file_logging=false
file_logging/enable_file_logging.pc=false
gdscript/warnings/enable=false
[physics]
common/physics_jitter_fix=0.0
2d/run_on_separate_thread=false
3d/run_on_separate_thread=false
[threading]
worker_pool/max_threads=1
)";

std::string cacheFolder() {
  for (const auto& [variable, within] :
       {std::pair{"XDG_CACHE_HOME", "/locosim"}, {"LOCALAPPDATA", "/locosim"}, {"HOME", "/.cache/locosim"}}) {
    if (const std::string base = environmentValue(variable); !base.empty()) return resolvedPath(base + within);
  }
  fail("a Godot project is played in a copy, and there is no cache to keep it in; set XDG_CACHE_HOME to a folder");
}

/// Holds the home of each engine of this process, and goes when that ends. What a killed one left goes a day later.
class Homes {
 public:
  Homes()
      : all_(nativePath(cacheFolder()) / "homes"),
        own_(all_ / fmt::format("{}-{:x}", processId(), std::random_device()())) {
    std::error_code ignored;
    for (const fs::directory_entry& old : fs::directory_iterator(all_, ignored)) {
      if (fs::file_time_type::clock::now() - old.last_write_time(ignored) > std::chrono::hours(24))
        fs::remove_all(old, ignored);
    }
  }
  Homes(const Homes&) = delete;
  Homes& operator=(const Homes&) = delete;
  ~Homes() {
    std::error_code ignored;
    fs::remove_all(own_, ignored);
  }

  std::string makeOne() {
    std::string home = pathText(own_ / std::to_string(++count_));
    createFolder(home);
    return home;
  }

 private:
  fs::path all_;
  fs::path own_;
  std::atomic<int> count_ = 0;
};

/// What a file of the copy should be.
struct Wanted {
  std::string edition;              ///< It changes whenever the file does.
  std::string outline;              ///< It changes whenever the engine must import the file again.
  std::optional<std::string> text;  ///< Or else it is copied as it is.
};

Wanted wantedText(std::string text, std::string outline = "text") {
  std::string edition = digestOf(text);
  return {std::move(edition), std::move(outline), std::move(text)};
}

std::map<std::string, Wanted> wantedFiles(Project& project, const std::vector<const ScriptFile*>& changeable) {
  std::map<std::string, Wanted> files;
  for (const std::string& path : project.paths()) {
    const std::string file = project.fileAt(path);
    const std::string edition = digestOf(editionOf(file));
    if (path.ends_with(".gd")) {
      const ScriptFile& script = project.script(path);
      const bool changes = std::ranges::count(changeable, &script) > 0;
      files[path] = wantedText(withSimulatedClock(changes ? withChangeableLiterals(project, script) : script.text),
                               digestOf(script.className + ' ' + script.base));
    } else {
      const bool isText = path.ends_with(".tscn") || path.ends_with(".tres") || path == kSettingsPath;
      files[path] = {edition, isText ? "text" : edition, std::nullopt};
    }
  }
  const std::string own = project.fileAt("override.cfg");
  files["res://override.cfg"] =
      wantedText((kindOfPath(own) == PathKind::file ? Source::inspect(own).whole() : "") + std::string(kOverrides));
  for (const EmbeddedFile& file : embeddedFiles()) {
    if (file.path.starts_with(kEmbeddedHost))
      files[std::string(kHostFolder) + std::string(file.path.substr(kEmbeddedHost.size()))] =
          wantedText(std::string(file.bytes));
  }
  return files;
}

/// An engine of another command may be reading the old one, so it is replaced in one step.
void writeIntoCopy(const std::string& target, const std::string& source, const std::optional<std::string>& text) {
  createFolder(folderOf(target));
  const std::string draft = target + ".locosim-draft";
  std::error_code problem;
  fs::remove(nativePath(draft), problem);
  if (text || extensionOf(source) == "tscn") {
    writeWholeFile(draft, text ? *text : withSimulatedClock(Source::inspect(source).whole()), Replace::assets);
  } else if (fs::copy_file(nativePath(source), nativePath(draft), problem)) {
    fs::permissions(nativePath(draft), fs::perms::owner_write, fs::perm_options::add, problem);
  }
  if (problem) fail("{}: it cannot be copied to {}: {}", printable(source), printable(target), problem.message());
  replaceFile(draft, target);
}

/// By path: the edition and the outline of each file, as the copy has them.
using Manifest = std::map<std::string, std::pair<std::string, std::string>>;

Manifest readManifest(const std::string& file) {
  Manifest manifest;
  for (const std::string& line : split(kindOfPath(file) == PathKind::file ? Source::inspect(file).whole() : "", '\n')) {
    if (const std::vector<std::string> cells = split(line, '\t'); cells.size() == 3)
      manifest[cells[2]] = {cells[0], cells[1]};
  }
  return manifest;
}

}  // namespace

std::string digestOf(std::string_view text) { return fmt::format("{:016x}", std::hash<std::string_view>()(text)); }

ProjectCopy::ProjectCopy(std::string engine, Project& project, const std::vector<const ScriptFile*>& scripts,
                         const std::map<std::string, std::string>& extras, const Notes& notes)
    : engine_(std::move(engine)) {
  std::string identity = resolvedPath(project.folder()) + '\n' + resolvedPath(engine_) + '\n' + editionOf(engine_);
  for (const ScriptFile* script : scripts) identity += '\n' + script->path;
  const std::string place = fmt::format("{}/godot/{}", cacheFolder(), digestOf(identity));
  folder_ = place + "/project";
  if (resolvedPath(folder_).starts_with(resolvedPath(project.folder()) + '/') &&
      folder_.find("/.", resolvedPath(project.folder()).size()) == kNotFound)
    fail("{}: the cache is inside the project, which must not change; set XDG_CACHE_HOME to another folder",
         printable(place));
  createFolder(folder_);
  const std::string manifestFile = place + "/manifest";
  const EditLock lock(manifestFile, kLongestImport);
  const auto fileInCopy = [&](const std::string& path) { return folder_ + '/' + path.substr(path.find("//") + 2); };

  for (const auto& [path, text] : extras) {
    if (kindOfPath(fileInCopy(path)) == PathKind::missing) writeIntoCopy(fileInCopy(path), "", text);
  }
  const std::map<std::string, Wanted> wanted = wantedFiles(project, scripts);
  Manifest had = readManifest(manifestFile);
  // If this is cut short, the next command copies and imports everything.
  std::string manifest;
  bool changed = false;
  bool needsImport = false;
  for (const auto& [path, file] : wanted) {
    manifest += fmt::format("{}\t{}\t{}\n", file.edition, file.outline, path);
    const auto old = had.extract(path);
    if (old && old.mapped().first == file.edition && kindOfPath(fileInCopy(path)) == PathKind::file) continue;
    if (!std::exchange(changed, true)) removeFile(manifestFile);
    writeIntoCopy(fileInCopy(path), project.fileAt(path), file.text);
    needsImport = needsImport || !old || old.mapped().second != file.outline;
  }
  for (const auto& [path, old] : had) removeFile(fileInCopy(path));
  if (needsImport || !had.empty()) {
    notes(fmt::format(
        "importing a copy of the project in {}; this can take a minute, and is done only when files are new",
        printable(project.folder())));
    import();
  }
  if (changed || !had.empty()) writeWholeFile(manifestFile, manifest);
}

std::unique_ptr<ChildProcess> ProjectCopy::run(const std::vector<std::string>& arguments) const {
  static Homes homes;
  const std::string home = homes.makeOne();
  std::map<std::string, std::string> environment;
  for (const char* name : {"HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME", "APPDATA", "LOCALAPPDATA"})
    environment[name] = home;
  std::vector<std::string> all{"--headless", "--path", folder_};
  all.insert(all.end(), arguments.begin(), arguments.end());
  return std::make_unique<ChildProcess>(engine_, all, environment);
}

void ProjectCopy::import() const {
  const std::unique_ptr<ChildProcess> editor = run({"--editor", "--import", "--quit"});
  const auto deadline = std::chrono::steady_clock::now() + kLongestImport;
  std::string last;
  while (const std::optional<std::string> line = editor->readLine(deadline))
    last = trimmed(*line).empty() ? last : *line;
  if (editor->hasEnded() && kindOfPath(folder_ + "/.godot/global_script_class_cache.cfg") == PathKind::file) return;
  fail("{} did not import the project{}; name the editor of Godot 4.2 or later, and see that it can open the project",
       printable(engine_), last.empty() ? "" : ", and said " + inQuotes(last));
}

}  // namespace locosim::godot
