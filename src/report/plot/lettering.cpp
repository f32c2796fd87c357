#include "report/plot/lettering.hpp"

#include "base/unicode.hpp"
#include "base/words.hpp"

namespace locosim {
namespace {

/// In ems, for the first byte of a character.
double widthOf(char first) {
  const auto isIn = [&](std::string_view set) { return set.find(first) != std::string_view::npos; };
  const auto byte = static_cast<unsigned char>(first);
  if (continuesCharacter(first)) return 0;
  if (byte >= 0xF0) return 1.3;  // emoji
  if (byte >= 0xE0 || isIn("mwMW@%")) return 1;
  if (isIn(" ijl.,:;'|/\\")) return 0.32;
  if (isIn("frtI()[]!-\"")) return 0.42;
  if (byte >= 0x80 || (first >= 'A' && first <= 'Z') || isIn("<>&=+#~^")) return 0.78;
  return 0.63;
}

}  // namespace

double textWidth(std::string_view text, double size) {
  double ems = 0;
  for (const char byte : text) ems += widthOf(byte);
  return ems * size;
}

std::string fitted(std::string_view text, double size, double width) {
  std::string whole = printable(text);
  if (textWidth(whole, size) <= width) return whole;
  const double half = (width / size - 1) / 2;
  std::size_t head = 0;
  for (double ems = widthOf(whole[0]); ems <= half; ems += widthOf(whole[head])) ++head;
  std::size_t tail = whole.size();
  for (double ems = widthOf(whole.back()); ems <= half; ems += widthOf(whole[tail - 1])) --tail;
  while (continuesCharacter(whole[tail])) ++tail;
  return whole.substr(0, head) + "…" + whole.substr(tail);
}

std::vector<std::string> fittedLines(std::string_view text, double size, double width, std::size_t mostLines) {
  std::vector<std::string> lines;
  for (const std::string& word : split(printable(text), ' ')) {
    if (word.empty()) continue;
    const bool isLast = lines.size() == mostLines;
    if (!lines.empty() && (isLast || textWidth(lines.back() + ' ' + word, size) <= width)) {
      lines.back() += ' ' + word;
    } else {
      lines.push_back(word);
    }
  }
  for (std::string& line : lines) line = fitted(line, size, width);
  return lines;
}

}  // namespace locosim
