#include "text/escaping.hpp"

#include "base/format.hpp"
#include "base/words.hpp"

namespace locosim {

std::string csvCell(std::string_view text) {
  const bool formula = trimmed(text).find_first_of("=+-@") == 0 || text.find_first_of("\t\r") == 0;
  std::string cell = formula ? "'" : "";
  // CSV can quote a tab or a line end. Any other control would act on a terminal.
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view plain = rest.substr(0, rest.find_first_of("\t\r\n"));
    cell.append(printable(plain)).append(rest.substr(plain.size(), 1));
    rest.remove_prefix(std::min(plain.size() + 1, rest.size()));
  }
  if (cell.find_first_of(",;\"\r\n\t") == std::string::npos) return cell;
  std::string quoted = "\"";
  for (const char c : cell) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

std::string escaped(std::string_view text) {
  std::string result;
  for (const char c : printable(text)) {
    switch (c) {
      case '&': result += "&amp;"; break;
      case '<': result += "&lt;"; break;
      case '>': result += "&gt;"; break;
      case '"': result += "&quot;"; break;
      default: result += c;
    }
    // XML forbids U+FFFE and U+FFFF, so they become U+FFFD.
    if (result.ends_with("\xEF\xBF\xBE") || result.ends_with("\xEF\xBF\xBF")) result.back() = '\xBD';
  }
  return result;
}

std::string markdownText(std::string_view text) {
  std::string safe;
  for (const char c : printable(text)) {
    if (std::string_view("\\`*_~[]<>|&#$").find(c) != std::string_view::npos) safe += '\\';
    safe += c;
    if (c == '@') safe += "&#8203;";  // a space of no width, so that nobody is notified
  }
  return safe;
}

std::string markdownCode(std::string_view text) {
  const bool isName = !text.empty() && text.find_first_of("`|") == std::string_view::npos;
  return isName ? '`' + printable(text) + '`' : markdownText(text);
}

std::string markdownBlock(std::string_view lines) {
  std::string fence = "```";
  while (lines.find(fence) != std::string_view::npos) fence += '`';
  return fmt::format("{0}text\n{1}{0}\n", fence, lines);
}

}  // namespace locosim
