// Output that is either whole or absent.
#pragma once

#include <exception>
#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "io/files/places.hpp"
#include "io/files/source.hpp"

namespace locosim {

/// The reader has gone, as `head` does. It is not a failure.
struct ClosedPipe : std::exception {};

/// Which existing files an Output may take the place of. Each allows more than the one before.
enum class Replace {
  others,  ///< Not one of this command's inputs, and not a file of a Unity or Godot project.
  inputs,  ///< For a new version of what was read, such as a tuned preset.
  assets,  ///< For --patch alone.
};

/// A file is written beside its place and renamed by commit(), so a failure, a crash or Ctrl-C leaves the old one
/// whole. Its owner and mode are kept, and links are followed. Standard output ("-"), a device or a pipe is written
/// directly. Throws Error and ClosedPipe.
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

/// The several outputs of one command, of which no two may be one file.
class OutputClaims {
 public:
  /// Throws Error if an earlier claim leads to the same place. `role` is for that message, such as "--junit". Claim all
  /// before writing any. Pipes and devices may be shared, and so may "-", but not with a file that it is redirected to.
  void claim(const std::string& path, std::string role);

 private:
  std::map<std::string, std::string> roles_;  ///< By place.
  bool standardOutput_ = false;
};

/// Whether it is named as an asset, a prefab or a scene is.
bool hasUnityExtension(const std::string& path);
/// Whether it is named as a scene, a resource or the settings of a project are.
bool hasGodotExtension(const std::string& path);
/// Throws what an Output to this path would throw for what is there now, so that long work can fail first.
void requireReplaceable(const std::string& path, Replace replace = Replace::others);
/// A closed pipe is ignored, so that the caller's exit status stands.
void writeWholeFile(const std::string& path, std::string_view text, Replace replace = Replace::others);
/// Replaces a file by what `edit` makes of its bytes, if that differs. Edits by several processes take turns, and one
/// that rests on an earlier reading of a file that has since changed is refused.
void editFile(const std::string& path, Replace replace, const std::function<std::string(const Source&)>& edit);
/// `hear` is told, once, if an Output shows text that was garbled on the way in.
void onGarbledOutput(void (*hear)(const std::string&));
/// Deletes the unfinished files of all Outputs. Safe in a signal handler.
void discardDrafts() noexcept;

}  // namespace locosim
