#include "io/file_kind.hpp"

#include <algorithm>

#include "base/compose.hpp"
#include "base/words.hpp"
#include "io/files/text_reader.hpp"
#include "io/json/document.hpp"

namespace locosim {
namespace {

/// A big-endian format number, which is small, follows eight bytes of sizes.
bool isBinaryAsset(std::string_view head) {
  constexpr char kBeyondAnyFormat = 40;
  return head.size() >= 20 && head[0] == '\0' && head.substr(8, 3) == std::string_view("\0\0\0", 3) && head[11] > 0 &&
         head[11] < kBeyondAnyFormat;
}

}  // namespace

FileKind kindOfFile(const Source& source) {
  const std::string head = source.head(32);
  if (head.starts_with("TVEI")) return FileKind::recording;
  if (head.starts_with("PK\x03\x04") || head.starts_with("\xD0\xCF\x11\xE0")) return FileKind::workbook;
  if (isBinaryAsset(head)) return FileKind::binaryAsset;
  const std::string text = peekText(source);
  if (text.starts_with("%YAML") || text.starts_with("%TAG !u!") || text.starts_with("--- !u!"))
    return FileKind::unityAsset;
  if (text.starts_with("version https://git-lfs")) return FileKind::lfsPointer;
  // A saved run may be a JSON list of objects, and a table's title may be in brackets.
  const bool isTitle = text.starts_with('[') && !trimmed(std::string_view(text).substr(1)).starts_with('{');
  if (!text.empty() && !isTitle && looksLikeJson(text)) return FileKind::json;
  // Only the start counts, so that a log with a tail of zeros from a crash is refused at its line.
  return text.substr(0, 32).find('\0') == std::string::npos ? FileKind::text : FileKind::otherBinary;
}

FileKind requireKind(const Source& source, std::initializer_list<FileKind> accepted, std::string_view wanted) {
  const FileKind kind = kindOfFile(source);
  if (std::find(accepted.begin(), accepted.end(), kind) != accepted.end()) return kind;
  const std::string& name = source.name();
  switch (kind) {
    case FileKind::json: fail("{}: this is JSON, not {}; check the path", name, wanted);
    case FileKind::text: fail("{}: this text is not {}; check the path", name, wanted);
    case FileKind::unityAsset: fail("{}: this is a Unity asset, not {}; give it as --preset", name, wanted);
    case FileKind::recording: fail("{}: this is a recording of inputs, not {}; give it as --trace", name, wanted);
    case FileKind::binaryAsset:
      fail(
          "{}: this is a binary Unity asset; in Unity, set Project Settings > Editor > Asset Serialization to Force "
          "Text, and save it again",
          name);
    case FileKind::lfsPointer:
      fail("{}: this is a Git LFS pointer, not the file itself; fetch it with `git lfs pull`", name);
    case FileKind::workbook:
      fail("{}: this is a workbook or an archive, not {}; save it as CSV, or unpack it", name, wanted);
    case FileKind::otherBinary: break;
  }
  fail("{}: this is a binary file, not {}; check the path, and unpack it if it is compressed", name, wanted);
}

}  // namespace locosim
