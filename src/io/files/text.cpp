#include "io/files/text.hpp"

#include <utf8.h>

#include <algorithm>
#include <iterator>
#include <mutex>

#include "base/format.hpp"
#include "base/intervals.hpp"
#include "base/words.hpp"

namespace locosim {
namespace {

/// `start` has no leading white space.
bool looksLikeJson(std::string_view start) {
  while (start.starts_with("//") || start.starts_with("/*")) {
    const std::string_view closer = start[1] == '/' ? "\n" : "*/";
    const std::size_t end = start.find(closer, 2);
    if (end == std::string_view::npos) return true;
    start = trimmed(start.substr(end + closer.size()));
  }
  return start.empty() || start.starts_with('{') || start.starts_with('[');
}

/// A big-endian format number, which is small, follows eight bytes of sizes.
bool isBinaryAsset(std::string_view head) {
  constexpr char kBeyondAnyFormat = 40;
  return head.size() >= 20 && head[0] == '\0' && head.substr(8, 3) == std::string_view("\0\0\0", 3) && head[11] > 0 &&
         head[11] < kBeyondAnyFormat;
}

struct GarbledInput {
  std::mutex mutex;
  std::string name;
};

GarbledInput& lastGarbled() {
  static GarbledInput input;
  return input;
}

}  // namespace

TextReader::TextReader(Source source) : source_(std::move(source)) {
  const std::string start = source_.head(4);
  if (start.starts_with("\xEF\xBB\xBF")) {
    offset_ = 3;
  } else if (start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF")) {
    bigEndian_ = start[0] == '\xFE';
    offset_ = 2;
  }
}

bool TextReader::readMore(std::string& text) {
  constexpr std::size_t kLargestBlock = std::size_t{1} << 17U;
  std::string bytes(blockSize_, '\0');
  bytes.resize(source_.read(offset_, bytes));
  const bool more = bytes.size() == std::exchange(blockSize_, std::min(blockSize_ * 2, kLargestBlock));
  if (!bigEndian_) {
    // The last character may be cut, so it waits for the next block.
    for (int held = 0; more && held < 4 && static_cast<signed char>(bytes.back()) < 0; ++held) {
      const bool began = !continuesCharacter(bytes.back());
      bytes.pop_back();
      if (began) break;
    }
    text += bytes;
    offset_ += bytes.size();
    return !bytes.empty();
  }
  std::u16string units;
  const auto byteAt = [&](std::size_t i) { return static_cast<unsigned char>(bytes[*bigEndian_ ? i : i ^ 1U]); };
  for (std::size_t i = 0; i + 1 < bytes.size(); i += 2)
    units += static_cast<char16_t>(byteAt(i) * 256U + byteAt(i + 1));
  if (more && (units.back() & 0xFC00U) == 0xD800U) units.pop_back();  // the first of a pair
  offset_ += 2 * units.size();
  try {
    utf8::utf16to8(units.begin(), units.end(), std::back_inserter(text));
  } catch (const utf8::exception&) {
    fail("{}: it begins as UTF-16 does, but is not valid UTF-16; save it as UTF-8", source_.name());
  }
  return !units.empty();
}

std::string readText(const Source& source) {
  source.requireWithinLimit();
  std::string text;
  for (TextReader reader(source); reader.readMore(text);) {
  }
  if (!isUtf8(text)) return asUtf8(text);
  return text;
}

std::string peekText(const Source& source) {
  constexpr std::size_t kEnough = 2000;
  std::string text;
  std::uint64_t skipped = 0;
  for (TextReader reader(source); text.size() < kEnough && skipped < kMaxFileBytes && reader.readMore(text);) {
    const std::size_t blank = std::min(text.find_first_not_of(" \t\r\n"), text.size());
    text.erase(0, blank);
    skipped += blank;
  }
  return text;
}

void markGarbled(const std::string& name) {
  const std::lock_guard lock(lastGarbled().mutex);
  lastGarbled().name = name;
}

std::string garbledInput() {
  const std::lock_guard lock(lastGarbled().mutex);
  const std::string& name = lastGarbled().name;
  return name.empty() ? name : name + ": its text is garbled" + encodingAdvice(kReplacementCharacter);
}

FileKind kindOfFile(const Source& source) {
  const std::string head = source.head(32);
  if (head.starts_with("TVEI")) return FileKind::recording;
  if (head.starts_with("PK\x03\x04") || head.starts_with("\xD0\xCF\x11\xE0")) return FileKind::workbook;
  if (isBinaryAsset(head)) return FileKind::binaryAsset;
  const std::string text = peekText(source);
  if (text.starts_with("%YAML") || text.starts_with("%TAG !u!") || text.starts_with("--- !u!"))
    return FileKind::unityAsset;
  if (text.starts_with("[gd_scene") || text.starts_with("[gd_resource")) return FileKind::godotResource;
  if (text.starts_with("version https://git-lfs")) return FileKind::lfsPointer;

  // A saved run may be a JSON list of objects, and a table's title may be in brackets.
  const bool isTitle = text.starts_with('[') && !trimmed(std::string_view(text).substr(1)).starts_with('{');
  if (!text.empty() && !isTitle && looksLikeJson(text)) return FileKind::json;
  // Only the start counts, so that a log with a tail of zeros from a crash is refused at its line.
  return text.substr(0, 32).find('\0') == std::string::npos ? FileKind::text : FileKind::otherBinary;
}

FileKind requireKind(const Source& source, std::initializer_list<FileKind> accepted, std::string_view wanted) {
  const FileKind kind = kindOfFile(source);
  if (std::ranges::find(accepted, kind) != accepted.end()) return kind;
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
    case FileKind::godotResource:
      fail(
          "{}: this is a Godot scene or resource, not {}; give it as --preset, under a name that ends in .tscn or "
          ".tres",
          name, wanted);
    case FileKind::lfsPointer:
      fail("{}: this is a Git LFS pointer, not the file itself; fetch it with `git lfs pull`", name);
    case FileKind::workbook:
      fail("{}: this is a workbook or an archive, not {}; save it as CSV, or unpack it", name, wanted);
    case FileKind::otherBinary: break;
  }
  fail("{}: this is a binary file, not {}; check the path, and unpack it if it is compressed. {}", name, wanted,
       kUnmarkedUtf16Advice);
}

}  // namespace locosim
