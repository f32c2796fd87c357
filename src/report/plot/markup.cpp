#include "report/plot/markup.hpp"

#include "base/compose.hpp"
#include "base/embedded.hpp"
#include "base/words.hpp"

namespace locosim {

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

std::string typesetUnit(std::string_view unit) {
  return unit.ends_with("^2") ? std::string(unit.substr(0, unit.size() - 2)) + "²" : std::string(unit);
}

std::string_view asset(std::string_view path) {
  const std::string wanted = compose("src/report/{}", path);
  for (const EmbeddedFile& file : embeddedFiles()) {
    if (file.path == wanted) return file.bytes;
  }
  fail("{} was not compiled in; build the program again", wanted);
}

std::string styleSheet(std::string_view name, Theme theme) {
  const std::string_view light = asset(compose("{}.css", name));
  const std::string_view dark = asset(compose("{}_dark.css", name));
  if (theme == Theme::automatic)
    return compose("{}@media screen and (prefers-color-scheme: dark) {{\n{}}}\n", light, dark);
  return compose("{}{}", light, theme == Theme::dark ? dark : "");
}

std::string filled(std::string_view pattern, std::initializer_list<std::pair<std::string_view, std::string>> parts) {
  std::string result;
  for (std::size_t open = pattern.find("{{"); open != std::string_view::npos; open = pattern.find("{{")) {
    const std::size_t close = pattern.find("}}", open);
    result += pattern.substr(0, open);
    for (const auto& [name, markup] : parts) {
      if (name == pattern.substr(open + 2, close - open - 2)) result += markup;
    }
    pattern.remove_prefix(close + 2);
  }
  return result += pattern;
}

}  // namespace locosim
