#include "io/files/places.hpp"

#include <cerrno>
#include <chrono>
#include <thread>

#include "base/format.hpp"
#include "base/words.hpp"
#include "io/files/native_path.hpp"

#ifdef _WIN32
#include <io.h>
#include <windows.h>
#else
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#endif

namespace locosim {
namespace {

[[noreturn]] void refuseBusyFile(const std::string& path) {
  fail("{}: another program is editing it; try again when that has finished", printable(path));
}

#ifdef _WIN32

std::string identityOf(HANDLE handle) {
  BY_HANDLE_FILE_INFORMATION file;
  if (GetFileType(handle) != FILE_TYPE_DISK || GetFileInformationByHandle(handle, &file) == 0) return {};
  return fmt::format("#{}:{}:{}", file.dwVolumeSerialNumber, file.nFileIndexHigh, file.nFileIndexLow);
}

std::string identityOf(const std::string& path) {
  HANDLE handle = CreateFileW(nativePath(path).c_str(), 0, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                              nullptr, OPEN_EXISTING, 0, nullptr);
  if (handle == INVALID_HANDLE_VALUE) return {};
  std::string identity = identityOf(handle);
  CloseHandle(handle);
  return identity;
}

#else

std::string identityOf(const struct stat& file) {
  return S_ISREG(file.st_mode) ? fmt::format("#{}:{}", file.st_dev, file.st_ino) : std::string();
}

std::string identityOf(const std::string& path) {
  struct stat file = {};
  return stat(path.c_str(), &file) == 0 ? identityOf(file) : std::string();
}

#endif

}  // namespace

std::string resolvedPath(const std::string& path) {
  std::error_code problem;
  fs::path place = fs::absolute(nativePath(path), problem);
  // A pass stops resolving at a missing folder, or at a link that leads nowhere yet.
  for (int pass = 0; pass < 2 && !problem; ++pass) {
    const fs::path resolved = fs::weakly_canonical(nativePath(followLinks(pathText(place))), problem);
    if (!problem) place = resolved;
  }
  return pathText(place);
}

std::string placeOf(const std::string& path) {
  if (std::string identity = identityOf(path); !identity.empty()) return identity;
  std::string resolved = resolvedPath(path);
  if (std::string identity = identityOf(resolved); !identity.empty()) return identity;
#if defined(_WIN32) || defined(__APPLE__)
  resolved = lowercase(resolved);
#endif
  return resolved;
}

std::string editionOf(const std::string& path) {
  std::error_code ignored;
  const auto written = fs::last_write_time(nativePath(path), ignored).time_since_epoch().count();
  return fmt::format("{} {} {}", identityOf(path), fs::file_size(nativePath(path), ignored), written);
}

#ifdef _WIN32

std::string placeOf(std::FILE* stream) { return identityOf(reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(stream)))); }

FileHandle createLike(const std::string& path, const std::string& /*target*/) { return openFile(path, "wbx"); }

bool syncToDisk(std::FILE* file) { return _commit(_fileno(file)) == 0; }

EditLock::EditLock(const std::string& path, std::chrono::milliseconds patience)
    : mutex_(CreateMutexW(nullptr, FALSE, L"locosim-edit")) {
  if (WaitForSingleObject(mutex_, static_cast<DWORD>(patience.count())) != WAIT_TIMEOUT) return;
  CloseHandle(mutex_);
  refuseBusyFile(path);
}

EditLock::~EditLock() {
  ReleaseMutex(mutex_);
  CloseHandle(mutex_);
}

#else

std::string placeOf(std::FILE* stream) {
  struct stat file = {};
  return fstat(fileno(stream), &file) == 0 ? identityOf(file) : std::string();
}

FileHandle createLike(const std::string& path, const std::string& target) {
  struct stat old = {};
  const bool replaces = stat(target.c_str(), &old) == 0;
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, replaces ? 0600 : 0666);
  if (file < 0) return nullptr;
  if (replaces) {
    // Only root may give a file away. A file that cannot keep its group must not open itself to another.
    const bool keptGroup = fchown(file, old.st_uid, old.st_gid) == 0 || fchown(file, geteuid(), old.st_gid) == 0;
    const mode_t othersAsGroup = (old.st_mode & S_IRWXO) << 3U;
    fchmod(file, old.st_mode & (keptGroup ? 07777U : 0707U | othersAsGroup));
  }
  return FileHandle(fdopen(file, "wb"));
}

bool syncToDisk(std::FILE* file) { return fsync(fileno(file)) == 0 || errno == EINVAL || errno == ENOTSUP; }

// The folder is locked, since each edit puts another file in this one's place.
EditLock::EditLock(const std::string& path, std::chrono::milliseconds patience)
    : folder_(open(folderOf(resolvedPath(path)).c_str(), O_RDONLY | O_CLOEXEC)) {
  const auto deadline = std::chrono::steady_clock::now() + patience;
  while (folder_ >= 0 && flock(folder_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    if (std::chrono::steady_clock::now() > deadline) {
      close(folder_);
      refuseBusyFile(path);
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
}

EditLock::~EditLock() {
  if (folder_ >= 0) close(folder_);
}

#endif

}  // namespace locosim
