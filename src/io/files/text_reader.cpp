#include "io/files/text_reader.hpp"

#include <algorithm>

#include "base/limits.hpp"
#include "base/unicode.hpp"

namespace locosim {

TextReader::TextReader(Source source) : source_(std::move(source)) {
  const std::string start = source_.head(4);
  if (start.starts_with("\xEF\xBB\xBF")) {
    offset_ = 3;
  } else if (start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF")) {
    encoding_ = start[0] == '\xFF' ? Encoding::utf16Little : Encoding::utf16Big;
    offset_ = 2;
  } else if (start.size() == 4) {
    // Without a mark, UTF-16 shows in the zero beside each ASCII character.
    const auto zeroAt = [&](std::size_t i) { return start[i] == '\0'; };
    if (!zeroAt(0) && zeroAt(1) && !zeroAt(2) && zeroAt(3)) encoding_ = Encoding::utf16Little;
    if (zeroAt(0) && !zeroAt(1) && zeroAt(2) && !zeroAt(3)) encoding_ = Encoding::utf16Big;
  }
}

bool TextReader::readMore(std::string& text) {
  constexpr std::size_t kLargestBlock = std::size_t{1} << 17U;
  const std::size_t start = text.size();
  text.resize(start + blockSize_);
  const std::size_t count = source_.read(offset_, {text.data() + start, blockSize_});
  text.resize(start + count);
  offset_ += count;
  blockSize_ = std::min(blockSize_ * 2, kLargestBlock);
  if (encoding_ != Encoding::utf8) {
    const std::string bytes = text.substr(start);
    text.resize(start);
    decodeUtf16(bytes, text);
  }
  return count > 0;
}

void TextReader::decodeUtf16(std::string_view bytes, std::string& text) {
  const std::size_t highByte = encoding_ == Encoding::utf16Little ? 1 : 0;
  for (std::size_t i = 0; i + 1 < bytes.size(); i += 2) {
    const char32_t unit =
        static_cast<unsigned char>(bytes[i + highByte]) * 256U + static_cast<unsigned char>(bytes[i + 1 - highByte]);
    const bool isHigh = unit >= 0xD800 && unit < 0xDC00;
    const bool completesPair = highSurrogate_ != 0 && unit >= 0xDC00 && unit < 0xE000;
    if (completesPair) {
      appendUtf8(text, 0x10000 + ((highSurrogate_ - 0xD800) << 10U) + (unit - 0xDC00));
    } else {
      if (highSurrogate_ != 0) appendUtf8(text, highSurrogate_);
      if (!isHigh) appendUtf8(text, unit);
    }
    highSurrogate_ = isHigh ? unit : 0;
  }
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

}  // namespace locosim
