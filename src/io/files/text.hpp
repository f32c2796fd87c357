// A file as text, and what kind of file it is.
#pragma once

#include <initializer_list>
#include <optional>

#include "io/files/source.hpp"

namespace locosim {

// A byte-order mark declares UTF-16, and all else is UTF-8. Nothing is guessed.

inline constexpr std::string_view kUnmarkedUtf16Advice =
    "If it is UTF-16 without a byte-order mark, save it as UTF-8, or convert it as in `iconv -f UTF-16LE -t UTF-8`";

/// Streams a source as UTF-8, without its byte-order mark. Bytes that are not valid UTF-8 pass through unchanged.
class TextReader {
 public:
  explicit TextReader(Source source);
  /// Appends some more whole characters to `text`; false at the end.
  bool readMore(std::string& text);

 private:
  Source source_;
  std::optional<bool> bigEndian_;  ///< Nothing unless it is UTF-16.
  std::uint64_t offset_ = 0;
  std::size_t blockSize_ = 4096;
};

/// All of it, as valid UTF-8. Throws Error beyond kMaxFileBytes.
std::string readText(const Source& source);
/// The first few thousand characters after any leading white space, to tell formats apart.
std::string peekText(const Source& source);

/// Remembers that a name or another text in this input had bytes that are not UTF-8, which were replaced.
void markGarbled(const std::string& name);
/// The last such input, with the remedy, for a message. Empty if there is none.
std::string garbledInput();

// What a file is, told from its first bytes: extensions are not reliable.

enum class FileKind {
  json,
  text,  ///< Any other text, such as a table. An empty file too.
  unityAsset,
  recording,
  binaryAsset,
  godotResource,  ///< A .tscn or a .tres.
  lfsPointer,
  workbook,
  otherBinary,
};

FileKind kindOfFile(const Source& source);
/// Returns the kind if it is one of those accepted. Otherwise throws Error, saying what the file is, that it is not
/// `wanted` (such as "a preset"), and the remedy.
FileKind requireKind(const Source& source, std::initializer_list<FileKind> accepted, std::string_view wanted);

}  // namespace locosim
