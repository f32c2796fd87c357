#include "io/files/paths.hpp"

#include <algorithm>
#include <cerrno>
#include <filesystem>
#include <system_error>

#include "base/format.hpp"
#include "base/words.hpp"
#include "io/files/native_path.hpp"

#ifdef _WIN32
#include <windows.h>
#else
#include <unistd.h>
#endif

namespace locosim {

void FileCloser::operator()(std::FILE* file) const {
  if (file != stdin && file != stdout) static_cast<void>(std::fclose(file));
}

#ifdef _WIN32

FileHandle openFile(const std::string& path, const char* mode) {
  // Windows' older C library has no exclusive mode.
  std::string letters = mode;
  if (std::erase(letters, 'x') > 0 && kindOfPath(path) != PathKind::missing) {
    errno = EEXIST;
    return nullptr;
  }
  return FileHandle(_wfopen(nativePath(path).c_str(), std::wstring(letters.begin(), letters.end()).c_str()));
}

FileHandle openScratchFile() {
  // tmpfile would try the root of the drive, which most users may not write to.
  std::wstring folder(MAX_PATH + 1, L'\0');
  std::wstring name(MAX_PATH + 1, L'\0');
  const bool named =
      GetTempPathW(MAX_PATH, folder.data()) != 0 && GetTempFileNameW(folder.c_str(), L"loc", 0, name.data()) != 0;
  FileHandle file(named ? _wfopen(name.c_str(), L"w+bD") : nullptr);
  if (!file) fail("cannot make a temporary file; set TEMP to a folder that you can write to");
  return file;
}

#else

FileHandle openFile(const std::string& path, const char* mode) { return FileHandle(std::fopen(path.c_str(), mode)); }

FileHandle openScratchFile() {
  std::error_code problem;
  const fs::path folder = fs::temp_directory_path(problem);
  std::string name = ((problem ? "/tmp" : folder) / "locosim-XXXXXX").string();
  const int descriptor = mkstemp(name.data());
  if (descriptor < 0) {
    fail("cannot make a temporary file: {}; set TMPDIR to a folder that you can write to", lastSystemError());
  }
  unlink(name.c_str());
  return FileHandle(fdopen(descriptor, "w+b"));
}

#endif

std::string startOfFile(const std::string& path, std::size_t count) {
  std::string start(count, '\0');
  const FileHandle file = openFile(path, "rb");
  start.resize(file ? std::fread(start.data(), 1, start.size(), file.get()) : 0);
  return start;
}

bool seekTo(std::FILE* file, std::uint64_t offset) {
#ifdef _WIN32
  return _fseeki64(file, static_cast<long long>(offset), SEEK_SET) == 0;
#else
  return fseeko(file, static_cast<off_t>(offset), SEEK_SET) == 0;
#endif
}

std::string lastSystemError() { return lowercase(std::generic_category().message(errno)); }

PathKind kindOfPath(const std::string& path) {
#ifdef _WIN32
  if (lowercase(path) == "nul" || path.starts_with(R"(\\.\)")) return PathKind::deviceOrPipe;
#endif
  std::error_code ignored;
  const fs::file_status status = fs::status(nativePath(path), ignored);
  if (!fs::exists(status)) return PathKind::missing;
  if (fs::is_directory(status)) return PathKind::folder;
  return fs::is_regular_file(status) ? PathKind::file : PathKind::deviceOrPipe;
}

bool isSameFile(const std::string& a, const std::string& b) {
  std::error_code ignored;
  return fs::equivalent(nativePath(a), nativePath(b), ignored);
}

bool isReadOnly(const std::string& path) {
#ifndef _WIN32
  if (access(path.c_str(), W_OK) != 0 && errno == EACCES) return true;
#endif
  std::error_code ignored;
  constexpr fs::perms kWritable = fs::perms::owner_write | fs::perms::group_write | fs::perms::others_write;
  return (fs::status(nativePath(path), ignored).permissions() & kWritable) == fs::perms::none;
}

std::string followLinks(const std::string& path) {
  constexpr int kMostLinks = 40;
  std::error_code ignored;
  fs::path place = nativePath(path);
  for (int links = 0; fs::is_symlink(fs::symlink_status(place, ignored)); ++links) {
    if (links == kMostLinks) fail("{}: the link leads round in a circle; remove it", printable(path));
    place = place.parent_path() / fs::read_symlink(place, ignored);
  }
  return pathText(place);
}

bool hasFolder(std::string_view path) { return path.find_first_of("/\\") != std::string_view::npos; }

std::string extensionOf(const std::string& path) {
  const std::string dotted = pathText(nativePath(path).extension());
  return dotted.empty() ? dotted : lowercase(dotted.substr(1));
}

std::string stemOf(const std::string& path) { return pathText(nativePath(path).stem()); }

std::string folderOf(const std::string& path) { return pathText(nativePath(path).parent_path()); }

std::string resolveIn(const std::string& folder, std::string path) {
  std::ranges::replace(path, '\\', '/');
  return pathText(nativePath(folder) / nativePath(path));
}

std::string pathFrom(const std::string& folder, const std::string& path) {
  const std::string relative =
      pathText(fs::proximate(fs::absolute(nativePath(path)), fs::current_path() / nativePath(folder)));
  return relative.find_first_of("./") == kNotFound ? "./" + relative : relative;
}

void createFolder(const std::string& path) {
  std::error_code problem;
  if (!path.empty()) fs::create_directories(nativePath(path), problem);
  if (problem) fail("{}: cannot make the folder: {}", printable(path), lowercase(problem.message()));
}

void replaceFile(const std::string& from, const std::string& to) {
  std::error_code problem;
  fs::rename(nativePath(from), nativePath(to), problem);
  if (problem) fail("{}: cannot replace it: {}", printable(to), lowercase(problem.message()));
}

void removeFile(const std::string& path) noexcept {
#ifdef _WIN32
  _wremove(nativePath(path).c_str());
#else
  unlink(path.c_str());  // safe in a signal handler
#endif
}

}  // namespace locosim
