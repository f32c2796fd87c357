// What a file is, told from its first bytes: extensions are not reliable.
#pragma once

#include <initializer_list>

#include "io/files/source.hpp"

namespace locosim {

enum class FileKind {
  json,
  text,  ///< Any other text, such as a table. An empty file too.
  unityAsset,
  recording,
  binaryAsset,
  lfsPointer,
  workbook,
  otherBinary,
};

FileKind kindOfFile(const Source& source);
/// Returns the kind if it is one of those accepted. Otherwise throws Error, saying what the file is, that it is not
/// `wanted` (such as "a preset"), and the remedy.
FileKind requireKind(const Source& source, std::initializer_list<FileKind> accepted, std::string_view wanted);

}  // namespace locosim
