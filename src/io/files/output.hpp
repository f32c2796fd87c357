// Output that is either whole or absent.
#pragma once

#include <exception>
#include <string>
#include <string_view>

#include "io/files/paths.hpp"

namespace locosim {

/// The reader has gone, as `head` does. It is not a failure.
struct ClosedPipe : std::exception {};

/// Which existing files an Output may take the place of. Each allows more than the one before.
enum class Replace {
  others,  ///< Not one of this command's inputs, and not a Unity asset.
  inputs,  ///< For a new version of what was read, such as a tuned preset.
  assets,  ///< For --patch alone.
};

/// A file is written beside its place and renamed by commit(), so a failure or Ctrl-C leaves the old one whole. Links
/// are followed. Standard output ("-"), a device or a pipe is written directly. Throws Error and ClosedPipe.
class Output {
 public:
  explicit Output(std::string path, Replace replace = Replace::others);
  Output(const Output&) = delete;
  Output& operator=(const Output&) = delete;
  ~Output();

  void write(std::string_view text) {
    buffer_ += text;
    if (buffer_.size() >= kBufferSize) flush();
  }

  void commit();

 private:
  static constexpr std::size_t kBufferSize = std::size_t{1} << 16U;
  void openDraft();
  void flush();
  [[noreturn]] void failToWrite() const;

  std::string path_;
  std::string target_;  ///< Where `path_` leads.
  std::string draft_;   ///< Empty when writing directly.
  FileHandle file_;
  std::string buffer_;
};

/// Whether it is named as an asset, a prefab or a scene is.
bool hasUnityExtension(const std::string& path);
/// Throws what an Output to this path would throw for what is there now, so that long work can fail first.
void requireReplaceable(const std::string& path, Replace replace = Replace::others);
/// A closed pipe is ignored, so that the caller's exit status stands.
void writeWholeFile(const std::string& path, std::string_view text, Replace replace = Replace::others);
/// Deletes the unfinished files of all Outputs. Safe in a signal handler.
void discardDrafts() noexcept;

}  // namespace locosim
