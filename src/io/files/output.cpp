#include "io/files/output.hpp"

#include <array>
#include <atomic>
#include <cerrno>
#include <chrono>
#include <utility>

#include "base/format.hpp"
#include "base/words.hpp"
#include "io/files/text.hpp"

namespace locosim {
namespace {

struct Draft {
  std::atomic<const std::string*> path;
  std::atomic<std::FILE*> file;
};

/// No command has more than a few files open at once.
std::array<Draft, 16> drafts;
std::atomic<void (*)(const std::string&)> hearsOfGarbledOutput;

bool isUnityAsset(const std::string& path) {
  return hasUnityExtension(path) || hasUnityExtension(followLinks(path)) ||
         startOfFile(path).find("%TAG !u!") != kNotFound;
}

/// Unity keeps NAME.meta beside each file and folder, and every reference to that goes through it.
bool isUnityMeta(const std::string& path) {
  const std::string target = followLinks(path);
  const std::string described = target.substr(0, target.rfind('.'));
  const bool namedSo =
      extensionOf(target) == "meta" && (hasUnityExtension(described) || kindOfPath(described) != PathKind::missing);
  return namedSo || startOfFile(path).find("fileFormatVersion:") < 4;
}

/// Replacing the file that these lead to would undo the shell's >>.
bool namesOpenStream(const std::string& path) {
  return path == "/dev/stdout" || path == "/dev/stderr" || path.starts_with("/dev/fd/") || path.starts_with("/proc/");
}

}  // namespace

bool hasUnityExtension(const std::string& path) {
  const std::string extension = extensionOf(path);
  return extension == "asset" || extension == "prefab" || extension == "unity";
}

bool hasGodotExtension(const std::string& path) {
  const std::string extension = extensionOf(path);
  return extension == "tscn" || extension == "tres" || extension == "godot";
}

void requireReplaceable(const std::string& path, Replace replace) {
  if (path == "-" || namesOpenStream(path)) {
    if ((path != "-" && kindOfPath(path) != PathKind::file) || !wasOpenedAsInput(path)) return;
    fail("{}: it leads to one of the inputs, which would be damaged; write to another file",
         path == "-" ? "standard output" : printable(path));
  }
  if (path.empty()) fail("the output's path is empty; name a file, or - for standard output");
  const std::string name = printable(path);
  const PathKind kind = kindOfPath(path);
  if (kind == PathKind::folder) fail("{}: this is a folder; name a file in it", name);
  if (const std::string folder = folderOf(path); !folder.empty() && kindOfPath(folder) == PathKind::missing) {
    fail("{}: there is no folder {}; make it first", name, inQuotes(folder));
  }
  if (kind == PathKind::deviceOrPipe) return;
  if (isUnityMeta(path))
    fail("{}: this is Unity's .meta file, which references to an asset rely on; write elsewhere", name);
  if (kind == PathKind::missing) return;
  if (replace < Replace::assets && isUnityAsset(path)) {
    fail("{}: this is a Unity asset, which -o would destroy; write elsewhere, or edit its stats with --patch", name);
  }
  if (const std::string real = followLinks(path);
      replace < Replace::assets && (hasGodotExtension(real) || extensionOf(real) == "gd")) {
    fail(
        "{}: this is a file of a Godot project, which -o would destroy; write elsewhere, or edit its stats with "
        "--patch",
        name);
  }
  if (replace < Replace::inputs && wasOpenedAsInput(path)) {
    fail("{}: this is also an input, which would be lost; write to another file", name);
  }
  if (isReadOnly(path)) fail("{}: it is read-only; check it out or make it writable", name);
}

void OutputClaims::claim(const std::string& path, std::string role) {
  const bool isStandard = path == "-" || path == "/dev/stdout";
  if (!isStandard && kindOfPath(path) == PathKind::deviceOrPipe) return;
  const std::string place = isStandard ? placeOf(stdout) : placeOf(path);
  if (place.empty()) return;
  if (const auto found = roles_.find(place); found != roles_.end()) {
    if (isStandard && std::exchange(standardOutput_, true)) return;
    fail("{}: {} and {} would both be written there; give each a file of its own",
         isStandard ? "standard output" : printable(path), found->second, role);
  }
  standardOutput_ = standardOutput_ || isStandard;
  roles_.emplace(place, std::move(role));
}

Output::Output(std::string path, Replace replace) : path_(std::move(path)) {
  requireReplaceable(path_, replace);
  if (path_ == "-") {
    file_.reset(stdout);
  } else if (namesOpenStream(path_) || kindOfPath(path_) == PathKind::deviceOrPipe) {
    file_ = openFile(path_, "ab");
    if (!file_) failToWrite();
  } else {
    openDraft();
  }
}

void Output::openDraft() {
  target_ = followLinks(path_);
  const std::string folder = folderOf(target_);
  for (auto stamp = std::chrono::steady_clock::now().time_since_epoch().count(); !file_; ++stamp) {
    draft_ = fmt::format("{}{}.locosim-{:x}.tmp", folder, folder.empty() ? "" : "/", stamp);
    file_ = createLike(draft_, target_);
    if (!file_ && errno != EEXIST) failToWrite();
  }
  for (Draft& slot : drafts) {
    const std::string* vacant = nullptr;
    if (!slot.path.compare_exchange_strong(vacant, &draft_)) continue;
    slot.file = file_.get();
    break;
  }
}

Output::~Output() {
  file_.reset();
  if (!target_.empty()) removeFile(draft_);
  for (Draft& slot : drafts) {
    if (slot.path == &draft_) slot.path = nullptr;
  }
}

void Output::flush() {
  if (const std::string remark = garbledInput(); !remark.empty() && buffer_.find(kReplacementCharacter) != kNotFound) {
    if (const auto hear = hearsOfGarbledOutput.exchange(nullptr)) hear(remark);
  }
  if (std::fwrite(buffer_.data(), 1, buffer_.size(), file_.get()) != buffer_.size()) failToWrite();
  buffer_.clear();
}

void Output::commit() {
  flush();
  if (std::fflush(file_.get()) != 0) failToWrite();
  if (draft_.empty()) return;
  if (!syncToDisk(file_.get()) || std::fclose(file_.release()) != 0) failToWrite();
  replaceFile(draft_, target_);
  target_.clear();
}

void Output::failToWrite() const {
  const int cause = errno;
#ifdef _WIN32
  if (cause == EINVAL && path_ == "-") throw ClosedPipe();
#endif
  if (cause == EPIPE) throw ClosedPipe();
  const std::string reason = lastSystemError();
  fail("{}: cannot write: {}; {}", path_ == "-" ? "standard output" : printable(path_), reason,
       cause == ENOSPC || cause == EFBIG ? "free some space, or write elsewhere"
                                         : "choose a place that you can write to");
}

void writeWholeFile(const std::string& path, std::string_view text, Replace replace) {
  try {
    Output output(path, replace);
    output.write(text);
    output.commit();
  } catch (const ClosedPipe&) {
    return;
  }
}

void editFile(const std::string& path, Replace replace, const std::function<std::string(const Source&)>& edit) {
  const EditLock lock(path);
  if (changedSinceRead(path)) {
    fail("{}: it has changed since this command read it, so it is left as it is; run the command again",
         printable(path));
  }
  const std::string before = Source::inspect(path).whole();
  const std::string after = edit(Source::inMemory(printable(path), before));
  if (after != before) writeWholeFile(path, after, replace);
}

void onGarbledOutput(void (*hear)(const std::string&)) { hearsOfGarbledOutput = hear; }

void discardDrafts() noexcept {
  for (Draft& slot : drafts) {
    const std::string* path = slot.path;
    if (path == nullptr) continue;
#ifdef _WIN32
    std::fclose(slot.file);  // Windows will not delete an open file
#endif
    removeFile(*path);
  }
}

}  // namespace locosim
