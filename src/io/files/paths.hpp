// Paths are UTF-8 strings everywhere; these are the few things done with them. "-" is standard input or output.
#pragma once

#include <cstdint>
#include <cstdio>
#include <memory>
#include <string>
#include <string_view>

namespace locosim {

struct FileCloser {
  void operator()(std::FILE* file) const;
};
using FileHandle = std::unique_ptr<std::FILE, FileCloser>;

/// As fopen: null with errno set on failure.
FileHandle openFile(const std::string& path, const char* mode);
/// A file for reading and writing that disappears when closed. Throws Error.
FileHandle openScratchFile();
/// Empty if it cannot be read.
std::string startOfFile(const std::string& path, std::size_t count = 64);
bool seekTo(std::FILE* file, std::uint64_t offset);
/// What errno means, in lower case.
std::string lastSystemError();

enum class PathKind { missing, file, folder, deviceOrPipe };

/// Links are followed.
PathKind kindOfPath(const std::string& path);
bool isSameFile(const std::string& a, const std::string& b);
bool isReadOnly(const std::string& path);
/// Where a chain of links ends, whether or not a file is there.
std::string followLinks(const std::string& path);

bool hasFolder(std::string_view path);
/// In lower case and without the dot; empty if there is none.
std::string extensionOf(const std::string& path);
std::string stemOf(const std::string& path);
/// Empty for a bare name.
std::string folderOf(const std::string& path);
/// `path` as written inside a file in `folder`. Backslashes count as slashes, since teams share files with Windows.
std::string resolveIn(const std::string& folder, std::string path);
/// The reverse: what to write inside a file in `folder` to mean `path`. It never looks like a built-in's name.
std::string pathFrom(const std::string& folder, const std::string& path);
/// With its parents. Throws Error.
void createFolder(const std::string& path);

/// Renames `from` to `to`. Throws Error.
void replaceFile(const std::string& from, const std::string& to);
void removeFile(const std::string& path) noexcept;

}  // namespace locosim
