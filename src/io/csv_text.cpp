#include "io/csv_text.hpp"

#include "base/unicode.hpp"
#include "base/words.hpp"

namespace locosim {

std::string csvCell(std::string_view text) {
  const bool formula = trimmed(text).find_first_of("=+-@") == 0 || text.find_first_of("\t\r") == 0;
  std::string cell = (formula ? "'" : "") + asUtf8(text);
  if (cell.find_first_of(",;\"\r\n\t") == std::string::npos) return cell;
  std::string quoted = "\"";
  for (const char c : cell) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

}  // namespace locosim
