// Which file a path means, however it is spelt, and how one file takes the place of another.
#pragma once

#include <chrono>
#include <string>

#include "io/files/paths.hpp"

namespace locosim {

/// Absolute, and without links or "..", whether or not a file is there.
std::string resolvedPath(const std::string& path);
/// A key that is equal for all paths that lead to one file, or would once it is made. It holds until that is written.
std::string placeOf(const std::string& path);
/// That of the file behind a stream. Empty for a pipe, a terminal or a device.
std::string placeOf(std::FILE* stream);
inline bool isSamePlace(const std::string& a, const std::string& b) { return placeOf(a) == placeOf(b); }
/// A key that changes when the file is written or replaced.
std::string editionOf(const std::string& path);

/// Makes a new file that has the owner and mode of `target`, if that exists. Null with errno set on failure.
FileHandle createLike(const std::string& path, const std::string& target);
/// Waits until what was written is on the disk. False with errno set on failure.
bool syncToDisk(std::FILE* file);

/// Keeps other locosim processes from editing a file while it lives. Throws Error if one does not finish.
class EditLock {
 public:
  explicit EditLock(const std::string& path, std::chrono::milliseconds patience = std::chrono::seconds(10));
  EditLock(const EditLock&) = delete;
  EditLock& operator=(const EditLock&) = delete;
  ~EditLock();

 private:
#ifdef _WIN32
  void* mutex_;
#else
  int folder_;
#endif
};

}  // namespace locosim
