// Text as editors save it: with or without a byte-order mark, in UTF-8 or UTF-16.
#pragma once

#include "io/files/source.hpp"

namespace locosim {

/// Streams a source as UTF-8, without its byte-order mark. Bytes that are not valid UTF-8 pass through unchanged.
class TextReader {
 public:
  explicit TextReader(Source source);
  /// Appends some more to `text`; false at the end.
  bool readMore(std::string& text);

 private:
  enum class Encoding { utf8, utf16Little, utf16Big };
  void decodeUtf16(std::string_view bytes, std::string& text);

  Source source_;
  Encoding encoding_ = Encoding::utf8;
  std::uint64_t offset_ = 0;
  std::size_t blockSize_ = 4096;
  char32_t highSurrogate_ = 0;
};

/// All of it, as valid UTF-8. Throws Error beyond kMaxFileBytes.
std::string readText(const Source& source);
/// The first few thousand characters after any leading white space, to tell formats apart.
std::string peekText(const Source& source);

}  // namespace locosim
